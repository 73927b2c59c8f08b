//! Joysticks, the mouse and sound interfaces. They answer only when attached, because their ports otherwise float.

use super::keyboard::{Key, Keys};
use super::model::{AY_128, AyWiring, Decoding};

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

impl Stick {
    /// As the TS 2068's sockets give it, with a 0 for each switch that is closed.
    pub(super) fn timex_bits(self) -> u8 {
        let switches =
            [(self.up, 0), (self.down, 1), (self.left, 2), (self.right, 3), (self.fire, 7)];
        switches.into_iter().fold(0xFF, |bits, (closed, bit)| bits ^ u8::from(closed) << bit)
    }

    pub(super) fn kempston_bits(self) -> u8 {
        let switches = [self.fire, self.up, self.down, self.left, self.right];
        switches.into_iter().fold(0, |bits, closed| bits << 1 | u8::from(closed))
    }
}

impl Joystick {
    pub(crate) fn named(name: &str) -> Result<Self, String> {
        match name {
            "kempston" => Ok(Self::Kempston),
            "sinclair" | "sinclair1" => Ok(Self::Sinclair),
            "sinclair2" => Ok(Self::Sinclair2),
            _ => Err("the joysticks are kempston, sinclair and sinclair2".into()),
        }
    }

    pub(super) fn keys(self, stick: Stick) -> Keys {
        let digits = match self {
            Self::Kempston => return Keys::NONE,
            Self::Sinclair => *b"67890",
            Self::Sinclair2 => *b"12345",
        };
        let switches = [stick.left, stick.right, stick.down, stick.up, stick.fire];
        let closed = digits.into_iter().zip(switches).filter(|&(_, closed)| closed);
        closed.filter_map(|(digit, _)| Key::typing(digit)).collect()
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Kempston => "kempston",
            Self::Sinclair => "sinclair",
            Self::Sinclair2 => "sinclair2",
        }
    }
}

/// A Kempston mouse whose counters are the pointer's place on the paper, with Y upward.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mouse {
    /// From 0 to 255.
    pub x: u8,
    /// From 0 to 191.
    pub y: u8,
    /// The left button is down.
    pub left: bool,
    /// The right button is down.
    pub right: bool,
}

impl Mouse {
    /// Buttons at FADF, X at FBDF and Y at FFDF.
    pub(super) fn read(self, port: u16) -> Option<u8> {
        match port & 0x05FF {
            0x00DF | 0x04DF => Some(!(u8::from(self.left) << 1 | u8::from(self.right))),
            0x01DF => Some(self.x),
            0x05DF => Some(self.y),
            _ => None,
        }
    }
}

/// An interface that gives an AY chip to a model that has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AddedAy {
    /// On the 128K's ports.
    Melodik,
    FullerBox,
}

impl AddedAy {
    pub fn name(self) -> &'static str {
        match self {
            Self::Melodik => "a Melodik",
            Self::FullerBox => "a Fuller Box",
        }
    }

    pub(super) fn wiring(self) -> &'static AyWiring {
        const PORT_3F: Decoding = Decoding::low_byte(0x3F);
        const PORT_5F: Decoding = Decoding::low_byte(0x5F);
        match self {
            Self::Melodik => &AyWiring { hertz: 1_750_000, ..AY_128 },
            Self::FullerBox => &AyWiring {
                hertz: 1_638_190,
                select: PORT_3F,
                write: PORT_5F,
                read: PORT_3F,
                has_joysticks: false,
            },
        }
    }
}
