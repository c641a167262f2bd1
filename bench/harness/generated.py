"""Writes scenes of any size."""

import itertools
import math
from pathlib import Path

import numpy as np


def write_torus(file: Path, triangles: float) -> None:
    """A rippled torus about the Y axis, under 3 units wide, as a binary PLY of about that many distinct triangles."""
    side = round(math.sqrt(triangles / 2))
    angles = np.linspace(0, 2 * np.pi, side, endpoint=False, dtype=np.float32)
    ring, tube = angles[:, None], angles[None, :]
    thickness = 0.4 + 0.03 * np.sin(23 * ring) * np.sin(11 * tube)
    radius = 1 + thickness * np.cos(tube)
    positions = np.dstack([radius * np.cos(ring), thickness * np.sin(tube), radius * np.sin(ring)])

    a = np.arange(side * side, dtype=np.int32).reshape(side, side)
    b, c, d = (np.roll(a, shift, axis=(0, 1)) for shift in [(0, -1), (-1, -1), (-1, 0)])
    faces = np.empty(2 * side * side, [("count", "u1"), ("corners", "<i4", 3)])
    faces["count"] = 3
    faces["corners"] = np.dstack([a, b, c, a, c, d]).reshape(-1, 3)

    header = ["ply", "format binary_little_endian 1.0", f"element vertex {a.size}"]
    header += [f"property float {axis}" for axis in "xyz"]
    header += [f"element face {faces.size}", "property list uchar int vertex_indices", "end_header", ""]
    with file.open("wb") as output:
        output.write("\n".join(header).encode())
        positions.astype("<f4").tofile(output)
        faces.tofile(output)


def write_cloud(file: Path, points: float) -> None:
    """Coloured points, strewn over a torus of the same size, as a binary PLY."""
    ring, tube = np.random.default_rng(1).uniform(0, 2 * np.pi, (2, round(points)))
    radius = 1 + 0.4 * np.cos(tube)
    rows = np.empty(ring.size, [("position", "<f4", 3), ("color", "u1", 3)])
    rows["position"] = np.column_stack([radius * np.cos(ring), 0.4 * np.sin(tube), radius * np.sin(ring)])
    rows["color"] = 128 + 80 * rows["position"]

    header = ["ply", "format binary_little_endian 1.0", f"element vertex {rows.size}"]
    header += [f"property float {axis}" for axis in "xyz"]
    header += [f"property uchar {channel}" for channel in ("red", "green", "blue")]
    file.write_bytes("\n".join([*header, "end_header", ""]).encode() + rows.tobytes())


def write_instances(file: Path, mesh: Path, side: int) -> None:
    """A pbrt scene: a cube of side^3 instances of `mesh`, which lies in the same folder, each turned its own way."""
    spacing = 3
    middle, far = spacing * (side - 1) / 2, 2 * spacing * side
    lines = [
        f"LookAt {far} {0.75 * far} {far}  {middle} {middle} {middle}  0 1 0",
        'Camera "perspective" "float fov" 35',
        "WorldBegin",
        'LightSource "infinite" "rgb L" [1 1 1]',
        'ObjectBegin "mesh"',
        f'Shape "plymesh" "string filename" "{mesh.name}"',
        "ObjectEnd",
    ]
    for index, cell in enumerate(itertools.product(range(side), repeat=3)):
        place = " ".join(str(spacing * step) for step in cell)
        lines.append(f'AttributeBegin Translate {place} Rotate {37 * index % 360} 1 2 3 ObjectInstance "mesh"')
        lines.append("AttributeEnd")
    file.write_text("\n".join(lines) + "\n")
