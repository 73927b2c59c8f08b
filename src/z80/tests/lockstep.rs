//! Random instructions against the `z80` crate, and the cross-check against planted faults.

use proptest::prelude::*;

use super::TestBus;
use crate::test_support::seeded;
use crate::z80::{Access, Cpu, CrossCheck, Executor, Instruction, Spy};

const PREFIXES: &[&[u8]] = &[&[], &[0xCB], &[0xED], &[0xDD], &[0xFD], &[0xDD, 0xCB]];

fn run(before: Cpu, code: &[u8], filler: u8) -> (Cpu, Vec<Access>) {
    let mut bus = TestBus::new();
    bus.memory.fill(filler);
    bus.memory[usize::from(before.pc)..][..code.len()].copy_from_slice(code);
    let mut cpu = before;
    let mut accesses = Vec::new();
    let mut spy = Spy { bus: &mut bus, accesses: &mut accesses, t_states: 0 };
    Executor::run(&mut cpu, &mut spy, Executor::step);
    (cpu, accesses)
}

proptest! {
    #![proptest_config(seeded(30_000))]

    #[test]
    fn the_z80_crate_differs_only_by_its_known_faults(
        prefix in prop::sample::select(PREFIXES),
        rest: [u8; 4],
        [af, bc, de, hl, ix, iy, sp, memptr]: [u16; 8],
        pc in 0..0xFFF0_u16,
        filler: u8,
    ) {
        let mut before = Cpu { bc, de, hl, ix, iy, sp, pc, memptr, ..Cpu::default() };
        before.set_af(af);
        let (after, accesses) = run(before, &[prefix, &rest].concat(), filler);
        let instruction = Instruction { before: &before, after: &after, accesses: &accesses, time: Default::default() };
        prop_assert_eq!(CrossCheck::new().compare(&instruction), Ok(()));
    }
}

#[test]
fn a_wrong_register_or_write_is_reported() {
    let before = Cpu { hl: 0x8000, a: 7, ..Cpu::default() };
    let (after, accesses) = run(before, &[0x77], 0);
    let compare = |after: &Cpu, accesses: &[Access]| {
        CrossCheck::new().compare(&Instruction {
            before: &before,
            after,
            accesses,
            time: Default::default(),
        })
    };
    assert_eq!(compare(&after, &accesses), Ok(()));
    assert!(
        compare(&Cpu { de: 1, ..after }, &accesses).unwrap_err().to_string().contains("DE=0001")
    );
    assert!(compare(&after, &[accesses[0], Access::Write(0x8000, 8)]).is_err());
}

#[test]
fn a_known_fault_is_named_and_excuses_nothing_else() {
    let before = Cpu { f: 0x28, ..Cpu::default() };
    let (after, accesses) = run(before, &[0x37], 0);
    let mut check = CrossCheck::new();
    check
        .compare(&Instruction {
            before: &before,
            after: &after,
            accesses: &accesses,
            time: Default::default(),
        })
        .unwrap();
    assert!(check.summary().contains("SCF and CCF ignore Q"));
    let after = &Cpu { f: after.f & !1, ..after };
    assert!(
        check
            .compare(&Instruction {
                before: &before,
                after,
                accesses: &accesses,
                time: Default::default()
            })
            .is_err()
    );
}
