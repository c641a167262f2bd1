import json
import pathlib

import numpy as np
import OpenEXR
import pytest

import tintype as tt

PASSES = [
    "emission",
    *(f"{kind}_{way}" for kind in ("diffuse", "specular", "transmission") for way in ("direct", "indirect")),
]
FROM_ABOVE = tt.Camera(eye=(0, 5, 0), up=(0, 0, -1), orthographic=1, resolution=(4, 4))


def read_exr(file):
    exr = OpenEXR.File(str(file), separate_channels=True)
    return {name: channel.pixels for name, channel in exr.channels().items()}, dict(exr.header())


def total(film, names):
    return sum(np.asarray(film[name], np.float64) for name in names)


def test_ids_name_what_is_seen(device, still_life, camera):
    film = tt.Renderer(still_life, device).render(camera, 2, ["object", "material", "depth"])
    ids = np.asarray(film["object"])
    assert (ids.shape, ids.dtype, film["color"].shape) == ((32, 48), np.int32, (32, 48, 4))
    assert film.object_names == ["", "floor", "metal", "glass", "plastic", "lamp"]
    assert set(ids.flat) == set(range(6))
    assert ((ids == 0) == (film["depth"] == 0)).all()
    for part in still_life.objects:
        assert set(film["material"][ids == part.id]) == {part.material.id}
    assert film.material_names[still_life.objects["floor"].material.id] == "paint"


def test_depth_is_never_between_two_surfaces(device):
    scene = tt.Scene(env=1)
    scene.add_quad(size=9)
    scene.add_disk(radius=0.3, position=(0, 1, 0))
    film = tt.Renderer(scene, device).render(FROM_ABOVE, 64, ["depth", "position"], resolution=(16, 16))
    assert set(np.round(film["depth"], 5).flat) == {4, 5}
    assert (np.abs(film["position"][..., 2] - 4.5) < 0.4).any()


@pytest.mark.parametrize("opacity, is_seen", [(0.4, False), (0.5, True)])
def test_a_veil_is_all_there_or_all_gone(device, opacity, is_seen):
    scene = tt.Scene(env=1)
    floor, veil = scene.add_quad(size=9), scene.add_quad(tt.Material(opacity=opacity), size=9, position=(0, 1, 0))
    scene.add_box(size=4, medium={"scattering": 0.1})
    film = tt.Renderer(scene, device).render(FROM_ABOVE, 1, ["object"], resolution=(16, 16))
    assert (film["object"] == (veil if is_seen else floor).id).all()


def test_world_normals_and_roughness(device):
    scene = tt.Scene(env=1)
    scene.add_quad(tt.Material(roughness=0.3, clearcoat=1, clearcoat_roughness=0.1), size=9, normal=(0.6, 0.8, 0))
    film = tt.Renderer(scene, device).render(FROM_ABOVE, 1, ["world_normal", "roughness"])
    np.testing.assert_allclose(film["world_normal"], np.broadcast_to([0.6, 0.8, 0], (4, 4, 3)), atol=1e-4)
    np.testing.assert_allclose(film["roughness"], 0.3, atol=1e-5)


def test_motion_leads_to_where_another_camera_sees_the_point(device, still_life, camera):
    other = tt.Camera.look_at((0.5, 2.2, 4.5), (0, 0.6, 0), resolution=(48, 32))
    film = tt.Renderer(still_life, device).render(camera, 1, ["motion", "depth"], motion_to=other)
    rows, columns = np.nonzero(film["depth"])
    seen = np.linalg.inv(camera.K) @ [columns, rows, np.ones(len(rows))] * film["depth"][rows, columns]
    there = other.world_to_camera @ np.linalg.inv(camera.world_to_camera) @ np.vstack([seen, np.ones(len(rows))])
    wanted = (other.K @ there[:3])[:2] / there[2] - [columns, rows]
    assert np.abs(wanted).max() > 2
    np.testing.assert_allclose(film["motion"][rows, columns], wanted.T, atol=1e-3)


def test_motion_follows_what_has_moved_since_the_last_render(device):
    corners = np.array([[-1, 0, -1], [-1, 0, 1], [1, 0, 1], [1, 0, -1]], float)
    scene = tt.Scene(env=1)
    sheet = scene.add_mesh(corners, [[0, 1, 2, 3]])
    renderer = tt.Renderer(scene, device)
    assert not renderer.render(FROM_ABOVE, 1, ["motion"])["motion"].numpy().any()
    sheet.move((0.25, 0, 0))
    np.testing.assert_allclose(renderer.render(FROM_ABOVE, 1, ["motion"])["motion"][1, 2], [-1, 0], atol=1e-5)
    sheet.set_mesh(corners + [0, 0, 0.5], [[0, 1, 2, 3]])
    np.testing.assert_allclose(renderer.render(FROM_ABOVE, 1, ["motion"])["motion"][3, 2], [0, -2], atol=1e-5)


