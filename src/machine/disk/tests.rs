//! The controllers, worked as a program would work them. What is expected is in their data sheets.

use proptest::prelude::*;

use super::drive::{BYTE, REVOLUTION};
use super::{Disk, DiskFormat, Drive, Sector, Upd765, Wd1793};
use crate::machine::{Beta, Hooks, Joystick, Machine, Model, PAGE_SIZE};
use crate::test_support::seeded;

/// Each byte of a sector is its number. On cylinder 0, sector 2 is deleted, 3 has a bad checksum,
/// 4 is weak, 5 is short, and 6 has no data.
fn drive() -> Drive {
    let mut disk = Disk::new(DiskFormat::Dsk, 3, 1);
    for cylinder in 0..3 {
        let sector = |number| Sector::new([cylinder, 0, number, 1].into(), vec![number; 256]);
        disk.track_mut(cylinder, 0).sectors = (1..=8).map(sector).collect();
    }
    let sectors = &mut disk.track_mut(0, 0).sectors;
    sectors[1].status = [0, Sector::DELETED];
    sectors[2].status = [Sector::BAD_CHECKSUM; 2];
    sectors[3].data.extend([44; 256]);
    sectors[4] = Sector::new([0, 0, 5, 0].into(), vec![5; 128]);
    sectors[5].status = [1, Sector::NO_DATA];
    let mut drive = Drive::default();
    drive.change_disk(Some(disk));
    drive
}

struct Bench<Chip> {
    chip: Chip,
    drive: Drive,
    now: u64,
}

fn bench<Chip: Default>() -> Bench<Chip> {
    Bench { chip: Chip::default(), drive: drive(), now: 0 }
}

impl Bench<Upd765> {
    /// Returns the data that was read, and the result.
    fn command(&mut self, bytes: &[u8]) -> (Vec<u8>, Vec<u8>) {
        let Self { chip, drive, now } = self;
        let mut bytes = bytes.iter();
        let [mut data, mut result] = [Vec::new(), Vec::new()];
        loop {
            *now += BYTE / 2;
            match chip.status(drive, *now) & 0xF0 {
                0x80 | 0x90 | 0xB0 => match bytes.next() {
                    Some(&byte) => chip.write(byte, true, drive, *now),
                    None => return (data, result),
                },
                0xF0 => data.extend(chip.read(drive, *now)),
                0xD0 => result.extend(chip.read(drive, *now)),
                _ => {}
            }
        }
    }

    /// Returns the data, and ST0 to ST2.
    fn read(&mut self, code: u8, first: u8, last: u8) -> (Vec<u8>, [u8; 3]) {
        let (data, result) = self.command(&[code, 0, 0, 0, first, 1, last, 42, 255]);
        (data, result[..3].try_into().unwrap())
    }
}

#[test]
fn the_upd765_reports_whatever_is_odd_about_a_sector() {
    let mut it = bench::<Upd765>();
    assert_eq!(it.read(0x46, 7, 8), ([[7; 256], [8; 256]].concat(), [0x40, 0x80, 0]));
    assert_eq!(it.read(0x46, 2, 3), (vec![2; 256], [0x40, 0, 0x40]));
    assert_eq!(it.read(0x4C, 2, 2), (vec![2; 256], [0x40, 0x80, 0]));
    assert_eq!(it.read(0x66, 1, 2), (vec![1; 256], [0x40, 0x80, 0x40]));
    assert_eq!(it.read(0x46, 3, 4), (vec![3; 256], [0x40, 0x20, 0x20]));
    assert_eq!([(); 3].map(|()| it.read(0x46, 4, 4).0[0]), [4, 44, 4]);
    assert_eq!(it.read(0x46, 5, 5), (vec![], [0x40, 4, 0]));
    assert_eq!(it.command(&[0x46, 0, 0, 0, 5, 0, 5, 42, 20]).0, [5; 20]);
    assert_eq!(it.read(0x46, 6, 6), (vec![], [0x40, 1, 1]));
    assert_eq!(it.read(0x42, 1, 2).0, [[1; 256], [2; 256]].concat());
    assert_eq!(it.command(&[0x1F]).1, [0x80]);

    it.command(&[0x0F, 0, 2]);
    it.now += REVOLUTION;
    assert_eq!([(); 2].map(|()| it.command(&[8]).1), [vec![0x20, 2], vec![0x80]]);
    assert_eq!(it.read(0x46, 1, 1), (vec![], [0x40, 4, 0x10]));
    assert_eq!([0, 1].map(|unit| it.command(&[4, unit]).1), [[0x20], [1]]);
}

