"""What a class of features is. CONTRIBUTING.md shows how to add one."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, ClassVar, NamedTuple

from numpy.typing import NDArray

from searchlogs.features.catalogue import Feature, Vocabulary
from searchlogs.features.demographics import Demographics
from searchlogs.features.spans import Spans
from searchlogs.segments import Ints


class Periods(NamedTuple):
    """A batch of lookup periods, with whose each is and what is known of them."""

    spans: Spans
    keys: Ints
    demographics: Demographics


class Block(NamedTuple):
    """Values of the columns that stand together from `first` on. NaN is missing."""

    first: str
    period: Ints
    # How many columns after `first` each value belongs.
    dimension: NDArray[Any] | int
    values: NDArray[Any]


class FeatureClass(ABC):
    # Its names in `features.classes`. It is used if any of them is on.
    names: ClassVar[tuple[str, ...]]

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary

    @abstractmethod
    def columns(self) -> list[Feature]: ...

    @abstractmethod
    def compute(self, periods: Periods) -> Iterator[Block]:
        """Nothing at or after a period's end may be read. Blocks in the order of `columns` spare a sort."""
