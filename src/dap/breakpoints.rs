//! The breakpoints that the client wants. They outlive a program, and are placed again in the next.

use serde::Deserialize;
use serde_json::{Value, json};

use super::memory;
use super::protocol::{Answer, Refusal, event, parse};
use super::session::Session;
use super::sources::{ClientSource, Conventions, Extent};
use crate::basic::{LineName, Listing, Place};
use crate::debugger::{Breakpoint, Part, Run, Trigger};
use crate::files;
use crate::formats::Content;
use crate::formats::symbols::BankedAddress;
use crate::setup::Setup;

pub const ERRORS: &str = "error";
pub const ENDS: &str = "end";

/// Each request replaces all the breakpoints of one group.
#[derive(Clone)]
enum Group {
    Source(ClientSource),
    Lines,
    Instructions,
    Data,
}

/// The fields of all four kinds.
#[derive(Clone, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Request {
    line: Option<usize>,
    column: Option<usize>,
    name: Option<String>,
    instruction_reference: Option<String>,
    offset: Option<i64>,
    data_id: Option<String>,
    condition: Option<String>,
    hit_condition: Option<String>,
    log_message: Option<String>,
}

struct Entry {
    id: u64,
    group: Group,
    request: Request,
    /// Its line is one of a newer text than the program that is running was read from.
    is_in_newer_text: bool,
    /// What the client was last told of it.
    told: Value,
}

#[derive(Default)]
pub struct ClientBreakpoints {
    pub conventions: Conventions,
    entries: Vec<Entry>,
    last_id: u64,
    /// None until the client has chosen.
    filters: Option<Vec<String>>,
}

impl Group {
    fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Source(one), Self::Source(other)) => one.is_same(other),
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }

    fn statements(
        &self,
        session: Option<&Session>,
        conventions: Conventions,
    ) -> Vec<(Place, Extent)> {
        let Self::Source(named) = self else { return Vec::new() };
        let Some(session) = session else {
            // Before the launch, a file can only be read by itself.
            let opened =
                named.file(conventions).filter(|it| it.is_file()).map(|it| files::open(&it));
            let Some(Ok(Content::Text(source))) = opened.map(|it| it.map(|it| it.content)) else {
                return Vec::new();
            };
            return named.statements(&Listing::read(source, &Setup::default()), conventions);
        };
        let listing = session.sources.listing(named, session.debugger().driver());
        listing.map(|listing| named.statements(listing, conventions)).unwrap_or_default()
    }

    fn instructions(
        &self,
        session: Option<&Session>,
        conventions: Conventions,
    ) -> Vec<(usize, BankedAddress)> {
        let (Self::Source(named), Some(session)) = (self, session) else { return Vec::new() };
        named.instructions(session.debugger().driver(), conventions)
    }
}

