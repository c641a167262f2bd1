"""Rendering, with or without a window."""

import itertools
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, overload

from . import _core
from ._arguments import Path, Size, as_path, as_settings, as_size
from ._progress import Progress
from .camera import Camera, core_of
from .errors import Error, InputError, warn_of
from .film import Film, Stack
from .scene import Scene

Layers = str | Iterable[str]
MotionTo = Camera | Film | Sequence[Camera | Film] | None

MOST_AT_ONCE = 256  # views that the core is offered


def find_device(device: object, tracer: str) -> _core.Device:
    found, warnings = _core.find_device(str(device).lower(), str(tracer).lower())
    warn_of(warnings)
    return found


def checked(scene: object) -> Scene:
    if not isinstance(scene, Scene):
        raise InputError(f"a Scene is wanted, not {type(scene).__name__}; use tintype.load")
    return scene


def order_of(settings: Mapping[str, object], layers: Layers) -> _core.Order:
    if not isinstance(layers, Iterable):
        raise InputError(f"layers is {type(layers).__name__}; give a list of names")
    names = layers.split(",") if isinstance(layers, str) else layers
    return _core.Order(as_settings(settings), [str(name).strip().lower() for name in names])


def posed(view: object) -> _core.PosedCamera:
    return view._stack.films.posed_camera(view._view) if isinstance(view, Film) else _core.PosedCamera(core_of(view))


