//! Other BASICs, so that they can be refused by name and not line by line.

use std::ops::Range;

use super::line_start::split_number;
use crate::basic::scanner::{Item, statements};
use crate::basic::{Program, Source};

const NEXT: &str = "NextBASIC, for the ZX Spectrum Next";

struct Foreign {
    name: &'static str,
    /// Whether a statement, in upper case and with its strings emptied, belongs to this BASIC.
    is_sign: fn(&str) -> bool,
    /// How many signs it takes. One slip of habit in a Spectrum listing is only an error.
    enough: usize,
}

const FOREIGN: [Foreign; 4] = [
    Foreign {
        name: "Boriel's ZX BASIC, which is compiled",
        is_sign: |code| {
            begins(
                code,
                &[
                    "#INCLUDE",
                    "#DEFINE",
                    "#PRAGMA",
                    "SUB",
                    "FUNCTION",
                    "END IF",
                    "END SUB",
                    "END FUNCTION",
                    "END WHILE",
                    "DECLARE",
                ],
            ) || begins(code, &["DIM"]) && code.contains(" AS ")
        },
        enough: 1,
    },
    Foreign {
        name: NEXT,
        is_sign: |code| {
            begins(
                code,
                &[
                    "LAYER",
                    "SPRITE",
                    "BANK",
                    "RUN AT",
                    "PALETTE",
                    "DEFPROC",
                    "ENDPROC",
                    "REPEAT UNTIL",
                    "TILE",
                    "#BANKFILE",
                ],
            ) && !code.contains('=')
                || code
                    .as_bytes()
                    .windows(3)
                    .any(|it| matches!(it, [b' ' | b'=' | b';', b'%', b'A'..=b'Z']))
        },
        enough: 1,
    },
    Foreign {
        name: "ZX81 BASIC",
        is_sign: |code| {
            ["FAST", "SLOW", "SCROLL"].contains(&code)
                || begins(code, &["UNPLOT"]) && !code.contains('=')
        },
        enough: 1,
    },
    Foreign {
        name: "Microsoft BASIC",
        is_sign: |code| {
            let after_then = code.split_once("THEN").map(|(_, rest)| rest.trim());
            code == "END"
                || after_then.is_some_and(|rest| rest.parse::<u16>().is_ok())
                || begins(code, &["ON", "LOCATE", "WEND", "COLOR", "DEFINT"]) && !code.contains('=')
                || ["LEFT$(", "MID$(", "RIGHT$(", "RND(", " ELSE "]
                    .iter()
                    .any(|it| code.contains(it))
        },
        enough: 2,
    },
];

fn begins(code: &str, words: &[&str]) -> bool {
    let rests = words.iter().filter_map(|word| code.strip_prefix(word));
    rests
        .into_iter()
        .any(|rest| !rest.starts_with(|next: char| next.is_ascii_alphanumeric() || next == '$'))
}

/// Which BASIC a text is in, and the line that shows it. `faulty` are the lines that the ROM refused:
/// apart from `#` lines and the ZX81's graphics, only those are evidence.
pub fn foreign_basic(source: &Source, faulty: &[usize]) -> Option<(&'static str, Range<usize>)> {
    let line = |span: &Range<usize>| &source.text[span.clone()];
    // The ZX81 has grey blocks. One alone might be a picture that happens to have a backslash in it.
    let grey_blocks = |span: &Range<usize>| {
        let strings =
            line(span).split('"').skip(1).step_by(2).filter(|_| !line(span).starts_with('#'));
        let escapes = strings.flat_map(|string| string.as_bytes().windows(3));
        escapes
            .filter(|it| {
                matches!(it, [b'\\', b'!' | b'|', b'!' | b':' | b'.' | b'\''] | [b'\\', b'#', b'#'])
            })
            .count()
    };
    if let Some(span) = source.lines().find(|span| grey_blocks(span) >= 2) {
        return Some((FOREIGN[2].name, span));
    }
    // Spectrum listings go through preprocessors too, so such a line counts only among many faults.
    let code_lines = source.text.lines().filter(|it| !it.trim().is_empty() && !it.starts_with('#'));
    let is_mostly_faulty = faulty.len() >= 2 && 3 * faulty.len() >= code_lines.count();
    let is_preprocessor = |text: &str| {
        text.starts_with("#bankfile ")
            || is_mostly_faulty
                && ["#include <", "#include \"", "#pragma "].iter().any(|it| text.starts_with(it))
    };
    let suspects: Vec<_> = (1..)
        .zip(source.lines())
        .filter(|(number, span)| {
            faulty.binary_search(number).is_ok() || is_preprocessor(line(span))
        })
        .map(|(_, span)| (code_of(line(&span)), span))
        .collect();
    if suspects.is_empty() {
        return None;
    }
    let capitals = source.text.to_ascii_uppercase();
    let is_sinclairs =
        ["BORDER ", "PAPER ", " INK ", "PRINT AT "].iter().any(|it| capitals.contains(it));
    // A Spectrum programmer may slip into Microsoft's habits, so a statement that only the Spectrum
    // has outweighs those.
    FOREIGN.iter().filter(|foreign| foreign.enough == 1 || !is_sinclairs).find_map(|foreign| {
        let signs: Vec<_> = suspects
            .iter()
            .filter(|(code, _)| code.iter().any(|it| (foreign.is_sign)(it)))
            .collect();
        let lacks_let = |(code, _): &&(Vec<String>, _)| {
            code.iter()
                .any(|it| it.split_once('=').is_some_and(|(name, _)| !name.trim().contains(' ')))
        };
        let supporting = usize::from(suspects.iter().any(|it| lacks_let(&it)));
        let first = signs.first().filter(|_| signs.len() + supporting >= foreign.enough)?;
        Some((foreign.name, first.1.clone()))
    })
}

/// The statements of a line, in upper case, with their strings emptied and without any remark.
fn code_of(line: &str) -> Vec<String> {
    let body = &line[split_number(line).map_or(0, |(_, body)| body)..];
    let unquoted = body.split('"').step_by(2).collect::<Vec<_>>().join("\"\"").to_ascii_uppercase();
    let statements = unquoted.split(':').map(str::trim).take_while(|code| !code.starts_with("REM"));
    statements.map(String::from).collect()
}

/// Which other BASIC a tokenized program is in, and the line that shows it. The Next's own commands
/// have the codes of the Spectrum's graphics.
pub fn foreign_binary(program: &Program) -> Option<(&'static str, u16)> {
    let is_next_command = |item: Option<&Item>| matches!(item, Some(Item::Symbol(0x81..)));
    let mut lines = program.lines();
    let line =
        lines.find(|line| statements(line.text()).iter().any(|it| is_next_command(it.item(0))))?;
    Some((NEXT, line.number))
}
