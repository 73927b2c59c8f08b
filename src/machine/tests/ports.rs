use super::{machine_at, run};
use crate::machine::{Joystick, Key, Keys, Machine, Model, Mouse, RomFix, Stick};

fn read(port: u16, clock: u32, prepare: impl FnOnce(&mut Machine)) -> u8 {
    let mut machine = machine_at(Model::Spectrum48, 0x8000, clock, &[0xED, 0x78]);
    machine.cpu.bc = port;
    prepare(&mut machine);
    run(machine).cpu.a
}

#[test]
fn the_floating_bus_carries_what_the_ula_fetches() {
    let sampled_at = |t_state: u32| {
        read(0x00FF, t_state - 11, |machine| {
            machine.poke_bytes(0x4000, &[1, 3, 5]);
            machine.poke_bytes(0x5800, &[2, 4]);
        })
    };
    assert_eq!(
        (14_337..14_347).map(sampled_at).collect::<Vec<_>>(),
        [255, 1, 2, 3, 4, 255, 255, 255, 255, 5]
    );
}

#[test]
fn half_rows_are_selected_by_low_address_bits_and_anded() {
    let keys: Keys = [b'a', b'b'].map(|it| Key::typing(it).unwrap()).into_iter().collect();
    let row = |port| read(port, 100, |machine| machine.devices.keys = keys);
    assert_eq!([0xFDFE, 0x7FFE, 0xFEFE, 0x00FE].map(row), [0xBE, 0xAF, 0xBF, 0xAE]);
}

#[test]
fn mic_alone_raises_the_ear_bit_only_on_issue_2() {
    let idle =
        |issue2, ula| read(0xFFFE, 100, |it| (it.devices.issue2, it.devices.ula) = (issue2, ula));
    assert_eq!(
        [idle(false, 0x08), idle(true, 0x08), idle(false, 0x10), idle(true, 0)],
        [191, 255, 255, 191]
    );
}

#[test]
fn joysticks_and_the_mouse_answer_only_when_attached() {
    let stick = Stick { left: true, fire: true, ..Stick::default() };
    let with = |port, joystick| {
        read(port, 100, |it| (it.devices.add_ons.joystick, it.devices.stick) = (joystick, stick))
    };
    assert_eq!([with(31, None), with(31, Some(Joystick::Kempston))], [255, 0b10010]);
    assert_eq!(
        [with(0xEFFE, Some(Joystick::Sinclair)), with(0xF7FE, Some(Joystick::Sinclair2))],
        [0xAE, 0xAE]
    );
    let mouse = Mouse { x: 12, y: 34, left: true, right: false };
    assert_eq!(
        [64_479, 65_503, 64_223]
            .map(|port| read(port, 100, |it| it.devices.add_ons.mouse = Some(mouse))),
        [12, 34, 253]
    );
    assert_eq!(read(64_479, 100, |_| {}), 255);
    assert_eq!([64_223, 0x5F].map(|port| with(port, Some(Joystick::Kempston))), [255; 2]);
}

#[test]
fn paging_maps_banks_until_it_is_locked() {
    // LD BC,7FFD; then for each value: LD A,n; OUT (C),A; LD (C000),A.
    let page = |value: u8| [0x3E, value, 0xED, 0x79, 0x32, 0x00, 0xC0];
    let code = [&[0x01, 0xFD, 0x7F][..], &page(5), &page(0x23), &page(4)].concat();
    let machine = run(machine_at(Model::Spectrum128, 0x8100, 100, &code));
    assert_eq!(
        [machine.peek(0x4000), machine.memory.bank(3)[0], machine.memory.bank(4)[0]],
        [5, 4, 0]
    );
}

#[test]
fn a_lock_stops_the_paging_of_port_1ffd_but_not_its_motor_and_strobe() {
    // LD BC,7FFD; LD A,30; OUT (C),A; LD B,1F; OUT (C),B.
    let code = [0x01, 0xFD, 0x7F, 0x3E, 0x30, 0xED, 0x79, 0x06, 0x1F, 0xED, 0x41];
    assert_eq!(run(machine_at(Model::Plus3, 0x8100, 100, &code)).memory.latches().plus3, 0x18);
}

#[test]
fn rom_cannot_be_written_and_the_correction_is_one_removable_byte() {
    let plain = Machine::new(Model::Spectrum48);
    let mut machine = Machine::new(Model::Spectrum48);
    machine.poke(0, 0);
    machine.memory.set_rom_fix(RomFix::Screen);
    let changed: Vec<_> = (0..0x4000).filter(|&at| machine.peek(at) != plain.peek(at)).collect();
    assert_eq!((changed, machine.peek(0x257D)), (vec![0x257D], 0xC9));
    machine.memory.set_rom_fix(RomFix::None);
    assert!(machine == plain);
}
