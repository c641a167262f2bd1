import gc
import pathlib

import numpy as np
import pytest
from PIL import Image

import tintype as tt

SQUARE = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], np.float64)
HALVES = np.array([[0, 1, 2], [0, 2, 3]])
FACING = tt.Camera(eye=(0, 0, 5), orthographic=2, resolution=(4, 4))


def picture(scene, camera=FACING, device="cpu", spp=16):
    return tt.Renderer(scene, device).render(camera, spp, filter="box")["color"][..., :3]


def test_a_grey_mesh_under_a_white_sky_has_its_own_colour(device):
    scene = tt.Scene(env=(1, 1, 1))
    rock = scene.add_mesh(SQUARE, HALVES, material=tt.Material(color=0.5, specular=0), name="rock")
    film = tt.Renderer(scene, device=device).render(FACING, spp=64, layers=["depth", "object"], filter="box")
    np.testing.assert_allclose(film["color"], np.broadcast_to([0.5, 0.5, 0.5, 1], (4, 4, 4)), atol=1e-3)
    assert (np.asarray(film["object"]) == rock.id).all()


def test_keys_mean_what_they_do_in_toml(camera):
    pathlib.Path("part.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    pathlib.Path("a.toml").write_text("""
        environment = { type = "sky", sun_elevation = 30, strength = 0.5 }
        light = { type = "spot", position = [1, 3, 1], angle = 50, strength = 9 }
        sphere = { radius = 0.5, position = [1, 0.5, 0], material = { type = "glass" }, medium = { color = "#80c0ff" } }
        quad = { size = [6, 4], material = { color = { checker = [0.2, [0.9, 0.1, 0.1]] }, clearcoat = 1 } }
        model = { file = "part.obj", position = [-1, 0, 0], rotation = [0, 20, 0] }
    """)
    scene = tt.Scene(env={"type": "sky", "sun_elevation": 30, "strength": 0.5})
    scene.add_light("spot", position=(1, 3, 1), angle=50, strength=9)
    scene.add_sphere(tt.Material("glass"), radius=0.5, position=(1, 0.5, 0), medium={"color": "#80c0ff"})
    scene.add_quad(tt.Material(color={"checker": [0.2, (0.9, 0.1, 0.1)]}, clearcoat=1), size=(6, 4))
    scene.add_model("part.obj", position=(-1, 0, 0), rotation=(0, 20, 0))
    assert (picture(scene, camera, spp=4) == picture(tt.load("a.toml"), camera, spp=4)).all()


@pytest.mark.parametrize(
    "dtype, stored, meant", [(np.float64, 0.25, 0.25), (np.uint8, 188, 0.5029), (np.uint16, 48316, 0.5029)]
)
def test_a_texture_is_upright_and_integers_are_srgb(device, dtype, stored, meant):
    image = np.zeros((2, 2, 3), dtype)
    image[0, 1, 0] = stored
    scene = tt.Scene(env=0)
    glow = tt.Material("matte", color=0, emission=tt.Texture(image, nearest=True))
    scene.add_mesh(SQUARE, HALVES, glow, uvs=[[0, 1], [1, 1], [1, 0], [0, 0]])
    np.testing.assert_allclose(picture(scene, device=device)[::3, ::3], image / stored * meant, atol=1e-4)


def test_vertex_colours_show():
    scene = tt.Scene(env=1)
    scene.add_mesh(SQUARE, HALVES, colors=np.tile([0.1, 0.5, 0.9], (4, 1)))
    np.testing.assert_allclose(picture(scene)[2, 2], [0.1, 0.5, 0.9], rtol=1e-3)


def test_arrays_of_any_layout_are_copied():
    scene = tt.Scene(env=1)
    vertices = np.asfortranarray(np.repeat(SQUARE, 2, axis=0).astype(">f2"))[::2]
    scene.add_mesh(vertices, HALVES.astype(np.uint8).tolist())
    vertices[:] = 0
    np.testing.assert_allclose(picture(scene), 0.8, rtol=1e-3)


def test_the_studio_lights_a_scene_until_it_has_a_light():
    scene = tt.Scene()
    scene.add_mesh(SQUARE, HALVES)
    renderer = tt.Renderer(scene, "cpu")
    assert renderer.render(FACING, 4)["color"][..., :3].min() > 0.1
    scene.add_light("point", position=(0, 0, -1))
    assert not renderer.render(FACING, 4)["color"][..., :3].any()


EDITS = {
    "move": lambda scene: scene.objects["metal"].move((0.3, 0.4, 1)),
    "turn a lamp": lambda scene: scene.objects["lamp"].rotate((0, 40, 0)),
    "squash": lambda scene: scene.objects["plastic"].scale((1, 0.5, 1)),
    "hide": lambda scene: setattr(scene.objects["glass"], "visible", False),
    "recolour": lambda scene: scene.materials["paint"].edit(color=(0.8, 0.1, 0.1)),
    "make glow": lambda scene: setattr(scene.objects["metal"], "material", tt.Material(emission=(0, 3, 0))),
    "make glass": lambda scene: setattr(scene.objects["plastic"], "material", scene.objects["glass"].material),
    "texture": lambda scene: scene.materials["paint"].replace(tt.Material(color=np.eye(4))),
    "reshape": lambda scene: scene.objects["metal"].set_mesh(SQUARE, HALVES),
    "instance": lambda scene: scene.add_instance(scene.objects["lamp"], position=(2, 0, 0)),
    "remove": lambda scene: scene.objects["plastic"].remove(),
    "dim": lambda scene: scene.lights["bulb"].edit(strength=1, position=(0, 2, 2)),
    "add a light": lambda scene: scene.add_light("sun", size=5),
    "environment": lambda scene: setattr(scene, "env", np.arange(24.0).reshape(2, 4, 3) / 24),
}


def test_a_renderer_follows_each_change_as_a_new_one_would(device, still_life, camera):
    def render(renderer):
        film = renderer.render(camera, 3, ["light_groups", "object"])
        return {name: film[name].numpy() for name in film}

    follower = tt.Renderer(still_life, device)
    before = render(follower)
    for name, edit in EDITS.items():
        edit(still_life)
        followed, fresh = render(follower), render(tt.Renderer(still_life, device))
        assert (followed["color"] != before["color"]).any(), name
        assert followed.keys() == fresh.keys(), name
        for layer in fresh:
            np.testing.assert_allclose(followed[layer], fresh[layer], rtol=1e-4, atol=1e-6, err_msg=f"{name}: {layer}")
        before = followed


def test_what_is_replaced_makes_room():
    scene = tt.Scene(env=1)
    wall = scene.add_mesh(SQUARE, HALVES, tt.Material("matte", color=0.25))
    first = wall.material
    renderer = tt.Renderer(scene, "cpu")
    for level in np.linspace(0, 1, 20):
        wall.material = tt.Material("matte", color=np.full((2, 2), level))
        scene.add_sphere(position=(9, 0, -9)).remove()
        assert renderer.render(FACING, 4, filter="box")["color"][1, 1, 0] == pytest.approx(level, abs=1e-3)
    gc.collect()
    assert wall.material.id <= 5
    assert scene.add_sphere(position=(9, 0, -9)).id == 2
    wall.material = first
    assert renderer.render(FACING, 4, filter="box")["color"][1, 1, 0] == pytest.approx(0.25, abs=1e-3)


def test_a_loaded_scene_warns_and_can_be_changed():
    pathlib.Path("a.toml").write_text(
        '[[quad]]\nname = "wall"\nnormal = [0, 0, 1]\nsize = 9\nmaterial = { type = "matte", color = "lost.png" }'
    )
    with pytest.warns(tt.SceneWarning, match="lost.png") as warned:
        scene = tt.load("a.toml", env=(1, 1, 1))
    assert warned[0].filename == __file__
    scene.objects["wall"].material.edit(color=0.3)
    np.testing.assert_allclose(picture(scene), 0.3, rtol=1e-3)


def spoiled(array, value):
    copy = np.array(array, float)
    copy.flat[1] = value
    return copy


@pytest.mark.parametrize(
    "act, cause",
    [
        (lambda scene: scene.add_mesh(SQUARE.T, HALVES), r"vertices has the shape \(3, 4\)"),
        (lambda scene: scene.add_mesh(SQUARE, HALVES.ravel()), "faces has the shape"),
        (lambda scene: scene.add_mesh(SQUARE, HALVES + 1), "index 4, and there are 4"),
        (lambda scene: scene.add_mesh(SQUARE, HALVES - 1), "index -1"),
        (lambda scene: scene.add_mesh(SQUARE, HALVES + 2**32), "index 4294967299"),
        (lambda scene: scene.add_mesh(SQUARE, HALVES * 1.0), "integers"),
        (lambda scene: scene.add_mesh(SQUARE, [[0, 1, 2], [0, 1]]), "rows of one length"),
        (lambda scene: scene.add_mesh(spoiled(SQUARE, np.nan), HALVES), "NaN"),
        (lambda scene: scene.add_mesh(spoiled(SQUARE, -1e39), HALVES), "above 1e18"),
        (lambda scene: scene.add_mesh(SQUARE * 1j, HALVES), "real numbers"),
        (lambda scene: scene.add_mesh(None, HALVES), "real numbers"),
        (lambda scene: scene.add_mesh(SQUARE, HALVES, normals=SQUARE[:3]), "a row for each vertex"),
        (lambda scene: scene.add_mesh(SQUARE, HALVES, "red"), "a material is wanted"),
        (lambda scene: scene.add_mesh(SQUARE, HALVES, scale=0), "transform"),
        (lambda scene: scene.add_mesh(SQUARE, HALVES, positon=(0, 0, 1)), "position"),
        (lambda scene: scene.add_sphere(radius=-1), "out of range"),
        (lambda scene: scene.add_sphere(tt.Material(roughness=35)), "mirror"),
        (lambda scene: scene.add_sphere(tt.Material(colour=1)), "color"),
        (lambda scene: scene.add_sphere(tt.Material(color=np.zeros((3, 8, 8)))), "H x W x 3"),
        (lambda scene: scene.add_sphere(tt.Material(color=np.zeros((8, 8), np.int64))), "uint8"),
        (lambda scene: scene.add_sphere(tt.Scene().add_box().material), "another scene"),
        (lambda scene: scene.add_light("lamp"), "point"),
        (lambda scene: scene.add_light("sun", position=(0, 1, 0)), "position"),
        (lambda scene: scene.add_model("lost.obj"), "lost.obj"),
        (lambda scene: setattr(scene, "env", spoiled(np.ones((2, 4, 3)), np.inf)), "infinite"),
        (lambda scene: setattr(scene, "env", "lost.hdr"), "missing"),
        (lambda scene: setattr(scene.objects[0], "matrix", np.zeros((4, 4))), "transform"),
        (lambda scene: scene.objects[0].move((0, np.nan, 0)), "NaN"),
        (lambda scene: scene.objects["wal"], 'did you mean "wall"'),
        (lambda scene: scene.materials[0].edit(color=2), "out of range"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(act, cause):
    scene = tt.Scene(env=1)
    scene.add_mesh(SQUARE, HALVES, name="wall")
    with pytest.raises(tt.Error, match=cause):
        act(scene)
    assert (len(scene.objects), len(scene.lights)) == (1, 0)
    np.testing.assert_allclose(picture(scene, spp=1), 0.8, rtol=1e-3)


def test_a_removed_object_cannot_be_used():
    scene = tt.Scene()
    ball = scene.add_sphere()
    ball.remove()
    scene.add_box()
    with pytest.raises(tt.Error, match="removed"):
        ball.move((1, 0, 0))


@pytest.mark.parametrize(
    "kind, size", [("sphere", "radius"), ("box", "size"), ("cylinder", "height"), ("quad", "size")]
)
def test_a_shape_keeps_its_size_in_any_pose(kind, size):
    scene = tt.Scene(env=1)
    at_rest = getattr(scene, f"add_{kind}")(**{size: 0.1})
    moved = getattr(scene, f"add_{kind}")(**{size: 0.1}, position=(1, 2, 3), rotation=(10, 20, 30))
    np.testing.assert_allclose(moved.position, (1, 2, 3))
    for shape in (scene.add_instance(moved, position=(1, 0, 0)), moved):
        shape.matrix = np.eye(4)
        np.testing.assert_allclose(shape.bounds, at_rest.bounds, atol=1e-12)
    at_rest.set_mesh(SQUARE, HALVES)
    np.testing.assert_allclose(at_rest.bounds, [np.min(SQUARE, 0), np.max(SQUARE, 0)], atol=1e-12)


def test_turning_the_only_light_off_leaves_darkness():
    scene = tt.Scene()
    scene.add_mesh(SQUARE, HALVES)
    scene.add_light("point", position=(0, 0, 1)).edit(visible=False)
    assert not tt.Renderer(scene, "cpu").render(FACING, 4)["color"][..., :3].any()


def test_colours_mean_the_same_however_they_are_held():
    def albedo(color):
        scene = tt.Scene(env=1)
        scene.add_mesh(SQUARE, HALVES, tt.Material("matte", color=color), uvs=np.zeros((4, 2)))
        return tt.Renderer(scene, "cpu").render(FACING, 1, "albedo")["albedo"].numpy()

    for color in (np.array([255, 128, 0], np.uint8), Image.new("RGB", (2, 2), "#ff8000").quantize()):
        np.testing.assert_allclose(albedo(color), albedo("#ff8000"), atol=1e-5)
    with pytest.raises(tt.InputError, match="a colour as"):
        albedo([[1.0, 0, 0]])
    with pytest.warns(tt.SceneWarning, match="divide by 255"):
        albedo(np.full((2, 2, 3), 200.0))


def test_a_point_cloud_has_bounds(tmp_path):
    (tmp_path / "a.off").write_text("OFF\n2 0 0\n0 0 0\n4 0 0\n")
    (tmp_path / "a.toml").write_text("model = [{ file = 'a.off', point_size = 2 }]")
    (cloud,) = tt.load(tmp_path / "a.toml").objects
    np.testing.assert_allclose(cloud.bounds, [(-1, -1, -1), (5, 1, 1)])
