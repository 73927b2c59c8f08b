//! Finding scripts, and running their tests in parallel with the results in a stable order.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError, mpsc};
use std::time::{Duration, Instant};
use std::{fs, thread};

use super::coverage::Coverage;
use super::failure::Failure;
use super::parser::parse;
use super::runner::Run;
use super::screens::{Mismatch, leftovers};
use super::script::{Expectation, Script, Settings, Step, Test, Verb};
use crate::diagnostic::Diagnostic;
use crate::driver::Profile;
use crate::error::{Error, Result};
use crate::files;

pub struct Suite {
    scripts: Vec<Script>,
    /// Screens that differ are accepted.
    pub updates: bool,
    pub coverage: Option<Coverage>,
}

pub struct Finished {
    pub script: String,
    pub name: String,
    pub time: Duration,
    /// One line, and the whole account.
    pub failure: Option<(String, String)>,
}

/// A machine after a script's shared steps, or after the one of them that failed.
type Prepared<'a> = (Run, Option<(&'a Step, Failure)>);

/// Tests with the same settings share one set-up, which is dropped when the last has its copy.
struct SetUp<'a> {
    users_left: usize,
    prepared: Option<Prepared<'a>>,
}

struct Done {
    finished: Finished,
    profile: Option<Profile>,
    rejected: Option<Box<Mismatch>>,
    accepted: Vec<Mismatch>,
}

impl Suite {
    /// Fails with every mistake in the scripts, and every program that cannot be loaded.
    pub fn load(paths: &[PathBuf], filter: Option<&str>, measures_coverage: bool) -> Result<Self> {
        let mut found = Vec::new();
        paths.iter().try_for_each(|path| find_scripts(path, &mut found))?;
        let mut seen = HashSet::new();
        found.retain(|path| seen.insert(files::resolved(path)));

        let mut suite = Self {
            scripts: Vec::new(),
            updates: false,
            coverage: measures_coverage.then(Coverage::default),
        };
        Error::gather(found.iter().map(|path| suite.add(path, filter)))?;
        if suite.scripts.iter().all(|script| script.tests.is_empty()) {
            let places =
                paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ");
            let named = filter
                .filter(|_| !found.is_empty())
                .map(|it| format!(" with {it:?} in their names"))
                .unwrap_or_default();
            return Err(Error::input(format!("no tests{named} were found in {places}")));
        }
        Ok(suite)
    }

    fn add(&mut self, path: &Path, filter: Option<&str>) -> Result<()> {
        let source = files::text(&path.display().to_string(), &files::read(path)?)?;
        let mut script = parse(source, path.parent().unwrap_or(Path::new("")))?;
        script
            .tests
            .retain(|test| test.name.to_lowercase().contains(&filter.unwrap_or("").to_lowercase()));
        let mut tried = HashSet::new();
        for test in script
            .tests
            .iter()
            .filter(|test| tried.insert((&test.settings.target, test.settings.model)))
        {
            let run = Run::start(&test.settings, false, false).map_err(|error| {
                let span = script
                    .loads
                    .iter()
                    .find(|load| Some(&load.0) == test.settings.target.as_ref())
                    .map(|load| load.1.clone());
                let pointer =
                    Diagnostic { span, ..Diagnostic::error("script", "this cannot be loaded") };
                Error::new(
                    error.kind(),
                    [&[pointer.in_source(&script.source)], error.diagnostics()].concat(),
                )
            })?;
            if let (Some(coverage), Some(target), Some(listing)) =
                (&mut self.coverage, &test.settings.target, &run.driver.origin.listing)
            {
                coverage.add_listing(target, listing);
            }
        }
        self.scripts.push(script);
        Ok(())
    }

    /// Gives `report` each result, in the scripts' order. Returns the screens that were accepted.
    pub fn run(&mut self, mut report: impl FnMut(Finished)) -> Result<Vec<PathBuf>> {
        let Self { scripts, updates, coverage } = self;
        let jobs: Vec<_> = scripts
            .iter()
            .enumerate()
            .flat_map(|(index, script)| script.tests.iter().map(move |test| (index, script, test)))
            .collect();
        let mut set_ups: HashMap<(usize, &Settings), Mutex<SetUp>> = HashMap::new();
        for &(index, _, test) in &jobs {
            let set_up = set_ups
                .entry((index, &test.settings))
                .or_insert(Mutex::new(SetUp { users_left: 0, prepared: None }));
            set_up.get_mut().unwrap_or_else(PoisonError::into_inner).users_left += 1;
        }
        let (next, (sender, results)) = (AtomicUsize::new(0), mpsc::channel());
        let (updates, measures_coverage) = (*updates, coverage.is_some());
        let mut keeper = ScreenKeeper::default();
        thread::scope(|scope| -> Result<()> {
            for sender in vec![sender; thread::available_parallelism().map_or(1, usize::from)] {
                let (jobs, set_ups, next) = (&jobs, &set_ups, &next);
                scope.spawn(move || {
                    loop {
                        let number = next.fetch_add(1, Ordering::Relaxed);
                        let Some(&(index, script, test)) = jobs.get(number) else { break };
                        let done = run_test(
                            script,
                            test,
                            &set_ups[&(index, &test.settings)],
                            updates,
                            measures_coverage,
                        );
                        if sender.send((number, done)).is_err() {
                            break;
                        }
                    }
                });
            }
            let (mut early, mut results) = (HashMap::new(), results.into_iter());
            for (number, &(_, _, test)) in jobs.iter().enumerate() {
                while !early.contains_key(&number) {
                    early.extend([results.next().expect("every test gives a result")]);
                }
                let mut done: Done = early.remove(&number).expect("it has arrived")?;
                if let (Some(coverage), Some(target), Some(profile)) =
                    (coverage.as_mut(), &test.settings.target, &done.profile)
                {
                    coverage.add_run(target, profile);
                }
                keeper.take(&mut done);
                report(done.finished);
            }
            Ok(())
        })?;
        keeper.finish(scripts)
    }
}

