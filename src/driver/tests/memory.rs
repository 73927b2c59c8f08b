//! BASIC's memory is the same whatever bank the 128K's editor has paged in.

use crate::basic::Value;
use crate::driver::{Input, Probes, spelt_out};
use crate::machine::Model;
use crate::setup::Poke;
use crate::test_support::{finish, listing, start_on};

#[test]
fn the_largest_program_runs_on_the_128k_and_is_read_back_whole() {
    let filler: String = (10..410).map(|line| format!("{line} REM {}\n", "x".repeat(94))).collect();
    let text = format!("1 GO TO 9000\n{filler}9000 LET z=7: PRINT \"END\"");
    let mut driver = start_on(Model::Spectrum128, &text);
    assert_eq!(finish(&mut driver, ""), ["END", "0 OK, 9000:2"]);
    assert!(driver.program().unwrap().bytes == listing(&text).program.bytes);
    assert_eq!(driver.variables().get("z"), Ok(Value::Number(7.0)));
}

#[test]
fn peek_poke_variables_and_udgs_agree_with_basic_at_every_instruction() {
    let program = "10 POKE 50000,7: DIM a(6000): LET z=9: POKE USR \"a\",255: PRINT \"Ⓐ\"";
    let mut driver = start_on(Model::Spectrum128, program);
    assert_eq!(finish(&mut driver, ""), ["Ⓐ", "0 OK, 10:5"]);
    driver.apply(&Input::Poke(Poke { bank: None, address: 60_000, value: 42 })).unwrap();
    driver.apply(&Input::Keys(spelt_out("print peek 60000").unwrap())).unwrap();
    let probes = &mut Probes::default();
    probes.breakpoints = crate::driver::Breakpoints::EveryInstruction;
    let mut banks = [false; 8];
    while driver.frames() < 400 {
        driver.run(probes);
        banks[usize::from(driver.machine().memory.latches().top_bank())] = true;
        assert_eq!(driver.peek(60_000), 42, "at {:04X}", driver.machine().cpu.pc);
    }
    assert!(banks[0] && banks[7]);
    assert_eq!(finish(&mut driver, "")[3..], ["print peek 60000", "42", "0 OK, 0:1"]);
    assert_eq!(driver.variables().get("z"), Ok(Value::Number(9.0)));
}

#[test]
fn a_bank_that_the_program_has_paged_in_is_basics_too() {
    let program =
        "10 CLEAR 32767: POKE 50000,1: POKE 23388,23: OUT 32765,23: POKE 50000,2: PAUSE 0";
    let mut driver = start_on(Model::Spectrum128, program);
    finish(&mut driver, "");
    assert_eq!(driver.peek(50_000), 2);
}
