"""The objects, materials and lights in a scene. Changes to them show in the next render."""

import difflib
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import as_keys, as_matrix, as_mesh, as_vector, plain
from .errors import Error, InputError, NotFoundError
from .material import Material

if TYPE_CHECKING:
    from .scene import Scene


class SceneMaterial:
    """A material in a scene, which all the objects that have it share."""

    __slots__ = ("__weakref__", "_index", "_scene")

    def __init__(self, scene: "Scene", index: int) -> None:
        self._scene, self._index = scene, index

    @property
    def id(self) -> int:
        """Its value in the layer "material"."""
        return self._index + 1

    @property
    def name(self) -> str:
        """As in its file, or as it was given."""
        with self._scene._changing() as core:
            return core.material_name(self._index)

    def edit(self, **keys: Any) -> None:
        """Change some values and keep the textures, which they multiply.

        The keys are `color`, `metallic`, `roughness`, `specular`, `clearcoat`, `transmission`, `ior`, `thin`,
        `emission`, `emission_strength` and `opacity`.
        """
        with self._scene._changing() as core:
            core.edit_material(self._index, as_keys(keys, self.name))
            self._scene._materials.forget_source(self)

    def replace(self, material: Material) -> None:
        """Become another material, with the same name and id."""
        if not isinstance(material, Material):
            raise InputError(f"a Material is wanted, not {type(material).__name__}")
        with self._scene._changing() as core:
            core.set_material(self._index, material._keys, self.name)
            self._scene._materials.forget_source(self)

    def __repr__(self) -> str:
        return f"<tintype.SceneMaterial {self.id} {self.name!r}>"


class Object:
    """A mesh or a shape, with a place and a material."""

    __slots__ = ("_form", "_place", "_scene")

    def __init__(self, scene: "Scene", index: int) -> None:
        self._scene = scene
        self._place: int | None = index
        self._form: NDArray[Any] = np.eye(4)  # what makes the core's unit shape into one of this size

    @property
    def _index(self) -> int:
        if self._place is None:
            raise Error("the object has been removed from its scene")
        return self._place

    @property
    def id(self) -> int:
        """Its value in the layer "object". The background has 0."""
        return self._index + 1

    @property
    def name(self) -> str:
        """As in its file, or as it was given."""
        with self._scene._changing() as core:
            return core.object_name(self._index)

    @property
    def visible(self) -> bool:
        """A hidden object keeps its id, but no ray meets it."""
        with self._scene._changing() as core:
            return core.is_visible(self._index)

    @visible.setter
    def visible(self, visible: bool) -> None:
        with self._scene._changing() as core:
            core.set_visible(self._index, bool(visible))

    @property
    def material(self) -> SceneMaterial:
        """Assign a `Material`, or one of the scene's, to change it for this object alone."""
        with self._scene._changing() as core:
            return self._scene._materials.at(core.material_of(self._index))

    @material.setter
    def material(self, material: Material | SceneMaterial) -> None:
        with self._scene._changing() as core:
            index, chosen = self._index, self._scene._materials.take(material)
            core.assign_material(index, chosen._index)
            self._scene._materials.note_user(index, chosen)

    @property
    def matrix(self) -> NDArray[np.float64]:
        """From the object's own space into the world. Assign to it as a whole.

        A shape that you added has its size in its own space. That of a shape from a file is part of the matrix.
        """
        with self._scene._changing() as core:
            return read_only(core.placement_of(self._index) @ np.linalg.inv(self._form))

    @matrix.setter
    def matrix(self, matrix: ArrayLike) -> None:
        with self._scene._changing() as core:
            core.set_placement(self._index, (as_matrix(matrix, "matrix") @ self._form).tolist())

    @property
    def position(self) -> NDArray[np.float64]:
        """Where the origin of its own space is. Assign to it as a whole, or use `move`."""
        return self.matrix[:3, 3]

    @position.setter
    def position(self, position: ArrayLike) -> None:
        matrix = self.matrix.copy()
        matrix[:3, 3] = as_vector(position, "position")
        self.matrix = matrix

    @property
    def bounds(self) -> NDArray[np.float64]:
        """The lowest and highest corners of a box around it, as 2 x 3."""
        with self._scene._changing() as core:
            return np.array(core.bounds_of(self._index) or [self.position] * 2)

    def move(self, offset: ArrayLike) -> None:
        """Move it from where it is."""
        self.position = self.position + as_vector(offset, "the offset")

    def rotate(self, degrees: ArrayLike) -> None:
        """Turn it about its middle, around the world's x, y and z in turn."""
        self._change_about_middle(rotation=degrees)

    def scale(self, factor: ArrayLike) -> None:
        """Scale it about its middle, by one factor or by one for each of the world's axes."""
        self._change_about_middle(scale=factor)

    def _change_about_middle(self, **keys: ArrayLike) -> None:
        middle = self.bounds.mean(axis=0)
        change = np.array(_core.placement(as_keys(keys, self.name)))
        change[:3, 3] = middle - change[:3, :3] @ middle
        self.matrix = change @ self.matrix

    def set_mesh(
        self,
        vertices: ArrayLike,
        faces: ArrayLike,
        *,
        normals: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        colors: ArrayLike | None = None,
    ) -> None:
        """Give it another shape, as `Scene.add_mesh` takes one. It keeps its id, its matrix and its material."""
        mesh = as_mesh(vertices, faces, normals, uvs, colors)
        with self._scene._changing() as core:
            matrix = self.matrix
            core.set_mesh(self._index, mesh)
            self._form = np.eye(4)
            self.matrix = matrix

    def remove(self) -> None:
        """Take it out of the scene. A later object may get its id."""
        with self._scene._changing() as core:
            core.remove(self._index)
            self._scene._materials.note_user(self._index, None)
            del self._scene._objects[self._index]
            self._place = None

    def __repr__(self) -> str:
        return "<tintype.Object, removed>" if self._place is None else f"<tintype.Object {self.id} {self.name!r}>"


