//! All that the user can ask of the player, by a key, a menu or a dialog.

use std::path::PathBuf;

use super::panels::Panel;
use super::settings::LOUDEST;
use super::{FileUse, FireKey, Host, JoystickKind, KeyboardMode, Medium, Player, Settings};
use crate::driver::{TapeState, Target};
use crate::error::Result;
use crate::machine::{Keys, Model};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    Help,
    /// Opens one of the menus, counted from 0.
    Menu(usize),
    Show(Topic),
    /// Closes whatever is open.
    Close,
    AcceptOffer,
    DeclineOffer,
    Quit,

    /// Asks for a file, with the host's dialog if it has one.
    Choose(FileUse),
    /// Shows a folder in the player's own file browser.
    Browse(FileUse, PathBuf),
    UseFile(FileUse, PathBuf),
    /// Saves over a file that exists.
    Replace(FileUse, PathBuf),
    Open(Target),
    /// Puts a kept program back in the editor.
    Restore(PathBuf),
    Paste,
    Screenshot,
    SaveListing,
    Capture(Medium),
    /// Slots are counted from 1.
    QuickSave(u8),
    QuickLoad(u8),

    /// Reads the file again and runs it.
    RunAgain,
    /// The same, because the file has been saved.
    Reload,
    /// Like the reset button: the tape stays in the deck.
    Reset,
    PlainMachine,
    /// Restarts on a machine, and remembers it.
    ChooseMachine(Model),
    /// Restarts on a machine, for this program only.
    RestartOn(Model),
    Pause,
    /// These two last while their keys are held.
    Rewind,
    FullSpeed,
    StepBack,
    /// In percent.
    Speed(u32),
    /// Turns one of the open `.pok` file's cheats on or off.
    Cheat(usize),

    PlayTape,
    RewindTape,
    /// Blocks are counted from 0.
    WindTape(usize),
    /// Runs the tape again, from this block.
    RunTapeFrom(usize),

    SwitchKeyboard,
    Joystick(JoystickKind),
    FireKey(FireKey),
    Mute,
    Louder,
    Softer,
    FullScreen,
    WholePixels,
}

/// What a dialog is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    RecentFiles,
    Games,
    KeptPrograms,
    SaveAs,
    SaveSlot,
    LoadSlot,
    Machine,
    Speed,
    Pokes,
    Tape,
    JoystickKeys,
    FireKey,
}

/// What to tell the user, if anything.
pub(super) type Done = Result<Option<String>>;

pub(super) fn say(text: impl Into<String>) -> Done {
    Ok(Some(text.into()))
}

impl Player {
    pub fn run_command(&mut self, command: Command, host: &mut dyn Host) {
        let done = self.try_command(command, host);
        self.conclude(done, host);
    }

    /// An error stays on show until the user closes it, or does something that works.
    pub(super) fn conclude(&mut self, done: Done, host: &mut dyn Host) {
        self.picture_is_stale = true;
        match done {
            Ok(None) => {}
            Ok(Some(message)) => {
                self.notices.confirm(&message);
                self.notices.error = None;
            }
            Err(error) => {
                error.diagnostics().iter().for_each(|diagnostic| host.log(diagnostic));
                self.notices.error = Some(error);
            }
        }
    }

