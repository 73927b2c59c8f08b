//! What plugs into a Spectrum. Each add-on is one file, and one line in the list here. It answers
//! only while it is attached, because its ports otherwise float.

pub mod ay_interface;
pub mod beta;
pub mod joystick;
pub mod mouse;
mod plus3_disk;
mod printer;
pub mod turbosound;
pub mod ulaplus;

use super::{Devices, PortAccess};
use crate::machine::disk::Upd765;
use crate::machine::model::Decoding;

/// An add-on's state.
trait AddOn {
    const SZX_BLOCKS: &[SzxBlock] = &[];

    fn record(&self) -> &'static AddOnRecord;
}

/// Gives none to leave the bus alone.
type ReadPort = fn(&mut Devices, PortAccess) -> Option<u8>;
type WritePort = fn(&mut Devices, PortAccess, u8);
type RomAt = fn(&mut Devices, u16) -> Option<&[u8]>;

pub struct AddOnRecord {
    /// With its article: `a Melodik`.
    pub name: &'static str,
    /// A program that reads it is waiting for the player.
    pub is_controller: bool,
    pub reads: &'static [(Decoding, ReadPort)],
    pub writes: &'static [(Decoding, WritePort)],
    /// It is shown the address at each [`Hook::AddOnRom`](crate::machine::Hook::AddOnRom), and gives
    /// the ROM that it then has in place of the machine's, if any. A missing one is empty.
    pub rom_at: Option<RomAt>,
}

/// How an add-on is kept in a `.szx`.
pub struct SzxBlock {
    pub tag: &'static [u8; 4],
    /// Gives none if the block is cut short.
    pub read: fn(&mut Devices, &[u8]) -> Option<()>,
    /// Gives none if there is nothing to keep.
    pub write: fn(&Devices) -> Option<Vec<u8>>,
}

const PLAIN: AddOnRecord =
    AddOnRecord { name: "", is_controller: false, reads: &[], writes: &[], rom_at: None };

macro_rules! add_ons {
    ($($field:ident: $state:ty,)*) => {
        /// Each is none unless it is attached.
        #[derive(Clone, Default, PartialEq)]
        pub struct AddOns {
            $(pub $field: Option<$state>,)*
        }

        impl AddOns {
            pub const SZX_BLOCKS: &[&[SzxBlock]] = &[$(<$state>::SZX_BLOCKS),*];

            #[inline(always)]
            pub fn is_empty(&self) -> bool {
                $(self.$field.is_none())&&*
            }

            #[inline]
            pub fn attached(&self) -> impl Iterator<Item = &'static AddOnRecord> + use<> {
                self.records().into_iter().flatten()
            }

            /// A plain loop over these is much quicker than [`Self::attached`], for ports.
            #[inline(always)]
            pub(super) fn records(&self) -> [Option<&'static AddOnRecord>; Self::SZX_BLOCKS.len()] {
                [$(self.$field.as_ref().map(AddOn::record)),*]
            }
        }
    };
}

// Of two that answer one port, the first is heard.
add_ons! {
    beta: beta::Beta,
    mouse: mouse::Mouse,
    joystick: joystick::Joystick,
    added_ay: ay_interface::AddedAy,
    printer: printer::Printer,
    plus3_disk: Upd765,
    ulaplus: ulaplus::UlaPlus,
    turbosound: turbosound::TurboSound,
}

pub(super) use printer::Printer;
