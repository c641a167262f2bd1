"""Many views of a plain glTF model with Mitsuba 3, as a Python program would take them."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

COMPONENTS = {5123: np.uint16, 5125: np.uint32, 5126: np.float32}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3}


class Model:
    """The meshes of a .gltf with one buffer and no hierarchy, with base colour, metal, roughness and sheen.

    Its other textures are left out, which spares Mitsuba their cost.
    """

    def __init__(self, file: Path) -> None:
        self.folder, self.gltf = file.parent, json.loads(file.read_text())
        self.buffer = (self.folder / self.gltf["buffers"][0]["uri"]).read_bytes()

    def numbers(self, index: int) -> NDArray[Any]:
        accessor = self.gltf["accessors"][index]
        start = self.gltf["bufferViews"][accessor["bufferView"]].get("byteOffset", 0) + accessor.get("byteOffset", 0)
        count = accessor["count"] * WIDTHS[accessor["type"]]
        return np.frombuffer(self.buffer, COMPONENTS[accessor["componentType"]], count, start)

    def bsdf(self, material: dict[str, Any]) -> dict[str, Any]:
        import mitsuba as mi

        values = material["pbrMetallicRoughness"]
        factor = values.get("baseColorFactor", [1, 1, 1])[:3]
        color: dict[str, Any] = {"type": "rgb", "value": factor}
        if texture := values.get("baseColorTexture"):
            file = self.folder / self.gltf["images"][self.gltf["textures"][texture["index"]]["source"]]["uri"]
            texels = np.array(mi.Bitmap(str(file)).convert(mi.Bitmap.PixelFormat.RGB, mi.Struct.Type.Float32, False))
            scale = texture.get("extensions", {}).get("KHR_texture_transform", {}).get("scale", [1, 1])
            color = {
                "type": "bitmap",
                "bitmap": mi.Bitmap(texels * np.array(factor, np.float32)),
                "to_uv": mi.ScalarTransform4f().scale([*scale, 1]),
            }
        is_mapped = "metallicRoughnessTexture" in values
        principled = {
            "type": "principled",
            "base_color": color,
            "metallic": 0.0 if is_mapped else values.get("metallicFactor", 1.0),
            "roughness": 0.5 if is_mapped else values.get("roughnessFactor", 1.0),
        }
        return principled | ({"sheen": 1.0} if "KHR_materials_sheen" in material.get("extensions", {}) else {})

    def meshes(self) -> Iterator[Any]:
        import mitsuba as mi

        for node in self.gltf["nodes"]:
            for part in self.gltf["meshes"][node["mesh"]]["primitives"]:
                positions, normals, uvs = (
                    self.numbers(part["attributes"][key]) for key in ("POSITION", "NORMAL", "TEXCOORD_0")
                )
                faces = self.numbers(part["indices"])
                properties = mi.Properties()
                properties["bsdf"] = mi.load_dict(self.bsdf(self.gltf["materials"][part["material"]]))
                mesh = mi.Mesh(node["name"], len(positions) // 3, len(faces) // 3, properties, True, True)
                arrays = mi.traverse(mesh)
                arrays["vertex_positions"] = (
                    (positions.reshape(-1, 3) + node.get("translation", 0)).astype(np.float32).ravel()
                )
                arrays["vertex_normals"], arrays["vertex_texcoords"] = normals.copy(), uvs.copy()
                arrays["faces"] = faces.astype(np.uint32)
                arrays.update()
                yield mesh


class MitsubaViews:
    """Gives colour, depth and shape ids as one tensor. `together` views share a launch, through the batch sensor."""

    def __init__(self, model: Path, sky: NDArray[np.float32], side: int, fov: float, together: int) -> None:
        import mitsuba as mi

        film = {
            "type": "hdrfilm",
            "width": side * together,
            "height": side,
            "pixel_format": "rgba",
            "rfilter": {"type": "box"},
        }
        lens = {"type": "perspective", "fov": fov, "film": film | {"width": side}}
        # Sensors that were alike would be loaded as one.
        each = {
            f"view{i:03}": lens | {"to_world": mi.ScalarTransform4f().translate([i, 0, 0])} for i in range(together)
        }
        sensor = lens if together == 1 else {"type": "batch", **each}
        self.scene = mi.load_dict(
            {
                "type": "scene",
                "integrator": {"type": "aov", "aovs": "depth:depth,id:shape_index", "color": {"type": "path"}},
                "sky": {"type": "envmap", "bitmap": mi.Bitmap(sky)},
                **{f"mesh{i}": mesh for i, mesh in enumerate(Model(model).meshes())},
            }
        )
        self.sensor = mi.load_dict(sensor | {"film": film})
        self.parameters = mi.traverse(self.sensor)
        self.poses = ["to_world"] if together == 1 else [f"view{i:03}.to_world" for i in range(together)]

    def render(self, world_to_cameras: Sequence[NDArray[np.float64]], spp: int) -> Any:
        """The matrices are OpenCV's."""
        import mitsuba as mi

        for key, matrix in zip(self.poses, world_to_cameras, strict=True):
            self.parameters[key] = mi.ScalarTransform4f(np.linalg.inv(matrix) @ np.diag([-1, -1, 1, 1]))
        self.parameters.update()
        return mi.render(self.scene, sensor=self.sensor, spp=spp).torch()