#[test]
fn ids_come_in_order_and_a_revolution_takes_a_fifth_of_a_second_if_asked() {
    for takes_true_time in [false, true] {
        let mut it = bench::<Upd765>();
        it.drive.takes_true_time = takes_true_time;
        it.command(&[0x4A, 0]);
        let start = it.now;
        assert_eq!([(); 8].map(|()| it.command(&[0x4A, 0]).1[5]), [2, 3, 4, 5, 6, 7, 8, 1]);
        let milliseconds = (it.now - start + 1750) / 3500;
        assert_eq!(milliseconds, if takes_true_time { 200 } else { 9 });
    }
}

#[test]
fn the_upd765_formats_writes_and_scans_unless_the_disk_is_protected() {
    let mut it = bench::<Upd765>();
    let before = it.drive.disk.clone();
    let format = [0x4D, 0, 1, 2, 42, 0xE5, 0, 0, 9, 1, 0, 0, 10, 1];
    it.drive.is_protected = true;
    assert_eq!(it.command(&format[..6]).1[..2], [0x40, 2]);
    assert_eq!(it.drive.disk, before);

    it.drive.is_protected = false;
    assert_eq!(it.command(&format).1[..3], [0; 3]);
    it.command(&[&[0x49, 0, 0, 0, 10, 1, 10, 42, 255][..], &[7; 256]].concat());
    assert_eq!(it.read(0x46, 9, 10), ([[0xE5; 256], [7; 256]].concat(), [0x40, 0, 0x40]));
    for (code, byte, st2) in [(0x51, 0xE5, 8), (0x51, 0xE6, 4), (0x59, 0xE6, 0), (0x5D, 0xE6, 4)] {
        let scan = [&[code, 0, 0, 0, 9, 1, 9, 42, 1][..], &[byte; 256]].concat();
        assert_eq!(it.command(&scan).1[2], st2, "{code:02X}");
    }
    it.drive.is_turned_over = true;
    assert_eq!(it.read(0x46, 9, 9).1, [0x40, 1, 0]);
}

#[test]
fn a_processor_that_stops_reading_is_overrun() {
    let Bench { mut chip, mut drive, .. } = bench::<Upd765>();
    for byte in [0x46, 0, 0, 0, 1, 1, 1, 42, 255] {
        chip.write(byte, true, &mut drive, 0);
    }
    assert_eq!([(); 2].map(|()| chip.read(&mut drive, REVOLUTION)), [Some(0x40), Some(0x10)]);

    let mut chip = Wd1793::default();
    chip.write(2, 1, &mut drive, 0);
    chip.write(0, 0x80, &mut drive, 0);
    assert_eq!(chip.read(0, &mut drive, REVOLUTION), 4);
}

impl Bench<Wd1793> {
    /// After `bytes` it writes 4E. Returns the data that was read, and the status.
    fn command(&mut self, command: u8, sector: u8, bytes: &[u8]) -> (Vec<u8>, u8) {
        let Self { chip, drive, now } = self;
        chip.write(2, sector, drive, *now);
        chip.write(0, command, drive, *now);
        let mut written = bytes.iter().copied();
        let mut data = Vec::new();
        loop {
            *now += BYTE / 2;
            match chip.requests(drive, *now) {
                (true, _) => return (data, chip.read(0, drive, *now)),
                (_, true) if bytes.is_empty() => data.push(chip.read(3, drive, *now)),
                (_, true) => chip.write(3, written.next().unwrap_or(0x4E), drive, *now),
                _ => {}
            }
        }
    }
}

