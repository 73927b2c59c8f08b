use super::{machine_at, run};
use crate::machine::{Exposure, Latches, Machine, Model, Picture, UlaPlus};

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

/// OUT (C),A sets entry 8 at `t_state`. That is the paper, and the border, of colour 0.
fn with_palette(model: Model, t_state: u32, entries: &[(u8, u8)]) -> Machine {
    let mut machine = machine_at(model, 0x8000, t_state, &[0xED, 0x79]);
    let mut ulaplus = UlaPlus::showing(&[0; 64]);
    for &(register, value) in entries.iter().chain(&[(8, 0)]) {
        ulaplus.write(0xBF3B, register);
        ulaplus.write(0xFF3B, value);
    }
    machine.devices.add_ons.ulaplus = Some(ulaplus);
    machine.cpu.bc = 0xFF3B;
    machine
}

fn rgb(picture: &Picture, at: usize) -> [u8; 3] {
    picture.palette[usize::from(picture.pixels[at])]
}

#[test]
fn ulaplus_changes_a_colour_as_the_beam_moves() {
    let mut machine = with_palette(Model::Spectrum48, 14_336 + 96 * 224 - 60, &[]);
    machine.cpu.a = 5 << 5 | 2 << 2 | 2;
    let picture = Picture::of(&run(machine), Exposure::Beam);
    let places = [PAPER + 95 * 320, PAPER + 96 * 320, 0, 239 * 320];
    let [black, new] = [[0; 3], [0x49, 0xB6, 0xB6]];
    assert_eq!(places.map(|at| rgb(&picture, at)), [black, new, black, new]);
}

#[test]
fn ulaplus_takes_flash_and_bright_for_a_quarter_of_its_palette_and_has_greys() {
    for (mode, ink, paper) in [(1, [0xFF, 0, 0], [0, 0, 0xFF]), (3, [28; 3], [3; 3])] {
        let mut machine = with_palette(Model::Spectrum48, 0, &[(50, 28), (57, 3), (64, mode)]);
        machine.poke(0x5800, 0b1100_1010);
        machine.poke(0x4000, 0x80);
        let mut picture = Picture::blank();
        picture.draw(&run(machine), Exposure::Beam, true);
        assert_eq!([rgb(&picture, PAPER), rgb(&picture, PAPER + 1)], [ink, paper]);
    }
}

#[test]
fn ulaplus_colours_the_timexs_modes() {
    // Eight by one with attribute 11, and then blue on yellow in 512 columns, which is BRIGHT.
    for (timex, entries, width) in [(2, [3, 9], 1), (0x0E, [17, 30], 2)] {
        let mut machine = with_palette(Model::Tc2048, 0, &[(entries[0], 28), (entries[1], 3)]);
        machine.memory.set_latches(Latches { timex, ..machine.memory.latches() });
        machine.poke(0x4000, 0x80);
        machine.poke(0x6000, 11);
        let picture = Picture::of(&run(machine), Exposure::Beam);
        let corner = [0, 1].map(|x| rgb(&picture, width * PAPER + x));
        assert_eq!(corner, [[0xFF, 0, 0], [0, 0, 0xFF]]);
    }
}
