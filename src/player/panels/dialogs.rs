//! What is in each dialog.

use super::{Dialog, Field, FieldUse, Row, age_in_words};
use crate::driver::{GAMES, Target};
use crate::formats::tape::Header;
use crate::machine::tape::Block;
use crate::machine::{Exposure, Machine, Model, Picture, RomFix, Stereo};
use crate::player::cheats::Cheat;
use crate::player::quick_saves::{self, Slots};
use crate::player::{Command, FileUse, FireKey, JoystickKind, Playback, Player, Storage, Topic};
use crate::player::{disks, file_name, kept_programs, recent_files, sentence};

/// More are shown only if several windows have needed them.
const SLOTS: u32 = 5;
/// In percent.
const SPEEDS: [u32; 7] = [25, 50, 100, 200, 400, 1000, 10_000];

pub fn about(topic: Topic, player: &Player, storage: &dyn Storage) -> Dialog {
    let driver = player.driver();
    let slots = Slots { target: player.target(), storage };
    match topic {
        Topic::RecentFiles => recent_files(storage),
        Topic::KeptPrograms => kept_programs(storage),
        Topic::Games => {
            let rows = GAMES.iter().map(|it| Row::new(it.title, Command::Open(Target::Game(it))));
            Dialog::new("Built-in games", "", rows)
        }
        Topic::SaveAs => save_as(),
        Topic::SaveSlot => Dialog::new("Save to a slot", "", slot_rows(&slots, Command::SaveSlot)),
        Topic::LoadSlot => Dialog::new("Load a slot", "", slot_rows(&slots, Command::LoadSlot)),
        Topic::Machine => {
            let rows = Model::ALL.map(|it| {
                Row::new(it.to_string(), Command::ChooseMachine(it))
                    .with_detail(if it.has_rom() { "" } else { "Needs its ROMs" })
                    .checked(it == driver.model())
            });
            let text = "The program starts again. Later files get this machine too, unless \
                    they ask for another.";
            Dialog::new("Model", text, rows)
        }
        Topic::Options => options(player),
        Topic::About => {
            let text = "A ZX Spectrum that runs BASIC listings straight from text, under the MIT licence. \
                Amstrad have kindly given their permission for the redistribution of their copyrighted \
                material but retain that copyright.";
            let close = Row::new("Close", Command::Close);
            Dialog::new(concat!("typein ", env!("CARGO_PKG_VERSION")), text, [close])
        }
        Topic::Speed => {
            let now = (100.0 * player.settings.speed).round() as u32;
            let row = |it| Row::new(format!("{it}%"), Command::Speed(it)).checked(it == now);
            Dialog::new("Speed", "", SPEEDS.map(row))
        }
        Topic::Stereo => {
            let rows = [Stereo::Mono, Stereo::Abc, Stereo::Acb].map(|it| {
                Row::new(stereo_name(it), Command::Stereo(it)).checked(it == player.settings.stereo)
            });
            Dialog::new(
                "Stereo",
                "Where the AY chip's channels are heard, from left to right.",
                rows,
            )
        }
        Topic::Pokes => pokes(&player.cheats, None),
        Topic::Tape => {
            let rows = driver.machine().devices.deck.blocks().enumerate().map(|(index, block)| {
                Row::new(describe(block), Command::WindTape(index))
                    .with_detail((index + 1).to_string())
                    .checked(index == driver.machine().devices.deck.position.step as usize)
            });
            Dialog::new("Tape", "The next LOAD begins at the block that you choose.", rows)
        }
        Topic::ChangedDisks => {
            let rows = disks::all_copies(storage).into_iter().map(|entry| {
                Row::new(file_name(&entry.path), Command::UseFile(FileUse::InsertDisk, entry.path))
                    .with_detail(age_in_words(entry.age))
            });
            Dialog::new("Changed disks", "Whatever is saved on a disk goes to a copy here.", rows)
        }
        Topic::Playback => {
            let start = &player.engine.file().start;
            let frames = start.playback_progress().map_or(0, |it| it.1);
            let total = (frames as f64 / start.model().frames_per_second()) as u32;
            let step = if total > 600 { 60 } else { 10 };
            let played = player.playback().map(|it| it.played / step * step);
            let rows = (0..total.max(1)).step_by(step as usize).map(|second| {
                Row::new(Playback::clock(second), Command::Seek(second))
                    .checked(Some(second) == played)
            });
            Dialog::new("Go to a time", "The recording is played at full speed until then.", rows)
        }
        Topic::JoystickKeys => {
            let keys =
                if let JoystickKind::Keys(keys) = player.joystick() { keys } else { *b"qaopm" };
            let field = Field::new(FieldUse::JoystickKeys, "Use", &String::from_utf8_lossy(&keys));
            let text = "Type the game's keys for up, down, left, right and fire. The arrows \
                    and a gamepad will press them.";
            Dialog::new("These five keys", text, []).with_field(field)
        }
        Topic::FireKey => {
            let rows = FireKey::ALL.map(|key| {
                Row::new(key.name, Command::FireKey(key)).checked(key == player.settings.fire_key)
            });
            Dialog::new("Fire key", "", rows)
        }
    }
}

