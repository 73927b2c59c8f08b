//! What `convert` keeps, what it says is lost, and what it refuses.

use crate::common::Folder;

const HEARS_AY: &str = "10 OUT 65533,0: OUT 49149,77: PRINT \"=\";IN 65533";
/// A TZX turbo block of two bytes, and then a text and an order to stop the tape.
const ODD_BLOCKS: &[u8] =
    b"\x11\0\x04\0\x02\0\x02\0\x01\0\x02\0\x10\x08\0\0\x02\0\0\xFF\xFF\x30\x06Side B\x20\0\0";

fn converted(files: &[(&str, &str)], commands: &[&str]) -> Folder {
    let folder = Folder::with(files);
    for command in commands {
        folder.typein(&format!("convert {command}")).gives(0, &[]);
    }
    folder
}

#[test]
fn a_listing_with_other_text_is_replaced_only_when_that_is_asked_for() {
    let folder = converted(&[("game.bas", "10 PRINT \"old\"")], &["game.bas game.tap"]);
    folder.write("game.bas", "# a week of notes\n10 PRINT \"new\"");
    folder.typein("convert game.tap game.bas").gives(2, &["--overwrite"]);
    assert!(folder.text("game.bas").contains("a week of notes"));
    folder.typein("convert game.tap game.bas --overwrite").gives(0, &[]);
    assert!(folder.text("game.bas").contains("old"));
    folder.typein("convert game.tap game.bas").gives(0, &[]);
}

#[test]
fn a_snapshots_machine_and_devices_go_with_its_program() {
    let listing =
        format!("# joystick: kempston\n# mouse: on\n{HEARS_AY};\",\";IN 31;\",\";IN 64479");
    let folder = converted(&[("a.bas", &listing)], &["a.bas a.szx --machine 128"]);
    for result in ["b.bas", "b.tzx"] {
        assert_eq!(folder.typein(&format!("convert a.szx {result} --autostart")).err, "");
        folder.typein(&format!("{result} --headless")).gives(0, &["=77,0,0"]);
    }
    folder.typein("convert a.szx b.tap").gives(0, &["for a 128K", "mouse", "kempston"]);
    folder.typein("a.bas --headless --usr0 --issue2 --save c.szx").gives(0, &[]);
    folder.typein("convert c.szx -").gives(0, &["# usr0: on", "# issue2: on"]);
    folder.typein("convert c.szx c.tzx").gives(0, &["cannot ask for `usr0: on` or `issue2: on`"]);
}

#[test]
fn a_new_name_and_start_change_only_the_programs_header() {
    let listing = "# code: m.bin 40000\n10 CLEAR 39999: LOAD \"\" CODE: PRINT \"=\";PEEK 40000";
    let folder = converted(&[("a.bas", listing), ("m.bin", "*")], &["a.bas a.tap", "a.bas a.tzx"]);
    folder.write("a.tzx", [&folder.read("a.tzx"), ODD_BLOCKS].concat());
    for (format, header_end) in [("tap", 21), ("tzx", 34)] {
        let (old, new) = (format!("a.{format}"), format!("b.{format}"));
        let ran = folder.typein(&format!("convert {old} {new} --autostart --name new"));
        assert_eq!(ran.gives(0, &[]).err, "");
        assert_eq!(folder.read(&old)[header_end..], folder.read(&new)[header_end..]);
        folder.typein(&format!("info {new}")).gives(0, &["Program \"new\" LINE 10"]);
        folder.typein(&format!("{new} --headless")).gives(0, &["=42"]);
    }
    folder.typein("convert a.tap -").gives(0, &["other blocks are left out"]);
}

#[test]
fn a_tzx_keeps_every_block_and_a_tap_says_what_it_cannot() {
    let folder = converted(&[("a.bas", HEARS_AY)], &["a.bas a.tzx --autostart"]);
    let plain = folder.read("a.tzx");
    folder.write("a.tzx", [&plain, ODD_BLOCKS].concat());
    assert_eq!(folder.typein("convert a.tzx b.tzx").err, "");
    assert_eq!(folder.read("a.tzx"), folder.read("b.tzx"));
    folder.typein("convert a.tzx b.tap").gives(2, &["block 3", "would be lost"]);
    for (command, model) in
        [("a.tzx c.tzx --machine 16", "16K"), ("c.tzx d.tzx --machine 128", "128K")]
    {
        folder.typein(&format!("convert {command}")).gives(0, &[]);
        let info = format!("info {}", &command[6..11]);
        folder.typein(&info).gives(0, &[&format!("6 blocks, for the {model}"), "Side B"]);
    }
    folder.write("a.tzx", [&plain, &ODD_BLOCKS[21..]].concat());
    folder.typein("convert a.tzx b.tap").gives(0, &["2 other blocks", "Side B"]);
}

#[test]
fn a_tzx_may_ask_for_an_ay_by_any_of_its_numbers() {
    let folder = converted(&[("a.bas", HEARS_AY)], &["a.bas a.tzx --autostart"]);
    let plain = folder.read("a.tzx");
    for number in [0, 4, 5] {
        folder.write("b.tzx", [&plain[..10], &[0x33, 1, 3, number, 1], &plain[10..]].concat());
        folder.typein("b.tzx --headless --save b.z80").gives(0, &["=77"]);
    }
    folder.typein("convert b.z80 c.tzx").gives(0, &[]);
    folder.typein("info c.tzx").gives(0, &["for the 48K"]);
    folder.typein("c.tzx --headless").gives(0, &["=77"]);
    folder.typein("convert b.z80 -").gives(0, &["cannot ask for a Melodik"]);
}

