//! `typein run --headless`: the rules for stopping, and the files that it writes.

use std::fs;

use crate::common::{Folder, in_repository, pitch};

#[test]
fn every_screen_of_the_3d_game_is_matched_for_both_starters() {
    let folder = Folder::with(&[]);
    let reference =
        |name: &str| fs::read(in_repository(&format!("programs/screens/{name}.scr"))).unwrap();
    let screen = |options: String| {
        folder.typein(&format!("--headless --screenshot s.scr {options}")).gives(0, &[]);
        folder.read("s.scr")
    };
    assert!(screen("--frames 400".into()) == reference("title"));
    let full: String = "132"
        .chars()
        .flat_map(|plane| "qweasdzxc".chars().flat_map(move |cell| [plane, cell]))
        .collect();
    for starter in ["left", "right"] {
        let seed = (0..1000)
            .step_by(200)
            .find(|seed| screen(format!("--seed {seed}")) == reference(&format!("board.{starter}")))
            .unwrap();
        let games = [
            ("moves", "1q2s3c1q2a"),
            ("centre-first", "2s"),
            ("traps", "9q1b7w"),
            ("full", &full),
            ("moves-stock-rom", "1q2s3c1q2a --rom-fix none"),
        ];
        for (name, keys) in games {
            assert!(
                screen(format!("--seed {seed} --keys {keys}"))
                    == reference(&format!("{name}.{starter}")),
                "{name}.{starter}"
            );
        }
        let again = screen(format!("--seed {seed} --keys 1q2s{{ENTER}}"));
        assert!(again == reference("board.left") || again == reference("board.right"));
    }
}

#[test]
fn a_whole_game_is_clean_under_the_cross_check() {
    Folder::with(&[])
        .typein("--headless --cross-check --keys 1q2s3c1q2a{ENTER}")
        .gives(0, &["instructions compared", "PLAYER'S TURN"]);
}

#[test]
fn the_rules_for_stopping() {
    let folder = Folder::with(&[
        ("stop.bas", "10 PRINT \"hi\": STOP"),
        ("loop.bas", "10 PRINT AT 0,0;PEEK 23672: GO TO 10"),
        ("poll.bas", "10 IF INKEY$=\"\" THEN GO TO 10"),
        ("fail.bas", "10 LET a$=\"x\": DIM b(2): PRINT a$;b(3)"),
    ]);
    let cases = [
        ("stop.bas", 0, "9 STOP"),
        ("stop.bas --until hi", 0, "hi"),
        ("stop.bas --until bye", 3, "never showed \"bye\""),
        ("stop.bas --frames 40000", 0, "9 STOP"),
        ("loop.bas --timeout 1", 3, "timeout"),
        ("loop.bas --until 77", 0, "77"),
        ("loop.bas --frames 9 --until x", 3, "never showed"),
        ("poll.bas", 0, ""),
        ("poll.bas --until x --timeout 5", 3, "timeout"),
        ("fail.bas --keys r --frames 99", 1, "b has DIM b(2)"),
        ("fail.bas", 1, "fail.bas:1:26"),
        ("stop.bas --keys {NOPE}", 2, "no key is called"),
    ];
    for (arguments, status, text) in cases {
        let ran = folder.typein(&format!("--headless {arguments}")).gives(status, &[text]);
        assert_eq!(ran.out.lines().count(), if status == 2 { 0 } else { 24 });
    }
}

#[test]
fn the_seed_is_seed_and_frames_at_the_first_statement() {
    let folder = Folder::with(&[("a.bas", "10 PRINT PEEK 23672;\" \";PEEK 23670+256*PEEK 23671")]);
    assert_eq!(folder.typein("run a.bas --headless --seed 300").lines()[0], "44 300");
}

#[test]
fn the_wav_is_16_bit_and_in_tune() {
    let folder = Folder::with(&[("a.bas", "10 BEEP 1,0")]);
    folder.typein("--headless a.bas --wav a.wav").gives(0, &[]);
    let mut wav = hound::WavReader::open(folder.path("a.wav")).unwrap();
    let samples: Vec<f32> = wav.samples::<i16>().map(|sample| sample.unwrap().into()).collect();
    assert_eq!(wav.spec().bits_per_sample, 16);
    assert!((pitch(&samples, wav.spec().sample_rate.into()) / 261.6 - 1.0).abs() < 0.005);
}

#[test]
fn the_gif_is_small_and_keeps_time() {
    let folder = Folder::with(&[("a.bas", "10 FOR i=1 TO 5: PRINT i: PAUSE 50: NEXT i: PAUSE 0")]);
    folder.typein("--headless a.bas --frames 3000 --gif a.gif").gives(0, &[]);
    let file = folder.read("a.gif");
    let delays: Vec<u16> = gif::Decoder::new(&file[..])
        .unwrap()
        .into_iter()
        .map(|frame| frame.unwrap().delay)
        .collect();
    assert_eq!(delays.iter().sum::<u16>(), 5990);
    assert!(
        file.len() < 2000 && delays.len() < 12 && delays.iter().all(|&delay| delay >= 2),
        "{delays:?}"
    );
}

