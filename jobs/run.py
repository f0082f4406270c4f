"""`searchlogs run`, for spark-submit."""

import sys

from searchlogs.cli import main

main(["run", *sys.argv[1:]])
