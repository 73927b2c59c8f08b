#!/usr/bin/env python3
"""typein's speed as a multiple of Fuse's, on real games and demos.

    benches/games.py ROMS FILE...

ROMS and TYPEIN are as for disks.py, and it needs Linux. typein makes a recording of each file's first
200 seconds, and both then play that, so they run the same instructions. Each side is measured in
processor time, less that of a recording of one frame. The median ratio of three turns counts.
"""
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from disks import PENTAGON_ROMS, typein

FRAMES = 10_000
TURNS = 3


def our_seconds(roms: Path, recording: Path) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    typein(roms, recording.parent, recording, "--headless").check_returncode()
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def fuses_seconds(roms: Path, recording: Path) -> float:
    """It draws one frame in fifty and makes no sound. At the end it puts up a message, and sleeps."""
    command = ["fuse-sdl", "--no-sound", "--speed", "1000000", "--rate", "50", "--playback", str(recording)]
    for page, name in enumerate(PENTAGON_ROMS):
        command += [f"--rom-pentagon-{page}", name]
    environment = os.environ | {"SDL_VIDEODRIVER": "dummy", "HOME": str(recording.parent)}
    with subprocess.Popen(command, cwd=roms, env=environment, stdout=subprocess.DEVNULL) as child:
        try:
            used = -1.0
            while True:
                time.sleep(0.5)
                before = used
                used = int(Path(f"/proc/{child.pid}/schedstat").read_text().split()[0]) / 1e9
                if used - before < 0.01:
                    return before
        finally:
            child.kill()


def race(roms: Path, folder: Path, file: Path) -> list[float]:
    whole, start = folder / "whole.rzx", folder / "start.rzx"
    for recording, frames in [(whole, FRAMES), (start, 1)]:
        typein(roms, folder, file, "--headless", "--frames", frames, "--rzx", recording).check_returncode()
    turns = [[side(roms, whole) - side(roms, start) for side in (our_seconds, fuses_seconds)] for _ in range(TURNS)]
    return sorted(turns, key=lambda turn: turn[1] / turn[0])[TURNS // 2]


def main(roms: Path, *files: Path) -> None:
    print(f"{'microseconds a frame':40}{'typein':>8}{'Fuse':>8}{'ratio':>8}")
    ratios = []
    for file in files:
        with tempfile.TemporaryDirectory() as folder:
            ours, theirs = (seconds * 1e6 / FRAMES for seconds in race(roms, Path(folder), file))
        ratios.append(theirs / ours)
        print(f"{file.name:40}{ours:8.1f}{theirs:8.1f}{ratios[-1]:8.2f}", flush=True)
    print(f"{'geometric mean':56}{statistics.geometric_mean(ratios):8.2f}")


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
