"""Reads the part of the scene format that the Mesa renderer draws, and refuses the rest."""

from pathlib import Path

import yaml

from peer.transforms import Keys

SCENE_KEYS = {"size", "frames", "clear", "camera", "light", "draws"}
CAMERA_KEYS = {"eye", "at", "up", "fovy", "near", "far"}
DRAW_KEYS = {"name", "mesh", "positions", "colors", "uvs", "normals", "indices", "topology",
             "scale", "rotate", "spin", "translate", "color", "texture", "filter", "shading",
             "cull", "front_face", "depth_test", "blend"}


class Unsupported(Exception):
    """Rastrum may well draw this input, but the Mesa renderer would draw something else."""


def require(condition: bool, what: str) -> None:
    if not condition:
        raise Unsupported(f"the Mesa renderer needs {what}")


def check_keys(mapping: Keys, known: set[str]) -> None:
    if unknown := mapping.keys() - known:
        raise Unsupported(f"the Mesa renderer lacks the key '{min(unknown)}'")


def read_scene(path: Path) -> Keys:
    require(path.suffix.lower() in (".yaml", ".yml"), "a scene file")
    scene: Keys = yaml.load(path.read_bytes(), yaml.CSafeLoader)
    check_keys(scene, SCENE_KEYS)
    check_keys(scene.get("clear", {}), {"color", "depth"})
    check_keys(scene.get("light", {}), {"direction"})
    if scene.get("camera") != "none":
        require("eye" in scene.get("camera", {}), "a camera with an eye")
        check_keys(scene["camera"], CAMERA_KEYS)
    for draw in scene["draws"]:
        check_keys(draw, DRAW_KEYS)
        require(draw.get("shading") != "flat", "another shading than flat")
    return scene


def read_obj(path: Path) -> Keys:
    """The keys that the same mesh would have inline."""
    require(path.suffix.lower() == ".obj", "meshes inline or in OBJ files")
    pools: dict[str, list[list[float]]] = {"v": [], "vt": [], "vn": []}
    corners: dict[str, int] = {}
    indices: list[int] = []
    lines = path.read_text("utf-8-sig", "replace").splitlines()
    for kind, *words in filter(None, (line.partition("#")[0].split() for line in lines)):
        require(kind != "usemtl", "OBJ files without materials")
        if kind in pools:
            pools[kind].append([float(word) for word in words[:2 if kind == "vt" else 3]])
        elif kind == "f":
            require("-" not in "".join(words), "OBJ files without negative indices")
            face = [corners.setdefault(word, len(corners)) for word in words]
            for i in range(2, len(face)):
                indices += face[0], face[i - 1], face[i]
    mesh: Keys = {"indices": indices}
    for column, (pool, key) in enumerate(zip(pools.values(), ("positions", "uvs", "normals"))):
        if pool:
            mesh[key] = [pool[int(corner.split("/")[column]) - 1] for corner in corners]
    return mesh
