//! The TS 2068's hardware, under a small ROM of our own.

use super::models::{input, out};
use super::{DI_HALT, run};
use crate::machine::{
    CartridgeBank, CartridgeChunk, Exposure, Hooks, Joystick, Machine, Model, Picture, SLOT_SIZE,
    Stick,
};

const EXROM_MARK: u8 = 0xE0;
/// INC D; NOP; NOP; NOP; EI; RET. It outlasts the interrupt's pulse.
const COUNT_INTERRUPT: [u8; 6] = [0x14, 0, 0, 0, 0xFB, 0xC9];

/// The ROM sets up a stack and IM 1, and runs `code`. Its interrupt routine counts in D.
fn with_rom(code: &[u8]) -> Machine {
    let mut image = [vec![0; 2 * SLOT_SIZE], vec![EXROM_MARK; SLOT_SIZE]].concat();
    // LD SP,7F00; IM 1; LD D,0; JP 0100.
    image[..10].copy_from_slice(&[0x31, 0, 0x7F, 0xED, 0x56, 0x16, 0, 0xC3, 0, 1]);
    image[0x38..][..6].copy_from_slice(&COUNT_INTERRUPT);
    image[0x100..][..code.len() + 2].copy_from_slice(&[code, &DI_HALT].concat());
    let mut machine = Machine::new(Model::Ts2068);
    machine.set_rom(&image).unwrap();
    machine
}

#[test]
fn port_f4_gives_chunks_to_the_dock_or_the_exrom() {
    // LD A,9; LD (A000),A; LD (C000),A.
    let write = [0x3E, 9, 0x32, 0, 0xA0, 0x32, 0, 0xC0];
    let seen = |port_ff| {
        let mut machine = with_rom(&[&out(0xFF, port_ff)[..], &out(0xF4, 0xF0), &write].concat());
        for (slot, is_ram) in [(5, false), (6, true)] {
            let bytes = [0xD0; SLOT_SIZE].into();
            machine.plug_in(&CartridgeChunk { bank: CartridgeBank::Dock, slot, is_ram, bytes });
        }
        let machine = run(machine);
        assert!([2, 0].iter().all(|&bank| machine.memory.bank(bank).iter().all(|&byte| byte == 0)));
        [0x8000, 0xA000, 0xC000].map(|at| machine.peek(at))
    };
    assert_eq!([seen(0), seen(0x80)], [[0xFF, 0xD0, 9], [EXROM_MARK; 3]]);
}

#[test]
fn its_ports_are_decoded_whole_and_can_be_read_back() {
    let read =
        |port| run(with_rom(&[out(0xF4, 0x80), out(0xFF, 0x39), input(port)].concat())).cpu.a;
    assert_eq!([0xF4, 0xFF, 0xFFFE, 0xFFFC].map(read), [0x80, 0x39, 0x5F, 0xFF]);
}

#[test]
fn it_has_sixty_interrupts_a_second_unless_port_ff_stops_them() {
    for (port_ff, count) in [(0, 60), (0x40, 0)] {
        // EI; JR to itself.
        let mut machine = with_rom(&[&out(0xFF, port_ff)[..], &[0xFB, 0x18, 0xFE]].concat());
        while machine.now() < 3_528_000 {
            machine.run(Hooks::NONE);
        }
        assert_eq!(machine.cpu.de >> 8, count);
    }
}

#[test]
fn its_joysticks_are_on_the_ays_port() {
    let read = |port, joystick| {
        let mut machine = with_rom(&[out(0xF5, 14), input(port)].concat());
        machine.devices.add_ons.joystick = joystick;
        machine.devices.stick = Stick { left: true, fire: true, ..Stick::default() };
        run(machine).cpu.a
    };
    assert_eq!([read(0x01F6, None), read(0x02F6, None)], [0x7B, 0xFF]);
    assert_eq!(read(0x02F6, Some(Joystick::Sinclair2)), 0x7B);
}

#[test]
fn each_screen_mode_draws_from_its_own_bytes() {
    let top_left = |port_ff, count: usize| {
        let mut machine = with_rom(&out(0xFF, port_ff));
        // Blue on red for the first screen, green on yellow for the second.
        for (address, byte) in [(0x4000, 0xC0), (0x5800, 0x11), (0x6000, 0x23), (0x7800, 0x34)] {
            machine.poke(address, byte);
        }
        let machine = run(run(machine));
        let picture = Picture::of(&machine, Exposure::Beam);
        assert!(Picture::of_screen(&machine.screen_file(), 0) == picture);
        let start =
            picture.width() * Picture::TOP_BORDER + picture.density() * Picture::LEFT_BORDER;
        picture.pixels[start..][..count].to_vec()
    };
    assert_eq!(top_left(0, 3), [1, 1, 2]);
    assert_eq!(top_left(1, 3), [6, 6, 4]);
    // The byte at 6000 is now an attribute: magenta on green.
    assert_eq!(top_left(2, 3), [3, 3, 4]);
    // Bright red on bright cyan, with the second screen's byte after the first's.
    assert_eq!(top_left(0x16, 11), [10, 10, 13, 13, 13, 13, 13, 13, 13, 13, 10]);
}
