"""`searchlogs features`, for spark-submit."""

import sys

from searchlogs.cli import main

main(["features", *sys.argv[1:]])
