"""Text classification: Gatta et al. (2014), Thenmozhi et al. (2016), and a stack of linear models.

Each name is loaded on first use, so importing the package costs neither scikit-learn nor Spark.
"""

from importlib import import_module
from typing import Any

_NAMES_BY_MODULE = {
    "chronology": ("accuracy_range", "obsolescence", "sliding_windows"),
    "comparison": ("compare", "mcnemar_test", "overlap", "paired_t_test"),
    "ensemble": ("Ensemble",),
    "esa": ("ESA",),
    "examples": ("Examples",),
    "lemmas": ("LemmaPresence",),
    "linear": ("PresenceSVM", "WeightedSVM"),
    "methods": ("make_method",),
    "model": ("TextModel",),
    "names": ("Method",),
    "ngrams": ("TermCounts",),
    "plot": ("obsolescence_plot",),
    "spark": ("predict_frame",),
    "stack": ("Stack",),
    "term_selection": ("ChiSquareSelector", "chi_square"),
    "tree": ("C45",),
    "trials": ("Trial", "cross_validate"),
    "vector_space": ("NearestNeighbours", "Rocchio"),
}
_MODULES = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
