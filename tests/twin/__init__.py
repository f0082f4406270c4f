"""A slow, obvious version of the study's rules, in plain Python, and random logs to try it on."""
