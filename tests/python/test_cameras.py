import json
import pathlib

import cv2
import numpy as np
import OpenEXR
import pytest

import tintype as tt

SIZE = (96, 64)
K = np.array([[110.0, 0, 41.3], [0, 83.0, 37.9], [0, 0, 1]])
ROTATION, TRANSLATION = np.array([0.3, -0.5, 0.2]), np.array([0.2, -0.1, 4.0])
POSE = np.vstack([np.column_stack([cv2.Rodrigues(ROTATION)[0], TRANSLATION]), [0, 0, 0, 1]])
TETRAHEDRON = np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]], float)
FACES = np.array([[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]])

SCENE = """
environment = 1
[[box]]
rotation = [20, 30, 0]
[[sphere]]
radius = 0.3
position = [1, 0.4, 0.2]
"""


def unproject(depth, intrinsics, world_to_camera):
    """The points of the pixels that see something, and those pixels."""
    rows, columns = np.nonzero(depth)
    pixels = np.column_stack([columns, rows]).astype(float)
    seen = np.column_stack([pixels, np.ones(len(rows))]) @ np.linalg.inv(intrinsics).T * depth[rows, columns, None]
    return (seen - world_to_camera[:3, 3]) @ world_to_camera[:3, :3], pixels


def numbers(values):
    return ",".join(repr(float(value)) for value in np.ravel(values))


def gl_projection(intrinsics, size, near=0.1, far=100):
    (fx, _, cx), (_, fy, cy), _ = intrinsics
    width, height = size
    return np.array(
        [
            [2 * fx / width, 0, 1 - 2 * (cx + 0.5) / width, 0],
            [0, 2 * fy / height, 2 * (cy + 0.5) / height - 1, 0],
            [0, 0, (far + near) / (near - far), 2 * far * near / (near - far)],
            [0, 0, -1, 0],
        ]
    )


def read_exr(file):
    exr = OpenEXR.File(str(file), separate_channels=True)
    return {name: channel.pixels for name, channel in exr.channels().items()}, dict(exr.header())


def depth_of(camera, device="cpu"):
    pathlib.Path("scene.toml").write_text(SCENE)
    depth = tt.Renderer(tt.load("scene.toml"), device).render(camera, 1, ["depth"])["depth"].numpy()
    assert 0 < np.count_nonzero(depth) < depth.size
    return depth


def test_depth_unprojected_through_k_lands_on_the_mesh(device):
    scene = tt.Scene(env=1)
    scene.add_mesh(TETRAHEDRON, FACES)
    film = tt.Renderer(scene, device).render(tt.Camera.from_opencv(K, POSE, SIZE), spp=4, layers=["depth"])
    points, _ = unproject(np.asarray(film["depth"]), K, POSE)
    outside = (points @ -TETRAHEDRON.T - 1) / np.sqrt(3)  # of each face's plane
    assert len(points) > 1000
    assert np.abs(outside.max(axis=1)).max() < 1e-4


def test_opencv_projects_what_a_pixel_sees_onto_that_pixel(device):
    # The uvs say which point is seen, without the camera's help.
    corners = np.array([[-2, -2, 0], [2, -2, 0], [2, 2, 0], [-2, 2, 0]], float)
    scene = tt.Scene(env=1)
    scene.add_mesh(corners, [[0, 1, 2, 3]], uvs=corners[:, :2])
    film = tt.Renderer(scene, device).render(tt.Camera.from_opencv(K, POSE, SIZE), 1, ["uv", "object"])
    rows, columns = np.nonzero(film["object"])
    points = np.column_stack([film["uv"][rows, columns], np.zeros(len(rows))])
    projected = cv2.projectPoints(points, ROTATION, TRANSLATION, K, None)[0][:, 0]
    assert len(rows) > 3000
    assert np.abs(projected - np.column_stack([columns, rows])).max() < 0.01


def test_the_colour_has_the_same_pixel_centres(device):
    where = np.array([0.31, 0.17, 0.4])
    scene = tt.Scene(env=0)
    scene.add_sphere(tt.Material(color=0, specular=0, emission=1), radius=0.05, position=where)
    image = tt.Renderer(scene, device).render(tt.Camera.from_opencv(K, POSE, SIZE), 1024, guiding="off")["color"][
        ..., 0
    ]
    rows, columns = np.indices(image.shape)
    centroid = np.array([(image * columns).sum(), (image * rows).sum()]) / image.sum()
    assert np.abs(centroid - cv2.projectPoints(where[None], ROTATION, TRANSLATION, K, None)[0].ravel()).max() < 0.01


