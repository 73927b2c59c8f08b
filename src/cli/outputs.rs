//! The files and reports that a run makes as it goes.

use std::fmt::Write as _;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::PathBuf;

use super::args::OutputArgs;
use super::tape_out::TapeOut;
use super::terminal;
use crate::diagnostic::Diagnostic;
use crate::driver::{Driver, Printout, Probes, Profile, Target};
use crate::error::{Error, ErrorKind, Result};
use crate::files::{self, Spool};
use crate::formats::gif::GifRecorder;
use crate::formats::wav::{self, WavRecorder};
use crate::machine::{Exposure, Mixer, Picture};
use crate::z80::CrossCheck;

type Writer = BufWriter<File>;

pub struct Outputs<'a> {
    args: &'a OutputArgs,
    transcript: Option<(Spool, Writer)>,
    printer: Option<(Spool, Writer)>,
    wav: Option<(Spool, (WavRecorder<Writer>, Mixer))>,
    gif: Option<(Spool, (GifRecorder<Writer>, Picture))>,
    tape_out: TapeOut,
}

fn spooled<T>(
    path: &Option<PathBuf>,
    make: fn(Writer) -> std::io::Result<T>,
) -> Result<Option<(Spool, T)>> {
    let Some(spool) = path.as_deref().map(Spool::new).transpose()? else { return Ok(None) };
    let made = spool.check(make(spool.writer()?))?;
    Ok(Some((spool, made)))
}

impl<'a> Outputs<'a> {
    /// What must be watched to make the outputs that `args` ask for.
    pub fn probes(args: &OutputArgs) -> Probes {
        Probes {
            saved: Some(Vec::new()),
            printout: (args.transcript.is_some() || args.printer.is_some()).then(Printout::default),
            profile: args.profile.then(Profile::default),
            trace: args.trace.then(String::new),
            cross_check: args.cross_check.then(|| CrossCheck::new().into()),
            ..Probes::default()
        }
    }

    pub fn open(args: &'a OutputArgs, target: &Target) -> Result<Self> {
        Ok(Self {
            args,
            transcript: spooled(&args.transcript, Ok)?,
            printer: spooled(&args.printer, Ok)?,
            wav: spooled(&args.wav, |writer| {
                Ok((WavRecorder::new(writer)?, Mixer::new(wav::RATE)))
            })?,
            gif: spooled(&args.gif, |writer| Ok((GifRecorder::new(writer)?, Picture::blank())))?,
            tape_out: TapeOut::open(args.tape_out.as_deref(), target.stem())?,
        })
    }

    /// Records the frame that has just ended. Returns notices.
    pub fn add_frame(&mut self, driver: &Driver, probes: &mut Probes) -> Result<Vec<Diagnostic>> {
        if let Some(trace) = probes.trace.as_mut().filter(|trace| !trace.is_empty())
            && !terminal::log(&std::mem::take(trace))
        {
            probes.trace = None;
        }
        self.drain_printout(probes)?;
        if let Some((spool, (recorder, mixer))) = &mut self.wav {
            spool.check(recorder.add(driver.mix(mixer, 1.0))).inspect_err(|_| self.wav = None)?;
        }
        if let Some((spool, (recorder, picture))) = &mut self.gif {
            driver.draw(picture, Exposure::Beam, driver.flash_is_swapped());
            spool
                .check(recorder.add(picture, 1.0 / driver.model().frames_per_second()))
                .inspect_err(|_| self.gif = None)?;
        }
        if let Some(difference) = probes.difference.take() {
            let message = format!("cross-check, in frame {}: {difference}", driver.frames());
            return Err(Error::new(
                ErrorKind::Program,
                [Diagnostic::error("cross-check", message)],
            ));
        }
        self.tape_out.collect(&probes.saved.as_mut().map(std::mem::take).unwrap_or_default())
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
        probes.printout.iter_mut().for_each(Printout::finish);
        let mut outcomes = vec![self.tape_out.flush().map(say), self.drain_printout(probes)];
        let close = |spool: Spool, flushed| spool.check(flushed).and_then(|()| spool.finish());
        outcomes.extend(
            [self.transcript, self.printer]
                .into_iter()
                .flatten()
                .map(|(spool, mut it)| close(spool, it.flush())),
        );
        outcomes.extend(self.wav.map(|(spool, (recorder, _))| close(spool, recorder.finish())));
        outcomes.extend(self.gif.map(|(spool, (mut recorder, _))| {
            // The last picture is the one that people look at, so it must be whole.
            let last = recorder.add(&driver.picture(exposure), 0.0);
            close(spool, last.and_then(|()| recorder.finish()))
        }));
        outcomes.extend(
            self.args
                .screenshot
                .iter()
                .map(|(path, format)| files::write_result(path, &format.capture(driver, exposure))),
        );
        outcomes
            .extend(self.args.save.iter().map(|path| files::write_snapshot(path, driver).map(say)));
        let profile = probes.profile.iter().map(|profile| profile_table(profile, driver));
        for text in profile.chain(probes.cross_check.iter().map(|check| check.summary())) {
            terminal::log(&text);
        }
        Error::gather(outcomes)
    }
}

fn profile_table(profile: &Profile, driver: &Driver) -> String {
    let mut lines: Vec<_> = profile.lines.iter().collect();
    lines.sort_by_key(|(_, cost)| std::cmp::Reverse(cost.t_states));
    let total = lines.iter().map(|(_, cost)| cost.t_states).sum::<u64>().max(1) as f64;
    let mut table = String::from(" line   seconds  share     count\n");
    for (number, cost) in lines {
        let source = driver.origin().listing.as_ref().and_then(|listing| {
            let line = listing.lines.iter().find(|line| line.number == *number)?;
            Some(
                listing.source.text[line.span(0..line.text.len(), &listing.source)]
                    .chars()
                    .take_while(|&it| it != '\n')
                    .take(46)
                    .collect::<String>(),
            )
        });
        let (seconds, share) = (
            cost.t_states as f64 / f64::from(driver.model().timing().hertz),
            100.0 * cost.t_states as f64 / total,
        );
        let _ = writeln!(
            table,
            "{number:5} {seconds:9.3} {share:5.1}% {:9}  {}",
            cost.count,
            source.unwrap_or_default()
        );
    }
    table
}
