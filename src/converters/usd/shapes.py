"""The geometry of prims, with the material of each part."""

from __future__ import annotations

import math
import struct
from itertools import accumulate, pairwise
from typing import Any

from handover import Handover, Item
from materials import Binding, Color, Materials
from pxr import Gf, Usd, UsdGeom, UsdShade, Vt

RATES = {"constant": "constant", "uniform": "face", "faceVarying": "corner"}
SIDES = 96  # of round shapes


def revolve(outline: list[tuple[float, float, float, float]], handover: Handover) -> Item:
    """Turn an outline about z. Each point is a radius and a height, then the same two parts of its normal."""
    turns = [(math.cos(angle), math.sin(angle)) for angle in (math.tau * side / SIDES for side in range(SIDES))]
    corners = [
        (ring + up) * SIDES + (side + along) % SIDES
        for ring in range(len(outline) - 1)
        if outline[ring][:2] != outline[ring + 1][:2]
        for side in range(SIDES)
        for along, up in ((0, 0), (1, 0), (1, 1), (0, 1))
    ]
    positions = Vt.Vec3fArray([(radius * x, radius * y, height) for radius, height, _, _ in outline for x, y in turns])
    normals = Vt.Vec3fArray([(out * x, out * y, up) for _, _, out, up in outline for x, y in turns])
    return {
        "positions": handover.store(positions),
        "normals": {"values": handover.store(normals)},
        "corners": handover.store(Vt.IntArray(corners)),
        "sizes": handover.store(Vt.IntArray([4] * (len(corners) // 4))),
    }


def quads(corners: list[tuple[float, float, float]], handover: Handover) -> Item:
    sizes = Vt.IntArray([4] * (len(corners) // 4))
    return {"positions": handover.store(Vt.Vec3fArray(corners)), "sizes": handover.store(sizes)}


def rectangle(width: float, height: float, z: float = 0) -> list[tuple[float, float, float]]:
    """It faces +z."""
    return [(x * width / 2, y * height / 2, z) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]


def cube(size: float) -> list[tuple[float, float, float]]:
    ends = rectangle(size, size, size / 2) + rectangle(size, size, -size / 2)[::-1]
    return ends + [(z, x, y) for x, y, z in ends] + [(y, z, x) for x, y, z in ends]


def outline_of(kind: str, bottom: float, top: float, height: float) -> list[tuple[float, float, float, float]]:
    """Of a cylinder, a cone or a capsule that has those radii at its ends."""
    half = height / 2
    if kind.startswith("Capsule"):
        arc = [(math.cos(angle), math.sin(angle)) for angle in (math.pi / 2 * step / 16 for step in range(17))]
        lower = [(bottom * out, -half - bottom * up, out, -up) for out, up in reversed(arc)]
        return lower + [(top * out, half + top * up, out, up) for out, up in arc]
    side = [(bottom, -half, height, bottom - top), (top, half, height, bottom - top)]
    return [(0, -half, 0, -1), (bottom, -half, 0, -1), *side, (top, half, 0, 1), (0, half, 0, 1)]


def z_towards(axis: str) -> Gf.Matrix4d:
    return Gf.Matrix4d().SetRotate(Gf.Rotation(Gf.Vec3d.ZAxis(), Gf.Vec3d.Axis("XYZ".index(axis))))


class Shapes:
    def __init__(self, time: Usd.TimeCode, handover: Handover) -> None:
        self._time = time
        self._handover = handover
        self._meshes: dict[Any, list[int]] = {}
        self.materials = Materials(time, handover)

    def parts_of(self, prim: Usd.Prim, color: Color | None) -> tuple[list[Item], Gf.Matrix4d]:
        """The mesh and the material of each part, and a matrix that takes them into the prim's space."""
        subsets = UsdShade.MaterialBindingAPI(prim).GetMaterialBindSubsets() if prim.IsA(UsdGeom.Mesh) else []
        binding = Binding(prim, self._time, color)
        owners = [subset.GetPrim() for subset in subsets] + [prim]
        materials = [self.materials.bound_to(owner, binding) for owner in owners]
        if prim.IsA(UsdGeom.Sphere):
            return [{"material": materials[0]}], Gf.Matrix4d().SetScale(self._get(prim, "radius"))

        shared = prim.GetPrimInPrototype() if prim.IsInstanceProxy() else prim
        key = shared.GetPath(), tuple(binding.uv_sets), binding.colors
        if key not in self._meshes:
            self._meshes[key] = self._add_meshes(prim, binding, subsets)
        parts = [{"mesh": mesh, "material": own} for mesh, own in zip(self._meshes[key], materials, strict=False)]
        axis = self._get(prim, "axis")
        return parts, z_towards(axis if axis in ("X", "Y") else "Z")

    def _get(self, prim: Usd.Prim, name: str, fallback: Any = None) -> Any:
        value = prim.GetAttribute(name).Get(self._time) if prim.HasAttribute(name) else None
        return fallback if value is None else value

    def _add_meshes(self, prim: Usd.Prim, binding: Binding, subsets: list[UsdGeom.Subset]) -> list[int]:
        """One for each subset, and one for the faces that are left."""
        shape = self._describe(prim)
        if shape is None:
            self._handover.warn(f"prims of the type {prim.GetTypeName()} are left out")
            return []
        shape["name"] = str(prim.GetPath())
        shape["uvs"] = [self._primvar(prim, name, 2) for name in binding.uv_sets]
        if binding.colors:
            shape["colors"] = self._primvar(prim, binding.colors, 3)
        index = self._handover.add("shapes", shape)

        holes = self._get(prim, "holeIndices", [])
        if not subsets and not holes:
            return [self._handover.add("meshes", {"shape": index})]
        free = set(range(len(self._get(prim, "faceVertexCounts", [])))).difference(holes)
        groups = []
        for subset in subsets:
            groups.append(free.intersection(subset.GetIndicesAttr().Get(self._time) or []))
            free.difference_update(groups[-1])
        ranges = [self._handover.store(Vt.IntArray(sorted(faces))) for faces in [*groups, free]]
        return [self._handover.add("meshes", {"shape": index, "faces": faces}) for faces in ranges]

    def _describe(self, prim: Usd.Prim) -> Item | None:
        kind = str(prim.GetTypeName())
        if prim.IsA(UsdGeom.Mesh):
            return self._describe_mesh(prim)
        if prim.IsA(UsdGeom.Points) or prim.IsA(UsdGeom.BasisCurves):
            return self._describe_strokes(prim)
        if kind == "Cube":
            return quads(cube(self._get(prim, "size")), self._handover)
        if kind == "Plane":
            width, length = self._get(prim, "width"), self._get(prim, "length")
            return quads(rectangle(width, length), self._handover)
        if kind.startswith(("Cylinder", "Capsule", "Cone")):
            radius = self._get(prim, "radius")
            bottom, top = self._get(prim, "radiusBottom", radius), self._get(prim, "radiusTop", radius)
            outline = outline_of(kind, bottom, 0 if kind == "Cone" else top, self._get(prim, "height"))
            return revolve(outline, self._handover)
        return None

    def _describe_mesh(self, prim: Usd.Prim) -> Item:
        shape: Item = {
            "positions": self._positions(prim),
            "corners": self._integers(prim, "faceVertexIndices"),
            "sizes": self._integers(prim, "faceVertexCounts"),
            "clockwise": self._get(prim, "orientation") == "leftHanded",
        }
        shape["normals"] = self._primvar(prim, "normals", 3) or self._attribute(
            self._get(prim, "normals"), UsdGeom.Mesh(prim).GetNormalsInterpolation(), 3
        )
        # Catmull-Clark is the default, so a mesh that has normals and names no scheme has only left out `none`.
        scheme = self._get(prim, "subdivisionScheme")
        is_named = UsdGeom.Mesh(prim).GetSubdivisionSchemeAttr().HasAuthoredValue()
        if scheme in ("catmullClark", "loop") and (is_named or not shape["normals"]):
            if scheme == "loop":
                self._handover.warn("Loop surfaces are subdivided by Catmull and Clark's rules")
            shape["normals"] = None
            shape["subdivision"] = {
                "creases": self._creases(prim),
                "pins_corners": self._get(prim, "interpolateBoundary") != "edgeOnly",
                "linear": self._get(prim, "faceVaryingLinearInterpolation"),
            }
        return shape

    def _creases(self, prim: Usd.Prim) -> list[int]:
        """USD gives a sharpness either to each chain of edges or to each edge."""
        points, sharpnesses = list(self._get(prim, "creaseIndices", [])), list(self._get(prim, "creaseSharpnesses", []))
        ends = accumulate(self._get(prim, "creaseLengths", []), initial=0)
        chains = [list(pairwise(points[first:end])) for first, end in pairwise(ends)]
        if len(sharpnesses) == len(chains):
            sharpnesses = [sharpness for sharpness, chain in zip(sharpnesses, chains, strict=True) for _ in chain]
        edges = zip((edge for chain in chains for edge in chain), sharpnesses, strict=False)
        peaks = [(point, point) for point in self._get(prim, "cornerIndices", [])]
        both = [*edges, *zip(peaks, self._get(prim, "cornerSharpnesses", []), strict=False)]
        return self._handover.store(b"".join(struct.pack("iif", *edge, sharpness) for edge, sharpness in both))

    def _describe_strokes(self, prim: Usd.Prim) -> Item:
        shape: Item = {"kind": "points", "positions": self._positions(prim)}
        schema = UsdGeom.Points(prim) or UsdGeom.Curves(prim)
        if prim.IsA(UsdGeom.Curves):
            shape.update(kind="lines", sizes=self._integers(prim, "curveVertexCounts"))
            if self._get(prim, "wrap") == "periodic":
                ends = accumulate(self._get(prim, "curveVertexCounts", []), initial=0)
                loops = [[*range(first, end), first] for first, end in pairwise(ends) if end > first]
                shape["sizes"] = self._handover.store(Vt.IntArray([len(loop) for loop in loops]))
                shape["corners"] = self._handover.store(Vt.IntArray([point for loop in loops for point in loop]))
            if self._get(prim, "type") != "linear":
                self._handover.warn("cubic curves are drawn straight through their control points")
        widths = self._get(prim, "widths")
        rate = "constant" if widths and len(widths) == 1 else schema.GetWidthsInterpolation()
        shape["widths"] = self._primvar(prim, "widths", 1) or self._attribute(widths, rate, 1)
        return shape

    def _positions(self, prim: Usd.Prim) -> list[int] | None:
        return self._attribute(self._get(prim, "points"), "vertex", 3).get("values")

    def _integers(self, prim: Usd.Prim, name: str) -> list[int]:
        values = self._get(prim, name)
        return self._handover.store(values if isinstance(values, Vt.IntArray) else b"")

    def _attribute(self, values: Any, interpolation: str, width: int) -> Item:
        """Empty unless `values` is an array of vectors that are so wide."""
        if not hasattr(values, "_isVtArray") or not values or getattr(values[0], "dimension", 1) < width:
            return {}
        floats = {1: Vt.FloatArray, 2: Vt.Vec2fArray, 3: Vt.Vec3fArray}[width]
        if not isinstance(values, floats):
            values = floats([float(value) if width == 1 else tuple(map(float, value))[:width] for value in values])
        return {"values": self._handover.store(values), "rate": RATES.get(interpolation, "vertex")}

    def _primvar(self, prim: Usd.Prim, name: str, width: int) -> Item:
        primvar = UsdGeom.PrimvarsAPI(prim).FindPrimvarWithInheritance(name)
        attribute = self._attribute(primvar.Get(self._time), primvar.GetInterpolation(), width) if primvar else {}
        if attribute and primvar.IsIndexed():
            attribute["indices"] = self._handover.store(primvar.GetIndices(self._time))
        return attribute
