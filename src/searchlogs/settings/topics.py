"""Where the topics of queries and clicks come from."""

from pydantic import Field

from searchlogs.settings.section import Section


class TopicSettings(Section):
    model: str = Field(
        "default",
        min_length=1,
        description='"default", "none" for no model, or the path of a model from `searchlogs text train`.',
    )
    hosts: str | None = Field(
        None, min_length=1, description="A table of hosts and their topics, which comes first for URLs."
    )
