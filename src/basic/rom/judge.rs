//! The ROM's own line checker, as a function.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use super::{console, sysvar};
use crate::basic::charset::NUMBER;
use crate::basic::keyword;
use crate::basic::syntax::{HIDDEN_LENGTH, Item, Memo, Role, Statement, items, statements};
use crate::machine::{Hooks, Machine, Model, Stack};

/// How far above RAMTOP, among the UDGs, there is a `DI: HALT` for the checker to return to, whichever
/// ROM it ends in.
const LANDING: u16 = 0x99;
/// The +3 keeps its editor's stack pointer here while BASIC runs. Checking COPY EXP goes back to it.
const PLUS_3_OLD_SP: u16 = 0x5B6A;
/// The longest line that fits can take this long, because the ROM moves the rest of a line along to
/// make room for each hidden number.
const MOST_FRAMES: usize = 20_000;
/// The limit for a whole file. The largest program needs far less, even if every line is faulty.
const MOST_FRAMES_IN_ALL: usize = 100_000;
/// Preparing a line takes time too, even if the ROM refuses its first byte.
const BYTES_WORTH_A_FRAME: usize = 32;

/// A line as the ROM would store it.
#[derive(Clone)]
pub struct Accepted {
    pub bytes: Vec<u8>,
    /// For each byte, its offset in the typed line. A hidden number's have that of the byte before.
    pub typed_at: Vec<usize>,
}

#[derive(Clone, Copy)]
pub struct Refusal {
    /// Where in the typed line the ROM puts its question mark.
    pub at: usize,
    pub reason: Reason,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    Nonsense,
    NumberTooBig,
    NoRoom,
}

#[derive(Clone)]
pub struct Judge {
    model: Model,
    ready: Machine,
    landing: u16,
    frames_spent: usize,
    pub known: KnownLines,
    /// The machine is a 128K in USR 0 mode, which no other model's keywords could be added to.
    pub is_usr0: bool,
}

impl Judge {
    /// If the model's ROM is missing, the nearest one that is built in stands in. That is good enough
    /// for listing a stored program, in which a refused line is still kept.
    pub fn new(model: Model) -> Self {
        let has_editor = |model: Model| model.rom().editor.is_some();
        let is_like = |other: Model| other.has_rom() && has_editor(other) == has_editor(model);
        let booted = console::booted(model).or_else(|| console::booted(Model::first(is_like)?));
        let mut ready = booted.expect("a ROM of each kind is built in").clone();
        let rom = ready.model().rom();
        let ramtop = ready.model().record().ramtop;
        let (page, line_scan) = rom.line_scan;
        let landing = ramtop + LANDING;
        let stack = match rom.stack {
            Stack::BelowRamtop => ramtop - 3,
            Stack::Below(top) => top - 4,
        };
        ready.memory.page_in_rom(page);
        console::note_latches(&mut ready);
        ready.poke_bytes(landing, &[0xF3, 0x76]);
        // The checker returns through the stack, or after an error through ERR_SP. Both lead here.
        ready.poke_word(stack, landing);
        ready.poke_word(sysvar::ERR_SP, stack);
        if ready.model().has_port_1ffd() {
            ready.poke_word(PLUS_3_OLD_SP, ready.cpu.sp);
        }
        ready.clock = 0;
        ready.cpu.iff1 = false;
        ready.cpu.iff2 = false;
        ready.cpu.sp = stack;
        ready.cpu.pc = line_scan;
        Self {
            model,
            ready,
            landing,
            frames_spent: 0,
            known: KnownLines::default(),
            is_usr0: false,
        }
    }

    pub fn model(&self) -> Model {
        self.model
    }

    /// Whether it has worked so long that the file should be given up on.
    pub fn is_exhausted(&self) -> bool {
        self.frames_spent > MOST_FRAMES_IN_ALL
    }

