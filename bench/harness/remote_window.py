"""Reads the viewer's title and moves its mouse, with xdotool. Needs no window manager."""

import itertools
import re
import subprocess
import time

from harness.program import Process

POLL_SECONDS = 0.02
MOVE_SECONDS = 0.002  # a frame counts only if the view is new, so the mouse must outrun the renderer
SWAY = 8  # pixels to either side: the view stays the one being measured


def xdotool(*arguments: str) -> str:
    """Empty if it fails, as it does while there is no window."""
    return subprocess.run(["xdotool", *arguments], capture_output=True, text=True, timeout=30, check=False).stdout


class RemoteWindow:
    def __init__(self, owner: Process) -> None:
        self._owner = owner
        self._id = ""

    def spp(self) -> int:
        """As the title shows it: zero while loading, and for a preview."""
        if not self._id:
            self._id = xdotool("search", "--onlyvisible", "--limit", "1", "--pid", str(self._owner.pid)).strip()
        match = re.search(r"(\d+) spp", xdotool("getwindowname", self._id)) if self._id else None
        return int(match[1]) if match else 0

    def wait_for_picture(self, timeout: float) -> None:
        """Also returns if the program ends."""
        deadline = time.monotonic() + timeout
        while self._owner.poll() is None and self.spp() == 0:
            if time.monotonic() > deadline:
                raise RuntimeError(f"the viewer showed no picture in {timeout:g} s")
            time.sleep(5 * POLL_SECONDS)

    def watch(self, seconds: float) -> dict[int, float]:
        """When each count of samples first appeared, but for the one that was there already."""
        seen: dict[int, float] = {}
        first, deadline = self.spp(), time.monotonic() + seconds
        while time.monotonic() < deadline:
            if (spp := self.spp()) > first:
                seen.setdefault(spp, time.monotonic())
            time.sleep(POLL_SECONDS)
        return seen

    def sway(self, seconds: float) -> None:
        """Drags from side to side, a pixel at a time, and lets go where it began."""
        geometry = dict(line.split("=") for line in xdotool("getwindowgeometry", "--shell", self._id).split())
        x = int(geometry["X"]) + int(geometry["WIDTH"]) * 2 // 5  # clear of the panel
        y = int(geometry["Y"]) + int(geometry["HEIGHT"]) // 2
        cycle = [*range(1, SWAY), *range(SWAY, -SWAY, -1), *range(-SWAY, 1)]
        offsets = cycle * round(seconds / MOVE_SECONDS / len(cycle))
        moves = (["mousemove", str(x + offset), str(y), "sleep", str(MOVE_SECONDS)] for offset in offsets)

        xdotool("windowfocus", self._id)
        xdotool("mousemove", str(x), str(y), "sleep", "0.3")
        before = self.spp()
        try:
            xdotool("mousedown", "1", *itertools.chain.from_iterable(moves))
            if self.spp() > before:
                raise RuntimeError("dragging did not move the camera")
        finally:
            xdotool("mouseup", "1")
