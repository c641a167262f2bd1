"""Time to equal noise against Mitsuba 3, side by side."""

import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from harness.corpus import MITSUBA_FORM
from harness.cost import both_ways, compare_costs, report_mean
from harness.mitsuba_render import SAMPLERS
from harness.mitsuba_rival import Rival
from harness.pictures import PICTURE_COLUMNS, picture_figures
from harness.report import Column, Report, Row, describe
from harness.scoring import BLOCK, agrees_with_mitsuba
from harness.setup import Setup

CPU_VARIANTS = ["llvm_ad_rgb", "scalar_rgb"]

COLUMNS = [
    Column("scene", "Scene"),
    Column("variant", "Mitsuba's variant"),
    Column("sampler", "Sampler"),
    Column("samples_per_second", "Million samples/s", ".4g", 1e6),
    Column("mitsuba_samples_per_second", "Mitsuba's", ".4g", 1e6),
    *both_ways("noise", "Noise", ".4g"),
    *both_ways("mitsuba_noise", "Mitsuba's", ".4g"),
    *both_ways("speed_up", "Speed-up", ".2f"),
    *PICTURE_COLUMNS,
]
TRIAL_COLUMNS = [
    Column("scene", "Mitsuba's cost in a trial"),
    Column("variant", "Variant"),
    *(Column(sampler, sampler, ".3g") for sampler in SAMPLERS),
]


def take_step(step: Callable[[Rival], None], rivals: list[Rival], at_once: bool) -> dict[Rival, str]:
    """Returns what stopped those that failed."""
    started = time.perf_counter()
    with ThreadPoolExecutor(max(len(rivals), 1) if at_once else 1) as pool:
        outcomes = {rival: pool.submit(step, rival) for rival in rivals}
    print(f"Mitsuba, {step.__name__}: {time.perf_counter() - started:.1f} s", file=sys.stderr, flush=True)
    return {rival: describe(error) for rival, outcome in outcomes.items() if (error := outcome.exception())}


def race(rivals: list[Rival]) -> dict[Rival, str]:
    """Loading and compiling take longer than rendering, so whatever is not timed is done for all scenes at once."""
    stopped: dict[Rival, str] = {}
    try:
        for step in (Rival.try_samplers, Rival.time_samplers, Rival.warm_up, Rival.time_in_full):
            at_once = step in (Rival.try_samplers, Rival.warm_up)
            stopped |= take_step(step, [rival for rival in rivals if rival not in stopped], at_once)
    finally:
        take_step(Rival.close, rivals, at_once=True)
    return stopped


def compare(setup: Setup, rival: Rival) -> Row:
    ours = setup.program.render_pair(rival.work, setup.scorer)
    warm_up, timed = rival.renders
    reference = setup.scorer.shrink(warm_up.image, BLOCK)
    score, between_its_seeds = (setup.scorer.score(image, reference) for image in (ours.images[0], timed.image))
    return {
        "scene": rival.scene,
        "variant": rival.variant,
        "sampler": rival.sampler,
        "samples_per_second": ours.mean("samples_per_second"),
        "mitsuba_spp": timed.spp,
        "mitsuba_wall_seconds": timed.wall_seconds,
        "mitsuba_samples_per_second": rival.work.pixels * timed.spp / timed.seconds,
        **compare_costs(ours.cost(setup.scorer), rival.cost, "mitsuba_"),
        **picture_figures(score, between_its_seeds),
        "same_picture": agrees_with_mitsuba(score, between_its_seeds),
        "renders": ours.results,
    }


def find_rivals(setup: Setup, report: Report, variants: list[str], trial_scale: float) -> list[Rival]:
    """The cheapest variant for each scene that has a Mitsuba form."""
    rivals: list[Rival] = []
    for scene in setup.scenes:
        with report.attempt(scene):
            if (work := setup.workload(scene, MITSUBA_FORM)).file.exists():
                rivals += [Rival(setup, scene, variant, work, trial_scale) for variant in variants]

    stopped = race(rivals)
    best: dict[str, Rival] = {}
    for rival in rivals:
        if rival.trials:
            costs = {sampler: trial.cost for sampler, trial in rival.trials.items() if trial.seconds > 0}
            report.table("trials", TRIAL_COLUMNS).append({"scene": rival.scene, "variant": rival.variant, **costs})
        for sampler, why in rival.refused.items():
            report.note(f"Mitsuba's {sampler} was left out of {rival.scene}: {why}.")
        if rival not in stopped and (rival.scene not in best or rival.cost.value < best[rival.scene].cost.value):
            best[rival.scene] = rival
    for rival, why in stopped.items():
        if rival.scene in best:
            report.note(f"**{rival.variant} was left out**: {why}")
        else:
            report.fail(f"{rival.scene} with {rival.variant}", why)
    return list(best.values())


def measure(setup: Setup, report: Report, variants: list[str], trial_scale: float, target: float) -> None:
    rows = report.table("scenes", COLUMNS)
    for rival in find_rivals(setup, report, variants, trial_scale):
        with report.attempt(rival.scene):
            rows.append(compare(setup, rival))
    if not rows:
        return

    report_mean(report, "Speed-up", rows, target)
    report.at_least("Scenes that match Mitsuba's picture", sum(row["same_picture"] for row in rows), len(rows))
    report.note("Mitsuba is timed after a warm-up, and its compiled variants only while their kernels run.")


def run_on_gpu(setup: Setup, report: Report) -> None:
    measure(setup, report, [setup.gpu_variant], trial_scale=0.25, target=6)


def run_on_cpu(setup: Setup, report: Report) -> None:
    setup = setup.on_cpu()
    report.note(f"At {setup.scale:g} of the width and height.")
    measure(setup, report, setup.cpu_variants, trial_scale=0.5, target=1.5)
