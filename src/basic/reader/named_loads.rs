//! BASin's way to name a file: `LOAD "name" CODE` or `LOAD "name" SCREEN$`.

use crate::basic::keyword::{CODE, SCREEN};
use crate::basic::syntax::{Load, Node, statements};
use crate::basic::text::{after_number, label_of, parse_address};
use crate::basic::tokenize_command;

pub struct NamedLoad {
    pub name: String,
    pub is_screen: bool,
    /// What follows CODE. It is 0 if that is computed, since the file's own then does not matter.
    pub address: Option<u16>,
}

impl NamedLoad {
    /// The files must be known before the listing is read, so this takes the row by itself.
    pub fn all_in(row: &str) -> Vec<Self> {
        if row.trim_start().starts_with(['#', ';']) || !row.to_ascii_uppercase().contains("LOAD") {
            return Vec::new();
        }
        let line =
            tokenize_command(label_of(row).map_or(&row[after_number(row)..], |(_, rest)| rest));
        let all = statements(&line);
        let named = all.iter().filter_map(|statement| {
            let name = String::from_utf8_lossy(&Load::of(statement, 0, &line)?.name?).into_owned();
            let load = statement.acting();
            let clause = load.clause(CODE).or(load.clause(SCREEN))?;
            let text = |it: &Node| String::from_utf8_lossy(&line[it.span.clone()]);
            let address = clause.children.first().map(|it| parse_address(&text(it)).unwrap_or(0));
            Some(Self { name, is_screen: load.clause(CODE).is_none(), address })
        });
        named.filter(|load| !load.name.trim().is_empty()).collect()
    }
}
