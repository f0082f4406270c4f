"""How a command tells its caller what it is doing."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pyspark.sql import SparkSession
    from rich.console import RenderableType


class Progress:
    """Says nothing. Override what you want to hear; nothing passed here holds a query or a user's id."""

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        """Surrounds a stage that has work to do."""
        yield

    def skipped(self, name: str) -> None:
        """The stage's inputs and settings are unchanged."""

    def result(self, content: "RenderableType") -> None:
        """A sentence, or a Rich table."""

    def spark_ready(self, spark: "SparkSession") -> None:
        """Spark has started, so its tasks can be watched."""
