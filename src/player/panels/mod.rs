//! Menus, dialogs and the help, as values for a front end to draw. While one is open, it has the
//! keyboard and the machine stands still.

pub mod browser;
pub mod dialogs;
pub mod menus;
mod navigation;

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use super::command::{Command, FileUse};
use crate::machine::{Keys, Picture};

#[derive(Clone, PartialEq, Eq)]
pub enum Panel {
    /// With the shift keys that have been clicked on its keyboard.
    Help {
        shifts: Keys,
    },
    /// Its place in the menu bar, and its rows.
    Menu(usize, List),
    Dialog(Dialog),
}

#[derive(Clone, Default, PartialEq, Eq)]
pub struct List {
    pub rows: Vec<Row>,
    pub selected: Option<usize>,
}

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Row {
    pub label: String,
    /// A shortcut or a remark, for the right-hand side.
    pub detail: String,
    pub is_checked: bool,
    /// A line goes above it.
    pub begins_group: bool,
    pub thumbnail: Option<Rc<Picture>>,
    /// None if it cannot be chosen now.
    pub command: Option<Command>,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Dialog {
    pub title: String,
    pub text: String,
    pub strip: Option<Arc<Strip>>,
    pub list: List,
    pub field: Option<Field>,
    /// What was wrong with the last thing typed in the field.
    pub problem: Option<String>,
}

/// The part of a picture that a doubt is about, in grey, row by row.
#[derive(PartialEq, Eq)]
pub struct Strip {
    pub width: usize,
    pub shades: Vec<u8>,
}

/// A line to type in.
#[derive(Clone, PartialEq, Eq)]
pub struct Field {
    pub(super) purpose: FieldUse,
    /// The word on the button that takes it.
    pub action: &'static str,
    pub text: String,
    /// The text is a suggestion, which typing replaces.
    pub is_selected: bool,
}

#[derive(Clone, PartialEq, Eq)]
pub enum FieldUse {
    /// A name in this folder.
    File(FileUse, PathBuf),
    Poke,
    CheatValue(usize),
    JoystickKeys,
}

impl Row {
    pub fn new(label: impl Into<String>, command: Command) -> Self {
        let detail = command.shortcut().unwrap_or_default().into();
        Self { label: label.into(), detail, command: Some(command), ..Self::default() }
    }

    pub fn with_detail(self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..self }
    }

    /// Holding that command's key does much the same.
    pub fn while_holding(self, command: Command) -> Self {
        self.with_detail(format!("Hold {}", command.shortcut().unwrap_or_default()))
    }

    pub fn checked(self, is_checked: bool) -> Self {
        Self { is_checked, ..self }
    }

    pub fn enabled(self, is_enabled: bool) -> Self {
        if is_enabled { self } else { Self { command: None, ..self } }
    }

    pub fn with_separator(self) -> Self {
        Self { begins_group: true, ..self }
    }
}

impl List {
    fn of(rows: impl IntoIterator<Item = Row>) -> Self {
        let rows: Vec<_> = rows.into_iter().collect();
        Self { selected: rows.iter().position(|row| row.command.is_some()), rows }
    }
}

impl Dialog {
    /// The row that is checked is selected, or else the first.
    pub fn new(title: &str, text: &str, rows: impl IntoIterator<Item = Row>) -> Self {
        let mut list = List::of(rows);
        list.selected = list.rows.iter().position(|row| row.is_checked).or(list.selected);
        Self {
            title: title.into(),
            text: text.into(),
            strip: None,
            list,
            field: None,
            problem: None,
        }
    }

    pub fn with_field(mut self, field: Field) -> Self {
        self.field = Some(field);
        self.list.selected = None;
        self
    }
}

impl Strip {
    pub fn height(&self) -> usize {
        self.shades.len() / self.width
    }
}

impl Field {
    pub fn new(purpose: FieldUse, action: &'static str, suggestion: &str) -> Self {
        Self { purpose, action, text: suggestion.into(), is_selected: !suggestion.is_empty() }
    }
}

impl Panel {
    pub fn list(&self) -> Option<&List> {
        match self {
            Self::Menu(_, list) | Self::Dialog(Dialog { list, .. }) => Some(list),
            Self::Help { .. } => None,
        }
    }
}

impl From<Dialog> for Panel {
    fn from(dialog: Dialog) -> Self {
        Self::Dialog(dialog)
    }
}

fn age_in_words(age: Duration) -> String {
    let units = [(86_400, "day"), (3600, "hour"), (60, "minute")];
    let counts = units.map(|(seconds, unit)| (age.as_secs() / seconds, unit));
    match counts.into_iter().find(|&(count, _)| count > 0) {
        Some((1, unit)) => format!("1 {unit} ago"),
        Some((count, unit)) => format!("{count} {unit}s ago"),
        None => "just now".into(),
    }
}
