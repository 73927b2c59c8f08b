use typein::{Spectrum, Value};

use super::scripts::run_steps;
use crate::common::Folder;

const COUNTER: &str = "LET n=0: LET a$=\"ab\": DIM b(2): LET z=9: PRINT \"ready\"
@loop: LET n=n+1: PRINT AT 3,4; PAPER n;\" \": PAUSE 10
IF n<3 THEN GO TO @loop
@end: CLS: BEEP .1,0: PRINT \"done \";a$;b(2);z
";

#[test]
fn each_timed_step_can_pass_and_can_fail() {
    let folder = Folder::with(&[("a.bas", COUNTER)]);
    let cases = [
        ("expect text \"ready\" now", "expect text \"done\" now", " 0 |ready"),
        (
            "expect text \"done\" within 60 frames",
            "expect text \"done\" within 20 frames",
            "20 frames went by",
        ),
        ("expect no text \"done\" now", "expect no text \"ready\" now", "is on the screen"),
        (
            "expect no text \"ready\" within 60 frames",
            "expect no text \"ready\" within 5 frames",
            "is on the screen",
        ),
        (
            "wait line @loop\nexpect var n = 1 now",
            "wait line @loop\nexpect var n = 2 now",
            "actual: 1",
        ),
        ("wait line 16\nexpect var n>=3 now", "wait line 10", "line 10 was not reached"),
        ("expect var n <> 1 now", "expect var n > 3", "expected: > 3"),
        ("expect var a$ < \"b\" now", "wait line @nowhere", "there is no label @nowhere"),
        ("expect peek 23693 <= 56", "expect peek 23693 < 56", "when the step began"),
        ("wait attr 3,4 = 16", "expect attr 3,4 = 16 now", "actual: 56"),
        ("expect no beep within 20 frames", "expect no beep", "there was a beep"),
        (
            "wait idle\nexpect transcript \"ready\" now",
            "expect transcript \"done\" now",
            "ends with \"ready\"",
        ),
        ("set var n = 7\nwait line @end\nexpect var n = 8 now", "set var b(3) = 1", "out of range"),
        (
            "wait 3 frames\nset var a$ = \"longer\"\nset var b(2) = -1.5\nset var new one = 2\nexpect text \"done longer-1.59\"\nexpect var newone = 2",
            "set var c(1) = 1",
            "there is no array c",
        ),
    ];
    for (holds, fails, message) in cases {
        run_steps(&folder, &format!("wait line @loop\n{holds}"), "").gives(0, &["1 passed"]);
        run_steps(&folder, &format!("wait line @loop\n{fails}"), "").gives(1, &[message]);
    }
}

#[test]
fn a_variable_can_be_set_before_the_start_and_during_an_input() {
    let folder = Folder::with(&[("a.bas", "10 INPUT a$: PRINT a$;n;b$")]);
    let steps = "set var n = 4\nwait line 10\nwait idle\nset var b$ = \"yz\"\nkeys \"x{ENTER}\"\nexpect text \"x4yz\"";
    run_steps(&folder, steps, "").gives(0, &[]);
}

#[test]
fn a_key_that_is_held_at_a_line_is_seen_by_that_line() {
    let folder = Folder::with(&[("a.bas", "10 CLS\n20 LET k$=INKEY$")]);
    run_steps(&folder, "wait line 20\nhold \"p\" 1 frames\nexpect var k$ = \"p\"", "")
        .gives(0, &[]);
}

#[test]
fn a_screen_is_taken_at_rest_unless_its_step_ends_with_now() {
    let folder = Folder::with(&[("a.bas", COUNTER)]);
    for (step, option) in [("screenshot", ""), ("expect screen", " --update")] {
        for (name, ending, text) in [("late", "", "done"), ("early", " now", "ready")] {
            let name = format!("{name}{}.txt", option.len());
            folder.write(
                "a.zxt",
                format!("load \"a.bas\"\ntest \"it\"\nwait line @loop\n{step} \"{name}\"{ending}"),
            );
            folder.typein(&format!("test a.zxt{option}")).gives(0, &[]);
            assert!(folder.text(&name).starts_with(text));
        }
    }
}

