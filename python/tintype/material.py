"""Materials and textures, in the keys of the TOML format."""

from collections.abc import Iterator, Mapping
from typing import Any

from numpy.typing import ArrayLike

from . import _core
from ._arguments import Path, as_keys, plain


class Texture(Mapping[str, object]):
    """An image with options, for any parameter of a material. Without options, pass the array or the path itself.

    `image` is a file, or an array of H x W, H x W x 3 or H x W x 4 with the top row first. Floats are linear, and
    integer colours are sRGB. The keys are those of TOML, such as `repeat`, `wrap`, `nearest` and `channel`.
    """

    def __init__(self, image: Path | ArrayLike, **keys: Any) -> None:
        self._keys = {name: plain(value, name) for name, value in {"file": image, **keys}.items() if value is not None}

    def __getitem__(self, key: str) -> object:
        return self._keys[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)


class Material:
    """A description of a surface, which any number of objects and scenes can use.

    `type` is "standard", "matte" or "glass", and the keys are those of that type in TOML: `color`, `metallic`,
    `roughness`, `specular`, `transmission`, `emission` and so on. A value is a number, three of them, "#rrggbb", an
    image as an array or a path, a `Texture`, or "vertex" for a mesh's colours.
    """

    def __init__(self, type: str = "standard", *, name: str = "material", **keys: Any) -> None:
        self.name = str(name)
        self._keys = as_keys({"type": type, **keys}, "Material")
        _core.Scene().set_material(_core.none, self._keys, "")  # so that a mistake is found where it is made

    def __repr__(self) -> str:
        return f"<tintype.Material {self.name!r}>"
