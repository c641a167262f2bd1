"""What a renderer is asked to do."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

SEEDS = (1, 2)


@dataclass(frozen=True)
class Workload:
    """Always rendered with a box filter, so that neighbouring pixels share no noise."""

    file: Path
    width: int
    height: int
    max_bounces: int
    spp: int

    @staticmethod
    def as_timed_in_pbrt(file: Path, settings: dict[str, Any], spp: int | None) -> "Workload":
        """With the size and the bounces of a scene's entry in pbrt-v4's figures."""
        width, height = map(int, settings["resolution"].split("x"))
        return Workload(file, width, height, settings["max_bounces"], spp or settings["spp"])

    @property
    def pixels(self) -> int:
        return self.width * self.height

    @property
    def resolution(self) -> str:
        return f"{self.width}x{self.height}"

    def scaled(self, scale: float) -> "Workload":
        return replace(self, width=round(self.width * scale), height=round(self.height * scale))
