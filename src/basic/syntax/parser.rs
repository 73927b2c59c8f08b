//! From a line's bytes to its statements. It never fails: what it cannot place is a node too.
//!
//! After its command, a statement is any run of values, clauses and separators. So a new statement
//! needs nothing here, unless it has a new clause. Only the ROM says whether a line is right.

use std::ops::Range;

use super::keyword::{
    self, AND, AT, CODE, COPY, DATA, DEF_FN, FN, FOR, FORMAT, INK, LET, LINE, NOT, ON_ERR, OR,
    OVER, REM, SCREEN, STEP, TAB, THEN, USR,
};
use super::scanner::{HIDDEN_LENGTH, Item, items, string_length};
use super::tree::{Kind, Node, Statement};

/// Brackets and functions that are nested deeper than this are unknown, so that no line can
/// overflow the stack of code that follows the tree.
const DEEPEST: usize = 100;

pub const TR_DOS: u16 = 15619;

// The ROM's priorities for what comes before a value.
const NOT_PRIORITY: u8 = 4;
const SIGN_PRIORITY: u8 = 9;
const FUNCTION_PRIORITY: u8 = 16;

fn priority(operator: u8) -> Option<u8> {
    Some(match operator {
        OR => 2,
        AND => 3,
        b'=' | b'<' | b'>' | keyword::LESS_OR_EQUAL..=keyword::NOT_EQUAL => 5,
        b'+' | b'-' => 6,
        b'*' | b'/' => 8,
        b'^' => 10,
        _ => return None,
    })
}

/// A line's statements as the ROM counts them: THEN ends one, as a colon does. There is at least one.
pub fn statements(line: &[u8]) -> Vec<Statement> {
    let mut statements = Vec::new();
    let mut current = Vec::new();
    let mut start = 0;
    for (item, span) in items(line) {
        let is_last = matches!(item, Item::Symbol(b':') | Item::Keyword(THEN));
        if item != Item::Symbol(b':') {
            current.push((item, span.clone()));
        }
        if is_last {
            statements.push(statement(line, std::mem::take(&mut current), start..span.start));
            start = span.end;
        }
    }
    let mut last = statement(line, current, start..line.len());
    if let [(Item::Keyword(REM), remark)] = &last.items[..]
        && let [b':', command @ ..] = line[remark.start + 1..].trim_ascii_start()
        && statements.last().is_some_and(|it| calls_tr_dos(it, line))
    {
        last.dos_command = Some(dos_command(line, line.len() - command.len()).into());
    }
    statements.push(last);
    statements
}

/// Whether a REM between these two parts of a line has a command for TR-DOS after it.
pub fn begins_dos_command(before: &[u8], after: &[u8]) -> bool {
    after.trim_ascii_start().starts_with(b":") && {
        let line = [before, &[REM, b':']].concat();
        statements(&line).last().is_some_and(|it| it.dos_command.is_some())
    }
}

/// Whether it has `USR 15619`, which obeys the command after the next REM.
fn calls_tr_dos(statement: &Statement, line: &[u8]) -> bool {
    let mut calls = statement.nodes().filter(|it| it.kind == Kind::Function(USR));
    calls.any(|it| it.children[0].address(line) == Some(TR_DOS.into()))
}

/// From `start` to the next colon. Some of TR-DOS's commands are the ROM's functions.
fn dos_command(line: &[u8], start: usize) -> Statement {
    let all =
        items(&line[start..]).map(|(item, span)| (item, start + span.start..start + span.end));
    let mut items = Vec::from_iter(all);
    let colon = items.iter().position(|it| it.0 == Item::Symbol(b':'));
    let rest = items.split_off(colon.unwrap_or(items.len()));
    let command = match items.first() {
        Some(&(Item::Keyword(token) | Item::Symbol(token), _)) => Some(token),
        _ => None,
    };
    let next = usize::from(command.is_some());
    let parts = Parser { line, items: &items, next, depth: 0, command: None }.parts(false);
    let extent = start..rest.first().map_or(line.len(), |colon| colon.1.start);
    Statement { command, parts, items, extent, dos_command: None }
}

