//! Breakpoints, and whether one stops a run where it stands.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::run::{Moment, Point, Run};
use super::{Formula, Output, Reason};
use crate::basic::{Constant, NoValue, Place, Value, Variables};
use crate::driver::{Fault, MemoryWrite};
use crate::error::{Error, Result};
use crate::formats::symbols::BankedAddress;
use crate::timeline::State;

pub struct Breakpoint {
    pub id: u64,
    pub trigger: Trigger,
    pub condition: Option<Formula>,
    pub hit_rule: Option<HitRule>,
    /// With a message, it logs that and does not stop.
    pub message: Option<Vec<Part>>,
}

#[derive(Clone, PartialEq)]
pub enum Trigger {
    Statement(Place),
    /// A line of source may have been assembled more than once.
    Addresses(Vec<BankedAddress>),
    /// To so many bytes, of which there is at least one.
    Write(BankedAddress, u16),
    /// Of a variable, or of an element such as `b(2,1)`.
    Change(String),
}

pub enum Part {
    Text(String),
    Value(Formula),
}

/// Which hits stop the run. A hit is a pass with the condition true, and they count from 1.
#[derive(Clone, Copy)]
pub struct HitRule {
    holds: fn(u64, u64) -> bool,
    count: u64,
}

impl FromStr for HitRule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let forms = || Error::input("a hit count is a number such as 5, or >5, >=5, <5, <=5 or %5");
        let (relation, digits) = text.split_at(text.find(char::is_numeric).ok_or_else(forms)?);
        let holds: fn(u64, u64) -> bool = match relation.trim() {
            "" | "=" | "==" => |hit, count| hit == count,
            ">" => |hit, count| hit > count,
            ">=" => |hit, count| hit >= count,
            "<" => |hit, count| hit < count,
            "<=" => |hit, count| hit <= count,
            "%" => u64::is_multiple_of,
            _ => return Err(forms()),
        };
        Ok(Self { holds, count: digits.trim().parse().map_err(|_| forms())? })
    }
}

/// When a breakpoint was hit, so that going back takes hits away again.
#[derive(Default)]
struct Hits {
    moments: VecDeque<Moment>,
    /// Those from before the oldest checkpoint.
    earlier: u64,
}

#[derive(Default)]
pub struct Armed {
    breakpoints: Vec<Breakpoint>,
    pub addresses: BTreeSet<u16>,
    pub watched: Vec<RangeInclusive<u16>>,
    pub stops_at_errors: bool,
    pub stops_at_ends: bool,
    hits: HashMap<u64, Hits>,
    /// Those whose conditions have read a variable that is not set.
    excused: BTreeSet<u64>,
}

enum Verdict {
    Holds,
    Fails,
    /// A variable is not set yet, which is usual early in a run.
    Unset,
    Faulty(String),
}

impl Breakpoint {
    /// If it is triggered here, perhaps with what has changed since `before`.
    fn trigger(&self, run: &Run, before: Option<&Variables>) -> Option<Option<String>> {
        match &self.trigger {
            &Trigger::Statement(place) => {
                (run.point == Point::Statement && run.driver.place() == place).then_some(None)
            }
            Trigger::Addresses(all) => (run.point == Point::Instruction
                && all.iter().any(|it| it.is_next_to_run(run.driver.machine())))
            .then_some(None),
            &Trigger::Write(start, length) => {
                let MemoryWrite { place, value, instruction } = run.written?;
                let offset = place.address.wrapping_sub(start.address);
                let driver = &run.driver;
                (offset < length && start.plus(offset).includes(place)).then(|| {
                    Some(format!(
                        "{} wrote {value} to {}",
                        driver.name_and_line(instruction),
                        driver.name_of(place)
                    ))
                })
            }
            Trigger::Change(name) if run.point.ends_statement() => {
                run.driver.variables().change_since(before?, name).map(Some)
            }
            Trigger::Change(_) => None,
        }
    }

    fn verdict(&self, run: &Run) -> Verdict {
        let Some(condition) = &self.condition else { return Verdict::Holds };
        match run.evaluate(condition).map(Constant::value) {
            Ok(Value::Number(0.0)) => Verdict::Fails,
            Ok(Value::Number(_)) => Verdict::Holds,
            Ok(Value::Text(_)) => Verdict::Faulty("it is a string".into()),
            Err(NoValue::Report(report)) if report.code() == '2' => Verdict::Unset,
            Err(cause) => Verdict::Faulty(cause.to_string()),
        }
    }

    fn stop_for_fault(&self, cause: &str) -> Reason {
        let detail = Some(format!("the breakpoint's condition cannot be worked out: {cause}"));
        Reason::Breakpoint { id: self.id, detail }
    }
}

fn log_line(parts: &[Part], run: &Run) -> String {
    let shown = |part: &Part| match part {
        Part::Text(text) => text.clone(),
        Part::Value(expression) => match run.evaluate(expression).map(Constant::value) {
            Ok(Value::Text(text)) => text,
            Ok(number) => number.to_string(),
            Err(cause) => format!("<{cause}>"),
        },
    };
    parts.iter().map(shown).collect()
}

