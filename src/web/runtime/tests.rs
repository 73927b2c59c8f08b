//! The runtime, asked what the page's scripts ask it.

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::{Value, json};

use super::{Runtime, link, listings};
use crate::debugger::Forward;
use crate::driver::{GAMES, Target};
use crate::formats::convert::OutputFormat;
use crate::formats::snapshot::SnapshotFormat;
use crate::player::{Event, HostKey, Options, Spot};
use crate::test_support::hosting::{TestHost, TestWindow};
use crate::test_support::{BUILT_IN_MODELS, finish, start_on};
use crate::testing::{Finished, Suite};
use crate::web::PageProject;

fn listing(text: &str) -> PageProject {
    let texts = [("a.bas".into(), text.into())].into();
    PageProject { name: "a.bas".into(), texts, ..PageProject::default() }
}

fn game(name: &str) -> PageProject {
    let mut game = GAMES.iter().find(|game| game.name == name).unwrap();
    PageProject::gather(game.listing().0, game.listing().1.as_bytes(), &mut game).unwrap()
}

fn tape(listing: &PageProject) -> PageProject {
    let bytes =
        BASE64_STANDARD.encode(listings::tape_of(listing, OutputFormat::Tap).unwrap().bytes);
    listings::gather([("a.tap".into(), bytes)].into()).unwrap().0
}

impl Runtime {
    fn running(project: &PageProject) -> Self {
        let mut runtime = Self::new(|| 0.0);
        runtime.start(project.clone(), "id", Some(0)).unwrap();
        runtime
    }

    fn ask(&mut self, request: Value) -> Value {
        let reply = self.answer(request.to_string().as_bytes());
        let mut reply: Value = serde_json::from_str(&reply).unwrap();
        assert_eq!(reply["error"], Value::Null);
        reply["value"].take()
    }

    fn show_picture(&mut self, hertz: u32, inputs: Value) -> Value {
        let elapsed = 1000.0 / f64::from(hertz);
        self.ask(json!({ "advance": { "elapsed": elapsed, "inputs": inputs, "stretch": 1 } }))
    }

    fn screen_after(&mut self, frames: u32) -> String {
        self.ask(json!({ "runFrames": { "frames": frames } }));
        self.player.driver().screen_text().to_string()
    }

    fn state(&mut self) -> Value {
        self.shown = None;
        self.show_picture(60, json!([]))["state"].take()
    }
}

#[test]
fn a_touch_of_the_joystick_between_two_frames_is_seen() {
    let program = "# joystick: kempston\n10 IF IN 31=0 THEN GO TO 10\n20 PRINT \"moved\"";
    let mut runtime = Runtime::running(&listing(program));
    runtime.screen_after(30);
    runtime.show_picture(144, json!([{ "keyDown": { "code": "KeyZ", "key": "z" } }]));
    runtime.show_picture(144, json!([{ "keyUp": { "code": "KeyZ" } }]));
    (0..20).for_each(|_| _ = runtime.show_picture(144, json!([])));
    assert!(runtime.screen_after(0).starts_with("moved"));
}

#[test]
fn a_key_is_let_go_by_its_place_though_shift_has_changed_its_meaning() {
    let program =
        "10 IF INKEY$<>\":\" THEN GO TO 10\n20 IF INKEY$<>\"\" THEN GO TO 20\n30 PRINT \"up\"";
    let mut runtime = Runtime::running(&listing(program));
    let down = |key| json!([{ "keyDown": { "code": "Semicolon", "key": key } }]);
    for inputs in [down(":"), down(";"), json!([{ "keyUp": { "code": "Semicolon" } }])] {
        assert!(!runtime.screen_after(0).starts_with("up"));
        runtime.show_picture(50, inputs);
        (0..20).for_each(|_| _ = runtime.show_picture(50, json!([])));
    }
    assert!(runtime.screen_after(0).starts_with("up"));
}

#[test]
fn places_are_counted_as_javascript_counts_them() {
    let text = "# 😀\n10 print \"£\";12: rem hi\n20 PRNT 1";
    let request = json!({ "examine": { "project": listing(text), "file": "a.bas" } });
    let reply = Runtime::new(|| 0.0).ask(request);
    let units: Vec<_> = text.encode_utf16().collect();
    let part = |start: &Value, end: &Value| {
        let [start, end] = [start, end].map(|it| it.as_u64().unwrap() as usize);
        String::from_utf16(&units[start..end]).unwrap()
    };
    let colours = reply["colours"].as_array().unwrap().iter();
    let colours = colours.map(|it| format!("{}={}", it[2].as_str().unwrap(), part(&it[0], &it[1])));
    assert_eq!(
        colours.collect::<Vec<_>>().join(" "),
        "comment=# 😀 line=10 keyword=print string=\"£\" number=12 keyword=rem comment=hi line=20"
    );
    let repair = &reply["findings"][0]["repair"];
    assert_eq!(
        (&*part(&repair[0]["start"], &repair[0]["end"]), &repair[1]),
        ("PRNT", &json!("PRINT"))
    );
}

