//! `typein test`.

use std::fs;

use crate::common::{Folder, Ran, in_repository};

const PROGRAM: &str = "# mouse: on
10 BORDER 2: DIM b(2,2): PRINT FLASH 1;\"Go <&>\"
20 INPUT a$: LET b(2,1)=1/3: PRINT AT 5,3;a$: BEEP .1,0
25 REM the end
30 IF a$=\"!\" THEN PRINT 1/0
40 IF a$<>\"m\" THEN STOP
50 IF IN 64223=255 THEN GO TO 50
60 PRINT IN 64479;\",\";IN 65503
";

/// Runs the test on the 48K and then on the 128K, which must agree on the status.
pub fn run_steps(folder: &Folder, steps: &str, options: &str) -> Ran {
    let run = |machine: &str, steps: &str| {
        folder.write("a.zxt", format!("load \"a.bas\"{machine}test \"it\"\n{steps}\n"));
        folder.typein(&format!("test a.zxt{options}"))
    };
    let on_48k = run("\n", steps);
    let on_128k = run("\nmachine 128\n", steps);
    assert_eq!(on_128k.status, on_48k.status, "on the 128K: {steps}\n{}", on_128k.out);
    on_48k
}

#[test]
fn a_beep_on_a_faster_machine_has_its_real_pitch_too() {
    let script = "load \"a.bas\"\nmachine 128\ntest \"it\"\nexpect beep 265hz\nexpect beep 270hz";
    let folder = Folder::with(&[("a.bas", "10 BEEP .1,0"), ("a.zxt", script)]);
    folder.typein("test").gives(1, &["expected: 270 Hz", "actual: 265."]);
}

#[test]
fn the_bundled_scripts_pass_and_cover_every_line() {
    let ran = Folder::with(&[])
        .run(&["test", in_repository("programs").to_str().unwrap(), "--coverage", "c.lcov"])
        .gives(0, &[" 0 failed"]);
    assert_eq!(ran.out.matches("lines, 100%").count(), 6, "{}", ran.out);
}

#[test]
fn every_kind_of_expectation_can_pass_and_can_fail() {
    let folder = Folder::with(&[("a.bas", PROGRAM)]);
    let cases = [
        ("expect text \"hi\"", "expect text \"ho\"", "expected: \"ho\""),
        ("expect text \"hi\" at 5,3", "expect text \"hi\" at 5,4", "actual: \"i \""),
        ("expect no text \"ho\"", "expect no text \"hi\"", "the text is on the screen"),
        ("wait text \"STOP\"", "wait text \"OK\"", "not on the screen"),
        ("expect var a$ = \"hi\"", "expect var a$ = \"h\"", "actual: \"hi\""),
        ("expect var b(2,1) = .33333333", "expect var b(2,1) = .3333", "actual: 0.33333333"),
        ("expect var b(1,1) = 0", "expect var c = 0", "there is no variable c"),
        ("expect peek 23560 = 13", "expect peek 23560 = 12", "actual: 13"),
        ("expect report \"9 STOP\"", "expect report \"0 OK\"", "actual: 9 STOP statement, 40:2"),
        ("expect beep 262hz", "expect beep 258hz", "actual: 261."),
        ("expect beep 260 Hz", "wait idle\npoke 40000,1\nexpect beep 262hz", "actual: silence"),
    ];
    for (holds, fails, message) in cases {
        run_steps(&folder, &format!("keys \"hi{{ENTER}}\"\n{holds}"), "")
            .gives(0, &["1 passed, 0 failed"]);
        run_steps(&folder, &format!("keys \"hi{{ENTER}}\"\n{fails}"), "")
            .gives(1, &[message, "a.zxt:", "a.bas:6): 40 IF", " 0 |Go <&>"]);
    }
}