def read_only(array: NDArray[np.float64]) -> NDArray[np.float64]:
    """For a copy, which it would be a mistake to write to."""
    array.flags.writeable = False
    return array


class Light:
    """A point light, a spot light or a sun."""

    __slots__ = ("_edit", "_index", "_scene", "name")

    def __init__(self, scene: "Scene", index: int, name: str) -> None:
        self._scene, self._index, self.name = scene, index, name
        self._edit: dict[str, object] = {}

    def edit(self, **keys: Any) -> None:
        """Change some of `visible`, `color`, `strength`, `position`, `azimuth`, `elevation`, `angle`, `softness` and `size`."""
        edit = self._edit | {name: plain(value, name) for name, value in keys.items() if value is not None}
        with self._scene._changing() as core:
            core.edit_light(self._index, as_keys(edit, self.name))
            self._edit = edit

    def __repr__(self) -> str:
        return f"<tintype.Light {self.name!r}>"


class Named(Protocol):
    @property
    def name(self) -> str: ...


Part = TypeVar("Part", bound=Named)


class Parts(Generic[Part]):
    """Some of a scene's parts, in order. An index or a name finds one, and a name the first that has it."""

    def __init__(self, kind: str, parts: Sequence[Part]) -> None:
        self._kind, self._parts = kind, parts

    def __getitem__(self, key: int | str) -> Part:
        if not isinstance(key, str):
            return self._parts[key]
        for part in self._parts:
            if part.name == key:
                return part
        raise not_found(f"the scene has no {self._kind}", key, [part.name for part in self._parts])

    def __contains__(self, key: object) -> bool:
        return any(key in (part, part.name) for part in self._parts)

    def __iter__(self) -> Iterator[Part]:
        return iter(self._parts)

    def __len__(self) -> int:
        return len(self._parts)

    def __repr__(self) -> str:
        return repr(self._parts)


def not_found(cause: str, name: str, names: Sequence[str]) -> NotFoundError:
    near = difflib.get_close_matches(name, names, 1)
    fix = f'did you mean "{near[0]}"?' if near else "use one of " + ", ".join(names[:20]) if names else "it has none"
    return NotFoundError(f'{cause} "{name}"; {fix}')
