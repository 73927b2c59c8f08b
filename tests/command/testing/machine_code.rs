//! Machine code by its author's names, in scripts and on the command line.

use crate::common::{Folder, in_repository};
use crate::formats::tapes::zipped;

/// The offset in scroll.bin of `address`, and of the POP AF before its RET.
const ADDRESS: usize = 77;
const LAST_POP: usize = 91;

pub fn meteors() -> Folder {
    let folder = Folder::with(&[]);
    let names = ["meteors.bas", "graphics.bas", "title.png"];
    for name in names.into_iter().chain(["scroll.asm", "scroll.bin", "scroll.sym", "scroll.zxt"]) {
        folder.write(name, std::fs::read(in_repository("programs/meteors").join(name)).unwrap());
    }
    folder
}

fn with_bytes(offset: usize, bytes: &[u8]) -> Folder {
    let folder = meteors();
    let mut code = folder.read("scroll.bin");
    code[offset..][..bytes.len()].copy_from_slice(bytes);
    folder.write("scroll.bin", code);
    folder
}

#[test]
fn meteors_unit_tests_cover_every_line_and_fail_when_it_is_broken() {
    meteors()
        .typein("test --coverage c.info")
        .gives(0, &["4 passed", "scroll.asm: 56 of 56 lines"]);
    meteors()
        .typein("test --coverage c.info --filter quick")
        .gives(0, &["scroll.asm: 13 of 56 lines", "never run: scroll.asm:50: fill:   push hl"]);
    with_bytes(ADDRESS + 2, &[0x08]).typein("test").gives(1, &["HL holds another", "20576"]);
}

#[test]
fn a_routine_that_goes_astray_fails_with_the_place() {
    let failure = |offset, bytes: &[u8], texts: &[&str]| {
        with_bytes(offset, bytes).typein("test --filter quick").gives(1, texts);
    };
    failure(
        LAST_POP,
        &[0],
        &["wrong stack: the RET at address+15 (scroll.asm:72)", "2 bytes too many"],
    );
    failure(LAST_POP, &[0x18, 0xFE], &["did not return", "address+14 (scroll.asm:71)"]);
    failure(ADDRESS, &[0xCF, 0x0A], &["did not return", "B Integer out of range"]);
    failure(ADDRESS, &[0xC7], &["did not return", "crashed", "the latest first: START, address"]);
}

#[test]
fn a_call_is_timed_without_interrupts_and_leaves_the_program_unharmed() {
    // LD BC,10000 (10), then DEC BC (6), LD A,B (4), OR C (4) and JR NZ (12, or 7 at last), and RET (10).
    let listing = "10 CLEAR 39999: FOR i=0 TO 8: READ b: POKE 40000+i,b: NEXT i\n\
        20 DATA 1,16,39,11,120,177,32,251,201\n30 PRINT \"gives \";USR 40000";
    let script = "load \"a.bas\"\nsymbols \"names.txt\"\ntest \"call\"\nset reg de = delay+1\n\
        call delay\nexpect tstates = 260015\nexpect reg zf = 1\nexpect reg de = 40001\n\
        poke delay+2,1\nexpect peek delay+2 = 1\ncall $9C40\nexpect tstates < 8000\n\
        wait text \"gives 0\"\n\
        test \"wait\"\nwait address delay+3\nwait address delay+3\nexpect reg bc = 9999\n\
        wait address delay+8\nset reg bc = 77\nexpect text \"gives 77\"\n";
    let folder =
        Folder::with(&[("a.bas", listing), ("a.zxt", script), ("names.txt", "9C40: ._delay")]);
    folder.typein("test").gives(0, &["2 passed"]);
    folder.write("a.zxt", script.replace("call delay", "call _dealy"));
    folder.typein("test").gives(1, &["no symbol `_dealy`; did you mean `_delay`?"]);
    folder.write("a.zxt", script.replace("zf = 1", "zf = 2"));
    folder.typein("test").gives(2, &["from 0 to 1"]);
}

