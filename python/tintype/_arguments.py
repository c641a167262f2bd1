"""Checks what users pass in, and makes it the plain data that the core takes."""

import numbers
import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from .errors import InputError, warn_of

Path = str | os.PathLike[str]
Size = Sequence[int]

COLOR_KEYS = {"color", "emission", "environment", "sheen", "specular_color", "diffuse_transmission_color"}
MATRIX_KEYS = {"matrix", "world_to_camera", "view_matrix", "projection_matrix"}
MAX_DEPTH = 8
MAX_IMAGE_SIDE = 32768
MAX_NUMBER = 1e18


def as_numbers(given: object, name: str) -> NDArray[Any]:
    """An array of finite numbers, from anything that NumPy takes or from a PyTorch tensor on any device."""
    if hasattr(given, "detach"):
        given = given.detach().cpu()
    if hasattr(given, "getbands") and hasattr(given, "convert") and given.getbands()[0] not in "RIF":
        given = given.convert("RGBA")  # a Pillow image, whose own numbers may index a palette
    try:
        array = np.asarray(given)
    except (ValueError, TypeError) as error:
        raise InputError(f"{name} is not an array of numbers; give rows of one length") from error
    if array.dtype.kind not in "biuf":
        raise InputError(f"{name} is not an array of real numbers, but of {array.dtype}")
    if array.dtype.kind == "f" and array.size > 0 and not max(float(array.max()), -float(array.min())) <= MAX_NUMBER:
        raise InputError(f"{name} has a number that is NaN, infinite or above 1e18; use finite numbers")
    return array


def wrong_shape(name: str, array: NDArray[Any], wanted: str) -> InputError:
    return InputError(f"{name} has the shape {array.shape}; give {wanted}")


def as_vector(given: ArrayLike, name: str) -> NDArray[np.float64]:
    array = as_numbers(given, name)
    if array.shape != (3,):
        raise wrong_shape(name, array, "three numbers")
    return array.astype(np.float64)


def as_matrix(given: object, name: str) -> list[list[float]]:
    """Four rows of four. A last row of 0, 0, 0, 1 may be left out."""
    array = as_numbers(given, name)
    if array.shape not in ((3, 4), (4, 4)):
        raise wrong_shape(name, array, "4 x 4, or 3 x 4")
    rows: list[list[float]] = array.astype(np.float64).tolist()
    return [*rows, [0.0, 0.0, 0.0, 1.0]][:4]


def as_size(given: Size) -> tuple[int, int]:
    array = as_numbers(given, "the resolution")
    if array.shape != (2,) or (array % 1 != 0).any() or array.min() < 1 or array.max() > MAX_IMAGE_SIDE:
        raise InputError(
            f"the resolution {given!r} is not valid; give (width, height), each from 1 to {MAX_IMAGE_SIDE}"
        )
    return int(array[0]), int(array[1])


def as_count(given: object, name: str, most: int) -> int:
    if not isinstance(given, numbers.Integral) or not 1 <= int(given) <= most:
        raise InputError(f"{name} {given!r} is not valid; use a whole number from 1 to {most}")
    return int(given)


def as_path(given: object, name: str) -> str:
    if not isinstance(given, str | bytes | os.PathLike):
        raise InputError(f"{name} is {type(given).__name__}; give a path")
    path = os.fsdecode(given)
    if not path or "\0" in path:
        raise InputError(f"{name} {path!r} is not a path")
    return path


def with_alpha(colors: NDArray[Any], name: str) -> NDArray[Any]:
    """RGBA of 8 bits, 16 bits or floats, from one, three or four channels along the last axis."""
    if colors.dtype.kind in "iu" and colors.dtype.name not in ("uint8", "uint16"):
        raise InputError(f"{name} is of {colors.dtype}, whose range is not known; use uint8, uint16 or floats")
    if colors.dtype.kind == "f" and colors.min() < 0:
        raise InputError(f"{name} has a negative number; use 0 or more")
    if colors.dtype.kind == "f" and name in ("color", "colors") and colors.max() > 2:
        warn_of([f"{name} reaches {colors.max():g}, and a surface reflects at most 1; divide by 255, or use uint8"])
    kind = np.dtype(colors.dtype.name if colors.dtype.kind == "u" else "float32")
    rgba = np.full((*colors.shape[:-1], 4), np.iinfo(kind).max if kind.kind == "u" else 1, kind)
    rgba[..., : max(colors.shape[-1], 3)] = colors
    return rgba


