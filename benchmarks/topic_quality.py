"""Measure the default topic model on queries, questions and hosts that it did not learn from."""

import argparse
import random
import string
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa

from searchlogs.settings.topics import TopicSettings
from searchlogs.topics import HEALTH
from searchlogs.topics.tagger import load_topic_tagger

sys.path.insert(0, str(Path(__file__).parents[1] / "scripts" / "topic_model"))
from scoring import describe, score
from sources import Sample, normalised, read_directory, read_health_questions, read_lines, read_sample


def nonsense() -> dict[str, list[str]]:
    draw = random.Random(1)

    def word() -> str:
        return "".join(
            draw.choice("bcdfghklmnprstvz") + draw.choice("aeiou") for _ in range(draw.randint(2, 4))
        )

    return {
        "Random letters": [
            "".join(draw.choices(string.ascii_lowercase, k=draw.randint(3, 12))) for _ in range(5000)
        ],
        "Made-up words": [" ".join(word() for _ in range(draw.randint(1, 3))) for _ in range(5000)],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds queries/ and topics/")
    data = parser.parse_args().data
    tagger = load_topic_tagger(TopicSettings(), lambda name: Path(name).read_bytes())

    trec = normalised(read_lines(data / "queries/trec-web-queries.txt.gz"))
    samples = {name: read_sample(name, trec) for name in ("tuning", "test-first", "test-second")}
    first, second = samples["test-first"], samples["test-second"]
    samples["both tests"] = Sample(first.queries + second.queries, first.codes + second.codes)
    for name, sample in samples.items():
        judged = sum(codes[0] > 0 for codes in sample.codes)
        scores = score(sample, tagger.of_queries(pa.array(sample.queries)))
        print(f"TREC, {name} ({len(sample.queries):,}, {judged:,} with a topic): {describe(scores)}")

    questions = read_health_questions(data / "queries/healthsearchqa.txt", held_out=True)
    for name, texts in {"Health questions": questions, **nonsense()}.items():
        codes = tagger.of_queries(pa.array(texts))
        print(
            f"{name} ({len(texts):,}): health {np.mean(codes == HEALTH):.3f}, none {np.mean(codes == 0):.3f}"
        )

    hosts, listed = zip(*read_directory(data / "topics/dmoz-hosts.tsv.gz", held_out=True), strict=True)
    scores = score(Sample(list(hosts), [[code] for code in listed]), tagger.of_urls(pa.array(hosts)))
    print(f"DMOZ hosts ({len(hosts):,}): {describe(scores)}")


if __name__ == "__main__":
    main()
