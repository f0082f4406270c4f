"""Logs and side tables in, Arrow tables out. Nothing here needs Spark."""
