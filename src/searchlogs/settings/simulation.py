"""What a simulated log holds."""

from pathlib import Path

from pydantic import Field

from searchlogs.settings.section import Section


class SimulationSettings(Section):
    users: int = Field(4000, ge=1, le=99_999_999)
    seed: int = Field(0, ge=0)
    days: int = Field(540, ge=60, le=3650)
    events_per_user: float = Field(170, ge=5, le=5000, description="The mean, for ordinary searching.")
    activity_spread: float = Field(0.9, ge=0, le=2, description="The SD of the logarithm of users' activity.")
    symptom_share: float = Field(0.8, ge=0, le=1, description="The share of users who search for a symptom.")
    patient_share: float = Field(0.045, ge=0, le=0.25)
    busy_patients: bool = Field(True, description="Whether busy users are likelier to be patients.")
    signal: bool = Field(True, description="Whether patients show early signs.")
    signal_weeks: int | None = Field(
        None,
        ge=1,
        le=520,
        description="Confines every early sign to this many weeks before diagnosis, so age is not one.",
    )
    vocabulary: Path | None = Field(None, description="Background queries, one a line; may be gzipped.")
