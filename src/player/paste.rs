//! What is done with the clipboard's text.

use std::rc::Rc;

use super::{Done, Host, Player, say};
use crate::basic::Listing;
use crate::diagnostic::Source;
use crate::driver::{Input, spelt_out};
use crate::error::Error;
use crate::formats::{self, Content, Opened};
use crate::setup::Setup;

const NAME: &str = "the clipboard";

impl Player {
    /// A listing is entered at the prompt as if typed, and replaces a program that is running.
    /// Any other text is typed.
    pub fn paste(&mut self, text: &str, host: &mut dyn Host) {
        if !self.panel.as_mut().is_some_and(|panel| Rc::make_mut(panel).type_in_field(text)) {
            let done = self.try_paste(text, host);
            self.notices.conclude(done);
        }
    }

    fn try_paste(&mut self, text: &str, host: &mut dyn Host) -> Done {
        let source = formats::text(NAME, text.as_bytes())?;
        self.panel = None;
        if !is_listing(&source) {
            let typed = source.text.replace('\t', " ");
            let mut strokes =
                spelt_out(&typed).map_err(|(_, cause)| Error::in_file(NAME, cause))?;
            strokes.truncate(strokes.len() - usize::from(!text.ends_with('\n')));
            self.engine.give(Input::Keys(strokes));
            return say("Typing the clipboard. Esc stops it");
        }
        self.wait_for_editor(host);
        if !self.driver().is_at_prompt() {
            let opened = Opened::new(NAME, Content::Text(source));
            let loaded = self.setup.load_or(Some(opened), self.settings.machine)?;
            return self.replace_program(None, &self.setup.clone(), loaded, host).map(|()| None);
        }
        let setup = Setup { model: Some(self.driver().model()), ..self.setup.clone() };
        let listing = Listing::read(source, &setup);
        listing.require_no_errors()?;
        let entered = self.engine.apply(Input::Lines(listing.program.clone()));
        entered.map_err(|cause| Error::in_file(NAME, cause))?;
        if let Some(fix) = listing.directives.setup.rom_fix {
            self.engine.give(Input::RomFix(fix));
        }
        let failure =
            self.work.follow(self.engine.driver(), &self.engine.file().stem(), host.storage());
        self.notices.tell(&failure);
        say(format!("Entered {} lines. RUN starts them", listing.lines.len()))
    }

    /// Lets an editor that is busy with a key finish with it.
    fn wait_for_editor(&mut self, host: &mut dyn Host) {
        let is_starting = self.driver().frames() == 0 && self.target().is_none();
        if is_starting && !self.driver().is_at_prompt() {
            self.run_frame(false, host);
        }
        while self.editor.is_editing(self.driver())
            && self.driver().waiting().is_none()
            && self.run_frame(false, host)
        {}
    }
}

/// Several lines, of which some begin with a number and a word.
fn is_listing(source: &Source) -> bool {
    let is_numbered = |line: &str| {
        let rest = line.trim_start().trim_start_matches(|first: char| first.is_ascii_digit());
        rest.len() < line.trim_start().len() && rest.trim_start().starts_with(char::is_alphabetic)
    };
    source.text.lines().filter(|line| is_numbered(line)).count() >= 2
}
