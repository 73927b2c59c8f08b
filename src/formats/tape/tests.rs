//! Tapes are built here field by field from the specifications, and loaded by the real ROM.

use proptest::prelude::*;

use super::{TapeFile, TapeFormat, program_blocks, programs, tap, tzx};
use crate::basic::Program;
use crate::driver::{Outcome, Probes};
use crate::formats::bytes::words;
use crate::machine::tape::framed;
use crate::machine::{BASIC_ROM, Model};
use crate::setup::Setup;
use crate::test_support::{finish, listing, load, seeded};

fn blocks_of(text: &str) -> [Vec<u8>; 2] {
    program_blocks(&Program {
        autostart: Some(0),
        name: Some(b"t".into()),
        ..listing(text).program
    })
}

fn code_blocks(start: u16, data: &[u8]) -> [Vec<u8>; 2] {
    [
        framed(0, &[&b"\x03code      "[..], &words(&[data.len() as u16, start, 0])].concat()),
        framed(255, data),
    ]
}

fn as_tap(blocks: &[Vec<u8>]) -> Vec<u8> {
    tap::write(blocks.iter().map(Vec::as_slice))
}

fn as_tzx(blocks: &[&[u8]]) -> Vec<u8> {
    [tzx::MAGIC, &[1, 20], &blocks.concat()].concat()
}

fn standard(bytes: &[u8]) -> Vec<u8> {
    [&[0x10, 100, 0], &tap::write([bytes])[..]].concat()
}

fn counted(width: usize, bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_le_bytes()[..width], bytes].concat()
}

fn screen_after(file: &[u8]) -> Vec<String> {
    finish(&mut load(&Setup::default(), file), "")
}

/// A block's pulses at the ROM's timing.
fn pulses(bytes: &[u8]) -> Vec<u16> {
    let bits = bytes.iter().flat_map(|byte| (0..8).rev().map(move |bit| byte >> bit & 1));
    [2168; 3223]
        .into_iter()
        .chain([667, 735])
        .chain(bits.flat_map(|bit| [855 << bit; 2]))
        .chain([945])
        .collect()
}

#[test]
fn every_kind_of_tzx_signal_loads_through_the_rom() {
    let [header, data] = blocks_of("10 PRINT \"loaded\"");
    let lead_in = [&[0x12][..], &words(&[2168, 3223]), &[0x13, 2], &words(&[667, 735])].concat();
    let samples: Vec<u8> = pulses(&data).iter().map(|length| (length / 79) as u8).collect();
    let levels: Vec<u8> = (0..)
        .zip(&samples)
        .flat_map(|(index, &count)| vec![(index & 1) as u8; count.into()])
        .collect();
    let recorded: Vec<u8> =
        levels.chunks(8).map(|bits| bits.iter().fold(0, |byte, bit| byte << 1 | bit)).collect();
    let generalized = [
        &words(&[0, 2, 0])[..],
        &[2, 2],
        &(8 * data.len() as u32).to_le_bytes(),
        &[2, 2],
        &[0],
        &words(&[2168, 0]),
        &[0],
        &words(&[667, 735]),
        &[0],
        &words(&[3223]),
        &[1, 1, 0],
        &[0],
        &words(&[855, 855]),
        &[0],
        &words(&[1710, 1710]),
        &data,
    ];
    let kinds = [
        (
            "turbo",
            [
                &[0x11][..],
                &words(&[2168, 667, 735, 700, 1500, 3223]),
                &[8, 0, 0],
                &counted(3, &data),
            ]
            .concat(),
        ),
        (
            "pure data",
            [&lead_in[..], &[0x14], &words(&[855, 1710]), &[8, 0, 0], &counted(3, &data)].concat(),
        ),
        ("direct", [&[0x15][..], &words(&[79, 0]), &[8], &counted(3, &recorded)].concat()),
        (
            "CSW",
            [
                &[0x18][..],
                &counted(4, &[&[0, 0, 0x44, 0xAC, 0, 1, 0, 0, 0, 0][..], &samples].concat()),
            ]
            .concat(),
        ),
        ("generalized", [&[0x19][..], &counted(4, &generalized.concat())].concat()),
    ];
    for (kind, block) in kinds {
        let screen = screen_after(&as_tzx(&[
            b"\x30\x02hi\x21\x01g",
            &standard(&header),
            b"\x22\x20\0\0",
            &block,
        ]));
        assert!(screen.contains(&"loaded".into()), "{kind}: {screen:?}");
    }
}

