"""Walks a composed stage, and places each prim that can be seen."""

from __future__ import annotations

import codecs
import os
from collections.abc import Iterator

from handover import Handover, with_heartbeat
from lights import Lights, add_camera
from materials import Color
from pxr import Ar, Gf, Sdf, Usd, UsdGeom, UsdLux, UsdRender, UsdSkel, Vt
from shapes import Shapes

MOST_OBJECTS = 1 << 24
MOST_NESTING = 16
MOST_EXACT_COLORS = 4096  # of one instancer, since each makes a material


class Walker:
    def __init__(self, stage: Usd.Stage, time: Usd.TimeCode, handover: Handover) -> None:
        self._time = time
        self._handover = handover
        self._transforms = UsdGeom.XformCache(time)
        self._shapes = Shapes(time, handover)
        self._lights = Lights(stage, time, handover, self._shapes.materials)
        self._objects = 0
        self.hidden_purposes = {"proxy", "guide"}
        self.render_cameras: list[str] = []

    def walk(self, root: Usd.Prim, placements: list[Gf.Matrix4d], depth: int = 0, color: Color | None = None) -> None:
        """Add all that is under `root`, once for each of `placements`, which apply after the prims' own transforms."""
        for prim in self._visible(root):
            own = self._transforms.GetLocalToWorldTransform(prim)
            if prim.IsA(UsdGeom.PointInstancer):
                self._add_instances(UsdGeom.PointInstancer(prim), [own * each for each in placements], depth)
            elif prim.IsA(UsdGeom.Gprim):
                self._add_surface(prim, own, placements, color)
                if prim.HasAPI(UsdLux.LightAPI):
                    self._handover.warn("a surface that is made a light emits only what its material does")
            elif prim.IsA(UsdGeom.Camera):
                add_camera(UsdGeom.Camera(prim), own * placements[0], self._time, self._handover)
            elif prim.HasAPI(UsdLux.LightAPI):
                for placement in placements:
                    self._lights.add(prim, own * placement)
            elif prim.IsA(UsdRender.Settings):
                self.render_cameras += map(str, UsdRender.Settings(prim).GetCameraRel().GetTargets())

    def _visible(self, root: Usd.Prim) -> Iterator[Usd.Prim]:
        wanted = Usd.PrimIsActive & Usd.PrimIsLoaded  # an instancer's prototypes are often only an `over`
        if root.IsDefined() and not root.IsAbstract():
            wanted = Usd.PrimDefaultPredicate
        prims = iter(Usd.PrimRange(root, Usd.TraverseInstanceProxies(wanted)))
        for prim in with_heartbeat(prims):
            imageable = UsdGeom.Imageable(prim)
            if imageable and (
                imageable.GetVisibilityAttr().Get(self._time) == "invisible"
                or imageable.GetPurposeAttr().Get() in self.hidden_purposes
            ):
                prims.PruneChildren()
                continue
            if prim.IsA(UsdGeom.PointInstancer):
                prims.PruneChildren()
            yield prim

    def _count(self, objects: int) -> None:
        if objects > MOST_OBJECTS:
            raise SystemExit(f"it has more than {MOST_OBJECTS:,} objects")

    def _add_surface(
        self, prim: Usd.Prim, own: Gf.Matrix4d, placements: list[Gf.Matrix4d], color: Color | None
    ) -> None:
        parts, to_prim = self._shapes.parts_of(prim, color)
        self._objects += len(parts) * len(placements)
        self._count(self._objects)
        matrix = to_prim * own
        matrices = self._handover.store(Vt.Matrix4dArray([matrix * each for each in placements]))
        for part in parts:
            self._handover.add("objects", {"name": prim.GetName(), "matrices": matrices, **part})

    def _add_instances(self, instancer: UsdGeom.PointInstancer, placements: list[Gf.Matrix4d], depth: int) -> None:
        if depth == MOST_NESTING:
            raise SystemExit(f"its instancers are nested more than {MOST_NESTING} deep")
        kinds = UsdGeom.PointInstancer
        matrices = instancer.ComputeInstanceTransformsAtTime(
            self._time, self._time, kinds.IncludeProtoXform, kinds.IgnoreMask
        )
        self._count(len(matrices) * len(placements))
        choices = instancer.GetProtoIndicesAttr().Get(self._time) or []
        shown = instancer.ComputeMaskAtTime(self._time) or [True] * len(matrices)
        colors = self._colors_of(instancer, len(matrices))
        alike: dict[tuple[int, Color], list[Gf.Matrix4d]] = {}
        for matrix, choice, color, is_shown in with_heartbeat(zip(matrices, choices, colors, shown, strict=False)):
            if is_shown:
                alike.setdefault((choice, color), []).append(matrix)

        paths = instancer.GetPrototypesRel().GetTargets()
        for (choice, color), instances in sorted(alike.items()):
            prototype = instancer.GetPrim().GetStage().GetPrimAtPath(paths[choice])
            if not prototype:
                continue
            from_world = self._transforms.GetLocalToWorldTransform(prototype).GetInverse()
            places = [from_world * one * each for one in with_heartbeat(instances) for each in placements]
            self.walk(prototype, places, depth + 1, color or None)

    def _colors_of(self, instancer: UsdGeom.PointInstancer, count: int) -> list[Color]:
        """Each is empty unless the instancer gives its instances a display colour."""
        primvar = UsdGeom.PrimvarsAPI(instancer).GetPrimvar("displayColor")
        values = primvar.ComputeFlattened(self._time) if primvar else None
        if values is None or len(values) != count:
            return [()] * count
        colors = [tuple(value) for value in values]
        if len(set(colors)) <= MOST_EXACT_COLORS:
            return colors
        self._handover.warn("an instancer has so many colours that they are rounded to 16 levels")
        return [tuple((round(15 * max(part, 0) ** 0.5) / 15) ** 2 for part in color) for color in colors]


