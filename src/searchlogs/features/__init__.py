"""Sparse features of each user's lookup period."""
