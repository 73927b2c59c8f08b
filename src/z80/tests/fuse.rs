//! Fuse's 1,356 cases, with the time of every contention point and transfer.

use super::{Cycle, TestBus};
use crate::test_support::public_path;
use crate::z80::flags::{HALF, PV, XY};
use crate::z80::{Cpu, InterruptMode};

/// Cases that predate a finding from real chips, with the flags to overlook and whether to overlook
/// MEMPTR. z80full and z80memptr decide, and the single-step cases agree with them.
const SUPERSEDED: [(&str, u8, bool); 5] = [
    ("edb2_1", XY | HALF | PV, true),
    ("edb3_1", XY | HALF | PV, true),
    ("edb9_2", XY, false),
    ("edba_1", XY | HALF | PV, true),
    ("edbb_1", XY | HALF | PV, true),
];

#[test]
#[ignore = "needs speccytools/fuse in TYPEIN_PUBLIC"]
fn all_cases_pass_with_their_bus_events() {
    let text = |name| {
        std::fs::read_to_string(public_path("speccytools/fuse/z80/tests").join(name)).unwrap()
    };
    let (inputs, results) = (text("tests.in"), text("tests.expected"));
    let cases = |text: &'_ str| -> Vec<Vec<String>> {
        text.trim()
            .split("\n\n")
            .map(|case| case.trim().lines().map(Into::into).collect())
            .collect()
    };
    let (inputs, results) = (cases(&inputs), cases(&results));
    assert_eq!((inputs.len(), results.len()), (1356, 1356));
    for (input, result) in inputs.iter().zip(&results) {
        check(input, result);
    }
}

fn check(input: &[String], result: &[String]) {
    let name = input[0].as_str();
    let (mut cpu, budget) = state(&input[1], &input[2]);
    let mut bus = TestBus::new();
    store(&input[3..], &mut bus.memory);
    let mut expected_memory = bus.memory.clone();
    while bus.t_states() < budget {
        bus.run(&mut cpu);
    }

    let event_count = result[1..].iter().take_while(|line| line.starts_with(' ')).count();
    let (expected_events, rest) = result[1..].split_at(event_count);
    let expected_events: Vec<_> = expected_events.iter().map(|line| line.trim()).collect();
    assert_eq!(events(&bus.cycles), expected_events, "{name}");

    let (mut expected, t_states) = state(&rest[0], &rest[1]);
    store(&rest[2..], &mut expected_memory);
    // Fuse leaves PC on a HALT, and does not list Q.
    expected.pc += u16::from(expected.halted);
    expected.previous = cpu.previous;
    cpu.set_r(cpu.r());
    if let Some(&(_, flags, memptr)) = SUPERSEDED.iter().find(|case| case.0 == name) {
        assert_ne!(cpu, expected, "{name} needs no exception");
        expected.f = expected.f & !flags | cpu.f & flags;
        expected.memptr = if memptr { cpu.memptr } else { expected.memptr };
    }
    assert_eq!((cpu, bus.t_states()), (expected, t_states), "{name}");
    assert!(bus.memory == expected_memory, "{name}: memory");
}

fn hex(line: &str) -> Vec<u16> {
    line.split_whitespace().map_while(|word| u16::from_str_radix(word, 16).ok()).collect()
}

fn state(pairs: &str, rest: &str) -> (Cpu, u32) {
    let [af, bc, de, hl, alt_af, alt_bc, alt_de, alt_hl, ix, iy, sp, pc, memptr] =
        hex(pairs).try_into().unwrap();
    let (flip_flops, t_states) = rest.trim().rsplit_once(' ').unwrap();
    let [i, r, iff1, iff2, mode, halted] = hex(flip_flops).try_into().unwrap();
    let mut cpu = Cpu {
        bc,
        de,
        hl,
        ix,
        iy,
        sp,
        pc,
        alt_af,
        alt_bc,
        alt_de,
        alt_hl,
        memptr,
        i: i as u8,
        iff1: iff1 != 0,
        iff2: iff2 != 0,
        mode: InterruptMode::from_number(mode as u8).unwrap(),
        halted: halted != 0,
        ..Cpu::default()
    };
    cpu.set_af(af);
    cpu.set_r(r as u8);
    (cpu, t_states.parse().unwrap())
}

fn store(lines: &[String], memory: &mut [u8]) {
    for line in lines {
        if let [start, bytes @ ..] = &hex(line)[..] {
            for (offset, &byte) in (0..).zip(bytes) {
                memory[usize::from(start.wrapping_add(offset))] = byte as u8;
            }
        }
    }
}

/// Our cycles in Fuse's notation.
fn events(cycles: &[Cycle]) -> Vec<String> {
    let mut events = Vec::new();
    let mut time = 0;
    for (index, &cycle) in cycles.iter().enumerate() {
        let end = time + cycle.t_states();
        let (kind, address, value) = match cycle {
            Cycle::Read(address, _) if is_unused_displacement(cycles, index) => ("", address, 0),
            Cycle::Fetch(address, value) | Cycle::Read(address, value) => ("MR", address, value),
            Cycle::Write(address, value) => ("MW", address, value),
            // Fuse puts R on the bus after counting the fetch; the chip does so before.
            Cycle::Idle(ir) if follows_fetch(cycles, index) => {
                ("", ir & 0xFF80 | (ir + 1) & 0x7F, 0)
            }
            Cycle::Idle(address) => ("", address, 0),
            Cycle::Input(port, value) => ("PR", port, value),
            Cycle::Output(port, value) => ("PW", port, value),
            Cycle::Acknowledge => unreachable!("no case has an interrupt"),
        };
        let transfer = |time| format!("{time} {kind} {address:04x} {value:02x}");
        if kind.starts_with('P') {
            let contention = |offset| format!("{} PC {address:04x}", time + offset);
            let contended = address >> 14 == 1;
            let ula = address & 1 == 0;
            events.extend(contended.then(|| contention(0)));
            events.push(transfer(time + 1));
            let waits = if ula { 1 } else { 3 * u32::from(contended) };
            events.extend((1..=waits).map(contention));
        } else {
            events.push(format!("{time} MC {address:04x}"));
            events.extend((!kind.is_empty()).then(|| transfer(end)));
        }
        time = end;
    }
    events
}

fn follows_fetch(cycles: &[Cycle], index: usize) -> bool {
    let before = cycles[..index].iter().rfind(|cycle| !matches!(cycle, Cycle::Idle(_)));
    matches!(before, Some(Cycle::Fetch(..)))
}

/// Fuse times the displacement of a JR or DJNZ that falls through, but does not list its read.
fn is_unused_displacement(cycles: &[Cycle], index: usize) -> bool {
    let follows_branch = matches!(
        cycles[..index],
        [.., Cycle::Fetch(_, 0x20 | 0x28 | 0x30 | 0x38)]
            | [.., Cycle::Fetch(_, 0x10), Cycle::Idle(_)]
    );
    follows_branch && !matches!(cycles.get(index + 1), Some(Cycle::Idle(_)))
}
