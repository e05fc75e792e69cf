"""relay.py FILE PROGRAM ARG...: inside a capture, saves all that a program sends to it."""

import os
import select
import socket
import subprocess
import sys
from pathlib import Path


def relay(program: socket.socket, capture: socket.socket) -> bytes:
    sent = b""
    while True:
        source = select.select([program, capture], [], [])[0][0]
        data = source.recv(1 << 16)
        if not data:
            return sent
        (capture if source is program else program).sendall(data)
        sent += data if source is program else b""


def main() -> int:
    theirs = os.environ["VTEST_SOCKET_NAME"]
    ours = Path(theirs).with_name("relay")
    with socket.socket(socket.AF_UNIX) as listener, socket.socket(socket.AF_UNIX) as capture:
        listener.bind(str(ours))
        listener.listen()
        listener.settimeout(30)
        child = subprocess.Popen(sys.argv[2:], env=os.environ | {"VTEST_SOCKET_NAME": str(ours)})
        try:
            program = listener.accept()[0]
        finally:
            ours.unlink()
        capture.connect(theirs)
        Path(sys.argv[1]).write_bytes(relay(program, capture))
    return child.wait()


if __name__ == "__main__":
    sys.exit(main())