#[test]
fn a_scr_catches_a_change_of_flash() {
    let folder = Folder::with(&[("a.bas", "10 PRINT FLASH 1;\"x\": PAUSE 0")]);
    run_steps(&folder, "expect screen \"a.scr\"", " --update").gives(0, &[]);
    folder.write("a.bas", "10 PRINT \"x\": PAUSE 0");
    run_steps(&folder, "expect screen \"a.scr\"", "").gives(1, &["difference is at 0,0"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs bash")]
fn a_tape_is_a_setting_and_an_act() {
    let folder = Folder::with(&[
        ("a.bas", "10 LOAD \"\" CODE: PRINT \"got \";PEEK 40000: PAUSE 0: GO TO 10"),
        ("1.bin", "A"),
        ("2.bin", "B"),
    ]);
    folder.shell("for n in 1 2; do typein convert $n.bin $n.tap --code 40000; done").gives(0, &[]);
    run_steps(&folder, "tape \"1.tap\"\nexpect text \"got 65\"\ntape \"2.tap\"\nkeys \"x\"\nexpect text \"got 66\"", "").gives(0, &[]);
    run_steps(&folder, "wait idle\ntape \"a.bas\"", "").gives(2, &["it is not a tape"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs bash")]
fn watch_runs_the_tests_again_when_an_included_file_is_saved() {
    let script = "load \"a.bas\"\ntest \"it\"\nexpect text \"right\"";
    let folder =
        Folder::with(&[("a.bas", "# include: b.bas"), ("b.bas", "10 PRINT 1"), ("a.zxt", script)]);
    let shell = "mkfifo out; timeout 60 typein test --watch >out 2>&1 & exec 3<out
        sed '/^waiting/q' <&3; echo '10 PRINT \"right\"' > b.bas; sed '/^waiting/q' <&3; kill $!";
    folder.shell(shell).gives(0, &["0 passed, 1 failed", "1 passed, 0 failed"]);
}

#[test]
fn the_library_has_the_same_steps() -> typein::Result<()> {
    let mut spectrum = Spectrum::load_listing(COUNTER)?;
    spectrum.start_transcript();
    spectrum.start_listening();
    spectrum.run_to_label("loop")?;
    spectrum.set_variable("a$", &Value::Text("set".into()))?;
    spectrum.wait_until(20, |it| it.attribute(3, 4) == Some(16))?;
    assert_eq!(spectrum.beeps(), Some(&[][..]));
    spectrum.wait_idle()?;
    assert!(spectrum.transcript().unwrap().ends_with("done set09\n"));
    assert!((spectrum.beeps().unwrap()[0] - 261.6).abs() < 2.0);
    assert!(spectrum.insert_tape("a", b"10 STOP").is_err());
    Ok(())
}

#[test]
fn text_can_be_expected_in_all_64_of_a_timexs_columns() {
    // In high resolution, the usual screen gives the even columns.
    let listing = "10 PRINT AT 0,20;\"A\"'TAB 8;\"A\": PAUSE 0\n20 OUT 255,6: PAUSE 0";
    let folder = Folder::with(&[("a.bas", listing)]);
    for (machine, steps, status, said) in [
        (
            "tc2048",
            "keys \"a\"\nexpect text \"A\" at 0,40\nexpect no text \"A\" at 0,63",
            0,
            "1 passed",
        ),
        ("tc2048", "expect text \"A\" at 0,40", 1, "not on the screen"),
        ("tc2048", "expect no text \"A\" at 0,40", 1, "only 32 columns"),
        ("48", "expect text \"A\" at 0,40", 2, "from 0 to 31"),
    ] {
        folder.write("a.zxt", format!("load \"a.bas\"\nmachine {machine}\ntest \"it\"\n{steps}"));
        folder.typein("test").gives(status, &[said]);
    }
}