#[test]
fn text_outputs() {
    let folder =
        Folder::with(&[("a.bas", "10 FOR i=1 TO 30: PRINT i: NEXT i\n20 LPRINT \"paper\"")]);
    let ran = folder
        .typein("--headless a.bas --transcript t --printer p --screenshot s.txt --trace --profile");
    let ran = ran.gives(
        0,
        &["10:2 PRINT i\n10:3 NEXT i\n    i = 2\n10:2", "20:1 LPRINT \"paper\"", "count\n   10 "],
    );
    assert_eq!(
        (folder.text("t").lines().count(), folder.text("p"), folder.text("s.txt")),
        (30, "paper\n".into(), ran.out)
    );
}

#[test]
fn save_appends_and_without_tape_out_loses_nothing() {
    let folder = Folder::with(&[(
        "a.bas",
        "10 SAVE \"me\" LINE 20: VERIFY \"me\": STOP\n20 PRINT \"back\"",
    )]);
    for name in ["a-saved.tap", "a-saved-2.tap"] {
        folder.typein("--headless a.bas").gives(0, &["9 STOP", name]);
        folder.typein(&format!("--headless {name}")).gives(0, &["back"]);
    }
    folder.typein("--headless a.bas --tape-out a-saved.tap --no-fast-load").gives(0, &["9 STOP"]);
    assert_eq!(folder.read("a-saved.tap"), folder.read("a-saved-2.tap").repeat(2));
    folder.typein("--headless a.bas --tape-out a.bas").gives(2, &["it is the file to run"]);
}

#[test]
fn only_szx_holds_the_correction_and_the_others_say_so() {
    let folder = Folder::with(&[]);
    folder.typein("--headless --keys 1q2s --screenshot whole.scr").gives(0, &[]);
    for (format, option) in
        [("szx", ""), ("z80", " --rom-fix screen"), ("sna", " --rom-fix screen")]
    {
        let saved = folder
            .typein(&format!("--headless --keys 1q --save g.{format}"))
            .gives(0, &[option.trim()]);
        assert_eq!(saved.err.contains("cannot hold"), format != "szx");
        folder
            .typein(&format!("--headless g.{format} --keys 2s --screenshot s.scr{option}"))
            .gives(0, &[]);
        assert!(folder.read("s.scr") == folder.read("whole.scr"), "{format}");
    }
    folder.typein("--headless whole.scr").gives(0, &["PLAYER'S TURN", "when ready."]);
}

#[test]
#[ignore = "needs libspectrum's tools"]
fn libspectrum_reads_what_we_write_and_we_read_its_copy() {
    let folder = Folder::with(&[("a.bas", "10 LET a=42: PAUSE 0: PRINT a;INKEY$")]);
    for machine in ["48", "128"] {
        let pairs = [("szx", "z80"), ("z80", "sna"), ("z80", "szx"), ("sna", "sna")];
        // libspectrum takes a 128K SNA for a Pentagon's, and says so in any other format.
        for (ours, theirs) in pairs.into_iter().chain((machine == "48").then_some(("sna", "szx"))) {
            let script = format!(
                "typein --headless a.bas --machine {machine} --save a.{ours} && snapconv a.{ours} b.{theirs} && typein --headless b.{theirs} --keys k"
            );
            folder.shell(&script).gives(0, &["42k"]);
        }
    }
    folder.shell("typein convert a.bas a.tzx && tapeconv a.tzx b.tap && listbasic b.tap && typein --headless b.tap --keys k").gives(0, &["10 LET a=42", "42k"]);
}

#[test]
fn completions_and_the_man_page_know_the_options() {
    Folder::with(&[]).typein("completions bash").gives(0, &["--rom-fix", "--junit"]);
    Folder::with(&[]).typein("man").gives(0, &[".TH typein", "rom\\-fix", "junit"]);
}

#[test]
fn pokes_wait_for_the_program_to_load() {
    let folder = Folder::with(&[
        (
            "make.bas",
            "10 POKE 40000,1: POKE 40001,1: SAVE \"p\" LINE 20: SAVE \"c\" CODE 40000,2: STOP\n\
            20 LOAD \"\" CODE: PRINT \"got \";PEEK 40000;PEEK 40001",
        ),
        ("a.pok", "NOne\nZ 8 40001 8 0\nNLives\nZ 8 40000 256 0\nY"),
        ("bad.pok", "NOne\nZ 8 40001"),
    ]);
    folder.typein("--headless make.bas --tape-out a.tap").gives(0, &[]);
    for options in ["", "--machine 128", "--no-fast-load"] {
        let command = format!("--headless a.tap --poke 40000,7 --poke a.pok {options}");
        folder.typein(command.trim()).gives(0, &["got 78", "\"Lives\" is left out"]);
    }
    folder.typein("--headless a.tap --poke bad.pok").gives(2, &["bad.pok:2"]);
    folder.typein("--headless a.tap --poke 100,1").gives(2, &["from 16384"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs bash")]
fn a_plain_machine_ignores_the_settings_and_keeps_nothing() {
    let folder = Folder::with(&[]);
    folder.shell(
        "mkdir -p config/typein; echo '{\"machine\": \"128\"}' >config/typein/settings.json",
    );
    folder.typein("--headless --prompt").gives(0, &["1982"]);
    folder.typein("--headless --prompt --machine 128").gives(0, &["Tape Loader"]);
    folder.typein("--headless --prompt --keys 1p1{ENTER}").gives(0, &["PRINT 1"]);
    assert_eq!(folder.names(), ["config"]);
}
