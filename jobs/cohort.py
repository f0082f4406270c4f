"""`searchlogs cohort`, for spark-submit."""

import sys

from searchlogs.cli import main

main(["cohort", *sys.argv[1:]])
