//! Making disks and looking inside them, with no ROM.

use serde_json::Value;

use super::tapes::zipped;
use crate::common::Folder;

const GAME: &str = "# screen: title.scr\n# code: sprites.bin 40000\n\
    10 CLEAR 39999: LOAD \"\" SCREEN$: LOAD \"\" CODE\n20 PRINT PEEK 40000;\" \";PEEK 59999: GO TO 99";

fn sprites() -> Vec<u8> {
    (0..20_000_u32).map(|it| (7 + it * it / 256) as u8).collect()
}

fn with_game() -> Folder {
    let folder = Folder::with(&[("game.bas", GAME)]);
    folder.write("title.scr", [[0xF0; 6144].as_slice(), &[0x38; 768]].concat());
    folder.write("sprites.bin", sprites());
    for ending in ["dsk", "trd", "scl"] {
        folder
            .typein(&format!("convert game.bas game.{ending}"))
            .gives(0, &["2 of its LOADs are changed"]);
    }
    folder
}

#[test]
fn a_listing_and_its_files_go_onto_a_disk_and_come_off_again() {
    let folder = with_game();
    for (ending, start, load) in [
        ("dsk", "DISK", "LOAD \"SPRITES\"CODE"),
        ("trd", "boot", "15619"),
        ("scl", "boot", "15619"),
    ] {
        let disk = folder.read(&format!("game.{ending}"));
        folder.write("plain", &disk);
        folder.write("packed", zipped(&[("notes.txt", b"10 PRINT 1"), ("a", &disk)]));
        for name in ["plain", "packed"] {
            folder.typein(&format!("info {name}")).gives(
                0,
                &[&format!("Program \"{start}\" LINE 10"), "SCREEN$", "CODE 40000,20000"],
            );
            folder.typein(&format!("check {name}")).gives(0, &[&format!("/{start}"), "in line 20"]);
        }
        assert!(
            folder.typein("convert plain -").gives(0, &[]).out.replace("\" ", "\"").contains(load)
        );
        folder.typein_each(&["convert plain a.scr", "convert plain a.bin"]).gives(0, &[]);
        assert_eq!(folder.read("a.scr"), folder.read("title.scr"));
        assert_eq!(folder.read("a.bin"), sprites());
    }
}

#[test]
fn a_load_that_would_find_nothing_on_a_disk_is_refused() {
    let folder = with_game();
    folder.write(
        "a.bas",
        "# code: sprites.bin 30000\n# screen: title.scr\n10 FOR i=1 TO 2: LOAD \"\" CODE: NEXT i",
    );
    folder.typein("convert a.bas a.trd").gives(2, &["\"title\"", "line 10"]);
    folder.write("a.bas", "# code: sprites.bin 30000\n".repeat(9));
    folder.write("a.bas", folder.text("a.bas") + "10 STOP");
    folder.typein("convert a.bas a.dsk").gives(2, &["173K"]);
}

#[test]
fn a_damaged_image_gets_its_track_and_sector() {
    let folder = with_game();
    let mut weak = folder.read("game.dsk");
    // ST1 and ST2 of the second sector on track 3, which is numbered 6.
    weak[256 + 3 * 4864 + 24 + 8 + 4..][..2].fill(0x20);
    folder.write("weak.dsk", weak);
    folder.write("cut.dsk", &folder.read("game.dsk")[..256 + 2 * 4864 + 300]);
    folder.write("cut.trd", &folder.read("game.trd")[..4 * 4096 + 600]);
    folder.write("cut.scl", &folder.read("game.scl")[..9000]);
    folder.typein("check cut.dsk").gives(2, &["cut.dsk: track 2, sector 1: it is cut short"]);
    folder
        .typein("check cut.scl")
        .gives(2, &["\"sprites\": track 1, side 1, sector 3: it is cut short"]);
    folder
        .typein("check cut.trd")
        .gives(2, &["\"sprites\": track 2, side 0, sector 3: its data is missing"]);
    folder
        .typein("check weak.dsk")
        .gives(2, &["\"SPRITES\": track 3, sector 6: its checksum is wrong"]);
    folder.typein("convert weak.dsk a.scr").gives(0, &[]);
    folder.typein("convert weak.dsk a.bin").gives(1, &["not whole"]);
    assert!(sprites().starts_with(&folder.read("a.bin")));
}

