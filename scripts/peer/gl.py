"""The little of EGL and OpenGL ES 2.0 that the renderer needs, through ctypes."""

import ctypes
import os
from typing import Any

from numpy.typing import NDArray

ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER, STATIC_DRAW = 0x8892, 0x8893, 0x88E4
UNSIGNED_BYTE, UNSIGNED_INT, FLOAT = 0x1401, 0x1405, 0x1406
TEXTURE_2D, TEXTURE_MAG_FILTER, TEXTURE_MIN_FILTER = 0x0DE1, 0x2800, 0x2801
NEAREST, LINEAR, LINEAR_MIPMAP_LINEAR = 0x2600, 0x2601, 0x2703
RGBA, RGBA8, DEPTH_COMPONENT24 = 0x1908, 0x8058, 0x81A6
FRAMEBUFFER, RENDERBUFFER, COLOR_ATTACHMENT0, DEPTH_ATTACHMENT = 0x8D40, 0x8D41, 0x8CE0, 0x8D00
DEPTH_BUFFER_BIT, COLOR_BUFFER_BIT = 0x0100, 0x4000
FRAGMENT_SHADER, VERTEX_SHADER, LINK_STATUS = 0x8B30, 0x8B31, 0x8B82
CULL_FACE, DEPTH_TEST, BLEND = 0x0B44, 0x0B71, 0x0BE2
FRONT, BACK, CW, CCW = 0x0404, 0x0405, 0x0900, 0x0901
ONE, SRC_ALPHA, ONE_MINUS_SRC_ALPHA = 1, 0x0302, 0x0303
NEVER, RENDERER = 0x0200, 0x1F01
EGL_NONE, EGL_CONTEXT_CLIENT_VERSION = 0x3038, 0x3098


def open_context(driver: str) -> ctypes.CDLL:
    """Makes a single-threaded context current. A process can use only one driver."""
    os.environ.update(EGL_PLATFORM="surfaceless", LIBGL_ALWAYS_SOFTWARE="1",
                      GALLIUM_DRIVER=driver, LP_NUM_THREADS="0", MESA_SHADER_CACHE_DISABLE="true")
    egl = ctypes.CDLL("libEGL.so.1")
    egl.eglGetDisplay.restype = egl.eglCreateContext.restype = ctypes.c_void_p
    display = ctypes.c_void_p(egl.eglGetDisplay(None))
    egl.eglInitialize(display, None, None)
    attributes = (ctypes.c_int * 3)(EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE)
    context = ctypes.c_void_p(egl.eglCreateContext(display, None, None, attributes))
    if not context or not egl.eglMakeCurrent(display, None, None, context):
        raise RuntimeError(f"no OpenGL ES context on {driver}")
    api = ctypes.CDLL("libGLESv2.so.2")
    api.glGetString.restype = ctypes.c_char_p
    if driver not in (renderer := api.glGetString(RENDERER).decode()):
        raise RuntimeError(f"asked for {driver}, but got {renderer}")
    return api


def address(array: NDArray[Any]) -> ctypes.c_void_p:
    """A pointer that keeps its array alive."""
    return array.ctypes.data_as(ctypes.c_void_p)


def generate(function: Any) -> int:
    """One new name from a glGen function."""
    name = ctypes.c_uint()
    function(1, ctypes.byref(name))
    return name.value
