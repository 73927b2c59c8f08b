#!/usr/bin/env python3
"""Plays RZX recordings in typein, Fuse and SkoolKit, and says whether they end in the same state.

    benches/recordings.py ROMS RECORDING...

It needs Xvfb and xdotool. ROMS and TYPEIN are as for disks.py.
SkoolKit's registers and all its RAM are compared, and Fuse's registers
and every eighth byte of the memory that it has paged in.
"""
import subprocess
import sys
import tempfile
from pathlib import Path

from disks import fuse, typein
from skoolkit.snapshot import Snapshot

REGISTERS = ["pc", "sp", "a", "f", "bc", "de", "hl", "ix", "iy", "i", "r"]
SZX_16K = 0
SAMPLED = range(0x4000, 0x10000, 8)


def registers(snapshot: Snapshot) -> list[int]:
    return [getattr(snapshot, name) for name in REGISTERS]


def compare(roms: Path, folder: Path, recording: Path) -> list[str]:
    ran = typein(roms, folder, recording, "--headless", "--save", "ours.szx")
    if ran.returncode != 0:
        return [ran.stderr.strip()]
    ours = Snapshot.get(str(folder / "ours.szx"))

    command = ["rzxplay.py", "--quiet", "--no-screen", "--cmio", "--flags", "3", recording, "theirs.szx"]
    played = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    by_skoolkit = played.stderr.strip()
    if played.returncode == 0:
        theirs = Snapshot.get(str(folder / "theirs.szx"))
        is_same = registers(ours) == registers(theirs) and ours.ram(-1) == theirs.ram(-1)
        by_skoolkit = "same" if is_same else "differs"

    # Fuse stops before the last interrupt, so that is undone in typein's state.
    commands = [f"pr z80:{name}" for name in REGISTERS] + [f"pr [{address}]" for address in SAMPLED]
    printed = fuse(roms, folder, "event rzx:end", commands, "--playback", recording)
    ram = dict(enumerate(ours.ram(), 0x4000))
    if (folder / "ours.szx").read_bytes()[6] == SZX_16K:
        ram |= dict.fromkeys(range(0x8000, 0x10000), 0xFF)
    stacked = [ours.sp, ours.sp + 1]
    before = [ram.get(stacked[0], 0) + 256 * ram.get(stacked[1], 0), ours.sp + 2]
    has_pc = any(printed[:2] == [pc - halt, sp] for pc, sp in (registers(ours)[:2], before) for halt in (0, 1))
    has_others = printed[2:10] == registers(ours)[2:10]
    has_memory = all(ram[at] == byte or at in stacked for at, byte in zip(SAMPLED, printed[11:]))
    by_fuse = "same" if has_pc and has_others and has_memory else "differs" if printed else "does not end"
    return [f"SkoolKit: {by_skoolkit}", f"Fuse: {by_fuse}"]


def main(roms: Path, *recordings: Path) -> None:
    for recording in recordings:
        with tempfile.TemporaryDirectory() as folder:
            print(f"{recording.name:24}", *compare(roms, Path(folder), recording), sep="  ", flush=True)


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
