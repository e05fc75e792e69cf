"""Synthesizes each distinct module once, with its instances as black boxes, and adds them up."""

import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from graphlib import CycleError
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from rtl.common import CheckFailed
from rtl.paths import FROM_REGISTER, TO_REGISTER, Arc, Node, reduce_to_pins
from rtl.source import OPERATORS
from rtl.yosys import Workshop

Json = dict[str, Any]

# `synth` without memory_map, so that memories stay memories, and without `hierarchy`, which would
# cut each black box's ports to their default widths. ABC's usual script trades depth for area.
RECIPE = ["check -assert", "synth -nordff -noshare -run coarse:fine", "opt -fast -full", "techmap",
          "opt -fast", "abc -script +strash;&get,-n;&synch2;&nf;&put", "opt_clean"]


class Shape(NamedTuple):
    """A module with its parameters, as Yosys's strings of bits."""
    module: str
    parameters: tuple[tuple[str, str], ...] = ()

    def __str__(self) -> str:
        values = ", ".join(f"{name}={int(bits, 2)}" for name, bits in self.parameters)
        return f"{self.module} {values}".strip()


class Instance(NamedTuple):
    shape: Shape
    lanes: int  # a float operator is synthesized with one, and counted this many times
    connections: dict[str, list[Node]]


class Figures(NamedTuple):
    cells: int
    flip_flops: int
    memory_bits: int
    longest_path: int


class Module(NamedTuple):
    """What is left of a netlist once its own cells are counted."""
    own: Figures
    arcs: list[Arc]
    instances: list[Instance]
    inputs: dict[Node, Node]
    outputs: dict[Node, Node]
    widths: dict[str, int]
    names: dict[Node, str]


def number(cell: Json, parameter: str) -> int:
    return int(cell["parameters"][parameter], 2)


def nets(cell: Json, direction: str) -> list[Node]:
    return [net for port, bits in cell["connections"].items()
            if cell["port_directions"][port] == direction for net in bits]


