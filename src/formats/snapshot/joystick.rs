//! How Z80 and SZX name a joystick.

use crate::machine::Joystick;

/// Z80's kinds, in the top two bits of byte 29. Kind 0 is the cursor keys, which need no interface,
/// and is also what a file with no joystick has.
const Z80_KINDS: [Option<Joystick>; 4] =
    [None, Some(Joystick::Kempston), Some(Joystick::Sinclair2), Some(Joystick::Sinclair)];
/// In version 3, kind 2 is any five keys. These are 1 to 5 as libspectrum expects them: a half-row
/// and a mask for each, and then their names.
pub const Z80_SINCLAIR_2_KEYS: [u8; 20] =
    [3, 15, 3, 8, 3, 4, 3, 2, 3, 1, b'1', 0, b'2', 0, b'3', 0, b'4', 0, b'5', 0];

const SZX_KINDS: [(u8, Joystick); 3] =
    [(0, Joystick::Kempston), (3, Joystick::Sinclair), (4, Joystick::Sinclair2)];
pub const SZX_NONE: u8 = 8;

/// `keys` are the user's five, if the file has them.
pub fn of_z80(settings: u8, keys: Option<&[u8]>) -> Option<Joystick> {
    let are_1_to_5 = keys.is_none_or(|keys| {
        keys == [0; 10] || keys.iter().step_by(2).all(|&half_row| half_row == 3)
    });
    Z80_KINDS[usize::from(settings >> 6)].filter(|&it| it != Joystick::Sinclair2 || are_1_to_5)
}

pub fn to_z80(joystick: Option<Joystick>) -> u8 {
    (Z80_KINDS.iter().position(|&kind| kind == joystick).unwrap_or(0) as u8) << 6
}

/// SZX may name several, and the machine has one. A Kempston is preferred, because a game reads
/// its empty port as every direction held.
pub fn of_szx(known: Option<Joystick>, kinds: &[u8]) -> Option<Joystick> {
    let named = kinds.iter().filter_map(|&kind| SZX_KINDS.iter().find(|it| it.0 == kind));
    known.into_iter().chain(named.map(|it| it.1)).min_by_key(|&it| it != Joystick::Kempston)
}

pub fn to_szx(joystick: Joystick) -> u8 {
    SZX_KINDS.iter().find(|it| it.1 == joystick).map_or(SZX_NONE, |it| it.0)
}
