//! What is in each dialog.

use std::time::Duration;

use super::{Dialog, Field, FieldUse, FileUse, Row};
use crate::driver::{GAMES, Target};
use crate::formats::tape::Header;
use crate::machine::Model;
use crate::machine::tape::Block;
use crate::player::{Command, FireKey, JoystickKind, Player, Storage, Topic};
use crate::player::{file_name, kept_programs, running, sentence};

/// In percent.
const SPEEDS: [u32; 7] = [25, 50, 100, 200, 400, 1000, 10_000];

impl Player {
    pub(in crate::player) fn dialog(&self, topic: Topic, storage: &dyn Storage) -> Dialog {
        match topic {
            Topic::RecentFiles => recent_files(storage),
            Topic::KeptPrograms => kept_programs(storage),
            Topic::Games => {
                let rows =
                    GAMES.iter().map(|it| Row::new(it.title, Command::Open(Target::Game(it))));
                Dialog::new("Built-in games", "", rows)
            }
            Topic::SaveAs => save_as(),
            Topic::SaveSlot => Dialog::new("Save to a slot", "", self.slot_rows(true, storage)),
            Topic::LoadSlot => Dialog::new("Load a slot", "", self.slot_rows(false, storage)),
            Topic::Machine => {
                let rows = Model::ALL.map(|it| {
                    Row::new(it.to_string(), Command::ChooseMachine(it))
                        .with_detail(if it.has_rom() { "" } else { "Needs its ROMs" })
                        .checked(it == self.model())
                });
                let text = "The program starts again. Later files get this machine too, unless \
                    they ask for another.";
                Dialog::new("Model", text, rows)
            }
            Topic::Speed => {
                let now = (100.0 * self.settings.speed).round() as u32;
                let row = |it| Row::new(format!("{it}%"), Command::Speed(it)).checked(it == now);
                Dialog::new("Speed", "Holding F8 gives full speed for a moment.", SPEEDS.map(row))
            }
            Topic::Pokes => self.pokes_dialog(),
            Topic::Tape => {
                let rows = self.driver.tape_blocks().enumerate().map(|(index, block)| {
                    Row::new(describe(block), Command::WindTape(index))
                        .with_detail((index + 1).to_string())
                        .checked(index == self.driver.tape_position())
                });
                Dialog::new("Tape", "The next LOAD begins at the block that you choose.", rows)
            }
            Topic::JoystickKeys => {
                let keys =
                    if let JoystickKind::Keys(keys) = self.joystick() { keys } else { *b"qaopm" };
                let field =
                    Field::new(FieldUse::JoystickKeys, "Use", &String::from_utf8_lossy(&keys));
                let text = "Type the game's keys for up, down, left, right and fire. The arrows \
                    and a gamepad will press them.";
                Dialog::new("These five keys", text, []).with_field(field)
            }
            Topic::FireKey => {
                let rows = FireKey::ALL.map(|key| {
                    Row::new(key.name, Command::FireKey(key)).checked(key == self.settings.fire_key)
                });
                Dialog::new("Fire key", "", rows)
            }
        }
    }
}

fn recent_files(storage: &dyn Storage) -> Dialog {
    let files = running::recent_files(storage);
    let text = if files.is_empty() { "No file has been opened yet." } else { "" };
    let rows = files.into_iter().map(|path| {
        let folder = path.parent().map(file_name).unwrap_or_default();
        Row::new(file_name(&path), Command::Open(Target::File(path))).with_detail(folder)
    });
    Dialog::new("Recent files", text, rows)
}

fn kept_programs(storage: &dyn Storage) -> Dialog {
    let rows = kept_programs::all(storage).into_iter().map(|entry| {
        Row::new(file_name(&entry.path), Command::Restore(entry.path))
            .with_detail(age_in_words(entry.age))
    });
    Dialog::new("Kept programs", "Whatever you type or change is kept here, after each line.", rows)
}

fn save_as() -> Dialog {
    let kinds = [
        ("The program, as a listing", FileUse::SaveListing),
        ("The program, as a tape", FileUse::SaveTape),
        ("The whole machine, as a snapshot", FileUse::SaveSnapshot),
        ("The screen, as a picture", FileUse::SavePicture),
    ];
    let rows = kinds.map(|(label, purpose)| {
        Row::new(label, Command::Choose(purpose)).with_detail(purpose.endings())
    });
    Dialog::new("Save as", "", rows)
}

fn describe(block: &Block) -> String {
    match block.bytes.as_deref().map(|bytes| (Header::of(bytes), bytes.len())) {
        Some((Some(header), _)) => header.to_string(),
        // The flag and the checksum are not data.
        Some((None, length)) => format!("    Data, {} bytes", length.saturating_sub(2)),
        None => sentence(&block.description),
    }
}

pub fn age_in_words(age: Duration) -> String {
    let units = [(86_400, "day"), (3600, "hour"), (60, "minute")];
    let counts = units.map(|(seconds, unit)| (age.as_secs() / seconds, unit));
    match counts.into_iter().find(|&(count, _)| count > 0) {
        Some((1, unit)) => format!("1 {unit} ago"),
        Some((count, unit)) => format!("{count} {unit}s ago"),
        None => "just now".into(),
    }
}