#[test]
fn a_run_stops_at_a_symbol_and_is_profiled_by_routine() {
    let folder = meteors();
    let run =
        |more: &[&str]| folder.run(&[&["meteors.bas", "--headless", "--keys", " "], more].concat());
    run(&["--break", "fill", "--break", "@crash"]).gives(
        0,
        &[
            "before fill: PUSH HL",
            "scroll.asm:50",
            "HL=$4020",
            "called from clear+1 (scroll.asm:39)",
        ],
    );
    run(&["--break", "0xEA60"]).gives(0, &["before scroll: LD A,$13"]);
    run(&["--break", "nowhere"]).gives(2, &["there is no symbol `nowhere`"]);
    // The first call of `address` takes 93 T-states, by the Z80's manual.
    let profile = run(&["--break", "row+3", "--profile"]).err;
    let row = profile.lines().find(|it| it.ends_with("address (scroll.asm:60)")).expect(&profile);
    assert_eq!(row.split_whitespace().take(4).collect::<Vec<_>>(), ["93", "0", "93", "1"]);
    let profile = run(&["--break", "fill", "--profile"]).err;
    let row = profile.lines().find(|it| it.ends_with("scroll (scroll.asm:10)")).expect(&profile);
    assert_ne!(row.split_whitespace().nth(1), Some("0"), "the screen is contended");
}

#[test]
fn a_crash_names_its_routines_and_stale_symbols_are_reported() {
    let run = |folder: &Folder| {
        folder.run(&["meteors.bas", "--headless", "--keys", " ", "--frames", "300"])
    };
    assert!(!run(&meteors()).err.contains("stale"));
    run(&with_bytes(LAST_POP - 1, &[0xC3, 0, 0]))
        .gives(1, &["the latest first: address, scroll", "last jump was from address+13"]);
    // All but the first instruction of `scroll` is now a byte from where its symbols say.
    let folder = meteors();
    let symbols = folder.text("scroll.sym");
    let shifted = symbols.lines().map(|row| match row.split_once("EQU 0EA") {
        Some((name, low)) => {
            format!("{name}EQU 0EA{:02X}H\n", u8::from_str_radix(&low[..2], 16).unwrap() + 1)
        }
        None => format!("{row}\n"),
    });
    folder.write("scroll.sym", shifted.collect::<String>());
    assert!(run(&folder).err.contains("scroll.sym is stale"));
    std::fs::remove_file(folder.path("scroll.asm")).unwrap();
    assert!(run(&folder).err.contains("lead where it has no label"));
}

/// Banks 1 and 3 each have a routine at 0xC000, which gives its bank's number.
pub fn banked() -> Folder {
    let listing = "# machine: 128\n10 CLEAR 32767: FOR k=1 TO 3 STEP 2: POKE 23388,16+k: OUT 32765,16+k\n\
        20 POKE 49152,1: POKE 49153,k: POKE 49154,0: POKE 49155,201: PRINT \"bank \";USR 49152: NEXT k";
    let map = "|SLD.data.version|1\n\
        a.asm|1||0|-1|-1|Z|pages.size:16384,pages.count:8,slots.count:4,slots.adr:0,16384,32768,49152\n\
        a.asm|1||0|1|49152|L|,one,\na.asm|1||0|1|49152|T|\na.asm|2||0|1|49155|T|\n\
        a.asm|3||0|3|49152|L|,three,\na.asm|3||0|3|49152|T|\na.asm|4||0|3|49155|T|\n";
    let source = "one: ld bc,1\n ret\nthree: ld bc,3\n ret\n";
    Folder::with(&[("a.bas", listing), ("a.sld", map), ("a.asm", source)])
}

#[test]
fn a_symbol_is_in_its_own_bank() {
    let folder = banked();
    let ran = folder.typein("a.bas --headless --break three").gives(0, &["bank 1", "a.asm:3"]);
    assert!(!ran.out.contains("bank 3") && !ran.err.contains("stale"));
    let script = "load \"a.bas\"\ntest \"t\"\nwait idle\ncall one\nexpect reg bc = 1\n\
        poke three+1,9\nexpect peek three+1 = 9\nexpect peek one+1 = 1\ncall three\nexpect reg bc = 9\n";
    folder.write("a.zxt", script);
    folder.typein("test").gives(0, &["1 passed"]);
    folder.typein("a.bas --headless --machine 48 --break three").gives(2, &["in bank 3"]);
}

#[test]
fn symbols_are_found_in_a_zip_and_under_sjasmplus_own_name() {
    let folder = banked();
    let [listing, map, source] = ["a.bas", "a.sld", "a.asm"].map(|name| folder.read(name));
    let members = [("out/a.bas", &listing[..]), ("out/a.sld.txt", &map), ("src/a.asm", &source)];
    folder.write("game.zip", zipped(&members));
    let ran = folder.typein("game.zip --headless --break three");
    assert!(!ran.gives(0, &["game.zip/src/a.asm:3"]).err.contains("passed over"));
    folder.write("a.sld", "|SLD.data.version|1\na.asm|1||0|1");
    folder.typein("a.bas --headless").gives(0, &["these symbols are not used", "a.sld:2"]);
}
