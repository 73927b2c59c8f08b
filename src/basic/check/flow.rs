//! Which lines can follow which. A jump that is computed may lead anywhere.

use std::collections::BTreeSet;

use super::Checker;
use crate::basic::keyword::{CONTINUE, FOR, GO_SUB, GO_TO, IF, RETURN, RUN, SAVE, STOP};
use crate::basic::syntax::Target;
use crate::diagnostic::Code;

impl Checker<'_> {
    /// Lines are known here by their indices.
    pub fn flow(&mut self) {
        let listing = self.listing;
        let count = listing.lines.len();
        // A step is a jump, or running off a line's end. A call is a GO SUB, or loading what is saved.
        let mut steps_back = vec![Vec::new(); count + 1];
        let mut steps_and_calls = vec![Vec::new(); count + 1];
        let mut starts = vec![0, listing.destination(listing.program.autostart.unwrap_or(0))];
        let mut subroutines = BTreeSet::new();
        let mut returns = Vec::new();
        let mut computed = Vec::new();
        for (index, line) in listing.lines.iter().enumerate() {
            let mut steps = Vec::new();
            let mut may_skip = false;
            let mut goes_on = true;
            for statement in line.statements.iter() {
                let command = statement.command.unwrap_or(0);
                match (command, statement.target(&line.text)) {
                    (GO_TO | RUN | GO_SUB, Some(Target::Computed(_))) => computed.push(index),
                    (GO_TO | RUN, Some(Target::Line(to, _))) => steps.push(listing.destination(to)),
                    (GO_SUB | SAVE, Some(Target::Line(to, _))) => {
                        steps_and_calls[index].push(listing.destination(to));
                        subroutines.extend((command == GO_SUB).then(|| listing.destination(to)));
                    }
                    (RETURN, _) => returns.push(index),
                    _ => {}
                }
                // A line that saves the program is run by hand.
                starts.extend((command == SAVE).then_some(index));
                may_skip |= goes_on && matches!(command, IF | FOR);
                // CONTINUE goes on after a STOP, so that does not end the flow.
                goes_on &= !matches!(command, GO_TO | RUN | RETURN | CONTINUE);
            }
            steps.extend((goes_on || may_skip).then_some(index + 1));
            steps.iter().for_each(|&next| steps_back[next].push(index));
            steps_and_calls[index].extend(steps);
        }

        let may_return = reached([returns, computed.clone()].concat(), &steps_back);
        for &entry in subroutines.range(..count).filter(|&&entry| !may_return[entry]) {
            let line = &listing.lines[entry];
            let message = format!("the subroutine at line {} never comes to a RETURN", line.number);
            self.report(Code::NoReturn, line.number_span(self.source), message);
        }
        let is_reached = reached(starts, &steps_and_calls);
        if !computed.iter().any(|&index| is_reached[index]) {
            self.unreachable_lines(is_reached);
        }
    }

    /// One finding for each run of them.
    fn unreachable_lines(&mut self, is_reached: Vec<bool>) {
        let mut lines: Vec<_> = self.listing.lines.iter().zip(is_reached).collect();
        // A lone STOP or RETURN is often put after a block, in case anything should get that far.
        lines.retain(|(it, _)| {
            it.is_executable() && !matches!(it.text.trim_ascii(), [STOP | RETURN])
        });
        for run in lines.chunk_by(|a, b| a.1 == b.1).filter(|run| !run[0].1) {
            let [first, last] = [0, run.len() - 1].map(|it| run[it].0.number);
            let message = match run.len() {
                1 => format!("nothing leads to line {last}"),
                _ => format!("nothing leads to lines {first} to {last}"),
            };
            self.report(Code::Unreachable, run[0].0.number_span(self.source), message);
        }
    }
}

fn reached(mut waiting: Vec<usize>, next: &[Vec<usize>]) -> Vec<bool> {
    let mut reached = vec![false; next.len()];
    while let Some(index) = waiting.pop() {
        if !std::mem::replace(&mut reached[index], true) {
            waiting.extend(&next[index]);
        }
    }
    reached
}
