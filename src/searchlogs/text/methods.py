"""Each named method as an unfitted scikit-learn estimator that takes texts."""

from collections.abc import Callable
from functools import partial

from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.naive_bayes import ComplementNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from searchlogs.errors import UsageError
from searchlogs.text.base import Estimator
from searchlogs.text.ensemble import RULES, Ensemble, Rule
from searchlogs.text.esa import ESA
from searchlogs.text.lemmas import LemmaPresence
from searchlogs.text.linear import PresenceSVM, WeightedSVM
from searchlogs.text.names import SINGLES, Method
from searchlogs.text.ngrams import TermCounts
from searchlogs.text.stack import Stack
from searchlogs.text.term_selection import ChiSquareSelector
from searchlogs.text.tree import C45
from searchlogs.text.vector_space import NearestNeighbours, Rocchio


def _on_tfidf(classifier: Estimator, terms: TermCounts | None = None) -> Estimator:
    return make_pipeline(terms or TermCounts(), TfidfTransformer(sublinear_tf=True), classifier)


def _stack() -> Estimator:
    pairs = TermCounts(longest=2, min_texts=2)
    fragments = TermCounts("character", 4, 4, opening=2000, min_texts=2, max_terms=100_000)
    # A title or first sentence often says more than the rest, so it gets a member of its own.
    opening = TermCounts("character", 3, 5, opening=150, min_texts=2, max_terms=100_000)
    # The L1 solver is slow on long rows, so it gets a short stretch of each text.
    keys = TermCounts("character", 4, 4, opening=400, min_texts=2, max_terms=20_000)
    return Stack(
        [
            _on_tfidf(WeightedSVM(), pairs),
            _on_tfidf(WeightedSVM(), fragments),
            _on_tfidf(WeightedSVM(emphasis=0), opening),
            _on_tfidf(ComplementNB(alpha=0.3), pairs),
            make_pipeline(TermCounts(), PresenceSVM()),
            make_pipeline(keys, PresenceSVM("l1", C=0.1)),
        ]
    )


def _ensemble(rule: Rule) -> Estimator:
    return Ensemble([make_method(single) for single in SINGLES], rule)


_BUILDERS: dict[str, Callable[[], Estimator]] = {
    Method.STACK: _stack,
    Method.SVM: lambda: _on_tfidf(LinearSVC(random_state=0)),
    Method.ESA: lambda: make_pipeline(TermCounts(longest=3, min_texts=2), ESA()),
    Method.ROCCHIO: lambda: _on_tfidf(Rocchio()),
    Method.NAIVE_BAYES: lambda: make_pipeline(TermCounts(), MultinomialNB(alpha=0.1)),
    Method.KNN: lambda: _on_tfidf(NearestNeighbours()),
    **{rule: partial(_ensemble, rule) for rule in RULES},
    Method.TREE: lambda: make_pipeline(LemmaPresence(), C45()),
    Method.CHI2_TREE: lambda: make_pipeline(LemmaPresence(), ChiSquareSelector(), C45()),
}


def make_method(name: str = Method.STACK) -> Estimator:
    if name not in _BUILDERS:
        raise UsageError(f"There is no method {name!r}. Choose from: {', '.join(Method)}.")
    return _BUILDERS[name]()
