//! What a program prints, as text.

use crate::driver::{Input, Outcome, Printout, Probes, parse_keys};
use crate::machine::Model;
use crate::setup::Setup;
use crate::test_support::{BUILT_IN_MODELS, finish, load, start};

fn printed(model: Model, program: &str, keys: &str) -> (String, String) {
    let mut driver = load(&Setup { model: Some(model), ..Setup::default() }, program.as_bytes());
    let mut probes = Probes { printout: Some(Printout::default()), ..Probes::default() };
    driver.apply(&Input::Keys(parse_keys(keys).unwrap())).unwrap();
    assert_eq!(driver.run_until_idle(30_000, &mut probes), Outcome::Met);
    let mut printout = probes.printout.unwrap();
    printout.finish();
    (printout.screen.text, printout.printer.text)
}

#[test]
fn the_transcript_has_what_scrolled_off_and_none_of_the_roms_chatter() {
    let long = "a line that is longer than the screen is wide";
    let expected: String = (1..=50).map(|number| format!("{number} {long}\n")).collect();
    assert_eq!(
        printed(Model::Spectrum48, &format!("10 FOR i=1 TO 50: PRINT i;\" {long}\": NEXT i"), "").0,
        expected
    );
    let program =
        "10 INPUT \"n?\";n: PRINT n,INK 2;CHR$ 245,3'AT 9,2;\"a\";TAB 5;\"b\";AT 3,0;\"c\"";
    assert_eq!(
        printed(Model::Spectrum48, program, "5{ENTER}").0,
        "n?\n5               PRINT\n3\n  a  b\nc\n"
    );
}

#[test]
fn lprint_and_llist_reach_the_printer_on_both_machines() {
    for model in [Model::Spectrum48, Model::Spectrum128] {
        assert_eq!(
            printed(model, "10 LPRINT \"hi\": LLIST", ""),
            (String::new(), "hi\n  10 LPRINT \"hi\": LLIST\n".into()),
            "{model}"
        );
    }
}

#[test]
fn screen_text_knows_fonts_blocks_udgs_and_inverse() {
    let program =
        "10 POKE USR \"b\",255: PRINT \"£©^▚Ⓑ\";INVERSE 1;\"x y\": PLOT 66,172: PLOT 68,170
20 FOR i=0 TO 7: POKE 40000+8*65+i,i: NEXT i: POKE 23606,64: POKE 23607,156: PRINT \"A\": PAUSE 0";
    assert_eq!(finish(&mut start(program), ""), ["£©↑▚Ⓑx y▒", "A"]);
}

#[test]
fn the_printer_keeps_long_lines_whole_and_takes_no_pictures() {
    let long = "The quick brown fox jumps over the lazy dog. ".repeat(3) + "End";
    let exact = "x".repeat(160);
    let program = format!(
        "10 CIRCLE 99,99,50: COPY: LPRINT \"{long}\"'\"{exact}\"'\"a\";TAB 5;\"b\";TAB 2;\"c\": COPY"
    );
    for model in BUILT_IN_MODELS {
        assert_eq!(
            printed(model, &program, "").1,
            format!("{long}\n{exact}\na    b\n  c\n"),
            "{model}"
        );
    }
}

#[test]
fn the_printer_neither_starts_the_tape_nor_waits_for_it() {
    let mut driver =
        start("10 SAVE \"x\" CODE 0,1: CIRCLE 99,99,50: LPRINT 1: COPY: CLS: VERIFY \"x\" CODE");
    assert_eq!(finish(&mut driver, "").last().unwrap(), "0 OK, 10:6");
}
