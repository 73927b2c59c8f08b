//! Small programs whose times and pictures follow from the hardware's published figures.

mod models;
mod ports;
mod shortcuts;
mod sound;
mod timex;
mod timing;
mod video;

use super::{Hooks, Machine, Model};

const DI_HALT: [u8; 2] = [0xF3, 0x76];

fn machine_at(model: Model, address: u16, clock: u32, code: &[u8]) -> Machine {
    let mut machine = Machine::new(model);
    machine.poke_bytes(address, code);
    machine.poke_bytes(address + code.len() as u16, &DI_HALT);
    machine.devices.log = Default::default();
    machine.cpu.pc = address;
    machine.cpu.sp = 0xBF00;
    machine.clock = clock;
    machine
}

/// Runs to the end of the frame.
fn run(mut machine: Machine) -> Machine {
    machine.run(Hooks::NONE);
    machine
}

/// How long uncontended code takes up to its `DI: HALT`: the rest of the frame is passes of 4 T.
fn duration(mut machine: Machine) -> u32 {
    let start = machine.now();
    let mut passes = 0;
    machine
        .run_stepwise(Hooks::NONE, &|_| false, &mut |step| passes += u64::from(step.before.halted));
    (machine.now() - start - 4 * (passes + 2)) as u32
}

/// A machine whose RAM, registers and clock are noise.
pub fn scrambled(model: Model, seed: u64) -> Machine {
    let mut machine = Machine::new(model);
    let mut state = seed;
    let mut random = || {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 48) as u16
    };
    for &bank in model.banks() {
        machine.memory.bank_mut(bank).fill_with(|| random() as u8);
    }
    let cpu = &mut machine.cpu;
    [cpu.pc, cpu.bc, cpu.de, cpu.hl, cpu.sp, cpu.ix, cpu.iy] = [(); 7].map(|()| random());
    cpu.set_af(random());
    cpu.i = random() as u8;
    machine.clock = random().into();
    machine
}