#[test]
fn pzx_loads_at_once_and_by_its_pulses() {
    let chunk = |tag: &[u8], body: &[u8]| [tag, &counted(4, body)].concat();
    let mut file = chunk(b"PZXT", &[1, 0]);
    for block in blocks_of("10 PRINT \"loaded\"") {
        file.extend(chunk(b"PULS", &words(&[0x8000 | 3223, 2168, 667, 735])));
        let fields = [
            &((8 * block.len() as u32) | 1 << 31).to_le_bytes()[..],
            &words(&[945, 0x0202, 855, 855, 1710, 1710]),
            &block,
        ];
        file.extend(
            [chunk(b"DATA", &fields.concat()), chunk(b"PAUS", &350_000_u32.to_le_bytes())].concat(),
        );
    }
    let frames = [false, true].map(|plays_every_pulse| {
        let mut driver =
            load(&Setup { no_fast_load: Some(plays_every_pulse), ..Setup::default() }, &file);
        assert!(finish(&mut driver, "").contains(&"loaded".into()));
        driver.frames()
    });
    assert!(frames[0] < 20 && frames[1] > 200, "{frames:?}");
}

#[test]
fn a_loader_in_ram_gets_pulses_and_the_deck_waits_between_parts() {
    // The ROM's LD-BYTES, moved up by 8000, under LD IX,9000; LD DE,1; LD A,FF; SCF.
    let mut loader = BASIC_ROM[0x0556..0x0605].to_vec();
    for at in 0..loader.len() - 2 {
        if matches!(loader[at..at + 3], [0xCD | 0xD2, _, 0x05]) {
            loader[at + 2] = 0x85;
        }
    }
    let code = [&[0xDD, 0x21, 0, 0x90, 0x11, 1, 0, 0x3E, 0xFF, 0x37][..], &loader].concat();
    let program = blocks_of(
        "10 LOAD \"\" CODE: CLS: FOR i=1 TO 2: LET r=USR 34124: PRINT PEEK 36864: PAUSE 400: NEXT i",
    );
    let tape = as_tap(
        &[&program[..], &code_blocks(0x854C, &code), &[framed(255, &[42]), framed(255, &[43])]]
            .concat(),
    );
    assert_eq!(screen_after(&tape)[..2], ["42", "43"]);
}

#[test]
fn merge_verify_and_a_failed_verify_are_the_same_at_either_speed() {
    let program = blocks_of(
        "10 MERGE \"\": LOAD \"\" CODE: VERIFY \"\" CODE: CLS: GO SUB 90: VERIFY \"\" CODE",
    );
    let (same, other) = (code_blocks(40_000, &[7]), code_blocks(40_000, &[8]));
    let tape = as_tap(
        &[program, blocks_of("90 PRINT PEEK 40000: RETURN"), same.clone(), same, other].concat(),
    );
    let ends = [false, true].map(|plays_every_pulse| {
        let mut driver =
            load(&Setup { no_fast_load: Some(plays_every_pulse), ..Setup::default() }, &tape);
        (finish(&mut driver, ""), Program::in_memory(driver.machine()))
    });
    assert_eq!(ends[0].0, ["7", "Bytes: code", "R Tape loading error, 10:6"]);
    assert_eq!(ends[0], ends[1]);
}

