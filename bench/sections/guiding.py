"""What path guiding gains in time to equal noise: the default against `--guiding off`, training included."""

from harness.cost import both_ways, compare_costs, report_mean
from harness.report import Column, Report, Row
from harness.scoring import BLOCK
from harness.setup import Setup

COLUMNS = [
    Column("scene", "Scene"),
    Column("default", "By default"),
    Column("seconds", "Seconds", ".3f"),
    Column("unguided_seconds", "Unguided", ".3f"),
    *both_ways("noise", "Noise", ".4g"),
    *both_ways("unguided_noise", "Unguided", ".4g"),
    *both_ways("speed_up", "Gain", ".2f"),
    Column("brightness", "Brightness", ".4f"),
]


def compare(setup: Setup, scene: str) -> Row:
    work, scorer = setup.workload(scene), setup.scorer
    unguided, default = setup.program.render_pairs(work, scorer, ["--guiding", "off"], [])
    guided = any(result["guided"] for result in default.results)
    return {
        "scene": scene,
        "guided": guided,
        "default": "guided" if guided else "unguided",
        **compare_costs(default.cost(scorer), unguided.cost(scorer), "unguided_"),
        "brightness": scorer.score(default.mean_image, scorer.shrink(unguided.mean_image, BLOCK)).brightness,
        "renders": default.results,
        "unguided_renders": unguided.results,
    }


def run(setup: Setup, report: Report) -> None:
    rows = report.table("scenes", COLUMNS)
    for scene in setup.scenes:
        with report.attempt(scene):
            rows.append(compare(setup, scene))
    if not rows:
        return

    report_mean(report, "Gain", rows, target=None)
    report.at_least("Smallest gain", min(row["speed_up"] for row in rows), 0.95)
    for row in rows:
        if row["scene"] == "veach-ajar":
            report.at_least("Gain in veach-ajar", row["speed_up"], 2)


def run_on_cpu(setup: Setup, report: Report) -> None:
    setup = setup.on_cpu()
    report.note(f"At {setup.scale:g} of the width and height.")
    run(setup, report)
