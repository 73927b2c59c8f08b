//! What takes its time, or comes when it likes, and so runs beside the game: the file dialog, the
//! clipboard, gamepads, scanning and the watch on a file.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;
use std::time::{Duration, Instant};

use crate::error::Result;
use crate::files::{self, Stamps};
use crate::player::{Command, FileUse, ScannedListing};
use crate::scan::{self, Page};
use crate::setup::Setup;

const WATCH_INTERVAL: Duration = Duration::from_millis(50);
/// Nobody cancels a dialog as soon as this, so one that ends sooner was never shown.
const QUICKEST_CANCEL: Duration = Duration::from_millis(700);

pub enum Message {
    FileDialogClosed(Option<Command>),
    Gamepad(crate::machine::Stick),
    Clipboard(Option<String>),
    FileSaved,
    /// In percent.
    ScanProgress(u8),
    /// With the picture's name.
    Scanned(String, Result<Vec<ScannedListing>>),
}

pub struct Background {
    sender: Sender<Message>,
    messages: Receiver<Message>,
    is_choosing: bool,
    /// On X11, what has been copied lasts only as long as this does.
    clipboard: Option<arboard::Clipboard>,
    /// Only the latest scan is listened to.
    scan: Option<Receiver<Message>>,
    watch: Option<Watch>,
}

struct Watch {
    stamps: Stamps,
    looked_at: Instant,
    has_changed: bool,
}

impl Background {
    pub fn new() -> Self {
        let (sender, messages) = channel();
        let gamepads = sender.clone();
        super::gamepad::listen(move |stick| _ = gamepads.send(Message::Gamepad(stick)));
        Self { sender, messages, is_choosing: false, clipboard: None, scan: None, watch: None }
    }

    fn spawn_job(&self, fetch: impl FnOnce() -> Message + Send + 'static) {
        let sender = self.sender.clone();
        thread::spawn(move || sender.send(fetch()));
    }

    /// Where the system has no dialog, the answer is the command that opens the player's own.
    pub fn choose_file(&mut self, purpose: FileUse, folder: PathBuf) {
        if std::mem::replace(&mut self.is_choosing, true) {
            return;
        }
        let ask = move || {
            let dialog = rfd::FileDialog::new().set_title(purpose.title());
            let start = Instant::now();
            Message::FileDialogClosed(match dialog.set_directory(&folder).pick_file() {
                Some(path) => Some(Command::UseFile(purpose, path)),
                None => {
                    (start.elapsed() < QUICKEST_CANCEL).then_some(Command::Browse(purpose, folder))
                }
            })
        };
        if cfg!(target_os = "macos") {
            // There, only the main thread may show a dialog, so the game stands still meanwhile.
            let _ = self.sender.send(ask());
        } else {
            self.spawn_job(ask);
        }
    }

    pub fn read_clipboard(&self) {
        self.spawn_job(|| {
            Message::Clipboard(arboard::Clipboard::new().and_then(|mut it| it.get_text()).ok())
        });
    }

    /// Says whether it could.
    pub fn write_clipboard(&mut self, text: String) -> bool {
        self.clipboard = self.clipboard.take().or_else(|| arboard::Clipboard::new().ok());
        self.clipboard.as_mut().is_some_and(|it| it.set_text(text).is_ok())
    }

    pub fn scan(&mut self, name: String, file: Vec<u8>) {
        let (sender, messages) = channel();
        self.scan = Some(messages);
        thread::spawn(move || {
            let mut report =
                |done: f32| _ = sender.send(Message::ScanProgress((100.0 * done) as u8));
            report(0.0);
            let read = Page::decode(&name, &file).map(|page| [page]).and_then(|pages| {
                Ok(ScannedListing::all_of(&scan::read(&pages, &mut report)?, &pages))
            });
            sender.send(Message::Scanned(name, read))
        });
    }

    /// Watches a file, any that it names, and the set-up's symbols.
    pub fn watch(&mut self, path: Option<&Path>, setup: &Setup) {
        let symbols = setup.symbols.iter().map(|it| PathBuf::from(&it.name));
        let stamps =
            path.map(|path| Stamps::of(files::with_companions(path).into_iter().chain(symbols)));
        self.watch =
            stamps.map(|stamps| Watch { stamps, looked_at: Instant::now(), has_changed: false });
    }

    pub fn next(&mut self) -> Option<Message> {
        if let Ok(message) = self.messages.try_recv() {
            self.is_choosing &= !matches!(message, Message::FileDialogClosed(_));
            return Some(message);
        }
        if let Some(Ok(message)) = self.scan.as_ref().map(Receiver::try_recv) {
            return Some(message);
        }
        let watch = self.watch.as_mut().filter(|it| it.looked_at.elapsed() >= WATCH_INTERVAL)?;
        let stamps = watch.stamps.again();
        // An editor saves in several steps, and the file is read when they have stopped.
        let has_settled = watch.has_changed && stamps == watch.stamps;
        *watch = Watch { has_changed: stamps != watch.stamps, stamps, looked_at: Instant::now() };
        has_settled.then_some(Message::FileSaved)
    }
}
