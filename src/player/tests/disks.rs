//! What is saved on a disk is there the next time, and the disk's own image is never written.

use crate::driver::Target;
use crate::formats::convert::{Conversion, OutputFormat};
use crate::formats::{self, Opened};
use crate::machine::disk::DiskFormat;
use crate::player::{Command, DiskLight, FileUse, Host, HostKey, Options, Topic, disks};
use crate::test_support::hosting::{TestHost, TestWindow, tap};

/// It shows its score, and `s` adds one and saves it, and `l` loads it.
const GAME: &str = r#"10 DIM s(1)
20 INPUT "score ";(s(1));" ";LINE a$
30 IF a$="l" THEN LOAD "score" DATA s()
40 IF a$="s" THEN LET s(1)=s(1)+1: SAVE "score" DATA s()
50 GO TO 20"#;

fn with_disk(host: TestHost) -> TestWindow {
    crate::files::roms::found();
    let path = host.folder.path().join("game.dsk");
    if !path.exists() {
        let format = OutputFormat::of_name(&path).unwrap();
        let conversion = Conversion { format, stem: "game".into(), ..Conversion::default() };
        let listing = Opened::of_bytes("game.bas", GAME.as_bytes()).unwrap();
        host.write("game.dsk", conversion.convert(listing).unwrap().bytes);
    }
    let options = Options { target: Some(Target::File(path)), ..Options::default() };
    let mut window = TestWindow::new(host, options);
    window.wait(600);
    window
}

impl TestWindow {
    fn answer(&mut self, letter: &str) -> String {
        self.type_text(&format!("{letter}\r"));
        self.wait(400)
    }

    fn copies(&self) -> usize {
        disks::all_copies(self.host.storage()).len()
    }

    fn has_saved_score(&self) -> bool {
        formats::disk::files(self.player.driver().disk().unwrap()).len() > 1
    }
}

#[test]
#[ignore = "needs the +3's ROMs in TYPEIN_ROMS"]
fn a_saved_game_outlasts_a_kill_and_a_refusal_of_it() {
    let mut window = with_disk(TestHost::default());
    let image = window.host.folder.path().join("game.dsk");
    let original = std::fs::read(&image).unwrap();
    assert!(window.player.scene().offer.is_none());
    window.answer("s");
    assert!(window.answer("s").contains("score 2"));
    assert_eq!(window.copies(), 1);

    let mut window = with_disk(window.host);
    window.run(Command::AcceptOffer);
    window.wait(600);
    assert!(window.answer("l").contains("score 2"));
    window.answer("s");
    assert_eq!(window.copies(), 1);

    let mut window = with_disk(window.host);
    window.run(Command::DeclineOffer);
    assert!(window.answer("s").contains("score 1"));
    assert_eq!(window.copies(), 2);
    window.run(Command::Show(Topic::ChangedDisks));
    window.press(&[HostKey::Down, HostKey::Enter]);
    assert!(window.answer("l").contains("score 3"));
    window.run(Command::UseFile(FileUse::SaveDisk, image.clone()));
    assert!(std::fs::read(image).unwrap() == original);
}

#[test]
#[ignore = "needs the +3's ROMs in TYPEIN_ROMS"]
fn going_back_brings_the_old_disk_back_and_loses_no_save() {
    for ways_back in [vec![Command::QuickLoad], vec![Command::StepBack; 2]] {
        let mut window = with_disk(TestHost::default());
        window.wait(400);
        window.run(Command::QuickSave);
        window.answer("s");
        assert!(window.has_saved_score());
        ways_back.into_iter().for_each(|command| window.run(command));
        assert!(!window.has_saved_score());
        window.answer("s");
        assert_eq!(window.copies(), 2);
    }
}

#[test]
#[ignore = "needs the +3's ROMs in TYPEIN_ROMS"]
fn the_menu_works_the_drive_and_a_reset_leaves_the_disk_in() {
    let mut window = with_disk(TestHost::default());
    let choose = |window: &mut TestWindow, label| {
        window.run(Command::Menu(3));
        window.choose(label);
    };
    choose(&mut window, "Write-protect");
    assert!(window.answer("s").contains("rotected") && window.copies() == 0);
    window.run(Command::Reset);
    assert!(window.player.driver().drive().is_some_and(|it| it.disk.is_some() && it.is_protected));
    choose(&mut window, "Turn over");
    assert!(window.player.driver().drive().unwrap().is_turned_over);
    choose(&mut window, "Eject");
    assert!(window.player.scene().disk.is_none());

    window.open("a.bas", "# machine: +3\n10 PAUSE 0: SAVE \"a:mine\"");
    choose(&mut window, "New disk");
    window.after(&tap(' '), 1);
    let light = |_| {
        window.wait(1);
        window.player.scene().disk
    };
    let lights: Vec<_> = (0..600).map(light).collect();
    assert!(
        lights.contains(&Some(DiskLight::Busy)) && lights.last() == Some(&Some(DiskLight::Idle))
    );
    let copy = std::fs::read(&disks::all_copies(window.host.storage())[0].path).unwrap();
    let (disk, _) = formats::disk::read(&copy, DiskFormat::Dsk).unwrap();
    assert_eq!(formats::disk::files(&disk).len(), 1);
}
