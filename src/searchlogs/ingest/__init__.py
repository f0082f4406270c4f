"""From logs to the events table: finding and reading them, and storing the rows that are new."""
