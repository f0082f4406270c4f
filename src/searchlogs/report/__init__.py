"""The shareable report, its CSV tables, and the terminal's summary. All are made from metrics.json alone."""
