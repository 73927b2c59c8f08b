//! Carrying out each command.

use std::path::PathBuf;

use super::host::{Host, Request, Storage};
use super::panels::{Dialog, FieldUse, Panel, browser, dialogs, menus};
use super::quick_saves::Slots;
use super::settings::LOUDEST;
use super::{
    Command, Done, FileUse, Inspection, JoystickKind, KeyboardMode, Player, Settings,
    StoredSettings,
};
use super::{cheats, file_name, kept_programs, saving, say, say_then, sentence};
use crate::driver::{Input, Loaded, Stroke, TapeState, Target};
use crate::error::{Error, Result};
use crate::formats::extension;
use crate::formats::snapshot::SnapshotFormat;
use crate::machine::Keys;
use crate::setup::{Poke, Setup};

const STEP_BACK_SECONDS: f64 = 5.0;
/// Long enough for the ROM to take a key and show the result.
const FRAMES_FOR_A_KEY: u32 = 40;
const NO_TAPE: &str = "There is no tape. The Tape menu inserts one";

fn say_undoable(text: impl Into<String>) -> Done {
    say_then(text, Command::Rewind, "takes that back")
}

impl Player {
    pub fn run_command(&mut self, command: Command, host: &mut dyn Host) {
        match self.try_command(command.clone(), host) {
            Err(error) => self.fail(error, command),
            done => self.notices.conclude(done),
        }
        self.picture_is_stale = true;
    }

