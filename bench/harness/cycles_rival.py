"""Cycles on one scene and device, by way of the scoring folder's scripts. What they make is kept and used again."""

import hashlib
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

from harness.cost import Cost
from harness.scoring import Floats, Scorer
from harness.workload import SEEDS, Workload

GPU_DEVICES = ["CUDA", "OPTIX"]


class CyclesTimeoutError(RuntimeError):
    pass


@dataclass(frozen=True)
class Rival:
    device: str
    times: dict[str, Any]  # as render.py prints them, with the version
    images: list[Floats]
    cost: Cost
    reused: bool


def fingerprint(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:12]


def run_script(python: str, script: Path, arguments: Sequence[object], timeout: float) -> str:
    """Returns its standard output."""
    command = [python, str(script), *map(str, arguments)]
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=timeout, check=False)
    except subprocess.TimeoutExpired:
        raise CyclesTimeoutError(f"{script.name} took more than {timeout:g} s; raise --cycles-timeout") from None
    if done.returncode != 0:
        last_words = " ".join(done.stderr.splitlines()[-3:])
        hint = "; name a Python that has it with --cycles-python" if "No module named 'bpy'" in last_words else ""
        raise RuntimeError(f"{script.name} ended with code {done.returncode}: {last_words}{hint}")
    return done.stdout


@dataclass(frozen=True)
class Cycles:
    scripts: Path  # the folder of to_gltf.py and render.py
    python: str  # one that has bpy
    gpu_devices: list[str]
    kept: Path
    timeout: float  # in seconds, for one process, which loads a scene, compiles kernels and renders four times

    def gltf_of(self, scene: str, pbrt_file: Path) -> Path:
        script = self.scripts / "to_gltf.py"
        folder = self.kept / f"{scene}-{fingerprint(script.read_bytes(), pbrt_file.read_bytes())}"
        if not folder.exists():
            with self._filling(folder) as draft:
                run_script(sys.executable, script, [pbrt_file, draft / f"{scene}.glb"], self.timeout)
        return folder / f"{scene}.glb"

    def rival(self, work: Workload, device: str, gpu_or_cpu: str, scorer: Scorer) -> Rival:
        """Renders unless the same was rendered before on the same hardware, which `gpu_or_cpu` names."""
        script = self.scripts / "render.py"
        hardware = f"{gpu_or_cpu} {len(os.sched_getaffinity(0))}" if device == "CPU" else gpu_or_cpu
        inputs = fingerprint(script.read_bytes(), work.file.read_bytes(), hardware.encode())
        folder = self.kept / f"{work.file.stem}-{device}-{work.resolution}-{work.spp}-{work.max_bounces}-{inputs}"
        if not (reused := folder.exists()):
            with self._filling(folder) as draft:
                (draft / "times.json").write_text(self._render(script, work, device, draft / "seed") + "\n")

        times = json.loads((folder / "times.json").read_text())
        images = [scorer.read(folder / f"seed-{seed}.pfm") for seed in SEEDS]
        return Rival(device, times, images, Cost.of(images, mean(times["seconds"]), scorer), reused)

    def _render(self, script: Path, work: Workload, device: str, stem: Path) -> str:
        """Returns the line of JSON among Blender's messages."""
        if work.spp < 2:
            raise RuntimeError("Cycles is timed against a render of one sample; raise --spp")
        arguments = [work.file, work.resolution, work.spp, work.max_bounces, device, stem]
        output = run_script(self.python, script, arguments, self.timeout)
        lines = [line for line in output.splitlines() if line.startswith("{")]
        if not lines:
            raise RuntimeError(f"{script.name} printed no times")
        if min(json.loads(lines[-1])["seconds"]) <= 0:
            raise RuntimeError("Cycles' render was too short to time; raise --spp or --scale")
        for duplicate in stem.parent.glob("*.exr"):
            duplicate.unlink()
        return lines[-1]

    @contextmanager
    def _filling(self, folder: Path) -> Iterator[Path]:
        """The folder takes its name only once it is complete, so that nothing half made is used again."""
        self.kept.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.kept) as parent:
            draft = Path(parent) / folder.name
            draft.mkdir()
            yield draft
            draft.rename(folder)
