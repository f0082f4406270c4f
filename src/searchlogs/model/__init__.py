"""Training, saving and applying the LightGBM model."""
