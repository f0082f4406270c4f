from math import log

import numpy as np
import pytest

from searchlogs.model.alerts import Watch
from searchlogs.model.drift import stability_index
from searchlogs.segments import DAY


def look(watch, day, **alerts):
    keys = np.array([ord(user) for user in alerts])
    watch = watch.after_look(keys, np.array(list(alerts.values())), day * DAY, 28 * DAY)
    return watch, [
        user for user, first in zip(alerts, watch.is_first_alert(keys, day * DAY), strict=True) if first
    ]


def test_only_a_users_first_alert_counts_and_their_time_stops_there():
    watch, first = look(Watch.of(None), 100, a=True, b=False)
    assert first == ["a"]
    watch, first = look(watch, 107, a=True, b=True, c=False)
    assert first == ["b"]
    # 28 days for each first look, and 7 more for b.
    assert watch.first_alerts_per_person_year == pytest.approx(2 / (91 / 365.25))


def test_repeating_a_look_changes_nothing():
    once, _ = look(Watch.of(None), 100, a=True, b=False)
    twice, first = look(once, 100, a=True, b=False)
    assert first == ["a"]
    assert np.array_equal(once, twice)


def test_stability_index_by_hand():
    before = np.repeat([0.0, 1.0], 50_000)
    assert stability_index(before, before) == 0
    after = np.repeat([0.0, 1.0], [20_000, 80_000])
    assert stability_index(before, after) == pytest.approx(-0.3 * log(0.4) + 0.3 * log(1.6), rel=1e-3)
