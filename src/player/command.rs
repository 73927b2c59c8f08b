//! All that the user can ask of the player, by a key, a menu or a dialog.

use std::path::PathBuf;

use super::settings::{FireKey, JoystickKind};
use crate::driver::Target;
use crate::machine::{Keys, Model, Stereo};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    Help,
    /// Opens one of the menus, counted from 0.
    Menu(usize),
    Show(Topic),
    /// Closes the open panel, or else the error that is on show.
    Close,
    /// Takes what has been typed in the open dialog.
    Submit,
    /// Presses keys of the help's keyboard.
    TapKeys(Keys),
    AcceptOffer,
    DeclineOffer,
    Quit,

    /// Asks for a file, with the host's dialog if it has one.
    Choose(FileUse),
    /// Shows a folder in the player's own file browser.
    Browse(FileUse, PathBuf),
    UseFile(FileUse, PathBuf),
    /// Saves over a file that exists.
    Replace(FileUse, PathBuf),
    Open(Target),
    /// Puts a kept program back in the editor.
    Restore(PathBuf),
    /// Shows one of the programs that the last picture gave, counted from 0.
    ShowScan(usize),
    /// Shows one of that program's doubts.
    ShowDoubt(usize),
    /// Settles one, with one of its readings.
    SettleDoubt(usize, usize),
    RunScan,
    Paste,
    /// Puts the screen's text on the clipboard.
    CopyText,
    /// Saves in the current folder, without asking for a name.
    Export(FileUse),
    Capture(Medium),
    QuickSave,
    QuickLoad,
    /// Slots are counted from 1.
    SaveSlot(u32),
    LoadSlot(u32),

    /// Reads the file again and runs it.
    RunAgain,
    /// The same, because the file has been saved.
    Reload,
    /// Like the reset button: the tape stays in the deck, and the disk in the drive.
    Reset,
    PlainMachine,
    /// Restarts on a machine, and remembers it.
    ChooseMachine(Model),
    /// Restarts on a machine, for this program only.
    RestartOn(Model),
    /// Restarts with a set-up option's name and value, for this program only.
    RestartWith(&'static str, &'static str),
    Pause,
    /// These two last while their keys are held.
    Rewind,
    FullSpeed,
    StepBack,
    /// Goes back to just before the last key, click or restart.
    Undo,
    /// In percent.
    Speed(u32),
    /// Turns one of the open `.pok` file's cheats on or off.
    Cheat(usize),

    /// Starts an RZX recording, or ends and saves it.
    RecordRzx,
    /// Plays on from here, in place of the recording.
    TakeOver,
    /// Goes to this second of the recording.
    Seek(u32),

    PlayTape,
    EjectTape,
    /// Blocks are counted from 0.
    WindTape(usize),
    /// Runs the tape again, from this block.
    RunTapeFrom(usize),

    EjectDisk,
    TurnDiskOver,
    NewDisk,
    /// Turns the disk's write protection on or off.
    ProtectDisk,
    /// Goes on with a kept copy of the disk that is in the drive.
    UseDiskCopy(PathBuf),

    SwitchKeyboard,
    Joystick(JoystickKind),
    FireKey(FireKey),
    Mute,
    Stereo(Stereo),
    /// By so many steps.
    ChangeVolume(i8),
    FullScreen,
    WholePixels,
    /// Shows or hides the panel of the listing and its variables.
    Inspect,
}

impl Command {
    /// Whether it leads to rewinding the machine or replacing it.
    pub(super) fn needs_timeline(&self) -> bool {
        use Topic::{Games, KeptPrograms, LoadSlot, Machine, Playback, RecentFiles};
        matches!(
            self,
            Self::Choose(FileUse::Open)
                | Self::Show(RecentFiles | Games | KeptPrograms | LoadSlot | Machine | Playback)
                | Self::QuickLoad
                | Self::RunAgain
                | Self::Reset
                | Self::PlainMachine
                | Self::StepBack
                | Self::RecordRzx
                | Self::Undo
                | Self::Show(Topic::Options)
        )
    }
}

/// What can be recorded while playing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    Gif,
    Wav,
}

/// What a dialog is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    RecentFiles,
    Games,
    KeptPrograms,
    SaveAs,
    SaveSlot,
    LoadSlot,
    Machine,
    Options,
    About,
    Speed,
    Stereo,
    Pokes,
    Tape,
    ChangedDisks,
    Playback,
    JoystickKeys,
    FireKey,
}

/// What a file is being chosen for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileUse {
    Open,
    InsertTape,
    InsertDisk,
    Rom,
    Pokes,
    SaveListing,
    SaveTape,
    SaveDisk,
    SaveScan,
    SaveSnapshot,
    SavePicture,
}

impl FileUse {
    pub fn title(self) -> &'static str {
        match self {
            Self::Open => "Open a program, or a picture of a listing",
            Self::InsertTape => "Insert a tape",
            Self::InsertDisk => "Insert a disk",
            Self::Rom => "Choose a ROM",
            Self::SaveDisk => "Save the disk",
            Self::Pokes => "Open a .pok file",
            Self::SaveListing | Self::SaveScan => "Save as a listing",
            Self::SaveTape => "Save as a tape",
            Self::SaveSnapshot => "Save as a snapshot",
            Self::SavePicture => "Save as a picture",
        }
    }

    /// What a saved file's name may end in, the usual ending first. Any file may be opened.
    pub(super) fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Open | Self::InsertTape | Self::InsertDisk | Self::Rom | Self::Pokes => &[],
            Self::SaveDisk => &["dsk", "trd", "scl"],
            Self::SaveListing | Self::SaveScan => &["bas", "txt"],
            Self::SaveTape => &["tap", "tzx"],
            Self::SaveSnapshot => &["szx", "z80", "sna"],
            Self::SavePicture => &["png", "scr"],
        }
    }

    pub(super) fn endings(self) -> String {
        self.extensions().iter().map(|it| format!(".{it}")).collect::<Vec<_>>().join(" ")
    }

    pub(super) fn is_saving(self) -> bool {
        !self.extensions().is_empty()
    }
}
