#!/usr/bin/env python3
"""Measures the Python package: many small views into tensors, and memory over many edits.

Prints Markdown, and saves every figure as JSON. The targets are for an H100. Needs the tintype package and torch, and
mitsuba for that section. Exits with 1 if something could not be measured.
"""

import argparse
import json
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import torch
from harness.mitsuba_views import MitsubaViews
from harness.options import ROOT, SHARED
from harness.report import MEBIBYTE, Column, Report

import tintype as tt

SIDE, SPP, FOV = 256, 16, 35
LAYERS = ["depth", "object"]
RUNS = 3

RATE_COLUMNS = [
    Column("way", "Way"),
    Column("milliseconds", "Milliseconds a view", ".3g"),
    Column("samples_per_second", "Million samples/s", ".4g", 1e6),
    Column("brightness", "Mean of the colour", ".3f"),
]
MEMORY_COLUMNS = [
    Column("renders", "Renders", ","),
    Column("host_bytes", "Host MiB", ".1f", MEBIBYTE),
    Column("gpu_bytes", "GPU MiB", ".1f", MEBIBYTE),
    Column("seconds", "Seconds", ".1f"),
]


def rough_ground(random: np.random.Generator) -> tuple[Any, Any]:
    """The vertices and faces of a square metre, in a grid of any fineness."""
    side = int(random.integers(20, 60))
    x, z = np.meshgrid(*[np.linspace(-0.5, 0.5, side)] * 2)
    corner = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    return np.stack([x, -random.random(x.shape) / 99, z], -1).reshape(-1, 3), corner + np.array([0, side, side + 1, 1])


