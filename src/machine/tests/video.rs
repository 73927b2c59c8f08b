use super::{machine_at, run};
use crate::machine::{Exposure, Machine, Model, Picture};

const PAPER: usize = 24 * 320 + 32;

/// LD (HL),A, whose write begins at `t_state`.
fn after_write(address: u16, value: u8, t_state: u32) -> Machine {
    let mut machine = machine_at(Model::Spectrum48, 0x8000, t_state - 4, &[0x77]);
    machine.cpu.hl = address;
    machine.cpu.a = value;
    run(machine)
}

#[test]
fn a_write_behind_the_beam_waits_for_the_next_frame() {
    let corner = |machine: &Machine, exposure| Picture::of(machine, exposure).pixels[PAPER];
    let (early, late) = (after_write(0x5800, 2 << 3, 14_334), after_write(0x5800, 2 << 3, 14_335));
    assert_eq!([corner(&early, Exposure::Beam), corner(&late, Exposure::Beam)], [2, 0]);
    assert_eq!([corner(&late, Exposure::Settled), corner(&run(late), Exposure::Beam)], [2, 2]);
}

#[test]
fn the_border_changes_within_a_line_at_a_multiple_of_eight_pixels() {
    // OUT (FE),A takes effect 8 T after it begins: here, 40 T into the line above the paper.
    let mut machine = machine_at(Model::Spectrum48, 0x8000, 14_336 - 224 + 40 - 8, &[0xD3, 0xFE]);
    machine.cpu.a = 4;
    let picture = Picture::of(&run(machine), Exposure::Beam);
    assert_eq!(picture.pixels.iter().position(|&colour| colour == 4), Some(PAPER - 320 + 80));
}

#[test]
fn bright_adds_eight_and_flash_swaps_every_16_frames() {
    let mut machine = after_write(0x5800, 0b1100_1010, 100);
    machine.poke(0x4000, 0x80);
    let mut seen = Vec::new();
    for _ in 1..33 {
        machine = run(machine);
        seen.push(Picture::of(&machine, Exposure::Beam).pixels[PAPER..PAPER + 2].to_vec());
    }
    assert_eq!(
        [&seen[14], &seen[15], &seen[30], &seen[31]],
        [&[10, 9], &[9, 10], &[9, 10], &[10, 9]]
    );
}

#[test]
fn the_128k_switches_to_its_shadow_screen_in_mid_frame() {
    let mut machine = machine_at(Model::Spectrum128, 0x8000, 14_362 + 96 * 228 - 60, &[0xED, 0x79]);
    machine.cpu.bc = 0x7FFD;
    machine.cpu.a = 0x08;
    machine.memory.bank_mut(7)[6144..6912].fill(5 << 3);
    let picture = Picture::of(&run(machine), Exposure::Beam);
    assert_eq!([95, 96].map(|y| picture.pixels[PAPER + 320 * y]), [0, 5]);
}
