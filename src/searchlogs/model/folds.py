"""One fold for each user, the same at every lead."""

import numpy as np
from numpy.typing import NDArray

from searchlogs.cohort.members import Members
from searchlogs.hashing import uniform


def assign_folds(members: Members, folds: int, seed: int) -> NDArray[np.int8]:
    """Deal users out in turn, grouped by label and by the leads that they are in, so each lead is stratified."""
    first, *later = members.in_cohort.values()
    order = np.lexsort((uniform(members.key, seed, "folds"), *later, first, members.is_case))
    fold = np.empty(len(order), np.int8)
    fold[order] = np.arange(len(order)) % folds
    return fold
