//! What sets the 16K, the +3 and the Pentagon apart.

use super::{duration, machine_at, run};
use crate::machine::{AddedAy, Exposure, Hook, Hooks, Latches, Machine, Model, Picture, Stop};

/// LD BC,port; LD A,value; OUT (C),A.
pub(super) fn out(port: u16, value: u8) -> Vec<u8> {
    [&[0x01][..], &port.to_le_bytes(), &[0x3E, value, 0xED, 0x79]].concat()
}

/// LD BC,port; IN A,(C).
pub(super) fn input(port: u16) -> Vec<u8> {
    [&[0x01][..], &port.to_le_bytes(), &[0xED, 0x78]].concat()
}

#[test]
fn each_model_has_its_frame_rate() {
    let rates = Model::ALL.map(|model| format!("{:.2}", model.frames_per_second()));
    let published =
        ["50.08", "50.02", "50.08", "50.02", "50.02", "50.02", "50.00", "50.08", "60.11"];
    assert_eq!(rates, published);
}

#[test]
fn a_16k_has_nothing_above_7fff() {
    let mut machine = Machine::new(Model::Spectrum16);
    machine.poke_bytes(0x7FFF, &[1, 2]);
    assert_eq!([0x7FFF, 0x8000, 0xFFFF].map(|at| machine.peek(at)), [1, 0xFF, 0xFF]);
}

#[test]
fn the_plus_3_contends_banks_4_to_7_with_its_own_pattern_and_the_pentagon_none() {
    // The fetch of LD A,(HL) is uncontended, and its read begins 4 T later.
    let wait = |model, banks, t_state: u32| {
        let mut machine = machine_at(model, 0x8000, t_state - 4, &[0x7E]);
        machine.memory.set_latches(Latches { banks, ..Latches::default() });
        machine.cpu.hl = 0xC000;
        duration(machine) - 7
    };
    let waits = |model, bank| [0, 1, 2, 3, 4, 5, 6, 7].map(|at| wait(model, bank, 14_361 + at));
    assert_eq!(waits(Model::Plus3, 4), [1, 0, 7, 6, 5, 4, 3, 2]);
    assert_eq!([waits(Model::Plus3, 1), waits(Model::Pentagon, 5)], [[0; 8]; 2]);
}

#[test]
fn port_1ffd_fills_memory_with_ram_until_7ffd_is_locked() {
    let mut machine = Machine::new(Model::Plus2A);
    (0..8).for_each(|bank| machine.memory.bank_mut(bank).fill(bank));
    for (plus3, banks) in
        [(1, [0, 1, 2, 3]), (3, [4, 5, 6, 7]), (5, [4, 5, 6, 3]), (7, [4, 7, 6, 3])]
    {
        machine.memory.set_latches(Latches { plus3, ..Latches::default() });
        assert_eq!([0, 0x4000, 0x8000, 0xC000].map(|at| machine.peek(at)), banks);
    }
    let code = [out(0x1FFD, 4), out(0x7FFD, 0x30), out(0x1FFD, 0)].concat();
    assert_eq!(run(machine_at(Model::Plus2A, 0x8000, 40, &code)).memory.paged_rom(), Some(3));
}

#[test]
fn a_48k_has_an_ay_only_with_an_interface() {
    let code = [out(0xFFFD, 8), out(0xBFFD, 15), input(0xFFFD)].concat();
    for (added_ay, read) in [(None, 0xFF), (Some(AddedAy::Melodik), 15)] {
        let mut machine = machine_at(Model::Spectrum48, 0x8000, 40, &code);
        machine.devices.add_ons.added_ay = added_ay;
        assert_eq!(run(machine).cpu.a, read);
    }
}

#[test]
fn snow_falls_only_on_sinclairs_ulas_while_i_points_into_their_ram() {
    let has_snow = |model, i| {
        // INC BC; JR back to it. Its 18 T go in and out of step with the ULA.
        let mut machine = machine_at(model, 0x8000, 41, &[0x03, 0x00, 0x3E, 0, 0x18, 0xFA]);
        machine.poke_bytes(0x4000, &(0..6912).map(|at| at as u8 & 0x7F).collect::<Vec<_>>());
        machine.cpu.i = i;
        let machine = run(run(machine));
        Picture::of(&machine, Exposure::Beam) != Picture::of(&machine, Exposure::Settled)
    };
    let models =
        [Model::Spectrum48, Model::Spectrum128, Model::Plus3, Model::Pentagon, Model::Tc2048];
    assert_eq!(models.map(|model| has_snow(model, 0x40)), [true, true, false, false, false]);
    assert!(!has_snow(Model::Spectrum48, 0x3F));
}

#[test]
fn a_rom_that_was_not_supplied_stops_the_machine() {
    let mut machine = machine_at(Model::Plus2, 0x8000, 40, &[0xC3, 0x00, 0x20]);
    assert_eq!(machine.run(Hooks::NONE | Hook::MissingRom), Stop::Hook(Hook::MissingRom));
    assert_eq!(machine.cpu.pc, 0x2000);
}

#[test]
fn a_machine_with_a_disk_in_moves_only_to_one_that_takes_the_disk() {
    use crate::machine::disk::{Disk, DiskFormat};

    let mut machine = Machine::new(Model::Plus3);
    assert!(machine.moved_to(Model::Plus2A).is_some());
    machine.devices.drive.change_disk(Some(Disk::new(DiskFormat::Dsk, 40, 1)));
    assert!(machine.moved_to(Model::Plus2A).is_none());
    assert!(machine.moved_to(Model::Plus3).is_some());
}
