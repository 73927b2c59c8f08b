//! Other people's listings, tapes and test programs, which are kept outside the project.
//!
//! `TYPEIN_PUBLIC` names a folder that has each file of `public_files.tsv` as `OWNER/REPOSITORY/PATH`.
//! The kinds in that table are model-labelled.

use crate::common::{Folder, Ran};

fn public_folder() -> String {
    std::env::var("TYPEIN_PUBLIC").expect("TYPEIN_PUBLIC names the folder")
}

/// The kind and the path of each file.
fn public_files() -> Vec<(String, String)> {
    let root = public_folder();
    let table = include_str!("../../public_files.tsv");
    let rows = table.lines().skip(1).map(|row| row.split('\t').collect::<Vec<_>>());
    rows.map(|row| (row[0].into(), format!("{root}/{}/{}", row[1], row[2]))).collect()
}

fn path_of(name: &str) -> String {
    public_files()
        .into_iter()
        .map(|(_, path)| path)
        .find(|path| path.ends_with(&format!("/{name}")))
        .unwrap()
}

fn run(folder: &Folder, name: &str, options: &[&str]) -> Ran {
    folder.run(&[&["--headless", &path_of(name)], options].concat())
}

#[test]
#[ignore = "needs other people's files in TYPEIN_PUBLIC"]
fn public_files_that_are_listings_load_or_have_lines_that_the_rom_refuses() {
    let (folder, mut counts) = (Folder::with(&[]), [0, 0]);
    for (kind, path) in public_files().into_iter().filter(|(kind, _)| kind != "media") {
        let ran = folder.run(&["check", &path]);
        if kind != "listing" {
            ran.gives(2, &[]);
            continue;
        }
        counts[usize::from(ran.status != 0)] += 1;
        let mut errors = ran.err.lines().filter(|line| line.starts_with("error"));
        assert!(
            errors.all(|it| it.contains("the ROM refuses") || it.contains("up to 9999")),
            "{}",
            ran.err
        );
        folder.run(&["convert", "--force", &path, "a.tap"]).gives(0, &[]);
    }
    println!("{} load, and {} need --force", counts[0], counts[1]);
}

#[test]
#[ignore = "needs other people's files in TYPEIN_PUBLIC"]
fn public_files_keep_their_programs_through_text() {
    let (folder, mut count) = (Folder::with(&[]), 0);
    for (_, path) in public_files().into_iter().filter(|(kind, _)| kind == "media") {
        for number in (1..).map(|number: u32| number.to_string()) {
            if folder
                .run(&["convert", &path, "direct.tap", "--program", &number, "--name", "x"])
                .status
                != 0
            {
                break;
            }
            folder.run(&["convert", &path, "a.bas", "--program", &number]).gives(0, &[]);
            folder.typein("convert a.bas through.tap --name x").gives(0, &[]);
            let [direct, through] = ["direct.tap", "through.tap"].map(|tape| folder.read(tape));
            // What calls left in the parameters of a DEF FN is not written.
            let listed = |tape: &str| folder.run(&["convert", tape, "-"]).out;
            let differs_only_there = folder.text("a.bas").contains("DEF FN")
                && direct.len() == through.len()
                && listed("direct.tap") == listed("through.tap");
            assert!(direct == through || differs_only_there, "{path}, program {number}");
            count += 1;
        }
    }
    println!("{count} programs");
    assert!(count > 30);
}

#[test]
#[ignore = "needs other people's files in TYPEIN_PUBLIC"]
fn public_files_that_test_hardware_pass() {
    let folder = Folder::with(&[]);
    for name in ["z80full.tap", "z80ccf.tap", "z80memptr.tap"] {
        run(&folder, name, &[]).gives(0, &["all tests passed"]);
    }
    run(&folder, "timing_tests_48k_v1.0.z80", &["--keys", "{ENTER}"])
        .gives(0, &["All Tests Complete 100% Pass"]);
    // fusetest falls from the Pentagon's entry into the TS 2068's, so that is given its number.
    let mut tape = std::fs::read(path_of("fusetest.tap")).unwrap();
    folder.write("fusetest.tap", &tape);
    let number = 1 + tape.windows(5).position(|it| it == [0x3E, 4, 0x21, 0x42, 0xA8]).unwrap();
    for at in [number, tape.len() - 1] {
        tape[at] ^= 4 ^ 3;
    }
    folder.write("pentagon.tap", &tape);
    let roms = format!("{}/speccytools/fuse/roms", public_folder());
    folder.run(&["roms", "add", &roms]).gives(0, &[]);
    for (machine, passes) in
        [("48", 10), ("128", 12), ("+2", 12), ("+2a", 9), ("+3", 9), ("pentagon", 9)]
    {
        let tape = if machine == "pentagon" { machine } else { "fusetest" };
        let out = folder.typein(&format!("{tape}.tap --headless --machine {machine}")).out;
        assert!(out.matches("passed").count() == passes && !out.contains("failed"), "{out}");
    }
    run(&folder, "floatspy.tap", &["--keys", "t", "--until", "OK  for ULA 48K"]).gives(0, &[]);

    let blocks = run(&folder, "z80bltst.tap", &["--joystick", "--frames", "2000"]).out;
    let pairs: Vec<_> = blocks.split_whitespace().filter_map(|word| word.split_once('=')).collect();
    assert!(
        pairs.len() == 60 && pairs.iter().all(|(expected, found)| expected == found),
        "{blocks}"
    );
}
