"""The table of stages, and what runs them."""
