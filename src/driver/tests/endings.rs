//! Crashes, and resets that are not crashes.

use crate::driver::{Outcome, Probes};
use crate::machine::Model;
use crate::test_support::{BUILT_IN_MODELS, finish, start_on};

fn ending(model: Model, program: &str) -> String {
    let mut driver = start_on(model, program);
    match driver.run_until_idle(1000, &mut Probes::default()) {
        Outcome::Met => "idle".into(),
        other => driver.describe(&other),
    }
}

#[test]
fn a_crash_names_its_line_even_after_spoiling_the_system_variables() {
    // RST 0; and an LDIR that clears the system variables, with interrupts off, before JP 0.
    let routines = ["199", "243,33,0,92,17,1,92,1,0,2,54,0,237,176,195,0,0"];
    for (model, code) in BUILT_IN_MODELS.into_iter().flat_map(|it| routines.map(|code| (it, code)))
    {
        let last = 30_000 + code.matches(',').count();
        let program = format!(
            "10 FOR a=30000 TO {last}: READ b: POKE a,b: NEXT a: DATA {code}\n20 CLS: RANDOMIZE USR 30000"
        );
        assert_eq!(
            ending(model, &program),
            "the program crashed and reset the machine, in line 20, statement 2, which called USR 30000",
            "{model}"
        );
    }
}

#[test]
fn a_crash_after_a_usr_has_returned_is_not_blamed_on_it() {
    // The error's handler is taken from two zeroes.
    let program = "10 RANDOMIZE USR 82\n20 POKE 23613,0: POKE 23614,117: STOP";
    assert!(ending(Model::Spectrum48, program).ends_with("in line 20, statement 3"));
}

#[test]
fn a_reset_that_was_asked_for_is_no_crash() {
    for model in BUILT_IN_MODELS {
        for program in ["10 RANDOMIZE USR 0", "10 NEW", "10 LET a=USR 82: PRINT USR (a-a)"] {
            assert_eq!(ending(model, program), "idle", "{model}: {program}");
        }
    }
    let mut driver = start_on(Model::Spectrum128, "10 NEW");
    assert_eq!(finish(&mut driver, "{DOWN}{DOWN}{DOWN}{ENTER}"), ["© 1982 Sinclair Research Ltd"]);
    assert_eq!(driver.fault(), None);
}

#[test]
fn a_timeout_says_where_the_program_was() {
    let ends = [
        ("10 CLS: GO TO 20\n20 GO TO 20", "in line 20, statement 1"),
        (
            "10 POKE 30000,24: POKE 30001,254: PRINT USR 30000",
            "statement 3, in machine code at 30000",
        ),
        (
            "10 POKE 30000,243: POKE 30001,118: PRINT USR 30000",
            "halted with interrupts off at 30001",
        ),
    ];
    for (program, place) in ends {
        assert!(ending(Model::Spectrum48, program).ends_with(place), "{program}");
    }
}
