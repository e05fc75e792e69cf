"""Writes streams of records into a folder, for the trace fuzzer: one for each kind of texture, with
most of the state in use, since the fuzzer changes fields more easily than it invents them."""
import struct
import sys
from pathlib import Path

from rtrace import Value, record, string

COLOR, DEPTH, TEXTURE, VERTICES, INDICES, VERTEX_SHADER, FRAGMENT_SHADER, QUERY = range(1, 9)
SHAPES = {"3D": 1, "CUBE": 2}

VERTEX_TEXT = """VERT
DCL IN[0..1]
DCL OUT[0], POSITION
DCL OUT[1], GENERIC[0]
DCL OUT[2], COLOR
DCL OUT[3], BCOLOR
DCL OUT[4], PSIZE
DCL CONST[0]
DCL SAMP[0]
MAD OUT[0], IN[0], CONST[0], CONST[0].zzzw
MOV OUT[1], IN[1]
TXL OUT[2], IN[1], SAMP[0], {}
MOV OUT[3], IN[0]
MOV OUT[4], IN[1]
END"""
FRAGMENT_TEXT = """FRAG
DCL IN[0], GENERIC[0], PERSPECTIVE
DCL IN[1], COLOR, COLOR
DCL OUT[0], COLOR
DCL SAMP[0]
DCL TEMP[0]
TEX TEMP[0], IN[0], SAMP[0], {}
ADD OUT[0], TEMP[0], IN[1]
END"""


def state(variant: int) -> Value:
    texture: Value = [{1: TEXTURE, 2: 0, 3: 0, 4: variant % 3, 6: {
        1: variant % 5, 2: 4, 3: 3, 4: 1, 5: 1, 6: 2, 7: 0.5, 8: 1, 9: 0.0, 10: 9.0, 12: 1, 13: 3}}]
    face: Value = {1: 7, 4: 3, 6: 255, 7: 255}
    return {
        1: {1: COLOR, 2: DEPTH, 3: {1: 0, 2: 0}, 4: {1: 0, 2: 0}}, 2: VERTEX_SHADER,
        3: FRAGMENT_SHADER, 5: texture, 6: texture, 14: QUERY,
        4: [{1: VERTICES, 2: 0, 3: 12, 5: 3}, {1: VERTICES, 2: 4, 3: 8, 4: variant, 5: 2, 6: 1}],
        7: {1: [6.0, 5.0, 0.5], 2: [6.0, 5.0, 0.5]},
        8: {2: variant % 3, 8: 1, 11: 11, 12: 9, 13: 2.0, 14: 3.0, 16: 1.0, 17: 1.0, 19: 1,
            20: [1.0, 0.5, 0.0, 1.0]},
        9: {1: variant % 2, 2: 1, 3: 1}, 10: {1: 1, 2: [0xF0F0F0F0] * 4, 3: 1, 4: 0x3F3F, 5: 2},
        11: {1: 1, 2: 6, 3: 0.0}, 12: {1: 1, 2: 1, 3: 3, 4: 1, 5: face, 6: face},
        13: {1: 1, 2: {2: 4, 3: 5}, 5: 15, 6: variant % 2, 7: 6}}


def stream(variant: int, target: str) -> bytes:
    shape, box = SHAPES.get(target, 0), {1: 1, 2: 0, 3: 0, 4: 2, 5: 2, 6: 1}
    corners = struct.pack("<12f", -1, -1, 0, 1, -1, 0.5, -1, 1, -2, 3, 1, 0)
    draw: "dict[int, Value]" = {3: 0, 4: 4, 9: struct.pack("<4f", 1, 1, 0, 0.5)}
    return string(b"") + b"".join([
        record(2, {1: COLOR, 3: 12, 4: 10, 5: 2}),
        record(2, {1: DEPTH, 2: 1, 3: 13, 4: 9, 5: 2}),
        record(2, {1: TEXTURE, 2: 0, 3: 5, 4: 5, 5: 3, 6: shape, 7: 3 * (shape == 1)}),
        record(7, {1: TEXTURE, 2: 0, 3: dict(box), 4: bytes(range(16))}),
        record(1, {1: VERTICES, 2: 64}), record(6, {1: VERTICES, 2: 0, 3: corners}),
        record(1, {1: INDICES, 2: 8}), record(6, {1: INDICES, 3: bytes([1, 2, 3, 4])}),
        record(3, {1: VERTEX_SHADER, 2: VERTEX_TEXT.format(target).encode()}),
        record(3, {1: FRAGMENT_SHADER, 2: FRAGMENT_TEXT.format(target).encode()}),
        record(4, {1: QUERY}),
        record(11, {1: {1: COLOR, 2: DEPTH}, 2: 7, 3: [0.5] * 4, 4: 1.0, 5: 1}),
        record(12, {1: state(variant), 2: 5, **draw}),
        record(12, {1: {}, 2: variant % 7, 5: INDICES, 6: 0, 7: 1, 8: 0xFFFFFFFF, **draw}),
        record(6, {1: VERTICES, 2: 48, 3: corners[:8]}),
        record(12, {1: {1: {1: TEXTURE, 3: {1: 1, 2: 0}}}, 2: 6, **draw}),
        record(9, {1: TEXTURE, 2: 0, 3: dict(box)}), record(10, {1: QUERY}),
        record(5, {1: VERTICES}), record(13, {1: COLOR, 2: {1: 1, 2: 0}})])


for number, name in enumerate(["1D", "2D", "3D", "CUBE", "RECT", "SHADOW1D", "SHADOW2D"]):
    (Path(sys.argv[1]) / name).write_bytes(stream(number, name))
