//! The models, their ROMs, and how one is chosen, through the command.

use crate::common::{Folder, in_repository};

/// It prints 1 on a machine with 128 BASIC's ROM, and 0 on a 48K.
const WHICH: &str = "PRINT \"128K: \";PEEK 14446<>255";

fn with_tape(listing: &str) -> Folder {
    let folder = Folder::with(&[("a.bas", listing)]);
    folder.typein("convert a.bas a.tap --autostart").gives(0, &[]);
    folder
}

/// A folder whose data folder has the ROMs that TYPEIN_ROMS names.
fn with_roms(files: &[(&str, &str)]) -> Folder {
    let (folder, roms) = (Folder::with(files), std::env::var("TYPEIN_ROMS").expect("TYPEIN_ROMS"));
    folder.run(&["roms", "add", &roms]).gives(0, &["kept as"]);
    folder
}

const WHOLE_LIFE: &str = r#"
load "a.bas"
test "runs"
  command "7"
  expect var n = 7
  expect text "hello 49"
  expect var a$ = "AB"
  keys "x"
  expect report "6 Number too big, 50:2"
"#;
const ASKS_SAVES_AND_FAILS: &str = "10 INPUT n: PRINT \"hello \";n*n
20 POKE 30000,65: POKE 30001,66: SAVE \"x\" CODE 30000,2
30 LOAD \"x\" CODE 30010: LET a$=CHR$ PEEK 30010+CHR$ PEEK 30011
40 LPRINT \"paper\": BEEP .1,0: PAUSE 0
50 CLS: PRINT 1/0";

/// Typing, reports, variables, SAVE, LOAD, scripts, coverage, traces and each snapshot format.
fn works_as_a_48k_does(folder: &Folder, model: &str) {
    folder.write("a.bas", format!("# machine: {model}\n{ASKS_SAVES_AND_FAILS}"));
    folder.write("a.zxt", WHOLE_LIFE);
    folder.typein("test a.zxt --coverage a.lcov").gives(0, &["1 passed"]);
    assert!(folder.text("a.lcov").contains("LH:5"), "{model}");
    folder.typein("a.bas --headless --keys 7{ENTER}xx --trace --transcript t.txt --printer p.txt --tape-out o.tap")
        .gives(1, &["6 Number too big, 50:2", "LET a$="]);
    assert!(
        folder.text("t.txt").contains("hello 49") && folder.text("p.txt") == "paper\n",
        "{model}"
    );
    for format in ["szx", "z80"] {
        folder.typein(&format!("a.bas --headless --save s.{format}")).gives(0, &[]);
        folder
            .typein(&format!("s.{format} --headless --keys 3{{ENTER}} --until hello"))
            .gives(0, &["hello"]);
    }
    assert!(!folder.read("s.szx").windows(4).any(|tag| tag == b"ROM\0"));
    folder.write("b.bas", "10 PRINT \"from tape\"");
    folder.typein(&format!("convert b.bas b.tzx --machine {model}")).gives(0, &[]);
    for speed in ["", " --no-fast-load"] {
        folder.typein(&format!("b.tzx --headless{speed}")).gives(0, &["from tape", "0 OK, 10:1"]);
    }
    folder.write("c.bas", "10 PRINT (1");
    folder.typein(&format!("check c.bas --machine {model}")).gives(2, &["c.bas:1:12"]);
}

#[test]
fn the_models_that_need_no_rom_work() {
    for model in ["16", "pentagon", "tc2048"] {
        works_as_a_48k_does(&Folder::with(&[]), model);
    }
    let folder = Folder::with(&[("a.bas", "10 PRINT PEEK 23732+256*PEEK 23733")]);
    folder.typein("a.bas --headless --machine 16").gives(0, &["32767"]);
    folder.write("big.bas", format!("10 REM {0}\n20 REM {0}", "x".repeat(5000)));
    folder.typein("check big.bas --machine 16").gives(2, &["room for 8704"]);
}

#[test]
#[ignore = "needs the +2's and +3's ROMs in TYPEIN_ROMS"]
fn amstrads_models_work() {
    let folder =
        with_roms(&[("play.bas", "10 PLAY \"c\": PLAY \"?\""), ("hi.bas", "10 PRINT \"hi\"")]);
    for model in ["+2", "+2a", "+3"] {
        works_as_a_48k_does(&folder, model);
        folder
            .typein(&format!("play.bas --headless --machine {model}"))
            .gives(1, &["k Invalid note name, 10:2"]);
        folder
            .typein(&format!("hi.bas --headless --usr0 --machine {model}"))
            .gives(0, &["0 OK, 10:1"]);
        let keys = "{CAPS+6}{CAPS+6}{CAPS+6}{ENTER}";
        folder
            .typein(&format!("--prompt --headless --machine {model} --keys {keys}"))
            .gives(0, &["1982"]);
    }
    folder.typein("--prompt --headless --machine +3").gives(0, &["Drives A: and M:"]);
    folder.typein("roms").gives(0, &["+2        found in", "+3        found in"]);

    let other = Folder::with(&[]);
    let part = |page| folder.read(&format!("data/typein/roms/plus3-{page}.rom"));
    other.write("joined", [0, 1, 2, 3].map(part).concat());
    other.typein("--prompt --headless --rom joined").gives(0, &["+3 BASIC"]);
    other.typein("roms add joined").gives(0, &["plus3-0.rom", "plus3-3.rom"]);
}

