//! Each way of going faster leaves the same state, to the T-state, as plain stepping.

use proptest::prelude::*;

use super::{machine_at, scrambled};
use crate::machine::{Hook, Hooks, Latches, Machine, Model, RomFix, Stop};
use crate::test_support::{seeded, start_on};
use crate::z80::{Cpu, Executor, InterruptMode, Spy};

fn assert_same_as_stepping(mut fast: Machine, hooks: Hooks, frames: usize) {
    let mut plain = fast.clone();
    let mut frames_run = 0;
    while frames_run < frames {
        let stop = fast.run(hooks);
        assert_eq!(stop, plain.run_stepwise(hooks, &|_| false, &mut |_| {}));
        assert_eq!((fast.cpu, fast.now()), (plain.cpu, plain.now()));
        assert_eq!(fast.cpu.refresh.fetches, plain.cpu.refresh.fetches);
        if stop == Stop::FrameEnd {
            assert!(fast == plain, "memory or devices differ in frame {frames_run}");
            frames_run += 1;
        }
    }
}

const BUSY: &str = "10 DIM a$(2,9): FOR i=1 TO 99: LET a$(1)=STR$ (SIN i*SQR i+LN i^2)
20 PRINT AT i/9,0;a$(1);\"x\"+SCREEN$ (0,1): PLOT i,i: DRAW 9,4: BEEP .002,i/3: IF INKEY$=\"\" THEN PAUSE 1
30 NEXT i";

#[test]
fn the_compiled_rom_with_hooks_and_without() {
    let hooks =
        Hooks::NONE | Hook::Statement | Hook::Print | Hook::Inkey | Hook::KeyScan | Hook::KeyWait;
    for (model, hooks, fix, i) in [
        (Model::Spectrum48, Hooks::NONE, RomFix::None, 0x3F),
        (Model::Spectrum48, hooks, RomFix::Screen, 0x3F),
        (Model::Spectrum48, Hooks::NONE, RomFix::Screen, 0x40),
        (Model::Spectrum128, Hooks::NONE, RomFix::None, 0x3F),
        (Model::Spectrum128, hooks, RomFix::Screen, 0x3F),
        (Model::Spectrum16, hooks, RomFix::None, 0x3F),
        (Model::Tc2048, Hooks::NONE, RomFix::None, 0x3F),
    ] {
        let mut machine = start_on(model, BUSY).machine().clone();
        machine.memory.set_rom_fix(fix);
        machine.cpu.i = i;
        assert_same_as_stepping(machine, hooks, 150);
    }
}

#[test]
fn booting_each_model_whose_rom_is_built_in() {
    for model in Model::ALL.into_iter().filter(|model| model.has_rom()) {
        assert_same_as_stepping(Machine::new(model), Hooks::NONE, 100);
    }
}

#[test]
fn halt_in_every_phase_in_plain_and_contended_memory() {
    for (address, clock) in
        [0x6000, 0x7FFE, 0x8000].into_iter().flat_map(|it| (40..44).map(move |clock| (it, clock)))
    {
        let mut machine = machine_at(Model::Spectrum48, address, clock, &[0xFB, 0x76, 0x18, 0xFC]);
        machine.cpu.mode = InterruptMode::Im1;
        machine.cpu.iy = 0x5C3A;
        assert_same_as_stepping(machine, Hooks::NONE, 3);
    }
}

#[test]
fn ldir_across_a_frames_end_the_screen_and_its_own_bytes() {
    for (source, target) in [(0x0000, 0x3F00), (0x0000, 0x5A00), (0x0100, 0x7A00), (0x4000, 0xF000)]
    {
        for model in [Model::Spectrum48, Model::Spectrum16, Model::Tc2048] {
            let mut machine = machine_at(model, 0x7F00, 9_000, &[0xED, 0xB0]);
            machine.cpu.hl = source;
            machine.cpu.de = target;
            machine.cpu.bc = 5000;
            assert_same_as_stepping(machine, Hooks::NONE, 3);
        }
    }
}

#[test]
fn djnz_delays_in_plain_and_contended_memory_and_across_a_frames_end() {
    // LD B,C; DJNZ to itself; DEC C; and round again.
    let code = [0x41, 0x10, 0xFE, 0x0D, 0x18, 0xFA];
    for model in [Model::Spectrum48, Model::Spectrum128] {
        for (address, i) in [(0x8000, 0x3F), (0x8000, 0x40), (0x6000, 0x3F), (0x7FFE, 0x3F)] {
            let mut machine = machine_at(model, address, 9_000, &code);
            machine.cpu.i = i;
            assert_same_as_stepping(machine, Hooks::NONE, 8);
        }
    }
}

/// The suites run on a bus of their own, and each set of handlers is another compiled copy of the processor.
#[test]
fn every_opcode_in_each_set_of_handlers_and_across_the_end_of_a_slot() {
    let prefixes: [&[u8]; 7] =
        [&[], &[0xCB], &[0xED], &[0xDD], &[0xFD], &[0xDD, 0xCB, 1], &[0xFD, 0xCB, 1]];
    let addresses = [0x6000, 0x8000, 0x7FFB, 0x7FFE, 0xBFFD, 0xFFFF];
    let stacks = [0x9000, 0x5000, 0x5B01, 0x7FFF, 0x8001, 0x4001, 0x6000];
    let models = [Model::Spectrum48, Model::Spectrum128, Model::Plus3];
    for seed in 0..18 {
        let mut noise = scrambled(models[seed / 6], seed as u64);
        noise.cpu.pc = addresses[seed % addresses.len()];
        noise.cpu.sp = stacks[seed % stacks.len()];
        noise.clock = 20_000 + 3 * seed as u32;
        for (prefix, opcode) in
            prefixes.into_iter().flat_map(|it| (0..=255).map(move |opcode| (it, opcode)))
        {
            let mut fast = noise.clone();
            fast.poke_bytes(fast.cpu.pc, &[prefix, &[opcode]].concat());
            let mut plain = fast.clone();
            fast.run_batch(0, Hooks::NONE);
            plain.with_bus(Hooks::NONE, |cpu, bus| {
                let mut spy = Spy { bus, accesses: &mut Vec::new(), t_states: 0 };
                Executor::run(cpu, &mut spy, Executor::step);
            });
            assert_eq!(
                (fast.cpu, fast.clock),
                (plain.cpu, plain.clock),
                "{seed}: {prefix:02X?} {opcode:02X}"
            );
            assert!(fast == plain, "{seed}: {prefix:02X?} {opcode:02X}");
        }
    }
}

