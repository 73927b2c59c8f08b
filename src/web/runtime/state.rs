//! All that the page shows around the picture.

use serde::Serialize;
use serde_json::{Value, json};

use super::editing::Finding;
use super::host::Browser;
use super::wording::{in_words, notice_text};
use crate::basic::{Button, charset, console, keyword};
use crate::driver::{Legends, key_names};
use crate::machine::Picture;
use crate::player::{DiskLight, JoystickKind, Notice, Player, Rewinding, Situation};

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct State {
    machine: String,
    situation: Situation,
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
    /// Keys give keywords at the prompt, as they do on a 48K.
    has_keyword_keys: bool,
    rewinding: Option<Rewinding>,
    joystick: String,
    has_quick_save: bool,
    saved_blocks: usize,
    disk: Option<DiskLight>,
    /// Such as `0:07 of 2:30`.
    playback: Option<String>,
}

impl State {
    pub fn of(player: &Player, host: &Browser, fault: Option<Finding>) -> Self {
        let scene = player.scene();
        let driver = player.driver();
        let has_buttons =
            driver.origin().listing.iter().any(|it| !it.directives.buttons.is_empty());
        // The page's buttons say what they have done, and its editor shows what is about a row.
        let notices = scene.notices.iter().filter_map(|notice| match notice {
            Notice::Diagnostic(it) if it.position().is_none() => Some(notice_text(it)),
            _ => None,
        });
        Self {
            machine: scene.model.to_string(),
            situation: scene.situation,
            hints: scene.listing_hints,
            notices: notices.collect(),
            offer: scene.offer.map(|offer| (offer.text, offer.action)),
            error: scene.error.as_ref().map(in_words),
            fault,
            button: scene.button.as_ref().map(label_of),
            takes_clicks: has_buttons || driver.machine().devices.add_ons.mouse.is_some(),
            has_keyword_keys: !console::is_in_128_basic(driver.machine()),
            rewinding: scene.rewinding,
            joystick: scene.joystick.name(),
            has_quick_save: player.has_quick_save(&host.storage),
            saved_blocks: host.saved_blocks,
            disk: scene.disk,
            playback: scene.playback.map(|it| it.to_string()),
        }
    }
}

/// The legends of the page's keyboard, from the ROM, and the kinds of joystick.
pub fn controls() -> Value {
    let spelt = |code| match keyword::spelling(code) {
        Some(word) if code >= keyword::RND => word.into(),
        _ => charset::display(&[code]),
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
    let x = Picture::LEFT_BORDER + usize::from(button.middle().0);
    let y = Picture::TOP_BORDER + 8 * usize::from(button.top_left.0);
    (key_names(&button.keys).join(" "), x, y)
}
