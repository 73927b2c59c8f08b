use super::{duration, machine_at, run};
use crate::machine::{Hooks, Machine, Model};
use crate::z80::InterruptMode;

const LD_A_HL: [u8; 1] = [0x7E];

/// The wait that a read of `address` meets when it begins at `t_state`.
fn wait(model: Model, address: u16, paging: u8, t_state: u32) -> u32 {
    let mut machine = machine_at(model, 0x8000, t_state - 4, &LD_A_HL);
    machine.cpu.hl = address;
    machine.memory.set_latches(crate::machine::Latches { banks: paging, ..Default::default() });
    duration(machine) - 7
}

#[test]
fn the_ula_holds_up_its_ram_while_it_draws_paper() {
    let at = |t_state| wait(Model::Spectrum48, 0x4000, 0, t_state);
    assert_eq!((14_334..14_344).map(at).collect::<Vec<_>>(), [0, 6, 5, 4, 3, 2, 1, 0, 0, 6]);
    assert_eq!(
        [14_335 + 128, 14_335 + 224, 57_244, 57_245, 14_335 + 192 * 224].map(at),
        [0, 6, 1, 0, 0]
    );
    assert_eq!(
        [0x3FFF, 0x7FFF, 0x8000, 0xC000].map(|it| wait(Model::Spectrum48, it, 0, 14_335)),
        [0, 6, 0, 0]
    );
}

#[test]
fn the_128k_contends_its_odd_banks_from_14361() {
    let at = |bank, t_state| wait(Model::Spectrum128, 0xC000, bank, t_state);
    assert_eq!([at(1, 14_360), at(1, 14_361), at(1, 14_361 + 228)], [0, 6, 6]);
    assert_eq!([0, 1, 2, 3, 4, 5, 6, 7].map(|bank| at(bank, 14_361)), [0, 6, 0, 6, 0, 6, 0, 6]);
}

#[test]
fn each_kind_of_port_has_its_own_contention() {
    let port_cycle = |port| {
        let mut machine = machine_at(Model::Spectrum48, 0x8000, 14_335 - 8, &[0xED, 0x78]);
        machine.cpu.bc = port;
        duration(machine) - 8
    };
    // N:4. N:1 and a wait of 5. A wait of 6, then none. Waits of 6, 0, 6 and 0.
    assert_eq!([0x00FF, 0x00FE, 0x40FE, 0x40FF].map(port_cycle), [4, 9, 10, 16]);
}

#[test]
fn idle_cycles_are_contended_through_the_i_register() {
    let inc_hl = |i| {
        let mut machine = machine_at(Model::Spectrum48, 0x8000, 14_336 - 4, &[0x23]);
        machine.cpu.i = i;
        duration(machine)
    };
    assert_eq!([inc_hl(0x3F), inc_hl(0x40)], [6, 11]);
}

#[test]
fn the_interrupt_lasts_32_t_states_on_the_48k_and_36_on_the_128k() {
    let is_taken = |model, clock| {
        let mut machine = machine_at(model, 0x8000, clock, &[]);
        machine.poke_bytes(0x90FF, &[0x00, 0xA0]);
        machine.poke(0xA000, 0x76);
        machine.cpu.iff1 = true;
        machine.cpu.mode = InterruptMode::Im2;
        machine.cpu.i = 0x90;
        run(machine).cpu.pc == 0xA001
    };
    assert_eq!([31, 32].map(|clock| is_taken(Model::Spectrum48, clock)), [true, false]);
    assert_eq!([35, 36].map(|clock| is_taken(Model::Spectrum128, clock)), [true, false]);
}

#[test]
fn frames_are_69888_and_70908_t_states() {
    for (model, length) in [(Model::Spectrum48, 69_888), (Model::Spectrum128, 70_908)] {
        let mut machine: Machine = machine_at(model, 0x8000, 0, &[]);
        let mut fetches = 0;
        (0..3)
            .for_each(|_| _ = machine.run_stepwise(Hooks::NONE, &|_| false, &mut |_| fetches += 1));
        assert_eq!(4 * fetches, 3 * length);
    }
}
