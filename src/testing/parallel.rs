//! Running tests in parallel, with their results in a stable order.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError, mpsc};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::failure::{Failure, FailureReport};
use super::runner::{Mode, Run};
use super::screens::Mismatch;
use super::script::{Script, Step, Test};
use crate::diagnostic::Diagnostic;
use crate::driver::Profile;
use crate::error::Result;

/// A test, and the script that it is in.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub script: &'a Script,
    pub test: &'a Test,
}

pub struct Finished {
    pub script: String,
    pub name: String,
    pub time: Duration,
    pub failure: Option<FailureReport>,
    pub(super) profile: Option<Profile>,
    /// The screen that made it fail.
    pub(super) rejected: Option<Box<Mismatch>>,
    pub(super) accepted: Vec<Mismatch>,
    /// About the run itself, such as a POKE that did not hold.
    pub(super) notices: Vec<Diagnostic>,
}

/// A machine after a script's shared steps, or after the one of them that failed.
type Prepared<'a> = (Run, Option<(&'a Step, Failure)>);

impl<'a> Job<'a> {
    /// The shared steps, and then its own.
    pub fn steps(self) -> impl Iterator<Item = &'a Step> {
        self.script.shared.iter().chain(&self.test.steps)
    }

    fn prepare(self, mode: &Mode) -> Result<Prepared<'a>> {
        let (mut run, _) = Run::start(&self.test.settings, mode.clone())?;
        let failure = run.steps(&self.script.shared).err();
        Ok((run, failure))
    }

    fn finish(self, (mut run, failure): Prepared<'a>) -> Finished {
        let started = Instant::now();
        let Self { script, test } = self;
        let failure = failure.or_else(|| run.steps(&test.steps).err());
        let failure = failure.map(|(step, failure)| (step.span.clone(), failure)).or_else(|| {
            let span = test.steps.last().map_or(&test.span, |step| &step.span);
            run.end(test.steps.is_empty()).err().map(|failure| (span.clone(), failure))
        });
        Finished {
            script: script.source.name.clone(),
            name: test.name.clone(),
            time: started.elapsed(),
            failure: (failure.as_ref()).map(|(span, failure)| {
                failure.explain(&run.driver, run.began.as_ref(), span.clone(), &script.source)
            }),
            notices: run.driver.take_notices(),
            profile: run.probes.profile,
            rejected: failure.and_then(|(_, failure)| failure.screen),
            accepted: run.accepted,
        }
    }
}

/// Gives `report` the result of each job, in their order.
pub fn run<'a>(
    jobs: &[Job<'a>],
    mode: &Mode,
    mut report: impl FnMut(Job<'a>, Finished),
) -> Result<()> {
    // Tests with the same script and settings run their shared steps only once.
    let mut groups = Vec::<Vec<usize>>::new();
    let mut places = HashMap::new();
    for (index, job) in jobs.iter().enumerate() {
        let key = (&job.script.source.name, &job.test.settings);
        let place = *places.entry(key).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(index);
    }

    let (sender, arrivals) = mpsc::channel();
    let run_group = |sender: &mut mpsc::Sender<_>, group: &Vec<usize>| {
        let prepared = Mutex::new(jobs[group[0]].prepare(mode));
        group.par_iter().try_for_each_with(sender.clone(), |sender, &index| {
            let prepared = prepared.lock().unwrap_or_else(PoisonError::into_inner).clone();
            sender.send((index, prepared.map(|it| jobs[index].finish(it)))).ok()
        })
    };
    rayon::in_place_scope(|scope| {
        scope.spawn(|_| _ = groups.par_iter().try_for_each_with(sender, run_group));
        let mut early = HashMap::new();
        let mut next = 0;
        for (index, finished) in arrivals {
            early.insert(index, finished);
            while let Some(finished) = early.remove(&next) {
                report(jobs[next], finished?);
                next += 1;
            }
        }
        Ok(())
    })
}