fn options(player: &Player) -> Dialog {
    let driver = player.driver();
    let Machine { devices, memory, .. } = driver.machine();
    let file = player.engine.file();
    let setup = file.setup.or(&driver.origin().directives().setup);
    let row = |label, option, is_on: bool, [off, on]: [&'static str; 2]| {
        Row::new(label, Command::RestartWith(option, if is_on { off } else { on })).checked(is_on)
    };
    let switch = |label, option, is_on| row(label, option, is_on, ["off", "on"]);
    let has_menu = driver.model().rom().editor.is_some();
    let is_corrected = memory.rom_fix() == RomFix::Screen;
    let rows = [
        row("Fast loading", "no-fast-load", devices.deck.fast_load, ["on", "off"]),
        row("Correct the ROM's SCREEN$", "rom-fix", is_corrected, ["none", "screen"]),
        switch("Keep lines that the ROM refuses", "force", setup.is_forced()),
        switch("Start in USR 0 mode", "usr0", has_menu && setup.is_usr0()).enabled(has_menu),
        switch("Issue 2 keyboard", "issue2", devices.issue2).with_separator(),
        switch("Late timing", "late", devices.is_late()),
        switch("Kempston mouse", "mouse", devices.add_ons.mouse.is_some()),
        switch("ULAplus", "ulaplus", devices.add_ons.ulaplus.is_some()),
        switch("TurboSound", "turbosound", devices.add_ons.turbosound.is_some()),
    ];
    Dialog::new("Options", "The program starts again with your choice.", rows)
}

pub fn stereo_name(stereo: Stereo) -> &'static str {
    match stereo {
        Stereo::Mono => "Mono",
        Stereo::Abc => "ABC",
        Stereo::Acb => "ACB",
    }
}

pub fn pokes(cheats: &[Cheat], selected: Option<usize>) -> Dialog {
    let rows = cheats.iter().enumerate().map(|(index, cheat)| {
        Row::new(&cheat.trainer.name, Command::Cheat(index)).checked(cheat.undo.is_some())
    });
    let open = Row::new("Open a .pok file…", Command::Choose(FileUse::Pokes)).with_separator();
    let mut dialog =
        Dialog::new("POKEs", "Type an address and a value, such as 35899,0.", rows.chain([open]))
            .with_field(Field::new(FieldUse::Poke, "POKE", ""));
    dialog.list.selected = selected;
    dialog
}

pub fn cheat_value(cheats: &[Cheat], index: usize) -> Dialog {
    Dialog::new(&cheats[index].trainer.name, "Give a number from 0 to 255.", [])
        .with_field(Field::new(FieldUse::CheatValue(index), "POKE", ""))
}

/// A row for each slot, with its picture.
fn slot_rows(slots: &Slots, command: fn(u32) -> Command) -> Vec<Row> {
    let folder = slots.storage.data_folder().map(|it| it.join(quick_saves::FOLDER));
    let saved = folder.and_then(|it| slots.storage.list(&it)).unwrap_or_default();
    let row = |slot| {
        let path = slots.path(slot).ok();
        let entry = saved.iter().find(|entry| Some(&entry.path) == path.as_ref());
        let (picture, state) = match entry.map(|entry| (entry.age, slots.load(slot))) {
            Some((age, Ok(it))) => (Picture::of(&it.machine, Exposure::Settled), age_in_words(age)),
            Some(_) => (Picture::blank(), "damaged".into()),
            None => (Picture::blank(), "empty".into()),
        };
        let can_be_chosen = entry.is_some() || command(slot) == Command::SaveSlot(slot);
        let row = Row::new(format!("Slot {slot}, {state}"), command(slot)).enabled(can_be_chosen);
        Row { thumbnail: Some(picture.into()), ..row }
    };
    (1..).take_while(|&slot| slot <= SLOTS || slots.is_used(slot)).map(row).collect()
}

fn recent_files(storage: &dyn Storage) -> Dialog {
    let files = recent_files::all(storage);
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
