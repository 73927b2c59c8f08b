//! What the window has to say.

use crate::diagnostic::Diagnostic;

/// In frames.
const SHORTEST_STAY: usize = 100;
const MOST_LINES: usize = 3;
pub const COLUMNS: usize = 76;

#[derive(Default)]
pub struct Messages {
    /// Lines, each with the frames that it has left.
    passing: Vec<(String, usize)>,
    /// Stays until what it is about is mended.
    pub fault: Option<String>,
}

impl Messages {
    /// The terminal has the whole diagnostic, so one line of it is enough here.
    pub fn report(&mut self, diagnostic: &Diagnostic) {
        self.show(&diagnostic.summary());
    }

    pub fn show(&mut self, text: &str) {
        let stay = SHORTEST_STAY + 2 * text.len();
        self.passing.extend(wrapped(text).into_iter().take(MOST_LINES).map(|line| (line, stay)));
        self.passing.drain(..self.passing.len().saturating_sub(MOST_LINES));
    }

    /// Confirms an action, in place of whatever was there.
    pub fn confirm(&mut self, text: &str) {
        self.passing.clear();
        self.show(text);
    }

    pub fn grow_older(&mut self) {
        self.passing.retain_mut(|(_, frames)| {
            *frames -= 1;
            *frames > 0
        });
    }

    pub fn lines(&self) -> Vec<String> {
        self.passing.iter().map(|(line, _)| line.clone()).collect()
    }
}

pub fn wrapped(text: &str) -> Vec<String> {
    let (mut lines, mut rest) = (Vec::new(), text.trim_end());
    while let Some((limit, _)) = rest.char_indices().nth(COLUMNS) {
        let end = rest[..limit].rfind(' ').filter(|&space| space > COLUMNS / 2).unwrap_or(limit);
        lines.push(rest[..end].into());
        rest = rest[end..].trim_start();
    }
    lines.push(rest.into());
    lines
}
