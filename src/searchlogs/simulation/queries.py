"""Who searches for what, and when: ordinary sessions, and the queries that are added to them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from searchlogs.simulation.activity import Sessions, query_times
from searchlogs.simulation.draws import DAY, Flags, Floats, Ints, choose, owners, run_starts
from searchlogs.simulation.people import Kind, People
from searchlogs.simulation.phrasebook import HEALTH, THEMES, TOPICS, words
from searchlogs.simulation.signs import NO_CONCEPT, SYMPTOM_COUNT

_BOT_QUERIES = (101_000, 125_000)
_INTERESTS = 8  # topics of each user; the first ones are searched most
_SURGE_DAYS = 6.5  # inside the week that the shortest lead leaves out


class Queries(NamedTuple):
    user: Ints
    time: Ints
    theme: Ints
    subject: Floats  # where among the theme's texts, from 0 to 1

    def only(self, kept: Flags) -> "Queries":
        return Queries(self.user[kept], self.time[kept], self.theme[kept], self.subject[kept])


def ordinary_queries(rng: np.random.Generator, people: People, sessions: Sessions, concept: Ints) -> Queries:
    session, time = query_times(rng, sessions)
    theme = _draw_topics(rng, people, sessions.user)[session]
    # A session about a concept opens with it, and may come back to it.
    on_concept = rng.random(len(session)) < 0.35
    on_concept[run_starts(sessions.queries)] = True
    on_concept &= (concept != NO_CONCEPT)[session]
    theme[on_concept] = len(TOPICS) + concept[session[on_concept]]
    subject = rng.random(len(concept)) ** 2
    return Queries(sessions.user[session], time, theme, subject[session])


def added_queries(rng: np.random.Generator, people: People, days: int) -> Iterator[Queries]:
    """Before a patient's last week, these all name the disease or its treatment."""

    def some(among: Flags, share: float) -> Flags:
        return among & (rng.random(len(among)) < share)

    def episode(who: Flags, theme: str | range, mean: float, between: tuple[float, float]) -> Queries:
        """At least one query from each of these users, between two numbers of days from their event."""
        user = owners(who * (1 + rng.poisson(mean - 1, len(who))))
        time = people.event_at[user] + (rng.uniform(*between, len(user)) * DAY).astype(np.int64)
        themes = [THEMES.index(theme)] if isinstance(theme, str) else theme
        return Queries(user, time, rng.choice(themes, len(user)), rng.random(len(user)))

    patient, relative, worried = (people.kind == kind for kind in (Kind.PATIENT, Kind.RELATIVE, Kind.WORRIED))
    symptoms = range(len(TOPICS), len(TOPICS) + SYMPTOM_COUNT)
    yield episode(some(patient, 0.3), "naming", 3, (-240, -7))
    yield episode(some(patient, 0.1), "worried", 1.5, (-90, -1))
    yield episode(patient, "health", 6, (-_SURGE_DAYS, 7))
    yield episode(some(patient, 0.8), symptoms, 5, (-_SURGE_DAYS, 3))
    yield episode(patient, "naming", 10, (-_SURGE_DAYS, 14))
    yield episode(people.states_diagnosis, "statement", 1, (0, 0))
    yield episode(patient & ~people.states_diagnosis, "naming", 1, (0, 0))
    yield episode(some(people.states_diagnosis, 0.3), "statement", 1.5, (0.1, 30))
    yield episode(some(patient, 0.5), "treatment", 6, (0.1, 45))
    yield episode(some(patient, 0.02), "treatment", 2, (-120, -7))

    yield episode(relative, "relative", 1, (0, 0))
    yield episode(relative, "naming", 4, (0, 20))
    yield episode(some(relative, 0.3), "treatment", 3, (0, 45))
    yield episode(worried, "worried", 1, (0, 0))
    yield episode(some(worried, 0.6), "naming", 2, (-3, 3))
    yield episode(some(worried, 0.6), symptoms, 3, (-3, 3))

    bot = owners((people.kind == Kind.BOT) * rng.integers(*_BOT_QUERIES, len(people.kind)))
    count = len(bot)
    yield Queries(
        bot, rng.integers(days * DAY, size=count), rng.integers(len(TOPICS), size=count), rng.random(count)
    )


def _draw_topics(rng: np.random.Generator, people: People, user: Ints) -> Ints:
    """Each session's topic: health at the user's own rate, else mostly one of their own interests."""
    users, count = len(people.kind), len(user)
    weights = [topic.get("weight", 0) for topic in words("topics").values()]
    interests = choose(rng, weights, users * _INTERESTS).reshape(users, _INTERESTS)
    topic = interests[user, (rng.random(count) ** 2 * _INTERESTS).astype(np.int64)]
    stray = np.flatnonzero(rng.random(count) < 0.2)
    topic[stray] = choose(rng, weights, len(stray))
    health_share = np.where(people.professional, rng.uniform(0.3, 0.7, users), rng.beta(2, 70, users))
    topic[rng.random(count) < health_share[user]] = HEALTH
    return topic
