//! The last minute, as copies of the machine.

use std::collections::VecDeque;

use crate::driver::Driver;
use crate::machine::PAGE_SIZE;

const FRAMES_KEPT: usize = 62 * 50;
/// In bytes. The larger the machine, the further apart its copies are.
const BUDGET: usize = 36 << 20;
/// Time runs backward this many times as fast as it ran forward.
const SPEED: usize = 2;

#[derive(Default)]
pub struct Rewind {
    copies: VecDeque<Driver>,
    frames_since_copy: usize,
    frames_owed: usize,
}

/// A little more than a copy takes.
fn size(driver: &Driver) -> usize {
    (driver.model().banks().len() * 5 / 4 + 1) * PAGE_SIZE + 4096
}

fn interval(driver: &Driver) -> usize {
    FRAMES_KEPT.div_ceil(BUDGET / size(driver))
}

impl Rewind {
    /// Call before each frame.
    pub fn note(&mut self, driver: &Driver) {
        if self.frames_since_copy.is_multiple_of(interval(driver)) {
            while self.copies.len() >= BUDGET / size(driver) {
                self.copies.pop_front();
            }
            let mut copy = driver.clone();
            copy.machine.devices.log = Default::default();
            // Or the move that is being undone would be made again.
            copy.typist.abandon();
            self.copies.push_back(copy);
        }
        self.frames_since_copy += 1;
        self.frames_owed = 0;
    }

    /// Call for each frame's time that rewinding lasts. Says whether there is more to go back to.
    pub fn step_back(&mut self, driver: &mut Driver) -> bool {
        if self.frames_owed < SPEED
            && let Some(earlier) = self.copies.pop_back()
        {
            self.frames_owed += interval(&earlier);
            (*driver, self.frames_since_copy) = (earlier, 0);
        }
        self.frames_owed = self.frames_owed.saturating_sub(SPEED);
        !self.copies.is_empty()
    }

    #[cfg(test)]
    pub fn bytes(&self) -> usize {
        self.copies.iter().map(|copy| size_of::<Driver>() + copy.machine.memory.size()).sum()
    }
}
