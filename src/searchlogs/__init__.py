"""Find early signs of disease in anonymous search logs."""

__version__ = "0.1.0"
