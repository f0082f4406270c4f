"""Simulates one block of users, independently of every other."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from searchlogs.settings.simulation import SimulationSettings
from searchlogs.simulation import clinic
from searchlogs.simulation.activity import Sessions, Stays, draw_sessions, draw_stays
from searchlogs.simulation.almanac import LOG_START
from searchlogs.simulation.draws import Ints
from searchlogs.simulation.people import Kind, People, draw_concepts, draw_people
from searchlogs.simulation.phrasebook import Phrasebook
from searchlogs.simulation.queries import Queries, added_queries, ordinary_queries
from searchlogs.simulation.rows import log_rows, timestamps


@dataclass(frozen=True)
class Block:
    log: pa.Table
    truth: pa.Table
    demographics: pa.Table
    mentions: pa.Table
    labels: pa.Table | None
    patients: int


def simulate_block(users: range, settings: SimulationSettings, book: Phrasebook) -> Block:
    rng = np.random.default_rng([settings.seed, users.start])
    numbers = np.arange(users.start, users.stop)
    # Other seeds are other people, so one simulation can validate another.
    user_ids = pc.binary_join_element_wise(
        f"s{settings.seed}u", pc.utf8_lpad(pa.array(numbers).cast(pa.string()), 8, "0"), ""
    )

    stays, sessions, people = draw_population(rng, numbers, settings)
    concept = draw_concepts(rng, people, sessions, settings)
    parts = [
        ordinary_queries(rng, people, sessions, concept, settings),
        *added_queries(rng, people, stays, settings),
    ]
    queries = Queries._make(np.concatenate(columns) for columns in zip(*parts, strict=True))

    gender = pa.array(["female", "male"]).take(rng.integers(2, size=len(users)))
    demographics = pa.table({"user_id": user_ids, "age": people.age, "gender": gender})
    return Block(
        log=log_rows(rng, queries, people, user_ids, book, settings),
        truth=_truth(user_ids, people),
        demographics=demographics.filter(people.demographics_known),
        mentions=_mentions(user_ids, people, sessions, concept),
        labels=clinic.labels(rng, user_ids, people, sessions, queries, settings.clinic)
        if settings.has_clinic
        else None,
        patients=int((people.kind == Kind.PATIENT).sum()),
    )


def draw_population(
    rng: np.random.Generator, numbers: Ints, settings: SimulationSettings
) -> tuple[Stays, Sessions, People]:
    if settings.has_clinic:
        recruits = clinic.recruit(rng, numbers, settings)
        sessions = draw_sessions(rng, recruits.exports, settings)
        return recruits.exports, sessions, clinic.draw_participants(rng, recruits, sessions, settings)
    stays = draw_stays(rng, len(numbers), settings.days)
    sessions = draw_sessions(rng, stays, settings)
    return stays, sessions, draw_people(rng, numbers, stays, sessions, settings)


def _truth(user_ids: pa.Array, people: People) -> pa.Table:
    return pa.table(
        {
            "user_id": user_ids,
            "kind": pa.array([kind.name.lower() for kind in Kind]).take(people.kind),
            "diagnosed_at": timestamps(people.event_at, missing=people.kind != Kind.PATIENT),
            "states_diagnosis": people.states_diagnosis,
            "professional": people.professional,
        }
    )


def _mentions(user_ids: pa.Array, people: People, sessions: Sessions, concept: Ints) -> pa.Table:
    """What the oracle may see: known ages, and what each session from the first symptom on was about."""
    kept = np.arange(len(concept)) >= people.first_symptom_session[sessions.user]
    offsets = np.append(0, np.bincount(sessions.user[kept], minlength=len(user_ids)).cumsum())
    return pa.table(
        {
            "user_id": user_ids,
            "age": pa.array(people.age, mask=~people.demographics_known),
            "starts": pa.ListArray.from_arrays(offsets, (sessions.start[kept] + LOG_START).astype(np.uint32)),
            "concepts": pa.ListArray.from_arrays(offsets, concept[kept].astype(np.int8)),
        }
    )