def test_motion_is_never_that_of_another_object_or_mesh():
    corners = np.array([[-1, 0, -1], [-1, 0, 1], [1, 0, 1], [1, 0, -1]], float)
    scene = tt.Scene(env=1)
    sheet = scene.add_mesh(corners, [[0, 1, 2, 3]], position=(0.5, 0, 0))
    renderer = tt.Renderer(scene, "cpu")
    plain = renderer.render(FROM_ABOVE, 1)
    renderer.render(FROM_ABOVE, 1, ["motion"])
    sheet.set_mesh(corners, [[1, 2, 3, 0]])
    assert not renderer.render(FROM_ABOVE, 1, ["motion"])["motion"].numpy().any()
    with pytest.raises(tt.Error, match="give that render the layer motion too"):
        renderer.render(FROM_ABOVE, 1, ["motion"], motion_to=plain)
    sheet.remove()
    assert scene.add_mesh(corners, [[0, 1, 2, 3]]).id == 1
    assert not renderer.render(FROM_ABOVE, 1, ["motion"])["motion"].numpy().any()


def test_the_frames_of_a_sequence_have_motion(command):
    pathlib.Path("a.toml").write_text("environment = 1\n[[sphere]]\n[camera]\neye = [0, 0, 100]\northographic = 2\n")
    command("render a.toml --turntable 3 --resolution 9x9 --spp 1 --layers motion -o f.exr --device cpu")
    for number in range(3):
        channels, _ = read_exr(f"f-000{number}.exr")
        assert channels["Motion.X"][4, 4] == pytest.approx(4.5 * np.sin(2 * np.pi / 3), abs=1e-3)
    assert "--motion-to" in command("render a.toml --layers motion -o a.exr", 2).stderr


@pytest.mark.parametrize(
    "extras", [{}, {"guiding": "on"}, {"transparent": True}, {"adaptive": True, "caustics": "off"}]
)
@pytest.mark.filterwarnings("ignore:some caustics")
def test_passes_and_groups_add_up_and_leave_the_picture_alone(device, still_life, camera, extras):
    still_life.add_box(size=0.6, position=(0.6, 0.3, 1.2), medium={"scattering": 4})
    still_life.add_quad(
        tt.Material(transmission=1, thin=True, roughness=0), position=(-0.8, 1.2, 1.2), normal=(0, 0, 1)
    )
    renderer = tt.Renderer(still_life, device)
    film = renderer.render(camera, 40, ["all"], **extras)
    color = film["color"][..., :3]
    assert (renderer.render(camera, 40, **extras)["color"][..., :3] == color).all()
    assert film.light_groups == ["environment", "bulb", "lamp"]
    for parts in [
        PASSES,
        ["emission", "direct", "indirect"],
        ["emission", "diffuse", "specular", "transmission"],
        [f"light:{name}" for name in film.light_groups],
    ]:
        assert all(film[name].numpy().max() > 0 and film[name].numpy().min() >= 0 for name in parts)
        np.testing.assert_allclose(total(film, parts), color, rtol=1e-4, atol=1e-6)


def test_direct_light_is_that_of_one_bounce(device, still_life, camera):
    renderer = tt.Renderer(still_life, device)
    film = renderer.render(camera, 16, ["emission", "direct"])
    np.testing.assert_allclose(
        film["emission"], renderer.render(camera, 16, max_bounces=0)["color"][..., :3], atol=1e-5
    )
    once = renderer.render(camera, 16, max_bounces=1)["color"][..., :3]
    np.testing.assert_allclose(total(film, ["emission", "direct"]), once, rtol=1e-3, atol=1e-4)


def test_the_caustic_of_a_point_light_is_indirect_diffuse_light_of_its_group(device):
    scene = tt.Scene(env=1e-3)
    scene.add_quad(tt.Material("matte", color=0.5), size=9)
    scene.add_sphere(tt.Material("glass"), radius=0.5, position=(0, 0.8, 0))
    scene.add_light("point", position=(0, 6, 0), strength=30, light_group="key")
    camera = tt.Camera.look_at((0, 0.25, 2), (0, 0, 0), fov=1, resolution=(8, 8))
    film = tt.Renderer(scene, device).render(camera, 32, ["passes", "light_groups"])
    unfocused, brightness = 0.5 / np.pi * 30 / 36, film["color"][..., :3].mean()
    assert brightness > 3 * unfocused
    assert film.light_groups == ["other", "key"]
    assert film["diffuse_indirect"].numpy().mean() == pytest.approx(brightness, rel=0.01)
    assert film["light:key"].numpy().mean() == pytest.approx(brightness, rel=0.01)


