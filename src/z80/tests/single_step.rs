//! The SingleStepTests cases, with the address bus at every T-state.

use std::fs;

use serde_json::Value;

use super::{Cycle, TestBus};
use crate::test_support::public_path;
use crate::z80::{Cpu, InterruptMode, Previous};

#[test]
#[ignore = "needs SingleStepTests/z80 in TYPEIN_PUBLIC"]
fn all_cases_pass_with_their_bus_cycles() {
    let mut count = 0;
    for file in fs::read_dir(public_path("SingleStepTests/z80/v1")).unwrap() {
        let cases: Vec<Value> =
            serde_json::from_slice(&fs::read(file.unwrap().path()).unwrap()).unwrap();
        cases.iter().for_each(check);
        count += cases.len();
    }
    println!("{count} cases");
    // CI has 25 of the thousand cases of each opcode.
    assert!(count >= 25 * 1604);
}

fn check(case: &Value) {
    let name = case["name"].as_str().unwrap();
    let mut cpu = state(&case["initial"]);
    let mut bus = TestBus::new();
    for (address, value) in pairs(&case["initial"]["ram"]) {
        bus.memory[usize::from(address)] = value;
    }
    let ports = pairs(&case["ports"]);
    bus.inputs.extend(ports.iter().map(|&(_, value)| value));
    let first_refresh = cpu.r();
    let i = cpu.i;
    bus.run(&mut cpu);

    let mut expected = state(&case["final"]);
    let q = if cpu.previous.did_set_flags() { cpu.f } else { 0 };
    assert_eq!(u16::from(q), number(&case["final"]["q"]), "{name}: Q");
    let copied_iff2 = cpu.previous == Previous::CopiedIff2;
    assert_eq!(copied_iff2, case["final"]["p"] == 1, "{name}: P");
    assert!(case["final"]["ei"] == 0 || !cpu.accepts_interrupt(), "{name}: EI");
    expected.previous = cpu.previous;
    expected.halted = name.contains("76 ") && cpu.halted;
    cpu.set_r(cpu.r());
    assert_eq!(cpu, expected, "{name}");
    for (address, value) in pairs(&case["final"]["ram"]) {
        assert_eq!(bus.memory[usize::from(address)], value, "{name}: memory at {address}");
    }

    let transfers = bus.cycles.iter().filter_map(|cycle| match *cycle {
        Cycle::Input(port, value) | Cycle::Output(port, value) => Some((port, value)),
        _ => None,
    });
    assert_eq!(transfers.collect::<Vec<_>>(), ports, "{name}: ports");
    let t_states = case["cycles"].as_array().unwrap().iter();
    let expected_pins: Vec<_> = t_states.map(|t| (number(&t[0]), t[2].as_str().unwrap())).collect();
    assert_eq!(pins(&bus.cycles, i, first_refresh), expected_pins, "{name}: bus");
}

/// The address and control pins at each T-state, in the suite's notation.
fn pins(cycles: &[Cycle], i: u8, mut r: u8) -> Vec<(u16, &'static str)> {
    const QUIET: &str = "----";
    let mut pins = Vec::new();
    for &cycle in cycles {
        match cycle {
            Cycle::Fetch(at, _) => {
                let refresh = u16::from_be_bytes([i, r]);
                pins.extend([(at, QUIET), (at, "r-m-"), (refresh, QUIET), (refresh, QUIET)]);
                r = r & 0x80 | r.wrapping_add(1) & 0x7F;
            }
            Cycle::Read(at, _) => pins.extend([(at, QUIET), (at, "r-m-"), (at, QUIET)]),
            Cycle::Write(at, _) => pins.extend([(at, QUIET), (at, "-wm-"), (at, QUIET)]),
            Cycle::Idle(at) => pins.push((at, QUIET)),
            Cycle::Input(at, _) => pins.extend([QUIET, QUIET, "r--i", QUIET].map(|p| (at, p))),
            Cycle::Output(at, _) => pins.extend([QUIET, QUIET, "-w-i", QUIET].map(|p| (at, p))),
            Cycle::Acknowledge => unreachable!("no case has an interrupt"),
        }
    }
    pins
}

fn number(value: &Value) -> u16 {
    value.as_u64().unwrap() as u16
}

fn pairs(list: &Value) -> Vec<(u16, u8)> {
    let items = list.as_array().into_iter().flatten();
    items.map(|item| (number(&item[0]), number(&item[1]) as u8)).collect()
}

fn state(json: &Value) -> Cpu {
    let word = |name: &str| number(&json[name]);
    let pair = |high, low| word(high) << 8 | word(low);
    let mut cpu = Cpu {
        bc: pair("b", "c"),
        de: pair("d", "e"),
        hl: pair("h", "l"),
        ix: word("ix"),
        iy: word("iy"),
        sp: word("sp"),
        pc: word("pc"),
        alt_af: word("af_"),
        alt_bc: word("bc_"),
        alt_de: word("de_"),
        alt_hl: word("hl_"),
        memptr: word("wz"),
        i: word("i") as u8,
        iff1: word("iff1") != 0,
        iff2: word("iff2") != 0,
        mode: InterruptMode::from_number(word("im") as u8).unwrap(),
        previous: if word("q") == 0 { Previous::Plain } else { Previous::SetFlags },
        ..Cpu::default()
    };
    cpu.set_af(pair("a", "f"));
    cpu.set_r(word("r") as u8);
    cpu
}
