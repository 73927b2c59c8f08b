//! What is done with the clipboard's text.

use super::commands::{Done, say};
use super::{Host, Player};
use crate::basic::Listing;
use crate::diagnostic::Source;
use crate::driver::spelt_out;
use crate::error::Error;
use crate::formats::{self, Content, Opened};

const NAME: &str = "the clipboard";

impl Player {
    /// A listing is entered at the prompt as if typed, and replaces a program that is running.
    /// Any other text is typed.
    pub fn paste(&mut self, text: &str, host: &mut dyn Host) {
        if !self.type_in_field(text) {
            let done = self.try_paste(text, host);
            self.conclude(done, host);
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
            self.driver.queue_strokes(strokes);
            return say("Typing the clipboard. Esc stops it");
        }
        self.end_recording(host);
        self.wait_for_editor(host);
        if !self.driver.is_at_prompt() {
            let loaded = self.load(&self.setup, Opened::new(NAME, Content::Text(source)))?;
            self.replace_program(None, self.setup.clone(), loaded, host);
            return Ok(None);
        }
        let mut options = self.setup.read_options();
        options.model = Some(self.model());
        let listing = Listing::read(source, options);
        listing.require_no_errors()?;
        self.driver.take_lines(&listing).map_err(|cause| Error::in_file(NAME, cause))?;
        self.keep_changes(host);
        say(format!("Entered {} lines. RUN starts them", listing.lines.len()))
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
