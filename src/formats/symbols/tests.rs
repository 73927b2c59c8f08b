use super::*;

fn read(text: &str, source: &str) -> Symbols {
    let read_source =
        &mut |path: &str| (path == "game.asm").then(|| Source::new(path, source.into()));
    Symbols {
        files: vec![SymbolFile::read("game.sym", text.as_bytes(), read_source).unwrap().into()],
    }
}

fn address(symbols: &Symbols, name: &str) -> (u16, Option<u8>) {
    let found = symbols.address(&name.parse().unwrap()).unwrap();
    (found.address, found.bank)
}

fn rows(symbols: &Symbols) -> Vec<(u16, usize)> {
    symbols.lines().map(|(place, line)| (place.address, line.row)).collect()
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
    assert_eq!(rows(&symbols), [(0x8000, 3), (0x8003, 4), (0x8006, 5), (0x8020, 8), (0x8021, 9)]);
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