    /// Checks the tokenized statements that follow a line's number.
    pub fn check(&mut self, typed: &[u8]) -> Result<Accepted, Refusal> {
        let refusal = |at, reason| Err(Refusal { at, reason });
        self.frames_spent += typed.len() / BYTES_WORTH_A_FRAME;
        if typed.len() > console::room(self.model) || self.is_exhausted() {
            return refusal(0, Reason::NoRoom);
        }
        // The ROM would take these for more of the line's number.
        if typed.iter().find(|&&byte| byte != b' ').is_some_and(u8::is_ascii_digit) {
            return refusal(0, Reason::Nonsense);
        }
        let ask = || {
            let mut frames = 0;
            (self.ask_rom(typed, &mut frames), frames)
        };
        let key = [&[self.model as u8], typed].concat();
        let (verdict, frames) = self.known.verdicts.get_or(&key, ask);
        self.frames_spent += frames;
        verdict
    }

    fn ask_rom(&self, typed: &[u8], frames: &mut usize) -> Result<Accepted, Refusal> {
        let refusal = |at, reason| Err(Refusal { at, reason });
        let mut machine = self.ready.clone();
        console::set_edit_line(&mut machine, typed);
        let landed = (0..MOST_FRAMES).any(|_| {
            *frames += 1;
            machine.run(Hooks::NONE);
            machine.cpu.halted
        });
        if !landed || machine.cpu.pc != self.landing + 2 {
            return refusal(0, Reason::NoRoom);
        }

        let bytes = console::edit_line(&machine);
        let typed_at = align(&bytes, typed);
        let reason = match machine.peek(sysvar::ERR_NR).wrapping_add(1) {
            0 => return Ok(Accepted { bytes, typed_at }),
            4 => Reason::NoRoom,
            6 => Reason::NumberTooBig,
            _ => Reason::Nonsense,
        };
        let marked =
            machine.peek_word(sysvar::X_PTR).saturating_sub(machine.peek_word(sysvar::E_LINE));
        refusal(typed_at.get(usize::from(marked)).map_or(typed.len(), |&at| at), reason)
    }

    /// Gives each number of a refused line the ROM's hidden value, so that its sound statements can run.
    pub fn force(&mut self, typed: &[u8]) -> Accepted {
        let mut bytes = Vec::new();
        let mut copied = 0;
        for (_, span) in items(typed).filter(|(item, _)| *item == Item::Number(None)) {
            if let Ok(stored) = self.check(&[&[keyword::PRINT], &typed[span.clone()]].concat()) {
                bytes.extend([&typed[copied..span.start], &stored.bytes[1..]].concat());
                copied = span.end;
            }
        }
        bytes.extend(&typed[copied..]);
        Accepted { typed_at: align(&bytes, typed), bytes }
    }
}

/// The offset in `typed` of each byte of `stored`.
/// The checker only ever inserts hidden numbers, so the two lines can be walked side by side.
fn align(stored: &[u8], typed: &[u8]) -> Vec<usize> {
    let mut typed_at = Vec::with_capacity(stored.len());
    let mut next: usize = 0;
    while let Some(byte) = stored.get(typed_at.len()) {
        if *byte == NUMBER && typed.get(next) != Some(byte) {
            typed_at.extend([next.saturating_sub(1); HIDDEN_LENGTH]);
        } else {
            typed_at.push(next);
            next += 1;
        }
    }
    typed_at.truncate(stored.len());
    typed_at
}

/// With the frames that it took, which count against a file's limit each time.
type Verdict = (Result<Accepted, Refusal>, usize);
/// A variable's name, with `$` and `(`, and the bytes at which it is written.
pub type Mention = (String, Role, Range<usize>);

/// What is known of the lines that have been read so far. A clone shares it.
#[derive(Clone, Default)]
pub struct KnownLines {
    /// By the model and then the line.
    verdicts: Memo<Verdict, { 1 << 20 }>,
    trees: Memo<Arc<[Statement]>, { 1 << 18 }>,
    variables: Memo<Rc<[Mention]>, { 1 << 18 }>,
}

impl KnownLines {
    pub fn statements(&self, line: &[u8]) -> Arc<[Statement]> {
        self.trees.get_or(line, || statements(line).into())
    }

    pub fn variables(&self, line: &[u8]) -> Rc<[Mention]> {
        self.variables.get_or(line, || {
            let all = statements(line).into_iter().flat_map(|statement| statement.symbols());
            all.filter_map(|(it, role, bytes)| Some((it.variable()?.clone(), role, bytes)))
                .collect()
        })
    }
}
