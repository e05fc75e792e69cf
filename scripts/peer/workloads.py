"""The benchmark's scenes, at the default size of 1024 x 768."""

import random

from peer.assets import Folder, boulder, knot, sphere, square, torus, waves
from peer.transforms import Keys

SPIN = {"yaw": 3}


def flat_fill(folder: Folder) -> Keys:
    """Four screens of one colour each, back to front, with the depth test."""
    mesh = folder.mesh(square, 1, 1)
    return {"camera": "none", "draws": [
        {"mesh": mesh, "shading": "unlit", "color": [0.2 * layer, 0.4, 0.8],
         "translate": [0, 0, 0.5 - layer / 4]} for layer in range(4)]}


def blended_texture(folder: Folder) -> Keys:
    """Four screens of trilinear texture, turned, magnified or minified, and alpha blended."""
    return {"camera": "none", "draws": [
        {"mesh": folder.mesh(square, 1, 1, (repeats, repeats)), "shading": "unlit",
         "texture": folder.texture(512, layer), "blend": "alpha", "depth_test": "none",
         "scale": 1.5, "rotate": {"roll": 20 * layer}, "spin": {"roll": 1}}
        for layer, repeats in enumerate((1, 2, 4, 6))]}


def lit_textured_mesh(folder: Folder) -> Keys:
    """A knot of 6,144 triangles, lit per pixel, with a trilinear texture."""
    return {"camera": {"eye": [0, 0, 2.4]}, "draws": [
        {"mesh": folder.mesh(knot, 128, 24, (6, 1)), "texture": folder.texture(512),
         "spin": SPIN}]}


def pixel_triangles(folder: Folder) -> Keys:
    """A sheet of 196,608 triangles of one pixel each, lit per vertex."""
    scale = 384 * 2 ** 0.5 / 1024, 256 * 2 ** 0.5 / 768
    return {"camera": "none", "draws": [
        {"mesh": folder.mesh(waves, 384, 256), "shading": "gouraud", "color": [0.9, 0.7, 0.4],
         "scale": [*scale, 1], "spin": {"roll": 1}}]}


def large_model(folder: Folder) -> Keys:
    """A closed model of 70,000 triangles, lit per pixel."""
    return {"camera": {"eye": [0, 0.6, 2.6]}, "draws": [
        {"mesh": folder.mesh(boulder, 250, 140), "color": [0.8, 0.75, 0.7], "spin": SPIN}]}


def small_draws(folder: Folder) -> Keys:
    """600 draws of 96 or 144 triangles, lit per pixel; half have one of four textures."""
    meshes = folder.mesh(sphere, 8, 6), folder.mesh(torus, 12, 6)
    textures = [folder.texture(64, seed) for seed in range(4)]
    draws: list[Keys] = []
    rng = random.Random(1)
    for i in range(600):
        draws.append({"mesh": rng.choice(meshes), "scale": 0.45, "spin": SPIN,
                      "translate": [i % 30 - 14.5, i // 30 - 9.5, rng.uniform(-1, 1)],
                      "rotate": {"pitch": rng.uniform(0, 180)},
                      "color": [rng.uniform(0.4, 1) for _ in range(3)]})
        if i % 2:
            draws[-1]["texture"] = rng.choice(textures)
    return {"camera": {"eye": [0, 0, 21]}, "draws": draws}


def bilinear_blend(folder: Folder) -> Keys:
    """Two screens of magnified bilinear texture, alpha blended."""
    return {"camera": "none", "draws": [
        {"mesh": folder.mesh(square, 1, 1), "shading": "unlit", "texture": folder.texture(512),
         "filter": "bilinear", "blend": "alpha", "depth_test": "none"} for _ in range(2)]}


def unlit_triangles(folder: Folder) -> Keys:
    """pixel_triangles without its light."""
    scene = pixel_triangles(folder)
    scene["draws"][0]["shading"] = "unlit"
    return scene


def gouraud_model(folder: Folder) -> Keys:
    """large_model, lit per vertex."""
    scene = large_model(folder)
    scene["draws"][0]["shading"] = "gouraud"
    return scene


STANDARD = (flat_fill, blended_texture, lit_textured_mesh, pixel_triangles, large_model,
            small_draws)
# With less shading to do, softpipe gains more than Rastrum does.
PLAIN = (bilinear_blend, unlit_triangles, gouraud_model)
WORKLOADS = {workload.__name__: workload for workload in STANDARD + PLAIN}
