"""A study directory: its files, its manifest, and the commits that change them."""
