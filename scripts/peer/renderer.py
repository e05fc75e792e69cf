"""Draws a scene file with OpenGL, sharing no code with Rastrum."""

import ctypes
import time
from functools import cache
from pathlib import Path
from typing import Any, Iterator, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from peer import gl, shaders
from peer.pictures import Picture, read_picture
from peer.scene_file import read_obj, read_scene, require
from peer.transforms import Keys, camera_matrix, unit, world_matrix

# Both in the order of OpenGL's own numbers.
COMPARISONS = ("never", "less", "equal", "lequal", "greater", "notequal", "gequal", "always")
TOPOLOGIES = ("points", "lines", "line_loop", "line_strip", "triangles", "triangle_strip",
              "triangle_fan")
FILTERS = {"nearest": (gl.NEAREST, gl.NEAREST), "bilinear": (gl.LINEAR, gl.LINEAR),
           "trilinear": (gl.LINEAR_MIPMAP_LINEAR, gl.LINEAR)}
BLENDS = {"alpha": (gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA), "add": (gl.ONE, gl.ONE)}

# Drawing upside down makes row 0 the picture's top, and Mesa's fill rule top-left.
FLIP_Y = np.diag([1, -1, 1, 1])
FLIPPED_WINDINGS = {"ccw": gl.CW, "cw": gl.CCW}

Call = tuple[Any, ...]  # a function, then its arguments


class Mesh(NamedTuple):
    streams: dict[str, tuple[int, int]]  # an attribute's buffer and width
    index_buffer: int
    index_count: int


class Draw(NamedTuple):
    keys: Keys
    mesh: Mesh
    program: int
    texture: int


def rgba(color: list[float]) -> list[float]:
    return [*color, 1][:4]


