//! The window under a window manager, beside another window.

use std::process::{Command, Stdio};

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{self, AtomEnum, ClientMessageEvent, ConnectionExt, EventMask};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use super::{Desktop, Process, eventually};

const BAR: u32 = 0x252830;

/// Another program on the same desktop.
struct Neighbour {
    server: RustConnection,
    root: u32,
    window: u32,
    _manager: Process,
}

impl Neighbour {
    fn on(desktop: &Desktop) -> Self {
        let mut openbox = Command::new("openbox");
        openbox
            .env("DISPLAY", &desktop.display)
            .env("XDG_CACHE_HOME", desktop.folder.path("cache"));
        let _manager =
            Process(openbox.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
        eventually(|| !desktop.shell("xdotool get_desktop 2>/dev/null || true").is_empty());
        let (server, screen) = x11rb::connect(Some(&desktop.display)).unwrap();
        let root = server.setup().roots[screen].root;
        let window = server.generate_id().unwrap();
        let class = xproto::WindowClass::INPUT_OUTPUT;
        server
            .create_window(0, window, root, 0, 0, 20, 20, 0, class, 0, &Default::default())
            .unwrap();
        server.map_window(window).unwrap().check().unwrap();
        Self { server, root, window, _manager }
    }

    fn atom(&self, name: &str) -> u32 {
        self.server.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom
    }

    fn send(&self, to: u32, mask: EventMask, about: u32, kind: &str, data: [u32; 5]) {
        let message = ClientMessageEvent::new(32, about, self.atom(kind), data);
        self.server.send_event(false, to, mask, message).unwrap().check().unwrap();
    }

    /// As a file manager does.
    fn drop_on(&self, target: u32, address: &str) {
        let Self { server, window, .. } = self;
        let proxy =
            server.get_property(false, target, self.atom("XdndProxy"), AtomEnum::WINDOW, 0, 1);
        let proxy = proxy.unwrap().reply().unwrap().value32().unwrap().next().unwrap();
        server.set_selection_owner(*window, self.atom("XdndSelection"), 0_u32).unwrap();
        self.send(proxy, EventMask::NO_EVENT, target, "XdndPosition", [*window, 0, 0, 0, 0]);
        loop {
            match server.wait_for_event().unwrap() {
                Event::ClientMessage(it) if it.type_ == self.atom("XdndStatus") => {
                    assert_eq!(it.data.as_data32()[..2], [target, 1]);
                    self.send(
                        proxy,
                        EventMask::NO_EVENT,
                        target,
                        "XdndDrop",
                        [*window, 0, 0, 0, 0],
                    );
                }
                Event::SelectionRequest(xproto::SelectionRequestEvent {
                    requestor,
                    selection,
                    target,
                    property,
                    time,
                    ..
                }) => {
                    let list = format!("{address}\r\n");
                    server
                        .change_property8(
                            xproto::PropMode::REPLACE,
                            requestor,
                            property,
                            target,
                            list.as_bytes(),
                        )
                        .unwrap();
                    let response_type = xproto::SELECTION_NOTIFY_EVENT;
                    let notice = xproto::SelectionNotifyEvent {
                        response_type,
                        sequence: 0,
                        time,
                        requestor,
                        selection,
                        target,
                        property,
                    };
                    server
                        .send_event(false, requestor, EventMask::NO_EVENT, notice)
                        .unwrap()
                        .check()
                        .unwrap();
                }
                Event::ClientMessage(it) if it.type_ == self.atom("XdndFinished") => return,
                _ => {}
            }
        }
    }
}

impl Desktop {
    fn window(&self) -> u32 {
        self.folder.text("window").trim().parse().unwrap()
    }

    fn has_size(&self, size: &str) -> bool {
        self.shell("xdotool getwindowgeometry $w").contains(size)
    }

    fn is_paused(&self) -> bool {
        self.shell("xdotool getwindowname $w").contains("paused")
    }
}

#[test]
#[ignore = "needs Xvfb and openbox"]
fn a_dropped_file_opens_and_the_screens_text_can_be_copied() {
    let desktop = Desktop::with(&[
        ("a.bas", "10 REM"),
        ("b c.bas", "10 BORDER 2: PRINT \"dropped\": PAUSE 0"),
    ]);
    let neighbour = Neighbour::on(&desktop);
    let _game = desktop.open(&["a.bas"]);
    neighbour.drop_on(
        desktop.window(),
        &format!("file://{}", desktop.folder.path("b%20c.bas").display()),
    );
    eventually(|| desktop.pixel(2, 400) == 0xD70000);
    desktop.shell("xdotool sleep 0.5 key --delay 100 alt+i c Return");
    eventually(|| {
        desktop.shell("xclip -o -selection clipboard 2>/dev/null || true") == "dropped\n"
    });
}

#[test]
#[ignore = "needs Xvfb and openbox"]
fn a_game_waits_without_the_focus_and_the_click_that_gives_it_back_does_nothing() {
    let program = "# button: 0,0-11,31 a\n# button: 12,0-23,31 b\n10 PAUSE 0: PRINT \"<\";INKEY$;\">\";: GO TO 10";
    let desktop = Desktop::with(&[("a.bas", program)]);
    let neighbour = Neighbour::on(&desktop);
    let game = desktop.open(&["a.bas", "--until", "<b>", "--screenshot", "end.txt"]);
    desktop.shell(&format!("xdotool sleep 0.5 windowactivate --sync {}", neighbour.window));
    eventually(|| desktop.is_paused());
    desktop.shell("xdotool mousemove --window $w 200 200 click 1");
    eventually(|| !desktop.is_paused());
    desktop.shell("xdotool sleep 0.7 mousemove --window $w 200 600 click 1");
    desktop.ends(game);
    assert!(desktop.folder.text("end.txt").starts_with("<b>\n"));
}

#[test]
#[ignore = "needs Xvfb and openbox"]
fn full_screen_follows_the_manager_and_hides_the_bar_and_the_size_is_remembered() {
    let desktop = Desktop::with(&[("a.bas", "10 PAUSE 0")]);
    let neighbour = Neighbour::on(&desktop);
    let game = desktop.open(&["a.bas"]);
    desktop.shell("xdotool windowsize $w 50 50");
    eventually(|| desktop.has_size("320x300"));
    desktop.shell("xdotool windowsize $w 700 640");
    eventually(|| desktop.has_size("700x640"));

    let data = [1, neighbour.atom("_NET_WM_STATE_FULLSCREEN"), 0, 2, 0];
    let mask = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
    neighbour.send(neighbour.root, mask, desktop.window(), "_NET_WM_STATE", data);
    eventually(|| desktop.has_size("1400x1100") && desktop.pixel(900, 3) != BAR);
    assert!(desktop.folder.text("config/typein/settings.json").contains("\"fullscreen\": true"));
    let mut x = 100..;
    eventually(|| {
        desktop.shell(&format!("xdotool mousemove {} 500 sleep 0.2", x.next().unwrap()));
        desktop.pixel(900, 3) == BAR
    });
    desktop.shell("xdotool key alt+Return");
    eventually(|| desktop.has_size("700x640"));
    desktop.shell("xdotool sleep 0.3 key alt+q");
    desktop.ends(game);

    let _game = desktop.open(&["a.bas"]);
    assert!(desktop.has_size("700x640"));
}
