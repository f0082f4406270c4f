"""`searchlogs validate`, for spark-submit."""

import sys

from searchlogs.cli import main

main(["validate", *sys.argv[1:]])
