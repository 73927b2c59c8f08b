//! Clicks on a listing's buttons, beside keys that are typed for the same purpose.

use super::events::PaperPoint;
use crate::driver::{Driver, Stroke, chord_of, keys_of};
use crate::machine::Keys;

/// In seconds. A second click this soon, on the same thing, is the rest of a double click.
const DOUBLE_CLICK: f64 = 0.5;
/// In the Spectrum's pixels.
const SHAKE: u8 = 4;
/// A program may echo the start of a move. If it changes more bytes of the screen than this, the key
/// was a whole choice, such as one from a menu.
const LARGEST_ECHO: usize = 64;

#[derive(Default)]
pub struct Clicks {
    last: Option<Click>,
    begun: Option<Begun>,
}

struct Click {
    point: PaperPoint,
    strokes: Vec<Stroke>,
    age: f64,
}

/// Typed keys that are the start of some button's.
struct Begun {
    chords: Vec<Keys>,
    screen_before: Vec<u8>,
}

fn keys_pressed_by(stroke: Stroke) -> Keys {
    match stroke {
        Stroke::Chord(keys) => keys,
        Stroke::Character(code) => chord_of(code).map_or(Keys::NONE, |it| it.0),
        Stroke::Click(_) => Keys::NONE,
    }
}

fn buttons(driver: &Driver) -> impl Iterator<Item = Vec<Keys>> {
    let listing = driver.origin().listing.iter();
    let all =
        listing.flat_map(|it| &it.directives.buttons).filter_map(|button| keys_of(button).ok());
    all.map(|strokes| strokes.into_iter().map(keys_pressed_by).collect())
}

/// A capital that only a button's small letter would suit is taken for that, since Caps Lock is
/// easily left on.
pub fn as_buttons_have_it(stroke: Stroke, driver: &Driver) -> Stroke {
    let Stroke::Character(code @ b'A'..=b'Z') = stroke else { return stroke };
    let small = Stroke::Character(code.to_ascii_lowercase());
    let is_used = |stroke| buttons(driver).any(|chords| chords.contains(&keys_pressed_by(stroke)));
    if is_used(small) && !is_used(stroke) { small } else { stroke }
}

impl Clicks {
    pub fn grow_older(&mut self, seconds: f64) {
        self.last.take_if(|click| {
            click.age += seconds;
            click.age > DOUBLE_CLICK
        });
    }

    /// Notes a click that would press these keys. Says whether it counts.
    pub fn counts(&mut self, point: PaperPoint, strokes: &[Stroke]) -> bool {
        let is_near = |(x, y): PaperPoint| x.abs_diff(point.0).max(y.abs_diff(point.1)) <= SHAKE;
        let last = self.last.replace(Click { point, strokes: strokes.into(), age: 0.0 });
        !last.is_some_and(|it| it.strokes == strokes || is_near(it.point))
    }

    /// Call before the machine is given a key that has been typed.
    pub fn note_key(&mut self, stroke: Stroke, driver: &Driver) {
        let begun = self.begun.take();
        // Taking this key back would also drop those that are waiting in front of it.
        if begun.is_none() && driver.has_queued_strokes() {
            return;
        }
        let mut begun = begun.unwrap_or_else(|| Begun {
            chords: Vec::new(),
            screen_before: driver.machine().screen().into(),
        });
        begun.chords.push(keys_pressed_by(stroke));
        let is_begun = buttons(driver).any(|it| it.starts_with(&begun.chords));
        if is_begun && buttons(driver).all(|it| it != begun.chords) {
            self.begun = Some(begun);
        }
    }

    /// How many typed keys a click on a button is to take back.
    pub fn take_begun(&mut self, driver: &Driver) -> usize {
        let Some(Begun { chords, screen_before }) = self.begun.take() else { return 0 };
        let changes =
            screen_before.iter().zip(driver.machine().screen()).filter(|(old, new)| old != new);
        if changes.count() <= LARGEST_ECHO { chords.len() } else { 0 }
    }

    pub fn forget_keys(&mut self) {
        self.begun = None;
    }
}
