//! The scripts of one `typein test`: finding them, the files that they use, and running them.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::coverage::Coverage;
use super::parallel::{self, Finished, Job};
use super::parser::parse;
use super::runner::{Mode, Run};
use super::screens::leftovers;
use super::script::{Act, Script, Step, Verb};
use super::update;
use crate::diagnostic::{Code, Diagnostic};
use crate::driver::Target;
use crate::error::{Error, Result};
use crate::files::{self, Plan};
use crate::formats;
use crate::setup::Setup;

const EXPECTED_SCREEN: &str = "an expected screen";

pub struct Suite {
    paths: Vec<PathBuf>,
    /// As much of each as could be parsed.
    scripts: Vec<Script>,
    /// Every mistake in the scripts, and every program that cannot be loaded.
    validity: Result<()>,
    notices: Vec<Diagnostic>,
    coverage: Coverage,
}

pub struct Summary {
    /// The screens that were accepted.
    pub updated: Vec<PathBuf>,
    /// About the runs.
    pub notices: Vec<Diagnostic>,
    pub coverage: Option<Coverage>,
}

impl Suite {
    /// Only tests with `filter` in their names will be run. Mistakes are kept for [`Self::run`].
    pub fn load(places: &[PathBuf], filter: Option<&str>) -> Self {
        let mut paths = Vec::new();
        let mut outcomes = Vec::new();
        let mut seen = HashSet::new();
        for found in places.iter().flat_map(|place| find_scripts(place)) {
            match found {
                Ok(path) => paths.extend(seen.insert(files::resolved(&path)).then_some(path)),
                Err(error) => outcomes.push(Err(error)),
            }
        }
        let mut suite = Self {
            paths: paths.clone(),
            scripts: Vec::new(),
            validity: Ok(()),
            notices: Vec::new(),
            coverage: Coverage::default(),
        };
        let wanted = filter.unwrap_or_default().to_lowercase();
        outcomes.extend(paths.iter().map(|path| suite.add(path, &wanted)));
        suite.validity = Error::gather(outcomes);
        if suite.validity.is_ok() && selected(&suite.scripts).is_empty() {
            let places: Vec<_> = places.iter().map(|path| path.display().to_string()).collect();
            let named = match filter {
                Some(text) if !paths.is_empty() => format!(" with {text:?} in their names"),
                _ => String::new(),
            };
            let message = format!("no tests{named} were found in {}", places.join(", "));
            suite.validity = Err(Error::input(message));
        }
        suite
    }

    fn add(&mut self, path: &Path, wanted: &str) -> Result<()> {
        let source = formats::text(&path.display().to_string(), &files::read(path)?)?;
        let (mut script, mut validity) = parse(source, path.parent().unwrap_or(Path::new("")));
        for test in &mut script.tests {
            test.is_selected = test.name.to_lowercase().contains(wanted);
        }
        validity = validity.and_then(|()| self.try_programs(&script));
        self.scripts.push(script);
        validity
    }

    fn try_programs(&mut self, script: &Script) -> Result<()> {
        let unloadable = |error: Error, span| {
            let pointer = Diagnostic::error(Code::Script, "this cannot be loaded");
            let pointer = Diagnostic { span, ..pointer }.in_source(&script.source);
            Error::new(error.kind(), [&[pointer], error.diagnostics()].concat())
        };
        for (path, span) in &script.files {
            files::read(path).map_err(|it| unloadable(it, Some(span.clone())))?;
        }
        for step in script.shared.iter().chain(script.tests.iter().flat_map(|test| &test.steps)) {
            if let Verb::Act(Act::Tape(path)) = &step.verb {
                let (_, notices) =
                    files::open_tape(path).map_err(|it| unloadable(it, Some(step.span.clone())))?;
                add_new(&mut self.notices, notices);
            }
        }
        let mut tried = HashSet::new();
        for settings in script.tests.iter().filter(|it| it.is_selected).map(|it| &it.settings) {
            let Some(target) = &settings.target else { continue };
            if !tried.insert((target, Setup { seed: None, ..settings.setup.clone() })) {
                continue;
            }
            let (run, notices) = Run::start(settings, Mode::default()).map_err(|error| {
                let span = script.loads.iter().find(|it| it.0 == *target).map(|it| it.1.clone());
                unloadable(error, span)
            })?;
            add_new(
                &mut self.notices,
                notices.into_iter().filter(|it| it.file().is_some() || it.code == Code::Poke),
            );
            self.coverage.add_program(target, run.driver.origin());
        }
        Ok(())
    }

