"""Worlds with no early sign, stitched from the sessions of a real log in AOL's layout.

python -m benchmarks.real_sessions LOG OUT --world winter

Each user relives days of one real user, with their timing and clicks. Who that is has no bearing on the label,
so copies of a real user in different folds give nothing away. Diagnoses are drawn here, by a coin for each day,
so that a mistake in the simulator's draw cannot hide a fault of the study in both.
"""

import argparse
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from searchlogs.simulation.phrasebook import words
from searchlogs.simulation.vocabulary import unremarkable

Ints = NDArray[np.int64]

_DAY = 86_400
_START = np.datetime64("2013-10-01", "s")
_DAYS = 547
_REAL_DAYS = 91  # whole weeks, so that a relived day keeps its weekday
_SESSION_GAP = 1800
_SEASONAL_SHARE, _NEWS_SHARE, _SYMPTOM_SHARE = 0.4, 0.15, 0.02  # of sessions
_NEW_WORDING_SHARE = 0.4  # of queries, once the old habits have gone
_HABITS_HALVE_IN_DAYS = 365
_SURGE = slice(330, 351)
_RECRUITMENT = (400, 484, 568)  # the first, busiest and last day
_EXPORT_DAYS = 240  # the median


@dataclass(frozen=True)
class World:
    users: int = 14_000
    case_share: float = 0.055
    day_share: float = 0.06  # of a real user's days that are relived, which sets the size of the log
    winter_ratio: float = 1  # how much likelier a statement is from December to February
    surge_ratio: float = 1  # the same, for three weeks
    labelled: bool = False  # `_labels.csv` in place of statements
    dated_controls: bool = True
    controls_later_days: int = 0
    controls_export_ratio: float = 1


_CLINIC = World(users=1000, case_share=0.3, day_share=0.25, labelled=True)
WORLDS = {
    "any_day": World(),
    "winter": World(winter_ratio=10),
    "surge": World(surge_ratio=30),
    "clinic": _CLINIC,
    "later_70": replace(_CLINIC, controls_later_days=70),
    "later_180": replace(_CLINIC, controls_later_days=180),
    "later_365": replace(_CLINIC, controls_later_days=365),
    "longer_exports": replace(_CLINIC, controls_export_ratio=1.5),
}


def write_world(source: Path, out: Path, world: World, seed: int = 0) -> None:
    """Write `logs/part-00000.parquet` and `_truth.csv`, and for a labelled world `_labels.csv`."""
    rng, real = np.random.default_rng(seed), _read_real(source)
    model = rng.integers(real.user.max() + 1, size=world.users)
    if world.labelled:
        is_case = rng.permutation(world.users) < round(world.case_share * world.users)
        first, recruited, end = _recruit(rng, is_case, world)
    else:
        first, end = np.zeros(world.users, np.int64), np.full(world.users, _DAYS)

    rows = _relive(rng, real, model, first, end, world.day_share)
    rows = _follow_calendar(rng.spawn(1)[0], rows)
    rows, onsets = _plant_symptoms(rng, rows)
    if world.labelled:
        index_at = pd.Series(recruited * _DAY)
        diagnosed_at = index_at[is_case]
    else:
        diagnosed_at = _diagnose(rng, onsets, world)
        statements = rng.choice(words("disease")["statement"], len(diagnosed_at))
        stated = pd.DataFrame({"user": diagnosed_at.index, "time": diagnosed_at.array, "query": statements})
        rows = pd.concat([rows, stated])

    ids = np.array([f"r{seed}u{number:07d}" for number in range(world.users)], object)
    (out / "logs").mkdir(parents=True, exist_ok=True)
    log = rows[["query", "url"]].assign(user_id=ids[rows.user], timestamp=_times(rows.time).array)
    log.to_parquet(out / "logs" / "part-00000.parquet", index=False, row_group_size=250_000)
    truth = pd.DataFrame({"user_id": ids, "real_user": model}).assign(diagnosed_at=_times(diagnosed_at))
    truth.to_csv(out / "_truth.csv", index=False)
    (out / "_labels.csv").unlink(missing_ok=True)
    if world.labelled:
        dates = _times(index_at).where(is_case | world.dated_controls)
        labels = pd.DataFrame({"user_id": ids, "label": is_case.astype(int), "index_at": dates})
        labels.to_csv(out / "_labels.csv", index=False)


@cache
def _read_real(source: Path) -> pd.DataFrame:
    """Rows in order of user and day of the cycle, without what the ontology would notice."""
    raw = pd.read_csv(source, sep="\t", quoting=3, dtype=str, keep_default_na=False, na_values=[""])
    raw = raw[raw.Query.isin(unremarkable(pa.array(raw.Query.dropna().unique(), pa.string())))]
    time = (pd.to_datetime(raw.QueryTime).to_numpy("datetime64[s]") - _START).astype(np.int64)
    real = pd.DataFrame(
        {"user": pd.factorize(raw.AnonID)[0], "time": time % (_REAL_DAYS * _DAY), "query": raw.Query}
    )
    return real.assign(url=raw.ClickURL).sort_values(["user", "time"], ignore_index=True)


def _recruit(rng: np.random.Generator, is_case: NDArray[np.bool_], world: World) -> tuple[Ints, Ints, Ints]:
    """Each export's first day, the day of recruitment, and the day after the export's last."""
    day = rng.triangular(*_RECRUITMENT, world.users).astype(np.int64) + ~is_case * world.controls_later_days
    length = _EXPORT_DAYS * rng.lognormal(0, 0.5, world.users)
    length *= np.where(is_case, 1, world.controls_export_ratio)
    return np.maximum(day - length.astype(np.int64), 0), day, day + rng.integers(1, 15, world.users)


