"""The verdict on a model that should not be able to beat chance."""

from searchlogs.evaluation.scored import Json, Scored
from searchlogs.evaluation.summary import discrimination


def leak_check(scored: Scored) -> Json:
    result = discrimination(scored.ranking)
    result["suspicious"] = result.pop("above_chance")
    return result