impl ClientBreakpoints {
    /// As a `stopped` event names it.
    pub fn kind_of(&self, id: u64) -> &'static str {
        match self.entries.iter().find(|entry| entry.id == id).map(|entry| &entry.group) {
            Some(Group::Lines) => "function breakpoint",
            Some(Group::Instructions) => "instruction breakpoint",
            Some(Group::Data) => "data breakpoint",
            _ => "breakpoint",
        }
    }

    pub fn set(
        &mut self,
        command: &str,
        arguments: &Value,
        session: Option<&mut Session>,
    ) -> Answer {
        let group = match command {
            "setBreakpoints" => Group::Source(parse(&arguments["source"])?),
            "setFunctionBreakpoints" => Group::Lines,
            "setInstructionBreakpoints" => Group::Instructions,
            "setDataBreakpoints" => Group::Data,
            _ => {
                self.filters = Some(parse(&arguments["filters"])?);
                self.arm(session);
                return Ok(Value::Null);
            }
        };
        let requests =
            parse::<Option<Vec<Request>>>(&arguments["breakpoints"])?.unwrap_or_default();
        let mut old: Vec<_> = self.entries.extract_if(.., |it| it.group.is_same(&group)).collect();
        let is_in_newer_text = match (&group, session.as_deref()) {
            (Group::Source(named), Some(session)) => {
                arguments["sourceModified"] == true
                    || old.iter().any(|it| it.is_in_newer_text)
                    || named.has_changed(session.debugger().driver(), self.conventions)
            }
            _ => false,
        };
        let first = self.entries.len();
        for request in requests {
            // One that is sent again keeps its id, and so its count of hits.
            let same = old.iter().position(|it| it.request == request).map(|it| old.remove(it).id);
            self.last_id += 1;
            let id = same.unwrap_or(self.last_id);
            self.entries.push(Entry {
                id,
                group: group.clone(),
                request,
                is_in_newer_text,
                told: Value::Null,
            });
        }
        self.arm(session);
        let told: Vec<_> = self.entries[first..].iter().map(|entry| &entry.told).collect();
        Ok(json!({ "breakpoints": told }))
    }

    pub fn locations(&self, arguments: &Value, session: Option<&Session>) -> Answer {
        let first: usize = parse(&arguments["line"])?;
        let lines = first..=parse::<Option<_>>(&arguments["endLine"])?.unwrap_or(first);
        let group = Group::Source(parse(&arguments["source"])?);
        let statements = group.statements(session, self.conventions);
        let rows = group.instructions(session, self.conventions).into_iter().map(|it| it.0);
        let rows = rows.filter(|it| lines.contains(it)).map(|line| json!({ "line": line }));
        let extents =
            statements.into_iter().map(|(_, it)| it).filter(|it| lines.contains(&it.line));
        Ok(json!({ "breakpoints": extents.map(|it| json!(it)).chain(rows).collect::<Vec<_>>() }))
    }

    /// Places them in a program that has just been loaded, and says which have changed.
    pub fn move_to(&mut self, session: &mut Session) {
        let before: Vec<_> = self.entries.iter().map(|entry| entry.told.clone()).collect();
        self.entries.iter_mut().for_each(|entry| entry.is_in_newer_text = false);
        self.arm(Some(session));
        for (entry, _) in self.entries.iter().zip(before).filter(|(entry, it)| entry.told != *it) {
            event("breakpoint", json!({ "reason": "changed", "breakpoint": entry.told }));
        }
    }

    fn arm(&mut self, session: Option<&mut Session>) {
        let seen = session.as_deref();
        let mut armed = Vec::new();
        for entries in self.entries.chunk_by_mut(|a, b| a.group.is_same(&b.group)) {
            let statements = entries[0].group.statements(seen, self.conventions);
            let instructions = entries[0].group.instructions(seen, self.conventions);
            for entry in entries {
                let run = seen.map(|session| session.debugger().run());
                let placed =
                    entry.place(&statements, &instructions, run).and_then(|(trigger, told)| {
                        armed.extend(run.map(|run| entry.breakpoint(trigger, run)).transpose()?);
                        Ok(told)
                    });
                let is_verified = placed.is_ok();
                entry.told = placed.unwrap_or_else(|Refusal(cause)| entry.unverified(&cause));
                entry.told["id"] = entry.id.into();
                entry.told["verified"] = is_verified.into();
            }
        }
        if let Some(session) = session.filter(|session| !session.launch.no_debug) {
            let debugger = session.debugger_mut();
            let has =
                |filter: &str| self.filters.as_ref().map(|it| it.iter().any(|it| it == filter));
            debugger.set_breakpoints(armed);
            debugger.stop_at_reports(has(ERRORS) != Some(false), has(ENDS) == Some(true));
        }
    }
}

impl Entry {
    /// It stays where the client put it.
    fn unverified(&self, cause: &str) -> Value {
        let mut told = json!({ "message": cause });
        self.request.line.into_iter().for_each(|line| told["line"] = line.into());
        self.request.column.into_iter().for_each(|column| told["column"] = column.into());
        told
    }