#[test]
#[ignore = "needs the TS 2068's ROMs in TYPEIN_ROMS"]
fn the_real_2068_has_its_own_basic() {
    let listing = "10 ON ERR GO TO 30
20 PRINT 1/0
30 ON ERR RESET: SOUND 8,15;7,62: PRINT STICK (1,1);\" \";FREE>38000;\" \";1/2-.5;\"{|}\"
40 DELETE 20,20: LIST 30";
    let folder = with_roms(&[("t.bas", listing)]);
    works_as_a_48k_does(&folder, "ts2068");
    folder.write("d.bas", "1 ON ERR GO TO 2\n2 DELETE 1,1");
    folder.typein("renumber d.bas").gives(2, &["DELETE names a range"]);
    folder.write("d.bas", "# allow: computed-line\n1 ON ERR GO TO 2\n2 DELETE 1,1");
    folder.typein("renumber d.bas").gives(0, &["10 ON ERR GO TO 20"]);
    let shown = ["0 1 0{ STICK }", "ON ERR RESET", "TS 2068"];
    folder.typein("t.bas --headless --transcript t.txt").gives(0, &shown);
    assert!(folder.text("t.txt").starts_with("0 1 0{ STICK }\n"));
    folder.typein("convert t.bas t.tap --autostart").gives(0, &["--machine ts2068"]);
    folder.typein("t.tap --headless").gives(0, &shown);
    folder.typein("convert t.tap back.bas").gives(0, &[]);
    assert!(folder.text("back.bas").contains("# machine: ts2068\n  10 ON ERR GO TO 30\n"));
    folder.write("t.bas", format!("# allow: computed-line\n{listing}"));
    folder.typein("renumber t.bas --start 100").gives(0, &["100 ON ERR GO TO 120"]);
    folder.write("f.bas", "10 PRINT FREE");
    folder.typein("f.bas --headless").gives(0, &["386"]);
}

#[test]
#[ignore = "needs the TS 2068's ROMs in TYPEIN_ROMS"]
fn the_real_2068_plays_frickes_game_with_no_correction() {
    let folder = with_roms(&[]);
    for fix in ["", " --rom-fix none"] {
        let ran = folder.typein(&format!(
            "--machine ts2068{fix} --headless --keys 1q2s3c1q2a --screenshot a.scr --screenshot a.txt"
        ));
        assert_eq!(ran.gives(0, &[]).err, "");
        let expected = std::fs::read(in_repository("programs/screens/moves.left.scr")).unwrap();
        // Its ROM draws `m` and `w` wider, and the help under the board has four of those.
        let text = folder.text("a.txt");
        let letter_at = |at: usize| {
            let row = text.lines().nth(at / 2048 * 8 + at % 256 / 32)?;
            row.chars().nth(at % 32).filter(|_| at < 6144)
        };
        for (at, (ours, theirs)) in folder.read("a.scr").into_iter().zip(expected).enumerate() {
            assert!(ours == theirs || matches!(letter_at(at), Some('m' | 'w')), "byte {at}");
        }
    }
}

