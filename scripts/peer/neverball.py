"""Neverball, recorded once with apitrace and replayed on Rastrum and on llvmpipe."""

import json
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from peer.drivers import LLVMPIPE, RASTRUM, run_on
from peer.pictures import read_picture
from peer.simulator import SimulatorError

RECORDINGS: dict[str, list[str]] = {
    "title": [], "play": ["--replay", "/usr/share/games/neverball/gui/demo1.nbr"]}
RECORDED_SECONDS, CPU_SECONDS = 20, 600
FRAMES_COMPARED = 20
TOLERANCE, LEAST_AGREEMENT = 8, 0.99


def record(trace: Path, options: list[str]) -> None:
    """On Rastrum, so that the game keeps to OpenGL 2.1: on llvmpipe it filters anisotropically."""
    with TemporaryDirectory(dir=trace.parent) as home:  # the game saves its settings there
        new = Path(home, trace.name)
        ended = run_on(RASTRUM, ["timeout", str(RECORDED_SECONDS), "apitrace", "trace", "-o", new,
                                 "/usr/games/neverball", *options], CPU_SECONDS,
                       {"HOME": home, "SDL_AUDIODRIVER": "dummy"})
        if not new.exists() or count_frames(new) < FRAMES_COMPARED:
            raise SimulatorError(f"Neverball drew too few frames: {ended.stdout[-500:]}")
        new.replace(trace)


def count_frames(trace: Path) -> int:
    info = subprocess.run(["apitrace", "info", trace], check=True, capture_output=True).stdout
    return int(json.loads(info)["FramesCount"])


def replay(driver: str, trace: Path) -> list[Path]:
    """Evenly spaced frames, in a folder beside the trace."""
    folder = trace.with_suffix(f".{driver}")
    folder.mkdir(exist_ok=True)
    for stale in folder.glob("*.png"):
        stale.unlink()
    interval = count_frames(trace) // FRAMES_COMPARED
    ended = run_on(driver, ["glretrace", f"--snapshot-prefix={folder}/",
                            f"--snapshot-interval={interval}", trace], CPU_SECONDS)
    if ended.returncode:
        raise SimulatorError(f"glretrace on {driver}: {ended.stdout[-500:]}")
    return sorted(folder.glob("*.png"))


def agreement(ours: Path, theirs: Path) -> float:
    difference = np.abs(read_picture(ours).astype(int) - read_picture(theirs))
    return float((difference.max(axis=2) <= TOLERANCE).mean())


def check_recording(trace: Path) -> bool:
    shares = [agreement(*pair)
              for pair in zip(replay(RASTRUM, trace), replay(LLVMPIPE, trace), strict=True)]
    print(f"neverball, {trace.stem}: {len(shares)} of {count_frames(trace)} frames compared. "
          f"Pixels within {TOLERANCE}/255 of llvmpipe: {np.mean(shares):.2%}, "
          f"and {min(shares):.2%} in the worst frame. Pictures: {trace.parent}")
    return min(shares) >= LEAST_AGREEMENT


def check(folder: Path) -> bool:
    folder.mkdir(exist_ok=True)
    traces = [folder / f"{name}.trace" for name in RECORDINGS]
    for trace in traces:
        if not trace.exists():
            record(trace, RECORDINGS[trace.stem])
    return all([check_recording(trace) for trace in traces])
