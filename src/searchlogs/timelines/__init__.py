"""From events to one row per user. Text is read here for the last time."""
