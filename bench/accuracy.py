#!/usr/bin/env python3
"""Measures how closely Tintype agrees with pbrt-v4 and Mitsuba 3 on the benchmark scenes.

Prints a Markdown table for each, and writes a picture of each scene: ours, theirs and the error. Every render uses a
box filter and is scored on blocks of 8x8 of the scene's own pixels. A pbrt scene is compared with its
reference-pbrt.pfm. A Mitsuba scene is compared with one of two renders by Mitsuba, and their distance from each other
shows how much of an error is noise. Needs numpy and pillow, and mitsuba for its scenes. Exits with 1 if a limit is missed.
"""

import argparse
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from harness.corpus import SCENES, Corpus
from harness.mitsuba_render import set_box_film
from harness.scoring import BLOCK, Floats, Scorer, agrees_with_mitsuba, agrees_with_pbrt
from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
FULL_SCALE_ERROR = 0.25  # pure red or blue in a picture


@dataclass(frozen=True)
class Options:
    data: Path
    scorer: Path
    program: Path
    output: Path
    device: str
    variant: str
    pbrt_spp: int
    mitsuba_spp: int
    shrink: int
    scenes: list[str]
    formats: list[str]


@dataclass(frozen=True)
class Row:
    cells: list[str]
    passed: bool


def with_box_film(scene_file: Path, width: int, height: int) -> str:
    """The scene's XML with another film."""
    scene = ElementTree.parse(scene_file).getroot()
    set_box_film(scene, width, height)
    return ElementTree.tostring(scene, encoding="unicode")


