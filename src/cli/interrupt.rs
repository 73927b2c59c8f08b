//! Ctrl-C. A run ends in good order and writes its files; anything else ends at once, between writes.

use std::sync::atomic::{AtomicBool, Ordering};

use super::Status;
use crate::files;

static IS_WATCHED: AtomicBool = AtomicBool::new(false);
static HAS_COME: AtomicBool = AtomicBool::new(false);

pub fn install() {
    let ignores_hangup = ignore_hangup();
    // Without a handler Ctrl-C still works, only less tidily.
    let _ = ctrlc::set_handler(|| {
        let is_second = HAS_COME.swap(true, Ordering::Relaxed);
        if is_second || !IS_WATCHED.load(Ordering::Relaxed) {
            files::finish_writing_and_exit(Status::Interrupted as u8);
        }
    });
    // The handler takes SIGHUP too, but `nohup` has asked for that to be ignored.
    if ignores_hangup {
        ignore_hangup();
    }
}

/// Ignores SIGHUP from now on, and says whether it was ignored before.
#[cfg(unix)]
#[expect(unsafe_code)]
fn ignore_hangup() -> bool {
    // SAFETY: ignoring a signal runs no code of ours.
    unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) == libc::SIG_IGN }
}

#[cfg(not(unix))]
fn ignore_hangup() -> bool {
    false
}

/// From now on the caller asks [`has_come`] often, and stops by itself.
pub fn watch() {
    IS_WATCHED.store(true, Ordering::Relaxed);
}

pub fn has_come() -> bool {
    HAS_COME.load(Ordering::Relaxed)
}
