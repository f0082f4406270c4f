import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from searchlogs import text
from searchlogs.text import (
    C45,
    ESA,
    ChiSquareSelector,
    Ensemble,
    Method,
    NearestNeighbours,
    PresenceSVM,
    Rocchio,
    Stack,
    TermCounts,
    WeightedSVM,
    make_method,
)

ESTIMATORS = [
    C45(),
    ESA(min_texts=1, max_entropy=1.0, smoothing=1.0),
    ChiSquareSelector(),
    Ensemble([Rocchio(), NearestNeighbours()]),
    NearestNeighbours(),
    PresenceSVM(),
    Rocchio(),
    Stack([Rocchio(), NearestNeighbours()]),
    WeightedSVM(),
]


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=lambda each: type(each).__name__)
def test_scikit_learns_own_checks_pass(estimator):
    results = check_estimator(estimator, on_skip=None, on_fail=None)
    assert {each["check_name"]: each["exception"] for each in results if each["status"] == "failed"} == {}


@pytest.mark.parametrize("method", Method)
def test_every_method_cross_validates_on_texts(method, notes):
    texts, labels = (pd.Series(column, index=range(100, 160)) for column in notes)
    assert cross_val_score(make_method(method), texts, labels, cv=2, error_score="raise").mean() > 0.8


def test_grid_search_after_scikit_learns_vectoriser(notes):
    pipeline = make_pipeline(CountVectorizer(), ChiSquareSelector(), C45())
    search = GridSearchCV(pipeline, {"c45__min_leaf": [100, 2]}, cv=2).fit(*notes)
    assert search.best_params_ == {"c45__min_leaf": 2}


def test_a_stack_takes_members_that_select_features_by_label(notes):
    members = [
        make_pipeline(TermCounts(), ChiSquareSelector(), C45()),
        make_pipeline(TermCounts(), LogisticRegression()),
    ]
    assert Stack(members).fit(*notes).predict(["retina pupil cornea vision"]).tolist() == ["eye"]


@settings(derandomize=True, max_examples=25, deadline=None)
@given(
    st.lists(st.lists(st.sampled_from(["a", "B", "b", "cc", "дом"]), max_size=6).map(" ".join), max_size=5)
)
def test_term_counts_agree_with_scikit_learn_up_to_column_order(texts):
    texts = [*texts, "a b"]
    ours = TermCounts(longest=3).fit_transform(texts).toarray()
    theirs = CountVectorizer(token_pattern=r"\w+", ngram_range=(1, 3)).fit_transform(texts).toarray()
    assert sorted(ours.T.tolist()) == sorted(theirs.T.tolist())


def test_case_and_unicode_form_do_not_matter():
    first, second = TermCounts().fit_transform(["Café ＭＲＩ", "CAFE\u0301, mri"]).toarray()
    assert np.array_equal(first, [1, 1])
    assert np.array_equal(second, [1, 1])


def test_every_public_name_resolves():
    assert [getattr(text, name).__name__ for name in text.__all__] == text.__all__


def test_importing_the_package_and_its_commands_loads_nothing_heavy():
    code = "import sys, searchlogs.text, searchlogs.cli.text; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"sklearn", "numpy", "pyarrow", "pyspark"} & set(loaded.split())
