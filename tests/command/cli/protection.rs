//! A user's file is never destroyed, and a result is never lost.

use crate::common::Folder;

const SCRIPT: &str = "load \"a.bas\"\ntest \"t\"\nexpect screen \"s.txt\"\n";

fn project() -> Folder {
    let listing = "10 SAVE \"x\" CODE 0,9: PRINT \"hi\"";
    let folder = Folder::with(&[("a.bas", listing), ("a.zxt", SCRIPT), ("notes.txt", listing)]);
    let set_up = "typein test a.zxt --update && typein convert a.bas a.tap && typein convert a.bas a.szx \
        && gzip -k a.szx && mv a.szx.gz packed.szx && cp a.tap tape.z80 && ln -s notes.txt link && ln notes.txt hard";
    folder.shell(set_up).gives(0, &[]);
    folder
}

#[test]
fn an_output_that_clashes_is_refused_before_any_work() {
    let folder = project();
    folder.write("b.zxt", "load \"notes.txt\"\ntest \"u\"\nscreenshot \"s.txt\"\n");
    folder.write("c.zxt", "load \"notes.txt\"\ntest \"v\"\nexpect screen \"notes.txt\"\nmistake");
    let contents = || folder.names().iter().map(|name| folder.read(name)).collect::<Vec<_>>();
    let before = contents();
    let cases = [
        ("test --coverage a.zxt", "it is a test script"),
        ("test b.zxt --junit a.zxt", "is the name for the JUnit report missing?"),
        ("test a.zxt --junit ./s.txt", "it is an expected screen"),
        ("test a.zxt b.zxt --filter u", "it is an expected screen"),
        ("test c.zxt --junit link", "it is a program that a test loads"),
        ("test c.zxt --update", "it is a program that a test loads"),
        ("test a.zxt --junit r --coverage r", "cannot both be written there"),
        ("--headless --transcript a.bas", "is the name for the transcript missing?"),
        ("--headless notes.txt --screenshot notes.txt", "it is the file to run"),
        ("--headless notes.txt --wav hard", "it is the file to run"),
        ("--headless - --gif notes.txt <notes.txt", "it is the file to run"),
        ("--headless a.bas --tape-out a.tap --transcript a.tap", "cannot both"),
        ("--headless a.bas --wav new --gif ./new", "cannot both"),
        ("--headless tape.z80 --save tape.z80", "it is the tape"),
        ("--headless a.szx --tape tape.z80 --save tape.z80", "it is the tape"),
        ("--headless packed.szx --save packed.szx", "it is the archive to run"),
        ("--headless a.bas --printer notes.txt >>notes.txt", "where standard output goes"),
        ("convert link notes.txt", "it is the file to convert"),
        ("convert a.bas none/a.tap", "cannot be written"),
        ("test a.zxt --coverage none/c", "cannot be written"),
    ];
    for (arguments, cause) in cases {
        let ran = folder.shell(&format!("typein {arguments}")).gives(2, &[cause]);
        assert!(ran.out.is_empty() && contents() == before, "{arguments}");
    }
}

#[test]
fn an_output_may_update_what_it_is_meant_to() {
    let folder = project();
    folder.write(
        "b.zxt",
        "load \"a.bas\"\ntest \"t\"\nscreenshot \"b.txt\"\nexpect screen \"b.txt\"",
    );
    let script = "set -e; typein test b.zxt; typein test b.zxt
        typein --headless a.szx --save a.szx --tape-out o.tap
        typein --headless a.tap --tape-out a.tap --transcript /dev/null --printer /dev/null";
    folder.shell(script).gives(0, &[]);
    folder.typein("info a.tap").gives(0, &["4 blocks"]);
}

#[test]
fn a_read_only_output_is_refused_before_the_run() {
    let ran = project().shell("chmod a-w s.txt; typein --headless a.bas --transcript s.txt");
    assert_eq!(ran.gives(2, &["s.txt: cannot be written"]).out, "");
}

#[test]
fn a_dangling_link_is_written_through() {
    let folder = project();
    let script = "mkdir d; ln -s d/t.txt t; typein --headless a.bas --transcript t && test -L t";
    folder.shell(script).gives(0, &[]);
    assert_eq!(folder.text("d/t.txt"), "hi\n");
}

/// The run cannot get past its trace until the shell has read some of it, and then acted.
fn during_a_run(folder: &Folder, options: &str, act: &str) -> crate::common::Ran {
    folder.write(
        "long.bas",
        "10 FOR i=1 TO 9000: NEXT i: SAVE \"x\" CODE 0,9: PRINT \"done\": FOR i=1 TO 2\n",
    );
    folder.shell(&format!(
        "mkfifo log; trap '' HUP; typein --headless long.bas --trace {options} 2>log &
        {{ read -r; {act}; grep -v '^10:'; }} <log; wait $!"
    ))
}

#[test]
fn a_result_that_cannot_be_put_in_place_is_kept_under_another_name() {
    let folder = Folder::with(&[]);
    let options = "--transcript t.txt --screenshot d/s.txt --tape-out o.tap";
    folder.shell("mkdir d").gives(0, &[]);
    during_a_run(&folder, options, "mkdir t.txt; rmdir d; echo spoilt >o.tap")
        .gives(2, &["kept as t-kept.txt", "kept as s-kept.txt", "kept as o-kept.tap"]);
    assert_eq!(folder.text("o.tap"), "spoilt\n");
    folder.typein("info o-kept.tap").gives(0, &["Bytes \"x\" CODE 0,9"]);
    assert!(folder.text("s-kept.txt").lines().count() == 24);
}

