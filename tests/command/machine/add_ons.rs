//! ULAplus and TurboSound: who gets them, and what sees them.

use crate::common::Folder;

/// Entry 0 is the ink of colour 0, entry 15 the paper of colour 7, and entry 10 the border of colour 2.
const PALETTE: &str = "10 FOR i=1 TO 4: READ r,v: OUT 48955,r: OUT 65339,v: NEXT i
20 DATA 0,28,15,1,10,72,64,1
30 BORDER 2: PRINT \"\\::\"
";

/// Channel A of each chip, with periods of 252 and 168.
const DUET: &str = "# machine: 128
10 OUT 65533,254: LET p=168: GO SUB 30: OUT 65533,255: LET p=252: GO SUB 30: PAUSE 0
30 OUT 65533,0: OUT 49149,p: OUT 65533,7: OUT 49149,62: OUT 65533,8: OUT 49149,15: RETURN
";

/// The border, the top left of the paper, and its middle.
fn colours(folder: &Folder, name: &str) -> [[u8; 3]; 3] {
    let file = std::io::Cursor::new(folder.read(name));
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut rgb = vec![0; 320 * 240 * 3];
    reader.next_frame(&mut rgb).unwrap();
    [0, 24 * 320 + 32, 120 * 320 + 160].map(|at| rgb.as_chunks().0[at])
}

/// By the specification's rule for widening three bits to eight.
const PALETTES_COLOURS: [[u8; 3]; 3] = [[0x49, 0x49, 0], [0xFF, 0, 0], [0, 0, 0x6D]];

#[test]
fn a_program_that_turns_the_palette_on_gets_it_in_every_kind_of_picture() {
    let folder = Folder::with(&[("a.bas", PALETTE)]);
    folder
        .typein("a.bas --headless --screenshot a.png --gif a.gif --save a.szx")
        .gives(0, &["ULAplus is attached"]);
    assert_eq!(colours(&folder, "a.png"), PALETTES_COLOURS);
    let gif = folder.read("a.gif");
    assert!(gif.windows(6).any(|it| it == [0, 0, 0x6D, 0, 0, 0xB6]), "entries 1 and 2");

    folder
        .typein("a.szx --headless --screenshot a.scr --save a.z80")
        .gives(0, &["cannot hold ULAplus"]);
    assert_eq!(folder.read("a.scr").len(), 6976);
    folder.typein("a.szx --headless --screenshot resumed.png").gives(0, &[]);
    assert_eq!(colours(&folder, "resumed.png"), PALETTES_COLOURS);
    folder.typein("convert a.scr shown.png").gives(0, &[]);
    assert_eq!(colours(&folder, "shown.png")[1..], PALETTES_COLOURS[1..]);
}

#[test]
fn a_script_sees_one_step_of_one_colour() {
    let script = "load \"a.bas\"\ntest \"colours\"\nwait idle\nexpect screen \"a.png\"\n";
    let folder = Folder::with(&[("a.bas", PALETTE), ("a.zxt", script)]);
    folder.typein("test a.zxt --update").gives(0, &[]);
    folder.typein("test a.zxt").gives(0, &["1 passed"]);
    folder.write("a.bas", PALETTE.replace("0,28,", "0,24,"));
    folder.typein("test a.zxt").gives(1, &["the first difference is at 0,0"]);
}

#[test]
fn a_program_that_probes_gets_the_plain_machine_and_is_told_the_option() {
    let ulaplus = "10 OUT 48955,64: OUT 65339,1: PRINT IN 65339=1";
    let turbosound = "# machine: 128
        10 OUT 65533,255: OUT 65533,0: OUT 49149,1: OUT 65533,254: OUT 65533,0: OUT 49149,2
        20 OUT 65533,255: OUT 65533,0: PRINT IN 65533=1";
    for (text, option) in [(ulaplus, "--ulaplus"), (turbosound, "--turbosound")] {
        let folder = Folder::with(&[("a.bas", text)]);
        assert_eq!(folder.typein("a.bas --headless").gives(0, &[option]).lines()[0], "0");
        let attached = folder.typein(&format!("a.bas --headless {option}")).gives(0, &[]);
        assert_eq!((attached.lines()[0], &*attached.err), ("1", ""));
    }
}

#[test]
fn a_listing_can_refuse_an_add_on() {
    let folder = Folder::with(&[("a.bas", &format!("# ulaplus: off\n{PALETTE}"))]);
    assert_eq!(folder.typein("a.bas --headless --screenshot a.png").gives(0, &[]).err, "");
    assert_eq!(colours(&folder, "a.png"), [[0xD7, 0, 0], [0; 3], [0xD7; 3]]);
}

#[test]
fn music_for_two_chips_gets_both_and_a_snapshot_keeps_them() {
    let tones = "wait 20 frames\nexpect beep 440hz\nexpect beep 660hz\n";
    let scripts = ["a.bas", "a.szx"].map(|it| format!("load \"{it}\"\ntest \"duet\"\n{tones}"));
    let folder = Folder::with(&[("a.bas", DUET), ("a.zxt", &scripts[0]), ("b.zxt", &scripts[1])]);
    folder.typein("a.bas --headless --save a.szx").gives(0, &["TurboSound is attached"]);
    folder.typein("test a.zxt b.zxt").gives(0, &["2 passed"]);
}

#[test]
fn a_48k_program_is_told_of_the_128k_only_if_it_has_one_chip() {
    let duet = DUET.replace("# machine: 128", "");
    let single = "10 OUT 65533,8: OUT 49149,15: PAUSE 0";
    let folder = Folder::with(&[("a.bas", &duet), ("b.bas", single)]);
    let ran = folder.typein("a.bas --headless --frames 300").gives(0, &["TurboSound is attached"]);
    assert!(!ran.err.contains("128K"), "{}", ran.err);
    folder.typein("b.bas --headless --frames 300").gives(0, &["features of the 128K"]);
}