def test_each_kind_of_lobe_has_its_own_light(device):
    """A black base reflects what the varnish of any other does, whichever lobe the samples have favoured."""

    def light_of(**keys):
        scene = tt.Scene(env=0.5)
        scene.add_quad(tt.Material(roughness=0.4, **keys), size=9)
        scene.add_light("sun", elevation=70, size=20)
        film = tt.Renderer(scene, device).render(FROM_ABOVE, 2048, ["diffuse", "specular", "transmission"])
        return [film[name].numpy().mean() for name in ("diffuse", "specular", "transmission")]

    black, white, leaf = light_of(color=0), light_of(color=1), light_of(color=1, diffuse_transmission=1)
    assert max(black[0], black[2], white[2], leaf[0]) < 1e-6
    assert white[0] > 5 * white[1]
    assert [white[1], leaf[1]] == pytest.approx([black[1]] * 2, rel=0.02)
    assert leaf[2] == pytest.approx(0.5 * 0.96, rel=0.02)


def test_a_light_group_is_the_picture_with_the_other_lights_off(device, still_life, camera):
    still_life.objects["glass"].visible = False
    renderer = tt.Renderer(still_life, device)
    group = renderer.render(camera, 128, ["light_groups"])["light:lamp"].numpy()
    still_life.env = "none"
    still_life.lights["bulb"].edit(visible=False)
    alone = renderer.render(camera, 128)["color"][..., :3]
    np.testing.assert_allclose(group[16:].mean(axis=(0, 1)), alone[16:].mean(axis=(0, 1)), rtol=0.03)


def test_lights_beyond_the_last_group_share_it():
    scene = tt.Scene(env="none")
    scene.add_quad(size=9)
    for number in range(20):
        scene.add_light("point", position=(0, 1 + number, 0))
    film = tt.Renderer(scene, "cpu").render(FROM_ABOVE, 8, ["light_groups"])
    assert film.light_groups[14:] == ["light 15", "other"]
    np.testing.assert_allclose(total(film, film.keys()[1:]), film["color"][..., :3], rtol=1e-5)


def test_cryptomatte_follows_its_specification(device, command):
    scene = tt.Scene(env=1)
    scene.add_disk(radius=0.37, position=(0, 1, 0), name="cube")
    scene.add_quad(size=(1, 0.7), name="равнина")
    film = tt.Renderer(scene, device).render(FROM_ABOVE, 256, ["cryptomatte"], transparent=True, filter="box")
    film.save("a.exr")
    command("merge a.exr -o b.exr")
    channels, header = read_exr("b.exr")
    folder = next(key[:-4] for key, value in header.items() if key.endswith("/name") and value == "CryptoObject")
    assert header[folder + "hash"] == "MurmurHash3_32"
    manifest = json.loads(header[folder + "manifest"])
    ids = {name: np.array([int(bits, 16)], np.uint32).view(np.float32)[0] for name, bits in manifest.items()}
    assert ids == pytest.approx(
        {"cube": -4.08461912519e15, "равнина": -1.31926312124e-25}, rel=1e-7, abs=0
    )  # as mmh3 gives
    ranks = [[channels[f"CryptoObject0{layer}.{c}"] for c in pair] for layer in range(3) for pair in ("RG", "BA")]
    assert sum((own == ids["cube"]) * cover for own, cover in ranks).mean() == pytest.approx(np.pi * 0.37**2, rel=0.01)
    np.testing.assert_allclose(sum(cover for _, cover in ranks), channels["A"], atol=1e-6)
    assert (ranks[0][1] >= ranks[1][1]).all()


def test_every_layer_survives_saving_merging_and_resuming(command):
    pathlib.Path("a.toml").write_text(
        'environment = 0.3\n[[sphere]]\nname = "ball"\n[[quad]]\nsize = 9\nposition = [0, -1, 0]\n'
        '[[light]]\ntype = "point"\nposition = [2, 3, 2]\nstrength = 9\nlight_group = "key light"\n[camera]\neye = [0, 1, 5]\n'
    )
    options = "a.toml --resolution 12x8 --layers all --device cpu"
    command(f"render {options} --spp 12 -o whole.exr")
    for shard in (0, 1):
        command(f"render {options} --spp 8 --shard {shard}/2 -o {shard}.exr")
    command("merge 0.exr 1.exr -o parts.exr")
    assert json.loads(read_exr("parts.exr")[1]["tintype:objects"]) == ["ball", "quad 1"]
    command("render --resume parts.exr --spp 12 --device cpu --strict")
    (whole, _), (parts, _) = read_exr("whole.exr"), read_exr("parts.exr")
    assert (
        parts.keys() == whole.keys() >= {"light_key_light.R", "direct.G", "emission.B", "ObjectId", "UV.U", "WorldN.Z"}
    )
    for name in whole:
        if not name.startswith("state."):
            np.testing.assert_allclose(parts[name], whole[name], rtol=1e-4, atol=1e-6, err_msg=name)


def test_a_missing_layer_says_how_to_get_it(still_life, camera):
    renderer = tt.Renderer(still_life, "cpu")
    with pytest.raises(KeyError, match='ask for "depth"'):
        renderer.render(camera, 1)["depth"]
    with pytest.raises(tt.Error, match="did you mean .?normal"):
        renderer.render(camera, 1, ["normals"])
