//! Bytes that pass between a controller and the processor, one at a time, as the disk turns.

use serde::{Deserialize, Serialize};

use super::drive::{BYTE, MILLISECOND};

/// A real disk waits for no byte. This one waits a little, since a program that counts on the
/// drive's delays must work when they are cut short.
const PATIENCE: u64 = 2 * MILLISECOND;
const PATIENCE_AT_FIRST: u64 = 40 * MILLISECOND;

/// A `.szx` keeps its fields by name, so those names must last.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Transfer {
    /// Those to be read; or those that have been written, and then zeroes.
    pub bytes: Vec<u8>,
    pub is_write: bool,
    done: usize,
    /// When the next byte can pass.
    due: u64,
}

impl Transfer {
    pub fn reading(bytes: Vec<u8>, due: u64) -> Self {
        Self { bytes, is_write: false, done: 0, due }
    }

    pub fn writing(length: usize, due: u64) -> Self {
        Self { is_write: true, ..Self::reading(vec![0; length], due) }
    }

    pub fn has_begun(&self) -> bool {
        self.done > 0
    }

    pub fn is_whole(&self) -> bool {
        self.done >= self.bytes.len()
    }

    pub fn wants_byte(&self, now: u64) -> bool {
        !self.is_whole() && now >= self.due
    }

    /// Whether the last byte has gone by, or the processor has stopped attending.
    pub fn is_over(&self, now: u64) -> bool {
        let patience = match self.done {
            _ if self.is_whole() => 0,
            0 => PATIENCE_AT_FIRST,
            _ => PATIENCE,
        };
        now >= self.due.saturating_add(patience)
    }

    /// The place of the byte that passes now, if one is due in that direction.
    pub fn next_byte(&mut self, now: u64, is_write: bool) -> Option<&mut u8> {
        if !self.wants_byte(now) || is_write != self.is_write {
            return None;
        }
        self.due = (self.due + BYTE).max(now);
        self.done += 1;
        self.bytes.get_mut(self.done - 1)
    }
}
