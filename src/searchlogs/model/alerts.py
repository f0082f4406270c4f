"""Alerts over repeated looks. An FPR holds for one look, so first alerts are counted against time watched."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from searchlogs.segments import DAY, NEVER, Bools, Ints

_YEAR = 365.25 * DAY


class Watch(NamedTuple):
    """Everyone who has been scored, in order of key."""

    user_key: Ints
    first_alert_at: Ints
    last_look_at: Ints
    # Time watched up to the first alert.
    watched: Ints

    @classmethod
    def of(cls, table: pa.Table | None) -> "Watch":
        return cls(
            *(np.zeros(0, np.int64) if table is None else table[name].to_numpy() for name in cls._fields)
        )

    def after_look(self, keys: Ints, alert: Bools, moment: int, reach: int) -> "Watch":
        """A look covers the time since the user's previous one, and at most `reach`. Repeating it changes nothing."""
        everyone = np.union1d(self.user_key, keys)
        first_alert_at, last_look_at, watched = (
            np.full(len(everyone), start) for start in (NEVER, -NEVER, 0)
        )
        before, now = np.searchsorted(everyone, self.user_key), np.searchsorted(everyone, keys)
        first_alert_at[before], last_look_at[before], watched[before] = self[1:]
        watched[now] += np.clip(moment - last_look_at[now], 0, reach) * (first_alert_at[now] == NEVER)
        last_look_at[now] = np.maximum(last_look_at[now], moment)
        # Late rows can withdraw an alert when the same date is scored again.
        first_alert_at[first_alert_at == moment] = NEVER
        first_alert_at[now[alert]] = np.minimum(first_alert_at[now[alert]], moment)
        return Watch(everyone, first_alert_at, last_look_at, watched)

    def is_first_alert(self, keys: Ints, moment: int) -> Bools:
        first: Bools = self.first_alert_at[np.searchsorted(self.user_key, keys)] == moment
        return first

    @property
    def person_years(self) -> float:
        return float((self.watched / _YEAR).sum())

    @property
    def first_alerts_per_person_year(self) -> float | None:
        return int((self.first_alert_at < NEVER).sum()) / self.person_years if self.person_years else None
