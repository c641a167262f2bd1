"""Renders a model from all around, with depth, normals, masks and poses: python dataset.py MODEL"""

import pathlib
import sys

import tintype as tt

scene = tt.load(sys.argv[1], env="studio")
cameras = scene.orbit(100, resolution=(512, 512))
images = [pathlib.Path(f"views/{number:03}.png") for number in range(len(cameras))]
images[0].parent.mkdir(exist_ok=True)
tt.write_cameras(cameras, images)  # transforms.json, and a COLMAP model
films = tt.Renderer(scene).views(cameras, spp=64, layers=["depth", "world_normal", "object"], transparent=True)
for film, image in zip(films, images, strict=True):
    film.save(image)
    film.save(image.with_suffix(".exr"))  # with the layers; torch.from_dlpack(film["depth"]) would give a tensor
