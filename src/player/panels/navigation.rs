//! Moving about in a panel, and choosing from it, by keyboard and by mouse.

use super::{Dialog, List, Panel, browser};
use crate::machine::{Key, Keys};
use crate::player::{Command, HostKey, MENU_TITLES, Spot};

const ROWS_IN_A_PAGE: isize = 10;

impl List {
    /// Moves by so many of the rows that can be chosen. A single step goes round at the ends.
    fn moved(&self, by: isize) -> Option<usize> {
        let open: Vec<_> =
            (0..self.rows.len()).filter(|&it| self.rows[it].command.is_some()).collect();
        let last = open.len().checked_sub(1)? as isize;
        let now = open.iter().position(|&index| Some(index) == self.selected);
        let wanted =
            now.map_or(by.min(0), |now| now as isize).saturating_add(now.map_or(0, |_| by));
        let place = if by.abs() == 1 { wanted.rem_euclid(last + 1) } else { wanted.clamp(0, last) };
        Some(open[place as usize])
    }

    /// The next row after the selected one that begins with a letter.
    fn next_with_initial(&self, initial: char) -> Option<usize> {
        let count = self.rows.len();
        let first = self.selected.map_or(0, |index| index + 1);
        (first..first + count).map(|index| index % count).find(|&index| {
            let row = &self.rows[index];
            row.command.is_some()
                && row.label.starts_with(|it: char| it.eq_ignore_ascii_case(&initial))
        })
    }
}

/// Each of these returns the command that the user has chosen, if they have.
impl Panel {
    pub(in crate::player) fn press(
        &mut self,
        key: Option<HostKey>,
        text: Option<char>,
    ) -> Option<Command> {
        let menus = MENU_TITLES.len();
        let moved = |by| self.list().and_then(|list| list.moved(by));
        match (key, &*self) {
            (Some(HostKey::Escape), _) => return Some(Command::Close),
            (Some(HostKey::Left), Self::Menu(index, _)) => {
                return Some(Command::Menu((index + menus - 1) % menus));
            }
            (Some(HostKey::Right), Self::Menu(index, _)) => {
                return Some(Command::Menu((index + 1) % menus));
            }
            (Some(HostKey::Up), _) => self.select(moved(-1)?),
            (Some(HostKey::Down | HostKey::Tab), _) => self.select(moved(1)?),
            (Some(HostKey::PageUp), _) => self.select(moved(-ROWS_IN_A_PAGE)?),
            (Some(HostKey::PageDown), _) => self.select(moved(ROWS_IN_A_PAGE)?),
            (Some(HostKey::Home), _) => self.select(moved(-isize::MAX)?),
            (Some(HostKey::End), _) => self.select(moved(isize::MAX)?),
            (Some(HostKey::Enter), _) => {
                return self.click(self.list()?.selected.map_or(Spot::Submit, Spot::Row));
            }
            (Some(HostKey::Backspace), _) => _ = self.edit_field(|text| _ = text.pop()),
            _ => {
                let text = text.filter(|text| !text.is_control())?;
                if !self.type_in_field(&text.to_string()) {
                    self.select(self.list()?.next_with_initial(text)?);
                }
            }
        }
        None
    }

    pub(in crate::player) fn point(&mut self, spot: Spot) -> Option<Command> {
        match (spot, &*self) {
            (Spot::MenuTitle(index), &Self::Menu(open, _)) if index != open => {
                return Some(Command::Menu(index));
            }
            // Enter must take what has been typed, wherever the mouse happens to lie.
            (_, Self::Dialog(Dialog { field: Some(_), .. })) => {}
            (Spot::Row(index), _) => self.select(index),
            _ => {}
        }
        None
    }

    pub(in crate::player) fn click(&mut self, spot: Spot) -> Option<Command> {
        match (spot, self) {
            (Spot::MenuTitle(index), Self::Menu(open, _)) if index == *open => Some(Command::Close),
            (Spot::MenuTitle(index), _) => Some(Command::Menu(index)),
            (Spot::Row(index), panel) => panel.list()?.rows.get(index)?.command.clone(),
            (Spot::Submit, _) => Some(Command::Submit),
            (Spot::Key(key), Self::Help { shifts }) => click_key(key, shifts),
            (Spot::Panel, _) => None,
            _ => Some(Command::Close),
        }
    }

    /// Says whether there is a field to type in.
    pub(in crate::player) fn type_in_field(&mut self, typed: &str) -> bool {
        const LONGEST: usize = 1000;
        self.edit_field(|text| {
            text.extend(typed.chars().filter(|it| !it.is_control()).take(LONGEST))
        })
    }

    fn edit_field(&mut self, edit: impl FnOnce(&mut String)) -> bool {
        let Self::Dialog(Dialog { field: Some(field), list, problem, .. }) = self else {
            return false;
        };
        if std::mem::take(&mut field.is_selected) {
            field.text.clear();
        }
        edit(&mut field.text);
        list.selected = browser::row_named(field, &list.rows);
        *problem = None;
        true
    }

    fn select(&mut self, index: usize) {
        if let Self::Menu(_, list) | Self::Dialog(Dialog { list, .. }) = self
            && list.rows.get(index).is_some_and(|row| row.command.is_some())
        {
            list.selected = Some(index);
        }
    }
}

/// A shift stays down until the next key is clicked. Both together make extended mode.
fn click_key(key: Key, shifts: &mut Keys) -> Option<Command> {
    let chord = *shifts | key;
    *shifts = match key.character() {
        None if shifts.contains(key) => Keys::NONE,
        None if chord != Keys::EXTEND => chord,
        _ => return Some(Command::TapKeys(chord)),
    };
    None
}
