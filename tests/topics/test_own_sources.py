import pickle

import pyarrow as pa
import pytest

from searchlogs.errors import UsageError
from searchlogs.settings.topics import TopicSettings
from searchlogs.text.model import TextModel
from searchlogs.topics import TOPICS
from searchlogs.topics.tagger import load_topic_tagger


def with_hosts(text, model="none", name="hosts.csv"):
    return load_topic_tagger(TopicSettings(model=model, hosts=name), lambda _: text.encode())


def with_model(content):
    return load_topic_tagger(TopicSettings(model="own.model"), lambda _: content)


def topics(tag, *texts):
    return [(None, *TOPICS)[code] for code in tag(pa.array(texts))]


@pytest.mark.parametrize(
    "text",
    [
        "host,topic\na.org,health\nb.org,kids\nc.org,adult\n",
        "\ufeffOur sites, 2024\r\n\r\nDomain;Category\r\nWWW.A.ORG; Health \r\n\r\nb.org;Kids and Teens\r\n",
        "url\tuid\tlabel\nhttp://a.org/\t1\t/en/Health/Dentistry\nhttps://b.org\t2\t/en/Kids_and_Teens\nc.org\t3\t/de/Kultur",
        "wid,url,Arts,Health,Kids_and_Teens\n1,www.a.org,0,1,0\n2,b.org,FALSE,,TRUE\n3,c.org,0,0,0\n",
        '{"host": "a.org", "topic": "Top/Health"}\n{"host": "b.org", "topic": "kids"}\n{"topic": "arts"}\n',
    ],
)
def test_layouts_of_a_host_table(text):
    tagger = with_hosts(text, name="hosts.jsonl" if text[0] == "{" else "hosts.csv")
    urls = ["http://a.org/x", "http://deep.b.org", "c.org", "nota.org", ""]
    assert topics(tagger.of_urls, *urls) == ["health", "kids", None, None, None]


def test_a_host_on_several_rows():
    tagger = with_hosts(
        "url,topic\n"
        "wiki.org/,reference\nwiki.org/gout,health\nwiki.org/flu,health\nplay.wiki.org,games\n"
        "pages.org/1,arts\npages.org/2,arts\npages.org/3,news\n"
        "tie.org,arts\ntie.org,sports\n"
    )
    urls = ["wiki.org/gout", "a.play.wiki.org", "pages.org", "tie.org"]
    assert topics(tagger.of_urls, *urls) == ["reference", "games", "arts", "sports"]


def test_the_table_comes_first_and_the_default_fills_its_gaps():
    tagger = with_hosts("host,topic\nhealthline.com,news\n", model="default")
    assert topics(tagger.of_urls, "healthline.com", "webmd.com") == ["news", "health"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("a.org,health\nb.org,arts\n", "needs a header"),
        ("host,topic\n", "gives no host a topic"),
        ("host,topic\n,health\n", "gives no host a topic"),
        ("host,kind\na.org,health\n", "topic, category, label"),
        ("host,topic\na.org,arts\nb.org,helth\n", "unknown topic in row 3.*The topics are: arts"),
    ],
)
def test_a_useless_table_is_refused(text, cause):
    with pytest.raises(UsageError, match=f"topics.hosts: hosts.csv .*{cause}"):
        with_hosts(text)


def test_none_gives_no_topics():
    tagger = load_topic_tagger(TopicSettings(model="none"), {}.__getitem__)
    assert topics(tagger.of_queries, "flu shot") == topics(tagger.of_urls, "webmd.com") == [None]


def trained(*labels):
    texts = ["grippe fieber", "fieber husten", "husten grippe", "tor liga", "liga pokal", "pokal tor"] * 3
    return TextModel.train(texts, [label for label in labels for _ in range(3)] * 3).to_bytes()


def test_a_trained_model_tags_queries_and_unknown_hosts_in_a_worker():
    tagger = pickle.loads(pickle.dumps(with_model(trained("Health", "Top/Sports"))))
    assert topics(tagger.of_queries, "husten", "pokal", "", None) == ["health", "sports", None, None]
    assert topics(tagger.of_urls, "http://liga-pokal.de", "imdb.com") == ["sports", "arts"]


def test_labels_that_are_not_topics_are_counted_and_not_quoted():
    with pytest.raises(UsageError, match=r"1 of the 2 labels in own\.model are not topics") as refusal:
        with_model(trained("health", "my secret"))
    assert "secret" not in str(refusal.value)


def test_a_file_that_is_no_model_is_refused():
    with pytest.raises(UsageError, match=r"topics\.model: own\.model"):
        with_model(b"text,label\n")


def test_the_fingerprint_follows_what_the_sources_say():
    table = "host,topic\na.org,health\n"
    assert with_hosts(table).fingerprint == with_hosts("URL;Label\nwww.a.org;Health\n").fingerprint
    taggers = [
        with_hosts(table),
        with_hosts(table, model="default"),
        with_hosts(table.replace("health", "arts")),
        with_model(trained("health", "sports")),
        load_topic_tagger(TopicSettings(), {}.__getitem__),
    ]
    assert len({tagger.fingerprint for tagger in taggers}) == len(taggers)
