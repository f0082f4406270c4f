"""From `members` to `streams`: each query and click of a lookup period, under every dimension that counts it."""

from typing import NamedTuple

import pyarrow as pa

from benchmarks.peers.engine import Engine
from benchmarks.peers.rules import GAP
from searchlogs.segments import WEEK
from searchlogs.tagging.ontology import Ontology

# Concepts are the dimensions from 0 up, symptoms first.
QUERIES, CLICKS, SYMPTOMS, DISTINCT_SYMPTOMS, DISTINCT_RISK_FACTORS = range(-1, -6, -1)


class Dimension(NamedTuple):
    dim: int
    dimension: str
    # The concepts whose queries it counts.
    mask: int = 0


def build_streams(engine: Engine, ontology: Ontology) -> None:
    engine.small_table("dimensions", pa.Table.from_pylist([each._asdict() for each in _dimensions(ontology)]))
    engine.small_table(
        "longest",
        f"SELECT person, s0, index_at, index_at - min(lead_weeks) * {WEEK} AS stop FROM members GROUP BY 1, 2, 3",
    )
    engine.table(
        "looked_up",
        """
        SELECT person, t, wording, concepts, sum(CAST(starts_session AS INT)) OVER (
            PARTITION BY person ORDER BY t, wording ROWS UNBOUNDED PRECEDING
        ) AS running
        FROM queries JOIN longest USING (person) WHERE t >= s0 AND t < stop""",
    )
    # A row with no query belongs to the latest query, and is withheld with it.
    engine.view(
        "clicks",
        f"""
        SELECT person, min(t) AS t, asked_at + asked AS query_id
        FROM (
            SELECT person, t, link,
                {engine.last_known("CASE WHEN wording IS NOT NULL THEN t END")} OVER so_far AS asked_at,
                {engine.last_known("CASE WHEN naming THEN -1 ELSE wording END")} OVER so_far AS asked
            FROM tagged JOIN longest USING (person) WHERE t >= s0 AND t < stop
            WINDOW so_far AS (PARTITION BY person ORDER BY t, wording IS NULL, naming, wording ROWS UNBOUNDED PRECEDING)
        )
        WHERE link IS NOT NULL AND asked >= 0 AND t - asked_at <= {GAP}
        GROUP BY person, asked_at, asked, link""",
    )
    # With each row's predecessors at hand, distinct counts over any span are plain sums.
    # `unit` is a query's session, or a click's query.
    engine.table(
        "streams",
        f"""
        WITH of_queries AS (
            SELECT person, {QUERIES} AS dim, t, CAST(running AS BIGINT) AS unit, wording FROM looked_up
            UNION ALL
            SELECT person, dim, t, CAST(running AS BIGINT), wording
            FROM (SELECT * FROM looked_up WHERE concepts > 0) JOIN dimensions ON (concepts & mask) > 0
        ), everything AS (
            SELECT person, dim, t, unit,
                lag(t) OVER (PARTITION BY person, dim, wording ORDER BY t) AS last_worded
            FROM of_queries
            UNION ALL
            SELECT person, {CLICKS}, t, query_id, NULL FROM clicks
        )
        SELECT person, dim, t, last_worded, lag(t) OVER in_order AS previous_t,
            coalesce(lag(unit) OVER in_order = unit, false) AS same_unit
        FROM everything WINDOW in_order AS (PARTITION BY person, dim ORDER BY t, unit)""",
    )
    engine.drop("looked_up", "queries", "hashed")


def _dimensions(ontology: Ontology) -> list[Dimension]:
    names = [f"symptom__{name}" for name in ontology.symptom_ids]
    names += [f"risk_factor__{name}" for name in ontology.risk_factor_ids]
    return [
        Dimension(QUERIES, "queries"),
        Dimension(CLICKS, "clicks"),
        Dimension(SYMPTOMS, "symptoms", (1 << len(ontology.symptom_ids)) - 1),
        Dimension(DISTINCT_SYMPTOMS, "distinct_symptoms"),
        Dimension(DISTINCT_RISK_FACTORS, "distinct_risk_factors"),
        *(Dimension(bit, name, 1 << bit) for bit, name in enumerate(names)),
    ]