    /// What was doubtful or guessed about the programs that the tests load.
    pub fn notices(&self) -> &[Diagnostic] {
        &self.notices
    }

    /// The files of every program and tape that a script names.
    fn programs(&self) -> impl Iterator<Item = PathBuf> {
        let targets = self.scripts.iter().flat_map(|script| &script.loads);
        let loaded = targets.flat_map(|(target, _)| match target {
            Target::File(path) => files::with_companions(path),
            Target::Game(_) => Vec::new(),
        });
        loaded.chain(self.scripts.iter().flat_map(|it| &it.files).map(|(path, _)| path.clone()))
    }

    /// The files whose change could change the results. Screens that the run itself writes are left out.
    pub fn inputs(&self, updates: bool) -> Vec<PathBuf> {
        let steps = || jobs(&self.scripts).flat_map(Job::steps);
        let taken: HashSet<_> = steps().filter_map(Step::screenshot).collect();
        let expected =
            steps().filter_map(Step::expected_screen).filter(|it| !updates && !taken.contains(it));
        let expected: HashSet<_> = expected.map(PathBuf::from).collect();
        self.paths.iter().cloned().chain(self.programs()).chain(expected).collect()
    }

    /// The scripts that are in these places now.
    pub fn scripts_in(places: &[PathBuf]) -> Vec<PathBuf> {
        places.iter().flat_map(|place| find_scripts(place)).flatten().collect()
    }

    /// Tests that the filter leaves out write nothing, but what they read must still be spared.
    pub fn add_files(&self, plan: &mut Plan, updates: bool) {
        self.paths.iter().for_each(|path| plan.input(path, "a test script"));
        self.programs().for_each(|path| plan.input(&path, "a program that a test loads"));
        let mut expected = HashMap::<_, bool>::new();
        let mut screenshots = HashSet::new();
        for job in jobs(&self.scripts) {
            let mut taken = Vec::new();
            for step in job.steps() {
                taken.extend(step.screenshot());
                // A test may take a screenshot in order to compare a later screen with it.
                if let Some(path) = step.expected_screen().filter(|path| !taken.contains(path)) {
                    *expected.entry(path).or_default() |= job.test.is_selected;
                }
            }
            if job.test.is_selected {
                screenshots.extend(taken);
            }
        }
        for path in screenshots {
            plan.output(path, "a screenshot").may_replace_program(true).makes_folders();
        }
        for (path, is_selected) in expected {
            plan.input(path, EXPECTED_SCREEN);
            if !is_selected {
                continue;
            }
            if updates {
                let output = plan.output(path, "the accepted screen");
                output.updates(&[EXPECTED_SCREEN]).may_replace_program(true).makes_folders();
            }
            for leftover in &leftovers(path) {
                plan.output(leftover, "the picture of a failure")
                    .may_replace_program(true)
                    .optional();
            }
        }
    }

