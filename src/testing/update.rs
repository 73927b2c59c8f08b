//! `--update`: finding new screens that the whole suite then passes with.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::parallel::{self, Job};
use super::runner::Mode;
use super::screens::{Mismatch, NewScreens};
use crate::error::Result;
use crate::files;

pub struct Update {
    /// To be written.
    pub accepted: NewScreens,
    /// These differ too, but accepting them would make a test fail.
    pub withheld: HashSet<PathBuf>,
}

/// Runs the `selected` tests and takes the screens that they show. A screen is then tried with every
/// test in `all` that expects it, because another step may expect something else of the same file.
pub fn find_screens(selected: &[Job], all: &[Job]) -> Result<Update> {
    let mut accepted = NewScreens::new();
    let mut failing = HashSet::new();
    parallel::run(
        selected,
        &Mode { accepts_screens: true, ..Mode::default() },
        |job, finished| {
            failing.extend(finished.failure.is_some().then(|| key(job)));
            for Mismatch { path, actual, .. } in finished.accepted {
                accepted.entry(files::resolved(&path)).or_insert(actual);
            }
        },
    )?;

    let mut withheld = HashSet::new();
    while !accepted.is_empty() {
        let users = all.iter().filter(|&&job| screens(job).any(|it| accepted.contains_key(&it)));
        let users: Vec<_> = users.copied().collect();
        let mode = Mode { new_screens: Arc::new(accepted.clone()), ..Mode::default() };
        let before = accepted.len();
        parallel::run(&users, &mode, |job, finished| {
            let passed_before = job.test.is_selected && !failing.contains(&key(job));
            let rejected = finished.rejected.map(|mismatch| files::resolved(&mismatch.path));
            let blamed: Vec<_> = match rejected.filter(|it| mode.new_screens.contains_key(it)) {
                Some(screen) => vec![screen],
                // A screen that matches early lets the next step begin early.
                None if finished.failure.is_some() && passed_before => screens(job).collect(),
                None => Vec::new(),
            };
            withheld.extend(blamed.into_iter().filter(|screen| accepted.remove(screen).is_some()));
        })?;
        if accepted.len() == before {
            break;
        }
    }
    Ok(Update { accepted, withheld })
}

fn key(job: Job<'_>) -> (&str, &str) {
    (&job.script.source.name, &job.test.name)
}

fn screens(job: Job) -> impl Iterator<Item = PathBuf> {
    job.steps().filter_map(|step| step.expected_screen()).map(files::resolved)
}