class Bench:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.scene = tt.load(options.model, env="studio")
        self.renderer = tt.Renderer(self.scene, options.device)
        self.cameras = self.scene.orbit(options.views, (SIDE, SIDE), fov=FOV)
        self.report = Report(f"{options.views:,} views of {options.model.stem} from Python")
        self.rates = self.report.table("rates", RATE_COLUMNS)
        self.best_rate = 0.0

    def time(self, way: str, render: Callable[[], list[Any]], runs: int = RUNS) -> float:
        """The median of the samples a second. `render` returns the colour of each view, or of several side by side."""
        seconds = []
        for _ in range(runs):
            colors = None  # so that the last run's memory is free
            started = time.perf_counter()
            colors = render()
            if torch.cuda.is_available():
                torch.cuda.synchronize()
            seconds.append(time.perf_counter() - started)
        assert colors is not None
        views = sum(color.shape[1] for color in colors) / SIDE
        rate: float = views * SIDE * SIDE * SPP / median(seconds)
        brightness = float(np.mean([float(color[..., :3].mean()) for color in colors]))
        self.rates.append(
            {
                "way": way,
                "milliseconds": 1e3 * median(seconds) / views,
                "samples_per_second": rate,
                "brightness": brightness,
                "seconds": seconds,
            }
        )
        return rate

    def colors_of(self, films: list[tt.Film]) -> list[Any]:
        tensors = [[torch.from_dlpack(film[name]) for name in ["color", *LAYERS]] for film in films]
        return [color for color, *_ in tensors]

    def long_rate(self, side: int, **settings: Any) -> float:
        """Views differ in cost, so this takes ten. Each gets as many samples as all the short renders together."""
        cameras = self.cameras[len(self.cameras) // 20 :: max(len(self.cameras) // 10, 1)]
        spp = max(SPP * len(self.cameras) * SIDE**2 // side**2, 1)
        self.renderer.render(cameras[0], SPP, resolution=(side, side), **settings)
        started = time.perf_counter()
        for camera in cameras:
            self.renderer.render(camera, spp, resolution=(side, side), progress=False, **settings)
        rate = len(cameras) * side * side * spp / (time.perf_counter() - started)
        way = f"One long render at {side}x{side}, colour alone{', unguided' if settings else ''}"
        self.rates.append({"way": way, "samples_per_second": rate})
        return rate

    def views(self) -> None:
        def together() -> list[Any]:
            return self.colors_of(self.renderer.render(self.cameras, SPP, LAYERS, progress=False))

        def in_turn() -> list[Any]:
            return self.colors_of([self.renderer.render(camera, SPP, LAYERS) for camera in self.cameras])

        self.best_rate = self.time("A list of cameras", together)
        self.time("A call for each camera", in_turn, runs=1)
        same_size = max(self.long_rate(SIDE), self.long_rate(SIDE, guiding="off"))
        self.report.at_least("Share of a long render's rate", self.best_rate / same_size, 0.7)
        self.report.without_target("Share of a large one's", self.best_rate / self.long_rate(8 * SIDE, guiding="off"))

    def mitsuba(self) -> None:
        import mitsuba as mi

        mi.set_variant(self.options.variant)
        around = tt.Camera.panorama((0, 0, 0), (0, 0, 1), resolution=(1024, 512))
        sky = np.ascontiguousarray(tt.Renderer(tt.Scene("studio"), "cpu").render(around, 1)["color"][..., :3])
        poses = [camera.world_to_camera for camera in self.cameras]

        def rate_of(together: int) -> float:
            rival = MitsubaViews(self.options.model, sky, SIDE, FOV, together)
            starts = range(0, len(poses) - together + 1, together)
            for _ in range(2):  # which compile its kernels
                rival.render(poses[:together], SPP)
            way = "Mitsuba, a call for each camera" if together == 1 else f"Mitsuba, batch sensor of {together}"
            return self.time(way, lambda: [rival.render(poses[i : i + together], SPP) for i in starts], runs=1)

        fastest = max(rate_of(together) for together in self.options.batches if together <= len(poses))
        if self.best_rate > 0:
            self.report.at_least("Times as fast as Mitsuba's quickest way", self.best_rate / fastest, 5)

    def memory(self) -> None:
        """Every render follows a move, a new colour and a new material. Every hundredth has a new mesh, texture and sky too."""
        scene, random = self.scene, np.random.default_rng(0)
        legs, seat = scene.objects[1], scene.objects[0].material
        ground = scene.add_mesh(*rough_ground(random))
        rows, started, count = self.report.table("memory", MEMORY_COLUMNS), time.perf_counter(), self.options.renders
        for number in range(1, count + 1):
            legs.position = random.random(3) / 99
            seat.edit(color=random.random(3))
            ground.material = tt.Material(color=random.random(3))
            if number % 100 == 50:
                ground.set_mesh(*rough_ground(random))
                ground.material = tt.Material(color=random.random((256, 256, 3)))
                scene.env = random.random((128, 256, 3))
            self.colors_of([self.renderer.render(self.cameras[number % len(self.cameras)], SPP, LAYERS)])
            if number % max(count // 10, 1) == 0:
                rows.append({"renders": number, "seconds": time.perf_counter() - started} | self.memory_in_use())
        for kind in ("host", "gpu"):
            sizes = [row[f"{kind}_bytes"] / MEBIBYTE for row in rows[1:]]
            self.report.at_most(f"Growth of {kind} memory after the first fifth, MiB", max(sizes) - sizes[0], 16)

    def memory_in_use(self) -> dict[str, int]:
        resident = re.search(r"VmRSS:\s*(\d+) kB", Path("/proc/self/status").read_text())
        free, total = (0, 0) if self.renderer.device == "cpu" else torch.cuda.mem_get_info()
        return {"host_bytes": 1024 * int(resident[1]) if resident else 0, "gpu_bytes": total - free}


def main() -> int:
    sections = {"views": Bench.views, "mitsuba": Bench.mitsuba, "memory": Bench.memory}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    add = parser.add_argument
    add("--only", nargs="+", default=list(sections), choices=sections, metavar="SECTION", help="which, in order")
    add("--model", type=Path, default=SHARED / "data/gltf/SheenChair/glTF/SheenChair.gltf", help="Khronos's SheenChair")
    add("--device", default="auto", help="Tintype's")
    add("--variant", default="cuda_ad_rgb", help="Mitsuba's")
    add(
        "--batches", nargs="+", type=int, default=[1, 10, 50], help="the numbers of views that Mitsuba is given at once"
    )
    add("--views", type=int, default=1000, help="around the model")
    add("--renders", type=int, default=10_000, help="in the section memory")
    add("--json", type=Path, default=ROOT / "build/from_python.json", help="where the figures go")
    options = parser.parse_args()

    bench = Bench(options)
    for name in options.only:
        with bench.report.attempt(name):
            sections[name](bench)
    print(bench.report.markdown())
    options.json.write_text(json.dumps(bench.report.figures(), indent=1) + "\n")
    return 1 if bench.report.failures else 0


if __name__ == "__main__":
    sys.exit(main())
