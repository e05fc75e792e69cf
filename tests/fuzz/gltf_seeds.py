"""Writes the first inputs of the glTF fuzzer into the folder that it is given."""

import base64
import json
import struct
import sys
from pathlib import Path
from typing import Any

Json = dict[str, Any]

COMPONENT_TYPES = {"f": 5126, "B": 5121, "H": 5123, "h": 5122}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


class Model:
    """One triangle, to which each seed adds what it is about."""

    def __init__(self) -> None:
        self.data = b""
        self.node: Json = {"mesh": 0}
        self.attributes: Json = {}
        self.primitive: Json = {"attributes": self.attributes}
        self.json: Json = {"asset": {"version": "2.0"}, "nodes": [self.node], "accessors": [],
                           "bufferViews": [], "meshes": [{"primitives": [self.primitive]}]}
        self.attributes["POSITION"] = self.accessor("VEC3", "f", [0, 0, 0, 1, 0, 0, 0, 1, 0])

    def view(self, data: bytes) -> int:
        views = self.json["bufferViews"]
        views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)})
        self.data += data + bytes(-len(data) % 4)
        return len(views) - 1

    def accessor(self, kind: str, code: str, values: list[int], **more: Any) -> int:
        view = self.view(struct.pack(f"<{len(values)}{code}", *values))
        accessors = self.json["accessors"]
        accessors.append({"bufferView": view, "type": kind, "count": len(values) // WIDTHS[kind],
                          "componentType": COMPONENT_TYPES[code], **more})
        return len(accessors) - 1

    def save(self, stem: Path) -> None:
        buffer: Json = {"byteLength": len(self.data)}
        self.json["buffers"] = [buffer]
        text = json.dumps(self.json).encode()
        chunks = b"".join(struct.pack("<I", len(chunk)) + kind + chunk for kind, chunk in
                          [(b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", self.data)])
        header = b"glTF" + struct.pack("<II", 2, 12 + len(chunks))
        stem.with_suffix(".glb").write_bytes(header + chunks)
        buffer["uri"] = "data:;base64," + base64.b64encode(self.data).decode()
        stem.with_suffix(".gltf").write_text(json.dumps(self.json, separators=(",", ":")))


def layouts(m: Model) -> None:
    m.primitive.update(mode=5, indices=m.accessor("SCALAR", "H", [2, 1, 0, 1]))
    m.attributes["NORMAL"] = m.accessor("VEC3", "h", [0, 0, 32767, 0] * 3, normalized=True)
    m.json["accessors"][-1].update(count=3, byteOffset=0)
    m.json["bufferViews"][-1]["byteStride"] = 8
    m.json["accessors"][0]["sparse"] = {
        "count": 1, "values": {"bufferView": 0},
        "indices": {"bufferView": 1, "componentType": 5121}}


def materials(m: Model) -> None:
    m.attributes["TEXCOORD_0"] = m.accessor("VEC2", "B", [0, 0, 1, 0, 0, 1])
    m.attributes["COLOR_0"] = m.accessor("VEC4", "B", [255] * 12, normalized=True)
    m.primitive["material"] = 0
    transform = {"KHR_texture_transform": {"offset": [0, 1], "scale": [2, 1], "rotation": 1}}
    base = {"baseColorFactor": [1, 1, 1, 0.5],
            "baseColorTexture": {"index": 0, "texCoord": 0, "extensions": transform}}
    m.json.update(
        materials=[{"pbrMetallicRoughness": base, "alphaMode": "BLEND", "doubleSided": True}],
        textures=[{"source": 0, "sampler": 0}], samplers=[{"minFilter": 9987, "wrapS": 33071}],
        images=[{"bufferView": m.view(b"P5 2 1 255 ab")}, {"uri": "t.pgm"}])


def cameras(m: Model) -> None:
    m.json["nodes"] += [{"children": [0, 2], "scale": [1, 2, 1], "rotation": [0, 0, 0, 1]},
                        {"camera": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 3, 1]}]
    m.json.update(scene=0, scenes=[{"nodes": [1]}], cameras=[
        {"type": "perspective", "perspective": {"yfov": 1, "znear": 1, "zfar": 9}},
        {"type": "orthographic", "orthographic": {"ymag": 1, "znear": 0, "zfar": 9}}])


def skins(m: Model) -> None:
    m.attributes["JOINTS_0"] = m.accessor("VEC4", "B", [0, 1, 0, 0] * 3)
    m.attributes["WEIGHTS_0"] = m.accessor("VEC4", "B", [1, 1, 0, 0] * 3)
    binds = m.accessor("MAT4", "f", [int(i % 5 == 0) for i in range(16)] * 2)
    m.node["skin"] = 0
    m.json["nodes"] += [{"children": [2]}, {"translation": [0, 1, 0]}]
    m.json["skins"] = [{"joints": [1, 2], "inverseBindMatrices": binds}]


def animations(m: Model) -> None:
    times = m.accessor("SCALAR", "f", [0, 1])
    turns = m.accessor("VEC4", "h", [0, 0, 0, 32767, 0, 32767, 0, 0], normalized=True)
    moves = m.accessor("VEC3", "f", [0, 1, 0] * 6)
    m.json["animations"] = [{
        "samplers": [{"input": times, "output": turns},
                     {"input": times, "output": moves, "interpolation": "CUBICSPLINE"}],
        "channels": [{"sampler": i, "target": {"node": 0, "path": path}}
                     for i, path in enumerate(["rotation", "translation"])]}]


if __name__ == "__main__":
    for seed in layouts, materials, cameras, skins, animations:
        model = Model()
        seed(model)
        model.save(Path(sys.argv[1], seed.__name__))