#[test]
fn a_missing_rom_is_asked_for_but_snapshots_can_still_be_read() {
    let folder = Folder::with(&[("a.bas", "10 PRINT \"hi\""), ("junk.rom", &"x".repeat(0x4000))]);
    let asked = ["tc2068-0.rom, tc2068-1.rom", "Fuse", "typein roms add"];
    folder.typein("a.bas --headless --machine ts2068").gives(2, &asked);
    folder.typein("check a.bas --machine +3").gives(2, &["plus3-0.rom", "spectrum-roms"]);
    folder.typein("roms").gives(0, &["pentagon  built in", "+2        missing plus2-0.rom"]);
    folder.typein("roms add junk.rom").gives(2, &["junk.rom", "checksum"]);
    folder.write("t.bas", "10 ON ERR GO TO 20\n20 PRINT STICK (1,1)");
    folder.typein("t.bas --headless").gives(2, &[&asked[..], &["STICK is the TS 2068's"]].concat());

    let renumbered = |options: &str, hardware: u8| {
        folder.typein(&format!("a.bas --headless --frames 0 --save s.z80 {options}")).gives(0, &[]);
        let mut file = folder.read("s.z80");
        file[34] = hardware;
        folder.write("s.z80", file);
    };
    // The +2 in 48 BASIC, and then in 128 BASIC.
    renumbered("--usr0", 12);
    folder.typein("s.z80 --headless").gives(0, &["hi", "stands in"]);
    renumbered("--machine 128", 12);
    folder.typein("s.z80 --headless").gives(2, &["plus2-0.rom", "typein roms add"]);
    for (options, hardware, name) in
        [("--usr0", 7, "+3"), ("--issue2", 128, "TS 2068"), ("--usr0", 10, "Scorpion")]
    {
        renumbered(options, hardware);
        folder.typein("s.z80 --headless").gives(2, &[name]);
        folder.typein("info s.z80").gives(0, &[name]);
        folder.typein("convert s.z80 -").gives(0, &["10 PRINT \"hi\""]);
        for result in ["s.szx", "s.png", "s.tap"] {
            folder.typein(&format!("convert s.z80 {result}")).gives(0, &[]);
        }
    }
}

#[test]
fn keywords_choose_the_128k_unless_the_program_works_without_them() {
    let folder = with_tape(&format!("10 PAUSE 0: PLAY \"c\": {WHICH}"));
    for file in ["a.bas", "a.tap"] {
        folder
            .typein(&format!("{file} --headless --keys x"))
            .gives(0, &["128K: 1", "line 10 has PLAY"]);
    }
    folder.typein("check a.bas --strict").gives(0, &["128K"]);
    folder.typein("a.tap --headless --keys x --machine 48").gives(1, &["C Nonsense"]);
    for guarded in [
        "10 PAUSE 0: IF 0 THEN PLAY \"c\"\n20 ",
        "10 PAUSE 0: IF PEEK 14446=255 THEN GO TO 30\n20 PLAY \"c\"\n30 ",
    ] {
        let ran = with_tape(&format!("{guarded}{WHICH}")).typein("a.tap --headless --keys x");
        assert_eq!(ran.gives(0, &["128K: 0"]).err, "");
    }
    let late = with_tape("10 PAUSE 0: IF 1 THEN PLAY \"c\"");
    late.typein("a.tap --headless --keys x").gives(1, &["C Nonsense", "--machine 128"]);
}

#[test]
fn ports_choose_the_128k_only_if_a_48k_fails() {
    for page in ["OUT 32765,", "POKE 23388,"] {
        let (one, three) = (format!("{page}17"), format!("{page}19"));
        let listing = format!(
            "# code: one.bin 50000\n# code: two.bin 50000
        10 CLEAR 40000: {one}: LOAD \"\" CODE: {three}: LOAD \"\" CODE
        20 LET b=PEEK 50000: {one}: PRINT CHR$ PEEK 50000;CHR$ b"
        );
        let folder = Folder::with(&[("a.bas", &listing), ("one.bin", "p"), ("two.bin", "q")]);
        folder.typein("convert a.bas a.tap --autostart").gives(0, &[]);
        for file in ["a.bas", "a.tap"] {
            folder.typein(&format!("{file} --headless")).gives(0, &["pq", "between its loads"]);
        }
    }
    let needs_ay = "10 OUT 65533,8: OUT 49149,15: IF IN 65533<>15 THEN RETURN\n20 ";
    with_tape(&format!("{needs_ay}{WHICH}"))
        .typein("a.tap --headless")
        .gives(0, &["128K: 1", "fails on a 48K"]);
    with_tape("10 OUT 65533,8: RETURN").typein("a.tap --headless").gives(1, &["7 RETURN"]);

    for (port, option) in
        [("65533,8", "--machine 128"), ("255,6", "--machine tc2048"), ("245,8", "--machine ts2068")]
    {
        let folder = with_tape(&format!("10 FOR i=1 TO 9: OUT {port}: PAUSE 1: NEXT i: {WHICH}"));
        assert_eq!(
            folder.typein("a.tap --headless").gives(0, &["128K: 0", option]).err.lines().count(),
            1
        );
        assert_eq!(folder.typein("a.tap --headless --machine 48").err, "");
    }
}

#[test]
fn a_tzx_keeps_its_machine_and_a_tap_says_that_it_does_not() {
    let folder = Folder::with(&[("a.bas", &format!("# machine: 128\n10 {WHICH}"))]);
    assert_eq!(folder.typein("convert a.bas a.tzx --autostart").err, "");
    folder.typein("a.tzx --headless").gives(0, &["128K: 1"]);
    folder.typein("convert a.tzx a.tap").gives(0, &["cannot say", "--machine 128"]);
    folder.typein("convert a.tzx -").gives(0, &["# machine: 128"]);
}

