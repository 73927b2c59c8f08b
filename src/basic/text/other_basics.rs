//! Other BASICs, and assembly language, so that they can be refused by name.

use std::ops::Range;

use super::context::Context;
use super::line_start::{after_number, split_number};
use crate::basic::syntax::Item;
use crate::basic::{Program, Source, syntax};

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
    rests.into_iter().any(|rest| {
        !rest.starts_with(|next: char| next.is_ascii_alphanumeric() || next == '$' || next == '_')
    })
}

/// Which BASIC a text is in, and the line that shows it. `faulty` are the lines that the ROM refused:
/// apart from `#` lines and the ZX81's graphics, only those are evidence.
pub fn foreign_basic(source: &Source, faulty: &[usize]) -> Option<(&'static str, Range<usize>)> {
    let line = |span: &Range<usize>| &source.text[span.clone()];
    // The ZX81 has grey blocks. One alone might be a picture that happens to have a backslash in it.
    let grey_blocks = |span: &Range<usize>| {
        let strings = Context::split(line(span)).into_iter().filter(|it| it.0 == Context::String);
        let escapes = strings.flat_map(|(_, string)| string.as_bytes().windows(3));
        escapes
            .filter(|it| {
                matches!(it, [b'\\', b'!' | b'|', b'!' | b':' | b'.' | b'\''] | [b'\\', b'#', b'#'])
            })
            .count()
    };
    if let Some(span) =
        source.lines().find(|span| !line(span).starts_with('#') && grey_blocks(span) >= 2)
    {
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
        let (_, first) = signs.first()?;
        (signs.len() + supporting >= foreign.enough).then(|| (foreign.name, first.clone()))
    })
}

/// The statements of a line, in upper case, with their strings emptied and without any remark.
fn code_of(line: &str) -> Vec<String> {
    let body = &line[split_number(line).map_or(0, |(_, body)| body)..];
    let code = Context::split(body).into_iter().map(|(context, text)| match context {
        Context::Code => text,
        Context::String => "\"\"",
        Context::Remark => "",
    });
    String::from_iter(code).split(':').map(|code| code.trim().to_ascii_uppercase()).collect()
}

/// Whether most of a text's rows are Z80 instructions, or an assembler's directives.
pub fn is_assembly(text: &str) -> bool {
    /// IN, OUT, SUB and END are left out, since a line of BASIC can begin with them.
    const WORDS: &str = "ADC ADD AND BIT CALL CCF CP CPIR CPL DAA DEC DI DJNZ EI EX EXX HALT IM INC JP JR LD \
        LDDR LDI LDIR NEG NOP OR POP PUSH RES RET RETI RL RLA RLC RLCA RR RRA RRC RRCA RST SBC SCF SET SLA \
        SRA SRL XOR ORG EQU DB DW DS DEFB DEFW DEFS DEFM DEVICE INCBIN INCLUDE MACRO ENDM MODULE SAVETAP SAVESNA";
    let is_instruction = |word: &str| {
        WORDS.split(' ').any(|known| known.eq_ignore_ascii_case(word.trim_start_matches('.')))
    };
    let rows = text
        .lines()
        .map(|row| row[after_number(row)..].split([';', '#']).next().unwrap_or_default().trim());
    let rows: Vec<_> = rows.filter(|row| !row.is_empty() && !row.ends_with(':')).collect();
    // An instruction may have a label before it.
    let instructions = rows.iter().filter(|row| row.split_whitespace().take(2).any(is_instruction));
    2 * instructions.count() > rows.len()
}

/// Which other BASIC a tokenized program is in, and the line that shows it. The Next's own commands
/// have the codes of the Spectrum's graphics.
pub fn foreign_binary(program: &Program) -> Option<(&'static str, u16)> {
    let is_next_command =
        |it: &syntax::Statement| matches!(it.items.first(), Some((Item::Symbol(0x81..), _)));
    let line =
        program.lines().find(|line| syntax::statements(line.text()).iter().any(is_next_command))?;
    Some((NEXT, line.number))
}
