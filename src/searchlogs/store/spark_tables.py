"""Reading and writing a study's Parquet and Delta tables through Spark."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import pyarrow as pa

from searchlogs.frames import PARQUET_FILE
from searchlogs.store.files import Files, for_spark, without_globs

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession


def read_parquet(spark: "SparkSession", locations: Iterable[str], schema: pa.Schema) -> "DataFrame":
    from pyspark.sql.pandas.types import from_arrow_schema

    return spark.read.schema(from_arrow_schema(schema)).parquet(*map(without_globs, locations))


def read_parquet_whole(spark: "SparkSession", files: Iterable[str]) -> "DataFrame":
    """For `map_batches` only. Arrow decodes text and lists several times faster than the JVM can hand them over."""
    contents = spark.read.format("binaryFile").load(list(map(without_globs, files)))
    return contents.select(contents["content"].alias(PARQUET_FILE))


def write_parquet(
    frame: "DataFrame", location: str, partition_by: tuple[str, ...] = (), rows_per_file: int = 0
) -> None:
    # A row may hold a whole timeline, so small row groups are what bounds the memory of readers and writers.
    writer = frame.write.option("parquet.block.size", 32 << 20).option("parquet.page.size.row.check.min", 10)
    writer = writer.option("maxRecordsPerFile", rows_per_file)
    writer.option("compression", "snappy").partitionBy(*partition_by).parquet(for_spark(location))


def parquet_names(files: Files, folder: str) -> list[str]:
    return [entry.name for entry in files.walk(folder) if entry.name.endswith(".parquet")]


def read_delta(spark: "SparkSession", location: str) -> "DataFrame":
    return spark.read.format("delta").load(for_spark(location))


def append_delta(frame: "DataFrame", location: str) -> None:
    # Delta copies each column's least and greatest value into its log, where no deletion reaches.
    statistics = ("delta.dataSkippingStatsColumns", "timestamp")
    if "timestamp" not in frame.columns:
        statistics = ("delta.dataSkippingNumIndexedCols", "0")
    frame.write.format("delta").mode("append").option(*statistics).save(for_spark(location))


def erase_from_delta(location: str, wanted: "DataFrame", condition: str) -> int:
    """Delete `stored` rows that meet `condition` with a `wanted` row, from every version, and count them."""
    from delta import DeltaTable

    spark = wanted.sparkSession
    table = DeltaTable.forPath(spark, for_spark(location))
    # DELETE would write its predicate, ids and all, to the log. A MERGE's condition names only columns.
    merge = table.alias("stored").merge(wanted.alias("wanted").hint("broadcast"), condition)
    deleted = int(merge.whenMatchedDelete().execute().collect()[0]["num_deleted_rows"])
    guard = "spark.databricks.delta.retentionDurationCheck.enabled"
    before = spark.conf.get(guard, None) or "true"
    spark.conf.set(guard, "false")
    try:
        table.vacuum(0)
    finally:
        spark.conf.set(guard, before)
    return deleted
