import grp
import json
import os
import stat

import pytest

from searchlogs import Study, pipeline
from searchlogs.errors import SearchlogsError, UsageError


def test_text_stays_in_events_and_rejected_and_forget_leaves_no_trace(copy, csv, recorder, capfd, holders):
    pipeline.score(copy)
    scores = Study(copy).scores()
    user = scores.user_id[scores.trained_on].iloc[0]
    filler = [f"other,2015-01-01 10:{row // 60:02}:{row % 60:02},weather," for row in range(400)]
    theirs = [
        f"{user},2015-01-01 10:00,aaamarker,http://zzzmarker.example",
        f"{user},never,aaamarker,",
        f"x,y,z,{user},aaamarker",
        f'x,y,z,z,{{"id": {user},aaamarker',
    ]
    log = csv(*filler, *theirs, header="user_id,timestamp,query,url")
    pipeline.refresh(log, copy, progress=recorder)
    assert holders(copy, "aaamarker", "zzzmarker") == {"events", "rejected"}
    assert "marker" not in "".join([*map(str, recorder.said), *capfd.readouterr()])
    assert not holders(copy, "s0u0") & {
        "report.html",
        "metrics.json",
        "model.json",
        "tables",
        "refreshes.json",
    }

    others = Study(copy).features().drop(user)
    forgetting = pipeline.forget(user, copy)
    assert (forgetting.rejected, forgetting.model_learnt_from_them) == (3, True)
    assert holders(copy, user, "aaamarker", "zzzmarker") == set()
    assert Study(copy).features().equals(others)
    assert json.loads((copy / "model.json").read_text())["forgotten_users"] == 1

    record = pipeline.refresh(log.rename(log.with_name("again.csv")), copy)
    assert record["rows"]["forgotten"] == 4
    assert any("forgotten" in reason for reason in record["retraining_due"])
    assert holders(copy, user, "aaamarker", "zzzmarker") == set()


@pytest.mark.parametrize("step", ["note_losses", "remove_users", "_drop_history"])
def test_the_next_command_finishes_an_interrupted_erasure(copy, monkeypatch, holders, step):
    def killed(*_):
        raise OSError(5, "Killed")

    user = Study(copy).predictions().user_id[0]
    with monkeypatch.context() as patch, pytest.raises(SearchlogsError, match="Killed"):
        patch.setattr(f"searchlogs.stages.erasure.{step}", killed)
        pipeline.forget(user, copy)
    pipeline.sessionize(copy)
    assert holders(copy, user) == set()
    assert json.loads((copy / "model.json").read_text())["forgotten_users"] > 0


@pytest.mark.usefixtures("on_each_engine")
def test_an_id_is_forgotten_however_it_is_composed_or_set_off(csv, tmp_path, holders):
    filler = [f"other,2015-01-01 10:{row // 60:02}:{row % 60:02},weather" for row in range(400)]
    log = csv(*filler, "José,2015-01-01,itch", "José 2015-01-01 itch", "{'id': 'José'}")
    pipeline.ingest(log, tmp_path / "study")
    assert pipeline.forget("Jose\u0301", tmp_path / "study")[:2] == (1, 2)
    assert holders(tmp_path / "study", "José") == set()


@pytest.mark.usefixtures("on_each_engine")
def test_a_study_is_its_owners_alone_until_it_is_opened_to_a_group(csv, tmp_path):
    def modes():
        return {stat.S_IMODE(path.stat().st_mode) for path in [study, *study.rglob("*")]}

    study, group, before = tmp_path / "study", grp.getgrgid(os.getgid()).gr_name, os.umask(0o022)
    try:
        pipeline.run(csv("a,2020-01-01,itch"), study, until="cohort")
    finally:
        assert os.umask(before) == 0o022
    assert modes() == {0o700, 0o600}
    pipeline.cohort(study, settings={"storage.group": group})
    assert modes() == {0o2770, 0o660}
    with pytest.raises(UsageError, match="no group no-such-group"):
        pipeline.cohort(study, settings={"storage.group": "no-such-group"})
