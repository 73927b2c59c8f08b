//! An add-on with a ROM, which pages as a disk interface's does.

use super::{AddOn, AddOnRecord, PLAIN};
use crate::machine::model::Decoding;
use crate::machine::{Hooks, Machine, Model, PAGE_SIZE};

#[derive(Clone, PartialEq)]
pub struct ShadowRom {
    image: Vec<u8>,
    is_paged: bool,
}

impl AddOn for ShadowRom {
    fn record(&self) -> &'static AddOnRecord {
        const RECORD: AddOnRecord = AddOnRecord {
            reads: &[(Decoding::low_byte(0x1F), |devices, _| {
                devices.add_ons.shadow_rom.as_ref()?.is_paged.then_some(0x42)
            })],
            rom_at: Some(|devices, address, _| {
                let rom = devices.add_ons.shadow_rom.as_mut()?;
                rom.is_paged = address >> 8 == 0x3D || rom.is_paged && address < 0x4000;
                rom.is_paged.then_some(&rom.image)
            }),
            ..PLAIN
        };
        &RECORD
    }
}

#[test]
fn an_add_on_pages_its_rom_and_shares_a_port() {
    let mut image = vec![7; PAGE_SIZE];
    // IN A,(1F); LD B,A; LD HL,(0); RET.
    image[0x3D00..][..7].copy_from_slice(&[0xDB, 0x1F, 0x47, 0x2A, 0, 0, 0xC9]);
    let mut machine = Machine::new(Model::Spectrum48);
    machine.devices.add_ons.shadow_rom = Some(ShadowRom { image, is_paged: false });
    machine.devices.add_ons.joystick = Some(crate::Joystick::Kempston);
    // CALL 3D00; LD DE,(0); IN A,(1F); HALT.
    machine.poke_bytes(0x8000, &[0xCD, 0, 0x3D, 0xED, 0x5B, 0, 0, 0xDB, 0x1F, 0x76]);
    machine.cpu.pc = 0x8000;
    machine.run(Hooks::NONE);
    let cpu = machine.cpu;
    assert_eq!((cpu.bc >> 8, cpu.hl, cpu.a, cpu.de), (0x42, 0x0707, 0, 0xAFF3));
}
