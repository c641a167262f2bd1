"""UsdLux lights, and cameras."""

from __future__ import annotations

import math
from typing import Any

from handover import Handover, Item
from materials import Materials, constant
from pxr import Gf, Usd, UsdGeom, UsdLux, Vt
from shapes import outline_of, quads, rectangle, revolve, z_towards

UP = Gf.Vec3d.YAxis()


def numbers_of(matrix: Gf.Matrix4d) -> list[float]:
    return [number for row in matrix for number in row]


def add_camera(schema: UsdGeom.Camera, matrix: Gf.Matrix4d, time: Usd.TimeCode, handover: Handover) -> None:
    camera = schema.GetCamera(time)
    unit = UsdGeom.GetStageMetersPerUnit(schema.GetPrim().GetStage())  # which no transform scales
    item: Item = {"name": schema.GetPrim().GetName(), "matrix": numbers_of(matrix), "type": "perspective"}
    item["perspective"] = {
        "yfov": math.radians(camera.GetFieldOfView(Gf.Camera.FOVVertical)),
        "aspectRatio": camera.aspectRatio,
    }
    if camera.projection == Gf.Camera.Orthographic:
        half = Gf.Camera.APERTURE_UNIT * unit / 2
        item["type"] = "orthographic"
        item["orthographic"] = {"xmag": half * camera.horizontalAperture, "ymag": half * camera.verticalAperture}
    if schema.GetClippingRangeAttr().HasAuthoredValue():
        item[item["type"]]["znear"] = camera.clippingRange.min * unit
    if camera.horizontalAperture and camera.verticalAperture:
        right = camera.horizontalApertureOffset / camera.horizontalAperture
        item["shift"] = [-right, camera.verticalApertureOffset / camera.verticalAperture]
    handover.add("cameras", {**item, "path": str(schema.GetPath())})


