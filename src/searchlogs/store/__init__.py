"""The Spark session, and everything that touches a study directory."""
