"""Cameras, and files of them."""

import pathlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import Path, Size, as_keys, as_numbers, as_path, as_size, wrong_shape
from .errors import Error, InputError, warn_of


class Camera:
    """A point of view and a lens, and usually the size of an image. It never changes.

    `Camera(**keys)` takes the keys of a TOML camera, such as `eye`, `target`, `fov`, `aperture` and `orthographic`.
    The other ways to make one take those too. Matrices act on column vectors, and sizes are (width, height).
    """

    __slots__ = ("_camera",)

    def __init__(self, *, resolution: Size | None = None, **keys: Any) -> None:
        size = None if resolution is None else as_size(resolution)
        self._camera = _core.Camera(as_keys({"resolution": size, **keys}, "Camera"))

    @classmethod
    def _of(cls, made: _core.Camera) -> "Camera":
        camera = cls.__new__(cls)
        camera._camera = made
        return camera

    @classmethod
    def look_at(
        cls,
        eye: ArrayLike,
        target: ArrayLike = (0, 0, 0),
        up: ArrayLike = (0, 1, 0),
        fov: float | None = None,
        resolution: Size | None = None,
        **keys: Any,
    ) -> "Camera":
        """Look from `eye` at `target`. `fov` is vertical, in degrees, and 40 by default."""
        return cls(eye=eye, target=target, up=up, fov=fov, resolution=resolution, **keys)

    @classmethod
    def from_opencv(cls, K: ArrayLike, world_to_camera: ArrayLike, resolution: Size, **keys: Any) -> "Camera":
        """The camera has +x right, +y down and +z forward, and the centres of pixels are at whole numbers."""
        matrix = as_numbers(K, "K")
        if matrix.shape != (3, 3):
            raise wrong_shape("K", matrix, "3 x 3")
        intrinsics = _core.intrinsics_in(matrix.astype(np.float64).tolist())
        return cls(intrinsics=intrinsics, world_to_camera=world_to_camera, resolution=as_size(resolution), **keys)

    @classmethod
    def from_opengl(
        cls, view: ArrayLike, projection: ArrayLike, resolution: Size | None = None, **keys: Any
    ) -> "Camera":
        """The projection may be perspective or orthographic. Its near plane clips, and its far plane does not."""
        return cls(view_matrix=view, projection_matrix=projection, resolution=resolution, **keys)

    @classmethod
    def panorama(
        cls, eye: ArrayLike, target: ArrayLike, up: ArrayLike = (0, 1, 0), resolution: Size | None = None, **keys: Any
    ) -> "Camera":
        """See all around, by longitude and latitude, with `target` in the middle."""
        return cls(eye=eye, target=target, up=up, panorama=True, resolution=resolution, **keys)

    @property
    def name(self) -> str:
        """As in its file. One that `read_cameras` gives has the name of its image."""
        return self._camera.name

    @property
    def resolution(self) -> tuple[int, int] | None:
        """The width and height, or None if they are left to the scene."""
        return self._camera.resolution

    @property
    def eye(self) -> NDArray[np.float64]:
        """Where it is."""
        return np.array(self._camera.eye)

    @property
    def K(self) -> NDArray[np.float64]:
        """The 3 x 3 intrinsics, as `from_opencv` takes them."""
        if self._camera.projection != "perspective" or self.resolution is None:
            raise Error(
                "only a perspective camera with a resolution has intrinsics; a film's camera has its resolution"
            )
        return np.array(self._camera.intrinsics())

    @property
    def world_to_camera(self) -> NDArray[np.float64]:
        """The 4 x 4 pose, as `from_opencv` takes it."""
        return np.array(self._camera.world_to_camera())

    @property
    def view_matrix(self) -> NDArray[np.float64]:
        """The 4 x 4 pose, as `from_opengl` takes it."""
        return np.diag([1.0, -1, -1, 1]) @ self.world_to_camera

    def __repr__(self) -> str:
        eye = ", ".join(f"{number:.4g}" for number in self.eye)
        return f"<tintype.Camera {self._camera.projection} at ({eye}), resolution {self.resolution}>"


def core_of(camera: object) -> _core.Camera:
    if not isinstance(camera, Camera):
        raise InputError(f"a camera is wanted, not {type(camera).__name__}; make one with Camera.look_at")
    return camera._camera


def read_cameras(place: Path) -> list[Camera]:
    """Read NeRF's transforms.json, or COLMAP's text model."""
    cameras, warnings = _core.read_poses(as_path(place, "the file of cameras"))
    warn_of(warnings)
    return [Camera._of(camera) for camera in cameras]


def write_cameras(cameras: Sequence[Camera], images: Sequence[Path]) -> list[pathlib.Path]:
    """Write transforms.json and a COLMAP model beside the first of `images`, and return the files' names."""
    cores = [core_of(camera) for camera in cameras]
    if not cores or isinstance(images, str) or len(images) != len(cores):
        raise InputError(f"there are {len(cores)} cameras; give at least one, and a list with the image of each")
    if any(camera.resolution is None for camera in cores):
        raise InputError("a camera has no resolution; give it one, or use its film's camera")
    files, warnings = _core.write_poses(cores, [as_path(image, "an image") for image in images])
    warn_of(warnings)
    return files