def as_image(array: NDArray[Any], name: str) -> NDArray[Any]:
    if array.shape in ((1, 3), (3, 1)):
        raise wrong_shape(name, array, "a colour as (3,), or an image as H x W x C")
    image = array[..., None] if array.ndim == 2 else array
    if image.ndim != 3 or image.shape[2] not in (1, 3, 4) or image.size == 0 or max(image.shape) > MAX_IMAGE_SIDE:
        raise wrong_shape(name, array, f"an image as H x W, H x W x 3 or H x W x 4, up to {MAX_IMAGE_SIDE} a side")
    return with_alpha(image, name)


def plain(given: object, key: str, depth: int = 0) -> object:
    """A copy that is made of booleans, floats, bytes, lists, dictionaries and images. None leaves a key out."""
    if depth > MAX_DEPTH:
        raise InputError(f"{key} is nested too deeply")
    if isinstance(given, bool | np.bool_):
        return bool(given)
    if isinstance(given, str | bytes | os.PathLike):
        return os.fsencode(given)
    if isinstance(given, Mapping):
        return {str(name): plain(item, str(name), depth + 1) for name, item in given.items() if item is not None}
    if key == "checker" and isinstance(given, list | tuple):
        return [plain(item, "a square of the checker", depth + 1) for item in given]
    if key in MATRIX_KEYS:
        return as_matrix(given, key)
    array = as_numbers(given, key)
    if key in COLOR_KEYS and array.shape == (3,) and array.dtype == np.uint8:
        return f"#{array.tobytes().hex()}".encode()  # sRGB, as in an image
    return array.astype(np.float64).tolist() if array.ndim < 2 else as_image(array, key)


def as_keys(given: object, where: str, key: str = "") -> _core.Keys:
    return _core.Keys(plain(given, key or where), key or where, where)


def as_settings(given: Mapping[str, object]) -> dict[str, str]:
    """As the command line has them."""

    def text_of(name: str, value: object) -> str:
        if name in ("backdrop", "floor_color") and not isinstance(value, str):
            color = as_numbers(value, name)
            return (
                f"#{color.tobytes().hex()}" if color.dtype == np.uint8 else ",".join(map(str, color.ravel().tolist()))
            )
        if name == "guiding" or not isinstance(value, bool | np.bool_):
            return {"True": "on", "False": "off"}.get(str(value), str(value))
        return ("auto" if name == "caustics" else "on") if value else "off"

    return {name: text_of(name, value) for name, value in given.items() if value is not None or name == "max_bounces"}


def as_mesh(
    vertices: ArrayLike, faces: ArrayLike, normals: ArrayLike | None, uvs: ArrayLike | None, colors: ArrayLike | None
) -> _core.Mesh:
    positions, corners = as_numbers(vertices, "vertices"), as_numbers(faces, "faces")
    if positions.ndim != 2 or positions.shape[1] != 3 or len(positions) == 0:
        raise wrong_shape("vertices", positions, "N x 3")
    if corners.ndim != 2 or corners.shape[1] not in (3, 4) or len(corners) == 0:
        raise wrong_shape("faces", corners, "M x 3 for triangles, or M x 4 for quadrilaterals")
    if corners.dtype.kind not in "iu":
        raise InputError(f"faces is of {corners.dtype}; give the indices of vertices as integers")
    if corners.min() < 0 or corners.max() >= len(positions):
        stray = corners.min() if corners.min() < 0 else corners.max()
        raise InputError(f"faces has the index {stray}, and there are {len(positions)} vertices; count them from 0")
    if corners.shape[1] == 4:
        corners = corners[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)

    def attribute(given: ArrayLike | None, name: str, *widths: int) -> NDArray[Any]:
        if given is None:
            return np.empty((0, widths[-1]), np.float32)
        array = as_numbers(given, name)
        if array.shape not in [(len(positions), width) for width in widths]:
            raise wrong_shape(name, array, f"{len(positions)} x {widths[0]}, a row for each vertex")
        return array

    def floats(array: NDArray[Any]) -> NDArray[np.float32]:
        return np.ascontiguousarray(array, np.float32)

    return _core.Mesh(
        floats(positions),
        np.ascontiguousarray(corners, np.uint32),
        floats(attribute(normals, "normals", 3)),
        floats(attribute(uvs, "uvs", 2)),
        floats(linear_colors(attribute(colors, "colors", 3, 4))),
    )


def linear_colors(colors: NDArray[Any]) -> NDArray[Any]:
    """Integers are sRGB, as in an image."""
    rgba = with_alpha(colors, "colors") if len(colors) > 0 else colors
    if rgba.dtype.kind == "f":
        return rgba
    scaled: NDArray[Any] = rgba / np.iinfo(rgba.dtype).max
    rgb = scaled[:, :3]
    scaled[:, :3] = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return scaled
