"""Proves the harness in rtl_model/formal for all time, by ABC's property-directed reachability."""

import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from rtl.common import MODEL, BadInput, CheckFailed, run
from rtl.yosys import Workshop

HARNESS = "flow_proof"
MOST_SECONDS = 120


class Flow(NamedTuple):
    """The harness's parameters."""
    Stages: int
    Latency: int
    Interval: int
    FifoDepth: int

    def __str__(self) -> str:
        return ", ".join(f"{name}={value}" for name, value in self._asdict().items())


# Between them: each kind of delay line, latencies with and without padding, and queues whose
# capacity is and is not a power of two.
FLOWS = [Flow(0, 1, 1, 1), Flow(0, 2, 3, 1), Flow(1, 2, 1, 2), Flow(1, 3, 2, 1), Flow(2, 3, 4, 1),
         Flow(3, 4, 1, 1)]

# Registers without an initial value start with any, and an x is any value in each cycle.
TO_AIGER = ["prep", "memory_map", "async2sync", "chformal -lower", "techmap", "opt -fast -keepdc",
            "setundef -undriven -anyseq", "dffunmap", "aigmap", "opt_clean"]


def prove(workshop: Workshop, flow: Flow) -> int:
    """Returns the number of assertions."""
    name = "_".join(map(str, flow))
    workshop.run(HARNESS, flow._asdict().items(), [f"{HARNESS}.sv"],
                 [*TO_AIGER, f"write_aiger -zinit -ywmap {name}.json {name}.aig"])
    assertions = json.loads((workshop.folder / f"{name}.json").read_bytes())["asserts"]
    # `fold` applies the assumptions, and pdr's -a goes on after a failure, to name them all.
    script = f"read_aiger {name}.aig; fold; scorr; pdr -nca -T {MOST_SECONDS}"
    result = run([str(workshop.yosys.with_name("yosys-abc")), "-s", "-c", script], workshop.folder)
    if broken := re.findall(r"Output +(\d+) was (?:trivially )?asserted", result.stdout):
        names = [".".join(assertions[int(output)]).replace("\\", "") for output in broken]
        raise CheckFailed(f"flow with {flow} can break {', '.join(names)}")
    if f"Proved = {len(assertions)}." not in result.stdout:
        raise BadInput(f"No verdict on flow with {flow}:\n{result.stdout}{result.stderr}")
    return len(assertions)


def prove_all(workshop: Workshop, jobs: int) -> None:
    shutil.copy(MODEL / "formal" / f"{HARNESS}.sv", workshop.folder)
    with ThreadPoolExecutor(jobs) as pool:
        for flow, count in zip(FLOWS, pool.map(lambda flow: prove(workshop, flow), FLOWS)):
            print(f"Proved {count} assertions of flow with {flow}", flush=True)
