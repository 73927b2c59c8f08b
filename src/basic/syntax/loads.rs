//! A program's LOADs, and making them read a disk in place of a tape.

use std::ops::Range;

use super::charset::{ENTER, NUMBER};
use super::keyword::{CODE, DATA, GO_SUB, GO_TO, LOAD, MERGE, RANDOMIZE, REM, RETURN, SCREEN, USR};
use super::parser::{TR_DOS, statements};
use super::program::{LAST_LINE, LINE_LIMIT, Program};
use super::tree::{Kind, Statement};

pub struct Load {
    pub line: u16,
    /// Without any drive. It is empty if any file will do, and none if it is computed.
    pub name: Option<Vec<u8>>,
    pub kind: LoadKind,
    /// It names a drive or calls TR-DOS, and so was written for a disk.
    pub is_for_disk: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LoadKind {
    Program,
    Array,
    Code,
}

/// What is to become of a LOAD.
#[derive(Clone, PartialEq, Eq)]
pub enum Redirection {
    None,
    SameName,
    Name(Vec<u8>),
}

impl Load {
    /// It may be a MERGE, or a command for TR-DOS. The RAM disk's do not count.
    pub fn of(statement: &Statement, line: u16, text: &[u8]) -> Option<Self> {
        let load = statement.acting();
        let (Some(LOAD | MERGE), [name, ..]) = (load.command, &load.parts[..]) else { return None };
        if name.kind == Kind::Mark(b'!') {
            return None;
        }
        let written = name.inside_quotes().map(|it| &text[it]);
        let name = match written {
            // The +3's `LOAD "a:"` only chooses a drive.
            Some([b'A'..=b'Z' | b'a'..=b'z', b':']) => return None,
            Some([b'A'..=b'D' | b'a'..=b'd' | b'M' | b'm', b':', name @ ..]) => Some(name),
            other => other,
        };
        let kind = match (load.clause(CODE).or(load.clause(SCREEN)), load.clause(DATA)) {
            (Some(_), _) => LoadKind::Code,
            (_, Some(_)) => LoadKind::Array,
            _ => LoadKind::Program,
        };
        let is_for_disk = statement.dos_command.is_some() || name != written;
        Some(Self { line, name: name.map(Into::into), kind, is_for_disk })
    }
}

fn number(value: u16) -> Vec<u8> {
    let [low, high] = value.to_le_bytes();
    [value.to_string().as_bytes(), &[NUMBER, 0, 0, low, high, 0]].concat()
}

impl Program {
    /// Whether it has a command for TR-DOS.
    pub fn uses_tr_dos(&self) -> bool {
        self.statements().any(|it| it.dos_command.is_some())
    }

    pub fn loads(&self) -> Vec<Load> {
        let in_line = |line: super::Line| {
            let all = statements(line.text());
            Vec::from_iter(all.iter().filter_map(|it| Load::of(it, line.number, line.text())))
        };
        self.lines().flat_map(in_line).collect()
    }

    /// `redirections` has one for each of [`Self::loads`]. TR-DOS takes only the last statement of a
    /// line, so any other becomes a subroutine after the program's end. None if there is no room there.
    pub fn with_disk_loads(&self, redirections: &[Redirection], is_tr_dos: bool) -> Option<Self> {
        let mut redirections = redirections.iter();
        let mut changed = Self { bytes: Vec::new(), ..self.clone() };
        // This leaves 9999 free, as programs jump there to stop.
        let end = self.lines().map(|it| it.number).fold(LAST_LINE - 300, u16::max) + 1;
        let mut subroutines = Vec::new();
        let mut read = 0;
        for line in self.lines() {
            let text = line.text();
            let mut new = Vec::new();
            let mut copied = 0;
            for statement in statements(text).iter().filter(|it| Load::of(it, 0, text).is_some()) {
                let Some(mut bytes) = redirected(statement, text, redirections.next()?, is_tr_dos)
                else {
                    continue;
                };
                let Range { start, end: after } = statement.extent;
                if is_tr_dos && after < text.len() {
                    let first = end.checked_add(u16::try_from(1 + subroutines.len()).ok()?)?;
                    subroutines.extend([bytes, vec![RETURN]]);
                    bytes = [vec![GO_SUB], number(first)].concat();
                }
                new.extend([&text[copied..start], &bytes].concat());
                copied = after;
            }
            new.extend(&line.body[copied..]);
            changed.bytes.extend(line.number.to_be_bytes());
            changed.bytes.extend(u16::try_from(new.len()).ok()?.to_le_bytes());
            changed.bytes.extend(new);
            read += 4 + line.body.len();
        }
        if !subroutines.is_empty() {
            if usize::from(end) + subroutines.len() + 1 >= LINE_LIMIT.into()
                || !changed.bytes.ends_with(&[ENTER])
            {
                return None;
            }
            // A program that runs off its end must still stop there.
            subroutines
                .insert(0, [vec![GO_TO], number(end + subroutines.len() as u16 + 1)].concat());
            (end..).zip(subroutines).for_each(|(line, text)| changed.push_line(line, &text));
        }
        changed.bytes.extend(&self.bytes[read..]);
        (changed.size() <= 0xFFFF).then_some(changed)
    }
}

/// The bytes to put in the statement's place, if it changes.
fn redirected(
    load: &Statement,
    text: &[u8],
    redirection: &Redirection,
    is_tr_dos: bool,
) -> Option<Vec<u8>> {
    let old = &load.parts.first()?.span;
    let name = match redirection {
        Redirection::None => return None,
        Redirection::SameName => text[old.clone()].into(),
        Redirection::Name(name) => [b"\"", &name[..], b"\""].concat(),
    };
    let rest = match load.clause(SCREEN) {
        Some(_) if is_tr_dos => [vec![CODE], b"16384".into()].concat(),
        // After REM, the editor would have stored no hidden numbers.
        _ if is_tr_dos => super::without_hidden_numbers(&text[old.end..load.extent.end]).0,
        _ => text[old.end..load.extent.end].into(),
    };
    let call = [&[RANDOMIZE, USR], &number(TR_DOS)[..], &[b':', REM, b':']].concat();
    Some([if is_tr_dos { &call[..] } else { &[] }, &[load.command?], &name, &rest].concat())
}