#[test]
fn a_failed_statement_is_found_in_the_listing_of_a_tape() {
    let project = tape(&listing("10 LET a=0: PRINT 1/a"));
    let mut runtime = Runtime::running(&project);
    runtime.screen_after(300);
    let fault = runtime.state()["fault"].take();
    let [start, end] = ["start", "end"].map(|it| fault["span"][it].as_u64().unwrap() as usize);
    assert_eq!(&listings::editable(&project).unwrap().texts["a.bas"][start..end], "PRINT 1/a");
}

#[test]
fn an_edited_loader_still_finds_the_rest_of_its_tape() {
    let original = tape(&game("meteors"));
    let edited = listings::editable(&original).unwrap();
    let screen = Runtime::running(&edited).screen_after(200);
    assert!(screen.contains("SPACE start"), "{screen}");
    assert_eq!(tape(&edited), original);
}

#[test]
fn an_edited_snapshot_keeps_its_code_its_graphics_and_its_other_banks() {
    // The code is LD BC,7 and RET. Only a 128K has a bank 1, at the second OUT.
    let program = "10 CLEAR 39999: POKE 40000,1: POKE 40001,7: POKE 40003,201: POKE USR \"a\",9\n\
        20 POKE 23388,17: OUT 32765,17: POKE 50000,5: POKE 23388,16: OUT 32765,16";
    let edit = "10 GO SUB 30: POKE 23388,17: OUT 32765,17: PRINT PEEK 50000: STOP\n\
        30 PRINT USR 40000;PEEK USR \"a\";PEEK 23731;: RETURN";
    for model in BUILT_IN_MODELS {
        let mut driver = start_on(model, program);
        finish(&mut driver, "");
        let bytes = BASE64_STANDARD.encode(driver.save(SnapshotFormat::Szx).unwrap().0);
        let original = listings::gather([("a.szx".into(), bytes)].into()).unwrap().0;
        let mut edited = listings::editable(&original).unwrap();
        *edited.texts.get_mut("a.bas").unwrap() =
            format!("# machine: {}\n{edit}", model.option_name());
        let screen = Runtime::running(&edited).screen_after(100);
        assert!(screen.starts_with("791565\n") && screen.contains("9 STOP"), "{model}: {screen}");
    }
}

#[test]
fn the_page_the_window_the_debuggers_window_and_a_script_end_in_the_same_state() {
    // Each input, and the moment at which it comes, changes all that follows.
    let program = "# joystick: kempston\n# mouse: on\n\
        10 LET n=0\n20 LET n=n*RND+IN 31+IN 64510+IN 64479: PRINT AT 0,0;n: GO TO 20";
    let down = |code, key| json!({ "keyDown": { "code": code, "key": key } });
    let up = |code| json!({ "keyUp": { "code": code } });
    let [q, z] = [b'q', b'z'].map(HostKey::Plain);
    let steps: [(Value, &[Event], &str); 7] = [
        (json!({ "release": {} }), &[Event::Release], "wait 20 frames"),
        (down("ArrowUp", "ArrowUp"), &[Event::Down(HostKey::Up)], "stick up\nwait 20 frames"),
        (down("KeyZ", "z"), &[Event::Down(z), Event::Text('z')], "stick up fire\nwait 20 frames"),
        (json!({ "focusLost": {} }), &[Event::FocusLost], "stick\nwait 20 frames"),
        (
            json!({ "pointer": { "x": 132, "y": 35 } }),
            &[Event::Pointer(Spot::Paper((100, 180)))],
            "pointer 100,180\nwait 20 frames",
        ),
        (down("KeyQ", "q"), &[Event::Down(q), Event::Text('q')], "hold \"q\" 20 frames"),
        (up("KeyQ"), &[Event::Up(q)], "wait 20 frames"),
    ];
    let host = TestHost::default();
    host.write("settings.json", r#"{"fire-key": "Z"}"#);
    let [mut window, mut debugged] = [false, true].map(|is_debugged| {
        let target = Some(Target::File(host.write("a.bas", program)));
        TestWindow::new(host.clone(), Options { target, is_debugged, ..Options::default() })
    });
    debugged.player.engine.debugger_mut().unwrap().go(Forward::Continue);
    let mut page = Runtime::running(&listing(program));
    let mut script = "load \"a.bas\"\ntest \"same\"\n".to_owned();
    for (input, events, verbs) in steps {
        page.show_picture(50, json!([input]));
        (1..20).for_each(|_| _ = page.show_picture(50, json!([])));
        window.after(events, 20);
        debugged.after(events, 20);
        script += &format!("{verbs}\n");
    }
    let machine = window.player.driver().machine();
    assert!(
        machine == page.player.driver().machine() && machine == debugged.player.driver().machine()
    );
    for address in (0x4000..=0xFFFF).filter(|&it| machine.peek(it) != 0) {
        script += &format!("expect peek {address} = {} now\n", machine.peek(address));
    }
    let passes = |test: Finished| assert!(test.failure.is_none());
    Suite::load(&[host.write("a.zxt", script)], None).run(false, false, passes).unwrap();
}

#[test]
fn a_zipped_listing_keeps_its_files_apart_for_editing() {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in
        [("game/sub.bas", "20 PRINT 7"), ("game/main.bas", "10 CLS\n# include: sub.bas")]
    {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut zip, text.as_bytes()).unwrap();
    }
    let bytes = BASE64_STANDARD.encode(zip.finish().unwrap().into_inner());
    let project = listings::gather([("a.zip".into(), bytes)].into()).unwrap().0;
    assert_eq!(project.texts.keys().collect::<Vec<_>>(), ["main.bas", "sub.bas"]);
    assert!(Runtime::running(&project).screen_after(20).starts_with("7\n"));
}