def test_a_camera_gives_its_matrices_back():
    camera = tt.Camera.from_opencv(K, POSE[:3], SIZE)
    np.testing.assert_allclose(camera.K, K, atol=1e-9)
    np.testing.assert_allclose(camera.world_to_camera, POSE, atol=1e-12)
    assert camera.resolution == SIZE


@pytest.mark.parametrize("signs", [(1, 1, 1), (1, 1, -1), (1, -1, 1)], ids=["right-handed", "left-handed", "y down"])
def test_opengl_matrices_give_the_same_view(signs):
    flip = np.diag([*signs, 1.0])
    view = flip @ np.diag([1, -1, -1, 1.0]) @ POSE
    camera = tt.Camera.from_opengl(view, gl_projection(K, SIZE) @ flip, SIZE)
    np.testing.assert_allclose(camera.K, K, atol=1e-9)
    np.testing.assert_allclose(depth_of(camera), depth_of(tt.Camera.from_opencv(K, POSE, SIZE)), atol=1e-5)


def test_the_near_plane_clips_whichever_way_depth_runs():
    view = np.diag([1, -1, -1, 1.0]) @ POSE
    usual, reversed_depth = gl_projection(K, SIZE, near=3.8), gl_projection(K, SIZE)
    reversed_depth[2] = [0, 0, 0, 3.8]
    depth = depth_of(tt.Camera.from_opengl(view, usual, SIZE))
    assert 3.8 <= depth[depth > 0].min() < 3.85
    np.testing.assert_allclose(depth_of(tt.Camera.from_opengl(view, reversed_depth, SIZE)), depth, atol=1e-5)


def test_an_orthographic_projection_keeps_its_window():
    left, right, bottom, top = -0.5, 1.5, -1, 0.25
    projection = np.diag([2 / (right - left), 2 / (top - bottom), -0.1, 1])
    projection[:2, 3] = [(left + right) / (left - right), (bottom + top) / (bottom - top)]
    corners = np.array([[-2, -2, 0], [2, -2, 0], [2, 2, 0], [-2, 2, 0]], float)
    scene = tt.Scene(env=1)
    scene.add_mesh(corners, [[0, 1, 2, 3]], uvs=corners[:, :2])
    uv = tt.Renderer(scene, "cpu").render(tt.Camera.from_opengl(np.eye(4), projection, (4, 5)), 1, ["uv"])["uv"]
    np.testing.assert_allclose([uv[0, 0], uv[4, 3]], [[-0.25, 0.125], [1.25, -0.875]], atol=1e-6)


def test_a_panorama_of_an_environment_is_that_image(device):
    y, x = np.indices((16, 32))
    image = np.stack([1 + np.sin((x + 0.5) * np.pi / 16), y / 16, 1 + np.cos((x + 0.5) * np.pi / 16)], axis=-1)
    camera = tt.Camera.panorama((0, 0, 0), (0, 0, -1), resolution=(32, 16))
    film = tt.Renderer(tt.Scene(env=image), device).render(camera, 64, filter="box")
    np.testing.assert_allclose(film["color"][1:-1, :, :3], image[1:-1], atol=0.01)


def test_a_panorama_has_depth_from_the_eye():
    scene = tt.Scene(env=1)
    scene.add_sphere(radius=3, inside_out=True)
    film = tt.Renderer(scene, "cpu").render(tt.Camera.panorama((0, 0, 0), (1, 0, 0), resolution=(8, 4)), 1, ["depth"])
    np.testing.assert_allclose(film["depth"], 3, rtol=1e-5)


def test_toml_and_the_command_line_take_the_same_cameras(command):
    wanted = depth_of(tt.Camera.from_opencv(K, POSE, SIZE))
    view, projection = np.diag([1, -1, -1, 1.0]) @ POSE, gl_projection(K, SIZE)
    intrinsics = [110, 83, 41.3, 37.9]
    pathlib.Path("own.toml").write_text(
        f"{SCENE}[[camera]]\nresolution = [96, 64]\nintrinsics = {intrinsics}\nworld_to_camera = {POSE.tolist()}\n"
        f"[[camera]]\nresolution = [96, 64]\nview_matrix = {view.tolist()}\nprojection_matrix = {projection.tolist()}\n"
    )
    for options in [
        "own.toml",
        "own.toml --camera 1",
        f"scene.toml --resolution 96x64 --intrinsics {numbers(intrinsics)} --world-to-camera={numbers(POSE[:3])}",
        f"scene.toml --resolution 96x64 --view-matrix={numbers(view)} --projection-matrix={numbers(projection)}",
    ]:
        command(f"render {options} --spp 1 --layers depth -o a.exr --device cpu")
        command("render --resume a.exr --spp 2 --device cpu")
        np.testing.assert_allclose(read_exr("a.exr")[0]["Z"], wanted, atol=1e-5, err_msg=options)


