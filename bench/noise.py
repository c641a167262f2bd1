#!/usr/bin/env python3
"""Measures how true Tintype's noise estimate is, and what adaptive sampling and layers gain and cost.

Every film is rendered twice with different seeds, and score.py gives its true noise once the pictures are scaled to a
mean luminance of 1. Prints Markdown and saves every figure as JSON. Needs numpy. Exits with 1 if something could not
be measured or an estimate is out by more than a factor of 1.5.
"""

import argparse
import json
import math
import sys
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from harness.corpus import PBRT_FORM, SCENES, Corpus
from harness.options import add_common_options
from harness.program import Pair, Program
from harness.report import Column, Report, Row
from harness.scoring import BLOCK, Floats, Scorer
from harness.workload import SEEDS, Workload

LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
WORST_FACTOR = 1.5

# The share of a scene's samples, and the options that make the film.
FILMS: dict[str, tuple[float, list[str]]] = {
    "early": (1 / 16, []),
    "whole": (1, []),
    "shard": (1, ["--shard", "3/7"]),
    "adaptive": (1 / 2, ["--adaptive"]),
}


@dataclass(frozen=True)
class ScoredPair(Pair):
    noise: float  # in percent, as the program reports it


@dataclass(frozen=True)
class Bench:
    program: Program
    scorer: Scorer
    workloads: dict[str, Workload]
    jobs: int

    def render_pair(self, work: Workload, *options: str) -> ScoredPair:
        results, images = [], []
        with tempfile.TemporaryDirectory() as folder:
            program = replace(self.program, picture=Path(folder) / "picture.pfm")
            if "--shard" in options:  # a shard has to be saved in a form that can be merged
                options += ("-o", str(program.picture.with_suffix(".exr")))
            for seed in SEEDS:
                limits = ["--spp", str(work.spp), "--seed", str(seed)]
                results.append(program.run("render", *program.render_arguments(work), *limits, *options))
                images.append(self.scorer.read(program.picture))
        level = mean_luminance(images)
        return ScoredPair(images, results, 100 * math.sqrt(self.scorer.noise(*(image / level for image in images))))


def mean_luminance(images: Sequence[Floats]) -> float:
    return float(np.mean([image @ LUMINANCE for image in images]))


def truth_of(pair: ScoredPair) -> float:
    """The estimate over the true noise."""
    return pair.mean("noise_percent") / pair.noise


def require_truth(report: Report, ratios: list[float]) -> None:
    report.at_most("Worst factor of the estimate", max(max(ratios), 1 / min(ratios)), WORST_FACTOR)


def measure_truth(bench: Bench, report: Report) -> None:
    """Nothing here is timed, so renders run side by side."""

    def measure(scene: str, sampler: str) -> Row:
        row: Row = {"scene": scene, "sampler": sampler}
        work = bench.workloads[scene]
        for film, (share, options) in FILMS.items():
            pair = bench.render_pair(replace(work, spp=max(2, int(work.spp * share))), "--sampler", sampler, *options)
            row |= {film: truth_of(pair), f"{film}_percent": pair.noise}
        return row

    columns = [Column("scene", "Scene"), Column("sampler", "Sampler"), Column("whole_percent", "Noise, %", ".2f")]
    rows = report.table("films", columns + [Column(film, film.capitalize(), ".2f") for film in FILMS])
    with ThreadPoolExecutor(bench.jobs) as pool:
        started = [pool.submit(measure, scene, name) for scene in bench.workloads for name in ("sobol", "philox")]
        rows += [future.result() for future in started]
    require_truth(report, [row[film] for row in rows for film in FILMS])


def bias_between(bench: Bench, uniform: ScoredPair, adaptive: ScoredPair) -> Row:
    """In percent. The blocks' figures are relative to each block's own level, so that dark parts count too."""
    level = mean_luminance(uniform.images)
    ours, theirs = ([bench.scorer.shrink(i, BLOCK) @ LUMINANCE / level for i in p.images] for p in (adaptive, uniform))
    scale = np.sqrt(((sum(ours) + sum(theirs)) / 4) ** 2 + 0.01)
    shifts = [(a - b) / scale for a, b in zip(ours, theirs, strict=True)]
    shift = (shifts[0] + shifts[1]) / 2
    return {
        "brightness": 100 * (mean_luminance(adaptive.images) / level - 1),
        "block_bias": 100 * float(shift.mean()),
        "block_bias_error": 100 * float(np.std(shifts[0] - shifts[1]) / 2 / math.sqrt(shift.size)),
        # The seeds' noise is independent, so only what they share is left in the mean of their product.
        "rms_bias": 100 * math.sqrt(max(0, float(np.mean(shifts[0] * shifts[1])))),
    }


