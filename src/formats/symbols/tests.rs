use super::*;

fn read(text: &str, source: &str) -> Symbols {
    in_files("game.sym", text, &[("game.asm", source)])
}

fn address(symbols: &Symbols, name: &str) -> (u16, Option<u8>) {
    let found = symbols.address(&name.parse().unwrap()).unwrap();
    (found.address, found.bank)
}

fn rows(symbols: &Symbols) -> Vec<(u16, usize)> {
    symbols.line_starts().map(|(place, line)| (place.address, line.row)).collect()
}

#[test]
fn each_tools_rows_are_read() {
    for text in [
        "main\t\tEQU 08000H\r\n",
        "main: EQU 0x00008000\nbig: EQU 0xFFFFFFFF\n",
        "_main                = $8000 ; addr, public, , main_c, code_compiler, main.c:12\n",
        "8000: ._main\n8010: .core.__START_PROGRAM\n",
        "|SLD.data.version|1\ngame.asm|2||0|2|32768|F|main\ngame.asm|2||0|2|32768|L|,main,,+used\n",
    ] {
        let symbols = read(text, "");
        assert_eq!(address(&symbols, "main+2"), (0x8002, None), "{text}");
        assert!(symbols.name_of(0x8003.into()).unwrap().ends_with("main+3"));
    }
    let error = SymbolFile::read("a.map", b"main EQU 1H\n####\n", &mut |_| None).err().unwrap();
    assert!(error.to_string().contains("a.map:2"), "{error}");
}

#[test]
fn banks_keep_the_same_address_apart() {
    let symbols = read(
        "|SLD.data.version|1\n||K|KEYWORDS|WPMEM\n\
        game.asm|1||0|-1|-1|Z|pages.size:16384,pages.count:8,slots.count:4,slots.adr:0,16384\n\
        game.asm|1||0|1|49152|L|music,,,+module\n\
        game.asm|1||0|1|49152|L|music,play,loop,+local\ngame.asm|1:2:5||0|1|49152|T|\n\
        game.asm|2||0|3|49152|L|,draw,\ngame.asm|2||0|3|49152|T|\n",
        " nop\n ret\n",
    );
    assert_eq!(address(&symbols, "music.play.loop"), (0xC000, Some(1)));
    let in_bank = |bank| BankedAddress::new(0xC000, Some(bank));
    assert_eq!(symbols.label_at(in_bank(3)), Some("draw"));
    let rows = [1, 3, 4].map(|bank| symbols.line_at(in_bank(bank)).map(|it| it.row));
    assert_eq!(rows, [Some(1), Some(2), None]);
    let map = read("tune = $F2A2 ; addr, local, , ay, BANK_6, ay.asm:8\nfar = $4C000 ; addr\n", "");
    assert_eq!(
        [address(&map, "tune"), address(&map, "far")],
        [(0xF2A2, Some(6)), (0xC000, Some(4))]
    );
}

#[test]
fn lines_are_found_only_where_they_are_certain() {
    let source = "SIZE equ 40000\n org 8000h\n ld a,(ix+SIZE)\nagain ld hl,(1+2)*(3+4) ; three\n\
        \x20ld de,(SIZE)\n my_macro 1\n nop\nlast: sub a,b\nret\n";
    let symbols = read("SIZE EQU 09C40H\nagain EQU 08003H\nlast EQU 08020H\n", source);
    assert_eq!(
        rows(&symbols),
        [(0x8000, 3), (0x8003, 4), (0x8006, 5), (0x801F, 7), (0x8020, 8), (0x8021, 9)]
    );
    assert_eq!(symbols.label_at(40000.into()), None);
    let edited = read("first EQU 08000H\nlast EQU 08001H\n", "first: nop\n nop\nlast: ret\n");
    assert_eq!(rows(&edited), [(0x8001, 3)]);
}

#[test]
fn the_roms_names_need_no_file_and_give_way_to_the_programs() {
    assert_eq!(address(&Symbols::default(), "frames+1"), (23673, None));
    assert_eq!(address(&Symbols::default(), "CLS"), (0x0D6B, None));
    assert_eq!(address(&read("cls EQU 08000H", ""), "CLS"), (0x8000, None));
}

