"""From `events` to `tagged` (every row, without its text) and `queries` (those that the study may look at)."""

from functools import partial

from benchmarks.ontology_patterns import MARK, Expression, ontology_patterns, sql, undenied
from benchmarks.peers.engine import Engine
from benchmarks.peers.rules import GAP
from searchlogs.segments import DAY
from searchlogs.tagging.ontology import Ontology


def build_timelines(engine: Engine, ontology: Ontology) -> None:
    patterns = ontology_patterns(ontology)

    def holds(expression: Expression, text: str = "candidate") -> str:
        return sql(expression, partial(engine.matches, text))

    engine.small_table(
        "names", f"SELECT user_id, {engine.hashed('user_id')} AS person FROM events GROUP BY user_id"
    )
    engine.large_table(
        "hashed",
        engine.by_user(f"""
        SELECT {engine.hashed("user_id")} AS person, t,
            CASE WHEN plain IS NOT NULL THEN {engine.hashed("plain")} END AS wording,
            CASE WHEN url IS NOT NULL THEN {engine.hashed("url")} END AS link,
            CASE WHEN {holds(patterns.prefilter, "plain")} THEN plain END AS candidate
        FROM (SELECT user_id, t, url, {_normalised(engine)} AS plain FROM events)"""),
    )

    # Only distinct texts that pass the prefilter face the full patterns.
    engine.table("texts", "SELECT DISTINCT wording, candidate FROM hashed WHERE candidate IS NOT NULL")
    concepts = " + ".join(
        f"CASE WHEN {undenied(patterns, concept, engine.matches, 'candidate')} "
        f"THEN CAST({1 << bit} AS BIGINT) ELSE 0 END"
        for bit, concept in enumerate(ontology.concept_ids)
    )
    shortened = ", ".join(
        f"trim({engine.replaced('candidate', getattr(patterns, name), engine.both_groups)}) AS {name}"
        for name in ("without_cues", "without_denials")
    )
    engine.table(
        "candidates",
        f"""
        SELECT wording, candidate, {concepts} AS concepts, {holds(patterns.disease)} AS naming,
            {holds(patterns.treatment)} AS treatment, {holds(patterns.specific_treatment)} AS specific
        FROM (SELECT *, {shortened} FROM texts)""",
    )
    marked = f"trim({engine.replaced('candidate', patterns.mention, MARK)})"
    engine.small_table(
        "tags",
        f"""
        SELECT wording, concepts, naming, treatment, specific, false AS stating, false AS past
        FROM candidates WHERE NOT naming AND (concepts > 0 OR treatment OR specific)
        UNION ALL
        SELECT wording, concepts, naming, treatment, specific, {holds(patterns.statement, "marked")},
            {holds(patterns.past_diagnosis, "marked")}
        FROM (SELECT *, {marked} AS marked FROM candidates WHERE naming)""",
    )
    engine.drop("texts", "candidates")
    engine.view(
        "tagged",
        """
        SELECT person, t, wording, link, coalesce(concepts, 0) AS concepts, coalesce(naming, false) AS naming,
            coalesce(treatment, false) AS treatment, coalesce(specific, false) AS specific,
            coalesce(stating, false) AS stating, coalesce(past, false) AS past
        FROM hashed LEFT JOIN tags USING (wording)""",
    )

    # One sort both merges the rows of a query and finds where sessions and days start.
    engine.large_table(
        "queries",
        f"""
        SELECT person, t, wording, concepts, treatment, specific,
            coalesce(t - previous_t > {GAP}, true) AS starts_session,
            coalesce(previous_t < t - t % {DAY}, true) AS starts_day
        FROM (
            SELECT *, lag(t) OVER in_order AS previous_t, lag(wording) OVER in_order AS previous_wording
            FROM tagged WHERE wording IS NOT NULL AND NOT naming
            WINDOW in_order AS (PARTITION BY person ORDER BY t, wording)
        )
        WHERE previous_t IS NULL OR previous_t < t OR previous_wording <> wording""",
    )


def _normalised(engine: Engine) -> str:
    """Case, punctuation and spaces. Spark has no function for Unicode forms, so the peers are spared those."""
    is_plain = engine.matches("query", "^[a-z0-9]+(?: [a-z0-9]+)*$")
    folded = engine.replaced(engine.replaced("lower(query)", "['`’]", ""), r"[^\pL\pM\pN]+", " ")
    return f"CASE WHEN {is_plain} THEN query ELSE trim({folded}) END"
