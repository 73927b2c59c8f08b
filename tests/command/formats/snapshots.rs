//! Other emulators' snapshots, and what ours leave out.

use crate::common::Folder;

/// A folder with `a.szx`, `a.z80` and `a.sna` of a program that prints "fine".
fn with_snapshots(machine: &str) -> Folder {
    let folder = Folder::with(&[("a.bas", "10 PRINT \"fine\"")]);
    for format in ["szx", "z80", "sna"] {
        folder.typein(&format!("convert a.bas a.{format} --machine {machine}")).gives(0, &[]);
    }
    folder
}

fn block(tag: &[u8], parts: &[&[u8]]) -> Vec<u8> {
    let data = parts.concat();
    [tag, &(data.len() as u32).to_le_bytes(), &data].concat()
}

fn with_byte(folder: &Folder, name: &str, at: usize, byte: u8) {
    let mut file = folder.read(name);
    file[at] = byte;
    folder.write(name, file);
}

#[test]
fn hardware_that_typein_lacks_is_named() {
    let folder = with_snapshots("128");
    let plain = folder.read("a.szx");
    for (tag, flags, name) in
        [(b"IF2R", 0, "Interface 2"), (b"IF1\0", 1, "Interface 1"), (b"AMXM", 1, "AMX")]
    {
        folder.write("b.szx", [plain.clone(), block(tag, &[&[flags; 8]])].concat());
        folder.typein("b.szx --headless").gives(0, &["fine", name]);
    }
    folder
        .write("b.szx", [plain, block(b"PLTT", &[&[0; 66]]), block(b"ZXPR", &[&[1, 0]])].concat());
    assert_eq!(folder.typein("b.szx --headless").err, "");
    with_byte(&folder, "a.z80", 34, 5);
    folder.typein("a.z80 --headless").gives(0, &["fine", "Interface 1"]);
}

#[test]
fn a_snapshot_that_was_taken_in_tr_dos_asks_for_its_rom() {
    let folder = with_snapshots("128");
    with_byte(&folder, "a.sna", 49_182, 1);
    folder.typein("a.sna --headless").gives(2, &["the TR-DOS ROM is needed"]);
}

#[test]
fn a_tape_that_cannot_be_read_does_not_cost_the_snapshot() {
    let folder = with_snapshots("48");
    for (flags, cause) in [(1, "cut short"), (3, "damaged"), (0, "only the name")] {
        let tape = block(b"TAPE", &[&[0, 0, flags, 0], &[0; 24], b"Compressed Square Wave\x1A"]);
        folder.write("b.szx", [folder.read("a.szx"), tape].concat());
        folder.typein("b.szx --headless").gives(0, &["fine", "its tape is left out", cause]);
    }
}

#[test]
fn a_and_f_are_exchanged_in_files_from_old_libspectrum() {
    let folder = with_snapshots("48");
    let mut file = folder.read("a.szx");
    let at = 8 + file.windows(4).position(|it| it == b"Z80R").unwrap();
    file[at..][..10].copy_from_slice(&[1, 2, 0, 0, 0, 0, 0, 0, 3, 4]);
    for (version, registers) in [
        ("0.4.1", ["AF  0102", "AF' 0304"]),
        ("0.5.0.1", ["AF  0102", "AF' 0304"]),
        ("0.5.1", ["AF  0201", "AF' 0403"]),
        ("1.0.0", ["AF  0201", "AF' 0403"]),
    ] {
        let text = format!("gcrypt: 1\nlibspectrum: {version}\nuname: Linux");
        folder
            .write("b.szx", [file.clone(), block(b"CRTR", &[&[0; 36], text.as_bytes()])].concat());
        folder.typein("info b.szx").gives(0, &registers);
    }
}

#[test]
fn only_two_bits_of_an_snas_interrupt_mode_count() {
    let folder = with_snapshots("48");
    with_byte(&folder, "a.sna", 25, 0x41);
    folder.typein("a.sna --headless").gives(0, &["fine"]);
}

#[test]
fn each_thing_that_a_snapshot_leaves_out_is_named() {
    let listing = "# code: a.bin 40000\n10 OUT 65533,8: OUT 49149,15";
    let folder = Folder::with(&[("a.bas", listing), ("a.bin", "x")]);
    let parts = ["a mouse", "the tape", "a Kempston", "issue 2", "AY chip", "which machine"];
    for (format, count) in [("szx", 0), ("z80", 2), ("sna", 6)] {
        let options = "--mouse --issue2 --machine pentagon --joystick kempston";
        let ran = folder.typein(&format!("a.bas --headless {options} --save a.{format}"));
        let err = ran.gives(0, &parts[..count]).err;
        assert_eq!(err.matches("cannot hold").count(), count, "{err}");
    }
}