def test_an_exr_has_the_standard_matrices(command):
    pathlib.Path("scene.toml").write_text(SCENE)
    tt.Renderer(tt.load("scene.toml"), "cpu").render(tt.Camera.from_opencv(K, POSE, SIZE), 1, ["depth"]).save("a.exr")
    channels, header = read_exr("a.exr")
    points, pixels = unproject(channels["Z"], K, POSE)
    rows = np.column_stack([points, np.ones(len(points))])
    ndc = rows @ header["worldToNDC"]
    np.testing.assert_allclose(ndc[:, :2] / ndc[:, 3:] * SIZE, pixels + 0.5, atol=1e-3)
    np.testing.assert_allclose(rows @ header["worldToCamera"], rows @ POSE.T * [1, -1, 1, 1], atol=1e-5)


def test_an_orbit_writes_poses_that_describe_its_views(command):
    pathlib.Path("scene.toml").write_text(SCENE)
    line = "render scene.toml --orbit 6 --resolution 40x30 --spp 1 --layers depth -o v.exr v.png --device cpu --json"
    assert json.loads(command(line).stdout)["poses"][0] == "transforms.json"
    nerf = json.loads(pathlib.Path("transforms.json").read_text())
    intrinsics = np.array([[nerf["fl_x"], 0, nerf["cx"] - 0.5], [0, nerf["fl_y"], nerf["cy"] - 0.5], [0, 0, 1]])
    colmap = [row.split() for row in pathlib.Path("sparse/0/images.txt").read_text().splitlines() if row[:1].isdigit()]
    eyes = []
    for number, (frame, row) in enumerate(zip(nerf["frames"], colmap, strict=True)):
        assert frame["file_path"] == row[9] == f"v-{number:04}.png"
        pose = np.diag([1, -1, -1, 1.0]) @ np.linalg.inv(frame["transform_matrix"])
        w, *axis = map(float, row[1:5])
        turn = cv2.Rodrigues(2 * np.arccos(w) * np.array(axis) / np.linalg.norm(axis))[0]
        np.testing.assert_allclose(np.column_stack([turn, np.array(row[5:8], float)]), pose[:3], atol=1e-7)
        depth = read_exr(f"v-{number:04}.exr")[0]["Z"]
        np.testing.assert_allclose(depth, depth_of(tt.Camera.from_opencv(intrinsics, pose, (40, 30))), atol=1e-4)
        assert not depth[[0, -1]].any() and not depth[:, [0, -1]].any()
        eyes.append(-pose[2, :3])
    assert np.linalg.norm(np.mean(eyes, axis=0)) < 0.15
    assert json.loads(command(line).stdout)["frames"]["skipped"] == 6


@pytest.mark.parametrize("source", ["transforms.json", "sparse", "sparse/0/images.txt"])
def test_a_file_of_cameras_is_rendered_and_never_replaced(command, source):
    cameras = [tt.Camera.from_opencv(K, POSE, SIZE), tt.Camera.look_at((0, 1, 4), resolution=(20, 30))]
    wanted = [depth_of(camera) for camera in cameras]
    files = tt.write_cameras(cameras, ["a.png", "b.png"])
    before = [file.read_bytes() for file in files]
    command(f"render scene.toml --cameras {source} --spp 1 --layers depth -o v.exr --device cpu")
    for number, depth in enumerate(wanted):
        np.testing.assert_allclose(read_exr(f"v-{number:04}.exr")[0]["Z"], depth, atol=1e-5)
    assert [file.read_bytes() for file in files] == before
    assert [camera.name for camera in tt.read_cameras("v-transforms.json")] == ["v-0000.exr", "v-0001.exr"]


def test_all_of_a_scenes_cameras_are_rendered(command):
    pathlib.Path("own.toml").write_text(
        f"{SCENE}[[camera]]\neye = [0, 0, 4]\n[[camera]]\neye = [4, 0, 0]\npanorama = true\n"
    )
    assert (
        "COLMAP has no"
        in command("render own.toml --cameras all --resolution 16x8 --spp 1 -o v.exr --device cpu").stderr
    )
    assert [read_exr(f"v-000{i}.exr")[1]["tintype:camera:projection"] for i in (0, 1)] == ["perspective", "panorama"]