fn run_test<'a>(
    script: &'a Script,
    test: &'a Test,
    set_up: &Mutex<SetUp<'a>>,
    updates: bool,
    measures_coverage: bool,
) -> Result<Done> {
    let started = Instant::now();
    let mut set_up = set_up.lock().unwrap_or_else(PoisonError::into_inner);
    let prepared = match set_up.prepared.take() {
        Some(prepared) => prepared,
        None => {
            let mut run = Run::start(&test.settings, updates, measures_coverage)?;
            let failure = run.steps(&script.shared).err();
            (run, failure)
        }
    };
    set_up.users_left -= 1;
    set_up.prepared = (set_up.users_left > 0).then(|| prepared.clone());
    drop(set_up);

    let (mut run, failure) = prepared;
    let failure = failure
        .or_else(|| run.steps(&test.steps).err())
        .map(|(step, failure)| (Some(step), failure));
    let failure = failure.or_else(|| {
        run.end().err().map(|failure| (test.steps.last().or(script.shared.last()), failure))
    });
    let account = failure.as_ref().map(|(step, failure)| {
        (failure.message.clone(), failure.explain(&run.driver, *step, &script.source))
    });
    let finished = Finished {
        script: script.source.name.clone(),
        name: test.name.clone(),
        time: started.elapsed(),
        failure: account,
    };
    Ok(Done {
        finished,
        profile: run.probes.profile,
        rejected: failure.and_then(|it| it.1.screen),
        accepted: run.accepted,
    })
}

/// Expected screens change only after the last test, so that no test depends on another's timing.
#[derive(Default)]
struct ScreenKeeper {
    accepted: BTreeMap<PathBuf, Vec<u8>>,
    left_behind: HashSet<PathBuf>,
}

impl ScreenKeeper {
    fn take(&mut self, done: &mut Done) {
        if let (Some(mismatch), Some((_, account))) = (&done.rejected, &mut done.finished.failure) {
            for (path, bytes) in
                leftovers(&mismatch.path).into_iter().zip([&mismatch.actual, &mismatch.difference])
            {
                // The failed test matters more than its evidence, so the run goes on.
                if let Err(error) = files::write_with_folders(&path, bytes) {
                    account.push_str(&format!("warning: {error}\n"));
                }
                self.left_behind.insert(path);
            }
        }
        for Mismatch { path, actual, .. } in done.accepted.drain(..) {
            if *self.accepted.entry(path.clone()).or_insert_with(|| actual.clone()) != actual {
                let message =
                    format!("two different screens are both expected to be {}", path.display());
                done.finished
                    .failure
                    .get_or_insert((message.clone(), format!("error: {message}\n")));
            }
        }
    }

    /// Also clears away what earlier failures left beside screens that are now right.
    fn finish(self, scripts: &[Script]) -> Result<Vec<PathBuf>> {
        self.accepted
            .iter()
            .try_for_each(|(path, bytes)| files::write_with_folders(path, bytes))?;
        let steps = scripts.iter().flat_map(|script| {
            script.tests.iter().flat_map(|test| &test.steps).chain(&script.shared)
        });
        for step in steps {
            if let Verb::Expect(Expectation::Screen(file)) = &step.verb {
                for stale in
                    leftovers(&file.path).iter().filter(|&path| !self.left_behind.contains(path))
                {
                    let _ = fs::remove_file(stale);
                }
            }
        }
        Ok(self.accepted.into_keys().collect())
    }
}

/// Links to folders are not followed, so there can be no cycle.
fn find_scripts(path: &Path, found: &mut Vec<PathBuf>) -> Result<()> {
    if !path.is_dir() {
        found.push(path.into());
        return Ok(());
    }
    let failed = |error| {
        Error::in_file(path.display(), format!("cannot be read: {}", files::reason(&error)))
    };
    let mut entries = fs::read_dir(path)
        .and_then(Iterator::collect::<std::io::Result<Vec<_>>>)
        .map_err(failed)?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in
        entries.iter().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'))
    {
        if entry.file_type().map_err(failed)?.is_dir()
            || files::extension(&entry.path()) == "zxt" && entry.path().is_file()
        {
            find_scripts(&entry.path(), found)?;
        }
    }
    Ok(())
}
