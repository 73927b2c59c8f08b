//! How Z80 and SZX number the machines.

use crate::machine::Model::{
    self, Pentagon, Plus2, Plus2A, Plus3, Spectrum16, Spectrum48, Spectrum128, Tc2048, Ts2068,
};

/// A model, or the nearest to a machine that typein lacks with that machine's name.
pub type Numbered = (Model, Option<&'static str>);

/// By machine ID.
pub const SZX: [Numbered; 17] = [
    (Spectrum16, None),
    (Spectrum48, None),
    (Spectrum128, None),
    (Plus2, None),
    (Plus2A, None),
    (Plus3, None),
    (Plus3, Some("+3e")),
    (Pentagon, None),
    (Tc2048, None),
    (Ts2068, Some("TC2068")),
    (Pentagon, Some("Scorpion")),
    (Spectrum128, Some("Spectrum SE")),
    (Ts2068, None),
    (Pentagon, Some("Pentagon 512")),
    (Pentagon, Some("Pentagon 1024")),
    (Spectrum48, Some("48K for NTSC")),
    (Spectrum128, Some("128Ke")),
];

pub fn to_szx(model: Model) -> u8 {
    SZX.iter().position(|&it| it == (model, None)).expect("every model has an ID") as u8
}

/// From the hardware byte, and the flag that modifies it.
pub fn of_z80(hardware: u8, is_modified: bool, is_version_2: bool) -> Option<Numbered> {
    let either = |plain, modified| (if is_modified { modified } else { plain }, None);
    Some(match hardware {
        3 if is_version_2 => either(Spectrum128, Plus2),
        0 | 1 | 3 => either(Spectrum48, Spectrum16),
        2 => (Spectrum48, Some("48K with SamRam")),
        4..=6 => either(Spectrum128, Plus2),
        7 | 8 => either(Plus3, Plus2A),
        9 => (Pentagon, None),
        10 => (Pentagon, Some("Scorpion")),
        11 => (Spectrum48, Some("Didaktik")),
        12 => (Plus2, None),
        13 => (Plus2A, None),
        14 => (Tc2048, None),
        15 => (Ts2068, Some("TC2068")),
        128 => (Ts2068, None),
        _ => return None,
    })
}

/// The interface that the hardware byte names besides the machine.
pub fn interface_of_z80(hardware: u8, is_version_2: bool) -> Option<&'static str> {
    match (hardware, is_version_2) {
        (1, _) | (4, true) | (5, false) => Some("an Interface 1"),
        (3 | 6, false) => Some("a DISCiPLE or +D disk interface"),
        _ => None,
    }
}

pub fn to_z80(model: Model) -> (u8, bool) {
    match model {
        Spectrum16 => (0, true),
        Spectrum48 => (0, false),
        Spectrum128 => (4, false),
        Plus3 => (7, false),
        Pentagon => (9, false),
        Plus2 => (12, false),
        Plus2A => (13, false),
        Tc2048 => (14, false),
        Ts2068 => (128, false),
    }
}
