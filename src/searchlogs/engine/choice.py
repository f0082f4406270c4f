"""Which engine runs a command."""

import os
import sys
from collections.abc import Callable, Iterable
from contextlib import ExitStack

from searchlogs.engine.local.engine import LocalEngine, only_spark_reaches
from searchlogs.engine.protocol import Engine
from searchlogs.store.files import is_local, located

CATALOGUE_PREFIX, DELTA_PREFIX = "table:", "delta:"


def engine_for(
    wanted: str, locations: Iterable[str], stack: ExitStack, meanwhile: Callable[[], object] = tuple
) -> Engine:
    """`wanted` is the setting `engine`, and `locations` are all that the command will read or write."""
    beyond = [
        location
        for location in locations
        if location.startswith(CATALOGUE_PREFIX) or not is_local(located(location.removeprefix(DELTA_PREFIX)))
    ]
    if wanted == "local" and beyond:
        raise only_spark_reaches(beyond[0])
    if wanted == "local" or (wanted == "auto" and not beyond and not _spark_is_at_hand()):
        return LocalEngine(stack, meanwhile)
    from searchlogs.engine.spark.engine import SparkEngine

    return SparkEngine(stack, meanwhile)


def _spark_is_at_hand() -> bool:
    if "PYSPARK_GATEWAY_PORT" in os.environ or os.environ.get("SEARCHLOGS_SPARK_CONF"):
        return True
    if "pyspark" not in sys.modules:
        return False
    from searchlogs.engine.spark.session import is_running

    return is_running()
