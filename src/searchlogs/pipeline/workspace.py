"""One command's hold on a study: its directory, its settings and, once needed, Spark."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

from searchlogs.errors import DataError, SearchlogsError, UsageError, described_without_data
from searchlogs.frames import error_from_worker
from searchlogs.ingest.forgotten import Forgotten
from searchlogs.pipeline.progress import Progress
from searchlogs.pipeline.recipe import Recipe
from searchlogs.quality import Suite, load_checker
from searchlogs.resources import CONF_DIR
from searchlogs.settings.loading import apply_changes
from searchlogs.settings.study import Settings
from searchlogs.store.directory import StudyDirectory
from searchlogs.store.files import files_at, is_local, located
from searchlogs.store.manifest import Output
from searchlogs.store.spark import require_java, spark_session

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession


class Workspace:
    def __init__(self, out: str, changes: Mapping[str, Any], progress: Progress, stack: ExitStack) -> None:
        self.progress = progress
        # Whether a quality gate lies ahead, whose library can then load while the JVM starts.
        self.will_check = True
        self._stack = stack
        if not is_local(out):
            # The remembered settings are behind Spark, but a mistake in these need not wait for it.
            apply_changes(Settings, {}, changes)
        self.directory = self.study_at(out)
        self.files, self.manifest = self.directory.files, self.directory.manifest
        self.settings = apply_changes(Settings, self.manifest.settings, changes)
        if self.manifest.timezone not in (None, self.settings.input.timezone):
            raise UsageError(
                f"input.timezone: this study's times were read in {self.manifest.timezone}. "
                "Another zone needs a new --out."
            )

    @cached_property
    def spark(self) -> "SparkSession":
        spark = self._stack.enter_context(spark_session(load_checker if self.will_check else tuple))
        self.progress.spark_ready(spark)
        return spark

    @cached_property
    def recipe(self) -> Recipe:
        return Recipe.load(self.settings, self.read, self.forgotten)

    @property
    def forgotten(self) -> Forgotten:
        return Forgotten(self.manifest.salt, frozenset(self.manifest.forgotten))

    def study_at(self, location: str) -> StudyDirectory:
        return StudyDirectory(location, files_at(location, lambda: self.spark))

    def read(self, location: str) -> bytes:
        """A file that the settings name."""
        location = located(location)
        try:
            return files_at(location, lambda: self.spark).read(location)
        except OSError as error:
            keys = [key for key in ("users", "labels") if getattr(self.settings, key) == location]
            advice = (
                f"Give its place with --{keys[0]}, or drop it with --set {keys[0]}=null"
                if keys
                else "Check its path"
            )
            raise UsageError(f"{location} cannot be read: {error.strerror}. {advice}.") from None

    def suite(self, name: str) -> Suite:
        location = getattr(self.settings.quality, name) or str(CONF_DIR / "expectations" / f"{name}.yaml")
        return Suite.parse(location, self.read(location))

    def check_files(self) -> None:
        """Read every file that the settings name, so that a mistake in one costs no work."""
        _ = self.recipe
        for name in type(self.settings.quality).model_fields:
            self.suite(name)

    def check(self, name: str, frame: "DataFrame", parameters: Mapping[str, Any], details: str = "") -> None:
        suite = self.suite(name)
        if failures := suite.failures(frame, parameters):
            listed = "".join(f"\n  {failure}" for failure in failures)
            raise DataError(
                f"The {name} did not pass {suite.source}, so nothing was stored:{listed}{details}"
            )

    @contextmanager
    def writing(self, resume: bool = True) -> Iterator[None]:
        """Readers see what was finished when the block ends, or when the data turns out to support no more.

        A command that would not finish an interrupted run must not `resume` it, or it would publish half of one.
        """
        require_java()
        with self.directory.writing():
            if not resume:
                self.manifest.working = dict(self.manifest.published)
            try:
                yield
            except DataError:
                self.directory.publish()
                raise
            if self.manifest.settings != self.settings.model_dump(mode="json"):
                self.commit()
            self.directory.publish()

    def commit(self) -> None:
        self.manifest.settings = self.settings.model_dump(mode="json")
        self.directory.commit()

    def staged(self, stage: str, fingerprint: str, build: Callable[[Output], None]) -> Output:
        """The stage's output, which `build` fills in unless one with this fingerprint is there."""
        output = self.manifest.working.get(stage)
        if output is None or output.fingerprint != fingerprint:
            output = self.directory.new_output(stage, fingerprint)
            with self.progress.stage(stage):
                build(output)
            self.manifest.record(stage, output)
            self.commit()
        else:
            self.progress.skipped(stage)
        return output


@contextmanager
def opened(
    out: str | os.PathLike[str], changes: Mapping[str, Any], progress: Progress
) -> Iterator[Workspace]:
    """Whatever fails inside comes out as a SearchlogsError that quotes no data."""
    if not os.fspath(out).strip():
        raise UsageError("--out is empty. Give the study's folder.")
    try:
        with ExitStack() as stack:
            yield Workspace(located(out), changes, progress, stack)
    except SearchlogsError:
        raise
    except Exception as error:
        if os.environ.get("SEARCHLOGS_DEBUG"):
            raise
        raise error_from_worker(error) or SearchlogsError(described_without_data(error)) from None
