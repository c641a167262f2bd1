"""Everything that a section of the speed benchmark is given."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from harness.corpus import PBRT_FORM, Corpus
from harness.cycles_rival import Cycles
from harness.program import Program
from harness.scoring import Scorer
from harness.workload import Workload


@dataclass(frozen=True)
class Setup:
    program: Program
    corpus: Corpus
    scorer: Scorer
    pbrt: dict[str, dict[str, Any]]  # pbrt-v4's settings and figures, by scene
    scenes: list[str]
    scale: float  # of width and height
    spp: int | None
    gpu_variant: str
    cpu_variants: list[str]
    samplers: list[str]
    cycles: Cycles
    baseline: dict[str, Any]  # the figures of an earlier run, by section; may be empty
    scratch: Path

    def workload(self, scene: str, form: str = PBRT_FORM) -> Workload:
        """What pbrt-v4 was timed on, less any reduction for a trial."""
        file = self.corpus.file_of(scene, form)
        return Workload.as_timed_in_pbrt(file, self.pbrt[scene], self.spp).scaled(self.scale)

    def full_hd(self, file: Path) -> Workload:
        return Workload(file, 1920, 1080, max_bounces=16, spp=1).scaled(self.scale)

    def full_hd_kitchen(self) -> Workload:
        return self.full_hd(self.corpus.folder_of("kitchen") / PBRT_FORM)

    def on_cpu(self) -> "Setup":
        """A sixty-fourth of the pixels. The samples stay, since their number decides what stratification is worth."""
        program = replace(self.program, device="cpu", tracer=None)
        return replace(self, program=program, scale=0.125)
