//! What the shortcuts do, and what comes of the errands that they start.

use super::{LOUDEST, PAUSED, Player};
use crate::basic::Listing;
use crate::desktop::errands::Arrival;
use crate::desktop::input::KeyboardMode;
use crate::desktop::keepsakes;
use crate::desktop::shortcuts::Shortcut;
use crate::diagnostic::Source;
use crate::driver::{Target, spelt_out};
use crate::error::{Error, Result};
use crate::files::{self, Content, Opened};

impl Player<'_> {
    pub(super) fn obey(&mut self, shortcut: Shortcut) {
        // A script has no verb for these.
        if matches!(shortcut, Shortcut::QuickLoad | Shortcut::PlayTape | Shortcut::RewindTape) {
            self.end_recording();
        }
        let outcome = self.carry_out(shortcut);
        self.conclude(outcome);
    }

    fn conclude(&mut self, outcome: Result<String>) {
        self.picture_is_stale = true;
        match outcome {
            Ok(message) if message.is_empty() => {}
            Ok(message) => self.messages.confirm(&message),
            Err(error) => {
                error.diagnostics().iter().for_each(|it| self.host.notice(it));
                self.messages.fault = Some(format!("{error}\n\nEsc closes this."));
            }
        }
    }

    fn carry_out(&mut self, shortcut: Shortcut) -> Result<String> {
        let toggle = |state: &mut bool, on: &str, off: &str| {
            *state = !*state;
            String::from(if *state { on } else { off })
        };
        let (target, now) = (&self.options.target, self.driver.machine.now());
        let deck = &mut self.driver.machine.devices.deck;
        Ok(match shortcut {
            Shortcut::Help => toggle(&mut self.shows_help, "", ""),
            Shortcut::Pause => toggle(&mut self.is_paused, PAUSED, "Running"),
            Shortcut::Mute => toggle(&mut self.is_muted, "Sound off", "Sound on"),
            Shortcut::Louder | Shortcut::Softer => {
                self.volume = self
                    .volume
                    .saturating_add_signed(if shortcut == Shortcut::Louder { 1 } else { -1 })
                    .min(LOUDEST);
                self.is_muted = false;
                format!("Volume {} of {LOUDEST}", self.volume)
            }
            Shortcut::SwitchKeyboard => self.switch_keyboard().into(),
            Shortcut::Reset => {
                self.run_from_start();
                "Running again. F7 takes that back".into()
            }
            Shortcut::Rewind => String::new(),
            Shortcut::FullSpeed => "Full speed, while F8 is held".into(),
            Shortcut::PlayTape | Shortcut::RewindTape if deck.is_empty() => {
                "There is no tape. F10 opens one".into()
            }
            Shortcut::PlayTape if deck.is_at_end() => {
                "The tape is at its end. Shift+F11 rewinds it".into()
            }
            Shortcut::PlayTape => {
                deck.toggle(now);
                if deck.is_playing() { "The tape is playing" } else { "The tape is stopped" }.into()
            }
            Shortcut::RewindTape => {
                deck.rewind();
                "The tape is rewound".into()
            }
            Shortcut::QuickSave => keepsakes::quick_save(&self.driver, target)?,
            Shortcut::QuickLoad => keepsakes::quick_load(&mut self.driver, target)?,
            Shortcut::Screenshot => keepsakes::screenshot(&self.driver, target)?,
            Shortcut::SaveListing => keepsakes::listing(&self.driver, target)?,
            Shortcut::Open => {
                self.errands.choose_file();
                "Choose a file".into()
            }
            Shortcut::Paste => {
                self.errands.read_clipboard();
                String::new()
            }
        })
    }

    fn switch_keyboard(&mut self) -> &'static str {
        let (mode, message) = match self.keyboard.mode {
            KeyboardMode::Pc => {
                (KeyboardMode::Spectrum, "Spectrum typing: a keyword to a key. F1 shows them")
            }
            KeyboardMode::Spectrum => (KeyboardMode::Pc, "PC typing: spell keywords out"),
        };
        self.keyboard.mode = mode;
        message
    }

    pub(in crate::desktop) fn receive(&mut self, arrival: Arrival) {
        let outcome = match arrival {
            Arrival::Chosen(None) => {
                Ok("No file was chosen (the dialog needs a desktop portal, or zenity)".into())
            }
            Arrival::Chosen(Some(path)) => self.open(Target::File(path)),
            Arrival::Clipboard(None) => Ok("There is no text on the clipboard".into()),
            Arrival::Clipboard(Some(text)) => self.paste(&text),
            Arrival::Saved => self.options.target.open().and_then(|opened| self.run(opened)),
        };
        self.conclude(outcome);
    }

    /// A program that is waiting for a tape gets the one that is opened.
    fn open(&mut self, target: Target) -> Result<String> {
        let opened = target.open()?;
        self.end_recording();
        if let (Content::Tape(file), true) = (&opened.content, self.was_starved) {
            self.driver.machine.devices.deck.insert(file.tape.clone().into());
            return Ok(format!("{} is in the deck", opened.name));
        }
        self.options.setup.tape = None;
        let message = self.run(opened)?;
        self.options.target = target;
        self.watch().map(|()| message)
    }

    /// If it cannot be loaded, the old program goes on.
    fn run(&mut self, opened: Opened) -> Result<String> {
        let is_snapshot = matches!(opened.content, Content::Snapshot(..));
        let loaded = self.options.setup.load(opened)?;
        self.options.reseeds = self.options.setup.seed.is_none() && !is_snapshot;
        (self.start, self.messages.fault) = (loaded.driver, None);
        self.run_from_start();
        self.messages.confirm(&format!("Running {}", self.driver.origin.name));
        loaded.notices.iter().for_each(|notice| self.tell(notice));
        Ok(String::new())
    }

    /// A listing is entered at the prompt as if typed, and replaces a program that is running.
    /// Any other text is typed.
    fn paste(&mut self, text: &str) -> Result<String> {
        const NAME: &str = "the clipboard";
        let source = files::text(NAME, text.as_bytes())?;
        if !is_listing(&source) {
            let typed = source.text.replace('\t', " ");
            let mut strokes =
                spelt_out(&typed).map_err(|(_, cause)| Error::in_file(NAME, cause))?;
            strokes.truncate(strokes.len() - usize::from(!text.ends_with('\n')));
            self.driver.typist.extend(strokes);
            return Ok("Typing the clipboard. Esc stops it".into());
        }
        self.end_recording();
        if !self.driver.can_take_lines() {
            return self.run(Opened::new(NAME, Content::Text(source)));
        }
        let listing = Listing::read(source, self.options.setup.read_options());
        listing.require_no_errors()?;
        self.driver.take_lines(&listing).map_err(|cause| Error::in_file(NAME, cause))?;
        Ok(format!("Entered {} lines. RUN starts them", listing.lines.len()))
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
