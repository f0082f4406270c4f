"""Score: apply the saved model to everyone who is eligible on a date, and keep a record of each look."""

import json
from dataclasses import asdict
from datetime import UTC, date, datetime
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from searchlogs.days import day_of, midnight, midnight_after, to_moment
from searchlogs.errors import DataError, UsageError
from searchlogs.evaluation.roc import threshold_of_sorted
from searchlogs.evaluation.scored import Json
from searchlogs.features.demographics import Demographics
from searchlogs.ingest.forgotten import Forgotten
from searchlogs.model.alerts import Watch
from searchlogs.model.drift import drift
from searchlogs.model.saved import SavedModel
from searchlogs.model.scoring import Scorer, score_users
from searchlogs.pipeline.recipe import Recipe, digest, read_ontology
from searchlogs.pipeline.stages import timelines as sessionize
from searchlogs.pipeline.stages.ingest import Load
from searchlogs.pipeline.stages.train import MODEL_USERS, saved_model
from searchlogs.pipeline.workspace import Workspace
from searchlogs.schemas import SCORES_FILE, to_times
from searchlogs.segments import DAY
from searchlogs.settings.study import ScoringSettings, Settings
from searchlogs.store.arrow_tables import read_table, write_table
from searchlogs.store.manifest import Output

_STAGE, _WATCH, _LOG = "score", "watch.parquet", "refreshes.json"
_DRIFT_USERS = 20_000


def model_recipe(workspace: Workspace, model: SavedModel, people: Settings, forgotten: Forgotten) -> Recipe:
    """Features are built as the model's were. Only what describes the people comes from `people`."""
    files = {name: getattr(model.settings, name) and getattr(people, name) for name in ("users", "labels")}
    if model.settings.labels is not None and people.labels is None:
        raise DataError(
            "The model was trained with --labels, and needs them to know who is diagnosed. Give the file."
        )
    # The topic files may have moved. The fingerprint shows whether they are the same.
    has_files = model.settings.topics.model not in ("default", "none") or model.settings.topics.hosts
    topics = workspace.settings.topics if has_files else model.settings.topics
    settings = model.settings.model_copy(update={**files, "input": people.input, "topics": topics})
    recipe = Recipe.load(settings, workspace.read, forgotten, model.ontology, model.hashed_inputs)
    if recipe.topics.fingerprint != model.topics_fingerprint:
        raise DataError(
            "The model learnt from other topics than those now at hand, so it cannot score. "
            "Restore topics.model and topics.hosts, or run `searchlogs train`."
        )
    return recipe


def score_and_record(workspace: Workspace, as_of: date | None, load: Load | None = None) -> Json:
    model, saved = saved_model(workspace)
    if model.settings.users is not None and workspace.settings.users is None:
        raise DataError(
            "The model was trained with --users. Give that file again, or run `searchlogs train`."
        )
    recipe = model_recipe(workspace, model, workspace.settings, workspace.forgotten)
    # Sharing the study's timelines spares a second copy, but must not replace ones that were tagged otherwise.
    own = workspace.manifest.working.get(sessionize.STAGE)
    shared = own is None or own.facts["recipe"] == recipe.for_timelines
    if shared:
        workspace.manifest.working.pop(sessionize.MODEL_STAGE, None)
    timelines = sessionize.current_timelines(
        workspace, recipe, sessionize.STAGE if shared else sessionize.MODEL_STAGE
    )
    zone, settings = workspace.settings.input.timezone, workspace.settings.scoring
    moment = midnight(as_of, zone) if as_of else midnight_after(timelines.last_at, zone)
    fingerprint = digest(saved.folder, timelines.output.fingerprint, recipe.digests, moment, settings)
    output = workspace.staged(
        _STAGE, fingerprint, partial(_build, workspace, model, saved, recipe, timelines, moment)
    )

    record: Json = {
        "at": datetime.now(UTC).isoformat(timespec="seconds"),
        "as_of": day_of(moment, zone).isoformat(),
    }
    record |= {"rows": load and {"read": load.read, **asdict(load)}, **output.facts}
    record["retraining_due"] = _reasons_to_retrain(model, moment, output.facts["drift"], settings)
    if _settings_have_changed(workspace, model):
        record["retraining_due"].append(
            "The study's settings have changed; the model still scores under its own."
        )
    _append_to_log(workspace, record)
    workspace.progress.result(_described(record, settings))
    return record


def _settings_have_changed(workspace: Workspace, model: SavedModel) -> bool:
    try:
        ontology = read_ontology(workspace.settings.ontology, workspace.read)
    except UsageError:
        # The model carries its own, so a lost or half-edited file need not stop the scoring.
        return True
    decisive = ("seed", "topics", "sessions", "cohort", "matching", "features", "model")
    differs = any(getattr(workspace.settings, name) != getattr(model.settings, name) for name in decisive)
    return differs or digest(ontology) != digest(model.ontology)


