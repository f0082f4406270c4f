"""The ways in which one word gets typed, and a compact regular expression for a set of words."""

from collections.abc import Iterable
from itertools import groupby

_VOWELS = "aeiou"
_SHORTEST_WITH_PLURAL = 4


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
    """One inner letter dropped, doubled or swapped with the next, or one vowel for another."""
    typed = set()
    for position in range(1, len(word) - 1):
        before, letter, after = word[:position], word[position], word[position + 1 :]
        typed |= {before + after, before + letter * 2 + after, before + after[0] + letter + after[1:]}
        if letter in _VOWELS:
            typed |= {before + vowel + after for vowel in _VOWELS}
    return typed


def any_word(words: Iterable[str]) -> str:
    """Words share their prefixes, which keeps the expression small and quick in any engine."""
    return _branches(sorted(set(words)))


def _branches(words: list[str]) -> str:
    # Normalised words hold only letters and digits, so nothing needs escaping.
    if len(words) == 1:
        return words[0]
    may_stop = not words[0]
    options = [
        first + _branches([word[1:] for word in rest])
        for first, rest in groupby(words[may_stop:], key=lambda word: word[0])
    ]
    if may_stop:
        return f"{options[0]}?" if len(words) == 2 and len(options[0]) == 1 else f"(?:{'|'.join(options)})?"
    return options[0] if len(options) == 1 else f"(?:{'|'.join(options)})"
