#!/usr/bin/env python3
"""Measures Tintype's speed: against pbrt-v4, Mitsuba 3 and Cycles, at start-up, in memory, at scale and in the viewer.

Speed is time to equal noise: the relative variance between two seeds, times the seconds that one render takes. Prints
Markdown as each section ends, and saves every figure as JSON. The targets are for an H100, or for two cores in the
sections on the CPU. Needs numpy; mitsuba for the sections mitsuba and cpu; pillow, and a Python with bpy, for cycles
and cycles-cpu; and an X display and xdotool for the viewer. Exits with 1 if something could not be measured.
"""

import argparse
import json
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from harness.corpus import SCENES, Corpus
from harness.cycles_rival import GPU_DEVICES, Cycles
from harness.mitsuba_render import SAMPLERS
from harness.options import ROOT, add_common_options
from harness.program import Program
from harness.report import Report, Row, describe
from harness.scoring import Scorer
from harness.setup import Setup
from sections import against_cycles, against_mitsuba, against_pbrt, built_in, guiding, memory, start, viewer

SECTIONS: dict[str, tuple[str, Callable[[Setup, Report], None]]] = {
    "pbrt": ("Against pbrt-v4", against_pbrt.run),
    "start": ("Start to first image", start.run),
    "memory": ("Memory", memory.run_kitchen),
    "scale": ("Large scenes", memory.run_scale),
    "viewer": ("The viewer", viewer.run),
    "mitsuba": ("Against Mitsuba 3", against_mitsuba.run_on_gpu),
    "cpu": ("Against Mitsuba 3 on the CPU", against_mitsuba.run_on_cpu),
    "cycles": ("Against Cycles", against_cycles.run_on_gpu),
    "cycles-cpu": ("Against Cycles on the CPU", against_cycles.run_on_cpu),
    "guiding": ("Path guiding", guiding.run),
    "guiding-cpu": ("Path guiding on the CPU", guiding.run_on_cpu),
    "built-in": ("The built-in scene", built_in.run),
}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    add = parser.add_argument
    add("--only", nargs="+", default=list(SECTIONS), choices=SECTIONS, metavar="SECTION", help="which, in order")
    add("--scenes", nargs="+", default=SCENES, choices=SCENES, metavar="NAME", help="for the rivals and for guiding")
    add("--scale", type=float, default=1, choices=[1, 0.5, 0.25, 0.125], help="of widths and heights, for a trial")
    add("--spp", type=int, help="samples a pixel, for a trial")
    add("--tracer", choices=["software", "optix"], help="Tintype's, in place of its own choice")
    add("--variant", default="cuda_ad_rgb", help="Mitsuba's, in the section mitsuba")
    add("--cpu-variants", nargs="+", default=against_mitsuba.CPU_VARIANTS, metavar="NAME", help="likewise, in cpu")
    add("--samplers", nargs="+", default=SAMPLERS, choices=SAMPLERS, metavar="NAME", help="Mitsuba's to choose from")
    add("--cycles-python", default=sys.executable, metavar="PYTHON", help="one that has bpy")
    add("--cycles-devices", nargs="+", default=GPU_DEVICES, choices=GPU_DEVICES, help="Cycles' to choose from")
    add("--cycles-timeout", type=float, default=900, metavar="SECONDS", help="for a scene, with compiling its kernels")
    add("--work", type=Path, default=ROOT / "build/speed", help="where Cycles' renders are kept for later runs")
    add("--baseline", type=Path, metavar="JSON", help="Tintype 0.2's figures, for the targets in cycles and built-in")
    add_common_options(parser, "speed.json")
    return parser.parse_args()


def read_baseline(file: Path) -> Row:
    try:
        return dict(json.loads(file.read_text()))
    except (TypeError, ValueError):
        raise RuntimeError(f"{file} is not what --json saved in an earlier run") from None


def set_up(options: argparse.Namespace, scratch: Path) -> tuple[Setup, str]:
    """Also returns the name of the device. The small render that finds it wakes the driver before anything is timed."""
    scorer = Scorer(options.scoring / "score.py")
    pbrt = json.loads((options.scoring / "pbrt-h100.json").read_text())
    options.json.parent.mkdir(parents=True, exist_ok=True)

    program = Program(options.program.resolve(), options.device, scratch / "ours.pfm", options.timeout, options.tracer)
    found = program.find_device()
    setup = Setup(
        program=replace(program, device=found["device"]),
        corpus=Corpus(options.data, scratch),
        scorer=scorer,
        pbrt=pbrt,
        scenes=options.scenes,
        scale=options.scale,
        spp=options.spp,
        gpu_variant=options.variant,
        cpu_variants=options.cpu_variants,
        samplers=options.samplers,
        cycles=Cycles(
            scripts=options.scoring / "cycles",
            python=options.cycles_python,
            gpu_devices=options.cycles_devices,
            kept=options.work.resolve() / "cycles",
            timeout=options.cycles_timeout,
        ),
        baseline=read_baseline(options.baseline) if options.baseline else {},
        scratch=scratch,
    )
    return setup, found["device_name"]


def run_section(name: str, setup: Setup) -> Row:
    title, run = SECTIONS[name]
    report = Report(title)
    started = time.perf_counter()
    with report.attempt(name):
        run(setup, report)
    print(report.markdown(), flush=True)
    return report.figures() | {"section_seconds": time.perf_counter() - started}


def main() -> int:
    options = parse_options()
    with tempfile.TemporaryDirectory() as scratch:
        try:
            setup, device_name = set_up(options, Path(scratch))
        except (OSError, RuntimeError) as error:
            sys.exit(f"{describe(error)}; see --help for --scoring, --program, --device and --baseline")

        print(f"# Tintype on {device_name}\n", flush=True)
        if options.scale != 1 or options.spp:
            print("**A trial at reduced size**: pbrt-v4's cost is scaled to match, and the targets do not apply.\n")
        figures = {"device": setup.program.device, "device_name": device_name, "scale": setup.scale, "spp": setup.spp}
        sections: dict[str, Row] = {}
        for name in options.only:
            sections[name] = run_section(name, setup)
            options.json.write_text(json.dumps(figures | sections, indent=1) + "\n")
    return 1 if any(section["failures"] for section in sections.values()) else 0


if __name__ == "__main__":
    sys.exit(main())