/// Bytes that have no command, such as the string that VAL is given.
pub fn expression(bytes: &[u8]) -> Vec<Node> {
    let items: Vec<_> = items(bytes).collect();
    Parser { line: bytes, items: &items, next: 0, depth: 0, command: None }.parts(false)
}

fn statement(line: &[u8], items: Vec<(Item, Range<usize>)>, extent: Range<usize>) -> Statement {
    let mut parser = Parser { line, items: &items, next: 0, depth: 0, command: None };
    let mut parts = parser.opening();
    parts.extend(parser.parts(false));
    Statement { command: parser.command, parts, items, extent, dos_command: None }
}

struct Parser<'a> {
    line: &'a [u8],
    items: &'a [(Item, Range<usize>)],
    next: usize,
    depth: usize,
    command: Option<u8>,
}

impl<'a> Parser<'a> {
    fn item(&self) -> Option<&'a Item> {
        self.items.get(self.next).map(|(item, _)| item)
    }

    /// The keyword or symbol that is so many items ahead.
    fn token(&self, ahead: usize) -> Option<u8> {
        match self.items.get(self.next + ahead)?.0 {
            Item::Keyword(token) | Item::Symbol(token) => Some(token),
            _ => None,
        }
    }

    fn skip(&mut self, token: u8) -> bool {
        let is_next = self.token(0) == Some(token);
        self.next += usize::from(is_next);
        is_next
    }

    /// Of the items from `first` to the last one taken.
    fn node(&self, kind: Kind, first: usize, children: Vec<Node>) -> Node {
        let end = self.next.checked_sub(1).map_or(0, |last| self.items[last].1.end);
        let start = if first < self.next { self.items[first].1.start } else { end };
        Node { kind, span: start..end, children }
    }

    fn leaf(&mut self, kind: Kind) -> Node {
        self.next += 1;
        self.node(kind, self.next - 1, Vec::new())
    }

    /// Takes the command, and what it assigns to or defines.
    fn opening(&mut self) -> Vec<Node> {
        match self.item() {
            Some(&Item::Keyword(token)) if keyword::is_command(token) => self.command = Some(token),
            Some(_) => return vec![self.leaf(Kind::Unknown)],
            None => return Vec::new(),
        }
        self.next += 1;
        let mut parts = match self.command {
            Some(LET | FOR) => vec![self.expression(FUNCTION_PRIORITY)],
            Some(DEF_FN) => self.name_and_brackets(),
            _ => return Vec::new(),
        };
        if self.token(0) == Some(b'=') {
            parts.push(self.leaf(Kind::Mark(b'=')));
        }
        parts
    }

    /// Up to the end of the statement, or of the brackets.
    fn parts(&mut self, is_in_brackets: bool) -> Vec<Node> {
        let mut parts: Vec<Node> = Vec::new();
        while self.item().is_some() && !(is_in_brackets && self.token(0) == Some(b')')) {
            let follows_value = parts.last().is_some_and(|it| !matches!(it.kind, Kind::Mark(_)));
            let first = self.next;
            parts.push(match self.token(0) {
                Some(mark @ (b',' | b';' | b'\'' | b'!')) => self.leaf(Kind::Mark(mark)),
                Some(token) if self.is_clause(token, follows_value) => self.clause(token),
                _ if !self.is_at_value() => self.leaf(Kind::Unknown),
                _ if follows_value => {
                    let stray = self.expression(0);
                    self.node(Kind::Unknown, first, vec![stray])
                }
                _ => self.expression(0),
            });
        }
        parts
    }

    fn is_clause(&self, token: u8, follows_value: bool) -> bool {
        match token {
            b'#' | AT | TAB | INK..=OVER | LINE..=STEP | DATA => true,
            CODE => follows_value,
            SCREEN => self.token(1) != Some(b'('),
            // These have another command for a clause, as in `ON ERR GO TO 10`.
            _ => keyword::is_command(token) && matches!(self.command, Some(ON_ERR | COPY | FORMAT)),
        }
    }

    fn clause(&mut self, token: u8) -> Node {
        let first = self.next;
        self.next += 1;
        let mut values = Vec::new();
        if self.is_at_value() || matches!(token, b'#' | AT | TAB | INK..=OVER | STEP) {
            values.push(self.expression(0));
        }
        if matches!(token, AT | CODE) && self.skip(b',') {
            values.push(self.expression(0));
        }
        self.node(Kind::Clause(token), first, values)
    }

    fn is_at_value(&self) -> bool {
        match self.item() {
            Some(Item::Name(_) | Item::Number(_) | Item::String) => true,
            _ if self.depth >= DEEPEST => false,
            Some(&Item::Keyword(token)) => {
                keyword::is_function(token) && !self.is_clause(token, false)
            }
            Some(Item::Symbol(symbol)) => b"(+-".contains(symbol),
            None => false,
        }
    }

    /// Takes the operators whose priority is above `lowest`.
    fn expression(&mut self, lowest: u8) -> Node {
        let first = self.next;
        let mut value = self.operand();
        while let Some(level) = self.token(0).and_then(priority).filter(|&it| it > lowest) {
            let mut children = vec![value];
            while let Some(operator) = self.token(0).filter(|&it| priority(it) == Some(level)) {
                children.push(self.leaf(Kind::Mark(operator)));
                children.push(self.expression(level));
            }
            value = self.node(Kind::Operation, first, children);
        }
        value
    }

    fn operand(&mut self) -> Node {
        let first = self.next;
        if !self.is_at_value() {
            return self.node(Kind::Missing, first, Vec::new());
        }
        self.depth += 1;
        let (item, span) = &self.items[first];
        let mut value = match *item {
            Item::Name(ref name) => self.variable(name),
            Item::Number(hidden) => self.leaf(Kind::Number(hidden)),
            Item::String => {
                let is_closed = string_length(&self.line[span.clone()]).is_some();
                self.leaf(Kind::String { is_closed })
            }
            Item::Symbol(b'(') => self.brackets(),
            Item::Symbol(token) | Item::Keyword(token) => self.prefixed(token),
        };
        let may_have_subscripts = match value.kind {
            Kind::Function(token) => token == FN,
            Kind::Number(_) | Kind::Sign(_) => false,
            _ => self.depth < DEEPEST,
        };
        if may_have_subscripts && self.token(0) == Some(b'(') {
            let mut children = vec![value];
            while self.token(0) == Some(b'(') {
                children.push(self.brackets());
            }
            value = self.node(Kind::Subscripted, first, children);
        }
        self.depth -= 1;
        value
    }

    fn variable(&mut self, name: &str) -> Node {
        let is_array = self.token(1) == Some(b'(') && !name.ends_with('$');
        let variable =
            self.leaf(Kind::Variable(format!("{name}{}", if is_array { "(" } else { "" })));
        // A parameter of DEF FN has a slot for its value, which is a hidden number with no digits.
        if let Some((Item::Number(Some(_)), slot)) = self.items.get(self.next)
            && slot.len() == HIDDEN_LENGTH
        {
            self.next += 1;
        }
        variable
    }

    /// A sign or a function, and what it works on.
    fn prefixed(&mut self, token: u8) -> Node {
        let first = self.next;
        self.next += 1;
        let (kind, operands) = match token {
            b'+' | b'-' => (Kind::Sign(token), vec![self.expression(SIGN_PRIORITY)]),
            NOT => (Kind::Function(NOT), vec![self.expression(NOT_PRIORITY)]),
            FN => (Kind::Function(FN), self.name_and_brackets()),
            _ if keyword::is_value(token) => (Kind::Function(token), Vec::new()),
            _ => (Kind::Function(token), vec![self.expression(FUNCTION_PRIORITY)]),
        };
        self.node(kind, first, operands)
    }

    fn name_and_brackets(&mut self) -> Vec<Node> {
        let mut nodes = Vec::new();
        if let Some(Item::Name(name)) = self.item() {
            nodes.push(self.leaf(Kind::FunctionName(name.clone())));
        }
        nodes.push(match self.token(0) {
            Some(b'(') => self.brackets(),
            _ => self.node(Kind::Missing, self.next, Vec::new()),
        });
        nodes
    }

    fn brackets(&mut self) -> Node {
        let first = self.next;
        self.next += 1;
        let children = self.parts(true);
        let is_closed = self.skip(b')');
        self.node(Kind::Brackets { is_closed }, first, children)
    }
}
