"""The matrices that docs/scenes.md defines, on column vectors."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Keys = dict[str, Any]


def unit(vectors: ArrayLike) -> Floats:
    """Scales a vector, or each of an array of them, to length 1."""
    array = np.asarray(vectors, float)
    return np.asarray(array / np.linalg.norm(array, axis=-1, keepdims=True))


def rotation(degrees: float, from_axis: int, to_axis: int) -> Floats:
    matrix, cos, sin = np.eye(4), np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    matrix[np.ix_([from_axis, to_axis], [from_axis, to_axis])] = [[cos, -sin], [sin, cos]]
    return matrix


def world_matrix(draw: Keys, frame: int) -> Floats:
    yaw, pitch, roll = (
        draw.get("rotate", {}).get(angle, 0) + frame * draw.get("spin", {}).get(angle, 0)
        for angle in ("yaw", "pitch", "roll"))
    move = np.eye(4)
    move[:3, 3] = draw.get("translate", [0, 0, 0])
    scale = np.diag([*np.broadcast_to(draw.get("scale", 1), 3), 1])
    turn = rotation(yaw, 2, 0) @ rotation(pitch, 1, 2) @ rotation(roll, 0, 1)
    return np.asarray(move @ turn @ scale)


def camera_matrix(camera: Keys, aspect: float) -> Floats:
    """From world space to clip space."""
    eye = np.array(camera["eye"], float)
    back = unit(eye - camera.get("at", [0, 0, 0]))
    right = unit(np.cross(camera.get("up", [0, 1, 0]), back))
    view = np.eye(4)
    view[:3, :3] = right, np.cross(back, right), back
    view[:3, 3] = -view[:3, :3] @ eye
    near, far = camera.get("near", 0.1), camera.get("far", 100)
    focal = 1 / np.tan(np.radians(camera.get("fovy", 60)) / 2)
    projection: Floats = np.array([
        [focal / aspect, 0, 0, 0],
        [0, focal, 0, 0],
        [0, 0, (far + near) / (near - far), 2 * far * near / (near - far)],
        [0, 0, -1, 0]])
    return projection @ view