    fn try_command(&mut self, command: Command, host: &mut dyn Host) -> Done {
        let panel = self.panel.take();
        let file = self.engine.file().clone();
        let storage = host.storage();
        let slots = Slots { target: file.target.as_ref(), storage };
        let snapshot = || self.engine.driver().save(SnapshotFormat::Szx).map(|(bytes, _)| bytes);
        let on = |model| Setup { model: Some(model), ..Setup::default() };
        match command {
            Command::Help if matches!(panel.as_deref(), Some(Panel::Help { .. })) => {}
            Command::Help => self.show(Panel::Help { shifts: Keys::NONE }),
            Command::Menu(index) => self.show(Panel::Menu(index, menus::list(index, self))),
            Command::Show(topic) => self.show(dialogs::about(topic, self, storage)),
            Command::Close if panel.is_some() => {}
            Command::Close => self.notices.error = None,
            Command::Submit => {
                if let Some(Panel::Dialog(dialog)) = panel.as_deref() {
                    return self.submit(dialog, host);
                }
            }
            Command::TapKeys(keys) => {
                self.engine.give(Input::Tap(Stroke::Chord(keys)));
                self.pace.frames_under_help += FRAMES_FOR_A_KEY;
                self.show(Panel::Help { shifts: Keys::NONE });
            }
            Command::AcceptOffer | Command::DeclineOffer => {
                let Some(offer) = self.notices.take_offer() else { return Ok(None) };
                if let Command::Restore(file) = &offer.command {
                    kept_programs::offer_no_more(file, storage);
                }
                if command == Command::AcceptOffer {
                    self.run_command(offer.command, host);
                }
            }
            Command::Quit => self.requests.push(Request::Quit),

            Command::Choose(purpose) => {
                let folder = browser::first_folder(self.target(), storage);
                if purpose.is_saving() {
                    return self.try_command(Command::Browse(purpose, folder), host);
                }
                self.requests.push(Request::ChooseFile(purpose, folder));
            }
            Command::Browse(purpose, folder) => {
                self.show(browser::dialog(purpose, &folder, &self.name_for(purpose), storage)?);
            }
            Command::UseFile(purpose, path) => return self.use_file(purpose, path, host),
            Command::Replace(purpose, path) => return self.save(purpose, Some(path), storage),
            Command::Open(target) => return self.open(target, host),
            Command::Restore(path) => return self.restore(path, host),
            Command::ShowScan(program) => self.show_scan(program),
            Command::ShowDoubt(index) => self.show_doubt(index),
            Command::SettleDoubt(index, choice) => self.settle_doubt(index, choice, storage)?,
            Command::RunScan => return self.run_scan(host),
            Command::Paste => {
                self.panel = panel.filter(|it| matches!(**it, Panel::Dialog(_)));
                self.requests.push(Request::ReadClipboard);
            }
            Command::CopyText => {
                let text = self.driver().screen_text().to_string();
                self.requests.push(Request::WriteClipboard(text.trim_end().to_owned() + "\n"));
            }
            Command::Export(purpose) => return self.save(purpose, None, storage),
            Command::Capture(medium) => self.requests.push(Request::ToggleCapture(medium)),
            Command::QuickSave => {
                return match self.quick_saves.save(snapshot()?, &slots)? {
                    1 => say_then("Saved", Command::QuickLoad, "comes back to here"),
                    slot => say(format!("Saved in slot {slot}, as another window has slot 1")),
                };
            }
            Command::QuickLoad => {
                return match self.quick_saves.load(&slots)? {
                    Some(snapshot) => self.resume(snapshot, host),
                    None => say_then(
                        "There is no quick save for this program yet",
                        Command::QuickSave,
                        "makes one",
                    ),
                };
            }
            Command::SaveSlot(slot) => {
                self.quick_saves.save_in(slot, snapshot()?, &slots)?;
                return say(format!("Saved in slot {slot}"));
            }
            Command::LoadSlot(slot) => return self.resume(slots.load(slot)?, host),

            Command::RunAgain => {
                self.run_again(Setup::default(), host)?;
                return say_undoable("Running again");
            }
            Command::Reload => {
                self.panel = panel;
                self.run_again(Setup::default(), host)?;
            }
            Command::Reset => {
                self.switch_on(self.driver().model(), true, host)?;
                return say_undoable("The machine is reset");
            }
            Command::PlainMachine => self.switch_on(self.driver().model(), false, host)?,
            Command::RestartOn(model) => {
                self.run_again(on(model), host)?;
                return say_undoable(format!("This is now a {model}"));
            }
            Command::RestartWith(option, value) => {
                let mut changes = Setup::default();
                let no_file = &mut |name: &str| Err(Error::in_file(name, "it is not needed"));
                changes.set(option, value, no_file)?;
                self.run_again(changes, host)?;
                return say_undoable("Running again");
            }
            Command::ChooseMachine(model) => {
                // A snapshot cannot be started again on just any machine.
                match self.driver().origin().is_snapshot {
                    true => self.switch_on(model, false, host)?,
                    false => self.run_again(on(model), host)?,
                }
                self.setup.model = None;
                self.change_setting(|it| it.machine = model, host.storage())?;
                return say_undoable(format!("This is now a {model}"));
            }
            Command::Pause => match self.engine.debugger_mut() {
                Some(debugger) => debugger.toggle_pause(),
                None => self.is_paused = !self.is_paused,
            },
            Command::Rewind => _ = self.engine.timeline()?,
            Command::FullSpeed => return say("Full speed, while the key is held"),
            Command::StepBack => {
                let frames = self.step_back(self.driver().frames_in(STEP_BACK_SECONDS), host)?;
                let text = format!("Rewound by {} s", self.seconds_in(frames));
                return say_then(text, Command::Rewind, "does the same, while it is held");
            }
            Command::Undo => {
                return say(if self.undo(host)? { "Undone" } else { "There is nothing to undo" });
            }
            Command::Speed(percent) => {
                self.change_setting(|it| it.speed = f64::from(percent) / 100.0, storage)?;
                return say(format!("Speed {percent}%"));
            }
            Command::Cheat(index) if self.cheats[index].needs_value() => {
                self.show(dialogs::cheat_value(&self.cheats, index));
            }
            Command::Cheat(index) => return self.toggle_cheat(index, 0),

            Command::RecordRzx => return self.toggle_rzx(storage),
            Command::TakeOver => {
                self.is_paused = false;
                self.take_over();
            }
            Command::Seek(second) => self.seek(second, host)?,

            Command::PlayTape => {
                let message = match self.driver().tape_state() {
                    TapeState::NoTape => return say(NO_TAPE),
                    TapeState::AtEnd => {
                        return say_then(
                            "The tape is at its end",
                            Command::WindTape(0),
                            "rewinds it",
                        );
                    }
                    TapeState::Stopped => "The tape is playing",
                    TapeState::Playing { .. } => "The tape is stopped",
                };
                self.engine.give(Input::ToggleTape);
                return say(message);
            }
            Command::EjectTape => {
                self.engine.give(Input::InsertTape(Default::default()));
                return say("The deck is empty");
            }
            Command::WindTape(_) if self.driver().tape_state() == TapeState::NoTape => {
                return say(NO_TAPE);
            }
            Command::WindTape(block) => {
                self.engine.give(Input::WindTape(block));
                return match block {
                    0 => say("The tape is rewound"),
                    _ => say(format!("The tape is at block {}", block + 1)),
                };
            }
            Command::RunTapeFrom(block) => {
                let loaded = Loaded { driver: file.start.clone(), notices: Vec::new() };
                self.replace_program(file.target.clone(), &file.setup, loaded, host)?;
                // That has made the same offer again.
                self.notices.take_offer();
                self.engine.give(Input::WindTape(block));
                return say("Loading the newest save");
            }

            Command::EjectDisk => {
                self.change_disk(Input::EjectDisk, storage)?;
                return say("The drive is empty");
            }
            Command::TurnDiskOver => {
                self.engine.apply(Input::TurnDiskOver)?;
                return say("The disk is turned over");
            }
            Command::NewDisk => return self.insert_blank_disk(storage),
            Command::ProtectDisk => {
                let is_on = self.driver().drive().is_some_and(|it| !it.is_protected);
                self.engine.apply(Input::ProtectDisk(is_on))?;
                return say(if is_on {
                    "The disk is protected"
                } else {
                    "The disk can be written"
                });
            }
            Command::UseDiskCopy(path) => return self.use_disk_copy(path, host),

            Command::SwitchKeyboard if self.settings.keyboard == KeyboardMode::Pc => {
                self.change_setting(|it| it.keyboard = KeyboardMode::Spectrum, storage)?;
                return say_then(
                    "Spectrum typing: a keyword to a key",
                    Command::Help,
                    "shows them",
                );
            }
            Command::SwitchKeyboard => {
                self.change_setting(|it| it.keyboard = KeyboardMode::Pc, storage)?;
                return say("PC typing: spell keywords out");
            }
            Command::Joystick(kind) => {
                self.engine.give(Input::Joystick(kind.interface()));
                self.asked_joystick = Some(kind);
                self.change_setting(|it| it.joystick = kind, storage)?;
                return say(match kind {
                    JoystickKind::None => "The joystick is unplugged".into(),
                    _ => format!("The arrows steer, and {} fires", self.settings.fire_key.name),
                });
            }
            Command::FireKey(key) => {
                self.change_setting(|it| it.fire_key = key, storage)?;
                return say(format!("{} fires", key.name));
            }
            Command::Mute => {
                let is_muted = !self.settings.is_muted;
                self.change_setting(|it| it.is_muted = is_muted, storage)?;
                return say(if is_muted { "Sound off" } else { "Sound on" });
            }
            Command::Stereo(stereo) => self.change_setting(|it| it.stereo = stereo, storage)?,
            Command::ChangeVolume(step) => {
                let volume = self.settings.volume.saturating_add_signed(step).min(LOUDEST);
                self.change_setting(|it| it.volume = volume, storage)?;
                self.change_setting(|it| it.is_muted = false, storage)?;
                return say(format!("Volume {volume} of {LOUDEST}"));
            }
            Command::FullScreen => {
                let is_on = !self.settings.is_full_screen;
                self.change_setting(|it| it.is_full_screen = is_on, storage)?;
            }
            Command::Inspect if self.inspection.is_some() => self.inspection = None,
            Command::Inspect => self.inspection = Some(Inspection::of(self.driver()).into()),
            Command::WholePixels => {
                let is_on = !self.settings.has_whole_pixels;
                self.change_setting(|it| it.has_whole_pixels = is_on, storage)?;
            }
        }
        Ok(None)
    }

