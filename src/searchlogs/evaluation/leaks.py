"""What a model that should not be able to beat chance says of the study."""

import math
from statistics import fmean

from searchlogs.evaluation.delong import CROSS_VALIDATION_SPREAD, is_above_chance
from searchlogs.evaluation.scored import Json, Scored
from searchlogs.evaluation.summary import discrimination


def leak_check(*repeats: Scored) -> Json:
    """Of one model, or the mean of several, each on a shuffle of its own."""
    results = [discrimination(scored.ranking) for scored in repeats]
    result = {key: value for key, value in results[0].items() if key != "above_chance"}
    if result["auroc_interval"] is None:
        return result | {"suspicious": False, "inconclusive": False}
    auroc = fmean(each["auroc"] for each in results)
    reach = [fmean(each["auroc_interval"][end] - each["auroc"] for each in results) for end in (0, 1)]
    sizes = result["effective_positives"], result["effective_negatives"]
    suspicious = is_above_chance(auroc, *sizes, CROSS_VALIDATION_SPREAD)
    return result | {
        "auroc": auroc,
        "auroc_interval": [auroc + side / math.sqrt(len(results)) for side in reach],
        "suspicious": suspicious,
        "inconclusive": is_above_chance(auroc, *sizes) and not suspicious,
    }
