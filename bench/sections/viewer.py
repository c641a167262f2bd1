"""The viewer in the kitchen: frames a second while orbiting, and samples a second at rest against `render`."""

import os
import shutil
import signal
import time

import numpy as np
from harness.program import Program, Result
from harness.remote_window import RemoteWindow
from harness.report import Column, Report
from harness.setup import Setup
from harness.workload import Workload

SETTLE_SECONDS = 0.5
ORBIT_SECONDS = 3
REST_SECONDS = 4

COLUMNS = [
    Column("display_path", "Display path"),
    Column("frames_per_second", "Orbiting, frames/s", ".1f"),
    Column("wall_samples_per_second", "At rest, million samples/s", ".4g", 1e6),
    Column("samples_per_second", "By its own count", ".4g", 1e6),
    Column("render_samples_per_second", "`render`", ".4g", 1e6),
]


def drive(program: Program, work: Workload, *options: str) -> Result:
    """Adds `wall_samples_per_second`, since the viewer's own figure leaves out the time between its batches."""
    with program.start("view", *program.view_arguments(work), *options) as process:
        window = RemoteWindow(process)
        window.wait_for_picture(program.timeout)
        seen: dict[int, float] = {}
        if process.poll() is None:
            window.sway(ORBIT_SECONDS)
            time.sleep(SETTLE_SECONDS)
            seen = window.watch(REST_SECONDS)
            process.terminate()
        result = program.finish(process, expected_code=128 + signal.SIGTERM)
    if len(seen) >= 2:
        passes_a_second = np.polyfit(np.array(list(seen.values())) - min(seen.values()), list(seen), 1)[0]
        result["wall_samples_per_second"] = float(passes_a_second) * work.pixels
    return result


def run(setup: Setup, report: Report) -> None:
    if not os.environ.get("DISPLAY") or not shutil.which("xdotool"):
        raise RuntimeError("it needs an X display and xdotool")
    program, work = setup.program, setup.full_hd_kitchen()
    os.environ["XDG_STATE_HOME"] = str(program.picture.parent.absolute())  # spares the user's recent files
    row = drive(program, work)
    report.table("runs", COLUMNS).append(row)
    report.at_least("Frames a second while orbiting", row["frames_per_second"], 60)
    report.note("A frame counts if it shows a new view, which may be a preview at a lower resolution.")

    headless = program.run("render", *program.render_arguments(work), "--time", str(REST_SECONDS))
    row["render_samples_per_second"] = headless["samples_per_second"]
    if "wall_samples_per_second" not in row:
        raise RuntimeError(f"the viewer showed fewer than two passes in {REST_SECONDS} s at rest; lower --scale")
    share = row["wall_samples_per_second"] / headless["samples_per_second"]
    report.at_least("At rest, percent of `render`", 100 * share, 85)

    denoising = drive(program, work, "--denoise")
    report.at_least("Frames a second while orbiting with the denoiser on", denoising["frames_per_second"], 60)
