//! Keys reach every kind of program.

use crate::driver::{GiveUp, Input, Outcome, Probes, parse_keys, spelt_out};
use crate::machine::{BASIC_ROM, Model};
use crate::setup::{NamedFile, Setup};
use crate::test_support::{finish, load, start};

/// Each reads four keys into `s$`, as programs commonly do.
const KEY_READERS: [&str; 7] = [
    "20 PAUSE 0: LET k$=INKEY$",
    "20 PAUSE 0: LET k$=CHR$ PEEK 23559: BEEP 1.5,0",
    "20 LET k$=INKEY$: IF k$=\"\" THEN GO TO 20",
    "20 IF INKEY$<>\"\" THEN GO TO 20\n22 IF INKEY$=\"\" THEN GO TO 22\n24 LET k$=INKEY$",
    "20 FOR d=1 TO 200: NEXT d: LET k$=INKEY$: IF k$=\"\" THEN GO TO 20",
    "20 POKE 23560,0\n22 IF NOT PEEK 23560 THEN GO TO 22\n24 LET k$=CHR$ PEEK 23560",
    // Machine code that waits on LAST_K: clear it, loop until it is set, and return it in BC.
    "15 RESTORE: FOR a=4e4 TO 40012: READ b: POKE a,b: NEXT a: DATA 33,8,92,54,0,126,183,40,252,79,6,0,201\n20 LET k$=CHR$ USR 4e4",
];

fn key_reader(reader: &str) -> String {
    format!("10 LET s$=\"\"\n{reader}\n30 LET s$=s$+k$: IF LEN s$<4 THEN GO TO 20\n40 PRINT s$")
}

#[test]
fn every_way_of_reading_keys_gets_each_key_once() {
    for reader in KEY_READERS {
        assert_eq!(finish(&mut start(&key_reader(reader)), "aaB+")[0], "aaB+", "{reader}");
    }
}

#[test]
fn machine_code_that_scans_the_ports_gets_its_key() {
    // Loop until the A-G half-row has a key, and return its bits.
    let program = "10 FOR a=4e4 TO 40012: READ b: POKE a,b: NEXT a: PRINT USR 4e4: DATA 62,253,219,254,47,230,31,40,247,79,6,0,201";
    assert_eq!(finish(&mut start(program), "d")[0], "4");
}

#[test]
fn keys_reach_input_and_the_prompt_as_on_a_spectrum() {
    assert_eq!(finish(&mut start("10 INPUT a$: PRINT a$"), "xy{DELETE}[{{£{ENTER}")[0], "x[{£");
    assert_eq!(finish(&mut start("10 STOP"), "p1+1{ENTER}"), ["2", "0 OK, 0:1"]);
    assert_eq!(finish(&mut start("10 GO TO 10"), "{BREAK}"), ["L BREAK into program, 10:1"]);
}

#[test]
fn a_timed_pause_runs_out_untouched() {
    let mut driver = start("10 PAUSE 100: LET t=PEEK 23672: PAUSE 0: PRINT t;INKEY$");
    assert_eq!(finish(&mut driver, "k")[0], "100k");
}

#[test]
fn bad_key_strings_say_where_and_why() {
    let fault = |text| parse_keys(text).map_err(|(at, cause)| (at, cause.to_string())).unwrap_err();
    assert_eq!([fault("ab{ENTER").0, fault("a{HOME}").0, fault("aé").0], [2, 1, 1]);
    assert!(fault("{HOME}").1.contains("ENTER"));
}

#[test]
fn polling_is_idle_only_when_nothing_changes() {
    let outcome = |program| start(program).run_until_idle(300, &mut Probes::default());
    assert_eq!(outcome("10 LET a$=INKEY$: LET b$=a$: PRINT AT 0,0;1: GO TO 10"), Outcome::Met);
    assert_eq!(outcome("10 PAUSE 10: IF IN 65022=191 THEN GO TO 10"), Outcome::Met);
    assert_eq!(outcome("5 LET n=0\n10 LET n=n+(INKEY$=\"\"): GO TO 10"), Outcome::Timeout);
    assert_eq!(outcome("10 PRINT OVER 1;AT 0,0;\"x\";INKEY$: GO TO 10"), Outcome::Timeout);
    assert_eq!(outcome("10 GO TO 10"), Outcome::Timeout);
    let mut polling = start("10 IF INKEY$=\"\" THEN GO TO 10");
    assert_eq!(
        polling.run_until(300, GiveUp::WhenWaiting, &mut Probes::default(), |_, _| false),
        Outcome::Timeout
    );
}

#[test]
fn commands_are_spelt_out_on_both_machines() {
    for model in [Model::Spectrum48, Model::Spectrum128] {
        let mut driver = load(&Setup { model: Some(model), ..Setup::default() }, b"10 LET total=7");
        for line in ["20 print \"to \";int (total/2)<=3", "run"] {
            assert_eq!(
                driver.command(spelt_out(line).unwrap(), 5000, &mut Probes::default()),
                Outcome::Met
            );
        }
        assert_eq!(finish(&mut driver, ""), ["to 1", "0 OK, 20:1"]);
    }
    let refused =
        start("10 STOP").command(spelt_out("prnt 1").unwrap(), 5000, &mut Probes::default());
    assert!(matches!(refused, Outcome::Refused(_)));
}

#[test]
fn a_patched_rom_keeps_its_hooks_and_a_strange_one_still_runs() {
    let with_byte = |at: usize, value| {
        let mut image = BASIC_ROM.to_vec();
        image[at] = value;
        load(
            &Setup {
                rom: Some(NamedFile { name: "x.rom".into(), bytes: image.into() }),
                ..Setup::default()
            },
            b"10 PAUSE 0: PRINT INKEY$;\"a\"+SCREEN$ (9,0);1",
        )
    };
    assert_eq!(finish(&mut with_byte(0x257D, 0xC9), "k")[0], "ka 1");
    // The byte after WAIT-KEY's loop is an error's number.
    let mut strange = with_byte(0x15E5, 0);
    strange.apply(&Input::Keys(parse_keys("k").unwrap())).unwrap();
    assert_eq!(strange.run_until_idle(200, &mut Probes::default()), Outcome::Timeout);
    assert!(strange.screen_text().contains("k  1"), "{}", strange.screen_text());
}
