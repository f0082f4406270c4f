"""`searchlogs score`, for spark-submit."""

import sys

from searchlogs.cli import main

main(["score", *sys.argv[1:]])
