"""Finds the benchmark scenes, and unpacks those that come as archives."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

from harness.kitchen import copy_kitchen

SCENES = ["cornell-box", "dining-room", "kitchen", "staircase", "veach-ajar", "veach-mis"]
PBRT_FORM = "scene-v4.pbrt"
MITSUBA_FORM = "scene.xml"
PBRT_REFERENCE = "reference-pbrt.pfm"


@dataclass(frozen=True)
class Corpus:
    places: list[Path]  # each holds NAME/ or NAME.tar.xz for some of the scenes
    scratch: Path

    def file_of(self, scene: str, form: str) -> Path:
        folder = self.folder_of(scene)
        if (scene, form) == ("kitchen", MITSUBA_FORM):
            folder = copy_kitchen(folder, self.scratch / "kitchen-one-face")
        return folder / form

    def folder_of(self, scene: str) -> Path:
        for place in (*self.places, self.scratch):
            if (place / scene).is_dir():
                return place / scene
        for place in self.places:
            if (archive := place / f"{scene}.tar.xz").is_file():
                subprocess.run(["tar", "-xf", str(archive), "-C", str(self.scratch)], check=True)
                return self.scratch / scene
        places = ", ".join(map(str, self.places))
        raise FileNotFoundError(f"there is no {scene}/ or {scene}.tar.xz in {places}; use --data or --scenes")
