#!/usr/bin/env python3
"""Measures what tintype-mpi spends on anything but rendering, with ranks on this computer's CPU.

These are the fixed costs of the model in docs/clusters.md. The scene is one ball, and each figure is the least of
several runs. Prints Markdown. Needs Open MPI's mpirun.
"""

import argparse
import json
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from harness.report import Column, markdown_table

ROOT = Path(__file__).resolve().parent.parent
SCENE = "environment = [1, 1, 1]\nsphere = [{}]\n"

COLUMNS = [Column("cost", "Cost"), Column("seconds", "Seconds", ".2f")]


@dataclass(frozen=True)
class Trial:
    program: Path
    folder: Path
    runs: int

    def overhead(self, ranks: int, resolution: str, output: str) -> float:
        """Seconds from mpirun's start to its end, less those spent rendering."""
        launcher = ["mpirun", "-n", str(ranks), "--oversubscribe", "--bind-to", "none", "--mca", "btl", "self,vader"]
        work = ["ball.toml", "--device", "cpu", "--max-bounces", "0", "--spp", "2", "--resolution", resolution]
        command = [*launcher, str(self.program), "render", *work, "-o", output, "--quiet", "--json"]

        def once() -> float:
            started = time.perf_counter()
            printed = subprocess.run(command, cwd=self.folder, check=True, stdout=subprocess.PIPE).stdout
            return time.perf_counter() - started - float(json.loads(printed)["render_seconds"])

        return min(once() for _ in range(self.runs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--program", type=Path, default=ROOT / "build/tintype-mpi", help="the one to measure")
    parser.add_argument("--resolution", default="1920x1080", help="of the film that is added up and saved")
    parser.add_argument("--runs", type=int, default=5, help="of each measurement")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        trial = Trial(options.program.resolve(), Path(folder), options.runs)
        (trial.folder / "ball.toml").write_text(SCENE)
        start = {ranks: trial.overhead(ranks, "8x8", "a.pfm") for ranks in (1, 2)}
        alone = trial.overhead(1, options.resolution, "a.pfm") - start[1]
        paired = trial.overhead(2, options.resolution, "a.pfm") - start[2]
        saved = trial.overhead(1, options.resolution, "a.exr") - start[1]

    costs = {
        "Starting and ending two ranks": start[2],
        "Reading a film, and handing the sum back": alone,
        "Sending one film to another rank, and adding it": paired - alone,
        "Writing the final EXR": saved - alone,
    }
    print(markdown_table(COLUMNS, [{"cost": cost, "seconds": seconds} for cost, seconds in costs.items()]))


if __name__ == "__main__":
    main()
