//! The files that a run reads and writes.

use crate::cli::args::{OutputArgs, RunArgs};
use crate::cli::setup_args::DISK;
use crate::error::{Error, Result};
use crate::files::{self, Plan};
use crate::formats::{self, Content, Opened, disk};

const SNAPSHOT: &str = "the snapshot to run";
const TAPE: &str = "the tape";

/// `opened` is the file to run.
pub fn check(args: &RunArgs, opened: Option<&Opened>) -> Result<()> {
    let mut plan = Plan::new();
    plan.overwrite = Some(args.outputs.overwrite);
    if let Some(path) = &args.file {
        let role = match opened.map(|opened| (&opened.content, opened.is_packed)) {
            Some((_, true)) => "the archive to run",
            Some((Content::Snapshot(..), _)) => SNAPSHOT,
            Some((Content::Tape(_), _)) => TAPE,
            Some((Content::Disk(_), _)) if args.setup.disk.is_some() => {
                let cause =
                    "it is a disk, and so is the file after --disk, but there is only one drive";
                return Err(Error::in_file(path.display(), cause));
            }
            Some((Content::Disk(_), _)) => DISK,
            _ => "the file to run",
        };
        plan.input(path, role);
    }
    plan.companions(opened.map_or(&[], |opened| &opened.companions));
    args.setup.add_inputs(&mut plan, TAPE);

    let OutputArgs { screenshot, transcript, printer, wav, gif, save, tape_out, .. } =
        &args.outputs;
    if let Some(path) = wav {
        plan.output(path, "the sound").may_replace_program(formats::extension(path) == "wav");
    }
    if let Some(path) = gif {
        plan.output(path, "the GIF");
    }
    if let Some(path) = transcript {
        plan.output(path, "the transcript").may_replace_source();
    }
    if let Some(path) = printer {
        // LLIST makes a listing.
        let is_listing = args.file.is_some() && formats::extension(path) == "bas";
        plan.output(path, "the printer's text")
            .may_replace_program(is_listing)
            .may_replace_source();
    }
    for (path, _) in screenshot {
        plan.output(path, "a screenshot").may_replace_program(true);
    }
    if let Some(path) = save {
        plan.output(path, "the snapshot").may_replace_program(true).updates(&[SNAPSHOT]);
    }
    if let Some(path) = tape_out {
        if matches!(&formats::extension(path)[..], "tzx" | "pzx" | "wav") {
            return Err(Error::in_file(
                path.display(),
                "SAVE makes a .tap, which `typein convert` can turn into a .tzx",
            ));
        }
        plan.output(path, "what SAVE saves").may_replace_program(true).updates(&[TAPE]);
    }
    if let Some(path) = &args.outputs.disk_out {
        let output = plan.output(path, "the changed disk").may_replace_program(true);
        output.updates(&[DISK]).will_be_like(first_disk_image(args, opened));
    }
    if let Some(path) = &args.outputs.rzx {
        let is_named_well = formats::extension(path) == "rzx";
        let output = plan.output(path, "the RZX recording").may_replace_program(is_named_well);
        if !is_named_well {
            output.replaces_nothing();
        }
    }
    if let Some(path) = &args.window.record {
        if args.file.as_deref().is_some_and(|file| file == "-" || files::is_stream(file)) {
            return Err(Error::input(
                "--record needs a program that is in a file, for its script to load",
            ));
        }
        let recording = plan.output(path, "the recording");
        recording.may_replace_program(formats::extension(path) == "zxt").replaces_nothing();
        plan.output(&path.with_extension("screen.png"), "the recording's screen");
    }
    plan.check()
}

/// It is empty if there is none, or if it can be read only once.
fn first_disk_image(args: &RunArgs, opened: Option<&Opened>) -> Vec<u8> {
    let image = match (&args.setup.disk, opened.map(|it| &it.content)) {
        (Some(file), _) if !files::is_stream(file) => files::read(file).ok(),
        (None, Some(Content::Disk(it))) => disk::write(it, it.format).ok(),
        _ => None,
    };
    image.unwrap_or_default()
}
