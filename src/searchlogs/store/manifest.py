"""What a study directory holds. Writing the next numbered manifest is the only way that this changes."""

import secrets
from typing import Any

from pydantic import BaseModel, Field

FORMAT_VERSION = 1

# Each of these is made from the one before, so replacing one withdraws those after it.
_BUILT_ON = {
    "cohort": ("features", "train", "forward", "validate", "report"),
    "features": ("train", "forward", "validate", "report"),
    "train": ("forward", "validate", "report"),
}


class Output(BaseModel):
    """One stage's result."""

    folder: str
    # A digest of all that went in. The stage is skipped while this stays the same.
    fingerprint: str = ""
    facts: dict[str, Any] = {}
    # Files that also appear at the top of the study directory under the same names.
    public: list[str] = []


class Manifest(BaseModel):
    format_version: int = FORMAT_VERSION
    settings: dict[str, Any] = {}
    # Finished stages, which a rerun builds on.
    working: dict[str, Output] = {}
    # What readers see: `working` as it stood when a command last ended.
    published: dict[str, Output] = {}
    # For each log file that has been loaded, a digest of it and one of the settings that it was read under.
    loaded: dict[str, str] = {}
    # The zone in which stored times were read; it cannot change afterwards.
    timezone: str | None = None
    simulated: bool = False
    salt: str = Field(default_factory=lambda: secrets.token_hex(16))
    forgotten: list[str] = []

    def record(self, stage: str, output: Output) -> None:
        self.working[stage] = output
        for later in _BUILT_ON.get(stage, ()):
            self.working.pop(later, None)
