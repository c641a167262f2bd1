"""The benchmark's copy of the kitchen in Mitsuba's form, which both renderers are given.

The original's blind is a masked sheet with two faces under 0.4 mm apart. Mitsuba's rays step over the second face, so
its picture depends on its rounding. The copy keeps only the face towards the room.
"""

from pathlib import Path

import numpy as np

BLIND = Path("models/Mesh110.ply")
HEADER_END = b"end_header\n"
VERTEX = np.dtype([("position", "<f4", 3), ("uv", "<f4", 2)])
FACE = np.dtype([("count", "u1"), ("corners", "<i4", 3)])


def count_of(header: bytes, element: bytes) -> int:
    return int(header.split(b"element " + element)[1].split()[0])


def with_one_face(ply: bytes) -> bytes:
    header, body = ply.split(HEADER_END, 1)
    vertices = np.frombuffer(body, VERTEX, count_of(header, b"vertex"))
    faces = np.frombuffer(body, FACE, count_of(header, b"face"), vertices.nbytes)
    a, b, c = vertices["position"][faces["corners"].T]
    kept = faces[np.cross(b - a, c - a)[:, 2] > 0]
    header = header.replace(b"element face %d" % len(faces), b"element face %d" % len(kept))
    return header + HEADER_END + vertices.tobytes() + kept.tobytes()


def copy_kitchen(original: Path, copy: Path) -> Path:
    """Every other file of the copy is a link to the original's."""
    if copy.exists():
        return copy
    for file in filter(Path.is_file, original.rglob("*")):
        name = file.relative_to(original)
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        if name == BLIND:
            (copy / name).write_bytes(with_one_face(file.read_bytes()))
        else:
            (copy / name).symlink_to(file.resolve())
    return copy
