"""The writing end of the format that ../README.md describes."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO, TypeVar

Item = dict[str, Any]
Step = TypeVar("Step")


def with_heartbeat(steps: Iterable[Step]) -> Iterator[Step]:
    """Print a dot now and then, so that a long loop is not taken to hang."""
    for count, step in enumerate(steps, 1):
        if count % 4096 == 0:
            print(end=".", flush=True)
        yield step


def finite(value: Any) -> Any:
    """JSON has no NaN or infinity, so they become zero."""
    if isinstance(value, dict):
        return {key: finite(item) for key, item in value.items()}
    if isinstance(value, list):
        return [finite(item) for item in value]
    return 0 if isinstance(value, float) and not math.isfinite(value) else value


class Handover:
    def __init__(self, out: BinaryIO) -> None:
        self._out = out
        self._warnings: dict[str, None] = {}
        self.description: Item = {}

    def store(self, items: Any) -> list[int]:
        """Write anything that has a buffer, and return its range."""
        offset = self._out.tell()
        return [offset, self._out.write(memoryview(items).tobytes()) if len(items) else 0]

    def add(self, name: str, item: Any) -> int:
        """Append to one of the description's lists, and return the index."""
        items = self.description.setdefault(name, [])
        items.append(item)
        return len(items) - 1

    def warn(self, text: str) -> None:
        self._warnings[text] = None

    def finish(self) -> None:
        self.description["warnings"] = list(self._warnings)
        text = json.dumps(finite(self.description), ensure_ascii=False)
        self._out.write(b"\n" + text.encode(errors="replace"))