#[test]
fn an_ignored_hangup_stays_ignored() {
    during_a_run(&Folder::with(&[]), "", "kill -HUP $!").gives(0, &["done"]);
}

#[test]
fn saves_that_fitted_are_kept_whole_when_a_later_one_does_not() {
    let folder = Folder::with(&[("a.bas", "10 SAVE \"x\" CODE 0,40000: GO TO 10")]);
    let (save, room) = (21 + 40_004, 100_000);
    let filler = [&65_000_u16.to_le_bytes()[..], &[0; 65_000]].concat();
    let old = filler.repeat(((32 << 20) - room) / filler.len());
    folder.write("o.tap", &old);
    folder.typein("--headless a.bas --tape-out o.tap").gives(2, &["over the limit of 32 MiB"]);
    let added = folder.read("o.tap").len() - old.len();
    assert_eq!(added, ((32 << 20) - old.len()) / save * save);
}

#[test]
fn two_runs_that_save_to_one_tape_both_keep_their_saves() {
    let folder = Folder::with(&[("a.bas", "10 FOR i=1 TO 40: SAVE STR$ i CODE 0,2000: NEXT i")]);
    let run = "typein a.bas --headless --timeout 5000 --tape-out s.tap";
    folder.shell(&format!("for try in 1 2 3 4; do {run} & {run}; wait; done")).gives(0, &[]);
    // Each save is a header of 21 bytes, and its data with 4 round it.
    assert_eq!(folder.read("s.tap").len(), 8 * 40 * (21 + 2004));
}

#[test]
fn no_output_replaces_a_listing_or_a_script_whatever_its_name() {
    let work = "# a week of notes\n10 PRINT \"old\"\n";
    let script = "load \"a.bas\"\ntest \"t\"\n";
    let folder = Folder::with(&[("a.bas", "10 LLIST: PRINT 1"), ("a.zxt", script)]);
    for (name, text, arguments) in [
        ("work.txt", work, "a.bas --headless --screenshot work.txt"),
        ("work.txt", work, "a.bas --headless --transcript work.txt"),
        ("work.txt", "10 PRONT 1\n20 FOO\n", "a.bas --headless --transcript work.txt"),
        ("work.txt", "1 PRNT \"a\"\n2 GOT 1\n", "a.bas --headless --transcript work.txt"),
        ("work.txt", "1 a=2\n2 SHOW a\n", "a.bas --headless --transcript work.txt"),
        ("work.txt", "# include: lib.bas\n", "a.bas --headless --screenshot work.txt"),
        ("work.txt", "@top: print 1\ngoto @top\n", "a.bas --headless --screenshot work.txt"),
        ("work", work, "a.bas --headless --wav work"),
        ("work.bas", work, "a.bas --headless --printer work.bas"),
        ("work.zxt", script, "a.bas --record work.zxt"),
        ("work.txt", script, "test a.zxt --junit work.txt"),
    ] {
        folder.write(name, text);
        folder.typein(arguments).gives(2, &[name, "would be lost"]);
        assert_eq!(folder.text(name), text, "{arguments}");
    }
    assert!(folder.text("work-kept.bas").contains("LLIST"));
    folder.typein("a.bas --headless --printer work.bas --overwrite").gives(0, &[]);
    assert_eq!(folder.text("work.bas"), folder.text("work-kept.bas"));
    folder.typein("a.bas --headless --printer work.bas").gives(0, &[]);
}

#[test]
fn a_run_replaces_its_own_earlier_screen_and_transcript() {
    let menu = "10 PRINT \"1 LOAD GAME\"'\"2 SAVE GAME\": PAUSE 0";
    let folder =
        Folder::with(&[("a.bas", "10 PRINT \"Print this\";RND: STOP"), ("menu.bas", menu)]);
    for _ in 0..2 {
        folder.typein("menu.bas --headless --screenshot m.txt --transcript n.txt").gives(0, &[]);
    }
    for last in [30, 20] {
        folder.write("b.bas", format!("10 FOR i=1 TO {last}: PRINT i;\" GREEN BOTTLES\": NEXT i"));
        folder.typein("b.bas --headless --transcript b.txt").gives(0, &[]);
    }
    for seed in [1, 2] {
        let outputs = "--screenshot s.txt --transcript t.txt";
        folder.typein(&format!("a.bas --headless --seed {seed} {outputs}")).gives(0, &[]);
    }
}

#[test]
fn an_option_that_does_not_apply_to_a_run_is_refused() {
    let folder = Folder::with(&[("a.bas", "10 PRINT 1")]);
    folder
        .shell("typein convert a.bas a.tap && typein convert a.bas a.szx --machine 128")
        .gives(0, &[]);
    for (arguments, named) in [
        ("a.bas --headless --speed 2", "--speed"),
        ("a.bas --headless --fullscreen", "--fullscreen"),
        ("a.bas --headless --joystick qaop", "only in a window"),
        ("a.bas --timeout 5", "--headless"),
        ("a.tap --headless --dialect zmakebas", "only to a listing"),
        ("a.szx --headless --usr0", "snapshot"),
        ("check a.tap --force", "only to a listing"),
        ("a.bas --headless --tape-out a.tzx", "makes a .tap"),
    ] {
        folder.typein(arguments).gives(2, &[named]);
    }
    folder.shell("typein - --record a.zxt <a.bas").gives(2, &["in a file"]);
}