impl Armed {
    /// One whose id stays keeps its hits.
    pub fn replace(&mut self, breakpoints: Vec<Breakpoint>) {
        self.hits.retain(|id, _| breakpoints.iter().any(|it| it.id == *id));
        self.addresses.clear();
        self.watched.clear();
        for breakpoint in &breakpoints {
            match &breakpoint.trigger {
                Trigger::Addresses(all) => self.addresses.extend(all.iter().map(|it| it.address)),
                Trigger::Write(start, length) => {
                    self.watched.push(start.address..=start.address.saturating_add(length - 1))
                }
                Trigger::Statement(_) | Trigger::Change(_) => {}
            }
        }
        self.breakpoints = breakpoints;
    }

    pub fn is_write(&self, reason: &Reason) -> bool {
        let mut writes =
            self.breakpoints.iter().filter(|it| matches!(it.trigger, Trigger::Write(..)));
        writes.any(|it| matches!(reason, Reason::Breakpoint { id, .. } if *id == it.id))
    }

    pub fn watches_variables(&self) -> bool {
        self.breakpoints.iter().any(|it| matches!(it.trigger, Trigger::Change(_)))
    }

    pub fn forget_hits_after(&mut self, moment: Moment) {
        self.hits.values_mut().for_each(|hits| hits.moments.retain(|&it| it <= moment));
    }

    /// Going forward. It counts hits and logs messages. `before` is as at the last statement.
    pub fn check(
        &mut self,
        run: &Run,
        before: Option<&Variables>,
        oldest: Moment,
        output: &mut Vec<Output>,
    ) -> Option<Reason> {
        let mut stop = self.report(run);
        for breakpoint in &self.breakpoints {
            let Some(detail) = breakpoint.trigger(run, before) else { continue };
            match breakpoint.verdict(run) {
                Verdict::Holds => {}
                Verdict::Unset if self.excused.insert(breakpoint.id) => {
                    let note = "A breakpoint's condition reads a variable that is not set, \
                        and counts as false until it is.";
                    output.push(Output::Line(note.into()));
                    continue;
                }
                Verdict::Fails | Verdict::Unset => continue,
                Verdict::Faulty(cause) => {
                    stop.get_or_insert(breakpoint.stop_for_fault(&cause));
                    continue;
                }
            }
            let is_due = breakpoint.hit_rule.is_none_or(|HitRule { holds, count }| {
                let Hits { moments, earlier } = self.hits.entry(breakpoint.id).or_default();
                *earlier +=
                    moments.drain(..moments.partition_point(|&it| it < oldest)).len() as u64;
                moments.push_back(run.moment());
                holds(*earlier + moments.len() as u64, count)
            });
            match &breakpoint.message {
                _ if !is_due => {}
                Some(parts) => output.push(Output::Line(log_line(parts, run))),
                None => _ = stop.get_or_insert(Reason::Breakpoint { id: breakpoint.id, detail }),
            }
        }
        stop
    }

    /// In a search of the past, which counts and logs nothing. Without `before` it looks at places,
    /// and with it at changes.
    pub fn would_stop(&self, run: &Run, before: Option<&Variables>) -> Option<Reason> {
        let is_wanted = |it: &&Breakpoint| {
            it.message.is_none() && matches!(it.trigger, Trigger::Change(_)) == before.is_some()
        };
        let hit = self.breakpoints.iter().filter(is_wanted).find_map(|breakpoint| {
            let detail = breakpoint.trigger(run, before)?;
            // A visit from before the breakpoint was set has no number.
            let is_due = breakpoint.hit_rule.is_none_or(|HitRule { holds, count }| {
                self.hits.get(&breakpoint.id).is_some_and(|Hits { moments, earlier }| {
                    let index = moments.binary_search(&run.moment());
                    index.is_ok_and(|index| holds(earlier + index as u64 + 1, count))
                })
            });
            match is_due.then(|| breakpoint.verdict(run))? {
                Verdict::Holds => Some(Reason::Breakpoint { id: breakpoint.id, detail }),
                Verdict::Fails | Verdict::Unset => None,
                Verdict::Faulty(cause) => Some(breakpoint.stop_for_fault(&cause)),
            }
        });
        if before.is_some() { hit } else { self.report(run).or(hit) }
    }

    /// BREAK is the player's own doing, and so no fault to stop for.
    fn report(&self, run: &Run) -> Option<Reason> {
        let is_break = |it: &Fault| matches!(it, Fault::Report(report) if report.is_break());
        let fault = run.driver.new_fault().filter(|it| self.stops_at_errors && !is_break(it));
        let has_ended = self.stops_at_ends && run.end().is_some();
        fault.map(Reason::Fault).or(has_ended.then_some(Reason::End))
    }
}
