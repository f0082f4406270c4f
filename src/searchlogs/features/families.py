"""The one table that features come from: streams × dimensions × statistics."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple

from searchlogs.features import statistics as stat
from searchlogs.features.spans import Spans, Stream
from searchlogs.features.statistics import Statistic
from searchlogs.settings.study import FeatureClass, FeatureSettings
from searchlogs.topics import TOPICS


class Dimension(NamedTuple):
    name: str
    holds: str


class Family(NamedTuple):
    feature_class: FeatureClass
    stream: Callable[[Spans], Stream]
    dimensions: list[Dimension]
    statistics: list[Statistic]


def in_words(concept: str) -> str:
    return concept.replace("_", " ")


def families(symptoms: Sequence[str], risk_factors: Sequence[str], settings: FeatureSettings) -> list[Family]:
    recent = [stat.recent(days) for days in settings.half_life_days]
    summed = [statistic.summed() for statistic in recent]
    of_further = [replace(stat.COUNT, has_series=False).summed(), *summed]
    of_queries = [stat.COUNT, stat.QUERY_SHARE, stat.SESSIONS, stat.SESSION_SHARE, stat.GAP, stat.HOUR_OF_DAY]
    of_clicks = [
        stat.COUNT,
        stat.CLICK_SHARE,
        stat.SESSIONS,
        stat.CLICK_SESSION_SHARE,
        stat.GAP,
        stat.HOUR_OF_DAY,
    ]
    of_history = [stat.SESSIONS.summed(), stat.ACTIVE_DAYS, stat.WORDINGS, stat.SESSION_MINUTES, stat.PER_DAY]
    pace = [stat.COUNT, stat.PER_SESSION, stat.GAP, stat.HOUR_OF_DAY]

    def each(prefix: str, ids: Sequence[str], holds: str) -> list[Dimension]:
        return [Dimension(f"{prefix}__{id_}", holds.format(in_words(id_))) for id_ in ids]

    def clicked_after(prefix: str, ids: Sequence[str]) -> list[Dimension]:
        return [
            Dimension(
                f"{prefix}__{id_}__to__{topic}",
                f"clicks on {topic} sites after queries about {in_words(id_)}",
            )
            for id_ in ids
            for topic in TOPICS
        ]

    table: list[tuple[FeatureClass, str, list[Dimension], list[Statistic]]] = [
        ("SearchHistory", "queries", [Dimension("queries", "queries")], [*pace, *of_history]),
        (
            "SearchHistory",
            "clicks",
            [Dimension("clicks", "clicks")],
            [*pace, stat.QUERY_SHARE.called("per_query", "clicks per query"), stat.CLICKED_QUERIES],
        ),
        ("SearchHistory", "session_starts", [Dimension("sessions", "sessions")], summed),
        ("QueryTopic", "query_topics", each("query_topic", TOPICS, "queries about {}"), of_queries),
        ("URLTopic", "url_topics", each("url_topic", TOPICS, "clicks on {} sites"), of_clicks),
        (
            "QueryURLTopic",
            "topic_pairs",
            clicked_after("query_topic", TOPICS),
            [stat.COUNT, stat.CLICK_SHARE],
        ),
        (
            "SymptomGeneral",
            "symptom_queries",
            [Dimension("symptoms", "symptom queries")],
            [*of_queries, stat.PER_DAY, stat.WORDINGS, stat.DAYS_SINCE, *recent],
        ),
        (
            "SymptomGeneral",
            "symptom_onsets",
            [Dimension("distinct_symptoms", "first mentions of distinct symptoms")],
            [stat.COUNT.called("count", "number of distinct symptoms"), stat.GAP, *recent],
        ),
        (
            "SymptomSpecific",
            "symptoms",
            each("symptom", symptoms, "queries about {}"),
            [stat.ANY, *of_queries, stat.WORDINGS, stat.ONSET_GAP, *recent],
        ),
        (
            "SymptomGeneral",
            "all_further_symptoms",
            [Dimension("further_symptoms", "mentions (one a session) of symptoms other than the first")],
            of_further,
        ),
        (
            "SymptomSpecific",
            "further_symptoms",
            each("further_symptom", symptoms, "sessions about {}, unless it was the first symptom"),
            of_further,
        ),
        (
            "SymptomSpecific",
            "symptom_clicks",
            clicked_after("symptom", symptoms),
            [stat.COUNT, stat.CLICK_SHARE],
        ),
        (
            "RiskFactor",
            "risk_factors",
            each("risk_factor", risk_factors, "queries about {}"),
            [stat.ANY.summed(), stat.COUNT, stat.QUERY_SHARE],
        ),
        (
            "RiskFactor",
            "risk_factor_onsets",
            [Dimension("distinct_risk_factors", "distinct risk factors")],
            [stat.COUNT.summed()],
        ),
    ]
    return [
        Family(feature_class, attrgetter(stream), dimensions, statistics)
        for feature_class, stream, dimensions, statistics in table
        if feature_class in settings.classes and dimensions
    ]
