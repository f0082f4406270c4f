"""Forget: remove people from every table and every old version of it, and keep them out of later loads."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from searchlogs.ingest.forgotten import FIELD_BREAK
from searchlogs.model.saved import SavedModel
from searchlogs.pipeline.stages import timelines, train
from searchlogs.pipeline.workspace import Workspace
from searchlogs.schemas import user_keys
from searchlogs.segments import Ints
from searchlogs.store.arrow_tables import read_table, remove_users
from searchlogs.store.delta_log import delta_state
from searchlogs.store.directory import EVENTS, FEATURES, REJECTED
from searchlogs.store.spark_tables import erase_from_delta, parquet_names

_CONDITIONS = {
    EVENTS: "stored.user_id = wanted.user_id",
    # A broken row may have lost its columns, or hold the start of another row.
    REJECTED: "stored.user_id = wanted.user_id "
    f"or array_contains(split(stored.row, r'{FIELD_BREAK}'), wanted.user_id)",
}


class Forgetting(NamedTuple):
    events: int
    rejected: int
    model_learnt_from_them: bool


def forget_users(workspace: Workspace, user_ids: Sequence[str]) -> Forgetting:
    """Safe to repeat: after an interruption, the same command finishes the work."""
    manifest, directory = workspace.manifest, workspace.directory
    ids = pa.array(sorted(set(user_ids)), pa.string())
    with workspace.progress.stage("forget"):
        manifest.forgotten = sorted({*manifest.forgotten, *map(workspace.forgotten.hash_of, user_ids)})
        # Timelines are made again from the events when they are next needed.
        for stage in (timelines.STAGE, timelines.MODEL_STAGE):
            manifest.working.pop(stage, None)
        workspace.commit()
        # This deletes every output but the current ones.
        directory.publish()

        keys = user_keys(ids)
        learnt = _mark_model(workspace, keys)
        for folder in (
            directory.path(FEATURES),
            *(directory.inside(output) for output in manifest.working.values()),
        ):
            for name in parquet_names(workspace.files, folder):
                remove_users(workspace.files, f"{folder}/{name}", keys)
        wanted = workspace.spark.createDataFrame(pa.table({"user_id": ids}))
        erased = dict.fromkeys(_CONDITIONS, 0)
        for table, condition in _CONDITIONS.items():
            if delta_state(workspace.files, directory.path(table)):
                erased[table] = erase_from_delta(directory.path(table), wanted, condition)
            else:
                # A first load that was killed leaves files, but no table.
                workspace.files.delete(directory.path(table))
    result = Forgetting(erased[EVENTS], erased[REJECTED], learnt)
    workspace.progress.result(_described(result))
    return result


def _mark_model(workspace: Workspace, keys: Ints) -> bool:
    output = workspace.manifest.working.get(train.MODEL)
    if output is None:
        return False
    users = read_table(workspace.files, [workspace.directory.inside(output, train.MODEL_USERS)], ["user_key"])
    learnt_from = int(np.isin(keys, users["user_key"].to_numpy()).sum())
    if learnt_from:
        location = workspace.directory.inside(output, train.MODEL_FILE)
        model = SavedModel.from_bytes(workspace.files.read(location))
        model.forgotten_users += learnt_from
        workspace.files.write(location, model.to_bytes())
    return learnt_from > 0


def _described(result: Forgetting) -> str:
    text = f"Removed {result.events:,} events and {result.rejected:,} rejected rows. Later loads will leave them out."
    if not result.events:
        text += "\nNo event had such an id. Ids are exact text: check the spelling, if you expected some."
    if result.model_learnt_from_them:
        text += "\nThe model learnt from them, and is marked. Run `searchlogs report` to train it again without them."
    return text
