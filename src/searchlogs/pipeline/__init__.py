"""The study's commands as Python functions. docs/python.md describes them."""

from searchlogs.pipeline.commands import (
    cohort,
    demo,
    features,
    forget,
    ingest,
    refresh,
    report,
    run,
    score,
    sessionize,
    train,
    validate,
)
from searchlogs.pipeline.progress import Progress
from searchlogs.pipeline.sequence import STAGES

__all__ = [
    "STAGES",
    "Progress",
    "cohort",
    "demo",
    "features",
    "forget",
    "ingest",
    "refresh",
    "report",
    "run",
    "score",
    "sessionize",
    "train",
    "validate",
]
