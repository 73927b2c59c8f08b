//! What neither public suite covers. Times are from Zilog's manual.

use super::TestBus;
use crate::z80::flags::PV;
use crate::z80::{Bus, Cpu, Executor, InterruptMode};

fn with_code(code: &[u8]) -> (Cpu, TestBus) {
    let mut bus = TestBus::new();
    bus.memory[0x100..][..code.len()].copy_from_slice(code);
    (Cpu { pc: 0x100, sp: 0x9000, iff1: true, iff2: true, ..Cpu::default() }, bus)
}

#[test]
fn each_mode_reaches_its_handler_in_its_time() {
    use InterruptMode::{Im0, Im1, Im2};
    for (mode, handler, t_states) in [(Im0, 0x38, 13), (Im1, 0x38, 13), (Im2, 0x1234, 19)] {
        let (cpu, mut bus) = with_code(&[]);
        let mut cpu = Cpu { mode, i: 0x80, ..cpu };
        bus.memory[0x80FF..=0x8100].copy_from_slice(&[0x34, 0x12]);
        Executor::run(&mut cpu, &mut bus, Executor::interrupt);
        assert_eq!((cpu.pc, cpu.memptr, bus.t_states()), (handler, handler, t_states));
        assert_eq!((cpu.iff1, cpu.iff2, cpu.r(), bus.peek(0x8FFF)), (false, false, 1, 0x01));
    }
}

#[test]
fn ei_delays_an_interrupt_by_one_instruction() {
    let (mut cpu, mut bus) = with_code(&[0xFB, 0xFB, 0x00]);
    let accepts = [(); 3].map(|()| {
        bus.run(&mut cpu);
        cpu.accepts_interrupt()
    });
    assert_eq!(accepts, [false, false, true]);
}

#[test]
fn nothing_interrupts_a_chain_of_prefixes() {
    let (mut cpu, mut bus) = with_code(&[0xDD, 0xFD, 0x23]);
    Executor::run(&mut cpu, &mut bus, Executor::step);
    assert!(!cpu.accepts_interrupt());
    bus.run(&mut cpu);
    assert_eq!((cpu.ix, cpu.iy, cpu.accepts_interrupt()), (0, 1, true));
}

#[test]
fn halt_refreshes_until_an_interrupt_returns_past_it() {
    let (mut cpu, mut bus) = with_code(&[0x76]);
    (0..3).for_each(|_| bus.run(&mut cpu));
    assert_eq!((cpu.halted, cpu.r(), bus.t_states()), (true, 3, 12));
    Executor::run(&mut cpu, &mut bus, Executor::interrupt);
    assert_eq!((cpu.halted, bus.peek(0x8FFE), bus.peek(0x8FFF)), (false, 0x01, 0x01));
}

#[test]
fn fetches_count_prefixes_but_neither_an_interrupt_nor_a_load_of_r() {
    // LD R,A; BIT 0,(IX+0), whose last two bytes are operands; NOP.
    let (mut cpu, mut bus) = with_code(&[0xED, 0x4F, 0xDD, 0xCB, 0, 0x46, 0x00]);
    cpu.a = 0xFE;
    (0..3).for_each(|_| bus.run(&mut cpu));
    Executor::run(&mut cpu, &mut bus, Executor::interrupt);
    assert_eq!((cpu.refresh.fetches, cpu.r()), (5, 0x82));
}

#[test]
fn an_interrupt_after_ld_a_i_clears_parity() {
    let (mut cpu, mut bus) = with_code(&[0xED, 0x57]);
    bus.run(&mut cpu);
    assert_eq!(cpu.f & PV, PV);
    Executor::run(&mut cpu, &mut bus, Executor::interrupt);
    assert_eq!(cpu.f & PV, 0);
}

#[test]
fn retn_restores_what_an_nmi_disabled() {
    let (mut cpu, mut bus) = with_code(&[]);
    bus.memory[0x66..0x68].copy_from_slice(&[0xED, 0x45]);
    Executor::run(&mut cpu, &mut bus, Executor::non_maskable_interrupt);
    assert_eq!((cpu.pc, cpu.iff1, cpu.iff2, bus.t_states()), (0x66, false, true, 11));
    bus.run(&mut cpu);
    assert_eq!((cpu.pc, cpu.iff1, cpu.accepts_interrupt()), (0x100, true, false));
}
