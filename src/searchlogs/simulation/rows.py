"""Turns queries into the rows of a log, with their text, clicks and blemishes."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from searchlogs.simulation.draws import WEEK, Flags, Ints, Positions
from searchlogs.simulation.phrasebook import HEALTH, TOPICS, Phrasebook
from searchlogs.simulation.queries import Queries

LOG_START = 1_380_585_600  # 1 October 2013, UTC, as in the paper
_RARE_SHARE = 0.47  # of background queries, which makes about 40% of rows distinct
_SECOND_CLICK_SHARE = 0.1
_LONE_CLICK_SHARE = 0.04
_DUPLICATE_SHARE = 0.003


def timestamps(seconds: Ints, missing: Flags | None = None) -> pa.Array:
    return pa.array((seconds + LOG_START) * 1_000_000, pa.timestamp("us", "UTC"), mask=missing)


def log_rows(rng: np.random.Generator, queries: Queries, user_ids: pa.Array, book: Phrasebook) -> pa.Table:
    """One row for each query or click, in time order."""
    count = len(queries.user)
    stem, ending = _draw_texts(rng, queries, book)
    clicked = rng.random(count) < rng.beta(5, 5, len(user_ids))[queries.user]

    def sample(share: float) -> Ints:
        return rng.integers(count, size=rng.binomial(count, share))

    second, lone = sample(_SECOND_CLICK_SHARE), sample(_LONE_CLICK_SHARE)
    query = np.concatenate([np.arange(count), second, lone])
    first_lone = count + len(second)
    time = queries.time[query]
    time[first_lone:] += rng.integers(1, 4, len(lone))
    clicked = np.concatenate([clicked, np.ones(len(query) - count, bool)])
    url = _draw_urls(rng, queries.theme[query], book)

    # Sorting times with the row packed in their low bits is several times faster than an argsort.
    keys = (time << 32) + np.arange(len(query))
    keys = np.sort(np.concatenate([keys, keys[sample(_DUPLICATE_SHARE)]]))
    time, row = keys >> 32, keys & 0xFFFFFFFF
    query = query[row]
    user = queries.user[query].astype(np.int32)
    stems = book.stems.texts.take(pa.array(stem[query], mask=row >= first_lone))
    return pa.table(
        {
            "user_id": pa.DictionaryArray.from_arrays(user, user_ids),
            "timestamp": timestamps(time),
            "query": pc.binary_join_element_wise(stems, book.endings.take(ending[query]), ""),
            "url": pa.DictionaryArray.from_arrays(url[row], book.urls.texts, mask=~clicked[row]),
            "state": pa.DictionaryArray.from_arrays(_draw_states(rng, user, time, book), book.states),
        }
    )


def _draw_texts(rng: np.random.Generator, queries: Queries, book: Phrasebook) -> tuple[Positions, Positions]:
    count, size = len(queries.theme), book.stems.sizes[queries.theme]
    reworded = (queries.subject * size).astype(np.int64) + rng.integers(4, size=count)
    stem = book.stems.starts[queries.theme] + reworded % size
    rare = (queries.theme < len(TOPICS)) & (rng.random(count) < _RARE_SHARE)
    return stem.astype(np.int32), rare * rng.integers(1, len(book.endings), count, np.int32)


def _draw_urls(rng: np.random.Generator, theme: Ints, book: Phrasebook) -> Positions:
    topic = np.where(theme < len(TOPICS), theme, HEALTH)
    astray = rng.integers(len(topic), size=len(topic) // 5)
    topic[astray] = rng.integers(len(TOPICS), size=len(astray))
    page = (rng.random(len(topic)) ** 3 * book.urls.sizes[topic]).astype(np.int32)
    return (book.urls.starts[topic] + page).astype(np.int32)


def _draw_states(rng: np.random.Generator, user: Positions, time: Ints, book: Phrasebook) -> Positions:
    """Users search from home, but for a week away each year. The states are listed largest first."""
    users = int(user.max()) + 1
    home, away = (rng.random((2, users)) ** 2 * len(book.states)).astype(np.int32)
    travelling = time // WEEK % 52 == rng.integers(52, size=users)[user]
    state: Positions = np.where(travelling, away[user], home[user])
    return state
