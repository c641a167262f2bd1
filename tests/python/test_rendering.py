import gc
import json
import os
import pathlib
import shutil
import signal
import subprocess
import sys
import threading

import cv2
import numpy as np
import pytest

import tintype as tt

ROOT = pathlib.Path(__file__).parents[2]
SCENE = "environment = 1\n[[sphere]]\n[[box]]\nposition = [1, 0, 1]\n[camera]\neye = [0, 1, 5]\n[render]\nresolution = [16, 12]\n"


@pytest.fixture
def loaded():
    pathlib.Path("a.toml").write_text(SCENE)
    return tt.load("a.toml")


def pixels_of(file):
    return cv2.imread(file, cv2.IMREAD_UNCHANGED)[..., ::-1]


def test_the_command_gives_the_same_picture(device, loaded, command):
    film = tt.Renderer(loaded, device).render(spp=8, seed=3, max_bounces=2)
    command(f"render a.toml --spp 8 --seed 3 --max-bounces 2 -o a.pfm --device {device}")
    assert (film["color"][..., :3] == pixels_of("a.pfm")).all()
    assert command("--version").stdout.split() == ["tintype", tt.__version__]
    assert f'version = "{tt.__version__}"' in (ROOT / "pyproject.toml").read_text()


@pytest.mark.parametrize("has_photons", [False, True])
def test_a_list_of_cameras_gives_what_each_gives_alone(device, loaded, still_life, has_photons):
    scene = still_life if has_photons else loaded
    cameras = [
        *scene.orbit(5, (24, 16)),
        *scene.orbit(2, (8, 8)),
        tt.Camera.panorama((0, 2, 2), (0, 0, 0), resolution=(8, 8)),
    ]
    renderer, layers = tt.Renderer(scene, device), ["all"]
    films = renderer.render(cameras, 6, layers, motion_to=cameras[::-1])
    assert (films[0]._stack is films[4]._stack) != has_photons
    for film, camera, other in zip(films, cameras, cameras[::-1], strict=True):
        alone = renderer.render(camera, 6, layers, motion_to=other)
        np.testing.assert_array_equal(film.camera.world_to_camera, camera.world_to_camera)
        for name in alone:
            np.testing.assert_array_equal(film[name], alone[name], name)


def test_a_view_inside_a_closed_model_is_lit_as_it_is_alone(device):
    pathlib.Path("room.toml").write_text("[[box]]\nsize = 4\n")
    cameras = [tt.Camera.look_at((0, 0.1, z), resolution=(8, 8)) for z in (9, 8, 1, 7)]
    renderer = tt.Renderer(tt.load("room.toml"), device)
    for film, camera in zip(renderer.render(cameras, 4), cameras, strict=True):
        assert film["color"][..., :3].mean() > 0.1
        np.testing.assert_array_equal(film["color"], renderer.render(camera, 4)["color"])


def test_views_refuse_to_go_on_in_a_changed_scene(loaded):
    films = tt.Renderer(loaded, "cpu").views(loaded.orbit(3, (8, 8)), 1)
    next(films)
    loaded.objects[0].move((1, 0, 0))
    with pytest.raises(tt.Error, match="has changed"):
        next(films)


def test_samples_can_be_added_after_other_renders(device, still_life, camera):
    renderer = tt.Renderer(still_life, device)
    films = renderer.render([camera, still_life.camera((8, 8))], 3, ["depth", "direct"])
    early = films[0]["color"]
    kept = early.numpy().copy()
    whole = renderer.render(camera, 8, ["depth", "direct"])
    assert films[0].add_samples(5).spp == 8
    for name in whole:
        np.testing.assert_array_equal(films[0][name], whole[name])
    np.testing.assert_array_equal(early, kept)
    still_life.objects["metal"].move((0, 1, 0))
    with pytest.raises(tt.Error, match="differs in its shapes"):
        whole.add_samples(1)