    /// With what to tell the client about where it is.
    fn place(
        &self,
        statements: &[(Place, Extent)],
        instructions: &[(usize, BankedAddress)],
        run: Option<&Run>,
    ) -> Answer<(Trigger, Value)> {
        let Request { line, column, name, instruction_reference, offset, data_id, .. } =
            &self.request;
        Ok(match &self.group {
            Group::Source(_) if statements.is_empty() && instructions.is_empty() => {
                return Err("this file is no part of the program".into());
            }
            Group::Source(_) if self.is_in_newer_text => {
                return Err(
                    "the file has changed since the program started; restart to stop here".into()
                );
            }
            Group::Source(_) if statements.is_empty() => {
                let later = instructions.iter().map(|it| it.0).filter(|&it| Some(it) >= *line);
                let line = later.min().ok_or("no instruction is known on or after this line")?;
                let addresses = instructions.iter().filter(|it| it.0 == line).map(|it| it.1);
                (Trigger::Addresses(addresses.collect()), json!({ "line": line }))
            }
            Group::Source(_) => {
                let line = line.ok_or("it has no line")?;
                // A column is in the statement that ends after it, or else in the line's last.
                let on_line = statements.iter().filter(|(_, it)| it.line == line);
                let at_column = column.and_then(|column| {
                    let mut ending = statements.iter().filter(|(_, it)| it.line <= line);
                    ending.find(|(_, it)| (it.end_line, it.end_column) > (line, column))
                });
                let found = at_column.or(column.and(on_line.clone().next_back()));
                let found = found.or(statements.iter().find(|(_, it)| it.end_line >= line));
                let &(place, extent) =
                    found.ok_or("there is no statement on or after this line")?;
                let told =
                    if column.is_some() { json!(extent) } else { json!({ "line": extent.line }) };
                (Trigger::Statement(place), told)
            }
            Group::Lines => match name.as_deref().unwrap_or_default().trim() {
                name if name.starts_with(|it: char| it.is_alphabetic() || "_.$".contains(it))
                    || name.starts_with("0x") =>
                {
                    (Trigger::Addresses(vec![memory::named(name, run)?]), json!({}))
                }
                name => (Trigger::Statement(named_place(name, run)?), json!({})),
            },
            Group::Instructions => {
                let base = instruction_reference.as_deref().unwrap_or_default();
                let address = u16::try_from(memory::address(base, offset.unwrap_or(0))?);
                let address = address.or(Err("it is outside memory"))?;
                (
                    Trigger::Addresses(vec![address.into()]),
                    json!({ "instructionReference": memory::reference(address) }),
                )
            }
            Group::Data => {
                let id = data_id.as_deref().ok_or("it has no variable")?;
                let trigger = match memory::watched_by(id) {
                    Some((name, length)) => Trigger::Write(memory::named(name, run)?, length),
                    None => Trigger::Change(id.into()),
                };
                (trigger, json!({}))
            }
        })
    }

    fn breakpoint(&self, trigger: Trigger, run: &Run) -> Answer<Breakpoint> {
        let given = |text: &Option<String>| text.clone().filter(|it| !it.trim().is_empty());
        let Request { condition, hit_condition, log_message, .. } = &self.request;
        Ok(Breakpoint {
            id: self.id,
            trigger,
            condition: given(condition).map(|text| run.read(&text)).transpose()?,
            hit_rule: given(hit_condition).map(|text| text.parse()).transpose()?,
            message: given(log_message).map(|text| message(&text, run)).transpose()?,
        })
    }
}

/// `100`, `100:2` or `@loop`. A tape's lines cannot be known before it has loaded.
fn named_place(name: &str, run: Option<&Run>) -> Answer<Place> {
    let (line, statement) = name.split_once(':').unwrap_or((name, "1"));
    let listing = run.and_then(|run| run.driver.origin().listing.as_ref());
    let line = line.parse::<LineName>()?.number(listing)?;
    let statement = statement.parse().or(Err("a statement's number follows the colon"))?;
    let place = Place { line: Some(line), statement };
    match listing.is_none_or(|it| it.statements().any(|(known, _)| known == place)) {
        true => Ok(place),
        false => Err(format!("there is no statement {place}").into()),
    }
}

/// Each `{expression}` stands for its value.
fn message(mut text: &str, run: &Run) -> Answer<Vec<Part>> {
    let mut parts = Vec::new();
    while let Some((before, rest)) = text.split_once('{') {
        let expression;
        (expression, text) = rest.split_once('}').ok_or("a `{` is not closed")?;
        parts.extend([Part::Text(before.into()), Part::Value(run.read(expression)?)]);
    }
    parts.push(Part::Text(text.into()));
    Ok(parts)
}
