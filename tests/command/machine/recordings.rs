//! Making RZX recordings, and playing them.

use crate::common::Folder;

/// It is given keys in each way that typein has: at an INPUT, by INKEY$, and at `scroll?`.
const GAME: &str = "\
10 INPUT \"Name?\";n$
20 IF INKEY$=\"\" THEN GO TO 20
30 FOR i=1 TO 30: PRINT n$;i;IN 255: NEXT i
40 SAVE \"x\" CODE 0,9: LOAD \"x\" CODE 30000
50 PRINT SCREEN$ (20,0)+\"!\";PEEK 30000";

/// The registers and the memory, without the time.
fn state(folder: &Folder, arguments: &str) -> Vec<u8> {
    folder.typein(&format!("{arguments} --headless --save state.sna")).gives(0, &["243"]);
    folder.read("state.sna")
}

#[test]
fn a_recording_plays_to_the_state_in_which_the_run_ended() {
    let folder = Folder::with(&[("a.bas", GAME)]);
    let machines = ["48 --rom-fix screen", "48 --late", "16", "128", "pentagon", "tc2048"];
    for machine in machines {
        let run = format!("a.bas --machine {machine} --keys Al{{ENTER}}x --rzx a.rzx");
        assert!(state(&folder, &run) == state(&folder, "a.rzx"), "{machine}");
    }
    // A recording of a recording has its beginning, and then what came after.
    let longer = state(&folder, "a.rzx --frames 2000 --rzx b.rzx");
    assert!(longer == state(&folder, "b.rzx") && longer != state(&folder, "a.rzx"));
    folder.write("a.zxt", "load \"a.rzx\"\ntest \"ends\"\nwait idle\nexpect var i = 31\n");
    folder.typein("test a.zxt").gives(0, &[]);
}

#[test]
fn falling_out_of_step_fails_with_the_frame() {
    let folder = Folder::with(&[("a.bas", "10 PAUSE 50: IF PEEK 40000 THEN PRINT IN 254")]);
    folder.typein("a.bas --headless --rzx a.rzx").gives(0, &[]);
    folder.typein("a.rzx --headless").gives(0, &["0 OK"]);
    folder.typein("a.rzx --headless --poke 40000,1").gives(1, &["a.rzx", "out of step in frame 5"]);
}

#[test]
fn a_snapshot_that_is_resumed_under_another_rom_is_told_so() {
    let folder = Folder::with(&[("a.bas", "# machine: 128\n10 PAUSE 0")]);
    folder.typein("a.bas --headless --save a.sna").gives(0, &[]);
    assert_eq!(folder.typein("a.sna --headless").err, "");
    // The +2's routine in RAM has another address for the serial port's input.
    let mut snapshot = folder.read("a.sna");
    snapshot[27 + 0x5B30 - 0x4000] = 0xF7;
    folder.write("b.sna", snapshot);
    folder.typein("b.sna --headless").gives(0, &["saved with another ROM"]);
}
