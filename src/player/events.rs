//! What a person does at the host's keyboard and mouse.

use crate::machine::{Key, Keys, Picture, Stick};

/// A key of the host's keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HostKey {
    /// A letter, a digit or the space bar, by the lower-case ASCII character on its keycap.
    Plain(u8),
    /// F1 is 1.
    Function(u8),
    Shift(Side),
    Control(Side),
    Alt(Side),
    Enter,
    Tab,
    Escape,
    Backspace,
    Delete,
    Insert,
    Home,
    End,
    Menu,
    PageUp,
    PageDown,
    Pause,
    Left,
    Right,
    Up,
    Down,
    /// A key that types nothing and means nothing here, such as Caps Lock, by the host's number for it.
    Silent(u32),
    /// Any other key, by the host's number for it. Only the text that it types matters.
    Other(u32),
}

impl HostKey {
    /// A character after any other key came from a key that sent no event of its own.
    pub fn makes_text(self) -> bool {
        use HostKey::{Backspace, Delete, Enter, Escape, Other, Plain, Tab};
        matches!(self, Plain(_) | Other(_) | Enter | Tab | Escape | Backspace | Delete)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    Left,
    Right,
}

/// The nearest place on the paper, with Y upward, as the Kempston mouse gives it.
pub type PaperPoint = (u8, u8);

/// What the mouse is over. The front end knows where it drew each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spot {
    Paper(PaperPoint),
    Border(PaperPoint),
    MenuTitle(usize),
    /// Of the open menu or dialog.
    Row(usize),
    /// On the help's keyboard.
    Key(Key),
    /// The button beside a dialog's field.
    Submit,
    Close,
    /// Any other part of a panel.
    Panel,
    AcceptOffer,
    DeclineOffer,
    Outside,
}

impl Spot {
    /// At one of the picture's pixels, counted from the top left of its border.
    pub fn in_picture(x: i32, y: i32) -> Self {
        let x = x.saturating_sub(Picture::LEFT_BORDER as i32);
        let y = y.saturating_sub(Picture::TOP_BORDER as i32);
        let point = (x.clamp(0, 255) as u8, 191 - y.clamp(0, 191) as u8);
        if (0..256).contains(&x) && (0..192).contains(&y) {
            Self::Paper(point)
        } else {
            Self::Border(point)
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// It comes again and again while the key is held.
    Down(HostKey),
    Up(HostKey),
    /// It comes straight after the key that made it, if that key sends events at all.
    Text(char),
    /// Keys of a Spectrum keyboard that the front end has drawn.
    ChordDown(Keys),
    ChordUp(Keys),
    Pointer(Spot),
    Press(Button, Spot),
    /// Either button has come up.
    Release,
    /// How a gamepad is now being held.
    Gamepad(Stick),
    FocusLost,
}
