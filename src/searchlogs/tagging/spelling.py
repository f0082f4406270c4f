"""The ways in which one word gets typed, and a compact regular expression for a set of words."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby

_VOWELS = "aeiou"
_SHORTEST_WITH_PLURAL = 4
_SHORTEST_WITH_ANY_SLIP = 6
_SHORTEST_WITH_LOOSE_END = 9


def plurals(word: str) -> set[str]:
    """The regular English plural. Short words get none: 'it' and 'its' are different words."""
    if len(word) < _SHORTEST_WITH_PLURAL or not (word.isascii() and word.isalpha()):
        return set()
    if word.endswith(("ss", "sh", "x", "tch")):
        return {word + "es"}
    if word.endswith("ch"):
        return {word + "es", word + "s"}
    if word.endswith(("s", "ed", "ly")):
        return set()
    if word.endswith("y") and word[-2] not in _VOWELS:
        return {word[:-1] + "ies"}
    return {word + "s"}


def slips(word: str) -> set[str]:
    """One inner letter doubled, swapped with the next or dropped, or one vowel for another.

    A short word gets only the first two kinds, since the others would turn "pale" into "pile".
    """
    typed = {word[:-1]} if len(word) >= _SHORTEST_WITH_LOOSE_END else set()
    for position in range(1, len(word) - 1):
        before, letter, after = word[:position], word[position], word[position + 1 :]
        typed |= {before + letter * 2 + after, before + after[0] + letter + after[1:]}
        if len(word) >= _SHORTEST_WITH_ANY_SLIP:
            typed.add(before + after)
            if letter in _VOWELS:
                typed |= {before + vowel + after for vowel in _VOWELS}
    return typed


def any_word(words: Iterable[str]) -> str:
    """Words share their prefixes, which keeps the expression small and quick in any engine."""
    return _branches(sorted(set(words)))


def any_word_but(words: Iterable[str]) -> str:
    """Every other word: it departs from the listed ones, or stops short. RE2 cannot look ahead to say so."""
    listed = set(words)
    short = {word[:length] for word in listed for length in range(1, len(word))} - listed
    departing = f"{_departures(sorted(listed))}[^ ]*"
    return f"(?:{departing}|{any_word(short)})" if short else departing


def _departures(words: list[str]) -> str:
    """A start of one of the words, then a letter with which none goes on."""
    by_first = groupby(filter(None, words), key=lambda word: word[0])
    tails = {first: _departures([word[1:] for word in rest]) for first, rest in by_first}
    options = [f"[^ {''.join(tails)}]", *(first + tail for first, tail in tails.items())]
    return f"(?:{'|'.join(options)})" if tails else options[0]


def _branches(words: list[str]) -> str:
    # Normalised words hold only letters and digits, so nothing needs escaping.
    if len(words) == 1:
        return words[0]
    may_stop = not words[0]
    firsts_by_tail: dict[str, str] = defaultdict(str)
    for first, rest in groupby(words[may_stop:], key=lambda word: word[0]):
        firsts_by_tail[_branches([word[1:] for word in rest])] += first
    options = [(f"[{firsts}]" if firsts[1:] else firsts) + tail for tail, firsts in firsts_by_tail.items()]
    if may_stop:
        return f"{options[0]}?" if list(firsts_by_tail) == [""] else f"(?:{'|'.join(options)})?"
    return options[0] if len(options) == 1 else f"(?:{'|'.join(options)})"
