"""Longest paths and loops across module borders, bit by bit, without flattening the design.

Each module is reduced to the arcs between its pins, which then stand for it in its parents.
"""

from collections.abc import Hashable, Iterable
from graphlib import TopologicalSorter
from typing import NamedTuple

# Where a path starts, and where it ends, inside a module.
FROM_REGISTER, TO_REGISTER = "from a register", "to a register"

Node = Hashable


class Arc(NamedTuple):
    source: Node
    sink: Node
    gates: int


def distances(start: Node, order: Iterable[Node],
              neighbours: dict[Node, list[tuple[Node, int]]]) -> dict[Node, int]:
    """The longest from the start to each node that it reaches."""
    found = {start: 0}
    for node in order:
        if node in found:
            for other, gates in neighbours.get(node, ()):
                found[other] = max(found.get(other, 0), found[node] + gates)
    return found


def reduce_to_pins(arcs: Iterable[Arc], inputs: dict[Node, Node],
                   outputs: dict[Node, Node]) -> list[Arc]:
    """`inputs` and `outputs` give each pin's node. Raises graphlib.CycleError on a loop."""
    drivers: dict[Node, list[tuple[Node, int]]] = {}
    loads: dict[Node, list[tuple[Node, int]]] = {}
    sorter: TopologicalSorter[Node] = TopologicalSorter()
    for source, sink, gates in arcs:
        drivers.setdefault(sink, []).append((source, gates))
        loads.setdefault(source, []).append((sink, gates))
        sorter.add(sink, source)
    order = list(sorter.static_order())
    after = distances(FROM_REGISTER, order, loads)
    before = distances(TO_REGISTER, reversed(order), drivers)

    # Few gates lead to an output, so they can each afford a distance from every input.
    leads_out = set(outputs.values())
    for node in reversed(order):
        if node in leads_out:
            leads_out.update(source for source, _ in drivers.get(node, ()))
    through = {node: {pin: 0} for pin, node in inputs.items()}
    for node in filter(leads_out.__contains__, order):
        reached = through.setdefault(node, {})
        for source, gates in drivers.get(node, ()):
            for pin, distance in through[source].items():
                reached[pin] = max(reached.get(pin, 0), distance + gates)

    return [Arc(FROM_REGISTER, TO_REGISTER, after.get(TO_REGISTER, 0)),
            *(Arc(pin, TO_REGISTER, before[node]) for pin, node in inputs.items()
              if node in before),
            *(Arc(FROM_REGISTER, pin, after[node]) for pin, node in outputs.items()
              if node in after),
            *(Arc(source, pin, gates) for pin, node in outputs.items()
              for source, gates in through.get(node, {}).items())]
