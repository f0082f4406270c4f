"""Starting Spark on this machine, or joining the session that spark-submit or a test has set up."""

import math
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

import psutil

from searchlogs.errors import SearchlogsError, UsageError
from searchlogs.resources import CONF_DIR

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

_DELTA_VERSION = version("delta-spark")
DELTA_PACKAGE = f"io.delta:delta-spark_4.1_2.13:{_DELTA_VERSION}"
_DELTA_JARS = [f"io.delta_{name}-{_DELTA_VERSION}.jar" for name in ("delta-spark_4.1_2.13", "delta-storage")]
_INSTALL_JAVA = (
    "Java 17 or newer is needed: install it with `apt install openjdk-17-jre-headless` or "
    "`brew install openjdk@17`, or point JAVA_HOME at it."
)

# A partition of this many events takes a few hundred megabytes in a Python worker.
EVENTS_PER_PARTITION = 1_500_000


def partitions_for(spark: "SparkSession", events: int) -> int:
    """Enough partitions to bound memory, in whole rounds of the cores at hand."""
    cores = spark.sparkContext.defaultParallelism
    if events < EVENTS_PER_PARTITION:
        return min(cores, 1 + events // 50_000)
    return cores * math.ceil(events / EVENTS_PER_PARTITION / cores)


@contextmanager
def spark_session(meanwhile: Callable[[], object] = tuple) -> Iterator["SparkSession"]:
    """A session with the SQL settings of conf/spark-sql.conf, where its owner has not chosen others.

    If a JVM has to start, `meanwhile` runs beside it.
    """
    spark = _running_session()
    if spark is None:
        require_java()
        with ThreadPoolExecutor(1) as beside:
            spark = _start_embedded(partial(beside.submit, meanwhile))
    if "DeltaSparkSessionExtension" not in (spark.conf.get("spark.sql.extensions", None) or ""):
        raise UsageError(
            "This Spark session has no Delta Lake. Start it with `--properties-file conf/spark-cluster.conf`, "
            "as docs/spark.md shows."
        )
    chosen = spark.conf.getAll
    ours = {
        key: value for key, value in _properties(CONF_DIR / "spark-sql.conf").items() if key not in chosen
    }
    for key, value in ours.items():
        spark.conf.set(key, value)
    try:
        yield spark
    finally:
        for key in ours:
            spark.conf.unset(key)


def _running_session() -> "SparkSession | None":
    from pyspark import SparkContext
    from pyspark.sql import SparkSession

    submitted = "PYSPARK_GATEWAY_PORT" in os.environ
    if not submitted and SparkContext._active_spark_context is None:
        return None
    spark = SparkSession.builder.getOrCreate()
    if submitted and str(spark.sparkContext.master).startswith("local"):
        spark.sparkContext.pythonExec = sys.executable
    return spark


def _start_embedded(starting: Callable[[], object]) -> "SparkSession":
    from pyspark import SparkConf, SparkContext
    from pyspark.java_gateway import launch_gateway
    from pyspark.sql import SparkSession

    # Workers must run this interpreter, and the JARs must be those of this pyspark.
    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    os.environ["SPARK_HOME"] = str(Path(sys.modules["pyspark"].__path__[0]))
    conf = SparkConf().setAll(list(_embedded_properties().items()))
    # Only now, so that two threads never import PySpark at once.
    starting()
    with tempfile.TemporaryFile() as chatter:
        try:
            gateway = SparkContext._gateway or launch_gateway(conf, {"stdout": chatter, "stderr": chatter})  # type: ignore[no-untyped-call]
        except Exception:
            chatter.seek(0)
            raise _start_failure(chatter.read().decode(errors="replace")) from None
    context = SparkContext(conf=conf, gateway=gateway)
    # Hadoop would otherwise write and check a checksum file beside each local file, a few kilobytes at a time.
    local = gateway.jvm.org.apache.hadoop.fs.FileSystem.getLocal(context._jsc.hadoopConfiguration())
    local.setWriteChecksum(False)
    local.setVerifyChecksum(False)
    return SparkSession(context)


def _embedded_properties() -> dict[str, str]:
    properties = _properties(CONF_DIR / "spark-local.conf")
    # Python does the heavy work, so the JVM gets the smaller share of memory.
    megabytes = min(psutil.virtual_memory().total // 4, (1 + (os.cpu_count() or 1)) << 30) >> 20
    properties["spark.driver.memory"] = f"{max(megabytes, 1024)}m"
    if own_file := os.environ.get("SEARCHLOGS_SPARK_CONF"):
        properties.update(_properties(Path(own_file)))
    jars = [Path.home() / ".ivy2.5.2" / "jars" / name for name in _DELTA_JARS]
    if properties["spark.jars.packages"] == DELTA_PACKAGE and all(jar.is_file() for jar in jars):
        # Resolving the package again takes seconds, and goes to the network at every start.
        del properties["spark.jars.packages"]
        others = properties.get("spark.driver.extraClassPath", "").split(os.pathsep)
        properties["spark.driver.extraClassPath"] = os.pathsep.join(filter(None, [*map(str, jars), *others]))
    return properties


def _properties(path: Path) -> dict[str, str]:
    return dict(re.findall(r"^[ \t]*([^#\s=][^\s=]*)[ \t=]*(.*?)\s*$", path.read_text(), re.MULTILINE))


def require_java() -> None:
    home = os.environ.get("JAVA_HOME")
    if (
        "PYSPARK_GATEWAY_PORT" not in os.environ
        and shutil.which("java", path=str(Path(home, "bin")) if home else None) is None
    ):
        raise SearchlogsError(_INSTALL_JAVA)


def _start_failure(output: str) -> SearchlogsError:
    if re.search("UnsupportedClassVersionError|Unable to locate a Java Runtime", output):
        return SearchlogsError(_INSTALL_JAVA)
    if "unresolved dependency" in output:
        return SearchlogsError(
            f"Spark could not download Delta Lake ({DELTA_PACKAGE}), which it does once. Connect to the network, "
            'or see "Without internet access" in docs/spark.md.'
        )
    # No data has been read yet, so this output cannot hold a query.
    return SearchlogsError("Spark did not start. Its last words:\n" + "\n".join(output.splitlines()[-8:]))