def _build(
    workspace: Workspace,
    model: SavedModel,
    saved: Output,
    recipe: Recipe,
    timelines: sessionize.Timelines,
    moment: int,
    output: Output,
) -> None:
    directory, settings, lead = workspace.directory, workspace.settings.scoring, model.leads[min(model.leads)]
    trees = lead.trees(model.vocabulary)
    demographics = Demographics(recipe.given, lead.demographic_estimators())
    longest = round(lead.longest_lookup_days * DAY)
    scorer = Scorer(
        recipe.design,
        model.vocabulary,
        demographics,
        trees,
        lead.prior_log_odds,
        longest,
        settings.active_days,
    )
    trained_at = midnight_after(to_moment(model.data_until), recipe.rules.timezone)
    found = score_users(timelines.batches, scorer, moment, _DRIFT_USERS / timelines.users, trained_at)
    now, then = (found.filter(pc.field("moment") == at) for at in (moment, trained_at))

    users = read_table(workspace.files, [directory.inside(saved, MODEL_USERS)])
    negatives = users["negative_score"].to_numpy()
    threshold = threshold_of_sorted(np.sort(negatives[~np.isnan(negatives)]), settings.fpr)
    keys, unmeasured = now["user_key"].to_numpy(), np.full(now.num_rows, threshold is None)
    alert = now["score"].to_numpy() > (np.inf if threshold is None else threshold)
    watch = _earlier_watch(workspace)
    if threshold is not None:
        watch = watch.after_look(keys, alert, moment, settings.active_days * DAY)
    first_alert = alert.copy()
    first_alert[alert] = watch.is_first_alert(keys[alert], moment)
    scores = {
        "user_id": now["user_id"],
        "user_key": keys,
        "as_of": to_times(np.full(len(keys), moment)),
        "score": now["score"],
        "alert": pa.array(alert, mask=unmeasured),
        "first_alert": pa.array(first_alert, mask=unmeasured),
        "trained_on": np.isin(keys, users.filter(users["trained_on"])["user_key"].to_numpy()),
    }
    write_table(workspace.files, directory.inside(output, SCORES_FILE), pa.table(scores))
    write_table(workspace.files, directory.inside(output, _WATCH), pa.table(watch._asdict()))
    output.facts = {
        "scored": len(keys),
        "fpr": settings.fpr,
        "threshold": threshold,
        "alerts": None if threshold is None else int(alert.sum()),
        "first_alerts": None if threshold is None else int(first_alert.sum()),
        "person_years": watch.person_years,
        "first_alerts_per_person_year": watch.first_alerts_per_person_year,
        "drift": drift(then, now, lead.features, trees.gains),
    }


def _earlier_watch(workspace: Workspace) -> Watch:
    earlier = workspace.manifest.working.get(_STAGE)
    return Watch.of(earlier and read_table(workspace.files, [workspace.directory.inside(earlier, _WATCH)]))


def _reasons_to_retrain(
    model: SavedModel, moment: int, moved: Json | None, settings: ScoringSettings
) -> list[str]:
    reasons = [
        f"The {name} have drifted: their stability index is {moved[name]:.2f}."
        for name in ("scores", "inputs")
        if moved and moved[name] > settings.max_drift
    ]
    if (age := (moment - to_moment(model.data_until)) // DAY) > settings.max_model_age_days:
        reasons.append(f"The model's data ended {age:,} days before this date.")
    if model.forgotten_users:
        reasons.append("The model learnt from someone who has since been forgotten.")
    return reasons


def _append_to_log(workspace: Workspace, record: Json) -> None:
    directory, earlier = workspace.directory, workspace.manifest.working.get("refreshes")
    records = json.loads(workspace.files.read(directory.inside(earlier, _LOG))) if earlier else []
    output = directory.new_output("refreshes")
    workspace.files.write(directory.inside(output, _LOG), json.dumps([*records, record], indent=1).encode())
    output.public = [_LOG]
    workspace.manifest.record("refreshes", output)
    workspace.commit()


def _described(record: Json, settings: ScoringSettings) -> str:
    lines = [f"{record['scored']:,} users scored as of {record['as_of']}."]
    if record["threshold"] is None:
        lines.append(
            f"No alerts: too few negatives in training to set a threshold at scoring.fpr={settings.fpr:g}."
        )
    else:
        rate = record["first_alerts_per_person_year"]
        lines.append(
            f"{record['alerts']:,} alerts at an FPR of {settings.fpr:g} per look, "
            + f"{record['first_alerts']:,} of them first alerts"
            + (f" ({rate:.4f} per person-year so far)." if rate is not None else ".")
        )
    if moved := record["drift"]:
        lines.append(
            f"Drift since training (stability index): scores {moved['scores']:.2f}, inputs {moved['inputs']:.2f}."
        )
    lines += [f"Retraining is due. {reason}" for reason in record["retraining_due"]]
    return "\n".join(lines)
