"""Simulated search logs in which the truth is known."""
