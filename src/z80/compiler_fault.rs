//! The compiler fault for which `loads.rs` has a `black_box`. This is a program of its own, and no
//! part of the crate:
//!
//! ```sh
//! rustc -O --edition 2024 src/z80/compiler_fault.rs -o fault && ./fault
//! ```
//!
//! Optimised for x86-64 by Rust 1.95, it finds 0055 in HL. Once it finds 1255 with every compiler
//! that typein supports, the `black_box` can go.

use std::hint::black_box;

/// LD L,(HL), with contention.
#[inline(never)]
fn load_low(hl: &mut u16, memory: &[u8; 0x10000], clock: &mut u32, delays: &[u8; 1 << 17]) {
    let address = *hl;
    if address as i16 >= 0x4000 {
        *clock += u32::from(delays[*clock as usize % delays.len()]);
    }
    *clock += 3;
    let value = memory[usize::from(address)];
    *hl = *hl & 0xFF00 | u16::from(value);
}

fn main() {
    let (mut hl, mut clock) = (black_box(0x1234), 0);
    load_low(&mut hl, black_box(&[0x55; 0x10000]), black_box(&mut clock), black_box(&[0; 1 << 17]));
    println!("HL is {hl:04X}, and should be 1255");
}
