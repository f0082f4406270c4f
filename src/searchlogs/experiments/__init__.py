"""What is tried beside the study itself, by running its stages on other data, and what it all comes to."""
