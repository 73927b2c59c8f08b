//! The files that a run reads and writes.

use crate::cli::args::{OutputArgs, PokeArg, RunArgs};
use crate::files::Plan;
use crate::formats::{self, Content, Opened};

const SNAPSHOT: &str = "the snapshot to run";
const TAPE: &str = "the tape";

/// `opened` is the file to run.
pub fn of(args: &RunArgs, opened: Option<&Opened>) -> Plan {
    let mut plan = Plan::new();
    if let Some(path) = &args.file {
        let role = match opened.map(|opened| (&opened.content, opened.is_packed)) {
            Some((_, true)) => "the archive to run",
            Some((Content::Snapshot(..), _)) => SNAPSHOT,
            Some((Content::Tape(_), _)) => TAPE,
            _ => "the file to run",
        };
        plan.input(path, role);
    }
    plan.companions(opened.map_or(&[], |opened| &opened.companions));
    args.hardware.tape.iter().for_each(|path| plan.input(path, TAPE));
    args.hardware.rom.iter().for_each(|path| plan.input(path, "the ROM"));
    for poke in &args.poke {
        if let PokeArg::File(path) = poke {
            plan.input(path, "the POKEs");
        }
    }

    let OutputArgs { screenshot, transcript, printer, wav, gif, save, tape_out, .. } =
        &args.outputs;
    for (path, role) in [(transcript, "the transcript"), (wav, "the sound"), (gif, "the GIF")] {
        path.iter().for_each(|path| _ = plan.output(path, role));
    }
    if let Some(path) = printer {
        // LLIST makes a listing.
        let is_listing = args.file.is_some() && formats::extension(path) == "bas";
        plan.output(path, "the printer's text").may_replace_program(is_listing);
    }
    for (path, _) in screenshot {
        plan.output(path, "a screenshot").may_replace_program(true);
    }
    if let Some(path) = save {
        plan.output(path, "the snapshot").may_replace_program(true).updates(&[SNAPSHOT]);
    }
    if let Some(path) = tape_out {
        plan.output(path, "what SAVE saves").may_replace_program(true).updates(&[TAPE]);
    }
    if let Some(path) = &args.window.record {
        plan.output(path, "the recording").may_replace_program(formats::extension(path) == "zxt");
        plan.output(&path.with_extension("screen.png"), "the recording's screen");
    }
    plan
}
