"""Statistics on held-out scores. Summaries are JSON-safe, with None for what cannot be measured."""
