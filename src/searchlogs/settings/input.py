"""How log files are read."""

from searchlogs.settings.section import Section


class InputSettings(Section):
    timezone: str = "UTC"
