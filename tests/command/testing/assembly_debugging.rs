//! Debugging in an assembler's source.

use serde_json::{Value, json};

use super::machine_code::{banked, meteors};
use crate::common::Folder;
use crate::dap::{Debugging, string};
use crate::formats::tapes::zipped;

fn in_meteors() -> Debugging {
    let mut it = Debugging::connect(meteors());
    it.launch("meteors.bas", json!({ "keys": " " }));
    it
}

fn stack(it: &mut Debugging) -> Vec<String> {
    let place = |it: &Value| format!("{}:{}", string(&it["source"]["name"]), it["line"]);
    it.frames().as_array().unwrap().iter().map(place).collect()
}

#[test]
fn it_stops_and_steps_in_the_source_with_registers_and_symbols() {
    let mut it = in_meteors();
    let condition = "a = 17 AND (sp) = row+8 & 255";
    let told = it.break_at("scroll.asm", json!([{ "line": 57, "condition": condition }]));
    assert_eq!((&told[0]["line"], &told[0]["verified"]), (&json!(60), &json!(true)));
    assert_eq!(it.go("continue"), "breakpoint address: PUSH AF");
    assert_eq!(stack(&mut it), ["scroll.asm:60", "scroll.asm:14", "meteors.bas:18"]);
    let shown = ["de", "PEEK scroll", "(scroll)", "DPEEK (row+1) = address", "lives", "FRAMES"];
    assert_eq!(shown.map(|text| it.shown(text)), ["20544", "62", "62", "1", "3", "23672"]);
    assert_eq!(it.go("stepBack"), "step row+5: CALL address");
    assert_eq!(stack(&mut it), ["scroll.asm:14", "meteors.bas:18"]);
    it.break_at("scroll.asm", json!([]));
    assert_eq!(it.go("next"), "step row+8: PUSH AF");
    it.go("stepOut");
    assert_eq!(stack(&mut it), ["meteors.bas:19"]);
}

#[test]
fn one_reverse_continue_finds_who_wrote_a_byte() {
    let mut it = in_meteors();
    it.break_at("meteors.bas", json!([{ "line": 19 }]));
    it.go("continue");
    let info =
        it.ask("dataBreakpointInfo", json!({ "name": "0x5825", "asAddress": true, "bytes": 2 }));
    it.ask("setDataBreakpoints", json!({ "breakpoints": [{ "dataId": info["dataId"] }] }));
    assert_eq!(it.go("reverseContinue"), "data breakpoint next: LD (HL),A");
    assert_eq!(it.shown("hl"), "22566");
    assert!(it.output().contains("next (scroll.asm:52) wrote 71 to 22566"));
    assert_eq!(it.go("reverseContinue"), "data breakpoint next: LD (HL),A");
    assert_eq!(it.shown("hl"), "22565");
    assert_eq!(it.go("continue"), "data breakpoint next+1: INC L");
}

#[test]
fn a_breakpoint_waits_for_its_bank() {
    let mut it = Debugging::connect(banked());
    it.launch("a.bas", json!({}));
    it.break_at("a.asm", json!([{ "line": 4 }]));
    assert_eq!(it.go("continue"), "breakpoint three+3: RET");
    it.ask("setFunctionBreakpoints", json!({ "breakpoints": [{ "name": "one" }] }));
    assert_eq!(it.go("reverseContinue"), "function breakpoint one: LD BC,$0001");
}

#[test]
fn the_disassembly_has_the_roms_names_and_its_data() {
    let mut it = Debugging::of("10 STOP", json!({}));
    let mut listed = |address: &str, count: u32| {
        let arguments = json!({ "memoryReference": address, "instructionCount": count });
        let rows = it.ask("disassemble", arguments)["instructions"].take();
        let texts = rows.as_array().unwrap().iter().map(|it| string(&it["instruction"]));
        texts.collect::<Vec<_>>().join("; ")
    };
    // These are as in Logan and O'Hara's disassembly.
    assert_eq!(listed("0x0D6B", 2), "CALL CL_ALL; LD HL,TV_FLAG");
    assert_eq!(listed("0x1C8A", 3), "RST $08; DEFB $0B; CALL SCANNING");
    assert_eq!(listed("0x2D3B", 5), "PUSH AF; RST $28; DEFB $A0; DEFB $38; POP AF");
}

