//! The Beta 128 disk interface: a WD1793, a latch, and the TR-DOS ROM.
//!
//! An instruction at 3Dxx in the BASIC ROM pages TR-DOS in, and one in RAM pages it out. Its ports
//! answer only in between, which is how it shares port 1F with a Kempston joystick.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{AddOn, AddOnRecord, Devices, PLAIN, PortAccess};
use crate::machine::disk::{Drive, Wd1793};
use crate::machine::model::Decoding;
use crate::machine::paging::PAGE_SIZE;
use crate::machine::rom::tr_dos;

/// A `.szx` keeps its fields by name, so those names must last.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Beta {
    /// It is empty until it is first needed, and for as long as the user has supplied none.
    #[serde(skip)]
    pub rom: Arc<[u8]>,
    pub is_paged: bool,
    /// Port FF.
    ///
    /// ```text
    /// 7  6  5  4  3  2  1  0
    ///          |  |  |  +--+-- which drive
    ///          |  |  +-------- 0 resets the controller
    ///          |  +----------- the head may load
    ///          +-------------- 0 for the second side
    /// ```
    pub latch: u8,
    pub controller: Wd1793,
}

const REGISTERS: Decoding = Decoding::of("---- ---- 0--1 1111");
const PORT_FF: Decoding = Decoding::low_byte(0xFF);
const DRIVE: u8 = 0x03;
const RUNNING: u8 = 0x04;
const FIRST_SIDE: u8 = 0x10;

const RECORD: AddOnRecord = AddOnRecord {
    name: "a Beta 128 disk interface",
    reads: &[
        (REGISTERS, |devices, access| {
            on_bus(devices, access, |beta, drive, now| {
                beta.controller.read(register(access), drive, now)
            })
        }),
        (PORT_FF, |devices, access| {
            on_bus(devices, access, |beta, drive, now| {
                let (has_ended, wants_byte) = beta.controller.requests(drive, now);
                u8::from(has_ended) << 7 | u8::from(wants_byte) << 6 | 0x3F
            })
        }),
    ],
    writes: &[
        (REGISTERS, |devices, access, value| {
            on_bus(devices, access, |beta, drive, now| {
                beta.controller.write(register(access), value, drive, now);
            });
        }),
        (PORT_FF, |devices, access, value| {
            on_bus(devices, access, |beta, drive, now| {
                beta.set_latch(value);
                if value & RUNNING == 0 {
                    beta.controller.reset(drive, now);
                }
            });
        }),
    ],
    rom_at: Some(|devices, address| {
        let beta = devices.add_ons.beta.as_mut()?;
        beta.is_paged = usize::from(address) < PAGE_SIZE;
        beta.fit_rom();
        beta.is_paged.then_some(&beta.rom)
    }),
    ..PLAIN
};

fn register(access: PortAccess) -> u8 {
    access.port as u8 >> 5
}

/// Only the first of its four drives ever has a disk.
fn on_bus<T>(
    devices: &mut Devices,
    access: PortAccess,
    act: impl FnOnce(&mut Beta, &mut Drive, u64) -> T,
) -> Option<T> {
    let now = devices.time_at(access.clock);
    let beta = devices.add_ons.beta.as_mut().filter(|beta| beta.is_paged)?;
    let drive = if beta.latch & DRIVE == 0 { &mut devices.drive } else { &mut Drive::default() };
    Some(act(beta, drive, now))
}

impl Default for Beta {
    fn default() -> Self {
        let latch = RUNNING | FIRST_SIDE;
        Self { rom: [].into(), is_paged: false, latch, controller: Wd1793::default() }
    }
}

impl Beta {
    /// Says whether it has one.
    pub fn fit_rom(&mut self) -> bool {
        if self.rom.is_empty() {
            self.rom = tr_dos::supplied().next().map(|it| it.1).unwrap_or_default().into();
        }
        !self.rom.is_empty()
    }

    pub fn set_latch(&mut self, value: u8) {
        self.latch = value;
        self.controller.head = u8::from(value & FIRST_SIDE == 0);
    }
}

impl AddOn for Beta {
    fn record(&self) -> &'static AddOnRecord {
        &RECORD
    }
}
