"""The PySpark peer, with built-in functions only: python -m benchmarks.peers.plain_pyspark EVENTS OUT"""

import os
import sys
import tempfile
from pathlib import Path

import psutil
import pyarrow as pa
from pyspark.sql import SparkSession

from benchmarks.peers.work import run

_STORED_BYTES_PER_PARTITION = 32 << 20


class PlainPySpark:
    both_groups = "$1$2"

    def __init__(self, spill: str, stored_bytes: int) -> None:
        os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
        cores = os.cpu_count() or 1
        heap = f"{int(psutil.virtual_memory().total * 0.6) >> 20}m"
        self._partitions = cores * (1 + stored_bytes // _STORED_BYTES_PER_PARTITION // cores)
        settings = {
            "spark.master": f"local[{cores}]",
            "spark.driver.host": "127.0.0.1",
            "spark.driver.memory": heap,
            "spark.driver.maxResultSize": 0,
            "spark.driver.extraJavaOptions": "-XX:+UseParallelGC -Xms4g -Xss16m",
            "spark.local.dir": spill,
            "spark.ui.enabled": False,
            "spark.ui.showConsoleProgress": False,
            "spark.log.level": "ERROR",
            "spark.sql.shuffle.partitions": self._partitions,
            # Every large table stays partitioned by user, so nothing after the first shuffle needs another.
            "spark.sql.adaptive.enabled": False,
            "spark.sql.requireAllClusterKeysForCoPartition": False,
            "spark.sql.autoBroadcastJoinThreshold": -1,
            "spark.sql.inMemoryColumnarStorage.compressed": False,
            "spark.sql.constraintPropagation.enabled": False,
            "spark.sql.maxPlanStringLength": 10_000,
        }
        self._spark = SparkSession.builder.config(map=settings).getOrCreate()

    def stop(self) -> None:
        self._spark.stop()

    def read_events(self, folder: Path) -> None:
        stored = self._spark.read.parquet(*map(str, folder.glob("*.parquet")))
        stored.selectExpr("user_id", "unix_micros(timestamp) AS t", "query", "url").createTempView("events")

    def view(self, name: str, query: str) -> None:
        self._spark.sql(query).createTempView(name)

    def large_table(self, name: str, query: str) -> None:
        self.view(name, query)
        self._spark.sql(f"CACHE TABLE {name}")

    def table(self, name: str, query: str) -> None:
        # A checkpoint also cuts the plan short. Caches of caches take longer to plan than to run.
        self._spark.sql(query).localCheckpoint().createTempView(name)

    def small_table(self, name: str, rows: str | pa.Table) -> None:
        frame = self._spark.sql(rows) if isinstance(rows, str) else self._spark.createDataFrame(rows)
        frame.localCheckpoint().hint("broadcast").createTempView(name)

    def drop(self, *tables: str) -> None:
        for name in tables:
            self._spark.catalog.dropTempView(name)

    def fetch(self, query: str) -> pa.Table:
        return self._spark.sql(query).toArrow()

    def write(self, query: str, folder: Path) -> None:
        self._spark.sql(query).write.parquet(str(folder))

    def matches(self, text: str, regex: str) -> str:
        return f'rlike({text}, r"{regex}")'

    def replaced(self, text: str, regex: str, by: str) -> str:
        return f'regexp_replace({text}, r"{regex}", r"{by}")'

    def hashed(self, *values: str) -> str:
        return f"shiftrightunsigned(xxhash64({', '.join(values)}), 2)"

    def last_known(self, value: str) -> str:
        return f"last_value({value}, true)"

    def by_user(self, query: str) -> str:
        return f"{query} DISTRIBUTE BY person"


if __name__ == "__main__":
    events, out = map(Path, sys.argv[1:])
    with tempfile.TemporaryDirectory() as spill:
        peer = PlainPySpark(spill, sum(file.stat().st_size for file in events.glob("*.parquet")))
        run(peer, events, out)
        peer.stop()
