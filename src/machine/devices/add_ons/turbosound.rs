//! TurboSound: a second AY chip on the first one's ports. Selecting register 254 turns those ports
//! to the second chip, and 255 turns them back.

use super::{AddOn, AddOnRecord, Devices, PLAIN, SzxBlock};
use crate::machine::sound::Ay;

const SECOND_CHIP: u8 = 254;
const FIRST_CHIP: u8 = 255;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TurboSound {
    pub ay: Ay,
    /// The ports lead to this chip, and not to the machine's own.
    pub is_selected: bool,
}

impl TurboSound {
    /// Takes a write to the port that selects a register. `first` is the machine's own chip.
    pub fn select(&mut self, first: &mut Ay, register: u8) {
        match register {
            FIRST_CHIP | SECOND_CHIP => self.is_selected = register == SECOND_CHIP,
            _ => self.chip(first).selected = register,
        }
    }

    /// The one that the ports lead to.
    pub fn chip<'a>(&'a mut self, first: &'a mut Ay) -> &'a mut Ay {
        if self.is_selected { &mut self.ay } else { first }
    }
}

impl AddOn for TurboSound {
    /// The format has no block for it, so this one is typein's own, laid out as the AY's is.
    const SZX_BLOCKS: &[SzxBlock] = &[SzxBlock {
        tag: b"AY2\0",
        read: |devices, block| {
            let [is_selected, selected, registers @ ..] = *block.first_chunk::<18>()?;
            let ay = Ay { selected, registers };
            devices.add_ons.turbosound = Some(Self { ay, is_selected: is_selected != 0 });
            Some(())
        },
        write: |devices| {
            let Self { ay, is_selected } = devices.add_ons.turbosound?;
            Some([&[is_selected.into(), ay.selected][..], &ay.registers].concat())
        },
    }];

    fn record(&self) -> &'static AddOnRecord {
        &AddOnRecord { name: "TurboSound", ..PLAIN }
    }
}

impl Devices {
    /// The machine's own chip, and then any second one.
    pub fn ay_chips(&self) -> impl Iterator<Item = &Ay> {
        [&self.ay].into_iter().chain(self.add_ons.turbosound.as_ref().map(|it| &it.ay))
    }
}
