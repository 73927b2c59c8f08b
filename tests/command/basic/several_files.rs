use std::fs;

use crate::common::Folder;

const MAIN: &str = "# screen: title.png
# code: lib/add.bin 0x7530
# autostart: @start
PRINT \"skipped\"
@start: CLEAR 29999: LOAD \"\" SCREEN$: LET a=ATTR (20,2): LOAD \"\" CODE: CLS
GO SUB @show: STOP
# include: lib/show.bas
";
const SHOW: &str =
    "# include: twice.bas\n# include: twice.bas\n@show: PRINT a;\" \";USR 30000\nGO TO @back\n";

fn project() -> Folder {
    let folder = Folder::with(&[
        ("main.bas", MAIN),
        ("draw.bas", "10 PRINT AT 20,2; PAPER 2; INK 6; BRIGHT 1;\"A\": PAUSE 0"),
    ]);
    fs::create_dir(folder.path("lib")).unwrap();
    folder.write("lib/show.bas", SHOW);
    folder.write("lib/twice.bas", "@back: RETURN");
    // LD BC,1234: RET
    folder.write("lib/add.bin", [0x01, 0xD2, 0x04, 0xC9]);
    folder.typein("--headless draw.bas --screenshot title.png").gives(0, &[]);
    folder
}

#[test]
fn the_files_of_a_listing_run_and_make_one_tape() {
    let folder = project();
    folder.typein("convert main.bas main.tap").gives(0, &[]);
    folder
        .typein("info main.tap")
        .gives(0, &["LINE 12", "\"title\" SCREEN$", "\"add\" CODE 30000,4"]);
    for program in ["main.bas", "main.tap", "main.bas --machine 128"] {
        let ran = folder.typein(&format!("--headless {program}")).gives(0, &[]);
        assert_eq!(ran.lines()[0], "86 1234", "{program}");
    }
    folder.typein("check --strict main.bas").gives(0, &[]);
    folder.typein("convert main.bas flat.bas").gives(0, &[]);
    folder.typein("--headless flat.bas").gives(0, &["86 1234"]);
}

#[test]
fn coverage_is_by_file() {
    let folder = project();
    folder.write("a.zxt", "load \"main.bas\"\ntest \"it\"\n");
    let show = format!("lib{}show.bas", std::path::MAIN_SEPARATOR);
    folder
        .typein("test --coverage c")
        .gives(0, &["never run: main.bas:4:", &format!("{show}: 2 of 2")]);
    assert!(folder.text("c").contains(&format!("SF:{show}\nDA:3,1\nDA:4,1\n")));
}

#[test]
fn a_fault_is_shown_in_its_own_file() {
    let folder = project();
    let cases = [
        ("@back: RETURN\nPRNT 1", 2, "lib/twice.bas:2:2"),
        ("\n@back: PRINT 1/0", 1, "lib/twice.bas:2:8"),
        ("# include: show.bas", 2, "cycle: lib/show.bas -> lib/twice.bas -> lib/show.bas"),
        ("# include: gone.bas", 2, "gone.bas is missing"),
        ("# include: ../../x.bas", 2, "outside the listing's folder"),
        ("# code: /x.bin 30000", 2, "outside the listing's folder"),
        ("# code: add.bin 65534", 2, "4 bytes do not fit"),
        ("# screen: add.bin", 2, "neither a PNG nor a screen"),
        ("# screen: the title\n# code: Jo 1984\n# include: sound\n@back: RETURN", 0, "86 1234"),
    ];
    for (text, status, message) in cases {
        folder.write("lib/twice.bas", text);
        folder.typein("--headless main.bas").gives(status, &[message]);
    }
}

#[cfg(unix)]
#[test]
fn a_link_cannot_lead_out_of_the_folder() {
    let folder = project();
    std::os::unix::fs::symlink("../draw.bas", folder.path("lib/link.bas")).unwrap();
    folder.write("lib/a.bas", "# include: link.bas\n20 STOP");
    folder.typein("check lib/a.bas").gives(2, &["leads outside"]);
}

#[test]
fn no_output_replaces_one_of_a_listings_files() {
    let folder = project();
    folder.write("a.zxt", "load \"main.bas\"\ntest \"it\"\nscreenshot \"title.png\"");
    for command in
        ["convert main.bas lib/show.bas", "--headless main.bas --screenshot title.png", "test"]
    {
        folder.typein(command).gives(2, &["would be lost"]);
    }
}

