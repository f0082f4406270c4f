import json

import pyarrow as pa
import pyarrow.parquet as pq

from searchlogs import Study, pipeline


def holders(folder, *texts):
    """The top-level entries that hold any of the texts, in a name or, decompressed, in a file."""
    found = set()
    for path in (path for path in folder.rglob("*") if path.is_file()):
        content = path.read_bytes() + path.name.encode()
        if path.suffix == ".parquet":
            plain = pa.BufferOutputStream()
            with pa.ipc.new_stream(plain, pq.read_schema(path)) as stream:
                stream.write_table(pq.ParquetFile(path).read())
            content += plain.getvalue().to_pybytes()
        if any(text.encode() in content for text in texts):
            found.add(path.relative_to(folder).parts[0])
    return found


def test_text_stays_in_events_and_rejected_and_forget_leaves_no_trace(copy, csv, recorder, capfd):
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
