//! `typein test`.

use std::thread;
use std::time::Duration;

use super::args::TestArgs;
use super::{Status, terminal};
use crate::error::{Error, Result};
use crate::files::{self, Plan, Stamps};
use crate::testing::{Finished, Suite, junit};

/// How often `--watch` looks at the files.
const WATCH_INTERVAL: Duration = Duration::from_millis(150);

pub fn test(args: &TestArgs) -> Result<Status> {
    loop {
        let scripts = args.watch.then(|| Suite::scripts_in(&args.paths));
        let suite = Suite::load(&args.paths, args.filter.as_deref());
        let Some(scripts) = scripts else { return test_once(suite, args) };
        // A save during the run counts too, so the files are looked at before it.
        let stamps = Stamps::of(suite.inputs(args.update));
        if let Err(error) = test_once(suite, args) {
            terminal::report(error.diagnostics());
        }
        terminal::log("waiting for a file to be saved; Ctrl-C stops");
        while stamps.again() == stamps && Suite::scripts_in(&args.paths) == scripts {
            thread::sleep(WATCH_INTERVAL);
        }
        // An editor saves in several steps.
        thread::sleep(WATCH_INTERVAL);
    }
}

fn test_once(suite: Suite, args: &TestArgs) -> Result<Status> {
    let mut plan = Plan::new();
    suite.add_files(&mut plan, args.update);
    args.junit.iter().for_each(|path| _ = plan.output(path, "the JUnit report"));
    args.coverage.iter().for_each(|path| _ = plan.output(path, "the coverage report"));

    // An earlier run's report must not outlive this one, however it ends.
    if let Some(path) = args.junit.as_ref().filter(|path| !files::is_stream(path)) {
        plan.check_path(path)?;
        files::write(path, &junit::report(&[], Some(&Error::input("the run did not finish"))))?;
    }
    let mut results = Vec::new();
    let outcome = plan.check().and_then(|()| run(suite, args, &mut results));
    let report = junit::report(&results, outcome.as_ref().err());
    let written = args.junit.iter().try_for_each(|path| files::write_result(path, &report));
    Error::gather([outcome, written])?;
    Ok(if results.iter().any(|test| test.failure.is_some()) {
        Status::Failed
    } else {
        Status::Done
    })
}

fn run(suite: Suite, args: &TestArgs, results: &mut Vec<Finished>) -> Result<()> {
    terminal::report(suite.notices());
    let mut printed = Ok(());
    let summary = suite.run(args.update, args.coverage.is_some(), |test| {
        let is_first = results.last().is_none_or(|last| last.script != test.script);
        let heading = if is_first { format!("{}\n", test.script) } else { String::new() };
        let line = match &test.failure {
            None => format!("  ok    {}\n", test.name),
            Some(account) => format!("  FAIL  {}\n\n{account}\n", test.name),
        };
        printed = std::mem::replace(&mut printed, Ok(())).and(terminal::result(&(heading + &line)));
        results.push(test);
    })?;

    terminal::report(&summary.notices);
    let mut text: String =
        summary.updated.iter().map(|path| format!("updated {}\n", path.display())).collect();
    if let Some((path, coverage)) = args.coverage.as_ref().zip(summary.coverage) {
        terminal::report(&coverage.warnings);
        coverage.write_lcov(path)?;
        text += &coverage.summary();
    }
    let failed = results.iter().filter(|test| test.failure.is_some()).count();
    let passed = results.len() - failed;
    printed.and(terminal::result(&format!("{text}\n{passed} passed, {failed} failed\n")))
}