def test_the_command_resumes_the_film_of_a_loaded_scene(loaded, command):
    renderer = tt.Renderer(loaded, "cpu")
    camera = tt.Camera.look_at((3, 1, 3), resolution=(8, 6), shift=(0.1, -0.2))
    renderer.render(camera, 4).save("a.exr")
    command("render --resume a.exr --spp 8 -o a.exr a.pfm --device cpu")
    np.testing.assert_allclose(pixels_of("a.pfm"), renderer.render(camera, 8)["color"][..., :3], rtol=1e-5)
    assert renderer.resume("a.exr", spp=12).spp == 12


def test_python_resumes_the_film_of_a_scene_that_it_made(still_life, camera, command):
    film = tt.Renderer(still_life, "cpu").render(camera, 4, ["object"])
    still_life.lights["bulb"].edit(strength=1)
    film.save("a.exr")
    renderer = tt.Renderer(still_life, "cpu")
    with pytest.raises(tt.Error, match="differs in its lights"):
        renderer.resume("a.exr", 8)
    still_life.lights["bulb"].edit(strength=8)
    resumed = renderer.resume("a.exr", 8)
    np.testing.assert_allclose(resumed["color"], film.add_samples(4)["color"], rtol=1e-5)
    assert resumed.keys() == ["color", "object"]
    assert "Renderer.resume" in command("render --resume a.exr --spp 8", 1).stderr


def test_saving_never_replaces_an_input():
    cv2.imwrite("sky.hdr", np.ones((2, 4, 3), np.float32))
    film = tt.Renderer(tt.Scene(env="sky.hdr"), "cpu").render(spp=1, resolution=(4, 4))
    with pytest.raises(tt.Error, match="the scene reads this file"):
        film.save("sky.hdr")


def test_arrays_outlive_their_film_and_share_nothing(device, loaded):
    film = tt.Renderer(loaded, device).render(spp=1)
    first, second = np.asarray(film["color"]), film["color"]
    kept = first.copy()
    first[:] = -1
    del film
    gc.collect()
    np.testing.assert_array_equal(second, kept)
    if device == "cpu":
        assert np.shares_memory(np.from_dlpack(second), second.numpy())


def test_torch_takes_a_layer_where_it_is(device, loaded):
    torch = pytest.importorskip("torch")
    film = tt.Renderer(loaded, device).render(spp=2, layers=["object"])
    color, ids = torch.from_dlpack(film["color"]), torch.from_dlpack(film["object"])
    assert (color.device.type, color.shape, ids.dtype, ids.shape) == (device, (12, 16, 4), torch.int32, (12, 16))
    np.testing.assert_array_equal(color.cpu(), film["color"])
    loaded.objects[0].position = torch.ones(3, device=device, requires_grad=True)
    assert loaded.objects[0].position.tolist() == [1, 1, 1]


def test_a_notebook_gets_a_picture(loaded):
    png = tt.Renderer(loaded, "cpu").render(spp=1)._repr_png_()
    assert cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR).shape == (12, 16, 3)


def test_denoising_takes_most_of_the_error_away(device, still_life, camera):
    still_life.objects["glass"].remove()
    renderer = tt.Renderer(still_life, device)
    film = renderer.render(camera, 2, resolution=(96, 64), guiding="off")
    try:
        denoised = film.denoise()
    except tt.Error as error:
        if "not installed" not in str(error) or "TINTYPE_TEST_DENOISER" in os.environ:
            raise
        pytest.skip(str(error))
    floor = renderer.render(camera, 64, resolution=(96, 64), seed=1)["color"][48:]
    assert np.abs(denoised[48:] - floor).mean() < np.abs(film["color"][48:] - floor).mean() / 2
    assert film.spp == 2


