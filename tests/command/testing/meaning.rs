//! A passing test means something.

use crate::common::{Folder, Ran};

const SUM: &str = "10 LET s=0: FOR i=1 TO 10: LET s=s+i: NEXT i";
/// It runs out of time after a minute, whatever is pressed.
const GAME: &str = "10 FOR t=1 TO 2000: PRINT AT 0,0;t: IF INKEY$=\"p\" THEN PRINT AT 1,0;\"right\"\n\
    20 NEXT t: PRINT \"GAME OVER\"";

fn test(folder: &Folder, settings: &str, steps: &str, options: &str) -> Ran {
    folder.write("a.zxt", format!("{settings}\ntest \"t\"\n{steps}"));
    folder.typein(format!("test a.zxt {options}").trim_end())
}

fn run_steps(listing: &str, steps: &str) -> Ran {
    test(&Folder::with(&[("a.bas", listing)]), "load \"a.bas\"", steps, "")
}

#[test]
fn a_plain_expect_judges_a_value_when_the_program_has_come_to_rest() {
    run_steps(SUM, "expect var s = 45").gives(1, &["actual: 55"]);
    run_steps(SUM, "expect var s = 55").gives(0, &[]);
    let poking = "10 POKE 40000,1: PRINT PAPER 2;\"x\": PAUSE 5: POKE 40000,2: CLS";
    run_steps(poking, "expect peek 40000 = 1").gives(1, &["actual: 2"]);
    run_steps(poking, "expect attr 0,0 = 16").gives(1, &["actual: 56"]);
    run_steps("10 LET a=1: GO TO 10", "timeout 2s\nexpect var a = 1").gives(1, &["come to rest"]);
}

#[test]
fn an_error_report_is_a_rest_that_the_next_step_must_expect() {
    let failing = "10 LET a=1: PRINT 1/0";
    run_steps(failing, "expect var a = 1\nexpect report \"6\"").gives(0, &[]);
    run_steps(failing, "expect var a = 1").gives(1, &["6 Number too big"]);
}

#[test]
fn wait_catches_a_value_that_lasts_less_than_a_frame() {
    for machine in ["48", "128"] {
        let waits = [1, 3, 6, 10, 15, 21, 28, 36, 45].map(|sum| format!("wait var s = {sum}\n"));
        let steps = format!("machine {machine}\n{}expect var s = 55", waits.concat());
        run_steps(SUM, &steps).gives(0, &[]);
    }
    run_steps(SUM, "wait var s = 44").gives(1, &["actual: 55"]);
    // LD HL,22528: LD (HL),7: LD (HL),56: RET
    let blink = "10 FOR a=40000 TO 40007: READ b: POKE a,b: NEXT a: RANDOMIZE USR 40000\n\
        20 DATA 33,0,88,54,7,54,56,201";
    run_steps(blink, "wait attr 0,0 = 7\nexpect attr 0,0 = 56").gives(0, &[]);
    run_steps(blink, "wait peek 22528 = 7").gives(0, &[]);
    run_steps(blink, "wait peek 22528 = 8").gives(1, &[]);
}

#[test]
fn a_line_that_a_wait_stopped_before_is_still_to_come() {
    let steps = "wait var a = 1\nwait line 20\nexpect var a = 1 now";
    run_steps("10 LET a=1\n20 LET a=2", steps).gives(0, &[]);
}

#[test]
fn a_step_with_no_ending_fails_in_a_game_that_is_being_played() {
    for step in [
        "expect text \"GAME OVER\"",
        "expect text \"right\"",
        "expect no text \"left\"",
        "expect var t > 0",
        "expect report \"0 OK\"",
        "expect no beep",
        "screenshot \"a.png\"",
        "expect screen \"a.png\"",
    ] {
        let ran = run_steps(GAME, &format!("keys \"p\"\n{step}"));
        ran.gives(1, &["being played", "`now`", "`within", "`wait`"]);
    }
    let steps = "keys \"p\"\nexpect text \"right\" within 20 frames\nwait text \"GAME OVER\"";
    run_steps(GAME, steps).gives(0, &[]);
}

#[test]
fn a_still_title_that_only_counts_is_not_being_played() {
    let title = "10 PRINT \"PRESS A KEY\"\n20 LET r=RND: IF INKEY$=\"\" THEN GO TO 20";
    run_steps(title, "expect text \"PRESS\"\nscreenshot \"a.png\"").gives(0, &[]);
}