#[test]
fn screens_are_missing_then_accepted_then_compared() {
    for format in ["png", "scr", "txt"] {
        let folder = Folder::with(&[("a.bas", PROGRAM)]);
        let steps = |keys: &str, frames: u32| {
            format!("command \"{keys}\"\nwait {frames} frames\nexpect screen \"s.{format}\"")
        };
        run_steps(&folder, &steps("hi", 0), "").gives(1, &["is missing", "--update"]);
        run_steps(&folder, &steps("hi", 0), " --update")
            .gives(0, &[&format!("updated s.{format}")]);
        if format == "txt" {
            folder.write("s.txt", folder.text("s.txt").replace('\n', "\r\n"));
        }
        // One of these is in each phase of FLASH.
        run_steps(&folder, &steps("hi", 50), "").gives(0, &[]);
        run_steps(&folder, &steps("hi", 66), "").gives(0, &[]);
        assert_eq!(folder.names().len(), 3);
        run_steps(&folder, &steps("ho", 0), "").gives(1, &["first difference is at 5,4"]);
        assert_eq!(folder.names()[2..4], [format!("s.actual.{format}"), "s.diff.png".into()]);
        let border = run_steps(
            &folder,
            &format!("command \"hi\"\ncommand \"out 254,1\"\nexpect screen \"s.{format}\""),
            "",
        );
        border.gives(
            1,
            if format == "png" { &["the border differs"] } else { &["first difference"] },
        );
    }
}

#[test]
fn a_failed_screen_is_reported_even_if_its_picture_cannot_be_written() {
    let folder = Folder::with(&[("a.bas", PROGRAM)]);
    fs::create_dir(folder.path("s.actual.png")).unwrap();
    run_steps(&folder, "expect screen \"s.png\"", "")
        .gives(1, &["is missing", "s.actual.png", "cannot be written", "1 failed"]);
}

#[test]
fn an_error_report_fails_the_test_unless_it_is_expected_next() {
    let folder = Folder::with(&[("a.bas", PROGRAM)]);
    run_steps(&folder, "keys \"!{ENTER}\"\nwait idle\nexpect report \"6 Number\"\ncommand \"print a$;a$\"\nexpect text \"!!\"", "").gives(0, &[]);
    for rest in [
        "wait idle",
        "wait 99 frames\nexpect text \"Go\"",
        "expect text \"never\"",
        "expect no text \"x\"",
    ] {
        run_steps(&folder, &format!("keys \"!{{ENTER}}\"\n{rest}"), "")
            .gives(1, &["6 Number too big, 30:2", "a.bas:5:19"]);
    }
}

#[test]
fn acts_and_settings() {
    let folder = Folder::with(&[
        ("a.bas", PROGRAM),
        ("h.bas", "10 PAUSE 99: LET n=0: LET r=RND\n20 PAUSE 1: LET n=n+(INKEY$=\"p\"): GO TO 20"),
    ]);
    run_steps(
        &folder,
        "command \"m\"\nclick 9,14\nexpect text \"116,115\"\nscreenshot \"shots/a.txt\"",
        "",
    )
    .gives(0, &[]);
    assert!(folder.text("shots/a.txt").contains("116,115"));
    run_steps(&folder, "seed 1\nload \"h.bas\"\nhold \"p\" 20 frames\nwait idle\nexpect var n = 20\nexpect peek 23670 = 149", "").gives(0, &[]);
    run_steps(&folder, "machine 128\nrom-fix screen\nwait idle\nexpect peek 0x257D = 201\nexpect peek 0x0B52 = 195", "").gives(0, &[]);
    run_steps(&folder, "load \"h.bas\"\ntimeout 1s\nwait idle", "")
        .gives(1, &["the timeout ran out"]);
}

#[test]
fn mistakes_are_all_reported_before_anything_runs() {
    let folder = Folder::with(&[("a.bas", PROGRAM)]);
    let ran = run_steps(
        &folder,
        "screenshot \"x.png\"\n  expcet text \"a\"\nkeys \"ab{X1}\"\nclick 24,0\nseed 1\nwait text \"a",
        "",
    );
    ran.gives(
        2,
        &[
            "a.zxt:4:3",
            "did you mean `expect`",
            "a.zxt:5:9",
            "a.zxt:6:7",
            "a.zxt:7:1",
            "a.zxt:8:11",
        ],
    );
    run_steps(&folder, "load \"none.bas\"", "")
        .gives(2, &["a.zxt:3:6", "none.bas: cannot be read"]);
    run_steps(&folder, "expect no text \"café\"", "").gives(2, &["has no `é`"]);
    run_steps(&folder, "", " --filter other").gives(2, &["no tests"]);
    assert_eq!(folder.names(), ["a.bas", "a.zxt"]);
    Folder::with(&[]).typein("test .").gives(2, &["no tests"]);
}

