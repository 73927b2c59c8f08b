//! Other people's listings, tapes and test programs, which are kept outside the project.
//!
//! `TYPEIN_PUBLIC` names a folder that has each file of `public_files.tsv` as `OWNER/REPOSITORY/PATH`.
//! The kinds in that table are model-labelled.

use crate::common::Folder;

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

#[test]
#[ignore = "needs other people's files in TYPEIN_PUBLIC"]
fn public_files_that_are_listings_load_or_have_lines_that_the_rom_refuses() {
    let folder = Folder::with(&[]);
    let mut counts = [0, 0];
    // Some are for the +3.
    folder.run(&["roms", "add", &std::env::var("TYPEIN_ROMS").expect("TYPEIN_ROMS")]).gives(0, &[]);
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
        let force: &[_] = if ran.status == 0 { &[] } else { &["--force"] };
        folder.run(&[&["convert", &path, "a.tap"], force].concat()).gives(0, &[]);
    }
    println!("{} load, and {} need --force", counts[0], counts[1]);
    assert!(counts[0] >= 96, "only {} load without --force", counts[0]);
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
            folder
                .run(&["convert", &path, "a.bas", "--overwrite", "--program", &number])
                .gives(0, &[]);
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
fn public_files_floatspy_finds_a_48ks_floating_bus() {
    let (_, path) = public_files().into_iter().find(|it| it.1.ends_with("/floatspy.tap")).unwrap();
    let options = ["--headless", &path, "--keys", "t", "--until", "OK  for ULA 48K"];
    Folder::with(&[]).run(&options).gives(0, &[]);
}