class Renderer:
    """Holds a scene on a device, and follows the changes that are made to it.

    `device` is "auto" for the first GPU or else the CPU, "cpu", "cuda" or "cuda:N". `tracer` is "auto", "software" or
    "optix". Other threads run while it renders.
    """

    def __init__(self, scene: Scene, device: object = "auto", *, tracer: str = "auto") -> None:
        self.scene = checked(scene)
        self._device = find_device(device, tracer)
        with self.scene._changing() as core:
            self._core = _core.Renderer(core, self._device)
        self._device, warnings = self._core.device_used(self._device)
        warn_of(warnings)
        self._lock = threading.RLock()
        self._last_view: _core.PosedCamera | None = None
        self._interrupted: Stack | None = None
        self._finished: list[Film] = []

    @property
    def device(self) -> str:
        """Either "cpu" or "cuda:N"."""
        return self._device.id

    @property
    def interrupted(self) -> Film | None:
        """The film that Ctrl-C last stopped, if each of its pixels had a sample. It lasts until the next render."""
        return None if self._interrupted is None else Film(self, self._interrupted, 0)

    @property
    def finished(self) -> list[Film]:
        """The films of a list that were complete when Ctrl-C stopped `render`. They last until the next render."""
        return self._finished

    @overload
    def render(
        self,
        camera: Camera | None = None,
        spp: int | None = None,
        layers: Layers = (),
        *,
        resolution: Size | None = None,
        motion_to: MotionTo = None,
        progress: bool = True,
        **settings: Any,
    ) -> Film: ...

    @overload
    def render(
        self,
        camera: Iterable[Camera],
        spp: int | None = None,
        layers: Layers = (),
        *,
        resolution: Size | None = None,
        motion_to: MotionTo = None,
        progress: bool = True,
        **settings: Any,
    ) -> list[Film]: ...

    def render(
        self,
        camera: Camera | Iterable[Camera] | None = None,
        spp: int | None = None,
        layers: Layers = (),
        *,
        resolution: Size | None = None,
        motion_to: MotionTo = None,
        progress: bool = True,
        **settings: Any,
    ) -> Film | list[Film]:
        """Render a film for a camera, or a list of films for a list of cameras, which is much quicker on a GPU.

        Without a camera it takes `scene.camera()`. `layers` are named as for `--layers`. The layer "motion" leads to
        the camera or film `motion_to`, or by default to the view that was rendered before.

        The settings are the command's options: `time`, `noise`, `seed`, `max_bounces`, `filter`, `transparent`,
        `sampler`, `adaptive`, `caustics`, `guiding`, `repair_normals`, `exposure`, `tonemap` and `denoise`. With no
        limit, it takes the scene's count of samples, or else 256.
        """
        if camera is None:
            camera = self.scene.camera(resolution)
        cameras = camera if isinstance(camera, Iterable) else [camera]
        films: list[Film] = []
        try:
            for film in self.views(
                cameras, spp, layers, resolution=resolution, motion_to=motion_to, progress=progress, **settings
            ):
                films += [film]
        except KeyboardInterrupt:
            self._finished = films
            raise
        return films if isinstance(camera, Iterable) else films[0]

    def views(
        self,
        cameras: Iterable[Camera],
        spp: int | None = None,
        layers: Layers = (),
        *,
        resolution: Size | None = None,
        motion_to: MotionTo = None,
        progress: bool = True,
        **settings: Any,
    ) -> Iterator[Film]:
        """As `render`, but the films come as they are needed, so any number of them fit in memory.

        All show the scene as it was at the first. Changing it before the last is an error.
        """
        order = order_of({"spp": spp, **settings}, layers)
        size = None if resolution is None else as_size(resolution)
        if not isinstance(cameras, Iterable):
            raise InputError("views takes a list of cameras; for one, use render")
        given = [core_of(camera) for camera in cameras]
        with self.scene._changing() as core:
            sized = [core.sized(camera, size) for camera in given]
        if motion_to is not None and not order.has_motion:
            raise InputError('motion_to is given without its layer; add "motion" to the layers')
        return self._render_in_turn(
            sized, order, self._motion_for(sized, motion_to) if order.has_motion else [], progress
        )

    def resume(
        self, file: Path, spp: int | None = None, layers: Layers = (), *, progress: bool = True, **settings: Any
    ) -> Film:
        """Go on with a saved EXR of this scene, until it has `spp` samples in all or reaches another limit.

        With no limit it finishes what the file was meant to have.
        """
        path, order = as_path(file, "the saved render"), order_of({"spp": spp, **settings}, layers)
        saved = _core.read_checkpoint(path)
        with self._lock:
            self._follow(order)
            self._core.resume(saved, path.encode(errors="replace").decode(), order)
            return Film(self, self._finish(Progress(1, progress), 0, 1, closes=True), 0)

    def _motion_for(self, cameras: Sequence[_core.Camera], motion_to: MotionTo) -> list[_core.PosedCamera]:
        if motion_to is None:
            own = [_core.PosedCamera(camera) for camera in cameras]
            return [self._last_view or own[0], *own[:-1]] if own else []
        others = (
            [posed(view) for view in motion_to]
            if isinstance(motion_to, Sequence)
            else [posed(motion_to)] * len(cameras)
        )
        if len(others) != len(cameras):
            raise InputError(f"motion_to has {len(others)} views for {len(cameras)} cameras; give one for each")
        return others

    def _follow(self, order: _core.Order) -> int:
        """Returns the scene's count of changes."""
        self._interrupted, self._finished = None, []
        with self.scene._changing() as core:
            self._core.follow(core, order.has_motion)
            return core.time()

    def _render_in_turn(
        self, cameras: list[_core.Camera], order: _core.Order, motion_to: list[_core.PosedCamera], is_shown: bool
    ) -> Iterator[Film]:
        progress, done, first_time = Progress(len(cameras), is_shown), 0, None
        try:
            while done < len(cameras):
                _, alike = next(itertools.groupby(cameras[done : done + MOST_AT_ONCE], lambda one: one.resolution))
                offered = list(alike)
                with self._lock:
                    time = self._follow(order)
                    if first_time is not None and time != first_time:
                        raise changed_meanwhile()
                    first_time = time
                    count = self._core.start(offered, order, motion_to[done : done + len(offered)])
                    stack = self._finish(progress, done, count)
                    self._last_view = stack.films.posed_camera(count - 1)
                for view in range(count):
                    if view > 0 and self.scene._core.time() != first_time:
                        raise changed_meanwhile()
                    yield Film(self, stack, view)
                done += count
        finally:
            progress.clear()

    def _extend(self, film: Film, settings: Mapping[str, object], progress: bool, layers: Layers = ()) -> Film:
        order = order_of(settings, layers)
        with self._lock:
            self._follow(order)
            self._core.resume(film._stack.films.checkpoint(film._view), "the film", order)
            try:
                film._stack, film._view = self._finish(Progress(1, progress), 0, 1, closes=True), 0
            finally:
                if self._interrupted is not None:
                    film._stack, film._view = self._interrupted, 0
        return film

    def _finish(self, progress: Progress, done: int, count: int, closes: bool = False) -> Stack:
        """Renders the `count` views that have been begun, after so many that are `done`."""
        if done == 0 and self._core.misses_light():
            warn_of(["some caustics of point lights or the sun cannot be found, and the noise figure leaves them out"])
        try:
            while not self._core.advance():
                fraction = self._core.fraction()
                progress.show(None if fraction is None else done + count * fraction)
            progress.show(done + count)
        except KeyboardInterrupt:
            self._interrupted = self._take_films()
            raise
        finally:
            if closes:
                progress.clear()
        stack = self._take_films()
        assert stack is not None, "every limit allows one sample"
        return stack

    def _take_films(self) -> Stack | None:
        films = self._core.films()
        return None if films is None else Stack(films, self._device.cuda_index)

    def __repr__(self) -> str:
        return f"<tintype.Renderer on {self._device.name}>"


def changed_meanwhile() -> Error:
    return Error(
        "the scene has changed before the last of these views; to change it between views, call render for each"
    )


def view(
    scene: Scene,
    camera: Camera | None = None,
    *,
    device: object = "auto",
    tracer: str = "auto",
    resolution: Size | None = None,
    **settings: Any,
) -> None:
    """Open the viewer on a copy of the scene, and return when its window is closed. The settings are as for `render`."""
    if threading.current_thread() is not threading.main_thread():
        raise Error("a window can be opened only on the main thread")
    size = None if resolution is None else as_size(resolution)
    order = order_of({**settings, "resolution": size and f"{size[0]}x{size[1]}"}, ())
    with checked(scene)._changing() as core:
        first = core.sized(core_of(camera or scene.camera(size)), size)
        opened = _core.OpenedScene(core)
    _core.view(opened, first, order, find_device(device, tracer))
