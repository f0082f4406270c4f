"""`searchlogs report`, for spark-submit."""

import sys

from searchlogs.cli import main

main(["report", *sys.argv[1:]])
