//! What plugs into a Spectrum. Each add-on is one file, and one line in the list here. It answers
//! only while it is attached, because its ports otherwise float.

pub mod ay_interface;
pub mod joystick;
pub mod mouse;
mod printer;
#[cfg(test)]
mod tests;

use super::{Devices, PortAccess};
use crate::machine::model::Decoding;
use crate::machine::paging::Latches;

/// An add-on's state.
trait AddOn {
    const SZX_BLOCKS: &[SzxBlock] = &[];

    fn record(&self) -> &'static AddOnRecord;
}

/// Gives none to leave the bus alone.
type ReadPort = fn(&mut Devices, PortAccess) -> Option<u8>;
type WritePort = fn(&mut Devices, PortAccess, u8);
type RomAt = fn(&mut Devices, u16, Latches) -> Option<&[u8]>;

pub struct AddOnRecord {
    /// With its article: `a Melodik`.
    pub name: &'static str,
    /// A program that reads it is waiting for the player.
    pub is_controller: bool,
    pub reads: &'static [(Decoding, ReadPort)],
    pub writes: &'static [(Decoding, WritePort)],
    /// It is shown the address of each instruction, and gives the 16K of ROM that it then has in
    /// place of the machine's, if any.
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
    ($($(#[$attribute:meta])* $field:ident: $state:ty,)*) => {
        /// Each is none unless it is attached.
        #[derive(Clone, Default, PartialEq)]
        pub struct AddOns {
            $($(#[$attribute])* pub $field: Option<$state>,)*
        }

        impl AddOns {
            pub const SZX_BLOCKS: &[&[SzxBlock]] = &[$($(#[$attribute])* <$state>::SZX_BLOCKS),*];

            #[inline(always)]
            pub fn is_empty(&self) -> bool {
                let is_empty = true;
                $($(#[$attribute])* let is_empty = is_empty && self.$field.is_none();)*
                is_empty
            }

            #[inline]
            pub fn attached(&self) -> impl Iterator<Item = &'static AddOnRecord> + use<> {
                [$($(#[$attribute])* self.$field.as_ref().map(AddOn::record)),*].into_iter().flatten()
            }
        }
    };
}

// Of two that answer one port, the first is heard.
add_ons! {
    #[cfg(test)]
    shadow_rom: tests::ShadowRom,
    mouse: mouse::Mouse,
    joystick: joystick::Joystick,
    added_ay: ay_interface::AddedAy,
    printer: printer::Printer,
}

pub(super) use printer::Printer;
