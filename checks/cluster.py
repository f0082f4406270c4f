"""The stages, one by one on a Spark standalone cluster that loses an executor, give the local engine's results."""

import json
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil
import pyspark
from servers import HOST, children_of, free_ports, require_loopback, started, wait_for
from small_study import (
    BIN,
    QUICK,
    ROOT,
    Command,
    differences,
    require,
    results_of,
    run,
    run_command,
    simulate,
)

SPARK_HOME = Path(pyspark.__path__[0])
ON_CLUSTER = 'spark-submit --master "$MASTER" --load-spark-defaults --properties-file conf/spark-cluster.conf'
ON_ONE_MACHINE = "spark-submit --properties-file conf/spark-local.conf"


@dataclass(frozen=True)
class Cluster:
    folder: Path
    url: str
    env: dict[str, str]
    servers: list[subprocess.Popen[bytes]]


def submit(documented: str, stage: str, *arguments: str | Path, master: str = "") -> Command:
    require(
        documented in (ROOT / "docs/spark.md").read_text(), f"docs/spark.md does not give `{documented}`."
    )
    program, *options = shlex.split(documented.replace("$MASTER", master))
    return [BIN / program, *options, f"jobs/{stage}.py", *arguments]


def activated() -> dict[str, str]:
    """What activating the virtual environment would tell Spark."""
    return {"SPARK_HOME": str(SPARK_HOME), "PYSPARK_PYTHON": sys.executable}


@contextmanager
def standalone(folder: Path) -> Iterator[Cluster]:
    """A master and two workers of one core each."""
    (folder / "events").mkdir(parents=True)
    (folder / "spark-defaults.conf").write_text(
        f"spark.driver.host {HOST}\n"
        "spark.ui.enabled false\n"
        "spark.eventLog.enabled true\n"
        f"spark.eventLog.dir {(folder / 'events').as_uri()}\n"
        "spark.eventLog.compress false\n"
        "spark.eventLog.rolling.enabled false\n"
    )
    env = activated() | {
        "SPARK_CONF_DIR": str(folder),
        "SPARK_LOCAL_IP": HOST,
        "SPARK_LOCAL_DIRS": str(folder / "scratch"),
        "SPARK_MASTER_OPTS": "-Dspark.master.rest.enabled=false",
    }
    [port] = free_ports(1)
    cluster, log = Cluster(folder, f"spark://{HOST}:{port}", env, []), folder / "master.log"
    with ExitStack() as stack:

        def start(role: str, name: str, *options: str | Path) -> None:
            program = [SPARK_HOME / "bin/spark-class", f"org.apache.spark.deploy.{role.lower()}.{role}"]
            command = [*program, "--host", HOST, "--webui-port", "0", *options]
            cluster.servers.append(stack.enter_context(started(command, folder / f"{name}.log", env)))

        start("Master", "master", "--port", str(port))
        wait_for(lambda: "ALIVE" in log.read_text(), "the master", log)
        for name in ("worker-1", "worker-2"):
            start("Worker", name, "--cores", "1", "--memory", "1g", "--work-dir", folder / name, cluster.url)
        wait_for(lambda: log.read_text().count("Registering worker") >= 2, "two workers", log)
        require_loopback(*cluster.servers)
        yield cluster


def run_losing_an_executor(cluster: Cluster, command: Command) -> None:
    def in_a_python_task() -> list[psutil.Process]:
        # An executor starts Python for its first such task, which then spends seconds on imports.
        executors = [
            child for worker in cluster.servers[1:] for child in children_of(psutil.Process(worker.pid))
        ]
        return [executor for executor in executors if any(map(children_of, children_of(executor)))]

    log = cluster.folder / "driver.log"
    with started(command, log, cluster.env) as driver:
        executor = wait_for(in_a_python_task, "a task to start", log)[0]
        require_loopback(driver, *cluster.servers)
        executor.kill()
        require(driver.wait() == 0, f"The stage did not survive:\n{log.read_text()[-4000:]}")

    newest = max((cluster.folder / "events").glob("app-*"))
    events = [json.loads(line) for line in newest.read_text().splitlines()]
    lost = [
        event for event in events if event.get("Task End Reason", {}).get("Reason") == "ExecutorLostFailure"
    ]
    require(lost, "Spark's event log shows no task that was lost with its executor.")
    print(f"Killed the executor with process id {executor.pid}. Tasks lost and run again: {len(lost)}.")


def check_cluster(work: Path, logs: Path, local: Path) -> None:
    out = work / "on-cluster"
    with standalone(work / "spark") as cluster:
        for stage in ("ingest", "sessionize", "cohort", "features", "train", "report"):
            inputs = [logs, *QUICK] if stage == "ingest" else []
            command = submit(ON_CLUSTER, stage, *inputs, "--out", out, master=cluster.url)
            if stage == "features":
                run_losing_an_executor(cluster, command)
            else:
                run(command, cluster.env)
            print(f"{stage}: done on {cluster.url}")
    different = differences(results_of(out), results_of(local))
    require(not different, f"The cluster and the local engine differ in: {different}")
    print("The cluster's cohort, features, predictions and metrics equal the local engine's.")


def check_one_machine(work: Path, logs: Path, local: Path) -> None:
    out = work / "on-one-machine"
    run(submit(ON_ONE_MACHINE, "cohort", "--out", out), activated(), exit_code=2)
    run(submit(ON_ONE_MACHINE, "ingest", logs, "--out", out, *QUICK), activated())
    run(submit(ON_ONE_MACHINE, "cohort", "--out", out), activated())
    found, expected = results_of(out), results_of(local)
    cohorts = {name: result for name, result in expected.items() if name.startswith("cohort")}
    require(not differences(found, cohorts), "spark-submit on one machine gave another cohort.")
    run(submit(ON_ONE_MACHINE, "score", "--out", out), activated(), exit_code=3)
    print("spark-submit on one machine gives the same cohort, and exit codes 0, 2 and 3.")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        logs, local = simulate(work), work / "local"
        run(run_command(logs, local))
        check_cluster(work, logs, local)
        check_one_machine(work, logs, local)


if __name__ == "__main__":
    main()
