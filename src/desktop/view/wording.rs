//! What the window says of a scene, with the names of its own keys.

use crate::diagnostic::{Diagnostic, Remedy, Setting};
use crate::driver::TapeState;
use crate::player::{
    Confirmation, Debugging, JoystickKind, KeyboardMode, Rewinding, Scene, Situation,
};

pub fn title(scene: &Scene) -> String {
    let state = match scene.tape {
        _ if scene.scan_progress.is_some() => "scanning".into(),
        _ if scene.debugging.is_some() => "debugging".into(),
        _ if scene.situation == Situation::Paused || scene.is_unattended => "paused".into(),
        TapeState::Playing { block, blocks, percent } => {
            format!("tape block {block} of {blocks}, {percent}%")
        }
        _ => "F1 for help".into(),
    };
    format!("typein - {} - {state}", scene.name)
}

pub fn confirmation(Confirmation { text, next }: &Confirmation) -> String {
    match next.as_ref().and_then(|(command, effect)| Some((command.shortcut()?, effect))) {
        Some((key, effect)) => format!("{text}. {key} {effect}"),
        None => text.clone(),
    }
}

/// In the window, a remedy is a menu's item.
pub fn with_menu_item(diagnostic: &Diagnostic) -> Diagnostic {
    let Some(Remedy { setting, effect }) = diagnostic.remedy else { return diagnostic.clone() };
    let item = match setting {
        Setting::Machine(model) => &format!("Machine > Model > {model}"),
        Setting::RomFix(_) | Setting::Switch(_) => "Machine > Options",
        _ => return diagnostic.clone(),
    };
    let other_help = diagnostic.help.iter().map(|help| format!("; {help}")).collect::<String>();
    diagnostic.clone().with_help(format!("{item} {effect}{other_help}"))
}

/// Why the program is stopped, and what the user can do about it.
pub fn hold_up(scene: &Scene) -> Option<Vec<String>> {
    const BROKEN_IN: &str = "You have stopped the program, and are in BASIC.";
    let lines: &[&str] = match (scene.debugging, scene.situation) {
        (Some(Debugging::Stopped(Some(place))), _) => &[&format!("Stopped in line {place}.")],
        (Some(Debugging::Stopped(None)), _) => &["Stopped."],
        (Some(Debugging::GoingBack), _) => &["Going back."],
        (Some(Debugging::Replaying), _) => &["Replaying. Press a key to take over."],
        _ if let Some(Rewinding { seconds, is_at_limit }) = scene.rewinding => &[
            &format!("Rewinding: {seconds} s back."),
            if is_at_limit { "That is as far back as it goes." } else { "Let go to play on." },
        ],
        _ if scene.is_unattended => &["Paused.", "It goes on when you come back to this window."],
        (_, Situation::Paused) => &["Paused.", "F6 goes on."],
        (_, Situation::WantsTape) => {
            &["Waiting for a tape.", "F10 puts one in the deck, and Esc gives up."]
        }
        (_, Situation::WantsMoreTape) => &[
            "Waiting for tape, but this one has ended.",
            "F10 puts another in the deck, Shift+F11 rewinds, and Esc gives up.",
        ],
        (_, Situation::BrokenIn) if scene.settings.keyboard == KeyboardMode::Pc => {
            &[BROKEN_IN, "Type CONTINUE and press Enter to go on, or press F5 to start again."]
        }
        (_, Situation::BrokenIn) => {
            &[BROKEN_IN, "Press C and then Enter to continue, or F5 to start again."]
        }
        (
            _,
            Situation::Watching | Situation::Choosing | Situation::Editing | Situation::Playing,
        ) => return None,
    };
    Some(lines.iter().map(|&line| line.into()).collect())
}

/// What the user can do while nothing holds the program up.
pub fn hints(scene: &Scene) -> Vec<String> {
    if let Some(playback) = scene.playback {
        return vec![
            format!("This is a recording, at {playback}. Any key takes over."),
            "F6 pauses. Hold F7 to rewind, or F8 to hurry.".into(),
        ];
    }
    if !scene.listing_hints.is_empty() {
        return scene.listing_hints.clone();
    }
    let [hurrying, help] = match scene.debugging {
        Some(_) => ["Hold F8 to hurry.", "F1 shows the keys. F6 stops the program."],
        None => ["Hold F7 to rewind, or F8 to hurry.", "F1 shows the keys. F10 opens a file."],
    };
    let first = match scene.situation {
        Situation::Choosing => "Choose with the arrows, and press Enter.",
        Situation::Editing if scene.settings.keyboard == KeyboardMode::Pc => {
            "Type as on a PC, and spell the keywords out."
        }
        Situation::Editing => "Type as on a Spectrum: a keyword to a key.",
        _ if scene.joystick == JoystickKind::None => hurrying,
        _ => &format!("The arrows steer, and {} fires.", scene.settings.fire_key.name),
    };
    vec![first.into(), help.into()]
}
