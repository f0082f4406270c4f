"""`searchlogs sessionize`, for spark-submit."""

import sys

from searchlogs.cli import main

main(["sessionize", *sys.argv[1:]])