#[test]
fn nothing_is_left_out_of_a_copy_in_silence() {
    let folder = with_game();
    assert_eq!(folder.typein("convert game.scl a.trd").gives(0, &[]).err, "");
    assert_eq!(folder.typein("convert a.trd a.scl").gives(0, &[]).err, "");
    assert_eq!(folder.read("a.scl"), folder.read("game.scl"));
    let mut hidden = folder.read("a.trd");
    hidden[100 * 4096] = 1;
    folder.write("a.trd", hidden);
    folder
        .typein("convert a.trd a.scl")
        .gives(0, &["track 50, side 0, sector 1: it has data that is in no file"]);
    folder.typein("convert game.dsk b.trd").gives(2, &["+3DOS disk"]);
    folder.write("timed.dsk", [&folder.read("game.dsk")[..], b"Offset-Info\r\n"].concat());
    folder.typein("convert timed.dsk b.dsk").gives(2, &["exact places of its sectors"]);
}

#[test]
fn a_disk_with_other_files_on_it_is_not_replaced_unasked() {
    let folder = with_game();
    folder.write("other.bas", "10 STOP");
    folder.typein("convert other.bas game.dsk").gives(2, &["would be lost", "--overwrite"]);
    folder.write("game.bas", GAME.replace("99", "20").replace("39920", "39999"));
    folder.typein("convert game.bas game.dsk").gives(0, &[]);
    folder.typein("convert other.bas game.dsk --overwrite").gives(0, &[]);
}

#[test]
fn tr_dos_commands_are_tokenized_and_judged() {
    let folder = Folder::with(&[("m.bin", "*")]);
    let check = |command: &str| {
        folder.write(
            "a.bas",
            format!("10 DIM a(3): LET n$=\"x\"\n20 RANDOMIZE USR 15619: REM : {command}"),
        );
        folder.typein("check a.bas --strict")
    };
    for command in [
        "LOAD n$+\"1\" CODE 3e4,a(1)",
        "save \"a\" line 10",
        "SAVE \"a\" DATA a()",
        "CAT",
        "CAT #3,\"b:\"",
        "*\"b:\"",
        "80",
        "ERASE \"a\" CODE",
        "ERASE \"a\" #",
        "NEW \"a\",\"b\" DATA",
        "COPY s \"a\"",
        "RUN \"a\" CODE",
        "OPEN #4,\"f\",W",
        "CLOSE #4",
        "PEEK \"a\" 30000,1",
        "POKE \"a\" CODE 30000,1",
        "MOVE",
        "FORMAT \"disk\"",
    ] {
        assert_eq!(check(command).gives(0, &[]).err, "", "{command}");
    }
    for (command, help) in [
        ("LAOD \"a\"", "one of its commands"),
        ("SAVE \"a\" CODE 1", "`SAVE \"name\" CODE n,n`"),
        ("ERASE 5", "`ERASE \"name\""),
        ("LOAD m$", "m$"),
        ("CAT: PRINT 1", "never runs"),
        ("LOAD \"a\" CODE: REM sprites", "nothing may follow"),
    ] {
        check(command).gives(2, &[help]);
    }
    folder.write(
        "a.bas",
        "# code: m.bin 40000\n10 LET e=USR 15619: REM : LOAD \"m\" CODE\n20 PRINT e: REM : LOAD",
    );
    assert_eq!(folder.typein("check a.bas").err, "");
    assert_eq!(folder.typein("convert a.bas a.scl").gives(0, &[]).err, "");
    let disk = folder.read("a.scl");
    assert!(
        disk.windows(7).any(|it| it == b"\xEA:\xEF\"m\"\xAF")
            && disk.windows(7).any(|it| it == b"\xEA: LOAD")
    );
}

