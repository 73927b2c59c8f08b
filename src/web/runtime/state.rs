//! All that the page shows around the picture.

use serde::Serialize;
use serde_json::{Value, json};

use super::editing::Finding;
use super::host::Browser;
use crate::basic::{Button, charset, keyword};
use crate::diagnostic::{Code, Diagnostic};
use crate::driver::{Legends, TapeState, key_names};
use crate::error::Error;
use crate::machine::Picture;
use crate::player::{JoystickKind, Notice, Player, Situation, file_name, sentence};

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct State {
    machine: String,
    situation: &'static str,
    hints: Vec<String>,
    notices: Vec<String>,
    /// Its text, and the words on its button.
    offer: Option<(String, String)>,
    error: Option<String>,
    fault: Option<Finding>,
    /// The listing's button that the mouse points at.
    button: Option<(String, usize, usize)>,
    /// The picture has buttons, or there is a mouse.
    takes_clicks: bool,
    joystick: String,
    has_quick_save: bool,
    saved_blocks: usize,
}

impl State {
    pub fn of(player: &Player, host: &Browser) -> Self {
        let driver = player.driver();
        let has_buttons =
            driver.origin().listing.iter().any(|it| !it.directives.buttons.is_empty());
        // Confirmations name the window's keys, so the page words its own.
        let notices = player.notices().filter_map(|notice| match notice {
            Notice::Diagnostic(it) => Some(notice_text(it)),
            Notice::Confirmation(_) => None,
        });
        Self {
            machine: player.model().to_string(),
            situation: match player.situation() {
                Situation::Paused => "paused",
                Situation::WantsTape if driver.tape_state() == TapeState::NoTape => "wantsTape",
                Situation::WantsTape => "wantsMoreTape",
                Situation::BrokenIn => "brokenIn",
                Situation::Editing => "editing",
                Situation::Playing => "playing",
            },
            hints: player.listing_hints().into(),
            notices: notices.collect(),
            offer: player.offer().map(|offer| (offer.text.clone(), offer.action.clone())),
            error: player.error().map(in_words),
            fault: host.fault.clone(),
            button: player.pointed_button().filter(|_| !driver.is_in_long_pause()).map(label_of),
            takes_clicks: has_buttons || driver.input().mouse.is_some(),
            joystick: player.joystick().name(),
            has_quick_save: player.has_quick_save(1, &host.storage),
            saved_blocks: host.saved.len(),
        }
    }
}

/// The usual help for a missing ROM names a command, which a visitor does not have.
pub fn for_page(diagnostic: &Diagnostic) -> Diagnostic {
    match diagnostic.code {
        Code::MissingRom => diagnostic.clone().with_help(
            "a page has those ROMs only if `typein convert` made it from a program that needs them",
        ),
        _ => diagnostic.clone(),
    }
}

pub fn notice_text(diagnostic: &Diagnostic) -> String {
    Notice::Diagnostic(for_page(diagnostic).into()).text()
}

/// The first thing that is wrong, in plain sentences.
pub fn in_words(error: &Error) -> String {
    let first = for_page(&error.diagnostics()[0]);
    let row = first.position().map(|it| format!(", row {}", it.start.0)).unwrap_or_default();
    let place = first.file().map(|file| format!("{}{row}: ", file_name(file)));
    let parts = [Some(first.message()), first.help()].into_iter().flatten().map(sentence);
    let parts = parts.map(|it| if it.ends_with('?') { it } else { it + "." });
    place.unwrap_or_default() + &parts.collect::<Vec<_>>().join(" ")
}

/// The legends of the page's keyboard, from the ROM, and the kinds of joystick.
pub fn controls() -> Value {
    let spelt = |code| {
        let word = keyword::spelling(code).filter(|_| code >= keyword::RND);
        word.map_or_else(|| charset::display(&[code]), Into::into)
    };
    let legends = (b'0'..=b'z').filter_map(|key| {
        let Legends { keyword, symbol, extended, extended_symbol } = Legends::of(key)?;
        let legends = json!({
            "keyword": keyword.map(spelt),
            "symbol": spelt(symbol),
            "extended": extended.map(spelt),
            "extendedSymbol": spelt(extended_symbol),
        });
        Some((char::from(key).to_string(), legends))
    });
    let joysticks = JoystickKind::NAMED.map(|(_, name, label)| (name, label));
    json!({ "legends": legends.collect::<serde_json::Map<_, _>>(), "joysticks": joysticks })
}

/// What a button presses, and where in the picture the top of its middle is.
fn label_of(button: &Button) -> (String, usize, usize) {
    let (x, y) = (usize::from(button.middle().0), 8 * usize::from(button.top_left.0));
    (key_names(&button.keys).join(" "), Picture::LEFT_BORDER + x, Picture::TOP_BORDER + y)
}
