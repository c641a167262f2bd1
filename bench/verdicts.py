#!/usr/bin/env python3
"""Counts the verdicts of `tintype compare` on renders that differ only by noise, and on some that are biased."""

import argparse
import itertools
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness.corpus import PBRT_FORM, SCENES, Corpus
from harness.program import Program
from harness.report import Column, Row, markdown_table

VERDICTS = ["identical", "noise", "undecided", "bias"]
Pairs = list[tuple[Path, Path]]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=Path("build/tintype"))
    parser.add_argument("--scenes", type=Path, required=True, help="holds each scene's folder or archive")
    parser.add_argument("--only", nargs="+", choices=SCENES, default=SCENES)
    parser.add_argument("--device", default="auto")
    parser.add_argument("--resolution", default="320x180")
    parser.add_argument("--spp", type=int, default=64, help="the reference has 32 times as many, and a draft 1/16")
    parser.add_argument("--jobs", type=int, default=4, help="processes at once")
    return parser.parse_args()


def render_cases(
    program: Program, scene: Path, options: argparse.Namespace, pool: ThreadPoolExecutor
) -> dict[str, Pairs]:
    """Each render has a seed of its own, and is saved as PFM too, which has no variance."""
    seeds = itertools.count()
    commands: list[list[str]] = []

    def render(spp: int, *more: str, bounces: int = 16) -> Path:
        seed = next(seeds)
        file = program.picture.with_name(f"{seed}.exr")
        command = ["render", str(scene), "--device", program.device, "--resolution", options.resolution]
        command += ["--spp", str(spp), "--seed", str(seed), "--max-bounces", str(bounces), *more]
        commands.append([*command, "-o", str(file), "-o", str(file.with_suffix(".pfm"))])
        return file

    reference = render(32 * options.spp)
    counts = [max(options.spp // 16, 2), options.spp]
    runs = [render(spp, "--sampler", sampler) for spp in counts for sampler in ("sobol", "sobol", "philox")]
    shallow, adaptive = render(options.spp, bounces=6), render(options.spp, "--adaptive")
    list(pool.map(lambda command: program.run(*command), commands))

    pairs = list(itertools.combinations([*runs, reference], 2))
    return {
        "Other seeds, counts and samplers": pairs,
        "The same, with no variance in the second": [(a, b.with_suffix(".pfm")) for a, b in pairs],
        "6 bounces against 16": [(shallow, reference)],
        "`--adaptive`": [(adaptive, reference)],
    }


def main() -> None:
    options = parse_arguments()
    tallies: dict[str, Counter[str]] = {}
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.jobs) as pool:
        program = Program(options.program, options.device, Path(scratch) / "picture.exr", timeout=3600)
        corpus = Corpus([options.scenes], Path(scratch))
        for scene in options.only:
            for case, pairs in render_cases(program, corpus.folder_of(scene) / PBRT_FORM, options, pool).items():
                results = pool.map(lambda pair: program.run("compare", *map(str, pair)), pairs)
                for (image, reference), result in zip(pairs, results, strict=True):
                    tallies.setdefault(case, Counter())[result["verdict"]] += 1
                    if result["verdict"] == "bias" or len(pairs) == 1:
                        ratio = f"brightness {result['brightness_ratio']:.4f}"
                        print(
                            f"{scene}, {case}, {image.name} and {reference.name}, {ratio}: {result['explanation']}",
                            flush=True,
                        )

    columns = [Column("case", "Renders"), *(Column(verdict, f"`{verdict}`") for verdict in VERDICTS)]
    rows: list[Row] = [{"case": case, **tally} for case, tally in tallies.items()]
    print("\n" + markdown_table(columns, rows))


if __name__ == "__main__":
    main()
