"""`searchlogs train`, for spark-submit."""

import sys

from searchlogs.cli import main

main(["train", *sys.argv[1:]])
