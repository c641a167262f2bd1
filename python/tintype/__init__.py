"""Tintype, a progressive path tracer: arrays in, tensors out.

import tintype as tt

scene = tt.load("chair.glb", env="studio")
film = tt.Renderer(scene).render(spp=64, layers=["depth"])
film.save("chair.png")
"""

from . import _core
from .camera import Camera, read_cameras, write_cameras
from .errors import Error, InputError, NotFoundError, SceneWarning
from .film import Film, Layer
from .material import Material, Texture
from .parts import Light, Object, SceneMaterial
from .renderer import Renderer, view
from .scene import Scene, load

__version__: str = _core.version

__all__ = [
    "Camera",
    "Error",
    "Film",
    "InputError",
    "Layer",
    "Light",
    "Material",
    "NotFoundError",
    "Object",
    "Renderer",
    "Scene",
    "SceneMaterial",
    "SceneWarning",
    "Texture",
    "load",
    "read_cameras",
    "view",
    "write_cameras",
]