#[test]
fn a_recording_that_ends_in_the_middle_of_a_game_passes() {
    let folder = Folder::with(&[("a.bas", GAME)]);
    let steps = "wait 0 frames\nhold \"p\" 30 frames\nexpect screen \"a.png\"";
    test(&folder, "load \"a.bas\"", &format!("{steps} now"), "--update").gives(0, &[]);
    test(&folder, "load \"a.bas\"", steps, "").gives(0, &[]);
}

#[test]
fn an_expected_png_records_flash_and_one_that_does_not_still_passes() {
    let [flashing, steady] =
        [1, 0].map(|flash| format!("10 PRINT FLASH {flash};\"ALARM\": PAUSE 0"));
    let folder = Folder::with(&[("flashing.bas", &flashing), ("steady.bas", &steady)]);
    let check = |program, screen, options| {
        test(
            &folder,
            &format!("load \"{program}.bas\""),
            &format!("expect screen \"{screen}.png\""),
            options,
        )
    };
    check("flashing", "flashing", "--update").gives(0, &[]);
    check("steady", "steady", "--update").gives(0, &[]);
    check("flashing", "flashing", "").gives(0, &[]);
    check("steady", "flashing", "").gives(1, &["the first difference is at 0,0"]);
    check("flashing", "steady", "").gives(1, &[]);
    folder.typein("flashing.bas --headless --screenshot plain.png").gives(0, &[]);
    check("flashing", "plain", "").gives(0, &[]);
}

#[test]
fn the_coverage_of_a_tape_is_by_listings_that_can_be_shown() {
    let first = "10 REM\n20 PRINT \"a\": LOAD \"\"\n30 PRINT \"never\"";
    let folder = Folder::with(&[("a.bas", first), ("b.bas", "30 PRINT \"b\"")]);
    for name in ["a", "b"] {
        folder.typein(&format!("convert {name}.bas {name}.tap --autostart")).gives(0, &[]);
    }
    folder.write("ab.tap", [folder.read("a.tap"), folder.read("b.tap")].concat());
    let ran = test(&folder, "load \"ab.tap\"", "expect text \"b\"", "--coverage c.info");
    ran.gives(0, &["never run: ab.tap:30"]);

    let mut counted = Vec::new();
    let mut listing = String::new();
    for line in folder.text("c.info").lines() {
        if let Some(path) = line.strip_prefix("SF:") {
            listing = folder.text(path);
        } else if let Some((row, count)) =
            line.strip_prefix("DA:").and_then(|it| it.split_once(','))
        {
            let text = listing.lines().nth(row.parse::<usize>().unwrap() - 1).unwrap();
            counted.push(format!("{count}: {}", text.trim()));
        }
    }
    assert_eq!(
        counted,
        ["1: 20 PRINT \"a\": LOAD \"\"", "0: 30 PRINT \"never\"", "1: 30 PRINT \"b\""]
    );
}

#[test]
fn a_script_can_ask_for_every_option_that_the_command_line_can() {
    let folder = Folder::with(&[(
        "a.bas",
        "10 BEEP .01,0: PRINT \"\\{0x41}\";IN 254;PEEK 40000\n20 STOP: )",
    )]);
    let settings = "load \"a.bas\"\ndialect zmakebas\nforce on\nissue2 on\nno-fast-load on\npoke 40000,7 When\u{A0}loaded # lives";
    test(&folder, settings, "expect text \"A2557\"", "").gives(0, &[]);
    test(&folder, "load \"a.bas\"\nrom \"none.rom\"", "", "").gives(2, &["a.zxt:2", "none.rom"]);
}

#[test]
fn a_program_that_is_stuck_for_want_of_tape_is_not_at_rest() {
    run_steps("10 LET s=45: LOAD \"\" CODE: LET s=55", "expect var s = 45")
        .gives(1, &["more tape"]);
}

#[test]
fn a_scripts_mistakes_stop_at_a_hundred() {
    let ran = run_steps("10 STOP", &"foo\n".repeat(5000)).gives(2, &["not the other 4900"]);
    assert_eq!(ran.err.matches("expected one of").count(), 100);
}
