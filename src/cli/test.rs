//! `typein test`.

use super::args::TestArgs;
use super::{Status, terminal};
use crate::error::Result;
use crate::files;
use crate::testing::{Finished, Suite, junit};

pub fn test(args: &TestArgs) -> Result<Status> {
    let mut suite = Suite::load(&args.paths, args.filter.as_deref(), args.coverage.is_some())?;
    args.junit.iter().chain(&args.coverage).try_for_each(|path| files::check_writable(path))?;
    suite.updates = args.update;

    let (mut results, mut printed) = (Vec::<Finished>::new(), Ok(()));
    let updated = suite.run(|test| {
        let is_first = results.last().is_none_or(|last| last.script != test.script);
        let heading = if is_first { format!("{}\n", test.script) } else { String::new() };
        let line = match &test.failure {
            None => format!("  ok    {}\n", test.name),
            Some((_, account)) => format!("  FAIL  {}\n\n{account}\n", test.name),
        };
        printed = std::mem::replace(&mut printed, Ok(())).and(terminal::result(&(heading + &line)));
        results.push(test);
    })?;

    let mut summary: String =
        updated.iter().map(|path| format!("updated {}\n", path.display())).collect();
    if let Some(path) = &args.junit {
        files::write(path, &junit(&results))?;
    }
    if let Some((path, coverage)) = args.coverage.as_ref().zip(suite.coverage) {
        files::write(path, coverage.lcov().as_bytes())?;
        summary += &coverage.summary();
    }
    let failed = results.iter().filter(|test| test.failure.is_some()).count();
    printed.and(terminal::result(&format!(
        "{summary}\n{} passed, {failed} failed\n",
        results.len() - failed
    )))?;
    Ok(if failed == 0 { Status::Done } else { Status::Failed })
}
