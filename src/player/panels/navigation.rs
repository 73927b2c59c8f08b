//! Moving about in a panel, and choosing from it, by keyboard and by mouse.

use super::{Dialog, FieldUse, List, MENU_TITLES, Panel, browser};
use crate::driver::Stroke;
use crate::error::Error;
use crate::machine::{Key, Keys};
use crate::player::{Command, Host, HostKey, JoystickKind, Player, Spot, sentence};

const ROWS_IN_A_PAGE: isize = 10;
/// Long enough for the ROM to take a key and show the result.
const FRAMES_FOR_A_KEY: u32 = 40;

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
        let (count, first) = (self.rows.len(), self.selected.map_or(0, |index| index + 1));
        (first..first + count).map(|index| index % count).find(|&index| {
            let row = &self.rows[index];
            row.command.is_some()
                && row.label.starts_with(|it: char| it.eq_ignore_ascii_case(&initial))
        })
    }
}

impl Player {
    pub(in crate::player) fn panel_key(
        &mut self,
        key: Option<HostKey>,
        text: Option<char>,
        host: &mut dyn Host,
    ) {
        let Some(panel) = self.panel.clone() else { return };
        let (list, menus) = (panel.list(), MENU_TITLES.len());
        let moved = |by| list.and_then(|list| list.moved(by));
        match (key, &*panel) {
            (Some(HostKey::Escape), _) => self.panel = None,
            (Some(HostKey::Left), Panel::Menu(index, _)) => {
                self.run_command(Command::Menu((index + menus - 1) % menus), host);
            }
            (Some(HostKey::Right), Panel::Menu(index, _)) => {
                self.run_command(Command::Menu((index + 1) % menus), host);
            }
            (Some(HostKey::Up), _) => self.select(moved(-1)),
            (Some(HostKey::Down | HostKey::Tab), _) => self.select(moved(1)),
            (Some(HostKey::PageUp), _) => self.select(moved(-ROWS_IN_A_PAGE)),
            (Some(HostKey::PageDown), _) => self.select(moved(ROWS_IN_A_PAGE)),
            (Some(HostKey::Home), _) => self.select(moved(-isize::MAX)),
            (Some(HostKey::End), _) => self.select(moved(isize::MAX)),
            (Some(HostKey::Enter), _) => match list.and_then(|list| list.selected) {
                Some(index) => self.choose_row(index, host),
                None => self.submit_field(host),
            },
            (Some(HostKey::Backspace), _) => _ = self.edit_field(|text| _ = text.pop()),
            _ => {
                if let Some(text) = text.filter(|text| !text.is_control())
                    && !self.type_in_field(&text.to_string())
                {
                    self.select(list.and_then(|list| list.next_with_initial(text)));
                }
            }
        }
    }

    pub(in crate::player) fn point_in_panel(&mut self, spot: Spot, host: &mut dyn Host) {
        match (spot, self.panel()) {
            (Spot::MenuTitle(index), Some(&Panel::Menu(open, _))) if index != open => {
                self.run_command(Command::Menu(index), host);
            }
            // Enter must take what has been typed, wherever the mouse happens to lie.
            (_, Some(Panel::Dialog(Dialog { field: Some(_), .. }))) => {}
            (Spot::Row(index), _) => self.select(Some(index)),
            _ => {}
        }
    }

    pub(in crate::player) fn click_in_panel(&mut self, spot: Spot, host: &mut dyn Host) {
        match (spot, self.panel()) {
            (Spot::MenuTitle(index), Some(&Panel::Menu(open, _))) if index == open => {
                self.panel = None
            }
            (Spot::MenuTitle(index), _) => self.run_command(Command::Menu(index), host),
            (Spot::Row(index), _) => self.choose_row(index, host),
            (Spot::Submit, _) => self.submit_field(host),
            (Spot::Key(key), Some(&Panel::Help { shifts })) => self.click_key(key, shifts),
            (Spot::Close, None) => self.run_command(Command::Close, host),
            (Spot::Panel, _) => {}
            _ => self.panel = None,
        }
    }

    /// A shift stays down until the next key is clicked. Both together make extended mode.
    fn click_key(&mut self, key: Key, shifts: Keys) {
        let chord = shifts | key;
        let shifts = match key.character() {
            None if shifts.contains(key) => Keys::NONE,
            None if chord != Keys::EXTEND => chord,
            _ => {
                self.driver.tap(Stroke::Chord(chord));
                self.pace.frames_under_help += FRAMES_FOR_A_KEY;
                Keys::NONE
            }
        };
        self.show(Panel::Help { shifts });
    }

    fn select(&mut self, index: Option<usize>) {
        let is_new = |list: &List| {
            let row = index.and_then(|index| list.rows.get(index));
            list.selected != index && row.is_some_and(|row| row.command.is_some())
        };
        if self.panel().and_then(Panel::list).is_some_and(is_new)
            && let Some(Panel::Menu(_, list) | Panel::Dialog(Dialog { list, .. })) =
                self.panel_mut()
        {
            list.selected = index;
        }
    }

    fn choose_row(&mut self, index: usize, host: &mut dyn Host) {
        let row = self.panel().and_then(Panel::list).and_then(|list| list.rows.get(index));
        if let Some(command) = row.and_then(|row| row.command.clone()) {
            self.panel = None;
            self.run_command(command, host);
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
        let Some(Panel::Dialog(Dialog { field: Some(field), list, problem, .. })) =
            self.panel_mut()
        else {
            return false;
        };
        if std::mem::take(&mut field.is_selected) {
            field.text.clear();
        }
        edit(&mut field.text);
        (list.selected, *problem) = (browser::row_named(field, &list.rows), None);
        true
    }

    /// If what was typed is of no use, the dialog stays and says why.
    fn submit_field(&mut self, host: &mut dyn Host) {
        let Some(Panel::Dialog(dialog @ Dialog { field: Some(field), .. })) = self.panel() else {
            return;
        };
        let (dialog, field) = (dialog.clone(), field.clone());
        self.panel = None;
        let done = match field.purpose {
            FieldUse::File(purpose, folder) => {
                self.take_file_name(purpose, folder.join(field.text), host)
            }
            FieldUse::Poke => self.poke(&field.text, host),
            FieldUse::CheatValue(index) => self.give_cheat_value(index, &field.text),
            FieldUse::JoystickKeys => JoystickKind::of_keys(&field.text)
                .map_err(Error::input)
                .and_then(|kind| self.choose_joystick(kind, host)),
        };
        match done {
            Err(error) if error.diagnostics()[0].position().is_none() => {
                let problem = Some(sentence(error.diagnostics()[0].message()));
                self.show(Panel::Dialog(Dialog { problem, ..dialog }));
            }
            done => self.conclude(done, host),
        }
    }
}
