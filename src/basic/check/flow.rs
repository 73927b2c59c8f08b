//! Which lines can follow which. A jump that is computed may lead anywhere.

use crate::basic::keyword::{CONTINUE, FOR, GO_SUB, GO_TO, IF, RETURN, RUN, SAVE, STOP};
use crate::basic::source_map::SourceLine;
use crate::basic::syntax::Target;
use crate::basic::{Diagnostic, Source};
use crate::diagnostic::Code;

/// Lines are known by their indices.
#[derive(Default)]
struct Exits {
    /// By a jump, or by running off its end.
    next: Vec<usize>,
    /// By GO SUB, or by loading what it saves.
    calls: Vec<usize>,
    subroutines: Vec<usize>,
    returns: bool,
    is_computed: bool,
}

pub struct Flow<'a> {
    lines: &'a [SourceLine],
    exits: Vec<Exits>,
    start: usize,
}

impl<'a> Flow<'a> {
    pub fn of(lines: &'a [SourceLine], autostart: Option<u16>) -> Self {
        let index_of = |number: u16| lines.partition_point(|line| line.number < number);
        let exits = lines.iter().enumerate().map(|(index, line)| {
            let mut exits = Exits::default();
            let mut may_skip = false;
            let mut goes_on = true;
            for statement in &line.statements {
                let command = statement.command.unwrap_or(0);
                match (command, statement.target(&line.text)) {
                    (GO_TO | RUN | GO_SUB, Some(Target::Computed(_))) => exits.is_computed = true,
                    (GO_TO | RUN, Some(Target::Line(to, _))) => exits.next.push(index_of(to)),
                    (GO_SUB, Some(Target::Line(to, _))) => exits.subroutines.push(index_of(to)),
                    (SAVE, Some(Target::Line(to, _))) => exits.calls.push(index_of(to)),
                    _ => {}
                }
                exits.returns |= command == RETURN;
                may_skip |= goes_on && matches!(command, IF | FOR);
                // CONTINUE goes on after a STOP, so that does not end the flow.
                goes_on &= !matches!(command, GO_TO | RUN | RETURN | CONTINUE);
            }
            exits.next.extend((goes_on || may_skip).then_some(index + 1));
            exits.calls.extend(&exits.subroutines);
            exits
        });
        Self { lines, exits: exits.collect(), start: index_of(autostart.unwrap_or(0)) }
    }

    fn reached(&self, mut waiting: Vec<usize>, next: impl Fn(usize) -> Vec<usize>) -> Vec<bool> {
        let mut reached = vec![false; self.lines.len()];
        while let Some(index) = waiting.pop() {
            if reached.get_mut(index).is_some_and(|it| !std::mem::replace(it, true)) {
                waiting.extend(next(index));
            }
        }
        reached
    }

    /// One search, backwards from every RETURN, serves for all the subroutines.
    pub fn subroutines_without_return(&self, source: &Source) -> Vec<Diagnostic> {
        let mut before = vec![Vec::new(); self.lines.len() + 1];
        for (line, exits) in self.exits.iter().enumerate() {
            exits.next.iter().for_each(|&next| before[next].push(line));
        }
        let ends = (0..self.lines.len())
            .filter(|&it| self.exits[it].returns || self.exits[it].is_computed);
        let may_return = self.reached(ends.collect(), |line| before[line].clone());
        let entries: std::collections::BTreeSet<_> =
            self.exits.iter().flat_map(|it| &it.subroutines).collect();
        let endless = entries.into_iter().filter(|&&it| may_return.get(it) == Some(&false));
        let endless = endless.map(|&entry| &self.lines[entry]);
        let advice = endless.map(|line| {
            let message = format!("the subroutine at line {} never comes to a RETURN", line.number);
            Diagnostic::advice(Code::NoReturn, message).at(line.number_span(source))
        });
        advice.collect()
    }

    /// One finding for each run of them. A line that saves the program is run by hand.
    pub fn unreachable_lines(&self, source: &Source) -> Vec<Diagnostic> {
        let saves = |&index: &usize| self.lines[index].commands().any(|it| it == SAVE);
        let starts: Vec<_> = (0..self.lines.len()).filter(saves).chain([0, self.start]).collect();
        let reached = self
            .reached(starts, |line| [&self.exits[line].next[..], &self.exits[line].calls].concat());
        if self
            .exits
            .iter()
            .zip(&reached)
            .any(|(exits, &is_reached)| is_reached && exits.is_computed)
        {
            return Vec::new();
        }
        let lines: Vec<_> = self
            .lines
            .iter()
            .zip(reached)
            .filter(|(line, _)| line.is_executable() && !is_guard(line))
            .collect();
        let runs = lines.chunk_by(|a, b| a.1 == b.1).filter(|run| !run[0].1);
        let advice = runs.map(|run| {
            let first = run[0].0;
            let last = run[run.len() - 1].0.number;
            let which = if run.len() == 1 {
                format!("line {last}")
            } else {
                format!("lines {} to {last}", first.number)
            };
            Diagnostic::advice(Code::Unreachable, format!("nothing leads to {which}"))
                .at(first.number_span(source))
        });
        advice.collect()
    }
}

/// A lone STOP or RETURN is often put after a block, in case anything should get that far.
fn is_guard(line: &SourceLine) -> bool {
    matches!(line.text.trim_ascii(), [STOP | RETURN])
}
