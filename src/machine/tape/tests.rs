//! Loading and saving at once are compared with the ROM's own routines, run on every pulse.

use std::sync::Arc;

use proptest::prelude::*;

use super::{Block, Deck, PulseTiming, Segment, Tape, framed};
use crate::driver::{Driver, GiveUp, Outcome, Probes};
use crate::formats::snapshot::{Snapshot, SnapshotFormat};
use crate::formats::tape::{TapeFile, TapeFormat, tzx};
use crate::formats::{Content, Opened};
use crate::machine::{Machine, Model};
use crate::setup::Setup;
use crate::test_support::seeded;

const CODE: u16 = 0x8000;
const BUFFER: u16 = 0x9000;
const LD_BYTES: u16 = 0x0556;
const SA_BYTES: u16 = 0x04C2;

fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// One call of a ROM routine, after a wait of so many times 27 ms.
#[derive(Clone, Debug)]
struct Call {
    flag: u8,
    length: u16,
    carry: bool,
    wait: u8,
}

/// Makes the calls, and after each pushes every register.
fn caller(routine: u16, calls: &[Call]) -> Vec<u8> {
    let mut code = Vec::new();
    for &Call { flag, length, carry, wait } in calls {
        for _ in 0..wait {
            code.extend([0x0E, 28, 0x06, 0, 0x10, 0xFE, 0x0D, 0x20, 0xF9]);
        }
        code.extend([&[0xDD, 0x21][..], &words(&[BUFFER]), &[0x11], &words(&[length])].concat());
        // LD A,flag; SCF or AND A; CALL; DI.
        code.extend([0x3E, flag, if carry { 0x37 } else { 0xA7 }, 0xCD]);
        code.extend(routine.to_le_bytes().into_iter().chain([0xF3]));
        code.extend([0xF5, 0xC5, 0xD5, 0xE5, 0xDD, 0xE5, 0x08, 0xF5]);
    }
    code.push(0x76);
    code
}

/// Runs until the code halts or the tape runs out.
fn after(model: Model, issue2: bool, tape: &Tape, code: &[u8], fast_load: bool) -> Machine {
    let mut machine = Machine::new(model);
    machine.memory.set_latches(crate::machine::Latches { banks: 0x10, ..Default::default() });
    machine.poke_bytes(CODE, code);
    machine.poke_bytes(BUFFER, &[1, 1, 0]);
    // How many interrupts come depends on the time taken, so they do nothing: IM 2, to a RET.
    machine.poke_bytes(0xA0FF, &[0x01, 0xA1, 0xC9]);
    machine.cpu.pc = CODE;
    machine.cpu.sp = 0xB000;
    machine.cpu.i = 0xA0;
    machine.cpu.mode = crate::z80::InterruptMode::Im2;
    machine.devices.issue2 = issue2;
    machine.devices.deck.insert(Arc::new(tape.clone()));
    let snapshot = Snapshot::new(SnapshotFormat::Szx, machine);
    let setup = Setup { no_fast_load: Some(!fast_load), ..Setup::default() };
    let mut driver =
        setup.load(Opened::new("", Content::Snapshot(snapshot.into()))).unwrap().driver;
    let is_halted = |driver: &Driver, _: &mut Probes| driver.machine().cpu.halted;
    let outcome = driver.run_until(5000, GiveUp::WhenWaiting, &mut Probes::default(), is_halted);
    assert!(matches!(outcome, Outcome::Met | Outcome::OutOfTape), "{outcome:?}");
    driver.machine().clone()
}

/// The buffer, the registers that were pushed, and the border.
fn results(machine: &Machine, calls: usize) -> (Vec<u8>, Vec<u8>, Option<u8>) {
    let sp = machine.cpu.sp;
    let halted = machine.cpu.halted;
    // A loader that is still listening has up to three return addresses on the stack.
    let done = if halted { calls } else { usize::from(0xB000 - sp) / 12 };
    let pushed = machine.basic_memory().between(0xB000 - 12 * done as u16, 0xB000);
    (
        machine.basic_memory().between(BUFFER, BUFFER + 16),
        pushed,
        halted.then_some(machine.devices.ula),
    )
}

