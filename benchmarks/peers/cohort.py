"""From `queries` to a status for each user at each lead, and `members`: the positives and matched negatives."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmarks.peers.engine import Engine
from benchmarks.peers.rules import FIRST_LEAD, LEADS, SETTINGS, SKIPPED_WINDOWS, WINDOWS_BACK
from searchlogs.cohort.indexes import IndexWeights, calibrate
from searchlogs.cohort.matching import Group, matched
from searchlogs.segments import DAY, WEEK
from searchlogs.tagging.ontology import Ontology

_RULES = SETTINGS.cohort
_SHORTEST = _RULES.min_lookup_days * DAY
_CALIBRATION_USERS = 30_000


def select_cohort(engine: Engine, ontology: Ontology, out: Path) -> None:
    engine.small_table("leads", pa.table({"lead_weeks": LEADS, "skipped": SKIPPED_WINDOWS}))
    _summarise_people(engine, symptoms=(1 << len(ontology.symptom_ids)) - 1)
    engine.small_table(
        "cases",
        """
        SELECT person, s0, treated_at, stated_at AS index_at FROM people
        WHERE ruled_out IS NULL AND stated_at IS NOT NULL""",
    )
    _screen(engine, "cases", "positive")
    _draw_indexes(engine)
    _screen(engine, "controls", "negative")
    engine.view("screened", "SELECT * FROM screened_cases UNION ALL SELECT * FROM screened_controls")

    eligible = engine.fetch("SELECT * FROM screened WHERE status IN ('positive', 'negative')")
    members = pa.concat_tables(_matched(eligible.filter(pc.field("lead_weeks") == lead)) for lead in LEADS)
    engine.small_table("members", members.select(["person", "lead_weeks", "s0", "index_at"]))
    engine.write(
        """
        SELECT user_id, lead_weeks, s0, screened.index_at, lookup_queries,
            CASE WHEN status = 'negative' AND kept IS NULL THEN 'unmatched' ELSE status END AS status
        FROM screened JOIN names USING (person)
        LEFT JOIN (SELECT person, lead_weeks, true AS kept FROM members) USING (person, lead_weeks)
        UNION ALL
        SELECT user_id, lead_weeks, s0, stated_at, NULL, ruled_out
        FROM people JOIN names USING (person) CROSS JOIN leads WHERE ruled_out IS NOT NULL""",
        out / "cohort",
    )


def _summarise_people(engine: Engine, symptoms: int) -> None:
    engine.small_table(
        "people",
        f"""
        SELECT person, s0, treated_at, stated_at,
            CASE
                WHEN coalesce(kept, 0) + coalesce(withheld, 0) > {_RULES.max_queries} THEN 'automated'
                WHEN past_at < coalesce(stated_at + {WEEK}, past_at + 1) THEN 'earlier_diagnosis'
                WHEN withheld IS NOT NULL AND stated_at IS NULL THEN 'exploratory'
                WHEN s0 IS NULL OR s0 >= stated_at THEN 'no_symptom'
            END AS ruled_out
        FROM (
            SELECT person, count(*) AS kept, min(CASE WHEN specific THEN t END) AS treated_at,
                min(CASE WHEN (concepts & {symptoms}) > 0 THEN t END) AS s0
            FROM queries GROUP BY person
        ) FULL JOIN (
            SELECT person, count(*) AS withheld, min(CASE WHEN stating THEN t END) AS stated_at,
                min(CASE WHEN past THEN t END) AS past_at
            FROM (SELECT DISTINCT person, t, wording, stating, past FROM tagged WHERE naming) GROUP BY person
        ) USING (person)""",
    )


def _screen(engine: Engine, group: str, passing: str) -> None:
    """The rules that need a cut-off, in one pass over the queries for all leads."""
    cutoff = f"(index_at - lead_weeks * {WEEK})"
    before_cutoff = ", ".join(
        f"sum(CASE WHEN back >= skipped THEN {total} ELSE 0 END) AS {total}"
        for total in ("n", "sessions", "active_days", "health", "in_lookup")
    )
    engine.table(
        f"screened_{group}",
        f"""
        WITH stretches AS (
            SELECT person, least({WINDOWS_BACK}, {SKIPPED_WINDOWS[-1]}) AS back, count(*) AS n,
                count_if(starts_session) AS sessions, count_if(starts_day) AS active_days,
                count_if(concepts > 0 OR treatment) AS health, count_if(t >= s0) AS in_lookup
            FROM queries JOIN {group} USING (person) GROUP BY 1, 2
        ), totals AS (
            SELECT person, lead_weeks, {before_cutoff}
            FROM stretches CROSS JOIN leads GROUP BY 1, 2
        )
        SELECT person, lead_weeks, s0, index_at, CAST(in_lookup AS BIGINT) AS lookup_queries,
            CASE
                WHEN {cutoff} - s0 < {_SHORTEST} THEN 'short_lookup'
                WHEN treated_at < {cutoff} THEN 'already_treated'
                WHEN sessions < {_RULES.min_sessions} OR active_days < {_RULES.min_days} THEN 'inactive'
                WHEN health / n >= {_RULES.professional_share} THEN 'professional'
                ELSE '{passing}'
            END AS status
        FROM totals JOIN {group} USING (person)""",
    )


def _draw_indexes(engine: Engine) -> None:
    engine.view(
        "choices",
        f"""
        SELECT person, s0, treated_at, t, t - {FIRST_LEAD} - s0 AS duration
        FROM queries JOIN people USING (person) WHERE starts_session AND ruled_out IS NULL AND stated_at IS NULL""",
    )
    weights = _calibrated(engine)
    duration_bin, date_bin = np.indices(weights.weights.shape).reshape(2, -1)
    engine.small_table(
        "weights",
        pa.table({"duration_bin": duration_bin, "date_bin": date_bin, "weight": weights.weights.ravel()}),
    )

    def bin_of(column: str, edges: np.ndarray) -> str:
        cases = " ".join(f"WHEN {column} < {int(np.ceil(edge))} THEN {at}" for at, edge in enumerate(edges))
        return f"CASE {cases} ELSE {len(edges)} END"

    bins = f"{bin_of('duration', weights.duration_edges)} AS duration_bin, "
    bins += f"{bin_of('t', weights.date_edges)} AS date_bin"
    # The least of exponential draws, each divided by its weight, is a draw in proportion to the weights.
    race = f"-ln({_uniform(engine, 'person + t')}) / weight"
    engine.small_table(
        "controls",
        f"""
        SELECT person, s0, treated_at,
            coalesce(min_by(t, CASE WHEN duration >= {_SHORTEST} THEN {race} END), min(t)) AS index_at
        FROM (SELECT *, {bins} FROM choices) JOIN weights USING (duration_bin, date_bin) GROUP BY 1, 2, 3""",
    )


def _calibrated(engine: Engine) -> IndexWeights:
    positives = engine.fetch(
        f"""
        SELECT DISTINCT person, index_at - {FIRST_LEAD} - s0 AS duration, index_at
        FROM screened_cases WHERE status = 'positive' AND lead_weeks = {LEADS[0]}"""
    )
    share = _CALIBRATION_USERS / engine.fetch("SELECT count(*) FROM names")[0][0].as_py()
    offered = engine.fetch(
        f"""
        SELECT person, duration, t FROM choices
        WHERE duration >= {_SHORTEST} AND {_uniform(engine, "person")} < {share:e}"""
    )
    person, duration, time = (column.to_numpy() for column in offered.columns)
    return calibrate(
        (positives["duration"].to_numpy(), positives["index_at"].to_numpy()), person, (duration, time)
    )


def _uniform(engine: Engine, key: str) -> str:
    return f"(({engine.hashed(f'{key} + {SETTINGS.seed}')} + 1) / {2**62})"


def _matched(eligible: pa.Table) -> pa.Table:
    """One lead's positives, and the negatives that matching keeps."""
    eligible = eligible.sort_by("person")
    person, lead, s0, index_at, queries = (
        eligible[name].to_numpy() for name in ("person", "lead_weeks", "s0", "index_at", "lookup_queries")
    )
    everyone = Group.of(person, s0, index_at - lead * WEEK, queries, np.ones(len(person)))
    kept = np.array(pc.equal(eligible["status"], "positive"))
    positives, negatives = np.flatnonzero(kept), np.flatnonzero(~kept)
    kept[negatives] = matched(
        everyone.take(positives), everyone.take(negatives), SETTINGS.matching, SETTINGS.seed
    )
    return eligible.filter(kept)
