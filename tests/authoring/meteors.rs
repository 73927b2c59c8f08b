use std::fs;

use crate::common::{Folder, in_repository};

fn copy() -> Folder {
    let folder = Folder::with(&[]);
    folder
        .shell(&format!("cp -r '{}'/. .", in_repository("programs/meteors").display()))
        .gives(0, &[]);
    folder
}

#[test]
#[cfg_attr(windows, ignore = "needs bash")]
fn its_tests_fail_when_it_is_broken() {
    let (folder, listing) = (copy(), copy().text("meteors.bas"));
    for (sound, broken, test) in [
        ("ahead=66", "0", "a rock that falls"),
        ("lives=lives-1", "lives=lives-0", "a rock that falls"),
        ("score+10", "score+20", "a crystal scores"),
        ("INK 5;", "INK 3;", "the sky has"),
        ("INK 4;", "INK 6;", "the sky has"),
    ] {
        folder.write("meteors.bas", listing.replace(sound, broken));
        folder.run(&["test", "--filter", test]).gives(1, &[&format!("FAIL  {test}")]);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs bash")]
fn it_passes_on_the_128k_and_is_built_in() {
    let folder = copy();
    folder.write(
        "meteors.zxt",
        format!("machine 128\n{}", crate::at_128k_pitch(&folder.text("meteors.zxt"))),
    );
    folder.typein("test").gives(0, &[]);
    Folder::with(&[]).typein("--headless --game meteors").gives(0, &["SPACE start"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs bash")]
fn the_guide_quotes_it_and_its_commands_work() {
    let (folder, guide) =
        (copy(), fs::read_to_string(in_repository("docs/first-game.md")).unwrap());
    let files = folder.text("meteors.bas") + &folder.text("meteors.zxt");
    for (kind, body) in guide.split("```").skip(1).step_by(2).filter_map(|it| it.split_once('\n')) {
        if kind == "sh" {
            folder.shell(&format!("set -e\n{body}")).gives(0, &[]);
        } else {
            body.lines().for_each(|line| assert!(files.contains(line), "{line}"));
        }
    }
    assert!(folder.names().contains(&"meteors.tap".into()));
}

#[test]
#[ignore = "needs pasmo"]
fn its_machine_code_is_what_its_source_assembles_to() {
    copy().shell("pasmo scroll.asm again.bin && cmp scroll.bin again.bin").gives(0, &[]);
}
