"""Traces from a second writer: pictures known by formula, and files that Rastrum would never write.

RASTRUM_PROGRAM names the program."""
import json
import os
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Sequence

from PIL import Image
from rtrace import Value, chunk, compress, header, record, string, trace

PROGRAM = os.path.abspath(os.environ["RASTRUM_PROGRAM"])
SAMPLE = Path(__file__).resolve().parent / "version1.rtrace"
TARGET, TEXTURE, VERTICES, VERTEX_SHADER, FRAGMENT_SHADER, QUERY = range(1, 7)
WIDTH, HEIGHT = 16, 8

VERTEX_TEXT = b"""VERT
DCL IN[0]
DCL OUT[0], POSITION
DCL OUT[1], GENERIC[0]
DCL CONST[0]
MOV OUT[0], IN[0]
MAD OUT[1], IN[0], CONST[0], CONST[0]
END"""
FRAGMENT_TEXT = b"""FRAG
DCL IN[0], GENERIC[0], PERSPECTIVE
DCL OUT[0], COLOR
DCL SAMP[0]
TEX OUT[0], IN[0], SAMP[0], 2D
END"""


def texel(x: int, y: int) -> "tuple[int, ...]":
    return 5 * x, 11 * y, x * y, 40


def two_frames() -> "list[bytes]":
    """The texture is added to a clear. Then it is added again, with red and blue swapped, in a
    scissor, and that frame is shown opaque and from the last row up."""
    texels = bytes(c for y in range(HEIGHT) for x in range(WIDTH) for c in texel(x, y))
    add: Value = {2: 1, 3: 1}
    draw: "dict[int, Value]" = {2: 5, 4: 4, 9: struct.pack("<4f", 0.5, 0.5, 0, 0)}
    half: Value = [WIDTH / 2, HEIGHT / 2, 0.5]
    return [
        record(2, {1: TARGET, 3: WIDTH, 4: HEIGHT, 5: 1}),
        record(2, {5: 1, 4: HEIGHT, 3: WIDTH, 1: TEXTURE}),
        record(7, {1: TEXTURE, 4: texels}),
        record(1, {1: VERTICES, 2: 9}),
        record(6, {1: VERTICES, 2: 1, 3: struct.pack("8b", -1, -1, 1, -1, -1, 1, 1, 1)}),
        record(3, {1: VERTEX_SHADER, 2: VERTEX_TEXT}),
        record(3, {1: FRAGMENT_SHADER, 2: FRAGMENT_TEXT}),
        record(4, {1: QUERY}),
        record(11, {1: {1: TARGET}, 2: 1, 3: [0.2, 0.0, 0.0, 0.0]}),
        record(12, {**draw, 11: b"first", 1: {
            1: {1: TARGET}, 2: VERTEX_SHADER, 3: FRAGMENT_SHADER, 14: QUERY,
            4: [{1: VERTICES, 2: 1, 3: 2, 4: 2, 5: 2}], 5: [{1: TEXTURE}], 7: {1: half, 2: half},
            13: {1: 1, 2: add, 3: add, 5: 15}}}),
        record(10, {1: QUERY}),
        record(13, {1: TARGET}),
        record(12, {**draw, 1: {5: [{5: [3, 0, 1, 0]}], 8: {8: 1, 9: 2, 10: 1, 11: 9, 12: 4}}}),
        record(9, {1: TARGET, 3: {4: 2, 5: 2, 6: 1}}),
        record(8, {1: VERTICES, 3: 9}),
        record(5, {1: TEXTURE}),
        record(13, {1: TARGET, 3: 1, 4: 1}),
    ]


def expected(frame: int, x: int, y: int) -> "tuple[int, ...]":
    row = HEIGHT - 1 - y if frame else y
    red, green, blue, alpha = texel(x, row)
    if frame and 2 <= x < 9 and 1 <= row < 4:
        red, green, blue = red + blue, 2 * green, blue + red
    return 51 + red, green, blue, 255 if frame else alpha