#[test]
fn a_tape_starts_by_itself_whatever_it_holds() {
    let plain = as_tap(&program_blocks(&listing("10 PRINT \"ran\"").program));
    let picture: Vec<u8> = (0..6912).map(|at| at as u8).collect();
    for model in [Model::Spectrum48, Model::Spectrum128] {
        let run = |file: &[u8]| {
            let mut driver = load(&Setup { model: Some(model), ..Setup::default() }, file);
            (finish(&mut driver, ""), driver.machine().clone())
        };
        assert_eq!(run(&plain).0, ["ran", "0 OK, 10:1"]);
        assert!(run(&as_tap(&blocks_of("10 PRINT \"ran\""))).0.contains(&"ran".into()));
        assert_eq!(run(&as_tap(&code_blocks(0x4000, &picture))).1.screen(), picture);
        assert_eq!(run(&as_tap(&code_blocks(0xA000, &[1, 2]))).1.peek(0xA001), 2);
    }
}

/// How a tape's run ends and what it shows, which must not depend on the model or the speed.
fn ending(blocks: &[Vec<u8>]) -> (Outcome, String) {
    let setups =
        [(Model::Spectrum48, false), (Model::Spectrum48, true), (Model::Spectrum128, false)];
    let [first, rest @ ..] = setups.map(|(model, plays_every_pulse)| {
        let setup =
            Setup { model: Some(model), no_fast_load: Some(plays_every_pulse), ..Setup::default() };
        let mut driver = load(&setup, &as_tap(blocks));
        let outcome = driver.run_until_idle(5000, &mut Probes::default());
        (outcome, driver.screen_text().to_string().matches(['@', '%']).collect::<String>())
    });
    assert!(rest.iter().all(|other| *other == first), "{first:?} {rest:?}");
    first
}

#[test]
fn the_tape_is_rewound_once_for_a_block_that_it_has_passed() {
    let code = code_blocks(40_000, b"@");
    let after_code = |text| ending(&[code.clone(), blocks_of(text)].concat());
    assert_eq!(after_code("10 LOAD \"\" CODE: PRINT CHR$ PEEK 4e4"), (Outcome::Met, "@".into()));
    assert_eq!(
        after_code("10 LOAD \"code\" CODE: PRINT CHR$ PEEK 4e4: GO TO 10"),
        (Outcome::OutOfTape, "@".into())
    );
    assert_eq!(after_code("10 LOAD \"other\" CODE").0, Outcome::OutOfTape);
    // It wants the next tape, and does not get itself again.
    assert_eq!(after_code("10 PRINT \"%\": LOAD \"\""), (Outcome::OutOfTape, "%".into()));
    // LD IX,40000; LD DE,1; LD A,255; SCF; JP LD-BYTES.
    let headerless =
        "10 FOR a=5e4 TO 50012: READ b: POKE a,b: NEXT a: LET a=USR 5e4: PRINT CHR$ PEEK 4e4
        20 DATA 221,33,64,156,17,1,0,62,255,55,195,86,5";
    assert_eq!(after_code(headerless), (Outcome::Met, "@".into()));
}

#[test]
fn a_program_runs_whatever_its_header_gives_as_line() {
    let program = listing("10 PRINT \"@\"\n20 PRINT \"%\"").program;
    for (line, shown) in [(15, "%"), (21, "@%"), (16_383, "@%"), (16_384, "@%"), (32_767, "@%")] {
        let blocks = program_blocks(&Program { autostart: Some(line), ..program.clone() });
        assert_eq!(ending(&blocks), (Outcome::Met, shown.into()), "LINE {line}");
    }
}

#[test]
fn jumps_loops_and_calls_decide_the_order() {
    let read = |blocks: &[&[u8]]| TapeFile::read(&as_tzx(blocks), TapeFormat::Tzx).unwrap();
    let tone: &[u8] = &[0x12, 1, 0, 1, 0];
    assert_eq!(
        read(&[&[0x24, 3, 0], tone, &[0x25], &[0x23, 2, 0], tone, tone]).tape.order,
        [1, 1, 1, 5]
    );
    assert_eq!(
        read(&[&[0x26, 2, 0, 3, 0, 3, 0], tone, &[0x23, 3, 0], tone, &[0x27]]).tape.order,
        [3, 3, 1]
    );
    assert_eq!(
        read(&[tone, &[0x23, 0xFF, 0xFF]]).damage.unwrap().to_string(),
        "block 2, at offset 15: this jump makes an endless loop",
    );
    assert!(read(&[tone, &[0x23, 9, 0]]).damage.unwrap().to_string().contains("not there"));
}

