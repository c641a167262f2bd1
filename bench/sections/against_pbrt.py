"""Time to equal noise against pbrt-v4's recorded figures, and where our time goes."""

from dataclasses import asdict

from harness.corpus import PBRT_REFERENCE
from harness.cost import Cost, both_ways, compare_costs, report_mean
from harness.program import Pair
from harness.report import Column, Report, Row
from harness.scoring import agrees_with_pbrt
from harness.setup import Setup

STAGES = ["generate", "closest_hit", "shade", "shadow", "other"]

COLUMNS = [
    Column("scene", "Scene"),
    Column("seconds", "Seconds", ".3f"),
    Column("samples_per_second", "Million samples/s", ".4g", 1e6),
    *both_ways("noise", "Noise", ".4g"),
    Column("pbrt_noise", "pbrt-v4's", ".4g"),
    *both_ways("cost", "Cost", ".4g"),
    Column("pbrt_cost", "pbrt-v4's", ".4g"),
    Column("speed_up", "Speed-up", ".2f"),
    Column("brightness", "Brightness", ".4f"),
    Column("error", "Error", ".4f"),
    Column("cast", "Colour cast", ".4f"),
    Column("same_picture", "Same picture"),
]
STAGE_COLUMNS = [
    Column("scene", "Scene"),
    Column("closest_hit_rays_per_second", "Closest-hit, million rays/s", ".4g", 1e6),
    *(Column(stage, stage.replace("_", " ").capitalize(), ".1%") for stage in STAGES),
]


def compare(setup: Setup, scene: str, ours: Pair) -> Row:
    theirs = setup.pbrt[scene]
    their_cost = Cost(theirs["render_seconds"] * setup.scale**2, theirs["noise"])
    reference = setup.scorer.read(setup.corpus.folder_of(scene) / PBRT_REFERENCE)
    score = setup.scorer.score(ours.mean_image, reference)
    return {
        "scene": scene,
        "samples_per_second": ours.mean("samples_per_second"),
        **compare_costs(ours.cost(setup.scorer), their_cost, "pbrt_"),
        **asdict(score),
        "same_picture": agrees_with_pbrt(score, scene),
        "renders": ours.results,
    }


def share_by_stage(ours: Pair) -> Row:
    """Empty if the program did not time its stages. Rays are counted over their own stage's time, as pbrt-v4's are."""
    seconds = {stage: sum(result.get("stage_seconds", {}).get(stage, 0) for result in ours.results) for stage in STAGES}
    rays = sum(result.get("closest_hit_rays", 0) for result in ours.results)
    total = sum(seconds.values())
    row = {stage: part / total for stage, part in seconds.items()} if total > 0 else {}
    if rays > 0 and seconds["closest_hit"] > 0:
        row["closest_hit_rays_per_second"] = rays / seconds["closest_hit"]
    return row


def run(setup: Setup, report: Report) -> None:
    rows, stage_rows = report.table("scenes", COLUMNS), report.table("stages", STAGE_COLUMNS)
    for scene in setup.scenes:
        with report.attempt(scene):
            ours = setup.program.render_pair(setup.workload(scene), setup.scorer)
            rows.append(compare(setup, scene, ours))
            if shares := share_by_stage(ours):
                stage_rows.append({"scene": scene, **shares})
    if not rows:
        return

    report_mean(report, "Speed-up", rows, 20)
    report.at_least("Smallest speed-up", min(row["speed_up"] for row in rows), 12)
    report.at_least("Scenes that match their reference", sum(row["same_picture"] for row in rows), len(rows))
    for row in stage_rows:
        if row["scene"] == "kitchen" and (rate := row.get("closest_hit_rays_per_second")):
            target = 0.9 if setup.program.tracer == "optix" else 1.3  # an H100 has no RT cores for OptiX to use
            report.at_least("Billion closest-hit rays a second in the kitchen", rate / 1e9, target)
    report.note("Cost is noise times seconds. pbrt-v4's figures were taken on an H100 80GB HBM3, none with fireflies.")
