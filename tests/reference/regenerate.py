#!/usr/bin/env python3
"""Renders scenes/*.xml with Mitsuba 3 into renders/, which the reference tests compare with.

Needs `pip install mitsuba numpy pillow`. Name scenes to render only those. Each render is a PFM whose top half is the
mean of `BATCHES` independent images and whose bottom half is the variance of that mean.
"""

import argparse
import struct
import zlib
from pathlib import Path

import mitsuba as mi
import numpy as np
from numpy.typing import NDArray
from PIL import Image

HERE = Path(__file__).resolve().parent
PARTS = HERE / "scenes" / "parts"
BATCHES = 32  # estimate.h has the same number
SAMPLES_PER_BATCH = 128

# The share of diffuse light that each rough coat sends back down: by a fine quadrature, and by Mitsuba's coarse one.
COAT_RETURNS = {"rough_plastic_ggx": (0.41460, 0.40879), "rough_plastic_beckmann": (0.57482, 0.56640)}

Floats = NDArray[np.float64]


def write_pfm(file: Path, image: Floats) -> None:
    header = f"PF\n{image.shape[1]} {image.shape[0]}\n-1\n"
    file.write_bytes(header.encode() + image[::-1].astype("<f4").tobytes())


def write_png(file: Path, image: Floats) -> None:
    Image.fromarray(np.round(255 * image).astype(np.uint8)).save(file)


def texel_centres(width: int, height: int) -> tuple[Floats, Floats]:
    u, v = np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height)
    return u, v


def write_images() -> None:
    """None is symmetric, so a flipped or swapped axis shows."""
    u, v = texel_centres(4, 4)
    write_png(PARTS / "colours.png", np.dstack([0.2 + 0.8 * u, 0.3 + 0.7 * v, 0.9 - 0.7 * (u > 0.5) * (v < 0.5)]))

    u, v = texel_centres(32, 32)
    waves = np.sin(4 * np.pi * u), np.cos(2 * np.pi * (v + u))
    write_png(PARTS / "height.png", 0.5 + 0.25 * (waves[0] + waves[1]))
    normals = np.dstack([0.5 * waves[0], 0.2 + 0.4 * waves[1], np.ones_like(u)])
    write_png(PARTS / "normals.png", 0.5 + 0.5 * normals / np.linalg.norm(normals, axis=2, keepdims=True))

    u, v = texel_centres(8, 5)
    sky = np.dstack([0.2 + u, 1.2 - v, 0.3 + 0.6 * (u < 0.3)])
    sky[1, 5] = (6, 5, 3)
    write_pfm(PARTS / "sky.pfm", sky)


def write_meshes() -> None:
    """One lopsided octahedron without normals, in each format."""
    points = np.array([[1, 0, 0], [0, 1, 0], [-1, 0.2, 0], [0, -0.9, 0], [0.2, 0.1, 0.8], [0, 0, -1]])
    uvs = points[:, :2] / 2 + 0.5
    faces = np.array([[i, (i + 1) % 4, 4] for i in range(4)] + [[(i + 1) % 4, i, 5] for i in range(4)])

    obj = [f"v {x:g} {y:g} {z:g}" for x, y, z in points] + [f"vt {u:g} {v:g}" for u, v in uvs]
    obj += ["f " + " ".join(f"{i + 1}/{i + 1}" for i in face) for face in faces]
    (PARTS / "gem.obj").write_text("\n".join(obj) + "\n")

    ply = ["ply", "format ascii 1.0", f"element vertex {len(points)}"]
    ply += [f"property float {name}" for name in "xyzrgb"]
    ply += [f"element face {len(faces)}", "property list uchar int vertex_indices", "end_header"]
    ply += [" ".join(f"{value:g}" for value in [*point, *(0.5 + 0.4 * point)]) for point in points]
    ply += [f"3 {a} {b} {c}" for a, b, c in faces]
    (PARTS / "gem.ply").write_text("\n".join(ply) + "\n")

    def serialized(scale: float) -> bytes:
        has_uvs, single_precision = 0x0002, 0x1000
        head = struct.pack("<I4sQQ", has_uvs | single_precision, b"gem", len(points), len(faces))
        body = (scale * points).astype("<f4").tobytes() + uvs.astype("<f4").tobytes() + faces.astype("<u4").tobytes()
        return struct.pack("<HH", 0x041C, 4) + zlib.compress(head + body)

    decoy = serialized(0.1)
    (PARTS / "gem.serialized").write_bytes(decoy + serialized(1) + struct.pack("<QQI", 0, len(decoy), 2))


def correct_rough_plastic(scene: "mi.Scene", exact: float, coarse: float, nonlinear: bool) -> None:
    """Gives Mitsuba the base colour with which its coarse integral yields the exact picture."""
    parameters = mi.traverse(scene)
    (key,) = (name for name, _ in parameters.items() if name.endswith("diffuse_reflectance.value"))
    color = np.array(parameters[key])
    parameters[key] = color / (1 - color * (exact - coarse)) if nonlinear else color * (1 - coarse) / (1 - exact)
    parameters.update()


def render(scene_file: Path) -> Floats:
    scene = mi.load_file(str(scene_file))
    if scene_file.stem in COAT_RETURNS:
        correct_rough_plastic(scene, *COAT_RETURNS[scene_file.stem], nonlinear="nonlinear" in scene_file.read_text())
    batches = np.array([mi.render(scene, spp=SAMPLES_PER_BATCH, seed=seed) for seed in range(BATCHES)], np.float64)
    return np.vstack([batches.mean(axis=0), batches.var(axis=0, ddof=1) / BATCHES])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", metavar="SCENE", help="a name such as rough_plastic_ggx")
    names = parser.parse_args().scenes or sorted(file.stem for file in (HERE / "scenes").glob("*.xml"))

    mi.set_variant("scalar_rgb")
    write_images()
    write_meshes()
    for name in names:
        write_pfm(HERE / "renders" / f"{name}.pfm", render(HERE / "scenes" / f"{name}.xml"))
        print(name, flush=True)


if __name__ == "__main__":
    main()
