"""Scores to test on, and slow, obvious twins of the statistics."""

import math
from fractions import Fraction

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st
from scipy.special import expit

from searchlogs.evaluation.scored import Scored

seeded = settings(derandomize=True, deadline=None, max_examples=60)


def scored(label, score, folds=10):
    return Scored(np.asarray(label, bool), np.arange(len(label)) % folds, np.asarray(score, float))


def binormal(rng, positives, negatives, shift):
    """Scores are the true probabilities, given normal evidence whose mean is `shift` among positives."""
    label = np.arange(positives + negatives) < positives
    evidence = rng.normal(size=len(label)) + shift * label
    return scored(label, expit(max(shift, 0.1) * evidence - shift**2 / 2 + np.log(positives / negatives)))


@st.composite
def tied_scores(draw):
    """Both classes in random order, with anything from one distinct score to hardly a tie."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    label = rng.permutation([True] * draw(st.integers(2, 30)) + [False] * draw(st.integers(2, 150)))
    levels, lift = draw(st.sampled_from([1, 2, 5, 20, 10_000])), draw(st.sampled_from([-1, 0, 0.5, 3]))
    return scored(label, np.floor(expit(rng.normal(size=len(label)) + lift * label) * levels) / levels, 3)


def wins(users):
    """A row per positive and a column per negative: 1 if ranked rightly, and a half if tied."""
    return (np.sign(users.score[users.label, None] - users.score[None, ~users.label]) + 1) / 2


def best_alerts(users, fpr):
    """Who alerts, found by trying every threshold. None with too few negatives."""
    negatives = int((~users.label).sum())
    if Fraction(str(fpr)) * negatives < 1:
        return None
    allowed = min(math.floor(Fraction(str(fpr)) * (negatives + 1)) - 1, negatives)
    options = [users.score >= threshold for threshold in [*users.score, np.inf]]
    return max((alerts for alerts in options if (alerts & ~users.label).sum() <= allowed), key=np.sum)
