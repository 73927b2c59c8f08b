//! Lets keywords be typed letter by letter in an editor that takes a keyword to a key.

use super::{Reading, Vocabulary, learn_from, tokenize};
use crate::basic::rom::judge::Judge;
use crate::basic::syntax::without_hidden_numbers;
use crate::basic::text::{Cell, CellKind};
use crate::basic::{Program, Variables, console};
use crate::machine::{Machine, Model};

/// Tokenizes the line that ENTER has just ended, and says whether the ROM will accept it.
pub fn respell_edit_line(machine: &mut Machine) -> bool {
    let line = console::edit_line(machine);
    let number_length =
        line.iter().take_while(|byte| byte.is_ascii_digit() || **byte == b' ').count();
    let (number, typed) = line.split_at(number_length);

    let model = machine.model().in_48_basic();
    let mut vocabulary = Vocabulary::new(model);
    for name in Variables::in_memory(machine).names() {
        vocabulary.learn_name(name.trim_end_matches(['$', '(']).as_bytes());
    }
    for line in Program::in_memory(machine).unwrap_or_default().lines() {
        learn_from(&cells(&without_hidden_numbers(line.text()).0), &mut vocabulary);
    }
    learn_from(&cells(typed), &mut vocabulary);

    let (reading, verdict) = tokenize(&cells(typed), &vocabulary, &mut Judge::new(model));
    console::set_edit_line(machine, &[number.trim_ascii(), &reading.bytes].concat());
    verdict.is_ok()
}

/// Tokenizes a command that typein itself gives, such as `RUN 10`, without asking the ROM.
pub fn tokenize_command(command: &str) -> Vec<u8> {
    Reading::of(&cells(command.as_bytes()), &Vocabulary::new(Model::Spectrum48), &[]).bytes
}

fn cells(bytes: &[u8]) -> Vec<Cell> {
    let kind =
        |code| if (b' '..0x80).contains(&code) { CellKind::Typed } else { CellKind::Escaped };
    bytes.iter().enumerate().map(|(at, &code)| Cell { code, kind: kind(code), at }).collect()
}
