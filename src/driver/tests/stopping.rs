//! A run that stops, at a breakpoint or in a `.szx`, goes on as if it never had.

use proptest::prelude::*;

use crate::basic::Program;
use crate::driver::{Breakpoints, Driver, Input, Probes, Stopped, parse_keys};
use crate::formats::snapshot::SnapshotFormat;
use crate::formats::tape::{program_blocks, tap};
use crate::machine::Model;
use crate::machine::tape::framed;
use crate::setup::{NamedFile, Setup};
use crate::test_support::{BUILT_IN_MODELS, listing, load, seeded, start_on};
use crate::z80::Cpu;

const BUSY: &str = "10 FOR i=1 TO 3: INPUT n: PRINT n*RND: BEEP .02,i: NEXT i
20 LET k$=INKEY$: IF k$=\"\" THEN GO TO 20
30 PRINT k$: PAUSE 3: GO TO 20";

fn breakpoints() -> impl Strategy<Value = Breakpoints> {
    prop_oneof![
        Just(Breakpoints::None),
        Just(Breakpoints::EveryStatement),
        Just(Breakpoints::EveryInstruction),
        Just(Breakpoints::Lines([20].into())),
        // The interrupt routine, and places that have hooks of their own.
        Just(Breakpoints::Addresses([0x0038, 0x028E, 0x15E2, 0x1B3D, 0x2646].into())),
    ]
}

fn run_to_frame(driver: &mut Driver, frame: u64) {
    while driver.frames() < frame {
        driver.run(&mut Probes::default());
    }
}

/// Programs that load, save, verify, rewind, crash or end, each in a few hundred frames.
fn story(number: usize, model: Model, plays_every_pulse: bool) -> (Setup, Vec<u8>) {
    let tape = |text: &str, autostart, before: &[Vec<u8>]| {
        let program = Program { autostart, name: Some(b"p".into()), ..listing(text).program };
        tap::write(before.iter().chain(&program_blocks(&program)).map(Vec::as_slice))
    };
    let code = [framed(0, b"\x03c         \x01\x00\x30\x75\x00\x80"), framed(255, &[7])];
    let file = match number {
        0 => tape("10 RANDOMIZE: PRINT RND: PRINT 1/0", None, &[]),
        1 => tape("10 LOAD \"\" CODE: PRINT PEEK 30000", Some(10), &code),
        2 => b"10 SAVE \"x\" CODE 0,9: PAUSE 9: VERIFY \"x\" CODE: PRINT FLASH 1;\"same\"".into(),
        3 => b"# rom-fix: screen\n10 PRINT \"a\"+SCREEN$ (0,0): BEEP .3,0: RANDOMIZE USR 0".into(),
        _ => b"10 POKE 30000,118: POKE 30001,199: PAUSE 5: PRINT USR 30000".into(),
    };
    (Setup { model: Some(model), no_fast_load: Some(plays_every_pulse), ..Setup::default() }, file)
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn stopping_anywhere_changes_nothing(
        model in prop::sample::select(&BUILT_IN_MODELS[..]),
        stops in prop::collection::vec((breakpoints(), 1..40_usize), 20..60),
    ) {
        let mut plain = start_on(model, BUSY);
        plain.apply(&Input::Keys(parse_keys("1{ENTER}2{ENTER}3{ENTER}ab").unwrap())).unwrap();
        let mut stopped = plain.clone();
let mut count = 0;
        for (breakpoints, runs) in stops {
            let probes = &mut Probes { breakpoints, ..Probes::default() };
            count += (0..runs).map(|_| stopped.run(probes)).filter(|&it| it == Stopped::Breakpoint).count();
        }
        let end = stopped.frames() + 30;
        run_to_frame(&mut stopped, end);
        run_to_frame(&mut plain, end);
        prop_assert!(count > 0 && plain.machine() == stopped.machine());
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn resuming_a_szx_at_any_frame_is_the_same_as_never_stopping(
        number in 0..5_usize,
        model in prop::sample::select(&BUILT_IN_MODELS[..]),
        plays_every_pulse: bool,
        share in 0.0..1.0_f64,
    ) {
        let (setup, file) = story(number, model, plays_every_pulse);
        let mut plain = load(&setup, &file);
        let mut stopped = plain.clone();
        let ending = plain.run_until_idle(5000, &mut Probes::default());
        let frame = (plain.frames() as f64 * share) as u64;
        run_to_frame(&mut stopped, frame);

        let mut resumed = load(&setup, &stopped.save(SnapshotFormat::Szx).unwrap().0);
        prop_assert_eq!(resumed.run_until_idle(5000, &mut Probes::default()), ending);
        let [plain, resumed] = [&plain, &resumed].map(Driver::machine);
        // The counter behind R has a spare bit, which no file holds.
        let registers = |mut cpu: Cpu| {
            cpu.set_r(cpu.r());
            cpu
        };
        prop_assert_eq!(registers(plain.cpu), registers(resumed.cpu));
        prop_assert_eq!(plain.now(), resumed.now());
        prop_assert!(plain.memory == resumed.memory && plain.devices.log == resumed.devices.log);
    }
}

#[test]
fn a_named_breakpoint_follows_its_symbol_into_the_next_build() {
    let addresses = vec!["entry".parse().unwrap()];
    let breakpoints = Breakpoints::Places { lines: Vec::new(), addresses };
    let mut probes = Probes { breakpoints, ..Probes::default() };
    for address in [40_000, 50_000] {
        let bytes = format!("entry EQU {address:05X}H").into_bytes().into();
        let symbols = vec![NamedFile { name: "a.sym".into(), bytes }];
        let setup = Setup { symbols, ..Setup::default() };
        let listing = format!("10 POKE {address},201: PRINT USR {address}");
        let mut driver = load(&setup, listing.as_bytes());
        assert!((0..9).any(|_| driver.run(&mut probes) == Stopped::Breakpoint));
        assert_eq!(driver.machine().cpu.pc, address);
    }
}
