//! Debugging in an assembler's source.

use serde_json::{Value, json};

use super::machine_code::{banked, meteors};
use crate::dap::{Debugging, string};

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
