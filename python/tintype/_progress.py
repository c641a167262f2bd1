"""A line on standard error that tells how far long work has come."""

import sys
import time


class Progress:
    """It is rewritten in a terminal or a notebook, and printed now and then in a log. Short work shows nothing."""

    def __init__(self, views: int, is_shown: bool) -> None:
        self._views, self._is_shown = views, is_shown and sys.stderr is not None
        self._rewrites = self._is_shown and (sys.stderr.isatty() or "ipykernel" in sys.modules)
        self._start = time.monotonic()
        self._next = self._start + (1 if self._rewrites else 2)
        self._is_open = False

    def show(self, views_done: float | None) -> None:
        """`views_done` is None if it cannot be told."""
        now = time.monotonic()
        if not self._is_shown or now < self._next:
            return
        self._next = now + (0.2 if self._rewrites else 10)
        line = "Rendering" if self._views == 1 else f"Rendering {self._views:,} views"
        if views_done:
            seconds_left = (now - self._start) * (self._views / views_done - 1)
            line += f": {views_done / self._views:.0%}, {seconds_left:.0f} s left"
        self._is_open = self._rewrites
        print(
            f"\r{line:<50}" if self._rewrites else line, end="" if self._rewrites else "\n", file=sys.stderr, flush=True
        )

    def clear(self) -> None:
        if self._is_open:
            print(f"\r{'':<50}\r", end="", file=sys.stderr, flush=True)
