"""Keeps track of a scene's materials, so that those which nothing uses any more make room for new ones."""

import weakref
from typing import TYPE_CHECKING

from . import _core
from .errors import InputError
from .material import Material
from .parts import SceneMaterial

if TYPE_CHECKING:
    from .scene import Scene


class MaterialTable:
    """A material that Python added stays for as long as an object has it, or the program holds it or its `Material`."""

    def __init__(self, scene: "Scene") -> None:
        self._scene = scene
        self._handles: weakref.WeakValueDictionary[int, SceneMaterial] = weakref.WeakValueDictionary()
        self._sources: weakref.WeakKeyDictionary[Material, SceneMaterial] = weakref.WeakKeyDictionary()
        self._users: dict[int, SceneMaterial] = {}  # by object
        self._free: list[int] = []

    def at(self, index: int) -> SceneMaterial:
        if (handle := self._handles.get(index)) is None:
            handle = self._handles[index] = SceneMaterial(self._scene, index)
        return handle

    def in_use(self, count: int) -> list[SceneMaterial]:
        return [self.at(index) for index in sorted(set(range(count)) - set(self._free))]

    def take(self, material: object) -> SceneMaterial:
        """Adds a `Material` to the scene, unless it is there already."""
        if isinstance(material, SceneMaterial) and material._scene is self._scene:
            return material
        if not isinstance(material, Material):
            given = "one of another scene" if isinstance(material, SceneMaterial) else type(material).__name__
            raise InputError(f"a material is wanted, not {given}; make one with Material(color=...)")
        if material not in self._sources:
            place = self._free.pop() if self._free else _core.none
            handle = self.at(self._scene._core.set_material(place, material._keys, material.name))
            weakref.finalize(handle, self._free.append, handle._index).atexit = False
            self._sources[material] = handle
        return self._sources[material]

    def note_user(self, index: int, material: SceneMaterial | None) -> None:
        if material is None:
            self._users.pop(index, None)
        else:
            self._users[index] = material

    def forget_source(self, changed: SceneMaterial) -> None:
        """It is no longer what its `Material` describes."""
        for source in [source for source, handle in self._sources.items() if handle is changed]:
            del self._sources[source]
