"""A second implementation of the .rtrace format, from docs/traces.md and the zstd program alone.

As a program, it prints the records of the trace that it is given."""
import struct
import subprocess
import sys
import zlib
from typing import Sequence, Union

Value = Union[int, float, bytes, Sequence["Value"], "dict[int, Value]"]

SIGNATURE = b"\x89RTRACE\n"


def string(data: bytes) -> bytes:
    return struct.pack("<I", len(data)) + data


def encode(value: Value) -> bytes:
    if isinstance(value, dict):
        return b"".join(
            bytes([number, index]) + encode(element)
            for number, field in value.items()
            for index, element in enumerate(field if isinstance(field, list) else [field])
        ) + b"\0"
    if isinstance(value, bytes):
        return string(value)
    return struct.pack("<f" if isinstance(value, float) else "<I", value)


def record(number: int, fields: "dict[int, Value]") -> bytes:
    return bytes([number]) + encode(fields)


def header(version: int = 1) -> bytes:
    start = SIGNATURE + struct.pack("<I", version)
    return start + struct.pack("<I", zlib.crc32(start))


def chunk(packed: bytes, size: int) -> bytes:
    sizes = struct.pack("<II", len(packed), size)
    return sizes + struct.pack("<I", zlib.crc32(sizes + packed)) + packed


def compress(data: bytes, *options: str) -> bytes:
    return subprocess.run(["zstd", "-c", *options], input=data, capture_output=True,
                          check=True).stdout


def trace(records: Sequence[bytes], frames: int, chunk_size: int = 1 << 20) -> bytes:
    stream = string(b"rtrace.py") + b"".join(records)
    pieces = [stream[at:at + chunk_size] for at in range(0, len(stream), chunk_size)]
    return header() + b"".join(chunk(compress(p), len(p)) for p in pieces) + chunk(b"", frames)


def stream_of(file: bytes) -> bytes:
    at, packed = 16, b""
    while size := struct.unpack_from("<I", file, at)[0]:
        packed += file[at + 12:at + 12 + size]
        at += 12 + size
    # The last zstd frame may be left open, which the program reports after its output.
    return subprocess.run(["zstd", "-dc"], input=packed, capture_output=True, check=False).stdout


if __name__ == "__main__":
    with open(sys.argv[1], "rb") as given:
        sys.stdout.buffer.write(stream_of(given.read()))
