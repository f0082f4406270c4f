"""`searchlogs forget`, for spark-submit."""

import sys

from searchlogs.cli import main

main(["forget", *sys.argv[1:]])
