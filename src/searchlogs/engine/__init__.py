"""Where the study's kernels run: in worker processes on this machine, or in Spark."""
