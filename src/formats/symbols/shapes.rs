//! An instruction without its numbers, such as `LD A,(n)`. That is enough to know its length, and
//! whether a row of source and some bytes of memory are the same instruction.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::z80::Disassembly;

const NAMED_OPERANDS: [&str; 28] = [
    "A", "B", "C", "D", "E", "H", "L", "I", "R", "AF", "AF'", "BC", "DE", "HL", "SP", "IX", "IY",
    "IXH", "IXL", "IYH", "IYL", "Z", "NZ", "NC", "PO", "PE", "P", "M",
];

/// Of the shortest encoding, which is the one that assemblers choose.
static LENGTHS: LazyLock<HashMap<String, u16>> = LazyLock::new(|| {
    let codes = (0..=u8::MAX).flat_map(|opcode| {
        let prefixed = [0xCB, 0xED, 0xDD, 0xFD].map(|prefix| [prefix, opcode, 0, 0]);
        let indexed_bits = [0xDD, 0xFD].map(|prefix| [prefix, 0xCB, 0, opcode]);
        prefixed.into_iter().chain(indexed_bits).chain([[opcode, 0, 0, 0]])
    });
    let mut lengths = HashMap::new();
    for Disassembly { text, length } in codes.map(|code| Disassembly::of(0, code)) {
        let known = lengths.entry(shape(&text)).or_insert(length);
        *known = length.min(*known);
    }
    lengths.retain(|shape: &String, _| !shape.starts_with("DEFB"));
    lengths
});

/// None unless the text is one plain Z80 instruction.
pub fn length(shape: &str) -> Option<u16> {
    LENGTHS.get(shape).copied()
}

pub fn shape(instruction: &str) -> String {
    let text = instruction.trim().to_ascii_uppercase().replace('[', "(").replace(']', ")");
    let Some((mnemonic, operands)) = text.split_once(char::is_whitespace) else { return text };
    let mut operands: Vec<_> = operands.split(',').map(operand).collect();
    // Assemblers differ on whether the accumulator is written.
    if ["ADD", "ADC", "SUB", "SBC", "AND", "XOR", "OR", "CP"].contains(&mnemonic)
        && matches!(&operands[..], [first, _] if first == "A")
    {
        operands.remove(0);
    }
    // sjasmplus takes `JP HL` for `JP (HL)`.
    if mnemonic == "JP" && operands == ["HL"] {
        return "JP (HL)".into();
    }
    format!("{mnemonic} {}", operands.join(","))
}

fn operand(text: &str) -> String {
    let text: String = text.split_whitespace().collect();
    let text = match &text[..] {
        "XH" | "HX" => "IXH",
        "XL" | "LX" => "IXL",
        "YH" | "HY" => "IYH",
        "YL" | "LY" => "IYL",
        other => other,
    };
    let plain = |text: &str| NAMED_OPERANDS.into_iter().find(|&it| it == text).unwrap_or("n");
    // `(1+2)*(3+4)` is no reference to memory.
    let is_whole = |inner: &&str| inner.find(')') >= inner.find('(');
    match text.strip_prefix('(').and_then(|it| it.strip_suffix(')')).filter(is_whole) {
        Some(inner) => match inner.split(['+', '-']).next() {
            Some(index @ ("IX" | "IY")) => format!("({index})"),
            // sjasmplus makes two instructions of `(HL+)`.
            Some("BC" | "DE" | "HL") => format!("({inner})"),
            _ => format!("({})", plain(inner)),
        },
        None => plain(text).into(),
    }
}
