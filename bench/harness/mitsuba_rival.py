"""Mitsuba 3 at its best on one scene: each sampler is tried on a small picture, and the cheapest is timed in full."""

import multiprocessing
import os
import signal
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from typing import TypeVar

from harness import mitsuba_render
from harness.cost import Cost
from harness.mitsuba_render import Render
from harness.report import describe
from harness.setup import Setup
from harness.workload import SEEDS, Workload

T = TypeVar("T")


class WorkerLostError(RuntimeError):
    pass


class Worker:
    """A process of its own. Dr.Jit aborts when a driver fails it, and gives back all its memory only at exit."""

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
        self._process_id = self._pool.submit(os.getpid)

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        try:
            return self._pool.submit(function, *arguments).result(self._timeout)
        except BrokenProcessPool:
            raise WorkerLostError("Mitsuba crashed; its last words are on standard error") from None
        except TimeoutError:
            os.kill(self._process_id.result(), signal.SIGKILL)
            raise WorkerLostError(f"Mitsuba took more than {self._timeout:g} s; raise --timeout") from None

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


@dataclass
class Trial:
    noise: float
    seconds: float = 0

    @property
    def cost(self) -> float:
        return self.noise * self.seconds


class Rival:
    """The steps are taken in the order written. Those named `time_` need the machine to themselves."""

    def __init__(self, setup: Setup, scene: str, variant: str, work: Workload, trial_scale: float) -> None:
        self.scene = scene
        self.variant = variant
        self.work = work
        self.trials: dict[str, Trial] = {}
        self.refused: dict[str, str] = {}  # why a sampler has no trial
        self.renders: list[Render] = []
        self.cost = Cost(seconds=0, noise=0)
        self._setup = setup
        self._trial_work = work.scaled(trial_scale)  # all the samples, since stratifying gains more the more there are
        self._worker = Worker(setup.program.timeout)

    def try_samplers(self) -> None:
        self._worker.call(mitsuba_render.load, self.variant, self.work.file)
        for sampler in self._setup.samplers:
            try:
                images = [self._render(self._trial_work, sampler, seed).image for seed in SEEDS]
                self.trials[sampler] = Trial(self._setup.scorer.steady_noise(*images))
            except WorkerLostError:
                raise
            except (RuntimeError, ValueError) as error:
                self.refused[sampler] = describe(error)
        if not self.trials:
            raise RuntimeError(f"no sampler worked: {self.refused}")

    def time_samplers(self) -> None:
        for sampler, trial in self.trials.items():
            trial.seconds = self._render(self._trial_work, sampler, SEEDS[0]).seconds

    def warm_up(self) -> None:
        """Compiles the kernel for the full size, and makes the first of the two pictures."""
        self.renders.append(self._render(self.work, self.sampler, SEEDS[0]))

    def time_in_full(self) -> None:
        self.renders.append(self._render(self.work, self.sampler, SEEDS[1]))
        self.cost = Cost.of([render.image for render in self.renders], self.renders[-1].seconds, self._setup.scorer)

    def close(self) -> None:
        self._worker.close()

    @property
    def sampler(self) -> str:
        return min(self.trials, key=lambda sampler: self.trials[sampler].cost)

    def _render(self, work: Workload, sampler: str, seed: int) -> Render:
        return self._worker.call(mitsuba_render.render, self.variant, work, sampler, seed)