class Renderer:
    """Holds one scene's resources, shared between draws as a real program would share them."""

    def __init__(self, api: ctypes.CDLL, path: Path) -> None:
        self.api, self.folder, self.scene = api, path.parent, read_scene(path)
        self.width, self.height = self.scene.get("size", [1024, 768])
        self.mesh_file = cache(lambda name: self.upload_mesh(read_obj(self.folder / name)))
        self.texture = cache(self.upload_texture)
        self.program = cache(lambda variant: shaders.link(api, variant))
        self.draws = [self.load_draw(keys) for keys in self.scene["draws"]]
        self.bind_target()

    def bind_target(self) -> None:
        api = self.api
        api.glBindFramebuffer(gl.FRAMEBUFFER, gl.generate(api.glGenFramebuffers))
        for storage, attachment in ((gl.RGBA8, gl.COLOR_ATTACHMENT0),
                                    (gl.DEPTH_COMPONENT24, gl.DEPTH_ATTACHMENT)):
            name = gl.generate(api.glGenRenderbuffers)
            api.glBindRenderbuffer(gl.RENDERBUFFER, name)
            api.glRenderbufferStorage(gl.RENDERBUFFER, storage, self.width, self.height)
            api.glFramebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, name)
        api.glViewport(0, 0, self.width, self.height)
        clear = self.scene.get("clear", {})
        api.glClearColor(*map(ctypes.c_float, rgba(clear.get("color", [0, 0, 0]))))
        api.glClearDepthf(ctypes.c_float(clear.get("depth", 1)))

    def upload_buffer(self, target: int, data: NDArray[Any]) -> int:
        name = gl.generate(self.api.glGenBuffers)
        self.api.glBindBuffer(target, name)
        self.api.glBufferData(target, ctypes.c_ssize_t(data.nbytes), gl.address(data),
                              gl.STATIC_DRAW)
        return name

    def upload_mesh(self, keys: Keys) -> Mesh:
        streams = {}
        for name in filter(keys.__contains__, shaders.ATTRIBUTES):
            width = max(map(len, keys[name]))
            values = np.array([[*row, 1][:width] for row in keys[name]], np.float32)
            streams[name] = self.upload_buffer(gl.ARRAY_BUFFER, values), width
        indices = np.array(keys.get("indices", range(len(keys["positions"]))), np.uint32)
        return Mesh(streams, self.upload_buffer(gl.ELEMENT_ARRAY_BUFFER, indices), indices.size)

    def upload_texture(self, file: str, filter_name: str) -> int:
        api, texels = self.api, read_picture(self.folder / file)[::-1].copy()
        name = gl.generate(api.glGenTextures)
        api.glBindTexture(gl.TEXTURE_2D, name)
        api.glTexImage2D(gl.TEXTURE_2D, 0, gl.RGBA, texels.shape[1], texels.shape[0], 0, gl.RGBA,
                         gl.UNSIGNED_BYTE, gl.address(texels))
        api.glGenerateMipmap(gl.TEXTURE_2D)
        minify, magnify = FILTERS[filter_name]
        api.glTexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, minify)
        api.glTexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, magnify)
        return name

    def load_draw(self, keys: Keys) -> Draw:
        mesh = self.mesh_file(keys["mesh"]) if "mesh" in keys else self.upload_mesh(keys)
        shading, textured = keys.get("shading", "phong"), "texture" in keys
        require(shading == "unlit" or "normals" in mesh.streams, "normals on lit meshes")
        variant = shaders.Variant(
            phong=shading == "phong", gouraud=shading == "gouraud", textured=textured,
            colored="colors" in mesh.streams, points=keys.get("topology") == "points")
        texture = self.texture(keys["texture"], keys.get("filter", "trilinear")) if textured else 0
        return Draw(keys, mesh, self.program(variant), texture)

    def state_calls(self, draw: Draw) -> Iterator[Call]:
        api, keys = self.api, draw.keys
        cull, depth_test = keys.get("cull", "back"), keys.get("depth_test", "less")
        blend = keys.get("blend", "none")
        for capability, mode in ((gl.CULL_FACE, cull), (gl.DEPTH_TEST, depth_test),
                                 (gl.BLEND, blend)):
            yield api.glDisable if mode == "none" else api.glEnable, capability
        yield api.glFrontFace, FLIPPED_WINDINGS[keys.get("front_face", "ccw")]
        yield api.glCullFace, gl.FRONT if cull == "front" else gl.BACK
        if depth_test != "none":
            yield api.glDepthFunc, gl.NEVER + COMPARISONS.index(depth_test)
        if blend != "none":
            yield api.glBlendFunc, *BLENDS[blend]
        yield api.glBindTexture, gl.TEXTURE_2D, draw.texture
        yield api.glUseProgram, draw.program

    def mesh_calls(self, mesh: Mesh) -> Iterator[Call]:
        api = self.api
        for slot, name in enumerate(shaders.ATTRIBUTES):
            if name in mesh.streams:
                buffer, width = mesh.streams[name]
                yield api.glBindBuffer, gl.ARRAY_BUFFER, buffer
                yield api.glVertexAttribPointer, slot, width, gl.FLOAT, 0, 0, None
                yield api.glEnableVertexAttribArray, slot
            else:
                yield api.glDisableVertexAttribArray, slot
        yield api.glBindBuffer, gl.ELEMENT_ARRAY_BUFFER, mesh.index_buffer

    def uniform_calls(self, program: int, **values: ArrayLike) -> Iterator[Call]:
        for name, value in values.items():
            location = self.api.glGetUniformLocation(program, name.encode())
            data = np.ascontiguousarray(np.transpose(value), np.float32)
            if location >= 0 and data.ndim == 2:
                yield self.api.glUniformMatrix4fv, location, 1, 0, gl.address(data)
            elif location >= 0:
                yield getattr(self.api, f"glUniform{data.size}fv"), location, 1, gl.address(data)

    def frame_calls(self, frame: int) -> Iterator[Call]:
        """Sets state and meshes only where they differ from those of the draw before."""
        camera = self.scene["camera"]
        eye = [0, 0, 1] if camera == "none" else camera["eye"]
        view = np.eye(4) if camera == "none" else camera_matrix(camera, self.width / self.height)
        light = unit(self.scene.get("light", {}).get("direction", [1, 1, 1]))
        current: list[list[Call]] = []
        yield self.api.glClear, gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT
        for draw in self.draws:
            wanted = [list(self.state_calls(draw)), list(self.mesh_calls(draw.mesh))]
            yield from (call for calls in wanted if calls not in current for call in calls)
            current = wanted
            world = world_matrix(draw.keys, frame)
            yield from self.uniform_calls(
                draw.program, world=world, to_clip=FLIP_Y @ view @ world,
                normal_matrix=np.linalg.pinv(world).T, light=light, eye=eye,
                tint=rgba(draw.keys.get("color", [1, 1, 1])))
            topology = TOPOLOGIES.index(draw.keys.get("topology", "triangles"))
            yield self.api.glDrawElements, topology, draw.mesh.index_count, gl.UNSIGNED_INT, None
        yield self.api.glFinish,

    def render(self, frame: int) -> float:
        """Returns the CPU seconds. The calls are listed first, to keep our arithmetic untimed."""
        calls = list(self.frame_calls(frame))
        start = time.process_time()
        for function, *arguments in calls:
            function(*arguments)
        return time.process_time() - start

    def picture(self) -> Picture:
        pixels = np.zeros((self.height, self.width, 4), np.uint8)
        self.api.glReadPixels(0, 0, self.width, self.height, gl.RGBA, gl.UNSIGNED_BYTE,
                              gl.address(pixels))
        if error := self.api.glGetError():
            raise RuntimeError(f"OpenGL error {error:#x}")
        return pixels

    def background(self) -> Picture:
        """The picture without any draw."""
        self.api.glClear(gl.COLOR_BUFFER_BIT)
        return self.picture()
