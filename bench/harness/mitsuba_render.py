"""Renders with Mitsuba 3, which is imported only when it is needed."""

import functools
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast
from xml.etree import ElementTree

import numpy as np

from harness.scoring import Floats
from harness.workload import Workload

SAMPLERS = ["independent", "multijitter", "ldsampler", "stratified", "orthogonal"]


@dataclass(frozen=True)
class Render:
    image: Floats
    spp: int  # a sampler rounds up to a count that it can stratify
    seconds: float  # in kernels alone, where the variant has them
    wall_seconds: float  # with the tracing that Dr.Jit repeats for every render, and any compiling


def set_box_film(parent: ElementTree.Element, width: int, height: int) -> None:
    for film in parent.iter("film"):
        film.clear()
        film.set("type", "hdrfilm")
        ElementTree.SubElement(film, "integer", name="width", value=str(width))
        ElementTree.SubElement(film, "integer", name="height", value=str(height))
        ElementTree.SubElement(film, "rfilter", type="box")


def sensor_xml(work: Workload, sampler: str) -> str:
    """The scene's camera alone, so that one loaded scene serves every film and sampler."""
    scene = ElementTree.parse(work.file).getroot()
    sensor = next(scene.iter("sensor"))
    sensor.set("version", scene.attrib["version"])
    set_box_film(sensor, work.width, work.height)
    for original in sensor.findall("sampler"):
        sensor.remove(original)
    element = ElementTree.SubElement(sensor, "sampler", type=sampler)
    ElementTree.SubElement(element, "integer", name="sample_count", value=str(work.spp))
    return ElementTree.tostring(sensor, encoding="unicode")


@functools.cache
def load_scene(variant: str, file: Path) -> Any:
    import mitsuba as mi

    mi.set_variant(variant)
    mi.set_log_level(mi.LogLevel.Error)  # it logs to standard output, where the tables go
    return mi.load_file(str(file))


def load(variant: str, file: Path) -> None:
    """Keeps the scene for `render`. A process keeps to one variant."""
    load_scene(variant, file)


def render(variant: str, work: Workload, sampler: str, seed: int) -> Render:
    import drjit as dr
    import mitsuba as mi

    scene = load_scene(variant, work.file)
    sensor = mi.load_string(sensor_xml(work, sampler))
    integrator = mi.load_dict({"type": "path", "max_depth": work.max_bounces + 1})  # it counts segments

    dr.set_flag(dr.JitFlag.KernelHistory, True)
    dr.sync_thread()
    dr.kernel_history_clear()
    started = time.perf_counter()
    image = mi.render(scene, sensor=sensor, integrator=integrator, seed=cast(Any, seed))  # its stubs want a UInt32
    dr.eval(image)
    dr.sync_thread()
    wall_seconds = time.perf_counter() - started
    kernel_seconds = sum(kernel["execution_time"] for kernel in dr.kernel_history()) / 1000

    pixels = np.nan_to_num(np.array(image, np.float64), posinf=0, neginf=0)  # it keeps samples that are not finite
    dr.flush_malloc_cache()  # other processes share the device
    seconds = min(kernel_seconds, wall_seconds) if kernel_seconds > 0 else wall_seconds
    return Render(pixels, sensor.sampler().sample_count(), seconds, wall_seconds)
