"""Patterns over whole words. Each can run on many texts at once, or be written as a regular expression.

Running works on a set of places between words, held as the bits of one integer (the shift-and method).
A pattern takes the places where it may begin and gives those where it ends, so time is linear in the text.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import Protocol

from searchlogs.tagging.spelling import any_word

_WORD_START, _WORD_END = "(?:^| )", "(?: |$)"


class Places(Protocol):
    """The places in some texts: one before each word, and one at each text's end."""

    starts: int
    ends: int
    before_words: int

    def before(self, words: frozenset[str]) -> int: ...


class Pattern(ABC):
    # Every match has one of these words. None if there are no such words.
    keywords: frozenset[str] | None = None
    parts: Sequence["Pattern"] = ()

    @abstractmethod
    def advance(self, at: int, places: Places) -> int: ...

    @abstractmethod
    def regex(self) -> str:
        """Matches whole words, each with the space after it. RE2 and Java read it alike."""

    def search_regex(self) -> str:
        return _WORD_START + self.regex()

    @cached_property
    def steps(self) -> int:
        """The most that one run can take."""
        return 1 + sum(part.steps for part in self.parts)


class Start(Pattern):
    def advance(self, at: int, places: Places) -> int:
        return at & places.starts

    def regex(self) -> str:
        return "^"


class End(Pattern):
    def advance(self, at: int, places: Places) -> int:
        return at & places.ends

    def regex(self) -> str:
        return "$"


class AnyWord(Pattern):
    def advance(self, at: int, places: Places) -> int:
        return (at & places.before_words) << 1

    def regex(self) -> str:
        return f"[^ ]+{_WORD_END}"


class AnyWords(Pattern):
    def advance(self, at: int, places: Places) -> int:
        # The sum's carry runs through the rest of each text and stops at its end.
        words = places.before_words
        return at | (((at & words) + words) ^ words)

    def regex(self) -> str:
        return "(?:.* )?"


class OneOf(Pattern):
    def __init__(self, words: frozenset[str]) -> None:
        self.keywords = self.words = words

    def advance(self, at: int, places: Places) -> int:
        return (at & places.before(self.words)) << 1

    def regex(self) -> str:
        return any_word(self.words) + _WORD_END


class Either(Pattern):
    def __init__(self, parts: Sequence[Pattern]) -> None:
        self.parts = parts
        self.keywords = keywords_of_any(parts)

    def advance(self, at: int, places: Places) -> int:
        reached = 0
        for part in self.parts:
            reached |= part.advance(at, places)
        return reached

    def regex(self) -> str:
        return f"(?:{'|'.join(part.regex() for part in self.parts)})"


class InOrder(Pattern):
    def __init__(self, parts: Sequence[Pattern]) -> None:
        self.parts = parts
        # Any part's keywords would do, so take the rarest.
        options = [part.keywords for part in parts if part.keywords]
        self.keywords = min(options, key=_commonness, default=None)

    def advance(self, at: int, places: Places) -> int:
        for part in self.parts:
            if not (at := part.advance(at, places)):
                break
        return at

    def regex(self) -> str:
        return "".join(part.regex() for part in self.parts)


class UpTo(Pattern):
    def __init__(self, times: int, part: Pattern) -> None:
        self._part = part
        self.parts = [part] * times

    def advance(self, at: int, places: Places) -> int:
        newest = at
        for part in self.parts:
            if not (newest := part.advance(newest, places)):
                break
            at |= newest
        return at

    def regex(self) -> str:
        return f"(?:{self._part.regex()}){{0,{len(self.parts)}}}" if self.parts else ""


@lru_cache(maxsize=4096)
def _commonness(words: frozenset[str]) -> float:
    """A guess from length alone: the common words of a language are its short ones."""
    return math.fsum(8.0 ** -len(word) for word in words)


def keywords_of_any(patterns: Iterable[Pattern]) -> frozenset[str] | None:
    sets = [pattern.keywords for pattern in patterns]
    return None if None in sets else frozenset().union(*filter(None, sets))


def vocabulary_of(patterns: Iterable[Pattern]) -> set[str]:
    seen = set(patterns)
    waiting = list(seen)
    while waiting:
        fresh = set(waiting.pop().parts) - seen
        seen |= fresh
        waiting += fresh
    return set().union(*(pattern.words for pattern in seen if isinstance(pattern, OneOf)))