    /// Gives `report` each result, in the scripts' order. With `updates`, screens are accepted
    /// first, and the results are those that the next plain run will give.
    pub fn run(
        self,
        updates: bool,
        measures_coverage: bool,
        mut report: impl FnMut(Finished),
    ) -> Result<Summary> {
        let Self { scripts, validity, mut coverage, .. } = self;
        validity?;
        let all: Vec<_> = jobs(&scripts).collect();
        let selected = selected(&scripts);
        let update = updates.then(|| update::find_screens(&selected, &all)).transpose()?;
        let mut updated = Vec::new();
        for (path, screen) in update.iter().flat_map(|update| &update.accepted) {
            files::write_with_folders(path, screen)?;
            updated.push(files::relative(path, Path::new("")));
        }

        let mut left_behind = HashSet::new();
        let mut notices = Vec::new();
        parallel::run(
            &selected,
            &Mode { measures_coverage, ..Mode::default() },
            |job, mut done| {
                coverage.add_run(job.test.settings.target.as_ref(), done.profile.as_ref());
                add_new(&mut notices, std::mem::take(&mut done.notices));
                if let (Some(mismatch), Some(account)) = (done.rejected.take(), &mut done.failure) {
                    let withheld = update.as_ref().map(|update| &update.withheld);
                    if withheld.is_some_and(|it| it.contains(&files::resolved(&mismatch.path))) {
                        account.add(not_accepted(&mismatch.path));
                    }
                    let pictures = [&mismatch.actual, &mismatch.difference];
                    for (path, bytes) in leftovers(&mismatch.path).into_iter().zip(pictures) {
                        // The failed test matters more than its evidence, so the run goes on.
                        if let Err(error) = files::write_with_folders(&path, bytes) {
                            account.add(Diagnostic::warning(Code::File, error.to_string()));
                        }
                        left_behind.insert(files::resolved(&path));
                    }
                }
                report(done);
            },
        )?;

        // Earlier failures left pictures beside screens that are now right.
        let steps = selected.iter().flat_map(|job| job.steps());
        let expected: HashSet<_> = steps.filter_map(|step| step.expected_screen()).collect();
        for stale in expected.into_iter().flat_map(leftovers) {
            if !left_behind.contains(&files::resolved(&stale)) {
                let _ = fs::remove_file(stale);
            }
        }
        Ok(Summary { updated, notices, coverage: measures_coverage.then_some(coverage) })
    }
}

/// Tests that share steps or programs would each give the same notice.
fn add_new(notices: &mut Vec<Diagnostic>, more: impl IntoIterator<Item = Diagnostic>) {
    for notice in more {
        if !notices.contains(&notice) {
            notices.push(notice);
        }
    }
}

fn not_accepted(screen: &Path) -> Diagnostic {
    let message = "it is not updated, because a test would fail with the new screen too";
    let help = "if two different screens are both expected to be this file, give each its own name";
    Diagnostic::warning(Code::Update, message).in_file(screen.display()).with_help(help)
}

fn jobs(scripts: &[Script]) -> impl Iterator<Item = Job<'_>> {
    scripts.iter().flat_map(|script| script.tests.iter().map(move |test| Job { script, test }))
}

fn selected(scripts: &[Script]) -> Vec<Job<'_>> {
    jobs(scripts).filter(|job| job.test.is_selected).collect()
}

/// A file is taken as a script whatever its name. Links to folders are not followed.
fn find_scripts(place: &Path) -> Vec<Result<PathBuf>> {
    if !place.is_dir() {
        return vec![Ok(place.into())];
    }
    let is_hidden = |entry: &DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".");
    let entries = WalkDir::new(place).min_depth(1).sort_by_file_name().into_iter();
    let found = entries.filter_entry(|entry| !is_hidden(entry)).filter_map(|entry| match entry {
        Ok(entry) => {
            let path = entry.into_path();
            (formats::extension(&path) == "zxt" && path.is_file()).then_some(Ok(path))
        }
        Err(error) => {
            let cause = error.io_error().map(files::reason).unwrap_or_default();
            let path = error.path().unwrap_or(place).display();
            Some(Err(Error::in_file(path, format!("cannot be read: {cause}"))))
        }
    });
    found.collect()
}