#[test]
fn hardware_blocks_choose_the_machine_or_name_it() {
    let read =
        |entry: [u8; 3]| TapeFile::read(&as_tzx(&[&[0x33, 1], &entry]), TapeFormat::Tzx).unwrap();
    assert_eq!(
        [[0, 3, 1], [0, 1, 0], [0, 1, 3], [0, 0, 0], [0, 6, 0], [3, 0, 1]]
            .map(|it| read(it).tape.model()),
        [
            Some(Model::Spectrum128),
            Some(Model::Spectrum48),
            Some(Model::Spectrum128),
            None,
            Some(Model::Tc2048),
            Some(Model::Spectrum128)
        ]
    );
    for model in Model::ALL.into_iter().filter(|&model| model != Model::Plus3) {
        let file = super::tzx::write(
            [&[0xFF, 0xFF][..]],
            &Setup { model: Some(model), ..Setup::default() },
            None,
        );
        assert_eq!(TapeFile::read(&file, TapeFormat::Tzx).unwrap().tape.models[0], model);
    }
    assert!(read([0, 9, 1]).warnings[0].to_string().contains("SAM Coupé"));
}

#[test]
fn whole_blocks_before_the_damage_still_load() {
    let mut file = as_tap(
        &[blocks_of("10 PRINT \"first\": LOAD \"\" CODE"), code_blocks(40_000, &[0; 99])].concat(),
    );
    let last_block = file.len() - 103;
    file.truncate(file.len() - 9);
    let mut driver = load(&Setup::default(), &file);
    assert_eq!(driver.run_until_idle(500, &mut Probes::default()), Outcome::OutOfTape);
    assert!(driver.screen_text().contains("first"));
    assert!(
        driver
            .origin()
            .out_of_tape()
            .message
            .contains(&format!("block 4, at offset {last_block}: it is cut short")),
        "{}",
        driver.origin().out_of_tape()
    );
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_program_survives_both_formats(bytes: Vec<u8>, variables: Vec<u8>, name: [u8; 10], autostart in prop::option::of(0..9999_u16)) {
        let program = Program { bytes, variables, autostart, name: Some(name.into()) };
        let blocks = program_blocks(&program);
        for file in [as_tap(&blocks), tzx::write(blocks.iter().map(Vec::as_slice), &Setup::default(), None)] {
            let read = TapeFile::read(&file, TapeFormat::of(&file).unwrap()).unwrap();
            prop_assert_eq!(programs(&read.tape).collect::<Vec<_>>(), std::slice::from_ref(&program));
        }
    }

    #[test]
    fn any_blocks_are_read_and_played_or_refused_with_their_place(
        blocks in prop::collection::vec((0x10..0x36_u8, prop::collection::vec(prop_oneof![3 => 0..3_u8, 1 => any::<u8>()], 0..24)), 1..5),
    ) {
        let tags = [b"PULS", b"DATA", b"PAUS", b"STOP"];
        let pzx = blocks.iter().flat_map(|(id, body)| [&tags[usize::from(id % 4)][..], &counted(4, body)].concat());
        let body: Vec<u8> = blocks.iter().flat_map(|(id, body)| [&[*id], &body[..]].concat()).collect();
        let files = [(as_tzx(&[&body]), TapeFormat::Tzx), (b"PZXT\x02\0\0\0\x01\0".iter().copied().chain(pzx).collect(), TapeFormat::Pzx), (body, TapeFormat::Tap)];
        for (file, format) in files {
            match TapeFile::read(&file, format) {
                Ok(read) => {
                    let mut driver = load(&Setup::default(), b"10 LOAD \"\"");
                    driver.apply(&crate::driver::Input::InsertTape(read.tape.into())).unwrap();
                    prop_assert_eq!(driver.run_frames(4, &mut Probes::default()), Outcome::Met);
                }
                Err(message) => prop_assert!(message.to_string().contains("at offset"), "{}", message),
            }
        }
    }
}
