//! The bits of F.

pub const SIGN: u8 = 0x80;
pub const ZERO: u8 = 0x40;
pub const Y: u8 = 0x20;
pub const HALF: u8 = 0x10;
pub const X: u8 = 0x08;
/// Parity, or overflow.
pub const PV: u8 = 0x04;
pub const SUBTRACT: u8 = 0x02;
pub const CARRY: u8 = 0x01;
/// The two undocumented flags, which usually copy bits 5 and 3 of a result.
pub const XY: u8 = X | Y;

static RESULT_FLAGS: [u8; 256] = {
    let mut table = [0; 256];
    let mut index = 0;
    while index < 256 {
        let value = index as u8;
        table[index] =
            value & (SIGN | XY) | when(value == 0, ZERO) | when(value.count_ones() & 1 == 0, PV);
        index += 1;
    }
    table
};

#[inline(always)]
pub const fn when(condition: bool, flag: u8) -> u8 {
    if condition { flag } else { 0 }
}

/// Sign, zero, X, Y and parity of a result.
#[inline(always)]
pub fn with_parity(result: u8) -> u8 {
    RESULT_FLAGS[usize::from(result)]
}

/// Sign, zero, X and Y of a result.
#[inline(always)]
pub fn without_parity(result: u8) -> u8 {
    with_parity(result) & !PV
}

#[inline(always)]
pub fn parity(value: u8) -> u8 {
    with_parity(value) & PV
}
