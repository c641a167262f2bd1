"""Gathers a section's figures, to be shown as Markdown and saved as JSON."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

MEBIBYTE = 2**20
GIBIBYTE = 2**30

Row = dict[str, Any]


@dataclass(frozen=True)
class Column:
    key: str
    heading: str
    style: str = ""  # a format specification
    unit: float = 1  # the figure is shown as a multiple of this

    def cell(self, row: Row) -> str:
        value = row.get(self.key)
        if value is None:
            return ""
        if isinstance(value, bool):
            return "yes" if value else "**no**"
        return format(value if self.unit == 1 else value / self.unit, self.style)


TARGET_COLUMNS = [
    Column("name", "Target"),
    Column("value", "Measured", ".4g"),
    Column("at_least", "At least", ".4g"),
    Column("at_most", "At most", ".4g"),
    Column("met", "Met"),
]


def markdown_table(columns: list[Column], rows: list[Row]) -> str:
    """Leaves out the columns that no row fills."""
    shown = [column for column in columns if any(column.cell(row) for row in rows)]
    lines = [[column.heading for column in shown], ["---"] * len(shown)]
    lines += [[column.cell(row) for column in shown] for row in rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


@dataclass
class Report:
    title: str
    tables: dict[str, tuple[list[Column], list[Row]]] = field(default_factory=dict)
    targets: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    def table(self, name: str, columns: list[Column]) -> list[Row]:
        """Returns the rows, to be appended to. Keys that have no column reach only the JSON."""
        return self.tables.setdefault(name, (columns, []))[1]

    def at_least(self, name: str, value: float, limit: float) -> None:
        self.targets.append({"name": name, "value": value, "at_least": limit, "met": value >= limit})

    def at_most(self, name: str, value: float, limit: float) -> None:
        self.targets.append({"name": name, "value": value, "at_most": limit, "met": value <= limit})

    def without_target(self, name: str, value: float) -> None:
        self.targets.append({"name": name, "value": value})

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def fail(self, what: str, why: str) -> None:
        self.failures.append(f"{what}: {why}")
        print(f"{self.title}: {self.failures[-1]}", file=sys.stderr, flush=True)

    @contextmanager
    def attempt(self, what: str) -> Iterator[None]:
        """Records whatever stops the block, and goes on after it."""
        try:
            yield
        except Exception as error:  # noqa: BLE001 (no failure may cost the other measurements)
            self.fail(what, describe(error))

    def markdown(self) -> str:
        tables = [*self.tables.values(), (TARGET_COLUMNS, self.targets)]
        parts = [f"## {self.title}", *(markdown_table(columns, rows) for columns, rows in tables if rows)]
        parts += [*self.notes, *(f"**Failed**, {failure}" for failure in self.failures)]
        return "\n\n".join(parts) + "\n"

    def figures(self) -> Row:
        tables = {name: rows for name, (_, rows) in self.tables.items()}
        return tables | {"targets": self.targets, "notes": self.notes, "failures": self.failures}


def describe(error: BaseException) -> str:
    text = " ".join(str(error).split())
    return text if text and isinstance(error, RuntimeError | OSError) else f"{type(error).__name__} {text}".strip()
