"""A real Slurm of one node, on loopback, with all of its files in a private folder."""

import contextlib
import ctypes
import getpass
import os
import socket
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

from harness import wait_until

ARRAY_LIMIT = 3
CLONE_NEWUTS, CLONE_NEWNET = 0x04000000, 0x40000000

CONFIG = """\
ClusterName=test
SlurmctldHost={host}({address})
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/controller.pid
SlurmdPidFile={folder}/node.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0
SlurmdParameters=config_overrides
MaxArraySize={limit}
NodeName={host} NodeAddr={address} CPUs=2
PartitionName=all Nodes=ALL Default=YES
"""


def isolate_network() -> None:
    """Where it may, this process takes a network of its own that has only loopback."""
    if ctypes.CDLL(None).unshare(CLONE_NEWUTS | CLONE_NEWNET) != 0:
        return
    socket.sethostname("localhost")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    # With no address but 127.0.0.1, the C library resolves no name for Slurm.
    subprocess.run(["ip", "address", "add", "127.0.0.2/8", "dev", "lo"], check=True)


def write_config(folder: Path) -> Path:
    host = socket.gethostname().split(".")[0]
    address = socket.gethostbyname(host)
    if not address.startswith("127."):
        raise OSError(f"Slurm would listen on {address}: let /etc/hosts give {host} 127.0.0.1")
    with socket.create_server((address, 0)) as one, socket.create_server((address, 0)) as other:
        ports = one.getsockname()[1], other.getsockname()[1]
    # slurmd always loads a cgroup plugin. This one needs no cgroups until a job is confined.
    (folder / "cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")
    path = folder / "slurm.conf"
    path.write_text(CONFIG.format(host=host, address=address, ports=ports, user=getpass.getuser(),
                                  folder=folder, limit=ARRAY_LIMIT))
    return path


def ask(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True).stdout.strip()


@contextlib.contextmanager
def daemon(log: Path, *command: str) -> Iterator[None]:
    with open(log, "ab") as file, subprocess.Popen(command, stdout=file, stderr=file) as process:
        try:
            yield
        finally:
            process.terminate()


@contextlib.contextmanager
def one_node_slurm() -> Iterator[None]:
    isolate_network()
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        folder.chmod(0o755)
        for name in "state", "spool":
            (folder / name).mkdir()
        own = {name: value for name, value in os.environ.items()
               if not name.startswith(("SLURM_", "SBATCH_", "SQUEUE_", "SCANCEL_", "SINFO_"))}
        own |= {"SLURM_CONF": str(write_config(folder)), "PATH": own["PATH"] + ":/usr/sbin"}
        stack.enter_context(mock.patch.dict(os.environ, own, clear=True))
        log = folder / "log"
        subprocess.run(["mungekey", "--create", f"--keyfile={folder}/key"], check=True)
        stack.enter_context(daemon(log, "munged", "--foreground", f"--key-file={folder}/key",
                                   f"--socket={folder}/munge.socket", f"--seed-file={folder}/seed",
                                   f"--pid-file={folder}/munge.pid"))
        try:
            wait_until((folder / "munge.socket").exists, 30)
            stack.enter_context(daemon(log, "slurmctld", "-D"))
            stack.enter_context(daemon(log, "slurmd", "-D"))
            wait_until(lambda: ask("sinfo", "--noheader", "--format=%T") == "idle", 60)
        except TimeoutError:
            raise OSError(f"Slurm did not start:\n{log.read_text()}") from None
        try:
            yield
        finally:
            ask("scancel", "--partition=all")
            wait_until(lambda: not ask("squeue", "--noheader"), 60)