def memory_arcs(cell: Json) -> Iterator[Arc]:
    """A read is a tree of two-way multiplexers."""
    levels = (number(cell, "SIZE") - 1).bit_length()
    width, address_bits = number(cell, "WIDTH"), number(cell, "ABITS")
    for i, data in enumerate(cell["connections"]["RD_DATA"]):
        address = cell["connections"]["RD_ADDR"][i // width * address_bits:][:address_bits]
        yield from (Arc(source, data, levels) for source in (FROM_REGISTER, *address))
    yield from (Arc(net, TO_REGISTER, 0) for net in nets(cell, "input"))


def cell_arcs(cell: Json) -> Iterator[Arc]:
    if cell["type"] == "$mem_v2":
        yield from memory_arcs(cell)
    elif "DFF" in cell["type"]:
        yield from (Arc(net, TO_REGISTER, 0) for net in nets(cell, "input"))
        yield from (Arc(FROM_REGISTER, net, 0) for net in nets(cell, "output"))
    else:
        yield from (Arc(source, sink, 1) for sink in nets(cell, "output")
                    for source in nets(cell, "input"))


def pins(netlist: Json, direction: str) -> dict[Node, Node]:
    return {(name, i): net for name, port in netlist["ports"].items()
            if port["direction"] == direction for i, net in enumerate(port["bits"])}


def read_instance(cell: Json, overridable: list[str]) -> Instance:
    parameters = {name: cell["parameters"][name] for name in overridable}
    lanes = 1
    if cell["type"] in OPERATORS:
        lanes, parameters["Lanes"] = number(cell, "Lanes"), "1"
    return Instance(Shape(cell["type"], tuple(parameters.items())), lanes, cell["connections"])


def read_module(name: str, netlist: Json, parameters: dict[str, list[str]]) -> Module:
    names = {net: wire for wire, about in netlist["netnames"].items()
             if not about["hide_name"] for net in about["bits"]}
    cells = [cell for cell in netlist["cells"].values() if cell["type"] not in parameters]
    latched = {names.get(net, "a signal") for cell in cells if "LATCH" in cell["type"]
               for net in nets(cell, "output")}
    if latched:
        raise CheckFailed(f"{name} has a latch for {', '.join(sorted(latched))}")
    memories = [cell for cell in cells if cell["type"] == "$mem_v2"]
    own = Figures(len(cells) - len(memories), sum("DFF" in cell["type"] for cell in cells),
                  sum(number(cell, "SIZE") * number(cell, "WIDTH") for cell in memories), 0)
    instances = [read_instance(cell, parameters[cell["type"]])
                 for cell in netlist["cells"].values() if cell["type"] in parameters]
    return Module(own, [arc for cell in cells for arc in cell_arcs(cell)], instances,
                  pins(netlist, "input"), pins(netlist, "output"),
                  {port: len(about["bits"]) for port, about in netlist["ports"].items()}, names)


class Synthesis:
    def __init__(self, workshop: Workshop) -> None:
        self.workshop = workshop
        self.modules: dict[Shape, Module] = {}
        self.pin_arcs: dict[Shape, list[Arc]] = {}

    def synthesize(self, shape: Shape) -> Module:
        parameters = self.workshop.design.parameters
        options = ["--ignore-assertions", *(f"--blackboxed-module {module}"
                                            for module in parameters if module != shape.module)]
        with TemporaryDirectory(dir=self.workshop.folder) as folder:
            self.workshop.run(shape.module,
                              [(name, f"{len(bits)}'b{bits}") for name, bits in shape.parameters],
                              options, [*RECIPE, f"write_json {Path(folder).name}/netlist.json"])
            netlist = json.loads(Path(folder, "netlist.json").read_bytes())
        return read_module(shape.module, netlist["modules"][shape.module], parameters)

    def add(self, shapes: list[Shape], jobs: int) -> None:
        """With all that they hold."""
        with ThreadPoolExecutor(jobs) as pool:
            while fresh := [shape for shape in dict.fromkeys(shapes) if shape not in self.modules]:
                self.modules.update(zip(fresh, pool.map(self.synthesize, fresh)))
                shapes = [each.shape for shape in fresh for each in self.modules[shape].instances]

    def instance_arcs(self, instance: Instance, lane: int) -> Iterator[Arc]:
        net: dict[Node, Node] = {FROM_REGISTER: FROM_REGISTER, TO_REGISTER: TO_REGISTER}
        for port, bits in instance.connections.items():
            width = self.modules[instance.shape].widths[port]
            share = bits[lane * width:][:width] if len(bits) > width else bits
            net.update(((port, i), bit) for i, bit in enumerate(share))
        return (Arc(net[source], net[sink], gates)
                for source, sink, gates in self.arcs_between_pins(instance.shape)
                if source in net and sink in net)

    def arcs_between_pins(self, shape: Shape) -> list[Arc]:
        if shape not in self.pin_arcs:
            module = self.modules[shape]
            arcs = module.arcs + [arc for each in module.instances for lane in range(each.lanes)
                                  for arc in self.instance_arcs(each, lane)]
            try:
                self.pin_arcs[shape] = reduce_to_pins(arcs, module.inputs, module.outputs)
            except CycleError as loop:
                names = dict.fromkeys(filter(None, map(module.names.get, loop.args[1])))
                raise CheckFailed(f"{shape.module} has a combinational loop through "
                                  + ", ".join(names)) from None
        return self.pin_arcs[shape]

    def figures(self, shape: Shape) -> Figures:
        module = self.modules[shape]
        parts = [module.own]
        for instance in module.instances:
            parts += [self.figures(instance.shape)] * instance.lanes
        return Figures(sum(part.cells for part in parts), sum(part.flip_flops for part in parts),
                       sum(part.memory_bits for part in parts),
                       max(arc.gates for arc in self.arcs_between_pins(shape)))
