//! The files and reports that a run makes as it goes.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use super::args::OutputArgs;
use super::{profile, terminal};
use crate::diagnostic::{Code, Diagnostic};
use crate::driver::{Driver, Printout, Probes, Profile, Trace};
use crate::error::{Error, ErrorKind, Result};
use crate::files::{self, Capture, DiskOut, Spool, TapeOut};
use crate::machine::Exposure;
use crate::player::Medium;
use crate::z80::CrossCheck;

/// A text that grows during a run.
type TextFile = (Spool, BufWriter<File>);

pub struct Outputs<'a> {
    args: &'a OutputArgs,
    transcript: Option<TextFile>,
    printer: Option<TextFile>,
    captures: Vec<Capture>,
    pub tape_out: TapeOut,
    pub disk_out: DiskOut,
}

fn text_file(path: &Path) -> Result<TextFile> {
    let spool = Spool::new(path)?;
    spool.writer().map(|writer| (spool, writer))
}

/// A trace that nobody reads is given up.
fn drain_trace(probes: &mut Probes) {
    if let Some(trace) = probes.trace.as_mut().filter(|trace| !trace.text.is_empty())
        && !terminal::log(&std::mem::take(&mut trace.text))
    {
        probes.trace = None;
    }
}

impl<'a> Outputs<'a> {
    /// What must be watched to make the outputs that `args` ask for.
    pub fn probes(args: &OutputArgs) -> Probes {
        Probes {
            saved: Some(Vec::new()),
            printout: (args.transcript.is_some() || args.printer.is_some()).then(Printout::default),
            profile: args.profile.then(Profile::default),
            follows_code: args.profile,
            trace: args.trace.then(Trace::default),
            cross_check: args.cross_check.then(|| CrossCheck::new().into()),
            ..Probes::default()
        }
    }

    /// What SAVE saves is named after `stem`.
    pub fn open(args: &'a OutputArgs, stem: String) -> Result<Self> {
        let captures = [(Medium::Wav, &args.wav), (Medium::Gif, &args.gif)].into_iter();
        let captures =
            captures.filter_map(|(medium, path)| Some(Capture::start(medium, path.clone()?)));
        Ok(Self {
            args,
            transcript: args.transcript.as_deref().map(text_file).transpose()?,
            printer: args.printer.as_deref().map(text_file).transpose()?,
            captures: captures.collect::<Result<_>>()?,
            tape_out: TapeOut::open(args.tape_out.as_deref(), stem)?,
            disk_out: DiskOut::new(args.disk_out.as_deref(), Path::new("")),
        })
    }

    /// Records the frame that has just ended. Returns notices.
    pub fn add_frame(&mut self, driver: &Driver, probes: &mut Probes) -> Result<Vec<Diagnostic>> {
        drain_trace(probes);
        self.drain_printout(probes)?;
        for index in 0..self.captures.len() {
            self.captures[index]
                .add_frame(driver)
                .inspect_err(|_| _ = self.captures.remove(index))?;
        }
        if let Some(difference) = probes.difference.take() {
            let message = format!("cross-check, in frame {}: {difference}", driver.frames());
            return Err(Error::new(
                ErrorKind::Program,
                [Diagnostic::error(Code::CrossCheck, message)],
            ));
        }
        let saved = probes.saved.as_mut().map(std::mem::take).unwrap_or_default();
        Ok([self.tape_out.collect(&saved)?, self.disk_out.add_frame(driver)?].concat())
    }

    fn drain_printout(&mut self, probes: &mut Probes) -> Result<()> {
        let Some(Printout { screen, printer, .. }) = &mut probes.printout else {
            return Ok(());
        };
        for (sheet, output) in [(screen, &mut self.transcript), (printer, &mut self.printer)] {
            let text = std::mem::take(&mut sheet.text);
            if let Some((spool, writer)) = output {
                spool.check(writer.write_all(text.as_bytes())).inspect_err(|_| *output = None)?;
            }
        }
        Ok(())
    }

    /// Writes all that can be written, and then fails with all that could not.
    pub fn finish(
        mut self,
        driver: &Driver,
        probes: &mut Probes,
        exposure: Exposure,
    ) -> Result<()> {
        let say = |notices: Vec<Diagnostic>| terminal::report(&notices);
        drain_trace(probes);
        probes.printout.iter_mut().for_each(Printout::finish);
        let mut outcomes = vec![self.tape_out.flush().map(say), self.drain_printout(probes)];
        outcomes.push(self.disk_out.finish(driver).map(say));
        if let (Some(path), Some(recorder)) = (&self.args.rzx, probes.rzx.take()) {
            let (bytes, warning) = recorder.finish(driver.machine());
            terminal::report(&warning.map(|it| it.in_file(path.display())));
            outcomes.push(files::write_result(path, &bytes));
        }
        for (spool, mut writer) in [self.transcript, self.printer].into_iter().flatten() {
            let flushed = spool.check(writer.flush());
            // LIST and LLIST make a listing.
            outcomes.push(flushed.and_then(|()| {
                spool.finish_if(|path, text| files::check_loss(path, text, self.args.overwrite))
            }));
        }
        for mut capture in self.captures {
            outcomes
                .push(capture.end_on(driver, exposure).and_then(|()| capture.finish().map(drop)));
        }
        outcomes.extend(
            self.args
                .screenshot
                .iter()
                .map(|(path, format)| files::write_result(path, &format.capture(driver, exposure))),
        );
        outcomes
            .extend(self.args.save.iter().map(|path| files::write_snapshot(path, driver).map(say)));
        let profile = probes.profile.iter().map(|it| profile::tables(it, driver));
        let variables = self.args.vars.then(|| driver.variables().list().join("\n"));
        let variables =
            variables.map(|it| if it.is_empty() { "there are no variables".into() } else { it });
        for text in
            profile.chain(probes.cross_check.iter().map(|check| check.summary())).chain(variables)
        {
            terminal::log(&text);
        }
        Error::gather(outcomes)
    }
}
