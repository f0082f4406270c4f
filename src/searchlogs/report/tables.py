"""Every table of the report, for the page and as CSV."""

import csv
import io
import re

from searchlogs.evaluation.scored import Json
from searchlogs.report.cohort_tables import cohort_tables
from searchlogs.report.model_tables import model_tables
from searchlogs.report.run_tables import run_tables
from searchlogs.report.subgroup_tables import subgroup_tables
from searchlogs.report.table import Table

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")
_NEGATIVE_NUMBER = re.compile(r"-[\d,.]+")


def build_tables(metrics: Json) -> dict[str, Table]:
    builders = (cohort_tables, model_tables, subgroup_tables, run_tables)
    return {table.name: table for build in builders for table in build(metrics)}


def report_tables(metrics: Json) -> dict[str, str]:
    """File name to CSV text, cell for cell what the page shows."""
    return {f"{name}.csv": _as_csv(table) for name, table in build_tables(metrics).items()}


def _as_csv(table: Table) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    for row in (table.columns, *table.rows):
        writer.writerow([*map(_inert, row), *[""] * (len(table.columns) - len(row))])
    return text.getvalue()


def _inert(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) and not _NEGATIVE_NUMBER.fullmatch(cell) else cell
