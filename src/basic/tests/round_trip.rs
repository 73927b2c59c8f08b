//! Any program survives being written as text and read back.

use proptest::prelude::*;

use crate::basic::{Directives, Listing, Program, write_listing};
use crate::test_support::{listing, seeded};

fn assert_survives(program: &Program) {
    let text = write_listing(program, &Directives::default());
    let read = listing(&text);
    assert!(!read.has_errors(), "{}", read.errors());
    assert_eq!(read.program, *program, "{text}");
}

#[test]
fn only_what_is_odd_is_escaped() {
    let text = "# dialect: typein\n# name: a\\{13}b\n# autostart: 10\n  10 PRINT 1\\{=7};.5;\"\\{16}\\{2}▚\": REM \\{0}Ⓐ\\{RND}\\{32}\n  20 \\{raw}MOVE 1\\{=1} TO\n# bytes: 00 1E 02 00 F5 F5\n# variables: 61 00 00 03 00 00\n";
    let read = listing(text);
    assert_eq!(read.program.bytes[..13], [0, 10, 30, 0, 0xF5, b'1', 0x0E, 0, 0, 7, 0, 0, b';']);
    assert_eq!(write_listing(&read.program, &Directives::default()), text);
}

#[test]
fn what_a_call_left_in_a_def_fn_is_not_written() {
    let read = listing("# dialect: typein\n10 DEF FN f(x\\{=2},s$\\{=29 0C 5D 03 00})=x+1\\{=7}");
    assert_eq!(read.program.bytes[8..14], [0x0E, 0, 0, 2, 0, 0]);
    assert_eq!(
        write_listing(&read.program, &Directives::default()),
        "# dialect: typein\n  10 DEF FN f(x,s$)=x+1\\{=7}\n"
    );
}

/// Pieces that make lines which are nearly BASIC, where a writer is likeliest to slip.
fn piece() -> impl Strategy<Value = Vec<u8>> {
    let words = [
        "\"", " ", ":", "a", "TO", "GO", "PRINT", "<", "=", ">", "\\", "{", "}", "$", "#", "(",
        ",", ";", "e", "1",
    ];
    prop_oneof![
        4 => prop::sample::select(words.to_vec()).prop_map(|word| word.as_bytes().to_vec()),
        3 => (0xA3..=0xFF_u8).prop_map(|token| vec![token]),
        2 => any::<[u8; 5]>().prop_map(|hidden| [&b"12\x0E"[..], &hidden].concat()),
        1 => any::<u8>().prop_map(|byte| vec![byte]),
    ]
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn lines_of_any_bytes(
        lines in prop::collection::vec((0..0x4000_u16, prop::sample::select(&[0xF5, 0xEA, 0xE4, b' '][..]), prop::collection::vec(piece(), 0..8)), 0..6),
        tail in prop::collection::vec(any::<u8>(), 0..9),
        variables in prop::collection::vec(any::<u8>(), 0..40),
        autostart in prop::option::of(0..0x8000_u16),
        name in prop::collection::vec(any::<u8>(), 0..9),
    ) {
        let mut program = Program { variables, autostart, name: Some([name, vec![b'z']].concat()), ..Program::default() };
        for (number, first, pieces) in lines {
            program.push_line(number, &[vec![first], pieces.concat()].concat());
        }
        program.bytes.extend(tail);
        assert_survives(&program);
        let listed = Listing::of_program("", program, &crate::setup::Setup::default(), false);
        prop_assert!(listed.lines.iter().all(|line| line.origins.len() == line.text.len() + 1));
    }

    #[test]
    fn any_text_is_read_without_a_panic(text in r#"([0-9]{1,3} ?|PRINT|LET |to|REM|[a-c]|[ "$(),:;=@\\{}#\n]|é|“|Ⓐ|```|Var a: Num = ){0,40}"#) {
        let read = listing(&text);
        prop_assert!(read.diagnostics.iter().all(|it| !it.to_string().is_empty()));
        prop_assert!(read.has_errors() || !read.program.bytes.is_empty());
    }
}
