"""Measure how many distinct queries and URLs one core tags in a second of CPU time."""

import argparse
import gzip
import random
import time
from collections.abc import Callable
from pathlib import Path

import pyarrow as pa

from searchlogs.settings.topics import TopicSettings
from searchlogs.tagging.matcher import Matcher
from searchlogs.tagging.normalise import normalise
from searchlogs.tagging.ontology import load_ontology
from searchlogs.topics.tagger import load_topic_tagger

REPEATS = 5


def distinct_lines(path: Path) -> list[str]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        texts = sorted({line.strip().split("\t")[0] for line in lines})
    random.Random(0).shuffle(texts)
    return texts


def with_unknown_words(queries: list[str]) -> list[str]:
    """The model learnt from the TREC queries. A log has words that it never saw, so a third get one."""
    return [query + "q" if number % 3 == 0 else query for number, query in enumerate(queries)]


def report(name: str, work: Callable[[pa.Array], object], texts: pa.Array) -> None:
    seconds = []
    for _ in range(REPEATS):
        start = time.process_time()
        work(texts)
        seconds.append(time.process_time() - start)
    median = sorted(seconds)[REPEATS // 2]
    print(f"{name}: {len(texts) / median:,.0f} a second (median of {REPEATS} passes over {len(texts):,})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("queries", type=Path, help="a query on each line")
    parser.add_argument("hosts", type=Path, help="a host at the start of each line")
    arguments = parser.parse_args()
    pa.set_cpu_count(1)
    queries = pa.array(with_unknown_words(distinct_lines(arguments.queries)))
    urls = pa.array([f"http://www.{host}" for host in distinct_lines(arguments.hosts)])
    matcher = Matcher(load_ontology("pancreatic_cancer"))

    start = time.process_time()
    tagger = load_topic_tagger(TopicSettings(), lambda name: Path(name).read_bytes())
    tagger.of_queries(normalise(queries[:1]))
    print(f"Loading the model: {time.process_time() - start:.3f} seconds")

    def tag(texts: pa.Array) -> object:
        normalised = normalise(texts)
        return matcher.match(normalised), tagger.of_queries(normalised)

    report("Queries, topic alone", tagger.of_queries, normalise(queries))
    report("Queries, normal form, ontology and topic", tag, queries)
    report("URLs, each on another host", tagger.of_urls, urls)
    # Clicks gather on a few sites: here the host of rank r has a share in proportion to 1/r.
    hosts = random.Random(0).choices(urls.to_pylist(), [1 / (rank + 1) for rank in range(len(urls))], k=10**5)
    pages = pa.array([f"{host}/pages/{number}.html" for number, host in enumerate(hosts)])
    report("URLs, hosts repeating by Zipf's law", tagger.of_urls, pages)


if __name__ == "__main__":
    main()
