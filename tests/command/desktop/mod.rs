//! The real window under Xvfb, and the real sound path through an ALSA file device.

#[cfg(target_os = "linux")]
mod managed;
mod media;
mod menus;
mod reading;

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use serde_json::json;

use crate::client::Client;
use crate::common::{Folder, TYPEIN, in_repository, pitch};
use crate::dap::Debugging;

const ERROR_RED: u32 = 0xFF8A7E;

/// Ended when dropped.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Desktop {
    folder: Folder,
    display: String,
    input_method: &'static str,
    _server: Process,
}

/// Waits long enough for a loaded machine, and no longer than it must.
#[track_caller]
fn eventually(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
        sleep(Duration::from_millis(50));
    }
}

impl Desktop {
    fn with(files: &[(&str, &str)]) -> Self {
        let arguments =
            ["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "1400x1100x24"];
        let mut server = Process(
            Command::new("Xvfb")
                .args(arguments)
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        );
        let number =
            BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let folder = Folder::with(files);
        folder.write("alsa.conf", "");
        Self { folder, display: format!(":{number}"), input_method: "", _server: server }
    }

    /// `$w` in it is the window.
    fn shell(&self, script: &str) -> String {
        self.folder
            .shell(&format!(
                "export DISPLAY={}; w=$(cat window 2>/dev/null); {script}",
                self.display
            ))
            .gives(0, &[])
            .out
    }

    fn command(&self) -> Command {
        let mut command = self.folder.command(TYPEIN);
        command
            .env("DISPLAY", &self.display)
            .env("XMODIFIERS", self.input_method)
            .env("ALSA_CONFIG_PATH", self.folder.path("alsa.conf"))
            .stderr(File::create(self.folder.path("log")).unwrap());
        command
    }

    fn spawn(&self, arguments: &[&str]) -> Process {
        Process(self.command().args(arguments).spawn().unwrap())
    }

    fn focus(&self) {
        self.shell("timeout 60 xdotool search --sync --onlyvisible --name 'typein - ' >window && xdotool windowfocus --sync $(cat window)");
    }

    fn open(&self, arguments: &[&str]) -> Process {
        let process = self.spawn(arguments);
        self.focus();
        process
    }

    #[track_caller]
    fn ends(&self, mut process: Process) {
        eventually(|| process.0.try_wait().unwrap().is_some());
        assert!(process.0.wait().unwrap().success(), "{}", self.folder.text("log"));
    }

    /// Whether the window shows this colour anywhere.
    fn shows(&self, colour: u32) -> bool {
        self.pixels().iter().any(|row| row.contains(&colour))
    }

    fn pixel(&self, x: usize, y: usize) -> u32 {
        self.pixels()[y][x]
    }

    /// The window's rows of colours, as the X server has them.
    fn pixels(&self) -> Vec<Vec<u32>> {
        self.shell("xwd -silent -id $w -out shot.xwd");
        let dump = self.folder.read("shot.xwd");
        let field =
            |index: usize| u32::from_be_bytes(dump[4 * index..][..4].try_into().unwrap()) as usize;
        let colour = |bytes: &[u8]| u32::from_le_bytes([bytes[0], bytes[1], bytes[2], 0]);
        let rows = dump[field(0) + 12 * field(19)..].chunks(field(12));
        rows.map(|row| row.chunks(field(11) / 8).take(field(4)).map(colour).collect()).collect()
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn fast_typing_plays_the_3d_game_with_no_sound_device() {
    let desktop = Desktop::with(&[]);
    let game =
        desktop.open(&["--frames", "750", "--screenshot", "end.scr", "--record", "game.zxt"]);
    sleep(Duration::from_secs(1));
    desktop.shell("xdotool type --delay 15 ' 1q2s3c1q2a'");
    eventually(|| [desktop.pixel(95, 400), desktop.pixel(96, 400)] == [0x0000D7, 0xD7D700]);
    desktop.ends(game);
    let references = ["left", "right"].map(|side| {
        fs::read(in_repository(&format!("programs/screens/moves.{side}.scr"))).unwrap()
    });
    assert!(references.contains(&desktop.folder.read("end.scr")));
    let log = desktop.folder.text("log");
    assert!(
        log.lines().count() == 3
            && log.matches("no sound").count() == 1
            && !log.contains("another screen"),
        "{log}"
    );
    desktop.folder.typein("test game.zxt").gives(0, &["1 passed"]);
}

#[test]
#[ignore = "needs Xvfb"]
fn symbols_come_out_as_on_the_keycaps_of_four_layouts() {
    for layout in ["us", "gb", "de", "fr"] {
        let desktop = Desktop::with(&[("a.bas", "10 REM")]);
        desktop.shell(&format!("setxkbmap {layout}"));
        let game = desktop.open(&["a.bas", "--until", "azy#@[2]: 1"]);
        desktop.shell("xdotool type --delay 40 '20 print \"azy#@[2]: \";int (7/2)<=3x'; xdotool key BackSpace Return r u n Return");
        desktop.ends(game);
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn french_digits_can_be_held_and_a_dead_key_loses_nothing() {
    let program = "10 FOR n=1 TO 100: IF INKEY$<>\"2\" THEN LET n=0\n20 NEXT n: BORDER 2\n\
        30 IF INKEY$<>\"\" THEN GO TO 30\n40 INPUT LINE a$: PRINT \"<\";a$;\">\"";
    let desktop = Desktop::with(&[("a.bas", program)]);
    desktop.shell("setxkbmap fr");
    let game = desktop.open(&["a.bas", "--until", "<x^n^e^(>"]);
    // By keycode: 11 is é and 2, 34 the dead circumflex, and 14 the bracket and 5.
    desktop.shell("xdotool keydown 11");
    eventually(|| desktop.pixel(2, 400) == 0xD70000);
    desktop.shell("xdotool keyup 11 sleep 1 key --delay 60 x 34 n 34 e 34 space 14 Return");
    desktop.ends(game);
}

#[test]
#[ignore = "needs Xvfb"]
fn typed_work_survives_a_kill_and_choices_are_remembered() {
    let desktop = Desktop::with(&[]);
    let game = desktop.open(&["--prompt"]);
    desktop
        .shell("xdotool type --delay 40 '10 print 6*7'; xdotool key Return Page_Down alt+Return");
    eventually(|| desktop.folder.path("data/typein/kept-programs/offer.txt").exists());
    eventually(|| desktop.shell("xdotool getwindowgeometry $w").contains("1400x1100"));
    drop(game);
    assert!(desktop.folder.text("config/typein/settings.json").contains("\"volume\": 6"));

    let game = desktop.open(&["--until", "42"]);
    eventually(|| desktop.shell("xdotool getwindowgeometry $w").contains("1400x1100"));
    assert_eq!(desktop.shell("xdotool search --class typein"), desktop.folder.text("window"));
    desktop.shell("xdotool key --delay 40 End r u n Return");
    desktop.ends(game);
}

#[test]
#[ignore = "needs Xvfb"]
fn the_menus_record_a_gif_and_quit_and_each_file_has_its_own_saves() {
    let saving = "10 BORDER 2: SAVE \"x\" CODE 0,1";
    let desktop = Desktop::with(&[("a.bas", "10 REM"), ("b.bas", saving)]);
    let game = desktop.open(&["a.bas"]);
    desktop.shell("xdotool key --delay 60 alt+v r Return alt+f r Return Escape");
    desktop.shell("mkdir -p data/typein; echo $PWD/b.bas >data/typein/recent-files.txt");
    desktop.shell(
        "xdotool mousemove --window $w 25 15 click 1 sleep 0.5 key --delay 60 r Return Return",
    );
    eventually(|| desktop.pixel(2, 400) == 0xD70000);
    desktop.shell("xdotool key space");
    eventually(|| desktop.folder.path("b-saved.tap").exists());
    desktop.shell("xdotool key alt+q");
    desktop.ends(game);
    desktop.folder.typein("info b-saved.tap").gives(0, &["2 blocks"]);
    assert!(desktop.folder.read("a.gif").starts_with(b"GIF89a"));
}

#[test]
#[ignore = "needs Xvfb"]
fn the_window_plays_when_the_named_input_method_is_not_running() {
    let program = "10 INPUT a$: PRINT a$;a$";
    let desktop = Desktop { input_method: "@im=ibus", ..Desktop::with(&[("a.bas", program)]) };
    let game = desktop.open(&["a.bas", "--until", "hihi"]);
    desktop.shell("xdotool key h i Return");
    desktop.ends(game);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_quick_click_lands_in_a_resized_window() {
    let desktop = Desktop::with(&[(
        "a.bas",
        "10 IF IN 64223=255 THEN GO TO 10\n20 PRINT IN 64479;\",\";IN 65503",
    )]);
    let game = desktop.open(&["a.bas", "--mouse", "--until", "100,180"]);
    desktop.shell("xdotool windowsize --sync $w 800 900");
    // The picture is now 2.5x, and as wide as the window, with its top at 138.
    eventually(|| [desktop.pixel(799, 137), desktop.pixel(799, 138)] == [0x17191E, 0xD7D7D7]);
    desktop.shell("xdotool mousemove --window $w 331 226 click 1");
    desktop.ends(game);
}

#[test]
#[ignore = "needs Xvfb"]
fn watching_survives_an_error_at_the_start_and_a_save_by_renaming() {
    let desktop = Desktop::with(&[("a.bas", "10 PRNT \"one\"")]);
    let game = desktop.open(&["a.bas", "--watch", "--until", "two"]);
    eventually(|| desktop.shows(ERROR_RED));
    desktop.folder.write("a.bas", "10 PRINT \"one\"");
    eventually(|| !desktop.shows(ERROR_RED));
    desktop.folder.write("a.bas", "10 PRNT \"two\"");
    eventually(|| {
        desktop.folder.text("log").contains("did you mean PRINT") && desktop.shows(ERROR_RED)
    });
    desktop.shell("echo '10 PRINT \"two\"' >new && mv new a.bas");
    desktop.ends(game);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_launcher_can_have_an_error_shown_in_the_window() {
    let desktop = Desktop::with(&[]);
    let _game = desktop.open(&["--show-errors", "missing.tap"]);
    eventually(|| desktop.shows(ERROR_RED));
}

#[test]
#[ignore = "needs Xvfb"]
fn a_pasted_line_and_a_quick_save_outlast_the_run_and_no_file_is_overwritten() {
    let desktop = Desktop::with(&[("a.bas", "10 REM")]);
    let game = desktop.open(&["a.bas"]);
    desktop.shell("printf '20 border 2\\n30 pause 0: print \"kept\"' | xclip -selection clipboard >/dev/null 2>&1; xdotool key ctrl+v");
    eventually(|| {
        desktop.shell("xdotool key r u n Return");
        sleep(Duration::from_secs(1));
        desktop.pixel(2, 400) == 0xD70000
    });
    desktop.shell("xdotool key F2 F12 shift+F12");
    eventually(|| desktop.folder.path("a-2.bas").exists());
    drop(game);
    assert!(
        desktop.folder.text("a-2.bas").contains("20 BORDER 2")
            && desktop.folder.text("a.bas") == "10 REM"
            && desktop.folder.path("a.png").exists()
    );

    let game = desktop.open(&["a.bas", "--until", "kept"]);
    desktop.shell("xdotool key F3 space");
    desktop.ends(game);
}

#[test]
#[ignore = "needs Xvfb"]
fn sound_reaches_the_device_in_tune_and_comes_back_after_it_has_stalled() {
    const BYTES_PER_SECOND: usize = 48_000 * 2 * 4;
    let desktop =
        Desktop::with(&[("a.bas", "10 PAUSE 25: BEEP 2,0: PAUSE 200: BEEP 8,12: PRINT \"done\"")]);
    desktop.shell("mkfifo card");
    desktop.folder.write(
        "alsa.conf",
        "pcm.!default { type file; slave.pcm { type null }; file \"card\"; format \"raw\" }",
    );
    let card = desktop.folder.path("card");
    // A card takes samples in real time. This one stalls for four seconds.
    let listener = thread::spawn(move || {
        let mut card = File::options().read(true).write(true).open(card).unwrap();
        let mut listen = |seconds| {
            let mut heard = vec![0; seconds * BYTES_PER_SECOND];
            let mut start = None;
            for (hundredths, chunk) in (1..).zip(heard.chunks_mut(BYTES_PER_SECOND / 100)) {
                card.read_exact(chunk).unwrap();
                let elapsed = start.get_or_insert_with(Instant::now).elapsed();
                sleep((Duration::from_millis(10) * hundredths).saturating_sub(elapsed));
            }
            heard
        };
        let before = listen(3);
        sleep(Duration::from_secs(4));
        ([before, listen(6)], card)
    });
    desktop.ends(desktop.spawn(&["a.bas", "--until", "done"]));
    assert_eq!(desktop.folder.text("log"), "");
    for (heard, hertz) in listener.join().unwrap().0.iter().zip([261.6, 523.3]) {
        let sample = |frame: &[u8]| f32::from_le_bytes(frame[..4].try_into().unwrap());
        let left: Vec<f32> = heard.chunks(8).map(sample).collect();
        // By the commonest period, so that a stall of a loaded machine does not count.
        let mut pitches: Vec<f64> = left
            .chunks(4800)
            .filter(|part| part.iter().filter(|it| it.abs() > 0.03).count() > 4000)
            .map(|part| pitch(part, 48_000.0))
            .collect();
        pitches.sort_by(f64::total_cmp);
        assert!((pitches[pitches.len() / 2] / hertz - 1.0).abs() < 0.005, "{pitches:?}");
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn the_debuggers_window_obeys_the_keyboard_mode_and_the_fire_key() {
    let program =
        "10 BORDER 2: IF IN 31<>16 THEN GO TO 10\n20 INPUT a: BORDER 1\n30 PAUSE 0: GO TO 30";
    let desktop = Desktop::with(&[("a.bas", program)]);
    desktop.shell("mkdir -p config/typein");
    let settings = r#"{"keyboard": "spectrum", "joystick": "kempston", "fire-key": "Z"}"#;
    desktop.folder.write("config/typein/settings.json", settings);
    let client = Client::start(desktop.command().arg("dap"));
    let mut editor = Debugging::over(client, Folder::with(&[]));
    editor.ask("launch", json!({ "program": desktop.folder.path("a.bas") }));
    editor.ask("setFunctionBreakpoints", json!({ "breakpoints": [{ "name": "20" }] }));
    editor.ask("configurationDone", json!({}));
    desktop.focus();
    desktop.shell("xdotool keydown z");
    assert_eq!(editor.event("stopped")["reason"], "function breakpoint");

    // F6 goes on. Ctrl and B is a Spectrum's multiplication sign, and Ctrl and V its division.
    desktop.shell("xdotool keyup z key F6 sleep 1 key --delay 100 6 ctrl+b 7 ctrl+v 2 Return");
    editor.event("continued");
    eventually(|| desktop.pixel(2, 300) == 0x0000D7);
    // An open menu does not keep the editor waiting.
    desktop.shell("xdotool key alt+m sleep 0.5");
    assert_eq!(
        (editor.go("pause"), editor.shown("a")),
        ("pause main, line 30:1".into(), "21".into())
    );
    desktop.shell("xdotool key Escape sleep 0.5");
    assert_eq!(editor.go("reverseContinue"), "function breakpoint main, line 20:1");
    eventually(|| desktop.pixel(2, 300) == 0xD70000);

    editor.ask("restart", json!({}));
    desktop.shell("xdotool key alt+q");
    editor.event("terminated");
}
