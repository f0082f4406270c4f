"""Where the topics of queries and clicks come from."""

from searchlogs.settings.section import Section


class TopicSettings(Section):
    model: str = "default"
    hosts: str | None = None
