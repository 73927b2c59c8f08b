use proptest::prelude::*;

use super::SnapshotFormat::{self, Sna, Szx, Z80};
use crate::machine::{Hooks, Joystick, Machine, Model};
use crate::test_support::{seeded, start};
use crate::z80::InterruptMode;

fn reread(format: SnapshotFormat, machine: &Machine) -> Machine {
    let file = format.write(machine, &[]).unwrap();
    assert_eq!(SnapshotFormat::of(&file), Some(format));
    format.read(&file).unwrap().machine
}

#[test]
fn version_1_of_z80_is_read_compressed_or_not() {
    let mut header = [0; 30];
    (header[0], header[7], header[11], header[12], header[29]) = (0x12, 0x80, 0x05, 0x05, 2);
    let plain = [&header[..], &[0xED], &[7; 0xBFFF]].concat();
    header[12] |= 0x20;
    let packed = [
        &header[..],
        &[0xED, 7],
        &[0xED, 0xED, 255, 7].repeat(192),
        &[0xED, 0xED, 190, 7, 0, 0xED, 0xED, 0],
    ]
    .concat();
    for file in [plain, packed] {
        let machine = SnapshotFormat::of(&file).unwrap().read(&file).unwrap().machine;
        assert_eq!(
            (machine.cpu.a, machine.cpu.pc, machine.cpu.r(), machine.cpu.mode),
            (0x12, 0x8000, 0x85, InterruptMode::Im2)
        );
        assert_eq!(
            (machine.devices.border(), machine.peek(0x4000), machine.peek(0xFFFF)),
            (2, 0xED, 7)
        );
    }
}

#[test]
fn the_joystick_is_kept() {
    let mut machine = Machine::new(Model::Spectrum48);
    // With Z80's code for each.
    for (joystick, code) in [
        (None, 0),
        (Some(Joystick::Kempston), 1),
        (Some(Joystick::Sinclair2), 2),
        (Some(Joystick::Sinclair), 3),
    ] {
        machine.devices.add_ons.joystick = joystick;
        assert_eq!(Z80.write(&machine, &[]).unwrap()[29] >> 6, code);
        for format in [Z80, Szx] {
            assert_eq!(reread(format, &machine).devices.add_ons.joystick, joystick);
        }
    }
}

#[test]
fn szx_may_name_a_kempston_for_the_keyboard_or_either_player() {
    let plain = Szx.write(&Machine::new(Model::Spectrum48), &[]).unwrap();
    for block in [&b"KEYB\x05\0\0\0\0\0\0\0\0"[..], b"JOY\0\x06\0\0\0\0\0\0\0\x03\0"] {
        let machine = Szx.read(&[&plain[..8], block, &plain[8..]].concat()).unwrap().machine;
        assert_eq!(machine.devices.add_ons.joystick, Some(Joystick::Kempston));
    }
}

#[test]
fn a_z80_opens_without_its_level_data_and_says_so() {
    let machine = start("10 STOP").machine().clone();
    let plain = Z80.write(&machine, &[]).unwrap();
    let file = [&plain[..], b"\0\0\0SLT\x01\0\x01\0\x01\0\0\0", &[0; 8], b"x"].concat();
    assert!(Z80.read(&file).unwrap().machine.memory == machine.memory);
    assert_eq!([file, plain].map(|it| Z80.read(&it).unwrap().left_out.len()), [1, 0]);
}

#[test]
fn a_machine_that_we_lack_is_named() {
    for (format, at, value, name) in [(Z80, 34, 11, "Didaktik"), (Szx, 6, 10, "Scorpion")] {
        let mut file = format.write(&Machine::new(Model::Spectrum48), &[]).unwrap();
        file[at] = value;
        assert_eq!(format.read(&file).unwrap().unsupported_model, Some(name));
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn each_format_keeps_registers_and_memory(
        model in prop::sample::select(&Model::ALL[..]), [banks, plus3, dock, timex]: [u8; 4], [i, r, border]: [u8; 3], words: [u16; 11], clock in 0..58_688_u32,
        pattern in prop::collection::vec((prop_oneof![Just(0xED), any::<u8>()], 1..9_usize), 1..40),
    ) {
        let mut machine = Machine::new(model);
        let mut bytes = pattern.iter().flat_map(|&(byte, count)| vec![byte; count]).cycle();
        for &bank in machine.model().banks() {
            machine.memory.bank_mut(bank).fill_with(|| bytes.next().unwrap());
        }
        let cpu = &mut machine.cpu;
        [_, cpu.bc, cpu.de, cpu.hl, cpu.ix, cpu.iy, cpu.pc, cpu.alt_af, cpu.alt_bc, cpu.alt_de, cpu.alt_hl] = words;
        cpu.sp = 0x7002;
        cpu.i = i;
        cpu.iff1 = true;
        cpu.iff2 = true;
        cpu.mode = InterruptMode::Im1;
        cpu.set_af(words[0]);
        cpu.set_r(r);
        // Where an SNA will put it.
        machine.poke_word(0x7000, machine.cpu.pc);
        machine.memory.set_latches(crate::machine::Latches { banks, plus3, dock, timex });
        machine.devices.ula = border & 7;
        machine.clock = clock;
        for format in [Z80, Sna, Szx].into_iter().filter(|&it| it != Sna || Model::ALL[..2].contains(&model)) {
            let read = reread(format, &machine);
            prop_assert_eq!((read.cpu, read.devices.ula), (machine.cpu, machine.devices.ula));
            prop_assert!(read.memory == machine.memory && (read.clock == clock || format == Sna));
        }
    }

    #[test]
    fn a_cut_file_is_refused_and_a_damaged_one_never_panics(share in 0.0..1.0_f64, damage: [(u8, u8); 4]) {
        for format in [Z80, Sna, Szx] {
            let mut file = format.write(&start("10 STOP").machine().clone(), &[]).unwrap();
            prop_assert!(format.read(&file[..(share * file.len() as f64) as usize]).is_err());
            damage.iter().for_each(|&(at, value)| file[usize::from(at)] = value);
            if let Ok(super::Snapshot { mut machine, .. }) = format.read(&file) {
                machine.run(Hooks::NONE);
            }
        }
    }
}
