//! What is in each menu.

use super::dialogs::stereo_name;
use super::{List, Row};
use crate::driver::TapeState;
use crate::player::file_name;
use crate::player::settings::LOUDEST;
use crate::player::{Command, FileUse, JoystickKind, KeyboardMode, Medium, Player, Topic};

/// The menus are counted from 0, as in the bar.
pub fn list(index: usize, player: &Player) -> List {
    let rows = match index {
        0 => file_menu(player),
        1 => machine_menu(player),
        2 => tape_menu(player),
        3 => disk_menu(player),
        4 => input_menu(player),
        5 => view_menu(player),
        _ => vec![
            Row::new("Keys and shortcuts", Command::Help),
            Row::new("About typein…", Command::Show(Topic::About)),
        ],
    };
    let is_debugged = player.engine.debugger().is_some();
    List::of(rows.into_iter().map(|row| {
        let is_barred = is_debugged && row.command.as_ref().is_some_and(Command::needs_timeline);
        row.enabled(!is_barred)
    }))
}

fn file_menu(player: &Player) -> Vec<Row> {
    let offered =
        player.notices.offered().map(|offer| Row::new(&offer.action, Command::AcceptOffer));
    let rows = [
        Row::new("Open…", Command::Choose(FileUse::Open)).with_separator(),
        Row::new("Recent files…", Command::Show(Topic::RecentFiles)),
        Row::new("Built-in games…", Command::Show(Topic::Games)),
        Row::new("Kept programs…", Command::Show(Topic::KeptPrograms)),
        Row::new("Last scanned picture…", Command::ShowScan(0)).enabled(player.scanned.is_some()),
        Row::new("Save as…", Command::Show(Topic::SaveAs)).with_separator(),
        Row::new("Save the listing", Command::Export(FileUse::SaveListing)),
        Row::new("Save a screenshot", Command::Export(FileUse::SavePicture)),
        Row::new("Quick save", Command::QuickSave).with_separator(),
        Row::new("Quick load", Command::QuickLoad),
        Row::new("Save to a slot…", Command::Show(Topic::SaveSlot)),
        Row::new("Load a slot…", Command::Show(Topic::LoadSlot)),
        Row::new("Quit", Command::Quit).with_separator(),
    ];
    offered.into_iter().chain(rows).collect()
}

fn machine_menu(player: &Player) -> Vec<Row> {
    let speed = format!("{:.0}%", 100.0 * player.settings.speed);
    let volume = player.settings.volume;
    vec![
        Row::new("Run again", Command::RunAgain),
        Row::new("Reset", Command::Reset),
        Row::new("Plain Spectrum", Command::PlainMachine),
        Row::new("Model…", Command::Show(Topic::Machine))
            .with_detail(player.driver().model().to_string()),
        Row::new("Options…", Command::Show(Topic::Options)),
        Row::new("Pause", Command::Pause).checked(player.is_paused).with_separator(),
        Row::new("Undo the last key or click", Command::Undo),
        Row::new("Rewind", Command::StepBack).while_holding(Command::Rewind),
        Row::new(format!("Speed: {speed}…"), Command::Show(Topic::Speed))
            .while_holding(Command::FullSpeed),
        Row::new("Mute", Command::Mute).checked(player.settings.is_muted).with_separator(),
        Row::new("Louder", Command::ChangeVolume(1)).enabled(volume < LOUDEST),
        Row::new("Softer", Command::ChangeVolume(-1)).enabled(volume > 0),
        Row::new("Stereo…", Command::Show(Topic::Stereo))
            .with_detail(stereo_name(player.settings.stereo)),
        Row::new("POKEs…", Command::Show(Topic::Pokes)).with_separator(),
    ]
}

fn tape_menu(player: &Player) -> Vec<Row> {
    let state = player.driver().tape_state();
    let has_tape = state != TapeState::NoTape;
    let verb = if matches!(state, TapeState::Playing { .. }) { "Stop" } else { "Play" };
    vec![
        Row::new("Insert, without a reset…", Command::Choose(FileUse::InsertTape)),
        Row::new("Go to a block…", Command::Show(Topic::Tape)).enabled(has_tape),
        Row::new(verb, Command::PlayTape).enabled(has_tape).with_separator(),
        Row::new("Rewind", Command::WindTape(0)).enabled(has_tape),
        Row::new("Eject", Command::EjectTape).enabled(has_tape),
    ]
}

fn disk_menu(player: &Player) -> Vec<Row> {
    let drive = player.driver().drive();
    let disk = player.driver().disk();
    let has_disk = disk.is_some();
    let name = disk.map(|it| file_name(&*it.name)).unwrap_or_default();
    vec![
        Row::new("Insert, without a reset…", Command::Choose(FileUse::InsertDisk)),
        Row::new("Changed disks…", Command::Show(Topic::ChangedDisks)),
        Row::new("New disk", Command::NewDisk).enabled(drive.is_some()),
        Row::new("Eject", Command::EjectDisk).with_detail(name).enabled(has_disk).with_separator(),
        Row::new("Turn over", Command::TurnDiskOver)
            .checked(drive.is_some_and(|it| it.is_turned_over))
            .enabled(has_disk),
        Row::new("Write-protect", Command::ProtectDisk)
            .checked(drive.is_some_and(|it| it.is_protected))
            .enabled(has_disk),
        Row::new("Save as…", Command::Choose(FileUse::SaveDisk)).enabled(has_disk),
    ]
}

fn input_menu(player: &Player) -> Vec<Row> {
    let joystick = player.joystick();
    let mut rows = vec![
        Row::new("Paste", Command::Paste),
        Row::new("Copy the screen's text", Command::CopyText),
        Row::new("Type as on a Spectrum", Command::SwitchKeyboard)
            .checked(player.settings.keyboard == KeyboardMode::Spectrum),
    ];
    rows.extend(JoystickKind::NAMED.map(|(kind, _, label)| Row {
        begins_group: kind == JoystickKind::None,
        ..Row::new(label, Command::Joystick(kind)).checked(kind == joystick)
    }));
    let is_users_own = JoystickKind::NAMED.iter().all(|named| named.0 != joystick);
    rows.extend([
        Row::new("These five keys…", Command::Show(Topic::JoystickKeys)).checked(is_users_own),
        Row::new("Fire key…", Command::Show(Topic::FireKey))
            .with_detail(player.settings.fire_key.name)
            .with_separator(),
    ]);
    rows
}

fn view_menu(player: &Player) -> Vec<Row> {
    let capture = |medium, what: &str| {
        let verb =
            if player.captures.contains(&medium) { "Stop recording the" } else { "Record a" };
        Row::new(format!("{verb} {what}"), Command::Capture(medium))
    };
    vec![
        Row::new("Full screen", Command::FullScreen).checked(player.settings.is_full_screen),
        Row::new("Whole pixels only", Command::WholePixels)
            .checked(player.settings.has_whole_pixels),
        Row::new("Listing and variables", Command::Inspect).checked(player.inspection.is_some()),
        capture(Medium::Gif, "GIF").with_separator(),
        capture(Medium::Wav, "WAV"),
        Row::new(
            if player.rzx_start.is_some() { "Stop recording the RZX" } else { "Record an RZX" },
            Command::RecordRzx,
        ),
        Row::new("Take over from the recording", Command::TakeOver)
            .enabled(player.playback().is_some())
            .with_separator(),
        Row::new("Go to a time in it…", Command::Show(Topic::Playback))
            .enabled(player.engine.file().start.playback_progress().is_some()),
    ]
}