    /// Changes a setting, now and for later runs. No other setting is written.
    pub fn change_setting(
        &mut self,
        change: impl Fn(&mut Settings),
        storage: &dyn Storage,
    ) -> Result<()> {
        change(&mut self.settings);
        StoredSettings::change(change, storage)
    }

    /// If what was typed in the dialog's field is of no use, the dialog stays and says why.
    fn submit(&mut self, dialog: &Dialog, host: &mut dyn Host) -> Done {
        let Some(field) = &dialog.field else {
            self.show(dialog.clone());
            return Ok(None);
        };
        let text = &field.text;
        let done = match &field.purpose {
            FieldUse::File(purpose, folder) => {
                match browser::command_for(*purpose, folder.join(text), host.storage()) {
                    Ok(command) if purpose.is_saving() => self.try_command(command, host),
                    Ok(command) => {
                        self.run_command(command, host);
                        Ok(None)
                    }
                    Err(error) => Err(error),
                }
            }
            FieldUse::Poke => Poke::parse(text).and_then(|poke| {
                let before = cheats::poke(poke, &mut self.engine)?.value;
                say(format!("{} was {before}, and is now {}", poke.address, poke.value))
            }),
            FieldUse::CheatValue(index) => match text.trim().parse() {
                Ok(value) => self.toggle_cheat(*index, value),
                Err(_) => Err(Error::input("that is not from 0 to 255")),
            },
            FieldUse::JoystickKeys => JoystickKind::of_keys(text)
                .and_then(|kind| self.try_command(Command::Joystick(kind), host)),
        };
        match done {
            Err(error) if error.diagnostics()[0].position().is_none() => {
                let problem = Some(sentence(error.diagnostics()[0].message()));
                self.show(Dialog { problem, ..dialog.clone() });
                Ok(None)
            }
            done => done,
        }
    }

