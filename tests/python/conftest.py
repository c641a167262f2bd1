import subprocess
import sys

import numpy as np
import pytest

import tintype as tt


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    try:
        tt.Renderer(tt.Scene(env=0), request.param)
    except tt.Error as error:
        if "no GPU can be used" not in str(error):
            raise
        pytest.skip(str(error))
    return request.param


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command():
    """Runs `tintype` with the words of a line, and expects that exit code."""

    def run(line, code=0):
        done = subprocess.run(
            [sys.executable, "-m", "tintype", *line.split()], capture_output=True, text=True, check=False
        )
        assert done.returncode == code, done.stderr
        return done

    return run


@pytest.fixture
def still_life():
    """A floor, and a ball each of metal, glass and plastic, under a sky, a lamp and a point light."""
    scene = tt.Scene(env=(0.2, 0.3, 0.4))
    scene.add_quad(tt.Material("matte", color=0.6, name="paint"), size=12, name="floor")
    looks = {
        "metal": tt.Material(color=(0.9, 0.6, 0.3), metallic=1, roughness=0.3),
        "glass": tt.Material("glass"),
        "plastic": tt.Material(color=(0.1, 0.3, 0.8), roughness=0.3),
    }
    for x, (name, material) in zip(np.linspace(-1.2, 1.2, 3), looks.items(), strict=True):
        scene.add_sphere(material, radius=0.5, position=(x, 0.5, 0), name=name)
    lamp = tt.Material("matte", color=0, emission=(8, 6, 4), name="lamp")
    scene.add_quad(lamp, size=0.8, position=(-1, 1.7, -1), target=(0, 0, 1), name="lamp")
    scene.add_light("point", position=(1, 3, -1.5), strength=8, name="bulb")
    return scene


@pytest.fixture
def camera():
    return tt.Camera.look_at((0, 2, 5), (0, 0.7, 0), resolution=(48, 32))