#[test]
fn a_quick_save_goes_through_the_browsers_storage_to_its_own_program() {
    let project = listing("10 INPUT a$: PRINT a$: PAUSE 0");
    let mut runtime = Runtime::running(&project);
    runtime.ask(json!({ "pressKeys": { "keys": "kept{ENTER}" } }));
    runtime.ask(json!({ "act": { "action": "quickSave" } }));
    let files = runtime.show_picture(60, json!([]))["files"].take();

    let mut later = Runtime::running(&project);
    later.ask(json!({ "store": { "files": files } }));
    later.ask(json!({ "act": { "action": "quickLoad" } }));
    assert!(later.screen_after(5).starts_with("kept"));
    later.start(project, "another", None).unwrap();
    assert_eq!(later.state()["hasQuickSave"], false);
}

#[test]
fn links_of_version_1_open() {
    // Python's zlib and base64 made this.
    let stored =
        "v1.eJyrVspLzE1VslJQStRLSixW0lFQKkmtKCkGilRDhYByhgYKAUGefiEKMUoxpQYGicaGMUpKtbUAHZERIg";
    assert_eq!(link::read(stored).unwrap(), Some(listing("10 PRINT \"£1\"")));
    let project = game("meteors");
    assert_eq!(link::read(&link::write(&project).unwrap()).unwrap(), Some(project));
    assert_eq!(link::read("about").unwrap(), None);
}

#[test]
fn a_link_that_is_cut_or_changed_anywhere_never_gives_another_program() {
    let project = listing("10 PRINT \"hello\"\n20 GO TO 10");
    let whole = link::write(&project).unwrap();
    for at in 3..whole.len() {
        let changed = format!("{}A{}", &whole[..at], &whole[at + 1..]);
        for damaged in [&whole[..at], &changed] {
            match link::read(damaged) {
                Ok(read) => assert_eq!(read.as_ref(), Some(&project)),
                Err(error) => assert!(error.to_string().contains("damaged")),
            }
        }
    }
}

#[test]
fn oversized_and_later_links_are_refused() {
    let complaint = |link: &str| link::read(link).unwrap_err().to_string();
    assert!(complaint("v2.AAAA").contains("later typein"));
    assert!(complaint(&format!("v1.{}", "A".repeat(70_000))).contains("more than"));
    let huge = listing(&" ".repeat(3 << 20));
    assert!(link::write(&huge).unwrap_err().to_string().contains("too large"));
    let mut packed = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::best());
    std::io::Write::write_all(&mut packed, json!(huge).to_string().as_bytes()).unwrap();
    let packed = BASE64_URL_SAFE_NO_PAD.encode(packed.finish().unwrap());
    assert!(complaint(&format!("v1.{packed}")).contains("more than"));
}

#[test]
fn the_keyboard_has_the_spectrums_symbols_and_not_the_2068s_keywords() {
    let controls = Runtime::new(|| 0.0).ask(json!({ "controls": {} }));
    let symbols =
        ["a", "s", "f", "g", "p"].map(|key| controls["legends"][key]["extendedSymbol"].clone());
    assert_eq!(symbols, ["~", "|", "{", "}", "©"]);
}
