"""Every table of the report, for the page and as CSV."""

import csv
import io
import re

from searchlogs.evaluation.scored import Json
from searchlogs.report.cohort_tables import cohort_tables
from searchlogs.report.disclosure import without_small_leads
from searchlogs.report.model_tables import model_tables
from searchlogs.report.run_tables import run_tables
from searchlogs.report.subgroup_tables import subgroup_tables
from searchlogs.report.table import Table

# Where the list separator is a semicolon, a spreadsheet starts a new cell at one, and at a line break.
_BEFORE_FORMULA = re.compile(r'(?:^|(?<=[;\t\r\n]))(?=[ "]*+[=+\-@＝＋－＠])')
_NEGATIVE_NUMBER = re.compile(r"-[0-9,.]+")


def build_tables(metrics: Json) -> dict[str, Table]:
    builders = (cohort_tables, model_tables, subgroup_tables, run_tables)
    shareable = without_small_leads(metrics)
    return {table.name: table for build in builders for table in build(shareable)}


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
    return cell if _NEGATIVE_NUMBER.fullmatch(cell) else _BEFORE_FORMULA.sub("'", cell)
