import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from searchlogs.tagging.normalise import normalise
from searchlogs.tagging.phrases import words_of


@pytest.mark.parametrize(
    ("typed", "normal"),
    [
        ("  Heart-burn,\tAGAIN?! ", "heart burn again"),
        ("I’ve  can't", "ive cant"),
        ("Café NAÏVE cafe\u0301", "cafe naive cafe"),
        ("ＢＡＣＫ\u00a0ｐａｉｎ", "back pain"),
        ("pan\u00adcreas\u200bcancer", "pancreas cancer"),
        ("snake_case 5-FU", "snake case 5 fu"),
        ("БОЛЬ 😷 背痛", "боль 背痛"),
        ("がん", "がん"),
        ("???", ""),
        ("", ""),
    ],
)
def test_normal_form(typed, normal):
    assert normalise(pa.array([typed])).to_pylist() == [normal]


@pytest.mark.parametrize("kind", [pa.string(), pa.large_string()])
def test_type_and_nulls_survive_in_a_slice(kind):
    texts = pa.array(["Skipped", "A ", None, " É", "'", None], kind).slice(1)
    assert normalise(texts) == pa.array(["a", None, "e", "", None], kind)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.text("aZ9 \t\n\0-_'`’´éÉßΣİﬁ½™\u0301\u200b\u00adが背😷", max_size=8), max_size=6))
def test_a_batch_equals_its_texts_one_by_one_and_is_stable(texts):
    normal = normalise(pa.array(texts, pa.string()))
    assert normal.to_pylist() == [" ".join(words_of(text)) for text in texts]
    assert normalise(normal) == normal
