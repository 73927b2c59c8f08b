//! `typein fmt` and `typein renumber`.

use std::path::Path;

use super::args::{FmtArgs, ReadingArgs, RenumberArgs};
use super::{Status, terminal};
use crate::basic::{self, Listing, Numbering};
use crate::diagnostic::{Code, Diagnostic};
use crate::error::{Error, Result};
use crate::files::{self, Plan};
use crate::formats::{Content, Opened};

const LISTING: &str = "the listing";

pub fn fmt(args: &FmtArgs) -> Result<Status> {
    let mut status = Status::Done;
    let format = |path: &Path| {
        let listing = read(path, &args.reading)?;
        let mut files =
            basic::format(&listing, args.reading.setup().read_options())?.files(&listing);
        files.truncate(1);
        let is_changed = *files[0].1 != *listing.source.in_file(0..0).0.text;
        if args.check && is_changed {
            status = Status::Failed;
            terminal::report([
                &Diagnostic::error(Code::Format, "it is not formatted").in_file(path.display())
            ]);
        } else if !args.check && path == Path::new("-") {
            print(&files[0].1)?;
        } else if is_changed {
            write_in_place(&files)?;
        }
        Ok(())
    };
    Error::gather(args.files.iter().map(|path| &**path).map(format)).map(|()| status)
}

pub fn renumber(args: &RenumberArgs) -> Result<Status> {
    let listing = read(&args.file, &args.reading)?;
    let first = args.lines.as_ref().map(|lines| *lines.start()).filter(|&first| first > 0);
    let numbering = Numbering {
        start: args.start.or(first).unwrap_or(10),
        step: args.step,
        lines: args.lines.clone().unwrap_or(0..=u16::MAX),
    };
    let rewrite = basic::renumber(&listing, &numbering, args.reading.setup().read_options())?;
    terminal::report(&rewrite.warnings);
    let files = rewrite.files(&listing);
    if args.write && args.file != Path::new("-") {
        write_in_place(&files)?;
    } else {
        for (name, _) in &files[1..] {
            let warning =
                Diagnostic::warning(Code::Included, "it must change too, and is not shown");
            terminal::report([&warning.in_file(name).with_help("`--write` changes every file")]);
        }
        print(&files[0].1)?;
    }
    Ok(Status::Done)
}

/// A text is read without its last line end.
fn print(text: &str) -> Result<()> {
    if text.contains(|it: char| it.is_control() && !matches!(it, '\n' | '\t')) {
        let error =
            Diagnostic::error(Code::Rewrite, "it has control codes, which cannot be printed");
        return Err(error
            .with_help("change the file in place, with `fmt FILE` or `--write`")
            .into());
    }
    terminal::result(&format!("{text}\n"))
}

fn read(path: &Path, reading: &ReadingArgs) -> Result<Listing> {
    let Opened { content: Content::Text(source), is_packed: false, .. } = files::open(path)? else {
        return Err(Error::in_file(
            path.display(),
            "it is not the text of a listing; `typein convert` makes that",
        ));
    };
    let listing = Listing::read(source, reading.setup().read_options());
    // A guess about wrapped rows is about to be made permanent.
    terminal::report(
        listing.notices().iter().filter(|it| matches!(it.code, Code::Layout | Code::Wrapping)),
    );
    Ok(listing)
}

/// Each file keeps its kind of line end, and its byte order mark. None is written unless all can be.
fn write_in_place(files: &[(String, String)]) -> Result<()> {
    let mut plan = Plan::new();
    for (name, _) in files {
        plan.output(name.as_ref(), LISTING).may_replace_program(true);
    }
    plan.check()?;
    files.iter().try_for_each(|(name, text)| {
        let old = files::read(name.as_ref())?;
        if str::from_utf8(&old).is_err() {
            terminal::report([
                &Diagnostic::note(Code::Encoding, "it is now in UTF-8").in_file(name)
            ]);
        }
        let mark = if old.starts_with("\u{FEFF}".as_bytes()) { "\u{FEFF}" } else { "" };
        let line_end = if old.windows(2).any(|pair| pair == b"\r\n") { "\r\n" } else { "\n" };
        files::write(
            name.as_ref(),
            format!("{mark}{}{line_end}", text.replace('\n', line_end)).as_bytes(),
        )
    })
}
