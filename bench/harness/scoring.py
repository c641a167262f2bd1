"""A typed face for score.py, which defines the figures for every renderer, and the limits on those figures."""

import importlib.util
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]  # height x width x 3, top row first

BLOCK = 8  # pictures are compared on squares of this many pixels a side


@dataclass(frozen=True)
class Score:
    brightness: float  # ours over theirs
    error: float
    cast: float


class Scorer:
    def __init__(self, script: Path) -> None:
        spec = importlib.util.spec_from_file_location(script.stem, script)
        if spec is None or spec.loader is None or not script.is_file():
            raise FileNotFoundError(f"there is no {script}")
        self._script = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(self._script)

    def read(self, file: Path) -> Floats:
        return np.asarray(self._script.read_pfm(str(file)))

    def shrink(self, image: Floats, factor: int) -> Floats:
        return np.asarray(self._script.shrink(image, factor))

    def noise(self, first: Floats, second: Floats) -> float:
        """The relative variance of either of two renders that differ only in their seed."""
        return float(self._script.noise(first, second))

    def noise_with_fireflies(self, first: Floats, second: Floats) -> float:
        """With the worst 0.1% of pixels, which `noise` leaves out."""
        return float(self._script.noise(first, second, keep=1))

    def steady_noise(self, first: Floats, second: Floats) -> float:
        """Without the worst 1% of pixels. In a small picture, edges and fireflies would otherwise decide a ranking."""
        return float(self._script.noise(first, second, keep=0.99))

    def score(self, image: Floats, reference: Floats) -> Score:
        """The size of `image` is a whole multiple of the reference's."""
        brightness, error = self._script.bias(image, reference)
        return Score(brightness, error, self._script.colour_cast(image, reference))


def agrees_with_pbrt(score: Score, scene: str) -> bool:
    limit = 0.09 if scene == "veach-ajar" else 0.06  # its reference is noisier
    return abs(score.brightness - 1) <= 0.03 and score.error < limit and score.cast < 0.015


def agrees_with_mitsuba(score: Score, between_its_seeds: Score) -> bool:
    return abs(score.brightness - 1) <= 0.01 and score.error <= between_its_seeds.error + 0.02


def agrees_with_cycles(score: Score, between_its_seeds: Score) -> bool:
    return agrees_with_mitsuba(score, between_its_seeds) and score.cast < 0.015
