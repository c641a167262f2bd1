"""UsdPreviewSurface and the nodes that feed it."""

from __future__ import annotations

import json
import math
import os
import re
from pathlib import PureWindowsPath
from typing import Any

from handover import Handover, Item
from pxr import Ar, Gf, Sdf, Usd, UsdGeom, UsdShade

Color = tuple[float, ...]

# Our name for each input, and its default.
INPUTS = {
    "diffuseColor": ("color", 0.18),
    "emissiveColor": ("emission", 0.0),
    "metallic": ("metallic", 0.0),
    "roughness": ("roughness", 0.5),
    "clearcoat": ("clearcoat", 0.0),
    "clearcoatRoughness": ("clearcoat_roughness", 0.01),
    "opacity": ("opacity", 1.0),
}
UDIM_NUMBERS = range(1001, 1201)
MIRROR_IOR = 1000  # at which the specular colour is the reflectance head-on


def triple(value: Any) -> list[float]:
    return [float(part) for part in value][:3] if hasattr(value, "__len__") else [float(value)] * 3


def constant(value: Any) -> Item:
    return {"value": triple(value)}


def kind_of(node: UsdShade.Shader) -> str:
    """MaterialX has the same nodes under longer names, and an image of its own that serves as UsdUVTexture does."""
    kind = re.sub(r"^ND_(Usd.*?)(_surfaceshader|_23)?$", r"\1", node.GetShaderId() or "?")
    return "UsdUVTexture" if kind.startswith("ND_image_") else kind


def path_from_stage(path: str, layer: Sdf.Layer, stage: Usd.Stage) -> str:
    """For a file that OpenUSD has not found, which Tintype looks for from the stage's folder."""
    own, root = (
        os.path.dirname(Ar.SplitPackageRelativePathOuter(each.realPath)[0]) for each in (layer, stage.GetRootLayer())
    )
    return path if own in (root, "") or PureWindowsPath(path).anchor else os.path.normpath(os.path.join(own, path))


class Binding:
    """The primvars that the materials of one prim read. An instancer may give it a `display_color`."""

    def __init__(self, prim: Usd.Prim, time: Usd.TimeCode, display_color: Color | None) -> None:
        self._display_color = display_color
        self._primvars = UsdGeom.PrimvarsAPI(prim)
        self._time = time
        self.uv_sets: list[str] = []
        self.colors = ""

    def uv_set(self, name: str | None) -> int:
        """Without a name that the prim has, the usual one is taken, or else its first texture coordinates."""
        if not name or not self._primvars.FindPrimvarWithInheritance(name):
            own = [each for each in self._primvars.GetPrimvarsWithValues() if "2f[]" in str(each.GetTypeName())]
            name = str(own[0].GetPrimvarName()) if own and not self._primvars.HasPrimvar("st") else "st"
        if name not in self.uv_sets:
            self.uv_sets.append(name)
        return self.uv_sets.index(name)

    def read(self, name: str, may_vary: bool) -> Item | None:
        """A primvar as a material's input. Only one colour can vary over the surface."""
        primvar = self._primvars.FindPrimvarWithInheritance(name)
        values = primvar.Get(self._time) if primvar else None
        if values is None and name == "displayColor":
            values = self._display_color
        if values is None or not hasattr(values, "_isVtArray"):
            return None if values is None else constant(values)
        if len(values) > 1 and may_vary:
            self.colors = name
            return {"value": [1, 1, 1], "vertex_colors": True}
        return constant(values[0]) if values else None


