"""Reading logs in Spark, and finding the rows that a study does not have yet."""
