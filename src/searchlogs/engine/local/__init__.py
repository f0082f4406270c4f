"""Worker processes on this machine's cores, with no JVM."""
