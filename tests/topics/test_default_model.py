"""Plain cases that any fit model gets right. benchmarks/topic_quality.py measures quality."""

import pickle
import random
import string
import subprocess
import sys

import numpy as np
import pyarrow as pa
import pytest

from searchlogs.errors import UsageError
from searchlogs.settings.topics import TopicSettings
from searchlogs.topics import HEALTH, TOPICS
from searchlogs.topics.shipped import MODEL_FILE, read_model
from searchlogs.topics.tagger import load_topic_tagger

TAGGER = load_topic_tagger(TopicSettings(), {}.__getitem__)


def names(codes):
    return [(None, *TOPICS)[code] for code in codes]


def test_every_topic_is_reached():
    queries = [
        "beatles song lyrics",
        "commercial insurance brokers",
        "linux printer driver",
        "playstation cheat codes",
        "migraine medication side effects",
        "lasagna recipe",
        "dora coloring pages",
        "local newspaper headlines",
        "caribbean cruise vacation",
        "french dictionary",
        "dayton ohio",
        "physics of black holes",
        "womens leather handbags",
        "catholic church history",
        "nba basketball scores",
    ]
    assert names(TAGGER.of_queries(pa.array(queries))) == list(TOPICS)


@pytest.mark.parametrize(
    ("query", "is_health"),
    [
        ("why does my side hurt", True),
        ("yellow eyes and itching", True),
        ("diabetis symtoms", True),
        ("what causes thunder", False),
        ("how to get rid of weeds", False),
        ("what are the signs of the zodiac", False),
        ("remove computer virus", False),
        ("test query 17", False),
    ],
)
def test_health_goes_by_subject_and_not_by_wording(query, is_health):
    assert (TAGGER.of_queries(pa.array([query]))[0] == HEALTH) == is_health


def test_gibberish_is_seldom_health():
    draw = random.Random(7)
    texts = ["".join(draw.choices(string.ascii_lowercase, k=draw.randint(3, 20))) for _ in range(2000)]
    assert np.mean(TAGGER.of_queries(pa.array(texts)) == HEALTH) < 0.02


def test_text_without_english_words_has_no_topic():
    texts = pa.chunked_array([["", None], ["8675309123", "погода москва"]], pa.large_string())
    assert names(TAGGER.of_queries(texts)) == [None] * 4


def test_urls():
    topics = {
        "https://www.mayoclinic.org/diseases-conditions": "health",
        "http://pubmed.ncbi.nlm.nih.gov/1": "health",
        "WEBMD.COM": "health",
        "http://www.smithfamilydental.com": "health",
        "http://health.cnn.com": "health",
        "http://www.cnn.com/health": "news",
        "http://en.wikipedia.org/wiki/Gout": "reference",
        "http://sports.yahoo.com": "sports",
        "http://mail.yahoo.com": "computers",
        "http://www.cheaphotels.net": "recreation",
        "http://192.0.2.1/": None,
        "http://[2001:db8::a]/": None,
        "": None,
        None: None,
    }
    assert names(TAGGER.of_urls(pa.array(list(topics)))) == list(topics.values())


def test_a_health_word_inside_another_word_does_not_count():
    assert HEALTH not in TAGGER.of_urls(pa.array(["hospitalityjobs.com", "occidentalhotels.com"]))


@pytest.mark.parametrize("texts", [[], [None]])
def test_batches_without_text(texts):
    batch = pa.array(texts, pa.string())
    assert TAGGER.of_queries(batch).tolist() == TAGGER.of_urls(batch).tolist() == [0] * len(texts)


def test_workers_get_a_small_tagger_and_a_small_file():
    assert len(pickle.dumps(TAGGER)) < 2000
    assert MODEL_FILE.stat().st_size < 10_000_000


def test_another_format_is_refused(tmp_path):
    np.savez(tmp_path / "model.npz", version=99)
    with pytest.raises(UsageError, match="format 99"):
        read_model(tmp_path / "model.npz")


def test_tagging_queries_imports_no_heavy_library():
    script = """
import sys
import pyarrow as pa
from searchlogs.topics.tagger import TopicSettings, load_topic_tagger
load_topic_tagger(TopicSettings(), open).of_queries(pa.array(["flu shot"]))
print(sorted({"scipy", "sklearn"} & sys.modules.keys()))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