@pytest.mark.parametrize(
    "make, cause",
    [
        (lambda: tt.Camera.from_opencv(K.T, POSE, SIZE), "transposed"),
        (lambda: tt.Camera.from_opencv(K, POSE.T, SIZE), "transposed"),
        (lambda: tt.Camera.from_opencv(K[:2], POSE, SIZE), "3 x 3"),
        (lambda: tt.Camera.from_opencv(K + np.diag([1, 0], 1), POSE, SIZE), "skew"),
        (lambda: tt.Camera.from_opencv(K * np.nan, POSE, SIZE), "NaN"),
        (lambda: tt.Camera.from_opencv(K, POSE * [[2], [1], [1], [1]], SIZE), "not a rotation"),
        (lambda: tt.Camera.from_opencv(K, POSE, (96.5, 64)), "resolution"),
        (lambda: tt.Camera.from_opengl(POSE, gl_projection(K, SIZE).T), "transposed"),
        (lambda: tt.Camera.look_at((0, 0, 0)), "at its target"),
        (lambda: tt.Camera.look_at((0, 1)), "instead of 3"),
        (lambda: tt.Camera.look_at((0, 0, 1), fov=180), "out of range"),
        (lambda: tt.Camera.look_at((0, 0, 1), apperture=1), "aperture"),
        (lambda: tt.read_cameras("nowhere.json"), "no such file"),
    ],
)
def test_a_bad_camera_is_refused_with_its_cause(make, cause):
    with pytest.raises(tt.Error, match=cause):
        make()


@pytest.mark.parametrize(
    "lens, options",
    [("near_clip = 10", ""), ("orthographic = 0.5", ""), ("", "--world-to-camera 1,0,0,0,0,-1,0,0,0,0,-1,4")],
)
def test_an_orbit_sees_all_of_the_subject_whatever_the_camera(command, lens, options):
    pathlib.Path("a.toml").write_text(f"[[box]]\n[camera]\neye = [0, 0, 50]\n{lens}\n")
    command(f"render a.toml --orbit 3 {options} --resolution 16x16 --spp 1 --layers object -o f.exr --device cpu")
    for number in range(3):
        mask = read_exr(f"f-000{number}.exr")[0]["ObjectId"]
        assert mask[8, 8] == 1
        assert mask.sum() == mask[1:-1, 1:-1].sum()


def test_an_orbit_stands_as_the_scenes_camera_does():
    pathlib.Path("a.toml").write_text("[[box]]\n[camera]\neye = [0, 5, 1]\nup = [0, 0, 1]\n")
    scene = tt.load("a.toml")
    assert [camera.world_to_camera[0, 2] for camera in scene.orbit(3, orthographic=1)] == pytest.approx([0] * 3)
    with pytest.raises(tt.InputError, match="takes no target"):
        scene.orbit(3, target=(5, 0, 0))


def test_writing_poses_again_keeps_points_and_leaves_nothing_stale():
    cameras, points = tt.Scene().orbit(1), pathlib.Path("sparse/0/points3D.txt")
    tt.write_cameras(cameras, ["a.png"])
    points.write_text("mine")
    tt.write_cameras(cameras, ["a.png"])
    with pytest.warns(tt.SceneWarning, match="not written"):
        tt.write_cameras(tt.Scene().orbit(1, orthographic=1), ["a.png"])
    assert [file for file in pathlib.Path().rglob("*") if file.is_file()] == [points]
    assert points.read_text() == "mine"


def test_a_nerf_file_without_a_size_has_that_of_its_images():
    frames = [{"file_path": "./r_0", "transform_matrix": np.eye(4).tolist()}]
    pathlib.Path("t.json").write_text(json.dumps({"camera_angle_x": 0.7, "fl_x": 30, "cx": 5, "frames": frames}))
    with pytest.raises(tt.Error, match="give w and h"):
        tt.read_cameras("t.json")
    cv2.imwrite("r_0.png", np.zeros((12, 20), np.uint8))
    np.testing.assert_allclose(tt.read_cameras("t.json")[0].K, [[30, 0, 4.5], [0, 30, 5.5], [0, 0, 1]])


def test_an_aperture_on_a_matrix_needs_a_focus(command):
    with pytest.raises(tt.Error, match="give focus"):
        tt.Camera(world_to_camera=np.eye(4), aperture=0.1)
    assert "give --focus" in command("render --view-matrix 1,0,0,0,0,1,0,0,0,0,1,0 --aperture 1 -o a.png", 2).stderr
