//! ULAplus 1.1: a palette of 64 colours out of 256. The mode group's mirror of the Timex's port FF is
//! optional, and is left out, because choosing that group would then undo a Timex's screen mode.

use super::{AddOn, AddOnRecord, Devices, PLAIN, PortAccess, SzxBlock};
use crate::machine::frame_log::ULAPLUS;
use crate::machine::model::Decoding;

const REGISTER_PORT: Decoding = Decoding::of("1011 1111 0011 1011");
const DATA_PORT: Decoding = Decoding::of("1111 1111 0011 1011");
const PALETTE_GROUP: u8 = 0;
const MODE_GROUP: u8 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UlaPlus {
    /// The group is in its top two bits, and the palette's entry in the rest.
    selected: u8,
    /// The palette's entries, and then the mode.
    pub registers: [u8; Self::ENTRIES + 1],
}

impl Default for UlaPlus {
    fn default() -> Self {
        Self { selected: 0, registers: [0; _] }
    }
}

impl UlaPlus {
    pub const ENTRIES: usize = 64;
    /// The bits of the mode.
    pub const PALETTE_ON: u8 = 1;
    pub const GREYSCALE: u8 = 2;

    /// With its palette on.
    pub fn showing(palette: &[u8; Self::ENTRIES]) -> Self {
        let mut registers = [Self::PALETTE_ON; _];
        registers[..Self::ENTRIES].copy_from_slice(palette);
        Self { selected: 0, registers }
    }

    /// None while it shows the Spectrum's own colours.
    pub fn palette(&self) -> Option<&[u8]> {
        let [palette @ .., mode] = &self.registers;
        (mode & Self::PALETTE_ON != 0).then_some(palette)
    }

    pub fn is_read_at(port: u16) -> bool {
        DATA_PORT.answers(port)
    }

    /// They are the ULA's, and so are contended as port FE is.
    pub fn has_port(port: u16) -> bool {
        REGISTER_PORT.answers(port) || DATA_PORT.answers(port)
    }

    /// Says whether it has that port.
    pub fn write(&mut self, port: u16, value: u8) -> bool {
        if REGISTER_PORT.answers(port) {
            self.selected = value;
        } else if let Some(register) = self.register()
            && DATA_PORT.answers(port)
        {
            self.registers[register] = value;
        }
        Self::has_port(port)
    }

    /// The one that the data port leads to. The other two groups have none.
    fn register(&self) -> Option<usize> {
        match self.selected >> 6 {
            PALETTE_GROUP => Some(self.selected.into()),
            MODE_GROUP => Some(Self::ENTRIES),
            _ => None,
        }
    }
}

fn read_port(devices: &mut Devices, _: PortAccess) -> Option<u8> {
    let ulaplus = devices.add_ons.ulaplus.as_ref()?;
    Some(ulaplus.registers[ulaplus.register()?])
}

fn write_port(devices: &mut Devices, access: PortAccess, value: u8) {
    let Some(ulaplus) = &mut devices.add_ons.ulaplus else { return };
    let old = ulaplus.registers;
    ulaplus.write(access.port, value);
    if let Some(at) = ulaplus.register().filter(|&at| old[at] != ulaplus.registers[at]) {
        devices.log.video_changed(access.clock, ULAPLUS + at as u16, old[at], value);
    }
}

const RECORD: AddOnRecord = AddOnRecord {
    name: "ULAplus",
    reads: &[(DATA_PORT, read_port)],
    writes: &[(REGISTER_PORT, write_port), (DATA_PORT, write_port)],
    ..PLAIN
};

impl AddOn for UlaPlus {
    const SZX_BLOCKS: &[SzxBlock] = &[SzxBlock {
        tag: b"PLTT",
        read: |devices, block| {
            let [mode, selected, palette @ ..] = block.first_chunk::<66>()?;
            let ulaplus = devices.add_ons.ulaplus.insert(Self::showing(palette));
            ulaplus.selected = *selected;
            ulaplus.registers[Self::ENTRIES] = *mode;
            Some(())
        },
        write: |devices| {
            let Self { selected, registers: [palette @ .., mode] } = devices.add_ons.ulaplus?;
            Some([&[mode, selected][..], &palette].concat())
        },
    }];

    fn record(&self) -> &'static AddOnRecord {
        &RECORD
    }
}

impl Devices {
    /// Attaches it between two frames, so that its colours show from the next.
    pub fn attach_ulaplus(&mut self, ulaplus: UlaPlus) {
        self.add_ons.ulaplus = Some(ulaplus);
        let mode = ulaplus.registers[UlaPlus::ENTRIES];
        let index = ULAPLUS + UlaPlus::ENTRIES as u16;
        self.log.video_changed(self.model.timing().frame, index, 0, mode);
    }
}
