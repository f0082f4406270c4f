"""`searchlogs ingest`, for spark-submit."""

import sys

from searchlogs.cli import main

main(["ingest", *sys.argv[1:]])
