"""The shading that docs/scenes.md defines, in GLSL. Each variant does only the work it needs."""

import ctypes
from typing import NamedTuple

from peer import gl

ATTRIBUTES = ("positions", "colors", "uvs", "normals")

COMMON = """
precision highp float;
uniform vec4 tint;
uniform vec3 light, eye;
varying vec4 v_color;
varying vec2 v_uv, v_lit;
varying vec3 v_normal, v_world;

// The factor for the base colour, and the highlight.
vec2 lit(vec3 normal, vec3 world) {
    vec3 n = normalize(normal);
    float diffuse = max(dot(n, light), 0.0);
    float gloss = max(dot(reflect(-light, n), normalize(eye - world)), 0.0);
    return vec2(0.15 + 0.85 * diffuse, diffuse > 0.0 ? 0.3 * pow(gloss, 32.0) : 0.0);
}
"""
VERTEX = """
attribute vec4 positions, colors;
attribute vec2 uvs;
attribute vec3 normals;
uniform mat4 world, to_clip, normal_matrix;

void main() {
    gl_Position = to_clip * positions;
#if POINTS
    gl_PointSize = 1.0;
#endif
    v_color = colors * tint;
    v_uv = uvs;
    v_normal = (normal_matrix * vec4(normals, 0.0)).xyz;
    v_world = (world * positions).xyz;
    v_lit = lit(v_normal, v_world);
}
"""
# Linking drops the varyings that a variant does not read, and the code behind them.
FRAGMENT = """
uniform sampler2D image;

void main() {
    vec4 color = COLORED != 0 ? v_color : tint;
#if TEXTURED
    color *= texture2D(image, v_uv);
#endif
#if PHONG
    vec2 k = lit(v_normal, v_world);
    color.rgb = color.rgb * k.x + k.y;
#elif GOURAUD
    color.rgb = color.rgb * v_lit.x + v_lit.y;
#endif
    gl_FragColor = color;
}
"""


class Variant(NamedTuple):
    phong: bool
    gouraud: bool
    textured: bool
    colored: bool
    points: bool


def link(api: ctypes.CDLL, variant: Variant) -> int:
    defines = "".join(f"#define {name.upper()} {on:d}\n" for name, on in variant._asdict().items())
    program: int = api.glCreateProgram()
    for kind, body in ((gl.VERTEX_SHADER, VERTEX), (gl.FRAGMENT_SHADER, FRAGMENT)):
        shader, source = api.glCreateShader(kind), (defines + COMMON + body).encode()
        api.glShaderSource(shader, 1, ctypes.byref(ctypes.c_char_p(source)), None)
        api.glCompileShader(shader)
        api.glAttachShader(program, shader)
    for slot, name in enumerate(ATTRIBUTES):
        api.glBindAttribLocation(program, slot, name.encode())
    api.glLinkProgram(program)
    linked = ctypes.c_int()
    api.glGetProgramiv(program, gl.LINK_STATUS, ctypes.byref(linked))
    if not linked:
        raise RuntimeError(f"the shaders of {variant} do not link")
    return program
