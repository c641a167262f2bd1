"""From the start of the process to the first image: a whole render of the kitchen at one sample a pixel."""

from dataclasses import replace
from statistics import median

from harness.report import Column, Report
from harness.setup import Setup

RUNS = 3

COLUMNS = [
    Column("run", "Run"),
    Column("process_seconds", "Whole process, s", ".3f"),
    Column("load_seconds", "Loading", ".3f"),
    Column("render_seconds", "Rendering", ".3f"),
]


def run(setup: Setup, report: Report) -> None:
    work = replace(setup.workload("kitchen"), spp=1)
    rows = report.table("runs", COLUMNS)
    rows.extend({"run": index + 1, **setup.program.render(work)} for index in range(RUNS))
    report.at_most("Seconds to the first image, median", median(row["process_seconds"] for row in rows), 1)
    report.note(f"pbrt-v4 takes {setup.pbrt['kitchen']['seconds_to_first_image']} s.")
