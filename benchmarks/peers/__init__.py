"""The work of searchlogs, from stored events to stored features, in plain PySpark and in DuckDB."""
