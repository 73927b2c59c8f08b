//! What the commands do, and what is done with a file or a text that the host brings.

use super::{Command, Host, KeyboardMode, LOUDEST, PAUSED, Player};
use crate::basic::{self, Listing, Program};
use crate::diagnostic::Source;
use crate::driver::{Loaded, ScreenFormat, TapeState, Target, spelt_out};
use crate::error::{Error, Result};
use crate::formats::snapshot::SnapshotFormat;
use crate::formats::{self, Content, Opened};
use crate::machine::Exposure;

/// What to tell the user, if anything.
type Done = Result<Option<String>>;

fn say(text: impl Into<String>) -> Done {
    Ok(Some(text.into()))
}

impl Player {
    pub fn run_command(&mut self, command: Command, host: &mut dyn Host) {
        if matches!(command, Command::QuickLoad | Command::PlayTape | Command::RewindTape) {
            self.end_recording(host);
        }
        let done = self.try_command(command, host);
        self.conclude(done, host);
    }

    /// Runs a file that the user has chosen. A program that is waiting for a tape gets it instead.
    pub fn open(&mut self, target: Target, opened: Result<Opened>, host: &mut dyn Host) {
        let done = opened.and_then(|opened| {
            self.end_recording(host);
            if let (Content::Tape(file), true) = (&opened.content, self.wants_tape) {
                self.driver.insert_tape(file.tape.clone().into());
                return say(format!("{} is in the deck", opened.name));
            }
            self.options.setup.tape = None;
            let loaded = self.options.setup.load(opened)?;
            self.options.target = target;
            self.run(loaded, host)
        });
        self.conclude(done, host);
    }

    /// Runs a new version of the same file. If it cannot be loaded, the old program goes on.
    pub fn reload(&mut self, opened: Result<Opened>, host: &mut dyn Host) {
        let loaded = opened.and_then(|opened| self.options.setup.load(opened));
        let done = loaded.and_then(|loaded| self.run(loaded, host));
        self.conclude(done, host);
    }

    /// A listing is entered at the prompt as if typed, and replaces a program that is running.
    /// Any other text is typed.
    pub fn paste(&mut self, text: &str, host: &mut dyn Host) {
        let done = self.try_paste(text, host);
        self.conclude(done, host);
    }

    /// Shows a few words from the host.
    pub fn confirm(&mut self, text: &str) {
        self.notices.confirm(text);
    }

    fn end_recording(&mut self, host: &mut dyn Host) {
        let notices = host.end_recording(&self.driver);
        self.tell(&notices, host);
    }

    fn conclude(&mut self, done: Done, host: &mut dyn Host) {
        self.picture_is_stale = true;
        match done {
            Ok(message) => message.iter().for_each(|message| self.notices.confirm(message)),
            Err(error) => {
                error.diagnostics().iter().for_each(|diagnostic| host.log(diagnostic));
                self.notices.error = Some(error);
            }
        }
    }

    fn try_command(&mut self, command: Command, host: &mut dyn Host) -> Done {
        let toggle = |state: &mut bool, on: &str, off: &str| {
            *state = !*state;
            say(if *state { on } else { off })
        };
        match command {
            Command::Help => self.shows_help = !self.shows_help,
            Command::Rewind => {}
            Command::Paste => host.read_clipboard(),
            Command::Open => {
                host.choose_file();
                return say("Choose a file");
            }
            Command::Reset => {
                self.run_from_start(host);
                return say("Running again. F7 takes that back");
            }
            Command::Pause => return toggle(&mut self.is_paused, PAUSED, "Running"),
            Command::Mute => return toggle(&mut self.is_muted, "Sound off", "Sound on"),
            Command::Louder => return self.change_volume(1),
            Command::Softer => return self.change_volume(-1),
            Command::FullSpeed => return say("Full speed, while F8 is held"),
            Command::SwitchKeyboard => return self.switch_keyboard(),
            Command::PlayTape | Command::RewindTape => return self.work_deck(command),
            Command::QuickSave => return self.quick_save(host),
            Command::QuickLoad => return self.quick_load(host),
            Command::Screenshot => return self.export_screen(host),
            Command::SaveListing => return self.export_listing(host),
        }
        Ok(None)
    }

    fn change_volume(&mut self, step: i8) -> Done {
        (self.volume, self.is_muted) =
            (self.volume.saturating_add_signed(step).min(LOUDEST), false);
        say(format!("Volume {} of {LOUDEST}", self.volume))
    }

