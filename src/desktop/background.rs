//! What takes its time, or comes when it likes, and so runs beside the game: the file dialog, the
//! clipboard, gamepads and the watch on a file.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;
use std::time::{Duration, Instant};

use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::error::{Error, Result};
use crate::files;
use crate::player::{Command, FileUse};

/// An editor saves in several steps, and the file is read when they have stopped.
const SETTLING_TIME: Duration = Duration::from_millis(40);
/// Nobody cancels a dialog as soon as this, so one that ends sooner was never shown.
const QUICKEST_CANCEL: Duration = Duration::from_millis(700);

pub enum Message {
    FileDialogClosed(Option<Command>),
    Gamepad(crate::machine::Stick),
    Clipboard(Option<String>),
    FileSaved,
}

pub struct Background {
    sender: Sender<Message>,
    messages: Receiver<Message>,
    is_choosing: bool,
    watcher: Option<RecommendedWatcher>,
    saved_at: Option<Instant>,
}

impl Background {
    pub fn new() -> Self {
        let (sender, messages) = channel();
        let gamepads = sender.clone();
        super::gamepad::listen(move |stick| _ = gamepads.send(Message::Gamepad(stick)));
        Self { sender, messages, is_choosing: false, watcher: None, saved_at: None }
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

    /// Watches a file, and any that it names. Their folders are watched, because many editors save by
    /// renaming a new file over the old.
    pub fn watch(&mut self, path: Option<&Path>) -> Result<()> {
        let Some(path) = path else {
            self.watcher = None;
            return Ok(());
        };
        let failed = |error: &dyn std::fmt::Display| {
            Error::in_file(path.display(), format!("cannot be watched: {error}"))
        };
        let file = path.canonicalize().map_err(|error| failed(&error))?;
        let files: Vec<_> =
            files::with_companions(path).iter().map(|it| files::resolved(it)).collect();
        let folders =
            files.iter().chain([&file]).filter_map(|it| it.parent()).filter(|it| it.is_dir());
        let folders: BTreeSet<_> = folders.map(PathBuf::from).collect();
        let sender = self.sender.clone();
        let on_event = move |event: notify::Result<notify::Event>| {
            if event.is_ok_and(|event| {
                !matches!(event.kind, EventKind::Access(_))
                    && event.paths.iter().any(|it| files.contains(it))
            }) {
                let _ = sender.send(Message::FileSaved);
            }
        };
        let mut watcher = notify::recommended_watcher(on_event).map_err(|error| failed(&error))?;
        for folder in folders {
            watcher.watch(&folder, RecursiveMode::NonRecursive).map_err(|error| failed(&error))?;
        }
        self.watcher = Some(watcher);
        Ok(())
    }

    pub fn next(&mut self) -> Option<Message> {
        while let Ok(message) = self.messages.try_recv() {
            match message {
                Message::FileSaved => self.saved_at = Some(Instant::now()),
                other => {
                    self.is_choosing &= !matches!(other, Message::FileDialogClosed(_));
                    return Some(other);
                }
            }
        }
        self.saved_at.take_if(|time| time.elapsed() >= SETTLING_TIME).map(|_| Message::FileSaved)
    }
}