def render_with_mitsuba(scene_file: Path, width: int, height: int, spp: int, variant: str) -> list[Floats]:
    """Two independent renders."""
    import mitsuba as mi  # here, so that the pbrt scenes need no Mitsuba

    mi.set_variant(variant)
    mi.file_resolver().prepend(str(scene_file.parent))
    scene = mi.load_string(with_box_film(scene_file, width, height))
    passes = -(-spp // 512)  # its film sums in single precision
    seeds = [range(first, first + passes) for first in (0, passes)]
    return [
        np.mean([np.array(mi.render(scene, spp=spp // passes, seed=seed), np.float64) for seed in group], axis=0)
        for group in seeds
    ]


def write_picture(file: Path, ours: Floats, theirs: Floats, error: Floats) -> None:
    """The error is grey at zero, red where ours is brighter and blue where it is darker."""
    exposure = 0.25 / (theirs @ LUMINANCE).clip(max=1).mean()
    signed = (error / FULL_SCALE_ERROR).clip(-1, 1)
    panels = [(exposure * image).clip(0, 1) ** (1 / 2.2) for image in (ours, theirs)]
    panels.append(0.5 + 0.5 * np.dstack([signed, -abs(signed), -signed]))

    height, width = ours.shape[:2]
    picture = Image.new("RGB", (3 * width, height))
    for i, panel in enumerate(panels):
        pixels = Image.fromarray(np.round(255 * panel).astype(np.uint8))
        picture.paste(pixels.resize((width, height), Image.Resampling.NEAREST), (i * width, 0))
    picture.save(file, quality=85)


class Bench:
    def __init__(self, options: Options, scratch: Path) -> None:
        self.options = options
        self.scratch = scratch
        self.scorer = Scorer(options.scorer)
        self.corpus = Corpus([options.data], scratch)

    def size_of(self, folder: Path) -> tuple[int, int]:
        height, width = self.scorer.read(folder / "reference-pbrt.pfm").shape[:2]
        return width * BLOCK // self.options.shrink, height * BLOCK // self.options.shrink

    def blocks(self, render: Floats) -> Floats:
        return self.scorer.shrink(render, BLOCK // self.options.shrink)

    def render(self, scene_file: Path, spp: int) -> Floats:
        width, height = self.size_of(scene_file.parent)
        output = self.scratch / "ours.pfm"
        command = [str(self.options.program), "render", str(scene_file), "-o", str(output), "--quiet"]
        command += ["--resolution", f"{width}x{height}", "--spp", str(spp), "--filter", "box"]
        subprocess.run([*command, "--device", self.options.device], check=True)
        return self.scorer.read(output)

    def draw(self, name: str, ours: Floats, theirs: Floats, reference: Floats) -> None:
        error = ((self.blocks(ours) - reference) @ LUMINANCE) / (reference @ LUMINANCE + 0.01)
        write_picture(self.options.output / f"{name}.jpg", ours, theirs, error)

    def against_pbrt(self, scene: str, file: Path) -> Row:
        reference = self.scorer.read(file.parent / "reference-pbrt.pfm")
        ours = self.render(file, self.options.pbrt_spp)
        self.draw(f"{scene}-pbrt", ours, reference, reference)

        score = self.scorer.score(ours, reference)
        passed = agrees_with_pbrt(score, scene)
        return Row([scene, f"{score.brightness:.4f}", f"{score.error:.4f}", f"{score.cast:.4f}"], passed)

    def against_mitsuba(self, scene: str, file: Path) -> Row:
        spp = self.options.mitsuba_spp
        first, second = render_with_mitsuba(file, *self.size_of(file.parent), spp, self.options.variant)
        reference = self.blocks(first)
        ours = self.render(file, spp)
        self.draw(f"{scene}-mitsuba", ours, first, reference)

        score, noise = self.scorer.score(ours, reference), self.scorer.score(second, reference)
        passed = agrees_with_mitsuba(score, noise)
        figures = [score.brightness, noise.brightness, score.error, noise.error, score.cast]
        return Row([scene, *(f"{figure:.4f}" for figure in figures)], passed)

    def print_table(self, form: str) -> bool:
        """Row by row, so that a run that is cut short still has results. Returns whether every scene passed."""
        if form == "pbrt":
            name, measure = "scene-v4.pbrt", self.against_pbrt
            heading = ["Against pbrt-v4", "Brightness", "Error", "Colour cast"]
        else:
            name, measure = "scene.xml", self.against_mitsuba
            heading = [
                "Against Mitsuba 3",
                "Brightness",
                "Between its seeds",
                "Error",
                "Between its seeds",
                "Colour cast",
            ]
        print_row([*heading, "Within limits"])
        print_row(["---"] * (len(heading) + 1))

        passed = True
        for scene in self.options.scenes:
            file = self.corpus.file_of(scene, name)
            if file.exists():
                row = measure(scene, file)
                print_row([*row.cells, "yes" if row.passed else "**no**"])
                passed &= row.passed
        print()
        return passed


def print_row(cells: list[str]) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def parse_options() -> Options:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    add = parser.add_argument
    add(
        "--data",
        type=Path,
        default=ROOT.parent / "shared/data/scenes",
        help="holds NAME.tar.xz or NAME/ for each scene",
    )
    add(
        "--scorer", type=Path, default=ROOT.parent / "shared/bench/score.py", help="the script that defines the figures"
    )
    add("--program", type=Path, default=ROOT / "build/tintype", help="the Tintype to measure")
    add("--output", type=Path, default=ROOT / "build/accuracy", help="the folder for the pictures")
    add("--device", default="auto", help="Tintype's")
    add("--variant", default="scalar_rgb", help="Mitsuba's; cuda_ad_rgb uses the GPU")
    add("--pbrt-spp", type=int, default=16384, help="samples a pixel for the pbrt scenes")
    add("--mitsuba-spp", type=int, default=1024, help="samples a pixel for the Mitsuba scenes, on both sides")
    add("--shrink", type=int, default=4, choices=[1, 2, 4, 8], help="divides each scene's width and height")
    add("--scenes", nargs="+", default=SCENES, metavar="NAME", help="which to render")
    add("--formats", nargs="+", default=["pbrt", "mitsuba"], choices=["pbrt", "mitsuba"], help="which forms of them")
    return Options(**vars(parser.parse_args()))


def main() -> int:
    options = parse_options()
    options.output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        try:
            bench = Bench(options, Path(scratch))
            results = [bench.print_table(form) for form in options.formats]
        except FileNotFoundError as error:
            sys.exit(str(error))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
