//! What the window says, and what its menus do for someone who has no terminal.

use super::{Desktop, Process, eventually};

impl Desktop {
    fn open_small(&self, file: &str) -> Process {
        let process = self.open(&[file, "--scale", "2"]);
        self.says("Machine");
        process
    }

    fn press(&self, keys: &str) {
        self.shell(&format!("xdotool key --delay 40 {keys}"));
    }

    #[track_caller]
    fn has_border(&self, colour: u32) {
        eventually(|| self.pixel(2, 300) == colour);
    }
}

const BLUE: u32 = 0x0000D7;
const RED: u32 = 0xD70000;
const GREEN: u32 = 0x00D700;

#[test]
#[ignore = "needs Xvfb"]
fn an_error_gives_its_row_statement_and_cause_and_the_panel_follows_the_program() {
    let program = "@top: LET score=41\nPAUSE 0: LET score=score+1\nINPUT n";
    let desktop = Desktop::with(&[("hop.bas", program)]);
    let _game = desktop.open_small("hop.bas");
    desktop.press("alt+v l Return");
    desktop.says("10 LET score=41");
    desktop.says("score = 41");
    assert!(!desktop.has_words("score = 42"));
    desktop.press("space");
    desktop.says("score = 42");

    desktop.press("alt+v l Return z z Return");
    let error = "hop.bas, row 3: 2 Variable not found, 14:1, in “INPUT n”; the answer “zz”";
    desktop.says(error);
    desktop.press("p");
    eventually(|| !desktop.has_words(error));
}

#[test]
#[ignore = "needs Xvfb"]
fn a_refusal_names_a_menus_item_and_a_model_with_no_rom_asks_for_it() {
    let desktop = Desktop::with(&[("a.bas", "# machine: 128\n10 PLAY \"a\": BORDER 2: PAUSE 0")]);
    let _game = desktop.open_small("a.bas");
    desktop.press("alt+m m Return Home Return");
    desktop.says("Machine > Model > 128K accepts it");
    desktop.press("Escape alt+m m Return plus Return");
    desktop.says("Choose the ROM's file…");
    desktop.press("Escape alt+h a Return");
    desktop.says("A ZX Spectrum that runs BASIC listings");
}

#[test]
#[ignore = "needs Xvfb"]
fn options_restart_the_program_and_a_tape_can_be_ejected() {
    // With no key down, an issue 2 keyboard reads the MIC bit back.
    let program = "10 BORDER 2: OUT 254,10: IF IN 65278=255 THEN BORDER 4\n20 PAUSE 0: LOAD \"\"";
    let desktop = Desktop::with(&[("a.bas", program), ("b.bas", "10 BORDER 1")]);
    desktop.folder.typein("convert a.bas a.tap --autostart").gives(0, &[]);
    desktop.folder.typein("convert b.bas b.tap --autostart").gives(0, &[]);
    desktop.shell("cat a.tap b.tap >both.tap");
    let _game = desktop.open_small("both.tap");
    desktop.has_border(RED);
    desktop.press("alt+m o Return i Return");
    desktop.has_border(GREEN);
    desktop.press("alt+t e Return");
    desktop.says("The deck is empty");
    desktop.press("a");
    desktop.says("Waiting for a tape.");
    desktop.press("F5");
    desktop.says("Running again");
    desktop.has_border(GREEN);
    desktop.press("a");
    desktop.has_border(BLUE);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_buttons_keys_count_once_with_caps_lock_on_and_can_be_undone_or_rewound() {
    let program = "# button: 0,0-11,31 1r\n# button: 12,0-23,31 2g\n10 BORDER 1: LET a$=\"\"
        20 PAUSE 0: LET a$=a$+INKEY$: IF a$=\"1r\" THEN BORDER 2\n30 IF a$=\"2g\" THEN BORDER 4
        40 IF LEN a$>2 THEN BORDER 0\n50 GO TO 20";
    let desktop = Desktop::with(&[("a.bas", program)]);
    let _game = desktop.open_small("a.bas");
    desktop.has_border(BLUE);
    desktop.press("Caps_Lock 1 r Caps_Lock");
    desktop.has_border(RED);
    desktop.press("alt+z");
    desktop.has_border(BLUE);
    desktop.press("alt+z 1");
    desktop.shell("xdotool mousemove --window $w 300 400 click --repeat 2 --delay 50 1 sleep 1");
    desktop.has_border(GREEN);

    desktop.shell("xdotool keydown F7");
    desktop.says("That is as far back as it goes.");
    desktop.has_border(0xD7D7D7);
    desktop.shell("xdotool keyup F7");
    desktop.says("Hold F7 to rewind");
}

#[test]
#[ignore = "needs Xvfb"]
fn one_key_restarts_a_tape_with_the_roms_correction() {
    let program = "10 PRINT \"ab\": BORDER 2: IF SCREEN$ (0,0)+SCREEN$ (0,1)=\"ab\" THEN BORDER 4\n20 PAUSE 0";
    let desktop = Desktop::with(&[("a.bas", program)]);
    desktop.folder.typein("convert a.bas a.tap").gives(0, &[]);
    let _game = desktop.open_small("a.tap");
    desktop.has_border(RED);
    desktop.says("Restart with the correction (End)");
    desktop.press("End");
    desktop.has_border(GREEN);
}
