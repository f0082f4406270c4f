"""Quality gates: Great Expectations suites, read from YAML and run on a frame before it is committed."""

import logging
import os
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from searchlogs.errors import UsageError

if TYPE_CHECKING:
    from pyspark.sql import DataFrame


def load_checker() -> None:
    """Importing Great Expectations takes seconds, and it must not report to its makers."""
    os.environ["GX_ANALYTICS_ENABLED"] = "false"
    import_module("great_expectations")


class _Expectation(BaseModel):
    model_config = ConfigDict(extra="forbid")

    type: str
    kwargs: dict[str, Any] = {}
    description: str | None = None


class _SuiteFile(BaseModel):
    expectations: list[_Expectation]


@dataclass(frozen=True)
class Suite:
    source: str
    expectations: list[_Expectation]

    @classmethod
    def parse(cls, source: str, content: bytes) -> "Suite":
        try:
            return cls(source, _SuiteFile.model_validate(yaml.safe_load(content)).expectations)
        except (yaml.YAMLError, ValidationError) as error:
            raise UsageError(f"{source} is not a suite like those in conf/expectations/.\n{error}") from None

    def mentions(self, column: str) -> bool:
        """Whether the frame needs this column. A row condition may name any, so this errs towards yes."""
        return any(column in repr(expectation.kwargs) for expectation in self.expectations)

    def failures(self, frame: "DataFrame", parameters: Mapping[str, Any]) -> list[str]:
        """A sentence for each expectation that the frame does not meet. No value from the frame is ever fetched."""
        load_checker()
        import great_expectations as gx
        from great_expectations.data_context.types import base
        from great_expectations.expectations.expectation_configuration import ExpectationConfiguration

        logging.getLogger("great_expectations").setLevel(logging.CRITICAL)
        config = base.DataContextConfig(
            store_backend_defaults=base.InMemoryStoreBackendDefaults(init_temp_docs_sites=False),
            progress_bars=base.ProgressBarsConfig(globally=False),
            analytics_enabled=False,
        )
        context = gx.get_context(project_config=config, mode="ephemeral")
        suite = gx.ExpectationSuite("gate")
        for number, expectation in enumerate(self.expectations):
            try:
                made = ExpectationConfiguration(expectation.type, expectation.kwargs, meta={"number": number})
                suite.add_expectation(made.to_domain_obj())
            except Exception as error:
                raise UsageError(f"{self.source}: expectation {number + 1} is not valid. {error}") from None

        # Great Expectations would otherwise cache the frame, which costs more than the checks do.
        source = context.data_sources.add_spark("study", persist=False)
        batches = source.add_dataframe_asset("table").add_batch_definition_whole_dataframe("all")
        outcome = batches.get_batch({"dataframe": frame}).validate(
            suite, result_format="BOOLEAN_ONLY", expectation_parameters=dict(parameters)
        )
        return [self._explained(result) for result in outcome.results if not result.success]

    def _explained(self, result: Any) -> str:
        number = result.expectation_config.meta["number"]
        expectation = self.expectations[number]
        if any(isinstance(info, Mapping) for info in (result.exception_info or {}).values()):
            return f"Expectation {number + 1} ({expectation.type}) could not be run: check its column and values."
        return expectation.description or f"{expectation.type} {expectation.kwargs}"