class Materials:
    def __init__(self, time: Usd.TimeCode, handover: Handover) -> None:
        self._time = time
        self._handover = handover
        self._materials: dict[str, int] = {}
        self._images: dict[str, int] = {}

    def add(self, material: Item) -> int:
        key = json.dumps(material)
        if key not in self._materials:
            self._materials[key] = self._handover.add("materials", material)
        return self._materials[key]

    def bound_to(self, prim: Usd.Prim, binding: Binding) -> int:
        api = UsdShade.MaterialBindingAPI(prim)
        for purpose in (UsdShade.Tokens.full, UsdShade.Tokens.preview):
            material = api.ComputeBoundMaterial(purpose)[0]
            for context in ("", "mtlx"):
                shader = material.ComputeSurfaceSource(context)[0] if material else None
                if shader and kind_of(shader) == "UsdPreviewSurface":
                    return self.add({"name": material.GetPrim().GetName(), **self._describe(shader, binding)})
        if material:
            self._handover.warn("materials other than UsdPreviewSurface give way to the display colour")
        color = binding.read("displayColor", may_vary=True)
        opacity = binding.read("displayOpacity", may_vary=False)
        return self.add({"name": "default", "color": color, "opacity": opacity, "placeholder": color is None})

    def image(self, attribute: Usd.Attribute) -> int | None:
        """Of an attribute that holds an asset path. One inside a package is handed over whole."""
        asset = attribute.Get(self._time)
        if not isinstance(asset, Sdf.AssetPath) or not asset.path:
            return None
        layer = attribute.GetPropertyStack(self._time)[0].layer
        key = asset.resolvedPath or f"{layer.identifier} {asset.path}"
        if key not in self._images:
            image: Item = {"name": asset.resolvedPath or path_from_stage(asset.path, layer, attribute.GetStage())}
            if "<UDIM>" in asset.path:
                image["tiles"] = self._packed_tiles(asset.path, layer)
            elif Ar.IsPackageRelativePath(asset.resolvedPath):
                image = {"name": asset.path, "bytes": self._unpack(asset.resolvedPath)}
            self._images[key] = self._handover.add("images", image)
        return self._images[key]

    def _unpack(self, path: str) -> list[int]:
        packed = Ar.GetResolver().OpenAsset(Ar.ResolvedPath(path))
        return self._handover.store(packed.Read(packed.GetSize(), 0))

    def _packed_tiles(self, pattern: str, layer: Sdf.Layer) -> list[Item]:
        tiles = []
        for number in UDIM_NUMBERS:
            path = Sdf.ComputeAssetPathRelativeToLayer(layer, pattern.replace("<UDIM>", str(number)))
            if Ar.IsPackageRelativePath(path) and (found := Ar.GetResolver().Resolve(path)):
                tiles.append({"number": number, "bytes": self._unpack(str(found))})
        return tiles

    def _source(self, node: UsdShade.Shader, name: str) -> Usd.Attribute | None:
        """What gives an input its value: another node's output, or an attribute that holds it."""
        given = node.GetInput(name)
        sources = given.GetValueProducingAttributes() if given else []
        return sources[0] if sources else None

    def _value(self, node: UsdShade.Shader, name: str, fallback: Any = None) -> Any:
        source = self._source(node, name)
        value = source.Get(self._time) if source and not UsdShade.Output.IsOutput(source) else None
        return fallback if value is None else value

    def _upstream(self, node: UsdShade.Shader, name: str) -> tuple[UsdShade.Shader, str, str]:
        """The node that feeds an input, its id and the name of its output. Those are empty if there is none."""
        source = self._source(node, name)
        if not source or not UsdShade.Output.IsOutput(source):
            return node, "", ""
        feeder = UsdShade.Shader(source.GetPrim())
        return feeder, kind_of(feeder), source.GetBaseName()

    def _describe(self, shader: UsdShade.Shader, binding: Binding) -> Item:
        material = {key: self._input(shader, name, default, binding) for name, (key, default) in INPUTS.items()}
        result: Item = {**material, "ior": self._value(shader, "ior", 1.5)}
        if self._value(shader, "useSpecularWorkflow"):
            specular = self._input(shader, "specularColor", 0.0, binding)
            result.update(metallic=None, ior=MIRROR_IOR, specular_color=specular)

        # Below full opacity a surface keeps its reflections, as glass does. With a map it is more often a cut-out, and
        # no light passes a metal's reflection.
        result["opacity_cutoff"] = self._value(shader, "opacityThreshold", 0)
        is_glass = self._value(shader, "opacityMode", "transparent") == "transparent" and not result["opacity_cutoff"]
        is_metal = result["ior"] == MIRROR_IOR or material["metallic"]["value"][0] > 0.5
        if is_glass and "image" not in material["opacity"] and not is_metal:
            result.update(transmission=constant(1 - result.pop("opacity")["value"][0]), clear=True)

        normal = self._input(shader, "normal", 0.0, binding)
        if "image" in normal:
            result["normal"] = {**normal, "srgb": False, "value": [math.copysign(1, part) for part in normal["value"]]}
        if self._upstream(shader, "displacement")[1]:
            self._handover.warn("displacement is left out")
        return result

    def _input(self, shader: UsdShade.Shader, name: str, default: float, binding: Binding) -> Item:
        node, kind, output = self._upstream(shader, name)
        if kind == "UsdUVTexture":
            return self._texture(node, output, name.endswith("Color"), default, binding)
        if kind.startswith("UsdPrimvarReader"):
            found = binding.read(str(self._value(node, "varname", "st")), may_vary=name == "diffuseColor")
            return found or constant(self._value(node, "fallback", default))
        if kind:
            self._handover.warn(f"shading nodes of the kind {kind} are left out")
        return constant(self._value(shader, name, default))

    def _texture(self, node: UsdShade.Shader, output: str, is_color: bool, default: float, binding: Binding) -> Item:
        def picked(name: str, fallback: float) -> list[float]:
            value = self._value(node, name, fallback)
            return triple(value["rgba".index(output)] if len(output) == 1 and hasattr(value, "__len__") else value)

        file = self._source(node, "file")
        image = self.image(file) if file else None
        if image is None:
            return {"value": picked("fallback", default)}
        space = self._value(node, "sourceColorSpace", "auto")
        return {
            "image": image,
            "channel": output,
            "srgb": space == "sRGB" or (space == "auto" and is_color),
            "value": picked("scale", 1),
            "bias": picked("bias", 0),
            "fallback": triple(0.7 if is_color and default else default),
            "wrap_u": self._value(node, "wrapS") or self._value(node, "uaddressmode"),
            "wrap_v": self._value(node, "wrapT") or self._value(node, "vaddressmode"),
            **self._mapping(node, binding),
        }

    def _mapping(self, texture: UsdShade.Shader, binding: Binding) -> Item:
        node, kind, _ = self._upstream(texture, "texcoord" if texture.GetInput("texcoord") else "st")
        matrix = Gf.Matrix3d(1)
        for _ in range(8):  # a chain may loop
            if kind != "UsdTransform2d":
                break
            angle = math.radians(self._value(node, "rotation", 0))
            (x, y), (u, v) = self._value(node, "scale", (1, 1)), self._value(node, "translation", (0, 0))
            cosine, sine = math.cos(angle), math.sin(angle)
            matrix = Gf.Matrix3d(x * cosine, x * sine, 0, -y * sine, y * cosine, 0, u, v, 1) * matrix
            node, kind, _ = self._upstream(node, "in")
        if kind and not kind.startswith(("UsdPrimvarReader", "ND_geompropvalue", "ND_texcoord")):
            self._handover.warn(f"shading nodes of the kind {kind} are left out")
        name = str(self._value(node, "varname") or self._value(node, "geomprop", "")) if kind else None
        return {"uv": binding.uv_set(name), "transform": [matrix[row][column] for row in range(3) for column in (0, 1)]}
