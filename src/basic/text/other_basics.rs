//! Other BASICs, and assembly language, so that they can be refused by name.

use std::collections::BTreeSet;
use std::ops::Range;

use super::context::Context;
use super::line_start::after_number;
use crate::basic::syntax::Item;
use crate::basic::{Program, Source, syntax};

const NEXT: &str = "NextBASIC, for the ZX Spectrum Next";
const ZX81: &str = "ZX81 BASIC";

struct Foreign {
    name: &'static str,
    /// Whether a statement, in upper case and with its strings emptied, belongs to this BASIC.
    is_sign: fn(&str) -> bool,
    /// How many signs it takes. One slip of habit in a Spectrum listing is only an error.
    enough: usize,
}

const FOREIGN: [Foreign; 4] = [
    Foreign { name: "Boriel's ZX BASIC, which is compiled", is_sign: is_boriels, enough: 1 },
    Foreign { name: NEXT, is_sign: is_nexts, enough: 1 },
    Foreign { name: ZX81, is_sign: is_zx81s, enough: 1 },
    Foreign { name: "Microsoft BASIC", is_sign: is_microsofts, enough: 2 },
];

fn is_boriels(code: &str) -> bool {
    begins(
        code,
        "#INCLUDE,#DEFINE,#PRAGMA,SUB,FUNCTION,DECLARE,END IF,END SUB,END FUNCTION,END WHILE",
    ) || begins(code, "DIM") && code.contains(" AS ")
}

fn is_nexts(code: &str) -> bool {
    let commands = "LAYER,SPRITE,BANK,RUN AT,PALETTE,DEFPROC,ENDPROC,REPEAT UNTIL,TILE,#BANKFILE";
    let is_integer = |it: &[u8]| matches!(it, [b' ' | b'=' | b';', b'%', b'A'..=b'Z']);
    begins(code, commands) && !code.contains('=') || code.as_bytes().windows(3).any(is_integer)
}

fn is_zx81s(code: &str) -> bool {
    ["FAST", "SLOW", "SCROLL"].contains(&code) || begins(code, "UNPLOT") && !code.contains('=')
}

fn is_microsofts(code: &str) -> bool {
    code == "END"
        || code.split_once("THEN").is_some_and(|(_, rest)| rest.trim().parse::<u16>().is_ok())
        || begins(code, "ON,LOCATE,WEND,COLOR,DEFINT") && !code.contains('=')
        || ["LEFT$(", "MID$(", "RIGHT$(", "RND(", " ELSE "].iter().any(|it| code.contains(it))
}

/// `words` have commas between them.
fn begins(code: &str, words: &str) -> bool {
    let is_in_name = |next: char| next.is_ascii_alphanumeric() || next == '$' || next == '_';
    words
        .split(',')
        .filter_map(|it| code.strip_prefix(it))
        .any(|rest| !rest.starts_with(is_in_name))
}

/// Which BASIC a text is in, and the line that shows it. `faulty` are the lines that the ROM refused:
/// apart from `#` lines and the ZX81's graphics, only those are evidence.
pub fn foreign_basic(
    source: &Source,
    faulty: &BTreeSet<usize>,
) -> Option<(&'static str, Range<usize>)> {
    let line = |span: &Range<usize>| &source.text[span.clone()];
    // The ZX81 has grey blocks. One alone might be a picture that happens to have a backslash in it.
    let is_grey = |it: &&[u8]| {
        matches!(it, [b'\\', b'!' | b'|', b'!' | b':' | b'.' | b'\''] | [b'\\', b'#', b'#'])
    };
    let grey_blocks = |span: &Range<usize>| {
        let strings = Context::split(line(span)).into_iter().filter(|it| it.0 == Context::String);
        strings.flat_map(|(_, string)| string.as_bytes().windows(3)).filter(is_grey).count()
    };
    let mut rows = source.lines().filter(|span| !line(span).starts_with('#'));
    if let Some(span) = rows.find(|span| grey_blocks(span) >= 2) {
        return Some((ZX81, span));
    }
    // Spectrum listings go through preprocessors too, so such a line counts only among many faults.
    let code_lines = source.text.lines().filter(|it| !it.trim().is_empty() && !it.starts_with('#'));
    let is_mostly_faulty = faulty.len() >= 2 && 3 * faulty.len() >= code_lines.count();
    let is_preprocessor = |text: &str| {
        text.starts_with("#bankfile ")
            || is_mostly_faulty
                && ["#include <", "#include \"", "#pragma "].iter().any(|it| text.starts_with(it))
    };
    let mut suspects = Vec::new();
    for (number, span) in (1..).zip(source.lines()) {
        if faulty.contains(&number) || is_preprocessor(line(&span)) {
            suspects.push((code_of(line(&span)), span));
        }
    }
    let lacks_let =
        |code: &String| code.split_once('=').is_some_and(|it| !it.0.trim().contains(' '));
    let supporting = usize::from(suspects.iter().any(|(code, _)| code.iter().any(lacks_let)));
    // A Spectrum programmer may slip into Microsoft's habits, so a statement that only the Spectrum
    // has outweighs those.
    let capitals = source.text.to_ascii_uppercase();
    let is_sinclairs =
        ["BORDER ", "PAPER ", " INK ", "PRINT AT "].iter().any(|it| capitals.contains(it));
    FOREIGN.iter().filter(|foreign| foreign.enough == 1 || !is_sinclairs).find_map(|foreign| {
        let mut signs = suspects.iter().filter(|it| it.0.iter().any(|it| (foreign.is_sign)(it)));
        let (_, first) = signs.next()?;
        (1 + signs.count() + supporting >= foreign.enough).then(|| (foreign.name, first.clone()))
    })
}

/// The statements of a line, in upper case, with their strings emptied and without any remark.
fn code_of(line: &str) -> Vec<String> {
    let body = &line[after_number(line)..];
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
