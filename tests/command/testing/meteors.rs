use std::fs;

use super::scripts::follow_guide;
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
    folder.write("meteors.zxt", format!("machine 128\n{}", folder.text("meteors.zxt")));
    folder.typein("test").gives(0, &[]);
    folder.typein("fmt --check meteors.bas graphics.bas").gives(0, &[]);
    folder.typein("check --pedantic --strict meteors.bas").gives(0, &[]);
    Folder::with(&[]).typein("--headless --game meteors").gives(0, &["SPACE start"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs bash")]
fn the_guide_works_as_written_in_an_empty_folder() {
    let folder = Folder::with(&[]);
    for name in ["title.png", "scroll.bin"] {
        folder.write(name, fs::read(in_repository("programs/meteors").join(name)).unwrap());
    }
    follow_guide("docs/first-game.md", &folder);
    folder.typein("test").gives(0, &["2 passed"]);
    folder.typein("info meteors.tap").gives(0, &["6 blocks"]);
    folder.write("meteors.bas", folder.text("meteors.bas").replace("<>66", "<>67"));
    folder.typein("test").gives(1, &["FAIL  a rock above"]);
}

#[test]
#[ignore = "needs pasmo"]
fn its_machine_code_is_what_its_source_assembles_to() {
    copy().shell("pasmo scroll.asm again.bin again.sym && cmp scroll.bin again.bin && diff scroll.sym again.sym").gives(0, &[]);
}