#[test]
#[ignore = "needs libdsk's and cpmtools' programs"]
fn libdsk_and_cpmtools_read_our_disks_and_we_read_theirs() {
    let folder = with_game();
    folder.shell("cpmls -f pcw -T dsk game.dsk").gives(0, &["disk", "title", "sprites"]);
    folder
        .shell("fsck.cpm -n -f pcw -T dsk game.dsk && cpmcp -f pcw -T dsk game.dsk 0:sprites ours")
        .gives(0, &[]);
    assert_eq!(folder.read("ours")[128..][..20_000], sprites());
    folder
        .shell("dsktrans -otype edsk game.dsk copy.dsk && typein convert copy.dsk a.bin")
        .gives(0, &[]);
    assert_eq!(folder.read("a.bin"), sprites());

    folder.write("notes", "It has no header.");
    for (kind, geometry, layout) in [
        ("dsk", "pcw180", "pcw"),
        ("edsk", "pcw180", "pcw"),
        ("edsk", "cpcdata", "cpcdata"),
        ("edsk", "pcw720", "cf2dd"),
    ] {
        let copy = format!("cpmcp -f {layout} -T {kind} theirs.dsk");
        let format = format!("dskform -type {kind} -format {geometry} theirs.dsk");
        folder.shell(&format!("{format} && {copy} notes 0:notes.txt")).gives(0, &[]);
        if layout == "cpcdata" {
            folder.typein("info theirs.dsk").gives(0, &["Amstrad CPC"]);
        }
        folder
            .shell(&format!("{copy} ours 0:big.bin && typein convert theirs.dsk {kind}{layout}/"))
            .gives(0, &[]);
        assert_eq!(folder.text(&format!("{kind}{layout}/01-NOTES_TXT.bin")), "It has no header.");
        assert_eq!(folder.read(&format!("{kind}{layout}/02-BIG_BIN-40000.bin")), sprites());
    }
}

#[test]
#[ignore = "needs libspectrum's tools"]
fn scl2trd_finds_the_same_files_in_our_scl() {
    let folder = with_game();
    folder.shell("scl2trd game.scl theirs.trd").gives(0, &[]);
    let files = |name: &str| {
        serde_json::from_str::<Value>(&folder.typein(&format!("info {name} --format json")).out)
            .unwrap()[0]["files"]
            .take()
    };
    assert_eq!(files("theirs.trd"), files("game.trd"));
    let [theirs, ours] = ["theirs.trd", "game.trd"].map(|name| folder.read(name));
    assert!(theirs[..0x8E8] == ours[..0x8E8] && theirs[4096..40_000] == ours[4096..40_000]);
}

#[test]
fn a_run_neither_replaces_another_disk_nor_takes_two() {
    let folder = Folder::with(&[
        ("a.bas", "10 STOP"),
        ("b.bas", "# code: hi.bin 40000\n10 LOAD \"\" CODE"),
        ("hi.bin", "x"),
    ]);
    folder.typein_each(&["convert a.bas a.dsk", "convert b.bas b.dsk"]).gives(0, &[]);
    folder.typein("a.dsk --headless --disk-out b.dsk").gives(2, &["b.dsk", "--overwrite"]);
    folder.typein("a.dsk --headless --disk b.dsk").gives(2, &["only one drive"]);
}

#[test]
fn what_would_run_differently_from_a_disk_gets_a_warning() {
    let loads = "# code: a.bin 40000\n# code: b.bin 40001\n10 GO SUB 100: LOAD \"\" CODE\n20 STOP\n100 LOAD \"\" CODE: RETURN";
    let files = [
        ("a.bas", loads),
        ("a.bin", "A"),
        ("b.bin", "B"),
        ("rem.bas", "10 REM x\n20 PRINT USR 23760"),
    ];
    let folder = Folder::with(&files);
    folder.typein("convert a.bas a.dsk").gives(0, &["lines 10 to 100", "may run in another"]);
    folder.typein("convert rem.bas rem.trd").gives(0, &["line 20", "TR-DOS moves"]);
    assert_eq!(folder.typein("convert rem.bas rem.dsk").gives(0, &[]).err, "");
}

#[test]
fn tr_dos_commands_are_listed_as_they_are_written() {
    let line = "10 RANDOMIZE USR 15619: REM : SAVE \"m\" CODE 4e4,2";
    let folder = Folder::with(&[("a.bas", &format!("{line}\n20 REM : SAVE"))]);
    folder.typein("convert a.bas a.tap").gives(0, &[]);
    folder.typein("convert a.tap b.bas").gives(0, &[]);
    assert!(folder.text("b.bas").contains(line), "{}", folder.text("b.bas"));
    folder.typein("convert b.bas b.tap").gives(0, &[]);
    assert_eq!(folder.read("b.tap"), folder.read("a.tap"));
    // Without the directive, all that follows a REM is letters.
    folder.write("c.bas", folder.text("b.bas").replace("# commands: tr-dos", ""));
    folder.typein("convert c.bas c.tap").gives(0, &[]);
    assert!(folder.read("c.tap").windows(8).any(|it| it == b"SAVE \"m\""));
}
