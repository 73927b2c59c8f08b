//! The mouse's buttons. minifb gives only their state at each frame, which misses a quick click, so
//! on X11 they are had as events from the server.

use minifb::{MouseButton, MouseMode, Window};

use super::layout::Layout;
use crate::player::{Button, Event};

pub struct Buttons {
    #[cfg(target_os = "linux")]
    server: Option<x11rb::rust_connection::RustConnection>,
    were_down: [bool; 2],
}

impl Buttons {
    pub fn of(#[cfg_attr(not(target_os = "linux"), expect(unused))] window: &Window) -> Self {
        Self {
            #[cfg(target_os = "linux")]
            server: x11::listen(window.get_window_handle() as u32),
            were_down: [false; 2],
        }
    }

    pub fn events(&mut self, window: &Window, layout: &Layout) -> Vec<Event> {
        #[cfg(target_os = "linux")]
        if let Some(server) = &self.server {
            return x11::events(server, layout);
        }
        let (x, y) = window.get_unscaled_mouse_pos(MouseMode::Pass).unwrap_or_default();
        let buttons = [(MouseButton::Left, Button::Left), (MouseButton::Right, Button::Right)];
        let changes = buttons.into_iter().zip(&mut self.were_down).filter_map(
            |((polled, button), was_down)| {
                let is_down = window.get_mouse_down(polled);
                let event = if is_down {
                    Event::Press(button, layout.on_paper(x as i32, y as i32))
                } else {
                    Event::Release(button)
                };
                (std::mem::replace(was_down, is_down) != is_down).then_some(event)
            },
        );
        changes.collect()
    }
}

#[cfg(target_os = "linux")]
mod x11 {
    use x11rb::connection::Connection;
    use x11rb::protocol::Event as ServerEvent;
    use x11rb::protocol::xproto::{ConnectionExt, CreateWindowAux, EventMask, WindowClass};
    use x11rb::rust_connection::RustConnection;

    use super::{Button, Event, Layout};

    /// Only one client may hear a window's buttons, so we lay an invisible window of our own over it.
    pub fn listen(parent: u32) -> Option<RustConnection> {
        const ANY_SIZE: u16 = 0x7FFF;
        let (server, _) = x11rb::connect(None).ok()?;
        let (cover, events) =
            (server.generate_id().ok()?, EventMask::BUTTON_PRESS | EventMask::BUTTON_RELEASE);
        let attributes = CreateWindowAux::new().event_mask(events);
        server
            .create_window(
                0,
                cover,
                parent,
                0,
                0,
                ANY_SIZE,
                ANY_SIZE,
                0,
                WindowClass::INPUT_ONLY,
                0,
                &attributes,
            )
            .ok()?
            .check()
            .ok()?;
        server.map_window(cover).ok()?.check().ok()?;
        Some(server)
    }

    pub fn events(server: &RustConnection, layout: &Layout) -> Vec<Event> {
        let button = |number: u8| {
            [(1, Button::Left), (3, Button::Right)]
                .into_iter()
                .find(|it| it.0 == number)
                .map(|it| it.1)
        };
        let events =
            std::iter::from_fn(|| server.poll_for_event().ok().flatten()).filter_map(|event| {
                match event {
                    ServerEvent::ButtonPress(it) => Some(Event::Press(
                        button(it.detail)?,
                        layout.on_paper(it.event_x.into(), it.event_y.into()),
                    )),
                    ServerEvent::ButtonRelease(it) => Some(Event::Release(button(it.detail)?)),
                    _ => None,
                }
            });
        events.collect()
    }
}
