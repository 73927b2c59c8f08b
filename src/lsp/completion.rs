//! What could be typed next. The likeliest kinds are sorted first, and the editor filters them.

use lsp_types::{
    CompletionItem, CompletionItemKind as Kind, CompletionItemTextEdit, Position, Range, TextEdit,
};

use super::manual::Keyword;
use super::messages::markdown;
use super::text::units;
use super::workspace::View;
use crate::basic::{Context, OPTIONS, Role, SectionKind, Symbol, keyword};
use crate::formats::symbols::SystemVariable;

const DIRECTIVES: [(&str, &str); 9] = [
    ("include", "Another listing's lines"),
    ("code", "A file and its address, for LOAD \"\" CODE"),
    ("screen", "A picture, for LOAD \"\" SCREEN$"),
    ("udg", "A picture of 8x8 cells, for the UDGs from A on"),
    ("autostart", "The line or @label to start at"),
    ("encoding", "What the bytes of an 8-bit file mean"),
    ("allow", "Silences one kind of finding"),
    ("hint", "Help for the window to show"),
    ("button", "The keys that a click on a cell presses"),
];

struct Items<'a> {
    cursor: Position,
    /// The line up to the cursor, in capitals.
    typed: &'a str,
    /// The length of the word that the cursor ends.
    word: usize,
    found: Vec<CompletionItem>,
}

impl Items<'_> {
    fn add(
        &mut self,
        label: &str,
        kind: Kind,
        detail: &str,
        is_likely: bool,
    ) -> &mut CompletionItem {
        // `GO T` is the start of GO TO, though only `T` is a word.
        let is_begun = |&length: &usize| {
            let before = self.typed.strip_suffix(&label[..length]);
            before.is_some_and(|it| !it.ends_with(|last: char| last.is_ascii_alphabetic()))
        };
        let length = (self.word + 1..=label.len()).rev().find(is_begun).unwrap_or(self.word);
        let start = Position { character: self.cursor.character - length as u32, ..self.cursor };
        let edit = TextEdit { range: Range { start, end: self.cursor }, new_text: label.into() };
        self.found.push_mut(CompletionItem {
            label: label.into(),
            kind: Some(kind),
            detail: Some(detail.into()),
            sort_text: Some(format!("{}{label}", u8::from(!is_likely))),
            text_edit: Some(edit.into()),
            ..Default::default()
        })
    }
}

pub fn complete(view: &View, asked: Position) -> Vec<CompletionItem> {
    let typed = view.text.before(asked).to_ascii_uppercase();
    let cursor = Position { character: units(&typed), ..asked };
    let is_part = |it: char| it.is_ascii_alphanumeric() || "$_@".contains(it);
    let word = &typed[typed.trim_end_matches(is_part).len()..];
    // A word may run on from a number, as in `10PRI`, or a label from a keyword.
    let word = match word.rfind('@') {
        Some(at) => &word[at..],
        None if word.contains(|it: char| !it.is_ascii_digit()) => {
            word.trim_start_matches(|it: char| it.is_ascii_digit())
        }
        None => word,
    };
    let before = typed[..typed.len() - word.len()].trim();
    let context = Context::after(before);
    let is_after = |words: &[&str]| words.iter().any(|it| before.ends_with(it));
    let mut items = Items { cursor, typed: &typed, word: word.len(), found: Vec::new() };

    if word.starts_with('@') && context != Context::String {
        add_targets(view, &mut items);
    } else if before == "#" {
        for (name, meaning) in
            DIRECTIVES.into_iter().chain(OPTIONS.iter().map(|&it| (it, "A set-up option")))
        {
            items.add(&format!("{name}:"), Kind::Property, meaning, true);
        }
    } else if context != Context::Code
        || before.starts_with(['#', ';'])
        || word.starts_with(|it: char| it.is_ascii_digit())
    {
        // Whatever were offered here, ENTER would take it in place of what has been typed.
    } else {
        if is_after(&["GO TO", "GOTO", "GO SUB", "GOSUB", "RESTORE", "RUN"]) {
            add_targets(view, &mut items);
        } else if is_after(&["PEEK", "POKE"]) {
            for SystemVariable { address, name, meaning, .. } in SystemVariable::all() {
                let item = items.add(name, Kind::Constant, &format!("{address}: {meaning}"), false);
                if let Some(CompletionItemTextEdit::TextEdit(edit)) = &mut item.text_edit {
                    edit.new_text = address.to_string();
                }
            }
        }
        let wants_command =
            before.bytes().all(|it| it.is_ascii_digit()) || is_after(&[":", "THEN"]);
        add_names(view, &mut items, is_after(&["FN"]), wants_command);
        add_keywords(view, &mut items, wants_command);
    }
    items.found
}

/// Labels, and the numbers of subroutines that have none.
fn add_targets(view: &View, items: &mut Items) {
    for section in view.listing().outline(&view.analysis.index) {
        if section.kind != SectionKind::Function {
            items.add(&section.name, Kind::Reference, &section.remark, true);
        }
    }
}

fn add_names(view: &View, items: &mut Items, wants_function: bool, wants_command: bool) {
    for (symbol, occurrences) in view.analysis.index.symbols() {
        let Some(first) = occurrences.iter().find(|it| it.role == Role::Definition) else {
            continue;
        };
        let written = &view.listing().source.text[first.span.clone()];
        let written = if written.is_ascii() { written } else { continue };
        match symbol {
            Symbol::Function(_) if wants_function => items.add(written, Kind::Function, "FN", true),
            Symbol::Variable(name) if !wants_function => {
                let detail = match name.chars().last() {
                    Some('$') => "string",
                    Some('(') => "array",
                    _ => "number",
                };
                items.add(written, Kind::Variable, detail, !wants_command)
            }
            _ => continue,
        };
    }
}

fn add_keywords(view: &View, items: &mut Items, wants_command: bool) {
    let keywords = keyword::all(view.listing().model);
    for (token, spelling) in keywords.filter(|&(token, _)| !keyword::is_comparison(token)) {
        let Some(entry) = Keyword::of(token) else { continue };
        let is_likely = match wants_command {
            true => keyword::is_command(token),
            false => keyword::can_begin_operand(token) || keyword::can_follow_operand(token),
        };
        items.add(spelling, Kind::Keyword, entry.syntax, is_likely).documentation =
            Some(markdown(entry.meaning.into()).into());
    }
}