/// A snapshot of the start of this, with the SLD that sjasmplus would write.
fn with_interrupts() -> Folder {
    const LINES: [(&str, &[&[u8]]); 9] = [
        ("start: di", &[&[0xF3]]),
        (" ld a,$81 : ld i,a : im 2", &[&[0x3E, 0x81], &[0xED, 0x47], &[0xED, 0x5E]]),
        (" ei", &[&[0xFB]]),
        (" halt", &[&[0x76]]),
        (" ld bc,9", &[&[0x01, 9, 0]]),
        (" cpir", &[&[0xED, 0xB1]]),
        (" jr $", &[&[0x18, 0xFE]]),
        ("tick: ei", &[&[0xFB]]),
        (" ret", &[&[0xC9]]),
    ];
    let mut map = "|SLD.data.version|1\n".to_owned();
    for (name, address) in [("start", 0x8000), ("tick", 0x8010), ("score", 0x9000)] {
        map += &format!("a.asm|1||0|2|{address}|L|,{name},\n");
    }
    let mut snapshot = vec![0; 27 + 0xC000];
    let offset = |address: usize| 27 + address - 0x4000;
    let mut address = 0x8000;
    for (row, (_, instructions)) in (1..).zip(LINES) {
        for bytes in instructions {
            map += &format!("a.asm|{row}||0|2|{address}|T|\n");
            snapshot[offset(address)..][..bytes.len()].copy_from_slice(bytes);
            address += bytes.len();
        }
    }
    // HL and SP, and then the PC that is on that stack and the interrupt's vector.
    for (at, word) in
        [(9, 0xB000), (23, 0xA000), (offset(0xA000), 0x8000), (offset(0x81FF), 0x8010)]
    {
        snapshot[at..at + 2].copy_from_slice(&u16::to_le_bytes(word));
    }
    let source = LINES.map(|it| it.0).join("\n");
    let folder = Folder::with(&[("a.sld", &map), ("a.asm", &source)]);
    folder.write("a.sna", snapshot);
    folder
}

#[test]
fn a_snapshot_is_stepped_by_lines_from_its_first_instruction() {
    let mut it = Debugging::connect(with_interrupts());
    it.launch("a.sna", json!({}));
    assert_eq!(stack(&mut it), ["a.asm:1"]);
    for (step, row) in [2, 3, 4, 5, 6, 7]
        .map(|it| ("next", it))
        .into_iter()
        .chain([("stepBack", 6), ("stepBack", 5)])
    {
        it.go(step);
        assert_eq!(stack(&mut it), [format!("a.asm:{row}")], "{step}");
    }
    it.break_at("a.asm", json!([{ "line": 8 }]));
    it.go("reverseContinue");
    assert_eq!(stack(&mut it).len(), 2, "the interrupted line is a caller");
    assert_eq!(
        ["i = #81", "81h - %1", "LET hl = score+1"].map(|text| it.shown(text)),
        ["1", "128", "36865 ($9001)"]
    );
    assert!(it.shown("scroe").contains("did you mean `score`?"));
}

#[test]
fn a_source_in_a_zip_is_given_to_the_editor() {
    let folder = with_interrupts();
    let [code, map, source] = ["a.sna", "a.sld", "a.asm"].map(|name| folder.read(name));
    folder.write("b.zip", zipped(&[("a.sna", &code), ("a.sld", &map), ("a.asm", &source)]));
    let mut it = Debugging::connect(folder);
    it.launch("b.zip", json!({}));
    let named = it.frames()[0]["source"].take();
    assert_eq!(string(&it.ask("source", json!({ "source": named }))["content"]).as_bytes(), source);
    it.ask("setBreakpoints", json!({ "source": named, "breakpoints": [{ "line": 6 }] }));
    assert_eq!(it.go("continue"), "breakpoint start+12: CPIR");
}

#[test]
fn a_watched_byte_is_the_same_through_its_bank_at_the_top() {
    let listing =
        "# machine: 128\n10 CLEAR 32767: POKE 23388,18: OUT 32765,18\n20 POKE 60000,7\n30 STOP";
    let mut it = Debugging::of(listing, json!({}));
    let info = it.ask("dataBreakpointInfo", json!({ "name": "43616", "asAddress": true }));
    it.ask("setDataBreakpoints", json!({ "breakpoints": [{ "dataId": info["dataId"] }] }));
    assert!(it.go("continue").starts_with("data breakpoint"));
    assert!(it.output().contains("wrote 7 to 43616"));
}
