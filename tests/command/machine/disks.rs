//! Disks in the drives, under the real +3DOS and TR-DOS.

use crate::common::{Folder, Ran};

const PLUS3_SAVES: &str = "\
10 POKE 40000,77: SAVE \"x\" CODE 40000,1
20 POKE 40000,0: LOAD \"x\" CODE
30 PRINT \"got \";PEEK 40000";
const TR_DOS_SAVES: &str = "\
10 POKE 40000,77: RANDOMIZE USR 15619: REM: SAVE \"x\" CODE 40000,1
20 POKE 40000,0: RANDOMIZE USR 15619: REM: LOAD \"x\" CODE
30 PRINT \"got \";PEEK 40000";

/// It has a disk, `a.EXTENSION`, whose program saves a file on it and loads that back.
fn with_disk(extension: &str) -> Folder {
    let listing = if extension == "dsk" { PLUS3_SAVES } else { TR_DOS_SAVES };
    let folder = Folder::with(&[("a.bas", listing), ("b.bas", "10 PRINT \"other\"")]);
    let roms = match extension {
        "dsk" => std::env::var("TYPEIN_ROMS").expect("TYPEIN_ROMS"),
        _ => std::env::var("TYPEIN_PUBLIC").expect("TYPEIN_PUBLIC") + "/alfishe/unreal-ng/data/rom",
    };
    folder.run(&["roms", "add", &roms]).gives(0, &[]);
    for name in ["a", "b"] {
        folder.typein(&format!("convert {name}.bas {name}.{extension}")).gives(0, &[]);
    }
    folder
}

fn starts_saves_and_resumes(extension: &str) {
    let folder = with_disk(extension);
    let typein = |arguments: &str| -> Ran { folder.typein(&arguments.replace("EXT", extension)) };
    let image = || folder.read(&format!("a.{extension}"));
    let first = image();
    typein("a.EXT --headless").gives(0, &["got 77", &format!("a-saved.{extension}")]);
    assert_eq!(image(), first);
    typein("info a-saved.EXT").gives(0, &["CODE 40000,1"]);
    typein("a.bas --disk b.EXT --headless --no-fast-load --disk-out c.EXT").gives(0, &["got 77"]);
    typein("c.EXT --headless").gives(0, &["other"]);

    // Resuming at any moment, even in the middle of a sector, is the same as never stopping.
    typein("a.EXT --headless --frames 400 --save whole.szx --disk-out whole.EXT").gives(0, &["77"]);
    for frames in (1..200).step_by(13) {
        typein(&format!("a.EXT --headless --frames {frames} --save part.szx --disk-out part.EXT"));
        let rest = 400 - frames;
        typein(&format!("part.szx --headless --frames {rest} --save end.szx --disk-out end.EXT"));
        assert!(folder.read("end.szx") == folder.read("whole.szx"), "at frame {frames}");
    }
    typein("a.EXT --headless --save a.z80 --disk-out a.EXT").gives(0, &["cannot hold the disk"]);
    assert_eq!(image(), folder.read(&format!("whole.{extension}")));
}

#[test]
#[ignore = "needs the +3's ROMs in TYPEIN_ROMS"]
fn a_plus3_disk_starts_saves_and_resumes() {
    starts_saves_and_resumes("dsk");
    let folder = with_disk("dsk");
    let steps = "wait idle\ndisk \"a.dsk\"\ncommand \"LOAD \"\"disk\"\"\"\nexpect text \"got 77\"";
    folder.write("a.zxt", format!("load \"b.bas\"\ndisk \"b.dsk\"\ntest \"swaps\"\n{steps}"));
    folder.typein("test a.zxt").gives(0, &[]);
}

#[test]
#[ignore = "needs TR-DOS, among the public files"]
fn public_files_give_tr_dos_whose_disks_start_save_and_resume() {
    starts_saves_and_resumes("trd");
    starts_saves_and_resumes("scl");
    let folder = with_disk("trd");
    folder.typein("a.trd --headless --machine 48 --joystick").gives(0, &["got 77"]);
    folder.typein("a.trd --headless --frames 3 --save a.sna").gives(0, &[]);
    folder.typein("a.sna --headless --frames 1").gives(0, &["Pentagon's", "--machine pentagon"]);
    folder.write("f.bas", "10 RANDOMIZE USR 15619: REM: FORMAT \"new\"");
    folder.typein("f.bas --disk b.trd --disk-out f.trd --headless").gives(0, &[]);
    folder.typein("f.trd --headless").gives(0, &["Title: new", "2544 Free"]);
    assert!(!folder.names().iter().any(|name| name.starts_with("b-saved")));
}

#[test]
#[ignore = "needs the +3's ROMs in TYPEIN_ROMS"]
fn a_plus3_formats_a_disk_and_uses_the_tape_when_it_has_none() {
    let folder = with_disk("dsk");
    folder.write("f.bas", "10 FORMAT \"a:\"");
    folder.typein("f.bas --disk a.dsk --disk-out f.dsk --headless --keys y").gives(0, &["0 OK"]);
    folder.typein("f.dsk --headless").gives(0, &["No files found", "173K free"]);

    folder.typein("a.bas --machine +3 --headless").gives(0, &["got 77", "a-saved.tap"]);
    folder.typein("convert a.bas a.tap --autostart").gives(0, &[]);
    folder.typein("a.tap --machine +3 --headless").gives(0, &["got 77"]);
    folder.typein("--prompt --machine +3 --tape a.tap --headless --keys {ENTER}").gives(0, &["77"]);
}

#[test]
fn a_disk_that_cannot_be_used_is_refused_before_the_run() {
    let folder = Folder::with(&[("a.bas", "10 PRINT 1")]);
    for name in ["a.trd", "a.dsk"] {
        folder.run(&["convert", "a.bas", name]).gives(0, &[]);
    }
    folder.typein("a.trd --headless").gives(2, &["a.trd", "TR-DOS ROM", "typein roms add"]);
    folder.typein("a.dsk --headless").gives(2, &["a.dsk", "plus3-0.rom"]);
    folder.typein("a.dsk --headless --machine 128").gives(2, &["no drive", "--machine +3"]);
    folder.typein("a.bas --headless --disk a.bas").gives(2, &["not a disk"]);
    folder.typein("a.bas --headless --disk-out b.dsk").gives(2, &["needs a disk"]);
    folder.typein("a.trd --headless --screenshot a.txt --wav a.trd").gives(2, &["would be lost"]);
    folder.write("b.bas", "10 RANDOMIZE USR 15619: REM: CAT");
    folder.typein("b.bas --headless").gives(2, &["Pentagon", "TR-DOS ROM"]);
}