#[test]
fn ldir_that_fills_overlaps_and_crosses_slots_and_the_end_of_memory() {
    for (source, target) in
        [(0xA000, 0xA001), (0xA003, 0xA000), (0xBF00, 0xDF80), (0xFF00, 0x7000), (0x100, 0xF800)]
    {
        for length in [1, 2, 3, 5000] {
            let mut machine = scrambled(Model::Spectrum128, 1);
            machine.memory.page_in_rom(1);
            machine.poke_bytes(0x8000, &[0xED, 0xB0, 0x76]);
            machine.cpu = Cpu { pc: 0x8000, hl: source, de: target, bc: length, ..Cpu::default() };
            assert_same_as_stepping(machine, Hooks::NONE, 3);
        }
    }
}

#[test]
fn a_screen_filled_by_pushes_and_scf_straight_after_flags_or_not() {
    // LD SP,5B00; then 256 times: INC H, INC L, PUSH HL, SCF, PUSH AF, OR H, CCF, PUSH AF; and round again.
    let code =
        [0x31, 0x00, 0x5B, 0x24, 0x2C, 0xE5, 0x37, 0xF5, 0xB4, 0x3F, 0xF5, 0x10, 0xF6, 0x18, 0xF1];
    for model in [Model::Spectrum48, Model::Pentagon] {
        assert_same_as_stepping(machine_at(model, 0x8000, 9_000, &code), Hooks::NONE, 3);
    }
}

#[test]
fn i_moved_into_contended_memory_and_out_again() {
    // LD I,A; INC HL, which idles on the refresh address; XOR 7F; and round again.
    let code = [0xED, 0x47, 0x23, 0xEE, 0x7F, 0x18, 0xF9];
    for model in [Model::Spectrum48, Model::Tc2048] {
        let mut machine = machine_at(model, 0x8000, 9_000, &code);
        machine.cpu.a = 0x40;
        assert_same_as_stepping(machine, Hooks::NONE, 2);
    }
}

#[test]
fn every_jump_out_of_the_quick_handlers() {
    let prefixes: [&[u8]; 4] = [&[], &[0xED], &[0xDD], &[0xFD]];
    for (prefix, opcode) in prefixes.into_iter().flat_map(|it| (0..=255).map(move |op| (it, op))) {
        for flags in [0, 0xFF] {
            // As an address or as a displacement, these bytes lead to contended memory.
            let code = [prefix, &[opcode, 0x80, 0x60]].concat();
            let mut machine = machine_at(Model::Spectrum48, 0x8000, 56_900, &code);
            machine.poke_word(machine.cpu.sp, 0x6000);
            [machine.cpu.hl, machine.cpu.ix, machine.cpu.iy] = [0x6000; 3];
            machine.cpu.f = flags;
            assert_same_as_stepping(machine, Hooks::NONE, 1);
        }
    }
}

#[test]
fn code_that_changes_itself_pages_itself_or_runs_off_the_end_between_interrupts() {
    // EI; write another of the loads over the next instruction; and round again.
    let changing = [0xFB, 0x3C, 0xE6, 0x2F, 0xF6, 0x40, 0x32, 0x09, 0xC0, 0x40, 0x18, 0xF4];
    // EI; page in another bank at C000, which is where this is.
    let paging = [0xFB, 0x01, 0xFD, 0x7F, 0x3C, 0xE6, 0x07, 0xF6, 0x10, 0xED, 0x79, 0x18, 0xF3];
    for (address, code) in [(0xC000, &changing[..]), (0xC000, &paging), (0xFD00, &[0; 0x2FE])] {
        let mut machine = machine_at(Model::Spectrum128, address, 9_000, code);
        machine.memory.page_in_rom(1);
        machine.poke_bytes(0xFFFE, &[0, 0]);
        let top = machine.memory.bank(0).to_vec();
        for bank in [1, 3, 4, 6, 7] {
            machine.memory.bank_mut(bank).copy_from_slice(&top);
        }
        machine.cpu.mode = InterruptMode::Im1;
        machine.cpu.iy = 0x5C3A;
        assert_same_as_stepping(machine, Hooks::NONE | Hook::Reset, 3);
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    /// Also shows that random bytes, run as code, never panic.
    #[test]
    fn random_code_and_random_jumps_into_the_rom(seed: u64, model in prop::sample::select(&Model::ALL[..]), in_rom: bool) {
        let mut machine = scrambled(model, seed);
        machine.cpu.pc %= if in_rom { 0x3800 } else { 0xFFFF };
        // Some of the machines with banks are paged as a 48K is, and so take its shortcuts.
        let [banks, plus3, ..] = (seed & 0x0410).to_le_bytes();
        machine.memory.set_latches(Latches { banks, plus3, ..Default::default() });
        assert_same_as_stepping(machine, Hooks::NONE | Hook::UlaRead, 2);
    }
}
