//! What is in each menu.

use super::{FileUse, List, Row};
use crate::driver::TapeState;
use crate::player::{Command, Host, JoystickKind, KeyboardMode, LOUDEST, Medium, Player, Topic};

/// Alt and a title's first letter opens its menu.
pub const MENU_TITLES: [&str; 6] = ["File", "Machine", "Tape", "Input", "View", "Help"];

impl Player {
    pub(in crate::player) fn menu(&self, index: usize, host: &dyn Host) -> List {
        List::of(match index {
            0 => self.file_menu(),
            1 => self.machine_menu(),
            2 => self.tape_menu(),
            3 => self.input_menu(),
            4 => self.view_menu(host),
            _ => vec![Row::new("Keys and shortcuts", Command::Help)],
        })
    }

    fn file_menu(&self) -> Vec<Row> {
        let offered = self.offer().map(|offer| Row::new(&offer.action, Command::AcceptOffer));
        let rows = [
            Row::new("Open…", Command::Choose(FileUse::Open)).with_separator(),
            Row::new("Recent files…", Command::Show(Topic::RecentFiles)),
            Row::new("Built-in games…", Command::Show(Topic::Games)),
            Row::new("Kept programs…", Command::Show(Topic::KeptPrograms)),
            Row::new("Save as…", Command::Show(Topic::SaveAs)).with_separator(),
            Row::new("Save the listing", Command::SaveListing),
            Row::new("Save a screenshot", Command::Screenshot),
            Row::new("Quick save", Command::QuickSave(1)).with_separator(),
            Row::new("Quick load", Command::QuickLoad(1)),
            Row::new("Save to a slot…", Command::Show(Topic::SaveSlot)),
            Row::new("Load a slot…", Command::Show(Topic::LoadSlot)),
            Row::new("Quit", Command::Quit).with_separator(),
        ];
        offered.into_iter().chain(rows).collect()
    }

    fn machine_menu(&self) -> Vec<Row> {
        let speed = format!("{:.0}%", 100.0 * self.settings.speed);
        let volume = self.settings.volume;
        vec![
            Row::new("Run again", Command::RunAgain),
            Row::new("Reset", Command::Reset),
            Row::new("Plain Spectrum", Command::PlainMachine),
            Row::new("Model…", Command::Show(Topic::Machine)).with_detail(self.model().to_string()),
            Row::new("Pause", Command::Pause).checked(self.is_paused).with_separator(),
            Row::new("Rewind", Command::StepBack).with_detail("Hold F7"),
            Row::new(format!("Speed: {speed}…"), Command::Show(Topic::Speed))
                .with_detail("Hold F8"),
            Row::new("Mute", Command::Mute).checked(self.settings.is_muted).with_separator(),
            Row::new("Louder", Command::Louder).enabled(volume < LOUDEST),
            Row::new("Softer", Command::Softer).enabled(volume > 0),
            Row::new("POKEs…", Command::Show(Topic::Pokes)).with_separator(),
        ]
    }

    fn tape_menu(&self) -> Vec<Row> {
        let state = self.driver.tape_state();
        let has_tape = state != TapeState::NoTape;
        let verb = if matches!(state, TapeState::Playing { .. }) { "Stop" } else { "Play" };
        vec![
            Row::new("Insert, without a reset…", Command::Choose(FileUse::InsertTape)),
            Row::new("Go to a block…", Command::Show(Topic::Tape)).enabled(has_tape),
            Row::new(verb, Command::PlayTape).enabled(has_tape).with_separator(),
            Row::new("Rewind", Command::RewindTape).enabled(has_tape),
        ]
    }

    fn input_menu(&self) -> Vec<Row> {
        let (joystick, mode) = (self.joystick(), self.settings.keyboard);
        let mut rows = vec![
            Row::new("Paste", Command::Paste),
            Row::new("Type as on a Spectrum", Command::SwitchKeyboard)
                .checked(mode == KeyboardMode::Spectrum),
        ];
        rows.extend(JoystickKind::NAMED.map(|(kind, _, label)| Row {
            begins_group: kind == JoystickKind::None,
            ..Row::new(label, Command::Joystick(kind)).checked(kind == joystick)
        }));
        let is_users_own = JoystickKind::NAMED.iter().all(|named| named.0 != joystick);
        rows.extend([
            Row::new("These five keys…", Command::Show(Topic::JoystickKeys)).checked(is_users_own),
            Row::new("Fire key…", Command::Show(Topic::FireKey))
                .with_detail(self.settings.fire_key.name)
                .with_separator(),
        ]);
        rows
    }

    fn view_menu(&self, host: &dyn Host) -> Vec<Row> {
        let capture = |medium, what: &str| {
            let is_on = host.is_capturing(medium);
            let verb = if is_on { "Stop recording the" } else { "Record a" };
            Row::new(format!("{verb} {what}"), Command::Capture(medium))
        };
        vec![
            Row::new("Full screen", Command::FullScreen).checked(self.settings.is_full_screen),
            Row::new("Whole pixels only", Command::WholePixels)
                .checked(self.settings.has_whole_pixels),
            capture(Medium::Gif, "GIF").with_separator(),
            capture(Medium::Wav, "WAV"),
        ]
    }
}