#[test]
fn a_screen_is_found_at_any_address_and_can_be_picked() {
    let (one, two) = ("\0".repeat(6912), "8".repeat(6912));
    let files = [("one.scr", &one[..]), ("two.scr", &two)];
    let folder = converted(&files, &["one.scr one.tap", "two.scr two.tap --code 40000"]);
    folder.write("both.tap", [folder.read("one.tap"), folder.read("two.tap")].concat());
    for (command, screen) in [("two.tap", &two), ("both.tap", &one), ("both.tap --file 2", &two)] {
        folder.typein(&format!("convert {command} a.scr")).gives(0, &["this is screen"]);
        assert!(folder.text("a.scr") == *screen, "{command}");
    }
    folder.typein("convert both.tap a.png --file 3").gives(2, &["no screen number 3"]);
}

#[test]
fn an_option_that_does_not_apply_is_refused() {
    let files = [("a.bas", "10 STOP"), ("a.bin", "x")];
    let folder = converted(&files, &["a.bas a.tap", "a.bas a.szx", "a.szx a.scr"]);
    for command in [
        "a.bas b.szx --autostart 10",
        "a.bas b.szx --name x",
        "a.bas b.tap --file 1",
        "a.bin b.bas --code 40000",
        "a.bin b.tap --program 1 --code 40000",
        "a.scr b.tap --autostart",
        "a.szx b.png --file 2",
        "a.szx b.png --machine 128",
        "a.tap b.bin --rom-fix screen",
        "a.tap b.bas --dialect basin",
        "a.tap b.tzx --force",
        "a.bas b.tap --mouse",
        "a.bas b.bas --tape a.tap",
        "a.bas b.tzx --joystick qaop",
        "a.tap b.html --program 1",
    ] {
        let words: Vec<_> = command.split(' ').collect();
        let refusal = format!("`{}` does not apply", words[2]);
        folder.typein(&format!("convert {command}")).gives(2, &[&refusal]);
        assert!(!folder.path(words[1]).exists());
    }
}

#[test]
fn info_refuses_the_options_for_reading_a_listing_unless_it_has_one() {
    let folder = converted(&[("a.bas", "10 STOP")], &["a.bas a.tap"]);
    folder.typein("info a.bas --force").gives(0, &[]);
    folder.typein("info a.tap --force").gives(2, &["`--force` does not apply"]);
}

#[test]
fn a_snapshots_unplayed_tape_follows_its_program() {
    let listing = "# code: m.bin 40000\n10 CLEAR 39999: LOAD \"\" CODE: PRINT \"=\";PEEK 40000";
    let folder = converted(&[("a.bas", listing), ("m.bin", "*")], &["a.bas a.szx", "a.szx a.tap"]);
    folder.typein("a.tap --headless --save b.szx").gives(0, &["=42"]);
    folder.typein("convert a.szx -").gives(0, &["other blocks are left out"]);
    assert_eq!(folder.typein("convert b.szx -").err, "");
}

#[test]
fn a_poke_goes_into_a_snapshot() {
    let commands = ["a.bas a.szx --poke 40000,7", "a.szx b.szx --poke 40001,8"];
    let folder = converted(&[("a.bas", "10 PRINT \"=\";PEEK 40000;PEEK 40001")], &commands);
    folder.typein("b.szx --headless").gives(0, &["=78"]);
}

#[test]
fn code_comes_out_of_its_wrapper_or_is_refused_by_name() {
    let folder = Folder::with(&[]);
    let mut plus3 = b"PLUS3DOS\x1A\x01\0\x81\0\0\0\x03\x01\0\x40\x9C".to_vec();
    plus3.resize(256, 0);
    plus3[128] = 42;
    folder.write("m.bin", plus3);
    folder.write("a.bas", "# code: m.bin\n10 CLEAR 39999: LOAD \"\" CODE: PRINT \"=\";PEEK 40000");
    folder.typein("a.bas --headless").gives(0, &["=42"]);
    folder.write("a.bas", "# code: m.bin 40000\n10 LOAD \"\" CODE");
    for (bytes, name) in [
        (&b":049C4000012A00C92C\r\n:00000001FF\r\n"[..], "Intel HEX"),
        (b"\x1F\x8B\x08\0\0", "an archive"),
        (b" org 40000\n ld bc,42\n ret\n", "assembly source"),
    ] {
        folder.write("m.bin", bytes);
        folder.typein("a.bas --headless").gives(2, &[name]);
        folder.typein("convert m.bin m.tap --code 40000").gives(2, &[name]);
    }
}

#[test]
fn it_says_when_the_tape_will_not_start_by_itself() {
    let folder = Folder::with(&[("a.bas", "10 STOP"), ("b.bas", "# autostart: 10\n10 STOP")]);
    folder.typein("convert a.bas a.tap").gives(0, &["will not start by itself", "--autostart"]);
    assert_eq!(folder.typein("convert b.bas b.tap").gives(0, &[]).err, "");
}

#[test]
fn a_tape_that_would_be_too_large_to_open_is_not_written() {
    let folder = Folder::with(&[]);
    let block = [&[0xFE, 0xFF, 0xFF][..], &[0; 0xFFFC], &[0xFF]].concat();
    folder.write("a.tap", block.repeat(512));
    folder.typein("convert a.tap a.tzx").gives(2, &["over the limit of 32 MiB"]);
    assert!(!folder.path("a.tzx").exists());
}
