//! A POKE lands, or the user is told.

use crate::common::Folder;

/// A tape whose machine code copies a routine from 41000 to 40000. That routine returns 42, unless
/// 40001 is POKEd. The byte that is at 40001 before then is the count for the copy.
fn packed_game(after_unpacking: &str) -> Folder {
    let listing = format!(
        "# code: packed.bin 39990\n10 CLEAR 39989: LOAD \"\" CODE: RANDOMIZE USR 39990\n20 {after_unpacking}"
    );
    let folder = Folder::with(&[("a.bas", &listing)]);
    // LD HL,41000: LD DE,40000: four NOPs: LD BC,4: JP 41004
    let mut code =
        vec![0x21, 0x28, 0xA0, 0x11, 0x40, 0x9C, 0, 0, 0, 0, 0x01, 4, 0, 0xC3, 0x2C, 0xA0];
    code.resize(1010, 0);
    // LD BC,42: RET, and then LDIR: RET
    code.extend([0x01, 42, 0, 0xC9, 0xED, 0xB0, 0xC9]);
    folder.write("packed.bin", code);
    folder.typein("convert a.bas a.tap --autostart").gives(0, &[]);
    folder
}

#[test]
fn a_poke_waits_until_the_game_has_unpacked_itself() {
    let folder = packed_game("PRINT \"lives \";USR 40000");
    folder.typein("a.tap --headless").gives(0, &["lives 42"]);
    for machine in ["48", "128"] {
        let arguments = format!("a.tap --headless --machine {machine} --poke 40001,1");
        folder.typein(&arguments).gives(0, &["lives 1\n", "wait until"]);
    }
}

#[test]
fn a_poke_that_the_program_undoes_later_is_reported() {
    let folder = packed_game("PAUSE 0: POKE 40001,3: PRINT USR 40000");
    let ran = folder.typein("a.tap --headless --poke 40001,1 --keys x");
    ran.gives(0, &["POKE 40001,1 did not hold", "put 3 there"]);
}

#[test]
fn a_poke_where_there_is_no_ram_is_reported() {
    let folder = Folder::with(&[
        ("a.bas", "10 PRINT PEEK 40000"),
        ("rom.pok", "NLives\nZ 8 1000 0 0\nY"),
        ("bank.pok", "NLives\nZ 3 49152 0 0\nY"),
        ("a.zxt", "load \"a.bas\"\nmachine 16\ntest \"t\"\npoke 40000,7"),
    ]);
    folder.typein("a.bas --headless --machine 16 --poke 40000,7").gives(0, &["40000,7", "no RAM"]);
    folder.typein("a.bas --headless --poke rom.pok").gives(0, &["1000,0", "ROM"]);
    folder.typein("a.bas --headless --poke bank.pok").gives(0, &["3:49152,0", "no RAM"]);
    folder.typein("test a.zxt").gives(1, &["no RAM"]);
    let ran = folder.typein("a.bas --headless --poke 40000,7").gives(0, &["7\n"]);
    assert_eq!(ran.err, "");
}