#[test]
fn the_wd1793_reports_whatever_is_odd_about_a_sector() {
    let mut it = bench::<Wd1793>();
    // The CRC is Python's binascii.crc_hqx of A1 A1 A1 FE 00 00 01 01.
    assert_eq!(it.command(0xC0, 9, &[]), (vec![0, 0, 1, 1, 0xFA, 0x0C], 0));
    assert_eq!(it.command(0x80, 2, &[]), (vec![2; 256], 0x20));
    assert_eq!(it.command(0x80, 3, &[]), (vec![3; 256], 0x08));
    assert_eq!([(); 3].map(|()| it.command(0x80, 4, &[]).0[0]), [4, 44, 4]);
    assert_eq!(it.command(0x80, 5, &[]), (vec![5; 128], 0));
    assert_eq!(it.command(0x80, 6, &[]), (vec![], 0x10));
    assert_eq!(it.command(0x8A, 1, &[]), (vec![], 0x10));
    assert_eq!(it.command(0x90, 7, &[]), ([[7; 256], [8; 256]].concat(), 0x10));

    // A step in with the track register following, one without, and a restore. Each verifies.
    let statuses = [0x54, 0x44, 0x04].map(|command| it.command(command, 1, &[]).1 & !2);
    assert_eq!(statuses, [0x20, 0x30, 0x24]);
}

#[test]
fn the_wd1793_formats_and_writes_unless_the_disk_is_protected() {
    let mut it = bench::<Wd1793>();
    let id = [0, 0xF5, 0xF5, 0xF5, 0xFE, 0, 0, 9, 0, 0xF7, 0x4E];
    let track = [&id[..], &[0xF5, 0xF5, 0xF5, 0xFB], &[6; 128], &[0xF7]].concat();
    it.drive.is_protected = true;
    assert_eq!(it.command(0xF0, 0, &track).1, 0x40);
    it.drive.is_protected = false;
    assert_eq!(it.command(0xF0, 0, &track).1, 0);
    assert_eq!(it.command(0x80, 9, &[]), (vec![6; 128], 0));
    it.command(0xA1, 9, &[7; 128]);
    assert_eq!(it.command(0x80, 9, &[]), (vec![7; 128], 0x20));
    assert!(it.command(0xE0, 0, &[]).0.windows(4).any(|it| it == [0xA1, 0xF8, 7, 7]));
}

#[test]
fn the_beta_pages_its_rom_and_shares_a_port_with_the_kempston() {
    let mut rom = vec![7; PAGE_SIZE];
    // IN A,(1F); LD B,A; LD HL,(0); RET.
    rom[0x3D00..][..7].copy_from_slice(&[0xDB, 0x1F, 0x47, 0x2A, 0, 0, 0xC9]);
    let mut machine = Machine::new(Model::Spectrum48);
    machine.devices.add_ons.beta = Some(Beta { rom: rom.into(), ..Beta::default() });
    machine.devices.add_ons.joystick = Some(Joystick::Kempston);
    // CALL 3D00; LD DE,(0); IN A,(1F); HALT.
    machine.poke_bytes(0x8000, &[0xCD, 0, 0x3D, 0xED, 0x5B, 0, 0, 0xDB, 0x1F, 0x76]);
    machine.cpu.pc = 0x8000;
    machine.clock = 100;
    machine.run(Hooks::NONE);
    let cpu = machine.cpu;
    // The drive is not ready, and is at track 0.
    assert_eq!((cpu.bc >> 8, cpu.hl, cpu.a, cpu.de), (0x84, 0x0707, 0, 0xAFF3));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn no_accesses_make_a_controller_panic_or_write_to_a_protected_disk(
        accesses in prop::collection::vec((0..8_u8, prop_oneof![0..4_u8, any::<u8>()], 0..6000_u64), 0..600),
        is_protected: bool,
    ) {
        let Bench { chip: mut nec, mut drive, mut now } = bench::<Upd765>();
        let mut wd = Wd1793::default();
        drive.is_protected = is_protected;
        let before = drive.disk.clone();
        for (port, value, delay) in accesses {
            now += delay;
            match port {
                ..4 => wd.write(port, value, &mut drive, now),
                4 => _ = wd.read(value & 3, &mut drive, now),
                5 => _ = nec.read(&mut drive, now),
                _ => nec.write(value, true, &mut drive, now),
            }
        }
        prop_assert!(!is_protected || drive.disk == before);
    }
}
