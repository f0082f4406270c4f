"""The phrases of an ontology: plain words, with slots in angle brackets for word groups and choices."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

# What `normalise` and `words_of` both need to know about characters.
UNSEEN = "'`’‘ʼ´′\u00ad\u200c\u200d\u2060\ufeff"
SEPARATING = "™℠\u200b"
ACCENTS = "\u0300-\u036f\ufe00-\ufe0f"

BUILT_IN_GROUPS = ("start", "end", "word", "disease")
# Built in for a language's `diagnosis_years` alone, so the name stays free elsewhere.
YEAR_GROUP = "year"
_REPEATS = {"maybe": 1, "some": 4}
_SLOT = re.compile(r"<(?:(maybe|some) )?([^\s<>][^<>]*)>")
_NUMBERS = re.compile(r"([0-9]{1,3})\.\.([0-9]{1,3})([a-z]*)")


@dataclass(frozen=True)
class Slot:
    """A place in a phrase, filled by a named group or by one of several runs of words."""

    group: str | None = None
    choices: tuple[tuple[str, ...], ...] = ()
    # None for exactly once; otherwise the slot may be left out, or filled this many times.
    at_most: int | None = None


def words_of(text: str) -> tuple[str, ...]:
    """The words that `normalise` would give, without loading Arrow."""
    if text.isascii():
        return tuple(re.findall("[a-z0-9]+", re.sub("['`]", "", text.lower())))
    text = re.sub(f"[{SEPARATING}]", " ", re.sub(f"[{UNSEEN}]", "", text))
    # Letter by letter, as Arrow does it: str.lower treats a final sigma differently.
    text = "".join(map(str.lower, unicodedata.normalize("NFKD", text)))
    text = re.sub(f"[{ACCENTS}{UNSEEN}]", "", text)
    text = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in text)
    return tuple(unicodedata.normalize("NFKC", text).split())


@lru_cache(maxsize=8192)
def parse(phrase: str) -> tuple[Slot, ...]:
    """Split a phrase into slots, one for each plain word and each pair of angle brackets."""
    slots: list[Slot] = []
    position = 0
    for found in _SLOT.finditer(phrase):
        slots += _plain(phrase[position : found.start()])
        slots.append(_bracketed(found[2], _REPEATS.get(found[1])))
        position = found.end()
    slots += _plain(phrase[position:])
    if all(slot.at_most for slot in slots):
        raise ValueError("this phrase is empty; it needs at least one word that is not optional")
    return tuple(slots)


def _plain(text: str) -> list[Slot]:
    if "|" in text and ("<" in text or ">" in text):
        raise ValueError("a choice needs both of its brackets and none inside, as in <dark|black> stool")
    return [Slot(choices=((word,),)) for word in words_of(text)]


def _bracketed(inside: str, at_most: int | None) -> Slot:
    if numbers := _NUMBERS.fullmatch(inside):
        low, high = sorted(map(int, numbers.group(1, 2)))
        return Slot(
            choices=tuple((f"{number}{numbers[3]}",) for number in range(low, high + 1)), at_most=at_most
        )
    if "|" not in inside:
        return Slot(group=inside.strip(), at_most=at_most)
    choices = tuple(words_of(choice) for choice in inside.split("|"))
    if not any(choices):
        raise ValueError(f"<{inside}> is empty; put words between the bars")
    return Slot(choices=tuple(filter(None, choices)), at_most=at_most or (None if all(choices) else 1))
