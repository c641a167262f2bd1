"""The options that every benchmark of the scenes takes."""

import argparse
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"


def add_common_options(parser: argparse.ArgumentParser, json_name: str) -> None:
    add = parser.add_argument
    add("--program", type=Path, default=ROOT / "build/tintype", help="the Tintype to measure")
    add("--device", default="auto", help="Tintype's")
    add("--data", nargs="+", type=Path, default=[SHARED / "data/scenes"], help="folders of NAME.tar.xz or NAME/")
    add("--scoring", type=Path, default=SHARED / "bench", help="the folder of score.py, pbrt-h100.json and cycles/")
    add("--json", type=Path, default=ROOT / "build" / json_name, help="written again as each section ends")
    add("--timeout", type=float, default=120, help="seconds after which one render is given up")