def _relive(
    rng: np.random.Generator, real: pd.DataFrame, model: Ints, first: Ints, end: Ints, day_share: float
) -> pd.DataFrame:
    """Users go round their real user's weeks from a random one, and search on some of those days."""
    days = np.arange(end.max())
    present = (days >= first[:, None]) & (days < end[:, None])
    user, day = np.nonzero(present & (rng.random(present.shape, np.float32) < day_share))
    real_day = (day + 7 * rng.integers(_REAL_DAYS // 7, size=len(model))[user]) % _REAL_DAYS
    cells = (real.user * _REAL_DAYS + real.time // _DAY).to_numpy()
    wanted = model[user] * _REAL_DAYS + real_day
    begin = np.searchsorted(cells, wanted)
    count = np.searchsorted(cells, wanted, side="right") - begin
    position = np.repeat(begin - count.cumsum() + count, count) + np.arange(count.sum())

    rows = real.take(position).reset_index(drop=True)
    rows = rows.assign(user=np.repeat(user, count), time=np.repeat(day, count) * _DAY + rows.time % _DAY)
    opens = (rows.user.diff() != 0) | (rows.time.diff() > _SESSION_GAP)
    return rows.assign(opens=opens, session=opens.cumsum() - 1)


def _follow_calendar(rng: np.random.Generator, rows: pd.DataFrame) -> pd.DataFrame:
    """Some sessions turn to the month's topic or the week's story, a wording spreads, and clicks fade."""
    calendar, topics = words("calendar"), words("topics")
    luck = rng.random(rows.session.max() + 1)[rows.session]
    month = _times(rows.time).dt.month.to_numpy() - 1
    query, url = rows["query"].to_numpy(object, copy=True), rows.url.to_numpy(object, copy=True)
    # A query's clicks share its time, so they get the same new text.
    pick = rows.time.to_numpy()

    for number, season in enumerate(calendar["months"].values()):
        turned, topic = (luck < _SEASONAL_SHARE) & (month == number), topics[season["topic"]]
        texts = np.array([*season["subjects"], *topic["subjects"][:2]], object)
        query[turned] = texts[pick[turned] % len(texts)]
        url[turned] = rng.choice([f"http://{host}/" for host in topic["hosts"]], turned.sum())
    turned = 1 - luck < _NEWS_SHARE
    names = np.array([a + b for a in calendar["name_starts"] for b in calendar["name_ends"]], object)
    query[turned] = names[pick[turned] // (7 * _DAY) % len(names)] + " news"

    old_habits = 0.5 ** (pick / _DAY / _HABITS_HALVE_IN_DAYS)
    query[pick % 97 < 97 * _NEW_WORDING_SHARE * (1 - old_habits)] += " near me"
    url[rows.url.isna() | (rng.random(len(rows)) > old_habits)] = None
    return rows.assign(query=query, url=url)


def _plant_symptoms(rng: np.random.Generator, rows: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
    """One session of each user opens with a symptom, and a few later ones. Also returns each first's time."""
    sessions = rows[rows.opens]
    by_user = sessions.groupby("user")
    place, count = by_user.cumcount(), by_user.time.transform("size")
    onset = (rng.random(rows.user.max() + 1)[sessions.user] ** 2 * count).astype(np.int64)
    chosen = sessions[(place == onset) | ((place > onset) & (rng.random(len(sessions)) < _SYMPTOM_SHARE))]
    wordings = words("concepts")["wordings"]
    common = (
        "back_pain",
        "nausea_or_vomiting",
        "indigestion",
        "constipation",
        "abdominal_pain",
        "itchy_skin",
    )
    texts = rng.choice([text for name in common for text in wordings[name]], len(chosen))
    planted = chosen.assign(time=np.maximum(chosen.time - 20, 0), query=texts, url=None)
    return pd.concat([rows, planted]), planted.groupby("user").time.min()


def _diagnose(rng: np.random.Generator, onsets: pd.Series, world: World) -> pd.Series:
    """The time of each case's statement: the first day after their first symptom on which a coin comes up."""
    month = _times(pd.Series(np.arange(_DAYS) * _DAY)).dt.month
    rate = np.where(month.isin([12, 1, 2]), world.winter_ratio, 1.0)
    rate[_SURGE] *= world.surge_ratio
    at_risk = np.arange(_DAYS) > onsets.to_numpy()[:, None] // _DAY
    chance = rate * -np.log1p(-world.case_share) / (at_risk.mean(axis=0) @ rate)
    struck = at_risk & (rng.random(at_risk.shape, np.float32) < chance)
    # Within hours of when they first searched for a symptom, but not at that very second, which no person does.
    clock = (onsets + rng.integers(-3 * 3600, 3 * 3600, len(onsets))) % _DAY
    stated_at: pd.Series = (clock + struck.argmax(axis=1) * _DAY)[struck.any(axis=1)]
    return stated_at


def _times(seconds: pd.Series) -> pd.Series:
    times = (_START + seconds.to_numpy().astype("timedelta64[s]")).astype("datetime64[us]")
    return pd.Series(times, seconds.index).dt.tz_localize("UTC")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("log", type=Path, help="with AnonID, Query, QueryTime and ClickURL")
    parser.add_argument("out", type=Path)
    parser.add_argument("--world", choices=WORLDS, default="any_day")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    write_world(arguments.log, arguments.out, WORLDS[arguments.world], arguments.seed)


if __name__ == "__main__":
    main()
