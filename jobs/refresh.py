"""`searchlogs refresh`, for spark-submit."""

import sys

from searchlogs.cli import main

main(["refresh", *sys.argv[1:]])