def to_metres_with_y_up(stage: Usd.Stage) -> Gf.Matrix4d:
    scale = Gf.Matrix4d().SetScale(UsdGeom.GetStageMetersPerUnit(stage))
    if UsdGeom.GetStageUpAxis(stage) != "Z":
        return scale
    return scale * Gf.Matrix4d(1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1)


def apply_skeletons(stage: Usd.Stage, time: Usd.TimeCode) -> None:
    roots = [prim for prim in with_heartbeat(stage.Traverse()) if prim.IsA(UsdSkel.Root) and not prim.IsInstance()]
    layers = stage.GetUsedLayers()
    for layer in layers:
        layer.SetPermissionToSave(False)
    for root in roots:
        UsdSkel.BakeSkinning(UsdSkel.Root(root), Gf.Interval(time.GetValue()))


def open_stage(file: str) -> Usd.Stage:
    """OpenUSD refuses text that has a byte-order mark."""
    with open(file, "rb") as data:
        if data.read(3) != codecs.BOM_UTF8:
            return Usd.Stage.Open(file)
        layer = Sdf.Layer.New(Sdf.FileFormat.FindById("usda"), file)
        layer.ImportFromString(data.read().decode())
    return Usd.Stage.Open(layer)


def has_only_proxies(stage: Usd.Stage) -> bool:
    surfaces = (UsdGeom.Gprim(prim) for prim in stage.Traverse(Usd.TraverseInstanceProxies()))
    purposes = (surface.ComputePurpose() for surface in surfaces if surface)
    return next(purposes, None) == "proxy" and all(purpose in ("proxy", "guide") for purpose in purposes)


def choose_variant(stage: Usd.Stage, wanted: str) -> list[str]:
    """Select `wanted`, as SET=NAME or NAME alone, on every prim that has it. Return all that can be asked for."""
    choices = [
        (prim.GetPath(), group, name)
        for prim in with_heartbeat(stage.Traverse())
        if prim.HasVariantSets()
        for group in prim.GetVariantSets().GetNames()
        for name in prim.GetVariantSet(group).GetVariantNames()
    ]
    offered = list(dict.fromkeys(f"{group}={name}" for _, group, name in choices))
    chosen = [(path, group, name) for path, group, name in choices if wanted in (name, f"{group}={name}")]
    if wanted and offered and not chosen:
        raise SystemExit(f'there is no variant "{wanted}", only {", ".join(offered)}')
    with Sdf.ChangeBlock():
        for path, group, name in chosen:
            Sdf.CreatePrimInLayer(stage.GetSessionLayer(), path).variantSelections[group] = name
    return offered


def convert(file: str, seconds: float | None, variant: str, handover: Handover) -> None:
    stage = open_stage(file)
    stage.SetEditTarget(stage.GetSessionLayer())  # which is never saved
    handover.description["variants"] = choose_variant(stage, variant)
    for fault in stage.GetCompositionErrors():
        handover.warn(" ".join(str(fault).split()))
    for layer in stage.GetUsedLayers():
        path = Ar.SplitPackageRelativePathOuter(Sdf.Layer.SplitIdentifier(layer.realPath)[0])[0]
        if path and path != file and os.path.isfile(path):
            handover.add("sources", path)

    start, rate = stage.GetStartTimeCode(), stage.GetTimeCodesPerSecond()
    if stage.GetEndTimeCode() > start and rate > 0:
        handover.description["seconds"] = (stage.GetEndTimeCode() - start) / rate
    time = Usd.TimeCode(start + (seconds or 0) * rate)
    apply_skeletons(stage, time)
    walker = Walker(stage, time, handover)
    if has_only_proxies(stage):
        walker.hidden_purposes.remove("proxy")
    walker.walk(stage.GetPseudoRoot(), [to_metres_with_y_up(stage)])
    handover.description.get("cameras", []).sort(key=lambda camera: camera["path"] not in walker.render_cameras)
