use proptest::prelude::*;

use super::{Item, Kind, Node, charset, items, statements};
use crate::basic::tokenize_command;
use crate::test_support::{listing, seeded};

/// A node that has children is in square brackets, and one that is not understood has a `?`.
fn outline(node: &Node, line: &[u8]) -> String {
    let own = match node.kind {
        Kind::Unknown | Kind::Missing | Kind::Brackets { is_closed: false } => "?".into(),
        Kind::Function(token) | Kind::Clause(token) | Kind::Sign(token) => {
            charset::display(&[token])
        }
        _ if node.children.is_empty() => charset::display(&line[node.span.clone()]),
        _ => String::new(),
    };
    let children: Vec<_> = node.children.iter().map(|child| outline(child, line)).collect();
    let all = format!("{own} {}", children.join(" ")).replace(['\\', '{', '}'], "");
    if children.is_empty() { all.trim().into() } else { format!("[{}]", all.trim()) }
}

/// The priorities are those of the table in the Spectrum's manual.
#[test]
fn a_statement_has_the_structure_that_the_rom_gives_it() {
    for (text, expected) in [
        ("LET a=b=1+2*-c^2", "a = [b = [1 + [2 * [- [c ↑ 2]]]]]"),
        ("IF NOT a=1 AND SIN x+1 THEN", "[[NOT [a = 1]] AND [[SIN x] + 1]] THEN"),
        ("PRINT #0;AT 1,2;a$(2 TO ),PI", "[# 0] ; [AT 1 2] ; [a$ [2 TO]] , PI"),
        ("SAVE !CHR$ 65 CODE 1,CODE a$", "! [CHR$ 65] [CODE 1 [CODE a$]]"),
        ("DEF FN f(x,y)=FN g(x)", "f [x , y] = [FN g [x]]"),
        ("PRINT (1+", "[? [1 + ?]]"),
        ("PRINT 1)\"a\"", "1 ? [? \"a\"]"),
    ] {
        let line = tokenize_command(text);
        let statement = &statements(&line)[0];
        let parts: Vec<_> = statement.parts.iter().map(|part| outline(part, &line)).collect();
        assert_eq!(parts.join(" "), expected);
        assert_eq!(statement.is_understood(), !expected.contains('?'), "{text}");
    }
}

#[test]
fn what_the_rom_accepts_is_understood() {
    for text in [
        include_str!("../../../programs/3d-tic-tac-toe-plus.bas"),
        "1 INPUT (\"a\";b);LINE c$: LOAD \"\" DATA d(): LOAD \"\" SCREEN$: PLOT INK 1;2,3: DEF FN a$(b$)=b$( TO 1)",
    ] {
        let read = listing(text);
        assert_eq!(read.errors(), "");
        assert!(read.program.statements().all(|it| it.is_understood()));
    }
}

#[test]
fn a_number_is_one_item_typed_or_stored() {
    let spans = |line: &[u8]| items(line).map(|(_, span)| span).collect::<Vec<_>>();
    assert_eq!(spans(b"Hi sc2 +1e+2+\x10\x02.5"), [0..6, 7..8, 8..12, 12..13, 15..17]);
    let stored: Vec<_> = items(b"1e+2\x0E\0\0d\0\0").collect();
    assert_eq!(stored, [(Item::Number(Some([0, 0, 100, 0, 0])), 0..10)]);
}

#[test]
fn no_statement_ends_in_a_string_a_hidden_number_or_a_remark() {
    let line = b"\xFA58\x0E\0\0:\0\0\xCB\xF5\"a\"\":\": \xEAb:c";
    let extents: Vec<_> = statements(line).into_iter().map(|it| &line[it.extent]).collect();
    assert_eq!(extents, [&b"\xFA58\x0E\0\0:\0\0"[..], b"\xF5\"a\"\":\"", b" \xEAb:c"]);
}

proptest! {
    #![proptest_config(seeded(300))]

    /// Repeating the bytes nests them as deeply as a line can.
    #[test]
    fn any_bytes_are_parsed_and_no_name_is_lost(
        bytes in prop::collection::vec(prop_oneof![prop::sample::select(&b"(a)-,\"^\xA8"[..]), 0xA5..0xEA_u8], 1..9),
        times in prop::sample::select(&[1, 2, 4000][..]),
    ) {
        for statement in statements(&[vec![0xF5], bytes.repeat(times)].concat()) {
            let names = statement.items.iter().skip(1).filter(|it| matches!(it.0, Item::Name(_)));
            prop_assert_eq!(statement.symbols().len(), names.count());
        }
    }
}
