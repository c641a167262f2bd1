"""Time to equal noise against Cycles, side by side. Both renderers read one glTF file, made from the pbrt scene."""

from dataclasses import replace

from harness.cost import both_ways, compare_costs, report_mean
from harness.cycles_rival import CyclesTimeoutError, Rival
from harness.pictures import PICTURE_COLUMNS, picture_figures
from harness.program import Pair
from harness.report import Column, Report, Row
from harness.scoring import BLOCK, Score, Scorer, agrees_with_cycles
from harness.setup import Setup
from harness.workload import Workload

SCENES = ["cornell-box", "kitchen", "staircase", "veach-ajar"]  # to_gltf.py drops the others' sun, sky and spheres

COLUMNS = [
    Column("scene", "Scene"),
    Column("cycles_device", "Cycles' device"),
    Column("samples_per_second", "Million samples/s", ".4g", 1e6),
    Column("cycles_samples_per_second", "Cycles'", ".4g", 1e6),
    *both_ways("noise", "Noise", ".4g"),
    *both_ways("cycles_noise", "Cycles'", ".4g"),
    *both_ways("speed_up", "Speed-up", ".2f"),
    *both_ways("gain", "Over the baseline's", ".2f"),
    *PICTURE_COLUMNS,
]
DEVICE_COLUMNS = [
    Column("scene", "Cycles on"),
    Column("device", "Device"),
    Column("seconds", "Seconds", ".3f"),
    Column("spread", "Between its seeds", ".1%"),
    *both_ways("noise", "Noise", ".4g"),
    *both_ways("cost", "Cost", ".4g"),
]


def find_rival(setup: Setup, report: Report, work: Workload, devices: list[str], hardware: str) -> Rival | None:
    """The device with the lowest cost. One that runs out of time is taken off `devices`, lest every scene wait."""
    scene, rivals = work.file.stem, []
    for device in list(devices):
        with report.attempt(f"{scene} with {device}"):
            try:
                rival = setup.cycles.rival(work, device, hardware, setup.scorer)
            except CyclesTimeoutError:
                devices.remove(device)
                report.note(f"**{device} was left out** from {scene} on.")
                raise
            rivals.append(rival)
            row = {"scene": scene, "device": device, "reused": rival.reused, **rival.cost.figures()}
            row |= {"spread": max(rival.times["seconds"]) / min(rival.times["seconds"]) - 1, "times": rival.times}
            report.table("devices", DEVICE_COLUMNS).append(row)
            report.note(f"Cycles {rival.times['version']} is timed on its samples alone, with the scene loaded.")
            if rival.reused:
                report.note(f"Cycles' renders were taken from {setup.cycles.kept}; delete it to make them again.")
    return min(rivals, key=lambda rival: rival.cost.value, default=None)


def score_pictures(scorer: Scorer, ours: Pair, rival: Rival) -> tuple[Score, Score]:
    """Ours against Cycles', and Cycles' against itself. Both errors are of one seed, so that they can be compared."""
    first, second = (scorer.shrink(image, BLOCK) for image in rival.images)
    score = scorer.score(ours.mean_image, (first + second) / 2)
    return replace(score, error=scorer.score(ours.images[0], first).error), scorer.score(rival.images[1], first)


def compare(setup: Setup, scene: str, work: Workload, rival: Rival) -> Row:
    ours = setup.program.render_pair(work, setup.scorer, "--env", "none")  # or the studio would light a glTF file
    score, between_its_seeds = score_pictures(setup.scorer, ours, rival)
    return {
        "scene": scene,
        "resolution": work.resolution,
        "spp": work.spp,
        "cycles_device": rival.device,
        "samples_per_second": ours.mean("samples_per_second"),
        "cycles_samples_per_second": work.pixels * work.spp / rival.cost.seconds,
        **compare_costs(ours.cost(setup.scorer), rival.cost, "cycles_"),
        **picture_figures(score, between_its_seeds),
        "same_picture": agrees_with_cycles(score, between_its_seeds),
        "renders": ours.results,
    }


def measure(setup: Setup, report: Report, devices: list[str], target: float | None) -> list[Row]:
    rows = report.table("scenes", COLUMNS)
    scenes = [scene for scene in setup.scenes if scene in SCENES]
    if not scenes:
        report.note(f"Cycles is measured only on {', '.join(SCENES)}.")
    hardware = setup.program.find_device()["device_name"]
    for scene in scenes:
        with report.attempt(scene):
            work = setup.workload(scene)
            work = replace(work, file=setup.cycles.gltf_of(scene, work.file))
            if rival := find_rival(setup, report, work, devices, hardware):
                rows.append(compare(setup, scene, work, rival))
    if rows:
        report_mean(report, "Speed-up", rows, target)
        report.at_least("Scenes that match Cycles' picture", sum(row["same_picture"] for row in rows), len(rows))
    return rows


def compare_with_baseline(report: Report, rows: list[Row], baseline: list[Row]) -> None:
    """Adds the gain to each row whose render the baseline has too."""
    for row in rows:
        for old in baseline:
            if all(old[key] == row[key] for key in ("scene", "resolution", "spp")):
                row |= {f"gain{way}": row[f"speed_up{way}"] / old[f"speed_up{way}"] for way in ("", "_with_fireflies")}
    if shared := [row for row in rows if "gain" in row]:
        report_mean(report, "Speed-up over the baseline's", shared, 1.6, key="gain")
    elif rows:
        report.note("The target is relative to Tintype 0.2: give --baseline its JSON for the same scenes and size.")


def run_on_gpu(setup: Setup, report: Report) -> None:
    """With Tintype on the CPU, as in a trial, Cycles is there too."""
    devices = ["CPU"] if setup.program.device == "cpu" else list(setup.cycles.gpu_devices)
    rows = measure(setup, report, devices, target=None)
    compare_with_baseline(report, rows, setup.baseline.get("cycles", {}).get("scenes", []))


def run_on_cpu(setup: Setup, report: Report) -> None:
    """At the size and the samples for which the target was set."""
    setup = replace(setup.on_cpu(), scale=min(setup.scale, 0.25), spp=setup.spp or 64)
    report.note(f"At {setup.scale:g} of the width and height, and {setup.spp} samples a pixel.")
    measure(setup, report, ["CPU"], target=3.5)
