//! Telling that a program is being played: it polls and moves, and so does not come to rest.

use crate::driver::{Driver, GiveUp, Probes};
use crate::testing::failure::Failure;

/// A program that answers a key and then settles has done so sooner, in seconds.
const LEAST_TIME: f64 = 2.0;
const LEAST_TURNS: u32 = 5;

#[derive(Default)]
pub struct PlayWatch {
    /// The frames in which it polled after something had changed.
    turns: u32,
    first_turn: u64,
    last_turn: u64,
    last_screen_change: u64,
}

impl PlayWatch {
    /// Call after each frame. Says whether the program is being played.
    pub fn sees_play(&mut self, driver: &Driver) -> bool {
        if driver.screen_changed() {
            self.last_screen_change = driver.frames();
        }
        if driver.has_polled_after_change() {
            if self.turns == 0 {
                self.first_turn = driver.frames();
            }
            self.turns += 1;
            self.last_turn = driver.frames();
        }
        self.has_seen_play(driver)
    }

    pub fn has_seen_play(&self, driver: &Driver) -> bool {
        self.turns >= LEAST_TURNS
            && self.last_turn - self.first_turn >= driver.frames_in(LEAST_TIME)
    }

    /// A title that only counts, or plays a tune, while it waits for a key has a still screen.
    pub fn saw_screen_move(&self, driver: &Driver) -> bool {
        self.last_screen_change > self.first_turn + driver.frames_in(LEAST_TIME / 2.0)
    }
}

/// Runs a copy, to see whether the screen of this moment is one that play is about to change.
pub fn is_moving_on(driver: &Driver) -> bool {
    let mut copy = driver.clone();
    let mut watch = PlayWatch::default();
    let patience = driver.frames_in(LEAST_TIME);
    copy.run_until(u64::MAX, GiveUp::WhenIdle, &mut Probes::default(), |copy, _| {
        watch.sees_play(copy) || copy.frames() > driver.frames().max(watch.last_turn) + patience
    });
    watch.has_seen_play(driver) && watch.saw_screen_move(driver)
}

pub const HELP: &str = "end the step with `now` or `within 20 frames`, or use a `wait` step";

pub fn failure() -> Failure {
    let message = "the program is being played, so it does not come to rest for this step";
    Failure { help: Some(HELP), ..Failure::new(message) }
}
