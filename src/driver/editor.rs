//! Working the ROM's editors from outside: the 48K's line editor, and the full-screen one.

use std::collections::BTreeMap;

use super::editor_keys::{CURSOR_DOWN, CURSOR_UP, EDIT, is_full_screen};
use super::{Driver, Wait};
use crate::basic::charset::ENTER;
use crate::basic::{Program, console};
use crate::error::Result;

/// The full-screen editor's bank, and the offset in it of the menu's chosen row (EC0C). Its flags
/// come next.
const EDITOR_BANK: u8 = 7;
const MENU_ROW: usize = 0x2C0C;
const SHOWS_MENU: u8 = 2;

impl Driver {
    pub(super) fn merge_lines(&mut self, new: &Program) -> Result<()> {
        let old = self.program().unwrap_or_default();
        let lines = old.lines().chain(new.lines());
        let lines: BTreeMap<_, _> = lines.map(|line| (line.number, line.text())).collect();
        let mut merged = Program { variables: old.variables.clone(), ..Program::default() };
        lines.into_iter().for_each(|(number, text)| merged.push_line(number, text));
        console::check_room(&self.machine, &merged)?;
        if is_full_screen(&self.machine) {
            self.point_at_basic_in_main_menu();
        }
        console::install(&mut self.machine, &merged);
        console::offer_key(&mut self.machine, ENTER);
        self.ending.at_key_press();
        Ok(())
    }

    pub fn is_at_prompt(&self) -> bool {
        self.waiting() == Some(Wait::Prompt)
    }

    /// Whether typein is typing RUN, for a program that has loaded and would not start by itself.
    pub fn is_starting_loaded_program(&self) -> bool {
        self.typist.has_loaders_strokes()
    }

    /// Whether the ROM has checked a line, and has not gone on to run it.
    pub fn is_taking_a_line(&self) -> bool {
        !console::is_running(&self.machine)
            && self.machine.memory.is_system_code(self.machine.cpu.pc)
    }

    /// Whether the program is in a PAUSE with more than a second to go, as at a title.
    pub fn is_in_long_pause(&self) -> bool {
        self.is_pausing() && u32::from(self.machine.cpu.bc) > self.model().second()
    }

    /// Whether the full-screen editor has one of its menus up.
    pub fn shows_menu(&self) -> bool {
        is_full_screen(&self.machine)
            && self.machine.memory.bank(EDITOR_BANK)[MENU_ROW + 1] & SHOWS_MENU != 0
    }

    /// The full-screen editor keeps a copy of the listing, and reads the program afresh only when it
    /// is entered from the main menu.
    fn point_at_basic_in_main_menu(&mut self) {
        let shows_menu = self.shows_menu();
        if !shows_menu {
            console::type_codes(&mut self.machine, &[EDIT]);
        }
        if !(shows_menu && self.screen_text().contains("48 BASIC")) {
            // The last row of the editor's own menu is Exit.
            self.go_to_top_of_menu();
            console::type_codes(&mut self.machine, &[CURSOR_UP, ENTER]);
        }
        self.go_to_top_of_menu();
        console::type_codes(&mut self.machine, &[CURSOR_DOWN]);
    }

    fn go_to_top_of_menu(&mut self) {
        let row = self.machine.memory.bank(EDITOR_BANK)[MENU_ROW];
        console::type_codes(&mut self.machine, &vec![CURSOR_UP; row.into()]);
    }
}