    pub(super) fn try_command(&mut self, command: Command, host: &mut dyn Host) -> Done {
        let was_help = matches!(self.panel(), Some(Panel::Help { .. }));
        if !matches!(command, Command::Paste | Command::Reload) {
            self.panel = None;
        }
        match command {
            Command::Help if was_help => {}
            Command::Help => self.show(Panel::Help { shifts: Keys::NONE }),
            Command::Menu(index) => self.show(Panel::Menu(index, self.menu(index, host))),
            Command::Show(topic) => self.show(Panel::Dialog(self.dialog(topic, host.storage()))),
            Command::Close => self.notices.error = None,
            Command::AcceptOffer => {
                let offered = self.withdraw_offer(host);
                return offered.map_or(Ok(None), |command| self.try_command(command, host));
            }
            Command::DeclineOffer => _ = self.withdraw_offer(host),
            Command::Quit => self.has_quit = true,

            Command::Choose(purpose) => return self.choose_file(purpose, host),
            Command::Browse(purpose, folder) => return self.browse(purpose, &folder, host),
            Command::UseFile(purpose, path) => return self.use_file(purpose, path, host),
            Command::Replace(purpose, path) => return self.save_as(purpose, &path, host),
            Command::Open(target) => return self.open(target, host),
            Command::Restore(path) => return self.restore(path, host),
            Command::Paste => host.read_clipboard(),
            Command::Screenshot => return self.export(FileUse::SavePicture, host),
            Command::SaveListing => return self.export(FileUse::SaveListing, host),
            Command::Capture(medium) => return self.toggle_capture(medium, host),
            Command::QuickSave(slot) => return self.quick_save(slot, host),
            Command::QuickLoad(slot) => return self.quick_load(slot, host),

            Command::RunAgain => {
                self.run_again(self.running.setup.clone(), host)?;
                return say("Running again. F7 takes that back");
            }
            Command::Reload => self.run_again(self.running.setup.clone(), host)?,
            Command::Reset => return self.reset(host),
            Command::PlainMachine => return self.switch_on(host),
            Command::RestartOn(model) => return self.restart_on(model, host),
            Command::ChooseMachine(model) => return self.choose_machine(model, host),
            Command::Pause => self.is_paused = !self.is_paused,
            Command::Rewind => {}
            Command::FullSpeed => return say("Full speed, while F8 is held"),
            Command::StepBack => return self.step_back(host),
            Command::Speed(percent) => {
                self.change_setting(|it| it.speed = f64::from(percent) / 100.0, host)?;
                return say(format!("Speed {percent}%"));
            }
            Command::Cheat(index) => return self.toggle_cheat(index, host),

            Command::PlayTape => return self.play_tape(host),
            Command::RewindTape => return self.wind_tape(0, host),
            Command::WindTape(block) => return self.wind_tape(block, host),
            Command::RunTapeFrom(block) => return self.run_tape_from(block, host),

            Command::SwitchKeyboard => return self.switch_keyboard(host),
            Command::Joystick(kind) => return self.choose_joystick(kind, host),
            Command::FireKey(key) => {
                self.change_setting(|it| it.fire_key = key, host)?;
                return say(format!("{} fires", key.name));
            }
            Command::Mute => {
                let is_muted = !self.settings.is_muted;
                self.change_setting(|it| it.is_muted = is_muted, host)?;
                return say(if is_muted { "Sound off" } else { "Sound on" });
            }
            Command::Louder => return self.change_volume(1, host),
            Command::Softer => return self.change_volume(-1, host),
            Command::FullScreen => {
                let is_on = !self.settings.is_full_screen;
                self.change_setting(|it| it.is_full_screen = is_on, host)?;
            }
            Command::WholePixels => {
                let is_on = !self.settings.has_whole_pixels;
                self.change_setting(|it| it.has_whole_pixels = is_on, host)?;
            }
        }
        Ok(None)
    }

    /// Changes a setting, now and for later runs. Whatever the options overrule is not remembered.
    pub(super) fn change_setting(
        &mut self,
        change: impl Fn(&mut Settings),
        host: &mut dyn Host,
    ) -> Result<()> {
        change(&mut self.settings);
        change(&mut self.remembered);
        host.store_settings(&self.remembered)
    }

    fn change_volume(&mut self, step: i8, host: &mut dyn Host) -> Done {
        let volume = self.settings.volume.saturating_add_signed(step).min(LOUDEST);
        self.change_setting(|it| (it.volume, it.is_muted) = (volume, false), host)?;
        say(format!("Volume {volume} of {LOUDEST}"))
    }

    fn switch_keyboard(&mut self, host: &mut dyn Host) -> Done {
        let (mode, message) = match self.settings.keyboard {
            KeyboardMode::Pc => {
                (KeyboardMode::Spectrum, "Spectrum typing: a keyword to a key. F1 shows them")
            }
            KeyboardMode::Spectrum => (KeyboardMode::Pc, "PC typing: spell keywords out"),
        };
        self.change_setting(|it| it.keyboard = mode, host)?;
        say(message)
    }

    pub(super) fn choose_joystick(&mut self, kind: JoystickKind, host: &mut dyn Host) -> Done {
        self.end_recording(host);
        self.driver.attach_joystick(kind.interface());
        self.asked_joystick = Some(kind);
        self.change_setting(|it| it.joystick = kind, host)?;
        say(match kind {
            JoystickKind::None => "The joystick is unplugged".into(),
            _ => format!("The arrows steer, and {} fires", self.settings.fire_key.name),
        })
    }

    fn play_tape(&mut self, host: &mut dyn Host) -> Done {
        self.end_recording(host);
        let message = match self.driver.tape_state() {
            TapeState::NoTape => return say(NO_TAPE),
            TapeState::AtEnd => return say("The tape is at its end. Shift+F11 rewinds it"),
            TapeState::Stopped => "The tape is playing",
            TapeState::Playing { .. } => "The tape is stopped",
        };
        self.driver.toggle_tape();
        say(message)
    }

    fn wind_tape(&mut self, block: usize, host: &mut dyn Host) -> Done {
        if self.driver.tape_state() == TapeState::NoTape {
            return say(NO_TAPE);
        }
        self.end_recording(host);
        self.driver.wind_tape_to(block);
        match block {
            0 => say("The tape is rewound"),
            _ => say(format!("The tape is at block {}", block + 1)),
        }
    }

    fn toggle_capture(&mut self, medium: Medium, host: &mut dyn Host) -> Done {
        let name = super::file_name(&host.toggle_capture(medium, &self.stem())?);
        let verb = if host.is_capturing(medium) { "Recording to" } else { "Saved" };
        say(format!("{verb} {name}"))
    }
}

pub(super) const NO_TAPE: &str = "There is no tape. The Tape menu inserts one";