class IndependentWriter(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_on(self, file: bytes) -> "subprocess.CompletedProcess[str]":
        (self.folder / "t.rtrace").write_bytes(file)
        return subprocess.run([PROGRAM, "run", "t.rtrace"], cwd=self.folder, capture_output=True,
                              text=True, timeout=60, check=False)

    def expect_pictures(self, file: bytes) -> None:
        result = self.run_on(file)
        self.assertEqual(result.returncode, 0, result.stderr)
        for frame in range(2):
            with Image.open(self.folder / f"out/frame_{frame:04}.png") as picture:
                self.assertEqual(list(picture.getdata()), [
                    expected(frame, x, y) for y in range(HEIGHT) for x in range(WIDTH)])
        draws = json.loads((self.folder / "out/stats.json").read_text())["draws"]
        self.assertEqual([(draw["name"], draw["pipeline"]["samples_passed"]) for draw in draws],
                         [("first", WIDTH * HEIGHT), ("", 7 * 3)])

    def expect_refusal(self, file: bytes, *texts: str) -> None:
        result = self.run_on(file)
        self.assertEqual(result.returncode, 2, result.stderr)
        for text in texts:
            self.assertIn(text, result.stderr)
        self.assertFalse((self.folder / "out").exists())

    def test_its_trace_gives_the_formula_however_it_is_cut_into_chunks(self) -> None:
        self.expect_pictures(trace(two_frames(), 2))
        self.expect_pictures(trace(two_frames(), 2, chunk_size=37))

    def test_records_after_the_last_frame_are_ignored(self) -> None:
        self.expect_pictures(trace(two_frames() + [record(12, {4: 4})], 2))

    def test_a_file_that_the_first_release_wrote_still_gives_it(self) -> None:
        self.assertEqual(SAMPLE.read_bytes()[:16], header(1))
        self.expect_pictures(SAMPLE.read_bytes())

    def test_a_newer_version_is_named(self) -> None:
        self.expect_refusal(header(200) + b"anything", "version 200", "newer Rastrum")

    def test_faults_in_records_are_named_with_their_place(self) -> None:
        huge = struct.pack("<I", 0xFFFFFFFF)
        cases: "Sequence[tuple[bytes, str]]" = [
            (record(99, {}), ": there is no command numbered 99"),
            (record(12, {1: {99: 0}}), "'state' has no field 99"),
            (record(11, {3: [0.0] * 5}), "'color' has no element 4"),
            (record(12, {2: 99}), "'topology' is 99, and goes up to"),
            (record(11, {5: 256}), "'stencil' is 256"),
            (record(13, {3: 2}), "'bottom_up' is 2"),
            (record(12, {9: bytes(17)}), "constants take 16 bytes each"),
            (record(12, {11: b"a\0b"}), "holds a NUL"),
            (b"\6\3\0" + huge, "4294967295 bytes, and the limit is 268435456"),
            (record(8, {1: VERTICES, 3: 0xFFFFFFFF}), "past its buffer"),
            (record(7, {1: TARGET, 3: {4: 1 << 31, 5: 1 << 31, 6: 1 << 31}}), "the box takes"),
            (record(7, {1: TARGET, 4: b"four"}), "the box takes 512 bytes, but 'pixels' has 4"),
            (record(7, {1: TARGET, 2: 40}), "no such level"),
            (record(6, {1: VERTICES, 2: 6, 3: b"four"}), "past its buffer"),
            (record(3, {1: 9, 2: b"FRAG\n\x1b[0m"}), "shader line 2"),
            (record(12, {1: {2: 77}}), "no such vertex shader"),
            (b"", "its trailer counts 3 frames"),
        ]
        for fault, text in cases:
            with self.subTest(text):
                self.expect_refusal(trace(two_frames() + [record(10, {1: QUERY}), fault], 3), text,
                                    "frame 2, command 1", "at byte ", "--frames 2 ")

    def test_a_bomb_is_not_unpacked(self) -> None:
        bomb, end = compress(bytes(200 << 20)), chunk(b"", 1)
        self.expect_refusal(header() + chunk(bomb, 200 << 20) + end, "past the limit of 1 MiB")
        self.expect_refusal(header() + chunk(bomb, 1000) + end, "does not unpack to its 1000 bytes")
        wide = compress(string(b""), "--long=30")
        self.expect_refusal(header() + chunk(wide, 4) + end, "zstd: ", "too much memory")

    def test_shaders_count_towards_the_limit_on_memory(self) -> None:
        blanks = chunk(compress(b" " * (1 << 20)), 1 << 20) * 15
        text = struct.pack("<I", len(VERTEX_TEXT) + (15 << 20)) + VERTEX_TEXT
        file = header()
        for number in range(1, 300):
            ending = b"\0" if number > 1 else string(b"")
            start = ending + b"\3\1\0" + struct.pack("<I", number) + b"\2\0" + text
            file += chunk(compress(start), len(start)) + blanks
        self.expect_refusal(file + chunk(b"", 1), "(create_shader)", "the limit of 4 GB")

    def test_a_trace_without_frames_or_with_two_ends_is_refused(self) -> None:
        self.expect_refusal(trace([], 0), "has no frame")
        self.expect_refusal(trace(two_frames(), 2) + chunk(b"", 2), "goes on after its trailer")


if __name__ == "__main__":
    unittest.main()
