"""Simulates one block of users, independently of every other."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from searchlogs.settings.simulation import SimulationSettings
from searchlogs.simulation.activity import Sessions, draw_sessions
from searchlogs.simulation.draws import DAY, Ints
from searchlogs.simulation.people import Kind, People, draw_concepts, draw_people
from searchlogs.simulation.phrasebook import Phrasebook
from searchlogs.simulation.queries import Queries, added_queries, ordinary_queries
from searchlogs.simulation.rows import LOG_START, log_rows, timestamps


@dataclass(frozen=True)
class Block:
    log: pa.Table
    truth: pa.Table
    demographics: pa.Table
    mentions: pa.Table
    patients: int


def simulate_block(users: range, settings: SimulationSettings, book: Phrasebook) -> Block:
    rng = np.random.default_rng([settings.seed, users.start])
    numbers = np.arange(users.start, users.stop)
    # Other seeds are other people, so one simulation can validate another.
    user_ids = pc.binary_join_element_wise(
        f"s{settings.seed}u", pc.utf8_lpad(pa.array(numbers).cast(pa.string()), 8, "0"), ""
    )

    sessions = draw_sessions(rng, len(users), settings)
    people = draw_people(rng, numbers, sessions, settings)
    concept = draw_concepts(rng, people, sessions, settings)
    parts = [ordinary_queries(rng, people, sessions, concept)]
    for added in added_queries(rng, people, settings.days):
        in_log = (added.time >= 0) & (added.time < settings.days * DAY)
        parts.append(added.only(in_log))
    queries = Queries._make(np.concatenate(columns) for columns in zip(*parts, strict=True))

    gender = pa.array(["female", "male"]).take(rng.integers(2, size=len(users)))
    demographics = pa.table({"user_id": user_ids, "age": people.age, "gender": gender})
    return Block(
        log=log_rows(rng, queries, user_ids, book),
        truth=_truth(user_ids, people),
        demographics=demographics.filter(people.demographics_known),
        mentions=_mentions(user_ids, people, sessions, concept),
        patients=int((people.kind == Kind.PATIENT).sum()),
    )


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
