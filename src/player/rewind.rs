//! The last minute, as copies of the machine.

use std::collections::VecDeque;
use std::rc::Rc;

use super::Running;
use crate::driver::Driver;

const SECONDS_KEPT: f64 = 62.0;
/// In bytes. The larger the machine, the further apart its copies are.
const BUDGET: usize = 36 << 20;
/// Time runs backward this many times as fast as it ran forward.
pub const SPEED: usize = 2;

#[derive(Default)]
pub struct Rewind {
    copies: VecDeque<(Driver, Rc<Running>)>,
    frames_since_copy: usize,
    frames_owed: usize,
}

/// The frames between two copies.
fn interval(driver: &Driver) -> usize {
    (driver.frames_in(SECONDS_KEPT) as usize).div_ceil(BUDGET / driver.size())
}

impl Rewind {
    pub fn before_frame(&mut self, driver: &Driver, running: &Rc<Running>) {
        if self.frames_since_copy.is_multiple_of(interval(driver)) {
            while self.copies.len() >= BUDGET / driver.size() {
                self.copies.pop_front();
            }
            let mut copy = driver.clone();
            copy.forget_last_frame();
            // Queued keys are dropped, or the move that is being undone would be made again.
            copy.abandon_strokes();
            self.copies.push_back((copy, running.clone()));
        }
        self.frames_since_copy += 1;
        self.frames_owed = 0;
    }

    /// Call for each frame's time that rewinding lasts. Says whether there is more to go back to.
    pub fn step_back(&mut self, driver: &mut Driver, running: &mut Rc<Running>) -> bool {
        if self.frames_owed < SPEED
            && let Some(earlier) = self.copies.pop_back()
        {
            self.frames_owed += interval(&earlier.0);
            ((*driver, *running), self.frames_since_copy) = (earlier, 0);
        }
        self.frames_owed = self.frames_owed.saturating_sub(SPEED);
        !self.copies.is_empty()
    }

    #[cfg(test)]
    pub fn bytes(&self) -> usize {
        self.copies.iter().map(|(driver, _)| driver.size()).sum()
    }
}