fn in_files(name: &str, text: &str, files: &[(&str, &str)]) -> Symbols {
    let read_source = &mut |path: &str| {
        let (path, text) = files.iter().find(|it| it.0 == path)?;
        Some(Source::new(*path, (*text).into()))
    };
    Symbols { files: vec![SymbolFile::read(name, text.as_bytes(), read_source).unwrap().into()] }
}

/// The symbols are those that pasmo 0.5.3 writes for this source.
#[test]
fn pasmos_own_ways_of_writing_are_followed() {
    let source = "twice macro\n nop\n nop\n endm\n org 32768\nstart proc\n local lp\n ld b,';'\n\
        lp: djnz lp\n endp\n10 ld a,':'\ntwice\n20 inc a\nlast ret\nminus equ -1\n";
    let text =
        "00000000\tEQU 08002H\nlast\t\tEQU 08009H\nminus\t\tEQU 0FFFFH\nstart\t\tEQU 08000H\n";
    let symbols = read(text, source);
    assert_eq!(
        rows(&symbols),
        [(0x8000, 8), (0x8002, 9), (0x8004, 11), (0x8008, 13), (0x8009, 14)]
    );
    assert_eq!(symbols.name_of(0x8002.into()).unwrap(), "start+2");
    assert!(symbols.is_target(0x8002) && !symbols.is_target(0xFFFF));
}

#[test]
fn sjasmplus_names_have_modules_which_a_user_may_leave_out() {
    let source = " MODULE a\ngo ds 2\n.on ld a,b // why\n jp hl\n ENDMODULE\n MODULE b\ngo ret\n";
    let text = "a.go: EQU 0x00008000\na.go.on: EQU 0x00008002\nb.go: EQU 0x00008004\n\
        less: EQU 0xFFFFFFFE\n";
    let symbols = read(text, source);
    assert_eq!(rows(&symbols), [(0x8002, 3), (0x8003, 4), (0x8004, 7)]);
    assert_eq!(
        [".on", "less", "#8000"].map(|it| address(&symbols, it).0),
        [0x8002, 0xFFFE, 0x8000]
    );
    let error = symbols.address(&"go".parse().unwrap()).unwrap_err();
    assert!(error.to_string().contains("`a.go`, `b.go`"), "{error}");
}

#[test]
fn sources_are_found_away_from_a_large_map() {
    let padding = "|| a comment\n".repeat(100_000);
    let text = format!(
        "|SLD.data.version|1\n{padding}main.asm|1||0|-1|-1|Z|pages.size:16384,pages.count:4\n\
        part.asm|1||0|2|32768|T|\nC:\\work\\more\\far.asm|1||0|2|32769|T|\nlost.asm|1||0|2|32770|T|\n"
    );
    let files = [
        ("../src/main.asm", " include \"lib/part.asm\""),
        ("../src/lib/part.asm", " nop"),
        ("../more/far.asm", " ret"),
    ];
    let symbols = in_files("game.sld.txt", &text, &files);
    let lines: Vec<_> = symbols.line_starts().map(|(_, line)| line.to_string()).collect();
    assert_eq!(lines, ["../src/lib/part.asm:1", "../more/far.asm:1"]);
    assert!(symbols.files[0].missing_source().unwrap().message.contains("lost.asm"));
}

#[test]
fn compilers_made_up_names_give_way_to_their_authors() {
    let text = "_main = $8000 ; addr, public, , main_c, code_compiler, main.c::main::0::2:5\n\
        l_main_00101 = $8004 ; addr, local, , main_c, code_compiler, main.c:9\n\
        again = $9000 ; addr, local, , a, code_user, a.asm:2\n\
        again = $9100 ; addr, local, , b, code_user, b.asm:1\n";
    let files = [("a.asm", "PUBLIC x\n.again inc a\n ret"), ("b.asm", "again: ret")];
    let symbols = in_files("game.map", text, &files);
    assert_eq!(symbols.name_of(0x8005.into()).unwrap(), "_main+5");
    assert_eq!(rows(&symbols), [(0x9000, 2), (0x9001, 3), (0x9100, 1)]);
    let boriel = read("92D2: .LABEL._again\n92ED: .LABEL.__LABEL0\n", "");
    assert_eq!(address(&boriel, "again").0, 0x92D2);
    assert_eq!(boriel.name_of(0x92ED.into()).unwrap(), "_again+27");
}
