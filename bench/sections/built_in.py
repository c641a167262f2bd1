"""Time to equal noise in the built-in scene, which has glass, soft caustics and a clean floor."""

from harness.cost import both_ways
from harness.options import ROOT
from harness.report import Column, Report
from harness.setup import Setup
from harness.workload import Workload

COLUMNS = [
    Column("resolution", "Size"),
    Column("spp", "Samples a pixel"),
    Column("seconds", "Seconds", ".3f"),
    *both_ways("noise", "Noise", ".4g"),
    *both_ways("cost", "Cost", ".4g"),
]


def run(setup: Setup, report: Report) -> None:
    work = Workload(ROOT / "scenes/default.toml", 1920, 1080, max_bounces=1000, spp=setup.spp or 256)
    work = work.scaled(setup.scale)
    cost = setup.program.render_pair(work, setup.scorer).cost(setup.scorer)
    row = {"resolution": work.resolution, "spp": work.spp, **cost.figures()}
    report.table("runs", COLUMNS).append(row)

    for old in setup.baseline.get("built-in", {}).get("runs", []):
        if all(old[key] == row[key] for key in ("resolution", "spp")):
            gain = old["cost_with_fireflies"] / row["cost_with_fireflies"]
            report.at_least("Speed-up over the baseline's, with fireflies", gain, 3)
            return
    report.note("The target is relative to Tintype 0.2: give --baseline its JSON for the same size.")
