"""The verdict on a model that should not be able to beat chance."""

from searchlogs.evaluation.delong import CROSS_VALIDATION_SPREAD, is_above_chance
from searchlogs.evaluation.scored import Json, Scored
from searchlogs.evaluation.summary import discrimination


def leak_check(scored: Scored) -> Json:
    result = discrimination(scored.ranking)
    raised = result.pop("above_chance")
    suspicious = raised and is_above_chance(
        result["auroc"], result["positives"], result["negatives"], CROSS_VALIDATION_SPREAD
    )
    return result | {"suspicious": suspicious, "inconclusive": raised and not suspicious}