fn flags() -> impl Strategy<Value = u8> {
    prop_oneof![4 => Just(255), 1 => Just(128)]
}

fn calls() -> impl Strategy<Value = Vec<Call>> {
    let length = prop_oneof![6 => Just(2), 4 => 0..5_u16, 1 => Just(0xFF02)];
    let wait = prop_oneof![4 => Just(0), 1 => Just(2), 1 => Just(50)];
    let call = (flags(), length, prop::bool::weighted(0.7), wait);
    let call = call.prop_map(|(flag, length, carry, wait)| Call { flag, length, carry, wait });
    prop::collection::vec(call, 1..4)
}

/// One block, with `pause` milliseconds after it.
#[derive(Clone, Debug)]
struct Part {
    bytes: Vec<u8>,
    shape: Shape,
    pause: u16,
}

#[derive(Clone, Copy, Debug)]
enum Shape {
    Whole { pilot_count: u16 },
    CutAt(usize),
    DamagedAt(usize),
    SplitAt(usize),
    BeforeAStop,
}

impl Part {
    fn blocks(&self) -> Vec<Block> {
        let Self { bytes, shape, pause } = self;
        let rom = PulseTiming::of_rom(255);
        let block = |timing, bytes: &[u8]| Block::with_data("", &timing, bytes, 8, *pause);
        match *shape {
            Shape::Whole { pilot_count } => vec![block(PulseTiming { pilot_count, ..rom }, bytes)],
            Shape::CutAt(at) => vec![block(rom, &bytes[..at])],
            Shape::DamagedAt(at) => {
                vec![block(rom, &[&bytes[..at], &[bytes[at] ^ 4], &bytes[at + 1..]].concat())]
            }
            Shape::SplitAt(at) => vec![
                Block::with_data("", &rom, &bytes[..at], 8, 0),
                block(PulseTiming { sync: None, ..rom }, &bytes[at..]),
            ],
            Shape::BeforeAStop => {
                vec![block(rom, bytes), Block::new("", vec![Segment::Stop { only_48k: true }])]
            }
        }
    }
}

fn parts() -> impl Strategy<Value = Part> {
    let data = prop_oneof![Just(vec![1, 1]), prop::collection::vec(any::<u8>(), 1..5)];
    let shape = prop_oneof![
        4 => (3222..3224_u16).prop_map(|pilot_count| Shape::Whole { pilot_count }),
        2 => (0..3_usize).prop_map(Shape::CutAt),
        1 => (0..3_usize).prop_map(Shape::DamagedAt),
        1 => (0..3_usize).prop_map(Shape::SplitAt),
        1 => Just(Shape::BeforeAStop),
    ];
    (flags(), data, shape, prop::sample::select(&[0, 0, 3, 20, 300][..]))
        .prop_map(|(flag, data, shape, pause)| Part { bytes: framed(flag, &data), shape, pause })
}

