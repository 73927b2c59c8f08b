//! The Melodik and the Fuller Box.

use super::{AddOn, AddOnRecord, Devices, PLAIN, SzxBlock};
use crate::machine::model::{AY_128, Decoding};

/// An interface that gives an AY chip to a model that has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AddedAy {
    /// On the 128K's ports.
    Melodik,
    FullerBox,
}

const PORT_3F: Decoding = Decoding::low_byte(0x3F);
const PORT_5F: Decoding = Decoding::low_byte(0x5F);
const SZX_FULLER_BOX: u8 = 1;
const SZX_MELODIK: u8 = 2;

const MELODIK: AddOnRecord = AddOnRecord {
    name: "a Melodik",
    reads: &[(AY_128.read, |devices, _| Some(devices.read_ay()))],
    writes: &[(AY_128.select, Devices::select_ay), (AY_128.write, Devices::write_ay)],
    ..PLAIN
};

const FULLER_BOX: AddOnRecord = AddOnRecord {
    name: "a Fuller Box",
    reads: &[(PORT_3F, |devices, _| Some(devices.read_ay()))],
    writes: &[(PORT_3F, Devices::select_ay), (PORT_5F, Devices::write_ay)],
    ..PLAIN
};

impl AddOn for AddedAy {
    /// The same block holds a model's own chip, with neither flag.
    const SZX_BLOCKS: &[SzxBlock] = &[SzxBlock {
        tag: b"AY\0\0",
        read: |devices, block| {
            let [flags, selected, registers @ ..] = *block.first_chunk::<18>()?;
            devices.ay.selected = selected;
            devices.ay.registers = registers;
            if flags & (SZX_FULLER_BOX | SZX_MELODIK) != 0 {
                devices.add_ay(if flags & SZX_MELODIK != 0 {
                    Self::Melodik
                } else {
                    Self::FullerBox
                });
            }
            Some(())
        },
        write: |devices| {
            let flags = match devices.add_ons.added_ay {
                None => 0,
                Some(Self::Melodik) => SZX_MELODIK,
                Some(Self::FullerBox) => SZX_FULLER_BOX,
            };
            devices
                .ay_hertz()
                .map(|_| [&[flags, devices.ay.selected][..], &devices.ay.registers].concat())
        },
    }];

    fn record(&self) -> &'static AddOnRecord {
        match self {
            Self::Melodik => &MELODIK,
            Self::FullerBox => &FULLER_BOX,
        }
    }
}

impl AddedAy {
    pub fn name(self) -> &'static str {
        self.record().name
    }
}

impl Devices {
    /// Attaches an interface, unless there is an AY chip already.
    pub fn add_ay(&mut self, interface: AddedAy) {
        if self.ay_hertz().is_none() {
            self.add_ons.added_ay = Some(interface);
        }
    }

    /// The clock of its AY chip, if it has one.
    pub fn ay_hertz(&self) -> Option<u32> {
        match self.add_ons.added_ay {
            None => self.model.record().ports.ay.map(|ay| ay.hertz),
            Some(AddedAy::Melodik) => Some(1_750_000),
            Some(AddedAy::FullerBox) => Some(1_638_190),
        }
    }
}
