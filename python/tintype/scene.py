"""Scenes, from files or from arrays."""

import numbers
import os
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import Path, Size, as_count, as_keys, as_mesh, as_path, as_size, as_vector
from ._material_table import MaterialTable
from .camera import Camera
from .errors import InputError, warn_of
from .material import Material
from .parts import Light, Object, Parts, SceneMaterial

AnyMaterial = Material | SceneMaterial | None
Environment = Path | ArrayLike | Mapping[str, Any]

MAX_VIEWS = 1_000_000


class Scene:
    """Objects, lights and an environment. Renderers follow any change to it, without loading it again.

    `env` is as for the property of that name. Without it, the studio lights the scene until that has a light.

    What adds an object also takes the keys `name`, `position`, `rotation`, `scale`, `matrix`, `inside_out` and `medium`,
    as TOML has them. A medium is a dictionary of its own keys.
    """

    def __init__(self, env: Environment | None = None) -> None:
        self._begin(_core.Scene(), None)
        if env is not None:
            self.env = env

    def _begin(self, core: _core.Scene, env: Environment | None) -> None:
        self._core, self._env = core, env
        self._lock = threading.RLock()
        self._materials = MaterialTable(self)
        self._defaults: dict[bool, Material] = {}
        self._objects = {index: Object(self, index) for index in range(core.object_count())}
        self._lights: list[Light] = []

    @contextmanager
    def _changing(self) -> Iterator[_core.Scene]:
        with self._lock:
            yield self._core
            warnings = self._core.take_warnings()
        warn_of(warnings)

    @property
    def env(self) -> Environment | None:
        """The light from far away, as it was last given.

        It is "studio", "sky" or "none", a grey level or a colour, a latitude-longitude image as a path or an array, or a
        dictionary with the keys of TOML's [environment], such as `file`, `strength` and `rotation`.
        """
        return self._env

    @env.setter
    def env(self, env: Environment | None) -> None:
        with self._changing() as core:
            core.set_environment(as_keys("none" if env is None else env, "env", "environment"))
            self._env = env

    @property
    def objects(self) -> Parts[Object]:
        """By index or by name."""
        return Parts("object", [part for _, part in sorted(self._objects.items())])

    @property
    def materials(self) -> Parts[SceneMaterial]:
        """By index or by name."""
        with self._changing() as core:
            return Parts("material", self._materials.in_use(core.material_count()))

    @property
    def lights(self) -> Parts[Light]:
        """The point lights, spot lights and suns, by index or by name."""
        with self._changing() as core:
            known = len(self._lights)
            self._lights += [Light(self, known + i, name) for i, name in enumerate(core.light_names()[known:])]
            return Parts("light", list(self._lights))

    @property
    def cameras(self) -> list[Camera]:
        """Those of the scene's file."""
        with self._changing() as core:
            return [Camera._of(core.sized(camera, None)) for camera in core.cameras()]

    @property
    def bounds(self) -> NDArray[np.float64]:
        """The lowest and highest corners of a box around the visible objects, as 2 x 3."""
        with self._changing() as core:
            return np.array(core.bounds() or np.zeros((2, 3)))

    def camera(self, resolution: Size | None = None) -> Camera:
        """The file's first camera, or else one that frames the scene."""
        with self._changing() as core:
            return Camera._of(core.first_camera(None if resolution is None else as_size(resolution)))

    def orbit(
        self, count: int, resolution: Size = (512, 512), *, distance: float | None = None, **keys: Any
    ) -> list[Camera]:
        """Cameras that are spread evenly over a sphere, and look at the subject.

        Unless a `distance` is given, each sees all of it. The other keys are `up` and those of a `Camera`'s lens, such as
        `fov`, which is 35 by default.
        """
        if placing := sorted(keys.keys() & {"eye", "target", "world_to_camera", "view_matrix"}):
            raise InputError(f"an orbit places its own cameras, so it takes no {placing[0]}; use Camera.look_at")
        if not keys.keys() & {"orthographic", "intrinsics", "projection_matrix", "panorama"}:
            keys.setdefault("fov", 35)
        if distance is not None and not (isinstance(distance, numbers.Real) and 0 < distance < 1e15):
            raise InputError(f"the distance {distance!r} is not valid; use a number above 0")
        with self._changing() as core:
            like = Camera(eye=(0.45, 0.35, 1), resolution=as_size(resolution), **{"up": core.upward(), **keys})._camera
            views = core.orbit(
                like, as_count(count, "the count", MAX_VIEWS), None if distance is None else float(distance)
            )
        return [Camera._of(view) for view in views]

    def add_mesh(
        self,
        vertices: ArrayLike,
        faces: ArrayLike,
        material: AnyMaterial = None,
        *,
        normals: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        **keys: Any,
    ) -> Object:
        """Add N x 3 `vertices` with M x 3 or M x 4 `faces`, which run anticlockwise seen from the front.

        `normals`, `uvs` and `colors` have a row for each vertex. Without normals it is shaded flat. A uv of (0, 0) is an
        image's top left corner. The colours show where a material has "vertex" for a colour, as the default then does.
        """
        mesh = as_mesh(vertices, faces, normals, uvs, colors)
        with self._changing() as core:
            chosen = self._choose(material, keys, has_colors=colors is not None)
            return self._adopt(core.add_mesh(mesh, as_keys(keys, "add_mesh"), index_of(chosen)))

    def add_sphere(self, material: AnyMaterial = None, **keys: Any) -> Object:
        """Add an exact sphere, with a `radius`."""
        return self._add_shape("sphere", material, keys)

    def add_quad(self, material: AnyMaterial = None, **keys: Any) -> Object:
        """Add a rectangle, with a `size`, that faces along its `normal` or at its `target`."""
        return self._add_shape("quad", material, keys)

    def add_box(self, material: AnyMaterial = None, **keys: Any) -> Object:
        """Add a box, with a `size`."""
        return self._add_shape("box", material, keys)

    def add_disk(self, material: AnyMaterial = None, **keys: Any) -> Object:
        """Add a disk, with a `radius`, that faces along its `normal` or at its `target`."""
        return self._add_shape("disk", material, keys)

    def add_cylinder(self, material: AnyMaterial = None, **keys: Any) -> Object:
        """Add an upright cylinder, with a `radius` and a `height`."""
        return self._add_shape("cylinder", material, keys)

    def add_instance(self, original: Object, material: AnyMaterial = None, **keys: Any) -> Object:
        """Add a copy that shares the original's mesh. The keys move it from where the original is."""
        if not isinstance(original, Object) or original._scene is not self:
            raise InputError("add_instance takes one of this scene's objects")
        with self._changing() as core:
            chosen = None if material is None else self._materials.take(material)
            copy = self._adopt(core.add_instance(original._index, as_keys(keys, "add_instance"), index_of(chosen)))
            copy._form = original._form
            return copy

    def add_model(self, file: Path, material: AnyMaterial = None, **keys: Any) -> list[Object]:
        """Add the objects and lights of another scene file. It also takes `variant` and `frame_time`."""
        with self._changing() as core:
            chosen, first = None if material is None else self._materials.take(material), core.object_count()
            core.add_model(as_keys({"file": as_path(file, "the model"), **keys}, "add_model"), index_of(chosen))
            return [self._adopt(index) for index in range(first, core.object_count())]

    def add_light(self, type: str = "point", **keys: Any) -> Light:
        """Add a "point", a "spot" or a "sun", with the keys of TOML: `position`, `color`, `strength` and so on."""
        with self._changing() as core:
            index = core.add_light(as_keys({"type": type, **keys}, "add_light"))
            return self.lights[index]

    def _add_shape(self, kind: str, material: AnyMaterial, keys: Mapping[str, Any]) -> Object:
        with self._changing() as core:
            chosen = self._choose(material, keys, has_colors=False)
            shape = self._adopt(core.add_shape(kind, as_keys(keys, f"add_{kind}"), index_of(chosen)))
            placing = {key: keys.get(key) for key in ("position", "rotation", "scale", "matrix")}
            shape._form = np.linalg.solve(_core.placement(as_keys(placing, shape.name)), shape.matrix)
            return shape

    def _choose(self, material: AnyMaterial, keys: Mapping[str, Any], has_colors: bool) -> SceneMaterial | None:
        """None for an object that only holds a medium."""
        if material is not None:
            return self._materials.take(material)
        if keys.get("medium") is not None:
            return None
        if has_colors not in self._defaults:
            self._defaults[has_colors] = Material("matte", name="default", color="vertex" if has_colors else None)
        return self._materials.take(self._defaults[has_colors])

    def _adopt(self, index: int) -> Object:
        self._materials.note_user(index, self._materials.at(self._core.material_of(index)))
        self._objects[index] = Object(self, index)
        return self._objects[index]

    def __repr__(self) -> str:
        return f"<tintype.Scene of {len(self._objects)} objects>"