    fn switch_keyboard(&mut self) -> Done {
        let (mode, message) = match self.keyboard.mode {
            KeyboardMode::Pc => {
                (KeyboardMode::Spectrum, "Spectrum typing: a keyword to a key. F1 shows them")
            }
            KeyboardMode::Spectrum => (KeyboardMode::Pc, "PC typing: spell keywords out"),
        };
        self.keyboard.mode = mode;
        say(message)
    }

    fn work_deck(&mut self, command: Command) -> Done {
        match self.driver.tape_state() {
            TapeState::NoTape => say("There is no tape. F10 opens one"),
            _ if command == Command::RewindTape => {
                self.driver.rewind_tape();
                say("The tape is rewound")
            }
            TapeState::AtEnd => say("The tape is at its end. Shift+F11 rewinds it"),
            state => {
                self.driver.toggle_tape();
                say(if state == TapeState::Stopped {
                    "The tape is playing"
                } else {
                    "The tape is stopped"
                })
            }
        }
    }

    fn quick_save(&self, host: &mut dyn Host) -> Done {
        let snapshot = self.driver.snapshot(SnapshotFormat::Szx).map_err(Error::input)?;
        host.write_quick_save(&self.options.target, &snapshot)?;
        say("Saved. F3 comes back to here")
    }

    fn quick_load(&mut self, host: &mut dyn Host) -> Done {
        let Some(opened) = host.read_quick_save(&self.options.target)? else {
            return say("There is no quick save for this program yet. F2 makes one");
        };
        let Content::Snapshot(snapshot) = opened.content else {
            return Err(Error::in_file(opened.name, "it is not a snapshot"));
        };
        self.driver.resume(*snapshot).map_err(|cause| Error::in_file(opened.name, cause))?;
        say("Back at the quick save")
    }

    fn export_screen(&self, host: &mut dyn Host) -> Done {
        let png = ScreenFormat::Png.capture(&self.driver, Exposure::Settled);
        say(format!(
            "Saved the screen as {}",
            host.export(&self.options.target.stem(), "png", &png)?
        ))
    }

    fn export_listing(&self, host: &mut dyn Host) -> Done {
        let Some(program) = self.driver.program().filter(|program| !program.bytes.is_empty())
        else {
            return say("There is no BASIC program in memory");
        };
        let mut directives = self.driver.origin().directives();
        directives.rom_fix = Some(self.driver.rom_fix());
        let text = basic::write_listing(&Program { variables: Vec::new(), ..program }, &directives);
        let name = host.export(&self.options.target.stem(), "bas", text.as_bytes())?;
        say(format!("Saved the program as {name}"))
    }

    fn run(&mut self, Loaded { driver, notices }: Loaded, host: &mut dyn Host) -> Done {
        (self.start, self.notices.error) = (driver, None);
        self.run_from_start(host);
        self.notices.confirm(&format!("Running {}", self.driver.origin().name));
        self.tell(&notices, host);
        Ok(None)
    }

    fn try_paste(&mut self, text: &str, host: &mut dyn Host) -> Done {
        const NAME: &str = "the clipboard";
        let source = formats::text(NAME, text.as_bytes())?;
        if !is_listing(&source) {
            let typed = source.text.replace('\t', " ");
            let mut strokes =
                spelt_out(&typed).map_err(|(_, cause)| Error::in_file(NAME, cause))?;
            strokes.truncate(strokes.len() - usize::from(!text.ends_with('\n')));
            self.driver.queue_strokes(strokes);
            return say("Typing the clipboard. Esc stops it");
        }
        self.end_recording(host);
        if !self.driver.can_take_lines() {
            return self
                .run(self.options.setup.load(Opened::new(NAME, Content::Text(source)))?, host);
        }
        let listing = Listing::read(source, self.options.setup.read_options());
        listing.require_no_errors()?;
        self.driver.take_lines(&listing).map_err(|cause| Error::in_file(NAME, cause))?;
        say(format!("Entered {} lines. RUN starts them", listing.lines.len()))
    }
}

/// Several lines, of which some begin with a number and a word.
fn is_listing(source: &Source) -> bool {
    let is_numbered = |line: &str| {
        let rest = line.trim_start().trim_start_matches(|first: char| first.is_ascii_digit());
        rest.len() < line.trim_start().len() && rest.trim_start().starts_with(char::is_alphabetic)
    };
    source.text.lines().filter(|line| is_numbered(line)).count() >= 2
}
