from urllib.parse import urlsplit

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from searchlogs.topics import TOPICS
from searchlogs.topics.codes import topic_codes
from searchlogs.topics.hosts import hosts_of

urls = st.tuples(
    st.sampled_from(["http://", "https://", "HTTP://", "ftp://", "//"]),
    st.sampled_from(["", "", "me@", "me:secret@"]),
    st.sampled_from(["", "www.", "WWW."]),
    st.from_regex(r"[a-cA-C0-9_-]{1,5}(\.[a-c]{1,3}){0,2}", fullmatch=True),
    st.sampled_from(["", "", ":8080"]),
    st.sampled_from(["", "/", "/a/b.c", "?to=x@y.z", "#top", "/?u=http://other.org/"]),
).map("".join)


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(urls, max_size=5))
def test_hosts_are_those_that_urllib_finds(batch):
    expected = [urlsplit(url).hostname.removeprefix("www.") for url in batch]
    assert hosts_of(pa.array(batch, pa.string())).to_pylist() == expected


@pytest.mark.parametrize("kind", [pa.string(), pa.large_string()])
def test_hosts_as_people_write_them(kind):
    hosts = {
        " WWW.CDC.gov/flu": "cdc.gov",
        "nhs.uk:443": "nhs.uk",
        "http://nih.gov./": "nih.gov",
        "http://[::1]:80/": "[::1]",
        "https://MÜNCHEN.de": "münchen.de",
        "": "",
        None: None,
    }
    assert hosts_of(pa.chunked_array([list(hosts)], kind)).to_pylist() == list(hosts.values())


@pytest.mark.parametrize(
    ("name", "topic"),
    [
        *((topic.upper(), topic) for topic in TOPICS),
        (" Health\u00a0", "health"),
        ("Top/Health/Conditions", "health"),
        ("/en/Sports/Golf", "sports"),
        ("Top: Arts: Music", "arts"),
        ("Home > Cooking", "home"),
        ("Kids_and_Teens", "kids"),
        ("Kids & Teens/Health", "kids"),
        ("Top/World/Deutsch", None),
        ("healthy", None),
        ("", None),
        (None, None),
    ],
)
def test_topic_names(name, topic):
    assert topic_codes(pa.array([name, "arts", name])).tolist() == [
        (None, *TOPICS).index(each) for each in (topic, "arts", topic)
    ]