def index_of(material: SceneMaterial | None) -> int:
    return _core.none if material is None else material._index


def option_for(env: Environment | None) -> str | None:
    """As `--env` would name it, if it can."""
    if isinstance(env, str | os.PathLike):
        return None if str(env).startswith("#") else as_path(env, "env")
    is_color = isinstance(env, tuple | list) and len(env) == 3 and all(isinstance(x, numbers.Real) for x in env)
    return ",".join(map(repr, as_vector(np.array(env), "env").tolist())) if is_color else None


def load(
    file: Path,
    env: Environment | None = None,
    *,
    frame_time: float | None = None,
    variant: str = "",
    defines: Mapping[str, object] | None = None,
    up_axis: str | ArrayLike | None = None,
    animation: str | int = "",
    default_material: str = "",
    smooth: float | None = None,
    point_size: float | None = None,
) -> Scene:
    """Load a scene or a model, in any format that the command reads.

    `env` replaces its environment. The other arguments are as the command's options: the time in seconds at which an
    animation is posed, a glTF material variant, a Mitsuba scene's parameters, and "y", "z" or a direction that is up.
    `animation` chooses a clip, `default_material` is the preset for surfaces that have none, `smooth` is a crease
    angle in degrees, and `point_size` is the width of points and lines.
    """
    if point_size is not None and not (isinstance(point_size, numbers.Real) and 0 < point_size <= 1e9):
        raise InputError(f"point_size {point_size!r} is not valid; use a width above 0, in the model's units")
    if smooth is not None and not (isinstance(smooth, numbers.Real) and 0 <= smooth <= 180):
        raise InputError(f"smooth {smooth!r} is not valid; use 0 to 180 degrees")
    if frame_time is not None and not (isinstance(frame_time, numbers.Real) and 0 <= frame_time <= 1e9):
        raise InputError(f"frame_time {frame_time!r} is not valid; use seconds, from 0")
    if isinstance(up_axis, str):
        up_axis = [float(up_axis.lower() == axis) for axis in "xyz"]
    up = None if up_axis is None else as_vector(up_axis, "up_axis").tolist()
    if up is not None and not any(up):
        raise InputError('up_axis is not valid; use "y", "z" or a direction')
    texts = {
        str(name): str(value).lower() if isinstance(value, bool) else str(value)
        for name, value in (defines or {}).items()
    }
    time, option = None if frame_time is None else float(frame_time), option_for(env)

    scene = Scene.__new__(Scene)
    crease, width = (None if number is None else float(number) for number in (smooth, point_size))
    style = str(animation), str(default_material), crease, width
    scene._begin(_core.load(as_path(file, "the scene"), option, time, str(variant), texts, up, *style), env)
    warn_of(scene._core.take_warnings())
    if env is not None and option is None:
        scene.env = env
    return scene
