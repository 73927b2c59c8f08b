//! The Kempston interface, and the two sockets of Sinclair's Interface 2.

use super::{AddOn, AddOnRecord, Devices, PLAIN, SzxBlock};
use crate::machine::model::Decoding;
use crate::machine::names::{self, UnknownName};

/// A kind of joystick interface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Joystick {
    /// It answers on port 31, with a bit for each of right, left, down, up and fire, from bit 0.
    Kempston,
    /// Interface 2's first socket, which presses keys 6 to 0.
    Sinclair,
    /// Its second socket, which presses keys 1 to 5.
    Sinclair2,
}

/// How the joystick is being held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "each field is a switch that is closed")]
pub struct Stick {
    pub left: bool,
    pub right: bool,
    pub down: bool,
    pub up: bool,
    pub fire: bool,
}

/// A bit for each switch that is closed, from bit 0.
fn bits<const N: usize>(switches: [bool; N]) -> u8 {
    switches.into_iter().rev().fold(0, |bits, closed| bits << 1 | u8::from(closed))
}

impl Stick {
    /// As the TS 2068's sockets give it.
    pub(in crate::machine) fn timex_bits(self) -> u8 {
        !bits([self.up, self.down, self.left, self.right, false, false, false, self.fire])
    }

    pub(in crate::machine) fn kempston_bits(self) -> u8 {
        bits([self.right, self.left, self.down, self.up, self.fire])
    }
}

const KEMPSTON: AddOnRecord = AddOnRecord {
    name: "a Kempston joystick",
    is_controller: true,
    reads: &[(Decoding::of("---- ---- 000- ---1"), |devices, _| {
        Some(devices.stick.kempston_bits())
    })],
    ..PLAIN
};

const SINCLAIR: AddOnRecord = AddOnRecord {
    name: "a Sinclair joystick",
    reads: &[(Decoding::of("---0 ---- ---- ---0"), |Devices { stick, .. }, _| {
        Some(!bits([stick.fire, stick.up, stick.down, stick.right, stick.left]))
    })],
    ..KEMPSTON
};

const SINCLAIR_2: AddOnRecord = AddOnRecord {
    reads: &[(Decoding::of("---- 0--- ---- ---0"), |Devices { stick, .. }, _| {
        Some(!bits([stick.left, stick.right, stick.down, stick.up, stick.fire]))
    })],
    ..SINCLAIR
};

const SZX_KINDS: [(u8, Joystick); 3] =
    [(0, Joystick::Kempston), (3, Joystick::Sinclair), (4, Joystick::Sinclair2)];
const SZX_NONE: u8 = 8;
/// In the JOY block's flags: the Kempston's port answers, whichever joysticks the players have.
const KEMPSTON_PORT: u8 = 1;

impl AddOn for Joystick {
    const SZX_BLOCKS: &[SzxBlock] = &[
        SzxBlock {
            tag: b"JOY\0",
            read: |devices, block| {
                let [flags, .., first, second] = *block.first_chunk::<6>()?;
                let attached = if flags & KEMPSTON_PORT != 0 { 0 } else { SZX_NONE };
                attach_one_of(devices, &[attached, first, second]);
                Some(())
            },
            write: |devices| {
                let (number, kind) =
                    SZX_KINDS.into_iter().find(|it| Some(it.1) == devices.add_ons.joystick)?;
                let flags = if kind == Self::Kempston { KEMPSTON_PORT } else { 0 };
                Some(vec![flags, 0, 0, 0, number, SZX_NONE])
            },
        },
        // The keyboard's block ends with the joystick that it stands in for, except in version 1.0.
        SzxBlock {
            tag: b"KEYB",
            read: |devices, block| {
                attach_one_of(devices, block.get(4..5).unwrap_or_default());
                Some(())
            },
            write: |_| None,
        },
    ];

    fn record(&self) -> &'static AddOnRecord {
        match self {
            Self::Kempston => &KEMPSTON,
            Self::Sinclair => &SINCLAIR,
            Self::Sinclair2 => &SINCLAIR_2,
        }
    }
}

/// SZX may name several, and the machine has one. A Kempston is preferred, because a game reads
/// its empty port as every direction held.
fn attach_one_of(devices: &mut Devices, numbers: &[u8]) {
    let named = numbers.iter().filter_map(|&number| SZX_KINDS.iter().find(|it| it.0 == number));
    let all = devices.add_ons.joystick.into_iter().chain(named.map(|it| it.1));
    devices.add_ons.joystick = all.min_by_key(|&it| it != Joystick::Kempston);
}

impl Joystick {
    pub(crate) fn named(name: &str) -> Result<Self, UnknownName> {
        let name = if name == "sinclair1" { "sinclair" } else { name };
        names::find(
            "joysticks",
            &[Self::Kempston, Self::Sinclair, Self::Sinclair2],
            Self::name,
            name,
        )
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Kempston => "kempston",
            Self::Sinclair => "sinclair",
            Self::Sinclair2 => "sinclair2",
        }
    }
}
