//! Setting programs apart, where the line numbers begin again.

use super::choosing::Chosen;
use super::trouble::Trouble;

pub fn split_programs(lines: Vec<Chosen>) -> Vec<Vec<Chosen>> {
    let numbers: Vec<_> = lines.iter().map(|it| it.reading.number).collect();
    let mut programs: Vec<Vec<Chosen>> = Vec::new();
    let mut current = 0;
    for (at, mut line) in lines.into_iter().enumerate() {
        let number = numbers[at];
        if let Some(seen) =
            programs.get_mut(current).and_then(|it| it.iter_mut().rfind(|it| is_same(it, &line)))
        {
            if line.reading.codes.len() > seen.reading.codes.len() {
                *seen = line;
            }
            continue;
        }
        let last_of = |program: &Vec<Chosen>| program.last().map_or(0, |it| it.reading.number);
        let last = programs.get(current).map(last_of);
        let rises = last.is_some_and(|last| last < number);
        // One number that is out of place is a misprint or a misreading, and not another program.
        let is_stray = last.is_some_and(|last| numbers.get(at + 1).is_none_or(|&next| next > last));
        let follows_stray = at > 1 && numbers[at - 2] < number;
        if line.printed.follows_break {
            // Programs may lie side by side, or one above the other across the same columns.
            let earlier = programs.iter().enumerate().filter(|(_, it)| last_of(it) < number);
            let nearest = earlier.max_by_key(|(index, it)| (last_of(it), *index));
            current = nearest.map_or(programs.len(), |it| it.0);
        } else if !rises && (is_stray || follows_stray) {
            line.printed.troubles.push((0, Trouble::OutOfOrder));
            if follows_stray && let Some(before) = programs[current].last_mut() {
                before.printed.troubles.push((0, Trouble::OutOfOrder));
            }
        } else if !rises {
            current = programs.len();
        }
        if current == programs.len() {
            programs.push(Vec::new());
        }
        programs[current].push(line);
    }
    for Chosen { printed, .. } in programs.iter_mut().filter_map(|it| it.last_mut()) {
        printed.troubles.extend(printed.fills_row.then_some((0, Trouble::CutShort)));
    }
    programs
}

/// Whether two pictures overlap, and both have this line or as much as fits of it.
fn is_same(earlier: &Chosen, later: &Chosen) -> bool {
    let [ours, theirs] = [earlier, later].map(|it| it.reading.codes.trim_ascii());
    earlier.reading.number == later.reading.number
        && earlier.printed.cells[0].picture != later.printed.cells[0].picture
        && theirs.starts_with(ours)
}