    fn use_file(&mut self, purpose: FileUse, path: PathBuf, host: &mut dyn Host) -> Done {
        let storage = host.storage();
        match purpose {
            FileUse::Open if extension(&path) != "pok" => self.open(Target::File(path), host),
            FileUse::Open | FileUse::Pokes => {
                self.cheats = cheats::read(&path, storage)?;
                self.show(dialogs::pokes(&self.cheats, Some(0)));
                Ok(None)
            }
            FileUse::InsertTape => {
                self.insert_tape(storage.open(&Target::File(path))?).map(|()| None)
            }
            FileUse::InsertDisk => {
                self.insert_disk(storage.open(&Target::File(path))?, storage).map(|()| None)
            }
            FileUse::Rom => self.use_rom(&path, host),
            FileUse::SaveDisk | FileUse::SaveScan if storage.is_file(&path) => {
                Err(Error::input("this is never saved over another file, so choose another name"))
            }
            _ if storage.is_file(&path) => {
                self.show(browser::question_to_replace(purpose, path));
                Ok(None)
            }
            _ => self.save(purpose, Some(path), storage),
        }
    }

    /// What to call a file that is to be saved. It is empty for a file that is to be opened.
    fn name_for(&self, purpose: FileUse) -> String {
        if let (FileUse::SaveScan, Some(scanned)) = (purpose, &self.scanned) {
            return format!("{}.bas", scanned.stem());
        }
        match (purpose, purpose.extensions().first(), self.driver().disk()) {
            (FileUse::SaveDisk, _, Some(disk)) => {
                let stem = Target::File((*disk.name).into()).stem();
                format!("{stem}-saved.{}", if disk.format.is_tr_dos() { "trd" } else { "dsk" })
            }
            (_, Some(extension), _) => format!("{}.{extension}", self.engine.file().stem()),
            (_, None, _) => String::new(),
        }
    }

    /// With no path, it saves in the current folder, under a name that is not yet taken.
    fn save(&mut self, purpose: FileUse, path: Option<PathBuf>, storage: &dyn Storage) -> Done {
        let name = path.clone().unwrap_or_else(|| self.name_for(purpose).into());
        let (bytes, losses) = match (purpose, &self.scanned) {
            (FileUse::SaveScan, Some(scanned)) => {
                (scanned.listing().text.clone().into(), Vec::new())
            }
            _ => saving::file_for(purpose, &name, &self.engine, storage)?,
        };
        let path = match path {
            Some(path) => storage.write(&path, &bytes).map(|()| path)?,
            None => storage.write_new(&name.with_extension(""), &extension(&name), &bytes)?,
        };
        self.notices.tell(&losses);
        say(format!("Saved {}", file_name(&path)))
    }

    fn toggle_cheat(&mut self, index: usize, value: u8) -> Done {
        self.cheats[index].toggle(value, &mut self.engine)?;
        self.show(dialogs::pokes(&self.cheats, Some(index)));
        Ok(None)
    }
}