class Lights:
    def __init__(self, stage: Usd.Stage, time: Usd.TimeCode, handover: Handover, materials: Materials) -> None:
        self._unit = UsdGeom.GetStageMetersPerUnit(stage)
        self._is_z_up = UsdGeom.GetStageUpAxis(stage) == "Z"
        self._is_from_blender = stage.GetRootLayer().documentation.startswith("Blender")
        self._time = time
        self._handover = handover
        self._materials = materials

    def add(self, prim: Usd.Prim, matrix: Gf.Matrix4d) -> None:
        color = Gf.Vec3d(self._get(prim, "color")) * self._get(prim, "intensity") * 2 ** self._get(prim, "exposure")
        if self._get(prim, "enableColorTemperature"):
            color = Gf.CompMult(color, Gf.Vec3d(UsdLux.BlackbodyTemperatureAsRgb(self._get(prim, "colorTemperature"))))
        kind = str(prim.GetTypeName())
        if kind.startswith("DomeLight"):
            self._add_dome(prim, matrix, color)
        elif kind == "DistantLight":
            radius = min(math.radians(self._get(prim, "angle")) / 2, math.pi / 2)
            is_irradiance = self._get(prim, "normalize") or radius == 0
            color *= 1 if is_irradiance else math.pi * math.sin(radius) ** 2
            color *= 4 if self._is_from_blender else 1  # which writes a quarter of a sun's strength
            self._add(prim, matrix, color, type="directional", angular_radius=radius)
        elif kind in ("SphereLight", "DiskLight", "RectLight", "CylinderLight"):
            self._add_lamp(prim, kind, matrix, color)
        else:
            self._handover.warn(f"lights of the type {kind} are left out")

    def _attribute(self, prim: Usd.Prim, name: str) -> Usd.Attribute:
        """Before USD 21.02, a light's attributes had no prefix."""
        new, old = prim.GetAttribute("inputs:" + name), prim.GetAttribute(name)
        return old if old and not (new and new.HasAuthoredValue()) else new

    def _get(self, prim: Usd.Prim, name: str) -> Any:
        attribute = self._attribute(prim, name)
        return attribute.Get(self._time) if attribute else None

    def _add(self, prim: Usd.Prim, matrix: Gf.Matrix4d, color: Gf.Vec3d, **rest: Any) -> None:
        self._handover.add("lights", {"name": prim.GetName(), "matrix": numbers_of(matrix), "color": [*color], **rest})

    def _add_dome(self, prim: Usd.Prim, matrix: Gf.Matrix4d, color: Gf.Vec3d) -> None:
        if self._get(prim, "texture:format") not in ("automatic", "latlong"):
            self._handover.warn("a dome's image is taken to be latitude-longitude")
        turn = Gf.Matrix4d().SetScale(Gf.Vec3d(-1, 1, -1))  # the middle of its image is at +z
        pole = self._get(prim, "poleAxis")
        if pole == "Z" or (pole == "scene" and self._is_z_up):
            turn *= Gf.Matrix4d().SetRotate(Gf.Rotation(Gf.Vec3d.XAxis(), 90))
        elif self._is_from_blender and self._is_z_up and Gf.IsClose(matrix.GetRow3(2).GetNormalized(), UP, 1e-6):
            turn *= Gf.Matrix4d(0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0, 1)  # which Blender leaves out
        image = self._materials.image(self._attribute(prim, "texture:file"))
        self._add(prim, turn * matrix, color, type="dome", image=image)

    def _add_lamp(self, prim: Usd.Prim, kind: str, matrix: Gf.Matrix4d, radiance: Gf.Vec3d) -> None:
        """An emissive surface; or a point of the same intensity, if it has no size or has a cone."""
        x, y = (matrix.GetRow3(axis).GetLength() for axis in range(2))
        radius = self._get(prim, "radius") or 0
        if kind == "RectLight":
            area = outline = self._get(prim, "width") * self._get(prim, "height") * x * y
        elif kind == "CylinderLight":
            outline = 2 * radius * self._get(prim, "length") * x * y
            area = math.pi * outline
        else:
            outline = math.pi * radius**2 * x * y
            area = 4 * outline if kind == "SphereLight" else outline

        if self._get(prim, "shaping:ies:file") or self._get(prim, "shaping:focus"):
            self._handover.warn("a light's IES profile and its focus are left out")
        cone = self._get(prim, "shaping:cone:angle")
        has_cone = cone is not None and cone < 90
        is_normalized = self._get(prim, "normalize")
        if area <= 0 or has_cone or self._get(prim, "treatAsPoint"):
            share = 0.25 if kind == "SphereLight" else 1
            intensity = radiance * (share * self._unit**2 if is_normalized or area <= 0 else outline)
            outer = math.radians(cone if has_cone else 0)
            softness = min(max(self._get(prim, "shaping:cone:softness") or 0, 0.001), 1)
            spot = {"outerConeAngle": outer, "innerConeAngle": outer * (1 - softness)}
            self._add(prim, matrix, intensity, type="spot" if has_cone else "point", spot=spot)
            return

        if is_normalized:
            radiance *= self._unit**2 / area
        if self._get(prim, "texture:file"):
            self._handover.warn("the image of a rectangular light is left out")
        shape, to_prim = self._shape_of(prim, kind, radius)
        item = {
            "name": prim.GetName(),
            "material": self._materials.add({"name": prim.GetName(), "lamp": True, "emission": constant(radiance)}),
            "matrices": self._handover.store(Vt.Matrix4dArray([to_prim * matrix])),
        }
        if shape:
            item["mesh"] = self._handover.add("meshes", {"shape": self._handover.add("shapes", shape)})
        self._handover.add("objects", item)

    def _shape_of(self, prim: Usd.Prim, kind: str, radius: float) -> tuple[Item | None, Gf.Matrix4d]:
        """Flat lamps shine along -z. No shape stands for the unit sphere."""
        if kind == "RectLight":
            corners = rectangle(self._get(prim, "width"), self._get(prim, "height"))
            return quads(corners[::-1], self._handover), Gf.Matrix4d(1)
        if kind == "DiskLight":
            return revolve([(0, 0, 0, -1), (radius, 0, 0, -1)], self._handover), Gf.Matrix4d(1)
        if kind == "CylinderLight":
            side = outline_of(kind, radius, radius, self._get(prim, "length"))[2:4]
            return revolve(side, self._handover), z_towards("X")
        return None, Gf.Matrix4d().SetScale(radius)
