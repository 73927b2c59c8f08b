#!/usr/bin/env python3
"""Runs disks in typein and in Fuse, and says which reach the same screen.

    benches/disks.py ROMS DISK...

ROMS is a folder with Fuse's own ROMs and trdos503.rom. TYPEIN names the binary. Fuse's screen is
taken after 30 seconds, and must be typein's, byte for byte, at the end of some frame. That is done
twice: with Fuse starting the disk in its own way, and with Fuse resuming typein's first frame.
"""
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

TYPEIN = Path(os.environ.get("TYPEIN", "target/release/typein")).resolve()
FRAMES = 1500
SCREEN_SIZE = 6912
PENTAGON_ROMS = ["128-0.rom", "128-1.rom", "trdos503.rom"]


def typein(roms: Path, folder: Path, *arguments: object) -> subprocess.CompletedProcess[str]:
    command = [TYPEIN, *map(str, arguments)]
    environment = os.environ | {"TYPEIN_ROMS": str(roms)}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)


def fuse(roms: Path, folder: Path, stop: str, commands: list[str], *arguments: object) -> list[int]:
    """What Fuse's debugger prints at a breakpoint. It is nothing if Fuse never gets there."""
    script = "\n".join([f"break {stop}", "commands 1", *commands, "exit 0", "end"])
    command = ["timeout", "-s", "KILL", "300", "fuse-sdl", "--no-sound", "--speed", "100000", "--rate", "50"]
    command += ["--debugger-command", script, "--drive-plus3b-type", "Disabled"]
    for page, name in enumerate(PENTAGON_ROMS):
        command += [f"--rom-pentagon-{page}", name]
    environment = os.environ | {"SDL_VIDEODRIVER": "dummy", "HOME": str(folder)}
    if "--playback" in arguments:
        # A message at the end of a recording waits for a key.
        pressing = '"$@" & while kill -0 $!; do xdotool mousemove 9 9 key Return; sleep 0.5; done'
        command = ["xvfb-run", "-a", "-s", "-noreset -screen 0 640x480x24", "sh", "-c", pressing, "sh", *command]
        environment["SDL_VIDEODRIVER"] = "x11"
    ran = subprocess.run([*command, *map(str, arguments)], cwd=roms, env=environment, capture_output=True, check=False)
    return [int(number, 16) for number in re.findall(rb"^0x(\w+)$", ran.stdout, re.MULTILINE)]


def fuses_screen(roms: Path, folder: Path, *arguments: object) -> bytes:
    def dump(start: int, *first: str) -> list[int]:
        commands = [*first, *(f"pr [{start + offset}]" for offset in range(SCREEN_SIZE))]
        return fuse(roms, folder, f"time 0 if spectrum:frames == {FRAMES}", commands, *arguments)

    printed = dump(0x4000, "pr ula:mem7ffd")
    shows_bank_7 = printed and printed[0] & 8
    return bytes(dump(0xC000, "out 0x7ffd 15") if shows_bank_7 else printed[1:])


def our_screens(roms: Path, disk: Path, machine: str) -> set[bytes]:
    steps = "".join(f'wait 1 frames\nscreenshot "{frame}.scr" now\n' for frame in range(FRAMES * 4 // 3))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "all.zxt").write_text(f'load "{disk}"\nmachine {machine}\nno-fast-load on\ntest "all"\n{steps}')
        typein(roms, folder, "test", "all.zxt")
        return {path.read_bytes() for path in folder.glob("*.scr")}


def compare(roms: Path, folder: Path, disk: Path) -> list[bool]:
    typein(roms, folder, disk, "--headless", "--frames", 0, "--save", "first.szx")
    resuming = ["--no-auto-load", "--snapshot", folder / "first.szx"]
    if disk.suffix.lower() == ".dsk":
        runs = [("+3", ["plus3", disk]), ("+3", ["plus3", *resuming, "--plus3disk", disk])]
    else:
        # Fuse's Pentagon starts a disk only with the Pentagon's own ROMs, so a 128K does that.
        with_beta = ["128", "--beta128", "--rom-beta128", PENTAGON_ROMS[2], disk]
        runs = [("128", with_beta), ("pentagon", ["pentagon", *resuming, "--betadisk", disk])]
    return [fuses_screen(roms, folder, "--machine", *theirs) in our_screens(roms, disk, ours) for ours, theirs in runs]


def main(roms: Path, *disks: Path) -> None:
    print(f"{'':40}started resumed")
    for disk in disks:
        with tempfile.TemporaryDirectory() as folder:
            verdicts = ["same" if it else "differs" for it in compare(roms, Path(folder), disk)]
        print(f"{disk.name:40}{verdicts[0]:8}{verdicts[1]}", flush=True)


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
