"""The top-level topics of the Open Directory Project. A topic's code is its position plus one; 0 is none."""

TOPICS = (
    "arts",
    "business",
    "computers",
    "games",
    "health",
    "home",
    "kids",
    "news",
    "recreation",
    "reference",
    "regional",
    "science",
    "shopping",
    "society",
    "sports",
)
HEALTH = TOPICS.index("health") + 1