#[test]
fn results_come_in_order_with_junit_and_coverage() {
    let script = "load \"a.bas\"\nwait text \"Go\"\ntest \"slow\"\nwait 9000 frames\ntest \"a <b> # c\"\ncommand \"x\"\nexpect text \"]]>\"\n";
    let folder = Folder::with(&[("a.bas", PROGRAM), ("a.zxt", script)]);
    folder.typein("test . --junit j.xml --coverage c.lcov").gives(
        1,
        &[
            "  ok    slow\n  FAIL  a <b> # c",
            "4 of 6 lines",
            "never run: a.bas:7: 50 IF",
            "1 passed, 1 failed",
        ],
    );
    assert_eq!(
        folder.text("c.lcov"),
        "TN:\nSF:a.bas\nDA:2,2\nDA:3,2\nDA:5,1\nDA:6,1\nDA:7,0\nDA:8,0\nLF:6\nLH:4\nend_of_record\n"
    );
    let xml = folder.text("j.xml");
    assert!(
        xml.contains("tests=\"2\"")
            && xml.contains("a &lt;b&gt; # c")
            && xml.contains("Go &lt;&amp;&gt;"),
        "{xml}"
    );
    folder.typein("test a.zxt --filter SLOW").gives(0, &["1 passed, 0 failed"]);
}

/// Each block marked with a file's name is written to it, and then the `sh` blocks are run.
/// Saves each block of a page that names a file, and runs each `sh` block. Returns what they print.
pub fn follow_guide(page: &str, folder: &Folder) -> String {
    let (guide, mut printed) = (fs::read_to_string(in_repository(page)).unwrap(), String::new());
    for (heading, body) in
        guide.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
    {
        match heading.split_once(' ') {
            Some((_, name)) => folder.write(name, body),
            None if heading == "sh" => {
                printed += &folder.shell(&format!("set -e\n{body}")).gives(0, &[]).out
            }
            None => {}
        }
    }
    printed
}

#[test]
#[cfg(unix)]
fn the_examples_in_the_testing_guide_work() {
    assert!(follow_guide("docs/testing.md", &Folder::with(&[])).matches(" 0 failed").count() >= 3);
}

#[test]
fn a_crash_fails_a_test_whatever_it_expects() {
    let folder = Folder::with(&[("a.bas", "10 POKE 60000,199\n20 RANDOMIZE USR 60000")]);
    for steps in [
        "",
        "wait idle",
        "expect no text \"x\"",
        "wait 300 frames",
        "wait idle\nexpect report \"0\"",
    ] {
        run_steps(&folder, steps, "").gives(1, &["reset the machine", "a.bas:2:4"]);
    }
}

#[test]
fn a_test_with_no_steps_runs_its_program() {
    let programs = [
        ("10 PAUSE 200: PRINT 1/0", 1),
        ("10 LOAD \"\"", 1),
        ("10 PAUSE 0", 0),
        ("10 GO TO 10", 0),
    ];
    for (program, status) in programs {
        run_steps(&Folder::with(&[("a.bas", program)]), "timeout 9s", "").gives(status, &[]);
    }
}