fn models() -> impl Strategy<Value = Model> {
    prop::sample::select(&[Model::Spectrum48, Model::Spectrum128][..])
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn fast_loading_leaves_what_real_loading_leaves(
        model in models(), issue2: bool, calls in calls(),
        mut parts in prop::collection::vec(parts(), 1..4),
    ) {
        // A load that runs on through a whole pilot tone hears the next block half a bit out of
        // step, and what it makes of that is chance.
        if calls.iter().any(|call| call.length > 0xFF) {
            parts.iter_mut().for_each(|part| part.pause = part.pause.max(20));
        }
        let mut tape = Tape::default();
        parts.iter().flat_map(Part::blocks).for_each(|block| tape.push(block));
        let code = caller(LD_BYTES, &calls);
        let [fast, real] = [true, false].map(|fast| after(model, issue2, &tape, &code, fast));
        let mut ends = [fast, real].map(|machine| results(&machine, calls.len()));
        // A call that begins late, in a tone that has played on, keeps in C and AF' the level at
        // that instant. Near an edge that is chance, on real pulses too.
        if calls[1..].iter().any(|call| call.wait > 0) && parts.iter().any(|part| part.pause < 300) {
            for pushed in ends.iter_mut().flat_map(|end| end.1.chunks_mut(12)) {
                (pushed[0], pushed[1], pushed[8]) = (0, 0, 0);
            }
        }
        prop_assert_eq!(&ends[0], &ends[1]);
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn fast_saving_leaves_what_real_saving_leaves(model in models(), calls in calls()) {
        let code = caller(SA_BYTES, &calls);
        let [fast, real] = [true, false].map(|fast| after(model, false, &Tape::default(), &code, fast));
        prop_assert_eq!(results(&fast, calls.len()), results(&real, calls.len()));
        prop_assert!(fast.devices.deck.recorded().eq(real.devices.deck.recorded()));
        prop_assert!(fast.now() < real.now());
    }
}

#[test]
fn an_endless_recording_keeps_its_latest_blocks_and_the_decks_place() {
    let mut deck = Deck::default();
    for number in 0..20_000_u16 {
        deck.record(&number.to_le_bytes());
        let found = deck.wind_to_data(Model::Spectrum48);
        assert_eq!(found.as_deref(), Some(&number.to_le_bytes()[..]));
        deck.wind_to_signal(0, Model::Spectrum48);
    }
    assert_eq!((deck.recorded().count(), deck.take_saved().len()), (8192, 8192));
    assert!(deck.take_saved().is_empty());
}

/// The level of each pulse of a generalized symbol with two, played after `before`.
fn levels(before: &[u8], polarity: u8) -> Vec<bool> {
    let header = [0, 0, 1, 0, 0, 0, 2, 1, 0, 0, 0, 0, 0, 0];
    let block = [&header[..], &[polarity], &words(&[500, 500]), &[0, 1, 0]].concat();
    let file = [tzx::MAGIC, &[1, 20], before, &[0x19, block.len() as u8, 0, 0, 0], &block].concat();
    let mut deck = Deck::default();
    deck.insert(TapeFile::read(&file, TapeFormat::Tzx).unwrap().tape.into());
    deck.fast_load = false;
    deck.position.next_edge = Some(0);
    let mut pulses = Vec::new();
    // The deck stops after a pause that nobody hears.
    while !deck.is_at_end() {
        deck.position.next_edge.get_or_insert(0);
        deck.play_until(u64::MAX / 2, Model::Spectrum48, |_, high| pulses.push(high));
    }
    pulses[pulses.len() - 3..][..2].into()
}

#[test]
fn generalized_symbols_follow_the_polarity_rules_of_tzx() {
    let (low, high) = (false, true);
    // What comes before; then the level of an ordinary symbol, and of a "same level" one.
    let cases: [(&[u8], bool, bool); 8] = [
        (&[], low, low),
        (&[0x12, 9, 0, 1, 0], high, low),
        (&[0x12, 9, 0, 2, 0], low, high),
        (&[0x12, 9, 0, 1, 0, 0x20, 5, 0], low, low),
        (&[0x2B, 1, 0, 0, 0, 0], low, low),
        (&[0x2B, 1, 0, 0, 0, 1], high, high),
        (&[0x15, 79, 0, 0, 0, 8, 1, 0, 0, 0xFE], low, low),
        (&[0x15, 79, 0, 0, 0, 8, 1, 0, 0, 0x01], high, high),
    ];
    for (before, ordinary, same) in cases {
        for (polarity, first) in (0..).zip([ordinary, same, low, high]) {
            assert_eq!(levels(before, polarity), [first, !first], "{before:02X?}, {polarity}");
        }
    }
}
