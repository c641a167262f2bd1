"""What a renderer is asked to do."""

from dataclasses import dataclass, replace
from pathlib import Path

SEEDS = (1, 2)


@dataclass(frozen=True)
class Workload:
    """Always rendered with a box filter, so that neighbouring pixels share no noise."""

    file: Path
    width: int
    height: int
    max_bounces: int
    spp: int

    @property
    def pixels(self) -> int:
        return self.width * self.height

    @property
    def resolution(self) -> str:
        return f"{self.width}x{self.height}"

    def scaled(self, scale: float) -> "Workload":
        return replace(self, width=round(self.width * scale), height=round(self.height * scale))