#[test]
fn junit_is_always_rewritten_and_well_formed() {
    let folder = Folder::with(&[("a.bas", "10 PRINT 1")]);
    let cases = |status, options: &str| {
        folder.typein(&format!("test --junit r.xml{options}")).gives(status, &[]);
        let xml = folder.text("r.xml");
        let document = roxmltree::Document::parse(&xml).unwrap();
        let cases = document.descendants().filter(|node| node.has_tag_name("testcase"));
        let describe = |case: roxmltree::Node| {
            let problem = case.first_element_child();
            let problem =
                problem.map(|it| format!("{}: {}", it.tag_name().name(), it.text().unwrap()));
            format!("{}; {}", case.attribute("name").unwrap(), problem.unwrap_or_default())
        };
        cases.map(describe).collect::<Vec<_>>()
    };
    let name = if cfg!(windows) { "a&.zxt" } else { "a\x01&.zxt" };
    folder.write(name, "load \"a.bas\"\ntest \"<\x1B\u{FFFF}'&\"\"]]>\"\n");
    assert_eq!(cases(0, ""), ["<\u{FFFD}\u{FFFD}'&\"]]>; "]);
    assert!(cases(2, " --filter none")[0].contains("error: no tests"));
    assert!(cases(2, " --coverage no/where")[0].contains("cannot be written"));
    folder.write("a.bas", "10 PRNT 1");
    assert!(cases(2, "")[0].contains("did you mean PRINT"));
}

#[test]
fn update_accepts_only_screens_that_the_next_run_passes_with() {
    let folder = Folder::with(&[("a.bas", "10 PRINT \"A\": PAUSE 0: PRINT \"B\"")]);
    run_steps(&folder, "expect screen \"s.txt\"", " --update").gives(0, &["updated s.txt"]);
    let accepted = folder.text("s.txt");
    let later = "keys \"a\"\nexpect screen \"s.txt\"";
    let clashes = [
        (format!("expect screen \"s.txt\"\n{later}"), " --update"),
        (format!("expect screen \"./s.txt\"\ntest \"other\"\n{later}"), " --update"),
        (format!("expect screen \"s.txt\"\ntest \"other\"\n{later}"), " --update --filter other"),
    ];
    for (steps, options) in clashes {
        run_steps(&folder, &steps, options).gives(1, &["s.txt: it is not updated"]);
        assert_eq!(folder.text("s.txt"), accepted);
    }
    run_steps(&folder, later, " --update").gives(0, &["updated s.txt"]);
    run_steps(&folder, later, "").gives(0, &[]);
}

#[test]
#[cfg_attr(windows, ignore = "needs bash")]
fn coverage_names_a_text_file_for_every_kind_of_program() {
    let folder = Folder::with(&[("a.bas", "10 PRINT 1")]);
    folder.shell("mkdir t; typein convert a.bas a.tap; gzip -k a.bas").gives(0, &[]);
    let tests = [
        "load \"../a.bas\"",
        "load \"../t/../a.bas\"\ncommand \"10 stop\"\nwait idle",
        "load \"../a.tap\"",
        "load \"../a.bas.gz\"",
        "game \"3d\"",
    ];
    let tests = (0..).zip(tests).map(|(number, body)| format!("test \"{number}\"\n{body}\n"));
    folder.write("t/a.zxt", tests.collect::<String>());
    let ran = folder.typein("test t --coverage c").gives(0, &["coverage of a.tap: 1 of 1"]);
    assert!(!ran.err.contains("warning"), "{}", ran.err);
    let lcov = folder.text("c");
    assert!(lcov.contains("TN:\nSF:a.bas\nDA:1,2\nLF:1\nLH:1\nend_of_record\n"), "{lcov}");
    let names = lcov.lines().filter_map(|line| line.strip_prefix("SF:"));
    assert_eq!(names.filter(|name| folder.text(name).contains("PRINT")).count(), 4);
}

#[test]
#[cfg_attr(windows, ignore = "needs bash")]
fn the_bundled_scripts_pass_on_the_128k_too() {
    let folder = Folder::with(&[]);
    let copy = format!("cp -r '{}'/. .", in_repository("programs").display());
    folder.shell(&copy).gives(0, &[]);
    for name in folder.shell("ls *.zxt").out.lines() {
        folder.write(name, format!("machine 128\n{}", folder.text(name)));
    }
    folder.typein("test").gives(0, &[" 0 failed"]);
}
