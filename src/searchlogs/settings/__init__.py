"""Typed settings. Nothing here imports Spark or NumPy, so that a mistake is reported at once."""