def measure_adaptive(bench: Bench, report: Report) -> None:
    columns = [
        Column("scene", "Scene"),
        Column("uniform_percent", "Noise, %", ".2f"),
        Column("adaptive_percent", "Adaptive, %", ".2f"),
        Column("rays", "Rays", ".2f"),
        Column("time", "Time", ".2f"),
        Column("gain", "Gain", ".2f"),
        Column("brightness", "Brightness, %", "+.3f"),
        Column("block_bias", "Blocks' mean, %", "+.3f"),
        Column("block_bias_error", "Its standard error", ".3f"),
        Column("rms_bias", "Blocks' RMS, %", ".2f"),
    ]
    rows = report.table("scenes", columns)
    for scene, work in bench.workloads.items():
        uniform, adaptive = bench.render_pair(work), bench.render_pair(work, "--adaptive")
        time = adaptive.mean("render_seconds") / uniform.mean("render_seconds")
        row: Row = {"scene": scene, "uniform_percent": uniform.noise, "adaptive_percent": adaptive.noise, "time": time}
        row |= {"gain": (uniform.noise / adaptive.noise) ** 2 / time, "truth": [truth_of(uniform), truth_of(adaptive)]}
        row |= {"rays": adaptive.mean("rays") / uniform.mean("rays"), "runs": [uniform.results, adaptive.results]}
        rows.append(row | bias_between(bench, uniform, adaptive))
    require_truth(report, [ratio for row in rows for ratio in row["truth"]])
    report.note("The gain is the time to equal noise without `--adaptive` over that with it, at equal samples.")


def measure_layers(bench: Bench, report: Report) -> None:
    work = bench.workloads.get("kitchen") or next(iter(bench.workloads.values()))
    program = replace(bench.program, picture=bench.program.picture.with_suffix(".exr"))

    def seconds(*options: str) -> float:
        result = program.run("render", *program.render_arguments(work), "--spp", str(work.spp), *options)
        return float(result["render_seconds"])

    plain = seconds()
    rows = report.table(
        "layers", [Column("layers", f"Layers of {work.file.parent.name}"), Column("time", "Time", ".3f")]
    )
    rows += [
        {"layers": layers, "time": seconds("--layers", layers) / plain} for layers in ("variance", "albedo,normal")
    ]


SECTIONS: dict[str, tuple[str, Callable[[Bench, Report], None]]] = {
    "truth": ("The estimate over the true noise", measure_truth),
    "adaptive": ("Adaptive sampling", measure_adaptive),
    "layers": ("The cost of layers", measure_layers),
}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    add = parser.add_argument
    add("--only", nargs="+", default=list(SECTIONS), choices=SECTIONS, metavar="SECTION", help="which, in order")
    add("--scenes", nargs="+", default=SCENES, choices=SCENES, metavar="NAME", help="which")
    add("--scale", type=float, default=1, choices=[1, 0.5, 0.25, 0.125], help="of widths and heights")
    add("--spp", type=int, default=256, help="samples a pixel")
    add("--jobs", type=int, default=6, help="renders at a time, in the section truth")
    add_common_options(parser, "noise.json")
    return parser.parse_args()


def set_up(options: argparse.Namespace, scratch: Path) -> Bench:
    settings = json.loads((options.scoring / "pbrt-h100.json").read_text())
    corpus = Corpus(options.data, scratch)
    workloads = {}
    for scene in options.scenes:
        work = Workload.as_timed_in_pbrt(corpus.file_of(scene, PBRT_FORM), settings[scene], options.spp)
        workloads[scene] = work.scaled(options.scale)
    options.json.parent.mkdir(parents=True, exist_ok=True)
    program = Program(options.program.resolve(), options.device, scratch / "picture.pfm", options.timeout)
    return Bench(program, Scorer(options.scoring / "score.py"), workloads, options.jobs)


def main() -> int:
    options = parse_options()
    figures: dict[str, Row] = {}
    failed = False
    with tempfile.TemporaryDirectory() as scratch:
        try:
            bench = set_up(options, Path(scratch))
        except OSError as error:
            sys.exit(f"{error}; see --help for --scoring and --data")
        for name in options.only:
            title, measure = SECTIONS[name]
            report = Report(title)
            with report.attempt(name):
                measure(bench, report)
            print(report.markdown(), flush=True)
            figures[name] = report.figures()
            options.json.write_text(json.dumps(figures, indent=1) + "\n")
            failed = failed or bool(report.failures) or not all(target["met"] for target in report.targets)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
