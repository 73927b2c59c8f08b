//! What minifb leaves out, had from the X server directly: quick clicks, the keys that it has no
//! name for, the window's class, icon and least size, dropped files, and full screen.

mod dropping;
pub(super) mod keyboard;

use std::path::PathBuf;

use x11rb::connection::Connection;
use x11rb::errors::ReplyOrIdError;
use x11rb::properties::WmSizeHints;
use x11rb::protocol::Event as ServerEvent;
use x11rb::protocol::xproto::{
    AtomEnum, ChangeWindowAttributesAux, ClientMessageEvent, ConfigureWindowAux, ConnectionExt,
    CreateWindowAux, EventMask, PropMode, Screen, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use super::view::{self, Size, View};
use crate::player::{Button, Event};
use dropping::DropTarget;
use keyboard::{Keyboard, Keymap};

type Result<T> = std::result::Result<T, ReplyOrIdError>;

pub struct System {
    connection: RustConnection,
    screen: Screen,
    window: u32,
    keyboard: Keyboard,
    /// Where the window was before it filled the screen, if no window manager remembers that.
    old_place: ConfigureWindowAux,
    /// As the window manager has it.
    fills_screen: bool,
    drop_target: Option<DropTarget>,
    dropped: Option<PathBuf>,
}

impl System {
    pub fn connect() -> Option<Self> {
        let (connection, screen) = x11rb::connect(None).ok()?;
        let screen = connection.setup().roots.get(screen)?.clone();
        Some(Self {
            connection,
            screen,
            window: 0,
            keyboard: Keyboard::default(),
            old_place: ConfigureWindowAux::new(),
            fills_screen: false,
            drop_target: None,
            dropped: None,
        })
    }

    pub fn screen_size(&self) -> Size {
        (self.screen.width_in_pixels.into(), self.screen.height_in_pixels.into())
    }

    pub fn attach(self, window: &minifb::Window) -> Option<Self> {
        self.listen_to(window.get_window_handle() as u32).ok()
    }

    fn listen_to(mut self, window: u32) -> Result<Self> {
        const ANY_SIZE: u16 = 0x7FFF;
        self.window = window;
        self.keyboard.keymap = self.keymap()?;
        let server = &self.connection;
        let heard = EventMask::KEY_PRESS | EventMask::KEY_RELEASE | EventMask::PROPERTY_CHANGE;
        server.change_window_attributes(
            window,
            &ChangeWindowAttributesAux::new().event_mask(heard),
        )?;

        // Only one client may hear a window's buttons, so we lay an invisible window of our own over it.
        let cover = server.generate_id()?;
        let class = WindowClass::INPUT_ONLY;
        let buttons =
            CreateWindowAux::new().event_mask(EventMask::BUTTON_PRESS | EventMask::BUTTON_RELEASE);
        server.create_window(0, cover, window, 0, 0, ANY_SIZE, ANY_SIZE, 0, class, 0, &buttons)?;
        server.map_window(cover)?.check()?;

        self.drop_target = Some(DropTarget::new(server, window, cover)?);
        WmSizeHints { min_size: Some(view::LEAST_SIZE), ..WmSizeHints::new() }
            .set_normal_hints(server, window)?;

        let mode = PropMode::REPLACE;
        let icon = self.atom("_NET_WM_ICON")?;
        server.change_property8(
            mode,
            window,
            AtomEnum::WM_CLASS,
            AtomEnum::STRING,
            b"typein\0typein\0",
        )?;
        let sizes = [32, 64, 128].into_iter();
        let icons: Vec<_> =
            sizes.flat_map(|size| [vec![size as u32; 2], view::icon(size)].concat()).collect();
        server.change_property32(mode, window, icon, AtomEnum::CARDINAL, &icons)?.check()?;
        Ok(self)
    }

    fn atom(&self, name: &str) -> Result<u32> {
        Ok(self.connection.intern_atom(false, name.as_bytes())?.reply()?.atom)
    }

    fn keymap(&self) -> Result<Keymap> {
        let first = self.connection.setup().min_keycode;
        let last = self.connection.setup().max_keycode;
        let reply = self.connection.get_keyboard_mapping(first, last - first + 1)?.reply()?;
        let symbols = reply.keysyms.chunks(usize::from(reply.keysyms_per_keycode).max(1));
        Ok((first..=last).zip(symbols.map(Vec::from)).collect())
    }

    /// Adds to minifb's events those that it has missed.
    pub fn complete(
        &mut self,
        events: Vec<Event>,
        _: &minifb::Window,
        view: &mut View,
    ) -> Vec<Event> {
        if !events.is_empty() {
            // After a round trip, we have been sent every key that minifb has.
            let _ = self.connection.sync();
        }
        let mut clicks = Vec::new();
        let button = |number| match number {
            1 => Some(Button::Left),
            3 => Some(Button::Right),
            _ => None,
        };
        while let Ok(Some(event)) = self.connection.poll_for_event() {
            match event {
                ServerEvent::KeyPress(it) => {
                    self.keyboard.press(it.detail, it.state.into(), it.time)
                }
                ServerEvent::KeyRelease(it) => self.keyboard.release(it.detail, it.time),
                ServerEvent::MappingNotify(_) => {
                    self.keyboard.keymap = self.keymap().unwrap_or_default()
                }
                ServerEvent::PropertyNotify(_) => {
                    self.fills_screen = self.has_full_screen_state().unwrap_or(false);
                }
                ServerEvent::ClientMessage(it) if let Some(target) = &mut self.drop_target => {
                    // It fails only if the source has gone.
                    let _ = target.answer(&self.connection, &it);
                }
                ServerEvent::SelectionNotify(it) if let Some(target) = &self.drop_target => {
                    self.dropped = target.receive(&self.connection, &it).unwrap_or_default();
                }
                ServerEvent::ButtonPress(it) if it.detail == 4 => view.scroll(-1.0),
                ServerEvent::ButtonPress(it) if it.detail == 5 => view.scroll(1.0),
                ServerEvent::ButtonPress(it) => {
                    let spot = view.spot_at((it.event_x.into(), it.event_y.into()));
                    clicks.extend(button(it.detail).map(|button| Event::Press(button, spot)));
                }
                ServerEvent::ButtonRelease(it) => {
                    clicks.extend(button(it.detail).map(|_| Event::Release))
                }
                _ => {}
            }
        }
        [self.keyboard.merge(events), clicks].concat()
    }

    /// A window manager asks by closing the window, which minifb sees.
    pub fn wants_to_quit(&self) -> bool {
        false
    }

    /// minifb knows.
    pub fn has_focus(&self) -> Option<bool> {
        None
    }

    pub fn take_dropped_file(&mut self) -> Option<PathBuf> {
        self.dropped.take()
    }

    pub fn fills_screen(&self) -> Option<bool> {
        Some(self.fills_screen)
    }

    fn has_full_screen_state(&self) -> Result<bool> {
        let wanted = self.atom("_NET_WM_STATE_FULLSCREEN")?;
        let state = self.atom("_NET_WM_STATE")?;
        let reply = self
            .connection
            .get_property(false, self.window, state, AtomEnum::ATOM, 0, 64)?
            .reply()?;
        Ok(reply.value32().into_iter().flatten().any(|it| it == wanted))
    }

    pub fn set_full_screen(&mut self, is_on: bool) -> Option<()> {
        self.ask_for_full_screen(is_on).ok()
    }

    fn ask_for_full_screen(&mut self, is_on: bool) -> Result<()> {
        /// The request comes from an ordinary application.
        const SOURCE: u32 = 1;
        let server = &self.connection;
        let root = self.screen.root;
        let manager = self.atom("_NET_SUPPORTING_WM_CHECK")?;
        if server.get_property(false, root, manager, AtomEnum::WINDOW, 0, 1)?.reply()?.value_len > 0
        {
            let data = [is_on.into(), self.atom("_NET_WM_STATE_FULLSCREEN")?, 0, SOURCE, 0];
            let request =
                ClientMessageEvent::new(32, self.window, self.atom("_NET_WM_STATE")?, data);
            let mask = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
            return Ok(server.send_event(false, root, mask, request)?.check()?);
        }
        let place = |x: i16, y: i16, width: u16, height: u16| {
            let corner = ConfigureWindowAux::new().x(i32::from(x)).y(i32::from(y));
            corner.width(u32::from(width)).height(u32::from(height))
        };
        let mut wanted = self.old_place;
        if is_on {
            let now = server.get_geometry(self.window)?.reply()?;
            self.old_place = place(now.x, now.y, now.width, now.height);
            wanted = place(0, 0, self.screen.width_in_pixels, self.screen.height_in_pixels);
        }
        Ok(server.configure_window(self.window, &wanted)?.check()?)
    }
}