#[test]
fn usr_0_mode_pages_and_leaves_the_printer_buffer_free() {
    let listing = "10 CLEAR 40000: FOR a=23296 TO 23551: POKE a,0: NEXT a
        20 POKE 50000,5: OUT 32765,17: POKE 50000,6: OUT 32765,16: PRINT \"kept \";PEEK 50000";
    let script = "load \"a.bas\"\nusr0 on\ntest \"t\"\n  expect text \"kept 5\"";
    let folder = Folder::with(&[("a.bas", listing), ("a.zxt", script)]);
    folder.typein("a.bas --headless --usr0").gives(0, &["kept 5"]);
    folder.typein("test a.zxt").gives(0, &[]);
    folder.typein("a.bas --headless --usr0 --machine 48").gives(2, &["USR 0"]);
}

#[test]
fn high_resolution_reaches_text_pictures_and_expected_screens() {
    let listing = "# machine: tc2048
        10 PRINT \"Hl\": FOR y=0 TO 7: POKE 24576+256*y,PEEK (15360+8*CODE \"e\"+y): NEXT y
        20 OUT 255,6: PAUSE 0";
    let script = "load \"a.bas\"\ntest \"t\"\n  expect screen \"a.png\"\n  expect screen \"a.scr\"\n  expect screen \"a.txt\"";
    let folder = Folder::with(&[("a.bas", listing), ("a.zxt", script)]);
    folder
        .typein(
            "a.bas --headless --screenshot a.png --screenshot a.scr --screenshot a.txt --gif a.gif",
        )
        .gives(0, &["Hel"]);
    assert_eq!(folder.read("a.png")[16..24], [0, 0, 2, 128, 0, 0, 1, 224]);
    assert_eq!(folder.read("a.gif")[6..10], [128, 2, 224, 1]);
    assert_eq!(folder.read("a.scr").len(), 12_289);
    folder.typein("test a.zxt").gives(0, &[]);
    folder.typein("a.scr --headless").gives(0, &["Hel"]);
    folder.typein("convert a.scr b.png").gives(0, &[]);
    assert_eq!(folder.read("a.png"), folder.read("b.png"));
    folder.write("a.bas", folder.text("a.bas").replace("\"e\"", "\"a\""));
    folder.typein("test a.zxt").gives(1, &["first difference is at 0,0"]);
}

#[test]
fn a_cartridge_is_known_by_its_content_and_kept_in_a_szx() {
    let folder = Folder::with(&[]);
    let cartridge = [&[0, 0, 0, 0, 0, 2, 1, 0, 0][..], &[77; 0x2000]].concat();
    folder.write("game", &cartridge);
    folder.typein("info game").gives(0, &["DOCK 8000-9FFF: ROM", "DOCK A000-BFFF: RAM"]);
    folder.typein("game --headless").gives(2, &["tc2068-0.rom"]);
    folder.typein("game --headless --machine 48").gives(2, &["no slot"]);
    folder.write("cut.dck", &cartridge[..5000]);
    folder.typein("info cut.dck").gives(2, &["cut.dck", "offset 0", "cut short"]);

    // LD A,10; OUT (F4),A; LD A,(8000); LD (4000),A; DI; HALT.
    let mut rom = vec![0x3E, 0x10, 0xD3, 0xF4, 0x3A, 0, 0x80, 0x32, 0, 0x40, 0xF3, 0x76];
    rom.resize(0x6000, 0);
    folder.write("own.rom", rom);
    folder.typein("game --headless --rom own.rom --frames 0 --save a.szx").gives(0, &[]);
    folder
        .typein("a.szx --headless --frames 2 --screenshot a.scr --save a.z80")
        .gives(0, &["cannot hold the cartridge"]);
    assert_eq!(folder.read("a.scr")[0], 77);
}

#[test]
fn a_2068_program_can_be_listed_without_its_rom_but_not_read_back() {
    // The bytes are 10 PRINT FREE.
    let folder = Folder::with(&[("a.bas", "# dialect: typein\n# bytes: 00 0A 03 00 F5 7E 0D\n")]);
    folder.typein("convert a.bas a.tap").gives(0, &[]);
    folder.typein("convert a.tap b.bas").gives(0, &[]);
    assert!(folder.text("b.bas").contains("# machine: ts2068\n  10 \\{raw}PRINT FREE"));
    folder.typein("check b.bas").gives(2, &["the TS 2068's ROMs are needed"]);
}

#[test]
fn a_sinclair_joystick_does_not_hide_the_tc2048s_own() {
    let folder = Folder::with(&[("a.bas", "10 PRINT \"=\";IN 30;\"=\"")]);
    folder.typein("a.bas --headless --machine tc2048 --joystick sinclair2").gives(0, &["=0="]);
}
