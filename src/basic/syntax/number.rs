//! The ROM's five-byte numbers.

pub type Packed = [u8; 5];

pub fn unpack([exponent, a, b, c, d]: Packed) -> f64 {
    if exponent == 0 {
        let magnitude = f64::from(u16::from_le_bytes([b, c]));
        return if a == 0 { magnitude } else { magnitude - 65536.0 };
    }
    let mantissa = f64::from(u32::from_be_bytes([a | 0x80, b, c, d]));
    let sign = if a & 0x80 == 0 { 1.0 } else { -1.0 };
    sign * mantissa * 2f64.powi(i32::from(exponent) - 160)
}

/// The nearest number that the ROM has; none if it is too big, or infinite. The numbers in a program's text do
/// not come this way, because the ROM's own conversion rounds differently.
pub fn pack(value: f64) -> Option<Packed> {
    if value.fract() == 0.0 && value.abs() <= 65535.0 {
        let [low, high, sign, _] = (value as i32).to_le_bytes();
        return Some([0, sign, low, high, 0]);
    }
    const DROPPED_BITS: u32 = 53 - 32;
    let rounded = (value.abs().to_bits() + (1 << (DROPPED_BITS - 1))) >> DROPPED_BITS;
    let exponent = (rounded >> 31) as i32 - 1022 + 128;
    if exponent < 1 {
        return Some([0; 5]);
    }
    let [a, b, c, d] = (rounded as u32 & 0x7FFF_FFFF | u32::from(value < 0.0) << 31).to_be_bytes();
    Some([u8::try_from(exponent).ok()?, a, b, c, d])
}

/// Writes a number with eight significant digits, as PRINT does.
pub fn display(value: f64) -> String {
    let rounded: f64 = format!("{value:.7e}").parse().unwrap_or(value);
    if value.fract() == 0.0 && value.abs() < 1e10 {
        value.to_string()
    } else if (1e-5..1e10).contains(&rounded.abs()) {
        rounded.to_string()
    } else {
        format!("{rounded:E}")
    }
}

/// Writes a number with as few digits as tell it from all others that the ROM has.
pub fn exact(value: f64) -> String {
    let mut rounded = (0..11).filter_map(|digits| format!("{value:.digits$e}").parse::<f64>().ok());
    let shortest = rounded.find(|&it| pack(it).map(unpack) == Some(value)).unwrap_or(value);
    if shortest == 0.0 || (1e-5..1e10).contains(&shortest.abs()) {
        shortest.to_string()
    } else {
        format!("{shortest:E}")
    }
}
