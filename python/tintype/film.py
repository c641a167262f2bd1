"""What a render gives: a film, and its layers."""

import pathlib
import tempfile
import threading
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core
from ._arguments import Path, as_count, as_path, as_settings
from .camera import Camera
from .errors import Error, NotFoundError, warn_of

if TYPE_CHECKING:
    from .renderer import Renderer

DLPACK_CPU, DLPACK_CUDA = 1, 2
MAX_SAMPLES = 2**31 - 1


class Layer:
    """An array of H x W or H x W x C, with the top row first, on the device that rendered it.

    `torch.from_dlpack(layer)`, and its like in JAX and CuPy, take it where it is. `numpy.asarray(layer)` copies it from
    a GPU. Ids and counts are int32, and all else is float32.
    """

    def __init__(self, packed: _core.Packed, view: int, cuda_index: int | None) -> None:
        self._packed, self._view, self._cuda_index = packed, view, cuda_index

    @property
    def device(self) -> str:
        """Either "cpu" or "cuda:N"."""
        return "cpu" if self._cuda_index is None else f"cuda:{self._cuda_index}"

    @property
    def shape(self) -> tuple[int, ...]:
        """The height, the width and, if there are several, the count of channels."""
        return tuple(self._packed.shape)

    @property
    def dtype(self) -> np.dtype[Any]:
        """Either float32 or int32."""
        return np.dtype("int32" if self._packed.is_whole else "float32")

    def numpy(self) -> NDArray[Any]:
        """The same as `numpy.asarray(layer)`."""
        return self._packed.on_host(self._view)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False and self._cuda_index is not None:
            raise ValueError("the layer is on a GPU, so NumPy needs a copy")
        return self.numpy().astype(dtype or self.dtype, copy=bool(copy))

    def __dlpack__(
        self, *, stream: object = None, dl_device: object = None, copy: bool | None = None, **keys: Any
    ) -> Any:
        if dl_device == (DLPACK_CPU, 0) or (copy and self._cuda_index is None):
            return self.__array__(copy=copy).__dlpack__(**keys)
        if copy or dl_device not in (None, self.__dlpack_device__()):
            raise BufferError(f"the layer can only be shared on {self.device}, or copied to the CPU")
        return self._packed.on_device(self._view, self._cuda_index).__dlpack__(**keys)  # it is complete in every stream

    def __dlpack_device__(self) -> tuple[int, int]:
        return (DLPACK_CPU, 0) if self._cuda_index is None else (DLPACK_CUDA, self._cuda_index)

    def __getitem__(self, index: Any) -> Any:
        return self.numpy()[index]

    def __eq__(self, other: object) -> Any:
        return self.numpy() == other

    def __ne__(self, other: object) -> Any:
        return self.numpy() != other

    def __repr__(self) -> str:
        return f"<tintype.Layer {self.shape} of {self.dtype} on {self.device}>"


class Stack:
    """The films of views that were rendered together. One launch makes a layer for all of them."""

    def __init__(self, films: _core.Films, cuda_index: int | None) -> None:
        self.films, self._cuda_index = films, cuda_index
        self._lock = threading.Lock()
        self._packed: dict[str, _core.Packed] = {}
        self._unread: dict[str, set[int]] = {}

    def layer(self, name: str, view: int) -> Layer:
        """No memory is handed out twice, so writing to one array changes no other."""
        with self._lock:
            if name not in self._unread:
                self._packed[name] = self.films.pack(name, 0, self.films.count)
                self._unread[name] = set(range(self.films.count))
            unread = self._unread[name]
            if view not in unread:
                return Layer(self.films.pack(name, view, 1), 0, self._cuda_index)
            unread.remove(view)
            return Layer(self._packed[name] if unread else self._packed.pop(name), view, self._cuda_index)


class Film:
    """The samples of one view. `film["color"]` is H x W x 4: linear, with premultiplied alpha.

    It also has each layer that was asked for, by name, and "light:NAME" for each light group. Later renders and changes
    to the scene leave it alone. A notebook shows it as a picture.
    """

    def __init__(self, renderer: "Renderer", stack: Stack, view: int) -> None:
        self._renderer, self._stack, self._view = renderer, stack, view

    def __getitem__(self, name: str) -> Layer:
        try:
            return self._stack.layer(str(name), self._view)
        except Error as error:
            if name in self:
                raise
            raise NotFoundError(str(error)) from None

    def keys(self) -> list[str]:
        """The names of its arrays."""
        names = self._stack.films.layers()
        groups = [f"light:{group}" for group in self.light_groups] if "light_groups" in names else []
        return ["color", *(name for name in names if name not in ("cryptomatte", "light_groups")), *groups]

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def __contains__(self, name: object) -> bool:
        return name in self.keys()

    @property
    def camera(self) -> Camera:
        """With the film's resolution."""
        return Camera._of(self._stack.films.camera(self._view))

    @property
    def spp(self) -> int:
        """How many samples each pixel has."""
        return self._stack.films.samples

    @property
    def noise(self) -> float | None:
        """The relative standard error, in percent. It is None below two samples."""
        return self._stack.films.noise(self._view)

    @property
    def object_names(self) -> list[str]:
        """By the ids in the layer "object". The background's, which is the first, is empty."""
        return self._stack.films.object_names()

    @property
    def material_names(self) -> list[str]:
        """By the ids in the layer "material"."""
        return self._stack.films.material_names()

    @property
    def light_groups(self) -> list[str]:
        """The names of the scene's light groups."""
        return self._stack.films.light_groups()

    def add_samples(self, spp: int, *, progress: bool = True) -> "Film":
        """Take `spp` more samples of every pixel, and return this film. The scene must be as it was.

        After Ctrl-C the film keeps those that it has had time for.
        """
        total = self.spp + as_count(spp, "spp", MAX_SAMPLES - self.spp)
        return self._renderer._extend(self, {"spp": total}, progress)

    def denoise(self) -> NDArray[np.float32]:
        """The colour after Open Image Denoise, as H x W x 4. The film keeps its samples."""
        self._gather_guides()
        return self._stack.films.denoise(self._view)

    def save(
        self,
        file: Path,
        *,
        denoise: bool | None = None,
        exposure: float | None = None,
        tonemap: str | None = None,
        bit_depth: int | None = None,
        overwrite: bool = False,
    ) -> None:
        """Write an .exr, which has every layer and can be resumed, a linear .pfm or .hdr, or a .png or .jpg.

        An EXR with over a minute of other samples is moved aside, unless `overwrite` is set.
        """
        path = as_path(file, "the file")
        look = as_settings({"denoise": denoise, "exposure": exposure, "tonemap": tonemap, "bit_depth": bit_depth})
        if denoise:
            self._gather_guides()
        warn_of(self._stack.films.save(self._view, path, look, bool(overwrite)))

    def _gather_guides(self) -> None:
        if self._stack.films.has_guides:
            return
        try:
            self._renderer._extend(self, {"spp": self.spp}, progress=False, layers=["albedo", "normal"])
        except Error as error:
            warn_of([f"textures will blur, since the denoiser has no guides ({error}); render with the layer albedo"])

    def _repr_png_(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            file = pathlib.Path(folder, "film.png")
            self.save(file)
            return file.read_bytes()

    def __repr__(self) -> str:
        return f"<tintype.Film {self.camera.resolution} at {self.spp} spp: {', '.join(self.keys())}>"