#[test]
fn a_load_finds_files_by_name_in_any_order() {
    let program = "10 GO TO 30\n20 LOAD \"one\" CODE 40000: PRINT PEEK 40000;PEEK 50000: STOP\n30 LOAD \"two\"CODE: GO TO 20";
    let folder = Folder::with(&[("a.bas", program)]);
    folder.write("one", [7]);
    folder.write("two.bsc", b"\x03two       \x01\x00\x50\xC3\x00\x80\x09");
    folder.typein("--headless a.bas").gives(0, &["79"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs bash")]
fn screens_and_bytes_go_on_a_tape_and_come_off() {
    let folder = project();
    folder.typein("convert lib/add.bin a.tzx --code 40000 --name sum").gives(0, &[]);
    folder.typein("convert a.tzx back.bin").gives(0, &["\"sum\" CODE 40000,4"]);
    assert_eq!(folder.read("back.bin"), folder.read("lib/add.bin"));
    folder.shell("typein convert title.png t.tap && typein convert t.tap back.png").gives(0, &[]);
    assert!(folder.read("back.png") == folder.read("title.png"));
    folder.typein("convert a.tzx back.bin --file 2").gives(2, &["no CODE file number 2"]);
}

#[test]
fn code_comes_from_an_assemblers_tape_and_never_from_its_source() {
    let folder =
        Folder::with(&[("loader.bas", "10 STOP"), ("m.z80", " org 40000\n ld bc,42\n ret")]);
    folder.write("m.bin", [42]);
    for command in ["loader.bas loader.tap", "m.bin m.tap --code 40000", "m.bin n.tap --code 40001"]
    {
        folder.typein(&format!("convert {command}")).gives(0, &[]);
    }
    folder
        .write("all.tap", ["loader.tap", "m.tap", "n.tap"].map(|name| folder.read(name)).concat());
    let load = "LOAD \"\" CODE: ";
    for (directive, loads, status, text) in [
        ("m.tap", 1, 0, "=42,0"),
        ("m.tap 40001", 1, 0, "=0,42"),
        ("all.tap", 2, 0, "=42,42"),
        ("all.tap 40000", 2, 2, "several CODE files"),
        ("loader.tap 40000", 1, 2, "not a tape with a CODE file"),
        ("m.z80 40000", 1, 2, "assembly source"),
    ] {
        let program = format!(
            "10 CLEAR 39999: {}PRINT \"=\";PEEK 40000;\",\";PEEK 40001",
            load.repeat(loads)
        );
        folder.write("a.bas", format!("# code: {directive}\n{program}"));
        folder.typein("--headless a.bas").gives(status, &[text]);
    }
}

#[test]
fn check_warns_of_a_block_that_cannot_work() {
    let folder = Folder::with(&[("m.bin", &"x".repeat(100))]);
    for (blocks, program, warning) in [
        (&["m.bin"][..], "LOAD \"\" CODE", "address"),
        (&["gone.bin"], "CLS", "address"),
        (&["m.bin 40000"], "CLS", "never loaded"),
        (&["m.bin 40000"], "LOAD \"other\" CODE", "never loaded"),
        (&["m.bin 40000", "m.bin 50000"], "LOAD \"\" CODE", "a.bas:2:1"),
        (&["m.bin 40000", "m.bin 50000"], "FOR i=1 TO 2: LOAD \"\" CODE: NEXT i", ""),
        (&["m.bin 65300"], "LOAD \"\" CODE", "CLEAR 65299"),
        (&["m.bin 65300"], "CLEAR 65299: LOAD \"m\" CODE", ""),
        (&["m.bin 40000"], "CLEAR 40050: LOAD \"\" CODE", "stack"),
        (&["m.bin 40000"], "CLEAR 40050: LOAD \"\" CODE 50000", ""),
    ] {
        let directives: String = blocks.iter().map(|it| format!("# code: {it}\n")).collect();
        folder.write("a.bas", format!("{directives}10 {program}"));
        folder
            .typein("check --strict a.bas")
            .gives(if warning.is_empty() { 0 } else { 2 }, &[warning]);
        // The ROM says which blocks land on the stack: a LOAD of one never comes back.
        if program.contains("\"\" CODE") && !warning.contains("address") {
            let ends = folder.typein("--headless a.bas --timeout 20").out.contains("0 OK, 10");
            assert_eq!(ends, !["stack", "CLEAR 65299"].contains(&warning), "{program}");
        }
        folder.write("a.bas", format!("# allow: block\n{directives}10 {program}"));
        folder.typein("check --strict a.bas").gives(0, &[]);
    }
}
