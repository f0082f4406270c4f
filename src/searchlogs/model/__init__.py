"""Training, saving and applying a model."""