def test_another_thread_can_interrupt_a_render_which_keeps_its_samples(device, loaded, capsys):
    renderer = tt.Renderer(loaded, device)
    threading.Timer(2.5, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        renderer.render(time=500)
    assert "Rendering: " in capsys.readouterr().err
    film = renderer.interrupted
    taken = film.spp
    assert film.add_samples(1).spp == taken + 1 > 2


def test_an_interrupted_list_keeps_its_finished_films(loaded, monkeypatch):
    def stop_in_the_third(self, done):
        if done is not None and done > 2:
            raise KeyboardInterrupt

    monkeypatch.setattr("tintype._progress.Progress.show", stop_in_the_third)
    renderer, cameras = tt.Renderer(loaded, "cpu"), [loaded.camera((side, side)) for side in (4, 5, 6, 7)]
    with pytest.raises(KeyboardInterrupt):
        renderer.render(cameras, 2)
    assert [film.camera.resolution[0] for film in [*renderer.finished, renderer.interrupted]] == [4, 5, 6]


@pytest.mark.parametrize(
    "keys, cause",
    [
        ({"spp": 0}, "whole number from 1"),
        ({"spp": 2.5}, "whole number from 1"),
        ({"samples": 4}, "spp"),
        ({"seed": -1}, "whole number from 0"),
        ({"filter": "boxy"}, "box, tent"),
        ({"time": float("nan")}, "above 0"),
        ({"resolution": (32768, 32768)}, "out of range"),
        ({"camera": np.eye(4)}, "a camera is wanted"),
        ({"layers": 3}, "list of names"),
        ({"layers": ["motion"], "motion_to": []}, "one for each"),
    ],
)
def test_a_bad_request_is_refused_and_the_renderer_goes_on(loaded, keys, cause):
    renderer = tt.Renderer(loaded, "cpu")
    with pytest.raises(tt.Error, match=cause):
        renderer.render(**keys)
    assert renderer.render(spp=1).spp == 1


def test_the_data_set_example_runs(loaded):
    example = ROOT / "examples/dataset.py"
    assert example.read_text().partition("import sys\n")[2].strip() in (ROOT / "README.md").read_text()
    small = example.read_text().replace("100, resolution=(512, 512)", "3, resolution=(8, 8)")
    subprocess.run([sys.executable, "-c", small, "a.toml"], check=True)
    frames = json.loads(pathlib.Path("views/transforms.json").read_text())["frames"]
    assert [pathlib.Path("views", frame["file_path"]).exists() for frame in frames] == [True] * 3


@pytest.mark.skipif(not all(map(shutil.which, ["xvfb-run", "xdotool"])), reason="it needs Xvfb and xdotool")
def test_the_viewer_shows_a_scene_of_arrays_and_can_be_opened_again():
    script = """
import glob, signal, subprocess, threading, time
import tintype as tt

def save_and_interrupt(count):
    while len(glob.glob("tintype-*.exr")) < count:
        subprocess.run("xdotool search --onlyvisible --name Tintype windowfocus key ctrl+s", shell=True)
        time.sleep(1)
    signal.raise_signal(signal.SIGINT)

scene = tt.Scene(env=(0.25, 0.5, 1))
scene.add_mesh([[0, 0, 0], [1, 0, 0], [0, 1, 0]], [[0, 1, 2]])
for _ in range(2):
    threading.Thread(target=save_and_interrupt, args=[len(glob.glob("tintype-*.exr")) + 1], daemon=True).start()
    try:
        tt.view(scene, device="cpu", resolution=(64, 48), spp=2)
    except KeyboardInterrupt:
        pass
print(*tt.Renderer(scene, "cpu").resume(max(glob.glob("tintype-*.exr")), spp=3)["color"][0, 0])
"""
    own_state = os.environ | {"XDG_STATE_HOME": os.getcwd()}
    done = subprocess.run(
        ["xvfb-run", "-a", sys.executable, "-c", script],
        capture_output=True,
        text=True,
        timeout=120,
        env=own_state,
        check=False,
    )
    assert done.stdout.splitlines()[-1:] == ["0.25 0.5 1.0 1.0"], done.stderr


def test_a_stage_is_the_commands(device, loaded, command):
    film = tt.Renderer(loaded, device).render(spp=4, floor="shadow", floor_color=0.5, backdrop=(0.25, 0.5, 1))
    command(f"render a.toml --spp 4 --floor shadow --floor-color 0.5 --backdrop 0.25,0.5,1 -o a.pfm --device {device}")
    np.testing.assert_allclose(film["color"][..., :3], pixels_of("a.pfm"), atol=1e-6)
    film.save("a.png", bit_depth=16)
    assert pixels_of("a.png").dtype == np.uint16
    with pytest.raises(tt.Error, match="from 0 to 1"):
        tt.Renderer(loaded, device).render(spp=1, backdrop=(255, 255, 255))
