"""Runs the tintype program and reads its JSON."""

import json
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.cost import Cost
from harness.scoring import Floats, Scorer
from harness.workload import SEEDS, Workload

Result = dict[str, Any]  # as docs/command-line.md lists it
Process = subprocess.Popen[str]


@dataclass(frozen=True)
class Pair:
    """Two renders that differ only in their seed."""

    images: list[Floats]
    results: list[Result]

    def mean(self, key: str) -> float:
        return float(sum(result[key] for result in self.results) / len(self.results))

    @property
    def mean_image(self) -> Floats:
        return (self.images[0] + self.images[1]) / 2

    def cost(self, scorer: Scorer) -> Cost:
        return Cost.of(self.images, self.mean("render_seconds"), scorer)


@dataclass(frozen=True)
class Program:
    file: Path
    device: str
    picture: Path  # where renders are saved
    timeout: float  # in seconds, for one process
    tracer: str | None = None  # with none, the option is not given, so a program that lacks it can be measured

    def view_arguments(self, work: Workload) -> list[str]:
        arguments = [str(work.file), "--device", self.device, "--resolution", work.resolution]
        arguments += ["--tracer", self.tracer] if self.tracer else []
        return [*arguments, "--max-bounces", str(work.max_bounces), "--filter", "box"]

    def render_arguments(self, work: Workload) -> list[str]:
        """With no limit on samples or time: the caller adds one."""
        return [*self.view_arguments(work), "-o", str(self.picture)]

    @contextmanager
    def start(self, *arguments: str) -> Iterator[Process]:
        """The process does not outlive the block."""
        command = [str(self.file), *arguments, "--quiet", "--json"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
            try:
                yield process
            finally:
                process.kill()

    def finish(self, process: Process, expected_code: int = 0) -> Result:
        output, errors = process.communicate(timeout=self.timeout)
        if process.returncode != expected_code:
            last_words = " ".join(errors.splitlines()[-3:])
            raise RuntimeError(f"{self.file.name} ended with code {process.returncode}: {last_words}")
        return dict(json.loads(output))

    def run(self, *arguments: str) -> Result:
        """Adds `process_seconds`, from start to exit."""
        started = time.perf_counter()
        with self.start(*arguments) as process:
            return self.finish(process) | {"process_seconds": time.perf_counter() - started}

    def find_device(self) -> Result:
        """A tiny render, for its `device` and `device_name`."""
        size = ["--resolution", "16x16", "--spp", "1"]
        return self.run("render", "--device", self.device, *size, "-o", str(self.picture))

    def render(self, work: Workload, seed: int = 0, *options: str) -> Result:
        return self.run("render", *self.render_arguments(work), "--spp", str(work.spp), "--seed", str(seed), *options)

    def render_pairs(self, work: Workload, scorer: Scorer, *choices: Sequence[str]) -> list[Pair]:
        """One for each choice of options. They take turns, so that a machine that slows down favours none."""
        pairs = [Pair([], []) for _ in choices]
        turns = list(zip(pairs, choices, strict=True))
        for seed in SEEDS:
            for pair, options in turns:
                pair.results.append(self.render(work, seed, *options))
                pair.images.append(scorer.read(self.picture))
            turns.reverse()
        return pairs

    def render_pair(self, work: Workload, scorer: Scorer, *options: str) -> Pair:
        return self.render_pairs(work, scorer, options)[0]
