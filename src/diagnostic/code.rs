//! The kinds of finding. Users see each under its lasting name, such as `missing-line`.

use strum::{EnumIter, EnumString, IntoStaticStr};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumIter, EnumString, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Code {
    AddOn,
    Archive,
    Autostart,
    Block,
    Break,
    Call,
    Character,
    Choice,
    Clash,
    ComputedLine,
    Coverage,
    Crash,
    CrossCheck,
    Damaged,
    Directive,
    Disk,
    Doubt,
    Empty,
    EmptyLine,
    Encoding,
    Escape,
    File,
    FnArguments,
    FnWithoutDef,
    ForWithoutNext,
    Format,
    Included,
    Label,
    LateScreen,
    Layout,
    LineNumber,
    Lost,
    Machine,
    MissingLine,
    MissingRom,
    NeverRead,
    NeverSet,
    NextWithoutFor,
    NoListingInPicture,
    NoReturn,
    Order,
    OtherBasic,
    OutOfRange,
    PastTheEnd,
    PictureTooLarge,
    Poke,
    ProportionalType,
    ReadWithoutData,
    Recording,
    RepeatedSave,
    Report,
    Retyped,
    Rewrite,
    Rom,
    RomFix,
    Save,
    ScreenBug,
    Script,
    Sequence,
    Settings,
    SeveralPrograms,
    Sound,
    SpeltKeyword,
    SwallowedLine,
    Symbols,
    Syntax,
    Tape,
    Test,
    Timeout,
    TooBig,
    UdgIsKeyword,
    UnknownRom,
    Unreachable,
    Until,
    Update,
    Usage,
    Variable,
    Wait,
    Wrapping,
}

impl Code {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The code with this name, if `# allow:` takes it.
    pub fn allowable(name: &str) -> Option<Self> {
        name.parse().ok().filter(|code: &Self| code.can_be_allowed())
    }

    /// Whether `# allow:` can silence a warning or advice of this kind.
    pub fn can_be_allowed(self) -> bool {
        use Code::*;
        matches!(
            self,
            Block
                | Character
                | ComputedLine
                | Directive
                | EmptyLine
                | Encoding
                | FnArguments
                | FnWithoutDef
                | ForWithoutNext
                | MissingLine
                | NeverRead
                | NeverSet
                | NextWithoutFor
                | NoReturn
                | Order
                | OutOfRange
                | PastTheEnd
                | ReadWithoutData
                | Retyped
                | ScreenBug
                | Sequence
                | SpeltKeyword
                | SwallowedLine
                | UdgIsKeyword
                | Unreachable
                | Wrapping
        )
    }

    /// Whether it says that a listing's text could be read in another way.
    pub fn is_guess(self) -> bool {
        matches!(self, Self::Wrapping | Self::Encoding)
    }

    /// How many of a listing's warnings of this kind are shown before a run or a conversion. They
    /// are those that say that the program may not be, or may not do, what its text says.
    pub fn most_before_a_run(self) -> usize {
        match self {
            Self::Syntax | Self::LineNumber | Self::Directive | Self::UdgIsKeyword => usize::MAX,
            _ if self.is_guess() => usize::MAX,
            Self::ScreenBug | Self::SpeltKeyword | Self::Doubt => 1,
            _ => 0,
        }
    }
}
