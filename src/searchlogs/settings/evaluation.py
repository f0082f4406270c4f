"""What is measured."""

from typing import Annotated

from pydantic import Field, field_validator

from searchlogs.settings.section import Section

Rate = Annotated[float, Field(gt=0, lt=1)]


class EvaluationSettings(Section):
    fprs: tuple[Rate, ...] = Field((0.00001, 0.0001, 0.001, 0.01, 0.1), min_length=1, max_length=20)
    # None stands for the study's own, where it has one.
    prevalence: Rate | None = None

    @field_validator("fprs", mode="before")
    @classmethod
    def _accept_one_rate(cls, fprs: object) -> object:
        return (fprs,) if isinstance(fprs, int | float | str) else fprs

    @field_validator("fprs")
    @classmethod
    def _strictest_first(cls, fprs: tuple[float, ...]) -> tuple[float, ...]:
        return tuple(sorted(set(fprs)))
