import errno
import json
import shutil
from itertools import count

import pyarrow.parquet as pq
import pytest

from searchlogs import Study, pipeline
from searchlogs.engine.results import Place
from searchlogs.errors import DataError, SearchlogsError, UsageError
from searchlogs.features.result import Features
from searchlogs.store.directory import StudyDirectory
from searchlogs.store.files import LocalFiles
from searchlogs.store.manifest import FORMAT_VERSION


class FailingFiles(LocalFiles):
    """Lets `allowed` changes through, and then the disk is full."""

    def __init__(self, allowed):
        self.allowed = allowed

    def _spend(self):
        self.allowed -= 1
        if self.allowed < 0:
            raise OSError(errno.ENOSPC, "No space left on device")

    def write(self, *arguments):
        self._spend()
        super().write(*arguments)

    def move(self, *arguments):
        self._spend()
        super().move(*arguments)

    def delete(self, *arguments):
        self._spend()
        super().delete(*arguments)


def write_run(root, files, name):
    study, results = StudyDirectory(str(root), files), {}
    with study.writing():
        for stage, file in (
            ("features", f"rows/part=cohort/lead_weeks=1/{name}.parquet"),
            ("report", "metrics.json"),
        ):
            output = results[stage] = study.manifest.unpublished[stage] = study.new_output(stage)
            files.write(study.inside(output, file), name.encode())
            output.facts, output.public = (
                {"files": [f"lead_weeks=1/{name}.parquet"]},
                [file] * (stage == "report"),
            )
            study.commit()
        study.publish(results)


def test_a_failure_at_any_step_shows_readers_one_whole_run_and_blocks_nothing(tmp_path):
    root, files, seen = tmp_path / "study", LocalFiles(), set()
    for allowed in count():
        shutil.rmtree(root, ignore_errors=True)
        write_run(root, files, "old")
        try:
            write_run(root, FailingFiles(allowed), "new")
            break
        except OSError:
            study = StudyDirectory(str(root), files)
            published = study.manifest.published
            folder = Place(None, files, study.root, study.inside(published["features"]))
            (features,) = Features(folder=folder, warnings=[], **published["features"].facts).cohort_files(1)
            assert files.read(features) == files.read(study.inside(published["report"], "metrics.json"))
            seen.add(files.read(features))
        write_run(root, files, "next")
        assert [path.name for path in (root / "features").rglob("*.parquet")] == ["next.parquet"]
        assert (root / "metrics.json").read_text() == "next"
        assert len(list((root / "_stages").iterdir())) == 2
    assert seen == {b"old", b"new"}


def test_a_failed_write_in_a_stage_keeps_the_last_results_and_a_rerun_finishes(
    copy, finished, monkeypatch, recorder
):
    def full_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(SearchlogsError, match="No space left"):
        patch.setattr("searchlogs.features.build.catalogue_to_json", full_disk)
        pipeline.features(copy, settings={"cohort.min_days": 30})
    assert Study(copy).cohort().equals(Study(finished).cohort())
    pipeline.features(copy, settings={"cohort.min_days": 30}, progress=recorder)
    assert recorder.ran == ["features"]
    assert len(Study(copy).features()) < len(Study(finished).features())


@pytest.mark.parametrize("leads", [[200], [1, 5]])
def test_a_command_that_fails_leaves_the_last_good_results_and_settings(copy, finished, recorder, leads):
    with pytest.raises(DataError, match="earlier results and settings are kept"):
        pipeline.report(copy, settings={"cohort.lead_weeks": leads, "cohort.min_days": 5000})
    assert (copy / "report.html").read_bytes() == (finished / "report.html").read_bytes()
    assert pipeline.report(copy, progress=recorder) == Study(finished).metrics()
    assert recorder.ran == []


def test_only_files_that_searchlogs_wrote_are_removed(copy):
    own = [copy / "tables" / "mine.csv", copy / "features" / "notes.parquet", copy / "refreshes.json"]
    for path in own:
        path.write_text("mine")
    pipeline.features(copy, settings={"features.window_days": 14})
    assert [path.read_text() for path in own] == ["mine"] * 3
    assert [path.name for path in (copy / "tables").iterdir()] == ["mine.csv"]
    assert pq.read_table(copy / "features" / "lead_weeks=1").num_rows == len(Study(copy).features())


def test_a_second_run_stops_cleanly(tmp_path):
    with (
        StudyDirectory(str(tmp_path), LocalFiles()).writing(),
        pytest.raises(SearchlogsError, match="another run"),
    ):
        pipeline.cohort(tmp_path)


def test_a_directory_that_is_not_a_study_is_never_overwritten(csv, tmp_path):
    log = csv("a,2020-01-01,itch")
    for out in (tmp_path, log):
        with pytest.raises(UsageError, match="other than a study"):
            pipeline.run(log, out)
    assert list(tmp_path.iterdir()) == [log]


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "_study").mkdir()
    (tmp_path / "_study" / "00000001.json").write_text(json.dumps({"format_version": FORMAT_VERSION + 1}))
    with pytest.raises(UsageError, match="newer searchlogs"):
        Study(tmp_path)
