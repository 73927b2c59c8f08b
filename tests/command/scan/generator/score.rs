//! How well lines were read.

use serde_json::Value;

#[derive(Clone, Copy, Debug, Default)]
pub struct Score {
    pub printed: usize,
    pub right: usize,
    pub right_but_doubted: usize,
    /// Lines that were given, and are not exactly as printed.
    pub wrong: usize,
    pub wrong_and_doubted: usize,
}

impl Score {
    /// `json` is what `typein scan --format json` printed, if anything.
    pub fn add(&mut self, printed: &[String], json: &str) {
        let read: Vec<Value> = serde_json::from_str(json).unwrap_or_default();
        let mut unmatched: Vec<_> = printed.iter().map(|line| line.trim()).collect();
        self.printed += printed.len();
        for line in read {
            let is_doubted = usize::from(line["doubtful"] == true);
            if let Some(at) = unmatched.iter().position(|&it| line["text"] == it) {
                unmatched.remove(at);
                self.right += 1;
                self.right_but_doubted += is_doubted;
            } else {
                self.wrong += 1;
                self.wrong_and_doubted += is_doubted;
            }
        }
    }
}
