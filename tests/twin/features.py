"""Every behavioural feature of one lookup period, by its definition."""

from collections import Counter
from itertools import accumulate, pairwise, permutations
from math import isnan, nan
from statistics import fmean, linear_regression

from twin.logs import DAY, MINUTE, RISK_FACTORS, SYMPTOMS

WINDOW = 28 * DAY
_TOPICS = ("health", "home", "news", "shopping", "society", "sports", "arts")
_TOTALS = ("count", "any", "sessions", "active_days", "wordings")
_WITHOUT_SERIES = ("days_since", "recent_14d", "recent_56d")


def _over(top, bottom):
    return top / bottom if bottom else nan


def _mean(values):
    return fmean(values) if values else nan


def _sessions(events):
    return {event.session for event in events}


def _onsets(queries, concepts):
    return {
        c: next(q for q in queries if c in q.concepts)
        for c in concepts
        if any(c in q.concepts for q in queries)
    }


def _streams(queries, clicks):
    """Each stream's events, and those that its shares are shares of."""
    streams = {"queries": (queries, queries), "clicks": (clicks, queries)}
    for topic in _TOPICS:
        streams[f"query_topic__{topic}"] = [q for q in queries if q.topic == topic], queries
        on_topic = [click for click in clicks if click.topic == topic]
        streams[f"url_topic__{topic}"] = on_topic, clicks
        for asked in _TOPICS:
            streams[f"query_topic__{asked}__to__{topic}"] = (
                [c for c in on_topic if c.query.topic == asked],
                clicks,
            )
        for symptom in SYMPTOMS:
            streams[f"symptom__{symptom}__to__{topic}"] = (
                [c for c in on_topic if symptom in c.query.concepts],
                clicks,
            )
    streams["symptoms"] = [q for q in queries if q.concepts & {*SYMPTOMS}], queries
    for kind, concepts in (("symptom", SYMPTOMS), ("risk_factor", RISK_FACTORS)):
        streams[f"distinct_{kind}s"] = (
            sorted(_onsets(queries, concepts).values(), key=lambda q: q.time),
            queries,
        )
        for concept in concepts:
            streams[f"{kind}__{concept}"] = [q for q in queries if concept in q.concepts], queries
    firsts = [next(q for q in queries if q.session == session) for session in sorted(_sessions(queries))]
    streams["sessions"], streams["further_symptoms"] = (firsts, queries), ([], queries)
    for symptom in SYMPTOMS:
        mentions, _ = streams[f"symptom__{symptom}"]
        is_further = mentions and mentions[0].time > streams["symptoms"][0][0].time
        further = [
            next(q for q in mentions if q.session == s) for s in sorted(_sessions(mentions)) if is_further
        ]
        streams[f"further_symptom__{symptom}"] = further, queries
        streams["further_symptoms"][0].extend(further)
    return streams


def _statistics(person, start, end):
    queries, clicks = (
        [e for e in events if start <= e.time < end] for events in (person.queries, person.clicks)
    )
    onsets = [query.time for query in _onsets(queries, SYMPTOMS).values()]
    found = {}
    for name, (events, whole) in _streams(queries, clicks).items():
        times = [event.time for event in events]
        by_session = [[e.time for e in events if e.session == session] for session in _sessions(events)]
        earlier_onsets = [time for time in onsets if times and time < times[0]]
        clocks = [event.local for event in events]
        values = {
            "count": len(events),
            "any": float(bool(events)),
            "sessions": len(_sessions(events)),
            "active_days": len({clock.date() for clock in clocks}),
            "wordings": len({event.text for event in events}),
            "per_day": len(events) / ((end - start) / DAY),
            "share": _over(len(events), len(whole)),
            "per_query": _over(len(events), len(queries)),
            "per_query_any": _over(len({id(event.query) for event in events}), len(queries)),
            "per_session": _over(len(events), len(_sessions(queries))),
            "session_share": _over(len(_sessions(events)), len(_sessions(whole))),
            "gap_days": _mean([(b - a) / DAY for a, b in pairwise(times)]),
            "hour": _mean([c.hour + c.minute / 60 + (c.second + c.microsecond / 1e6) / 3600 for c in clocks]),
            "session_minutes": _mean([(session[-1] - session[0]) / MINUTE for session in by_session]),
            "onset_gap_days": (times[0] - max(earlier_onsets)) / DAY if earlier_onsets else nan,
            "days_since": (end - times[-1]) / DAY if times else nan,
            "recent_14d": sum(0.5 ** ((end - time) / DAY / 14) for time in times),
            "recent_56d": sum(0.5 ** ((end - time) / DAY / 56) for time in times),
        }
        found |= {(name, statistic): value for statistic, value in values.items()}
    return found


def _slope(series):
    points = [(x, y) for x, y in enumerate(series) if not isnan(y)]
    return linear_regression(*zip(*points, strict=True)).slope if len(points) >= 2 else nan


def features(person, start, end, wanted):
    """Those of the `wanted` names that the twin knows: all but the topics that its logs never have."""
    starts = range(end - WINDOW, start - 1, -WINDOW)[::-1]
    windows = [_statistics(person, first, first + WINDOW) for first in starts]
    found = {"lookup_days": (end - start) / DAY, "windows": len(windows)}
    for stream in ("queries", "clicks"):
        found[f"windows_with_{stream}"] = sum(window[stream, "count"] > 0 for window in windows)
    for key, value in _statistics(person, start, end).items():
        name, series = "__".join(key), [window[key] for window in windows]
        if name in wanted:
            found[name] = value
            if name.startswith("further_"):
                continue
            if key[1] not in _WITHOUT_SERIES:
                slope = found[f"{name}__slope"] = _slope(series)
                found[f"{name}__trend"] = nan if isnan(slope) else (slope > 1e-13) - (slope < -1e-13)
            if key[1] in _TOTALS:
                found[f"{name}__cumulative_slope"] = _slope(accumulate(series))

    queries = [query for query in person.queries if start <= query.time < end]
    for x, y in permutations(SYMPTOMS, 2):
        found[f"order__{x}__then__{y}"] = any(
            x in a.concepts and y in b.concepts and a.time < b.time
            for a in queries
            if a.concepts
            for b in queries
        )
    states = Counter(query.state.lower() for query in person.queries if query.time < end and query.state)
    commonest = min(states, key=lambda state: (-states[state], state), default=None)
    found |= {f"state__{state}": (state == commonest) if states else nan for state in ("ohio", "texas")}
    return {name: float(value) for name, value in found.items()}
