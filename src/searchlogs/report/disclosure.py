"""What may be shown of counts of people. docs/report.md states the guarantee and its limits.

Rounding alone is not enough, since two rounded figures can meet at a single value. So no total is made
from a small count: the report comes out the same whichever of 1 to 9 it is.
"""

from collections.abc import Iterable, Mapping, Sequence

from searchlogs.evaluation.scored import Json
from searchlogs.report.formats import NOT_MEASURED

MIN_COUNT = 10
SMALL = f"<{MIN_COUNT}"
WITHHELD = "withheld"
_STAND_IN = MIN_COUNT // 2
# A count at the edge of being withheld can sometimes be worked out, so that edge lies well above 9.
MIN_CELL = 15


def is_small(count: int) -> bool:
    return 0 < count < MIN_COUNT


def nearest_ten(count: int) -> int:
    return (count + 5) // 10 * 10


def blurred(count: int) -> int:
    """The number behind `rounded`, for use in shares."""
    return _STAND_IN if is_small(count) else nearest_ten(count)


def rounded(count: int) -> str:
    if count == 0:
        return "0"
    return SMALL if is_small(count) else f"~{nearest_ten(count):,}"


class CohortCounts:
    """One lead's statuses. Only the first lead's can be exact, and only if none of them is small."""

    def __init__(self, cohort: Sequence[Json], at: int = 0) -> None:
        self.statuses: Mapping[str, int] = cohort[at]["attrition"]
        self.exact = at == 0 and not any(map(is_small, self.statuses.values()))

    def show(self, count: int) -> str:
        return f"{count:,}" if self.exact else rounded(count)

    def number(self, count: int) -> int:
        return count if self.exact else blurred(count)

    def total(self, statuses: Iterable[str]) -> str:
        counts = (self.statuses.get(status, 0) for status in statuses)
        return self.show(sum(_STAND_IN if is_small(count) else count for count in counts))


def obstacle(result: Json) -> str | None:
    """Why a model's results cannot be shown, if they cannot."""
    if "not_measured" in result:
        return f"Not measured: {result['not_measured']}"
    if min(result["positives"], result["negatives"]) < MIN_COUNT:
        return f"Withheld: with under {MIN_COUNT} positives or negatives, rates would give their number away."
    return None


def coarse(rate: float, people: int) -> float:
    """A rate in steps of at least one person, so that its digits do not spell out its denominator."""
    steps = next((steps for steps in (1000, 100, 50, 20) if steps <= blurred(people) - 5), 10)
    return round(rate * steps) / steps


def coarse_percent(rate: float | None, people: int) -> str:
    if rate is None:
        return NOT_MEASURED
    return f"{coarse(rate, people):.1%}" if blurred(people) > 1000 else f"{coarse(rate, people):.0%}"


def fold_rare_patterns(patterns: Mapping[str, int]) -> list[tuple[str, int]]:
    """Commonest first, with rare patterns counted into the first, so that no remainder points to them."""
    if not patterns:
        return []
    (commonest, _), *others = sorted(patterns.items(), key=lambda item: (-item[1], item[0]))
    listed = [(name, count) for name, count in others if count >= MIN_COUNT]
    return [(commonest, sum(patterns.values()) - sum(count for _, count in listed)), *listed]


def subgroup_alerts(
    inside: Mapping[float, int], overall: Mapping[float, int], members: int, everyone: int
) -> dict[float, int]:
    """A subgroup's alerts among one class, rounded, at the FPRs where they may be shown.

    Thresholds cut members and non-members into bands. One is shown only if every band stays large.
    """
    shown = {}
    last_in = last_out = 0
    for fpr in sorted(inside):
        now_in, now_out = inside[fpr], overall[fpr] - inside[fpr]
        if (
            min(now_in - last_in, now_out - last_out, members - now_in, everyone - members - now_out)
            >= MIN_CELL
        ):
            shown[fpr] = nearest_ten(now_in)
            last_in, last_out = now_in, now_out
    return shown
