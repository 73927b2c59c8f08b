//! Other people's programs that test the processor and the ULA. `TYPEIN_HARDWARE` names their folder.

use crate::common::Folder;

fn with_program(name: &str) -> Folder {
    let source = std::env::var("TYPEIN_HARDWARE").expect("TYPEIN_HARDWARE names the folder");
    let folder = Folder::with(&[]);
    folder.write(name, std::fs::read(format!("{source}/{name}")).expect(name));
    folder
}

#[test]
#[ignore = "needs z80test in TYPEIN_HARDWARE"]
fn z80test_passes() {
    for name in ["z80full.tap", "z80ccf.tap", "z80memptr.tap"] {
        with_program(name).run(&[name, "--headless"]).gives(0, &["all tests passed"]);
    }
}

#[test]
#[ignore = "needs the timing tests in TYPEIN_HARDWARE"]
fn the_48k_timing_tests_pass() {
    let name = "timing_tests_48k_v1.0.z80";
    for (option, column) in [("", "Early"), (" --late", "Late")] {
        let run = |end| with_program(name).typein(&format!("{name} --headless{end}{option}"));
        run("").gives(0, &[column]);
        run(" --keys {ENTER}").gives(0, &["All Tests Complete 100% Pass"]);
    }
}

#[test]
#[ignore = "needs fusetest in TYPEIN_HARDWARE, and Amstrad's ROMs in TYPEIN_ROMS"]
fn fusetest_passes_on_each_model_that_it_knows() {
    let folder = with_program("fusetest.tap");
    // fusetest falls from the Pentagon's entry into the TS 2068's, so that is given its number.
    let mut tape = folder.read("fusetest.tap");
    let number = 1 + tape.windows(5).position(|it| it == [0x3E, 4, 0x21, 0x42, 0xA8]).unwrap();
    for at in [number, tape.len() - 1] {
        tape[at] ^= 4 ^ 3;
    }
    folder.write("pentagon.tap", &tape);
    folder.run(&["roms", "add", &std::env::var("TYPEIN_ROMS").expect("TYPEIN_ROMS")]).gives(0, &[]);
    for (machine, passes) in
        [("48", 10), ("128", 12), ("+2", 12), ("+2a", 9), ("+3", 9), ("pentagon", 9)]
    {
        let tape = if machine == "pentagon" { machine } else { "fusetest" };
        let out = folder.typein(&format!("{tape}.tap --headless --machine {machine}")).out;
        assert!(out.matches("passed").count() == passes && !out.contains("failed"), "{out}");
    }
}

#[test]
#[ignore = "needs z80bltst in TYPEIN_HARDWARE"]
fn z80bltst_finds_each_flag_that_it_expects() {
    let folder = with_program("z80bltst.tap");
    let out = folder.typein("z80bltst.tap --headless --joystick --frames 2000").out;
    let pairs: Vec<_> = out.split_whitespace().filter_map(|word| word.split_once('=')).collect();
    assert!(pairs.len() == 60 && pairs.iter().all(|(expected, found)| expected == found), "{out}");
}
