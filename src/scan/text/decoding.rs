//! The cheapest way to read a line's cells, counting both their looks and the grammar.

use std::sync::LazyLock;

use super::grammar::{Place, State};
use crate::basic::keyword;
use crate::machine::Model;
use crate::scan::letters::{CODES, Cell, Costs, FULL_BLOCK};
use crate::sorting::Sorting;

/// A character that costs more than this in a cell is not tried there, except in a keyword.
const DEAREST_CHARACTER: f32 = 16.0;
const MOST_CHARACTERS: usize = 10;
const DEAREST_KEYWORD: f32 = 26.0;
/// A beginning that costs this much more than the best is given up.
const HOPELESS: f32 = 22.0;
/// For each space that LIST would print beside a keyword, and that is not there.
const NO_SPACE: f32 = 2.5;

/// A keyword as it may be printed.
pub struct Spelling {
    pub token: u8,
    pub letters: Vec<u8>,
    cost: f32,
    /// LIST would put a space before it, if there were none.
    wants_space: bool,
}

pub static SPELLINGS: LazyLock<Vec<Spelling>> = LazyLock::new(|| {
    let mut spellings = Vec::new();
    for (token, spelling) in keyword::all(Model::Spectrum128) {
        let is_word = !keyword::is_comparison(token);
        let wants_space = is_word && !(keyword::RND..keyword::OR).contains(&token);
        let is_open = is_word && !keyword::is_value(token) && !spelling.ends_with('#');
        let mut forms = vec![(spelling.to_owned(), 0.0)];
        if spelling.contains(' ') {
            forms.push((spelling.replace(' ', ""), 1.0));
        }
        for (form, cost) in forms {
            let mut add = |before, after, cost, wants_space| {
                let letters = format!("{before}{form}{after}").into_bytes();
                spellings.push(Spelling { token, letters, cost, wants_space });
            };
            let ends: &[_] = if is_open { &[(" ", 0.0), ("", NO_SPACE)] } else { &[("", 0.0)] };
            for &(after, extra) in ends {
                add("", after, cost + extra, wants_space);
                if wants_space {
                    add(" ", after, cost + extra, false);
                }
            }
        }
    }
    spellings
});

/// What a cell is, in a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    LineNumber,
    Keyword,
    /// Outside any string or remark.
    Code,
    Text,
}

#[derive(Clone, Default)]
pub struct Reading {
    pub cost: f32,
    /// For each cell.
    pub codes: Vec<u8>,
    pub parts: Vec<Part>,
    pub number: u16,
    /// The statements, as they would be typed.
    pub bytes: Vec<u8>,
    pub ends_in_string: bool,
}

/// All that may begin at each cell of a line.
pub struct Lattice {
    /// The cheapest first.
    characters: Vec<Vec<(u8, f32)>>,
    keywords: Vec<Vec<(&'static Spelling, f32)>>,
}

/// The cheapest way to reach a state at some cell.
#[derive(Clone, Copy)]
struct Step {
    state: State,
    cost: f32,
    /// Its index among the steps of the cell where `piece` begins.
    from: usize,
    piece: Piece,
}

#[derive(Clone, Copy)]
enum Piece {
    Character(u8),
    Keyword(&'static Spelling),
}

impl Lattice {
    pub fn of(cells: &[Cell]) -> Self {
        let characters = |cell: &Cell| {
            let all = (b' '..CODES as u8).map(|code| (code, cell.cost(code)));
            let mut all: Vec<_> = all.collect();
            all.order_by(|a, b| a.1.total_cmp(&b.1));
            let most = all[0].1 + DEAREST_CHARACTER;
            all.into_iter().take(MOST_CHARACTERS).take_while(|it| it.1 < most).collect()
        };
        let keywords = |at: usize| {
            let follows_space = at > 0 && cells[at - 1].is_blank();
            let cost = |spelling: &'static Spelling| {
                let mut cost = spelling.cost;
                if spelling.wants_space && !follows_space {
                    cost += NO_SPACE;
                }
                for (cell, &letter) in
                    cells.get(at..at + spelling.letters.len())?.iter().zip(&spelling.letters)
                {
                    cost += cell.cost(letter);
                    if cost > DEAREST_KEYWORD {
                        return None;
                    }
                }
                Some((spelling, cost))
            };
            SPELLINGS.iter().filter_map(cost).collect()
        };
        Self {
            characters: cells.iter().map(characters).collect(),
            keywords: (0..cells.len()).map(keywords).collect(),
        }
    }

    pub fn likeliest(&self) -> Reading {
        self.read(&[]).unwrap_or_default()
    }

    /// Each piece that may follow `state` at a cell, with the next state and the cost.
    fn moves(&self, at: usize, state: State, mut visit: impl FnMut(Piece, State, f32)) {
        for &(code, looks) in &self.characters[at] {
            let (next, cost) = state.after_character(code);
            // One space may be a surprise, but the rest of a run are not.
            let is_padding = code == b' ' && at > 0 && self.characters[at - 1][0].0 == b' ';
            visit(
                Piece::Character(code),
                next,
                looks + if is_padding { cost.min(0.5) } else { cost },
            );
        }
        for &(spelling, looks) in &self.keywords[at] {
            if let Some((next, cost)) = state.after_keyword(spelling.token) {
                visit(Piece::Keyword(spelling), next, looks + cost);
            }
        }
    }

    /// For each cell, the cheapest way to each state there, by Viterbi's method.
    fn steps(&self, fixed: &[(usize, u8)]) -> Vec<Vec<Step>> {
        let length = self.characters.len();
        let mut wanted = vec![None; length];
        for &(at, code) in fixed {
            wanted[at] = Some(code);
        }
        let mut steps: Vec<Vec<Step>> = vec![Vec::new(); length + 1];
        steps[0].push(Step { state: State::START, cost: 0.0, from: 0, piece: Piece::Character(0) });
        for at in 0..length {
            let (so_far, ahead) = steps.split_at_mut(at + 1);
            let least = so_far[at].iter().map(|it| it.cost).fold(f32::MAX, f32::min);
            for (from, last) in
                so_far[at].iter().enumerate().filter(|it| it.1.cost < least + HOPELESS)
            {
                self.moves(at, last.state, |piece, state, cost| {
                    let letters = piece.letters();
                    if letters
                        .iter()
                        .zip(&wanted[at..])
                        .any(|(&code, it)| it.is_some_and(|it| it != code))
                    {
                        return;
                    }
                    let step = Step { state, cost: last.cost + cost, from, piece };
                    let there = &mut ahead[letters.len() - 1];
                    match there.iter_mut().find(|it| it.state == state) {
                        Some(other) if step.cost < other.cost => *other = step,
                        Some(_) => {}
                        None => there.push(step),
                    }
                });
            }
        }
        steps
    }

    /// For each cell and code, the cost of the cheapest reading that has the code there.
    pub fn costs_with(&self, fixed: &[(usize, u8)]) -> Vec<Costs> {
        let steps = self.steps(fixed);
        let length = self.characters.len();
        let mut costs = vec![[f32::MAX; CODES]; length];
        let mut to_end: Vec<Vec<_>> = steps.iter().map(|here| vec![f32::MAX; here.len()]).collect();
        to_end[length] = steps[length].iter().map(|it| it.state.at_end()).collect();
        for at in (0..length).rev() {
            for (index, step) in steps[at].iter().enumerate() {
                self.moves(at, step.state, |piece, next, cost| {
                    let letters = piece.letters();
                    let end = at + letters.len();
                    let is_barred = fixed.iter().any(|&(cell, code)| {
                        (at..end).contains(&cell) && letters[cell - at] != code
                    });
                    let Some(there) = steps[end].iter().position(|it| it.state == next) else {
                        return;
                    };
                    if is_barred {
                        return;
                    }
                    let rest = cost + to_end[end][there];
                    to_end[at][index] = to_end[at][index].min(rest);
                    for (cell, &code) in costs[at..].iter_mut().zip(letters) {
                        cell[usize::from(code)] = cell[usize::from(code)].min(step.cost + rest);
                    }
                });
            }
        }
        costs
    }

    /// The cheapest reading that has each of these codes in its cell.
    pub fn read(&self, fixed: &[(usize, u8)]) -> Option<Reading> {
        let steps = self.steps(fixed);
        let length = self.characters.len();
        let total = |step: &Step| step.cost + step.state.at_end();
        let last = steps[length].iter().min_by(|a, b| total(a).total_cmp(&total(b)))?;
        let mut path = vec![last];
        let mut at = length;
        while at > 0 {
            let step = path[path.len() - 1];
            at -= step.piece.letters().len();
            path.push(&steps[at][step.from]);
        }
        path.reverse();
        Some(Reading { cost: total(last), ..Reading::of(&path) })
    }
}

impl Piece {
    fn letters(&self) -> &[u8] {
        match self {
            Self::Character(code) => std::slice::from_ref(code),
            Self::Keyword(spelling) => &spelling.letters,
        }
    }
}

impl Reading {
    fn of(path: &[&Step]) -> Self {
        let mut reading = Self::default();
        for pair in path.windows(2) {
            let [before, step] = [pair[0], pair[1]];
            let part = match (step.piece, before.state.place) {
                (Piece::Keyword(spelling), _) => {
                    reading.bytes.push(spelling.token);
                    Part::Keyword
                }
                (Piece::Character(code), Place::Margin | Place::LineNumber(_)) => {
                    if code.is_ascii_digit() {
                        reading.number = reading
                            .number
                            .saturating_mul(10)
                            .saturating_add(u16::from(code - b'0'));
                    }
                    Part::LineNumber
                }
                (Piece::Character(code), place) => {
                    if !matches!(code, b' ' | FULL_BLOCK) || place.is_text() {
                        reading.bytes.push(code);
                    }
                    if place.is_text() && step.state.place.is_text() {
                        Part::Text
                    } else {
                        Part::Code
                    }
                }
            };
            reading.codes.extend(step.piece.letters());
            reading.parts.resize(reading.codes.len(), part);
            reading.ends_in_string = matches!(step.state.place, Place::Quoted(_));
        }
        reading
    }
}

/// For each cell, what the rest of the line has against each code, whatever the cell looks like.
pub fn contexts(cells: &[Cell]) -> Vec<Costs> {
    /// For a code that is too unlike the cell to have been tried.
    const UNTRIED: f32 = 8.0;
    let context = |(cell, totals): (&Cell, Costs)| {
        let costs: Costs = std::array::from_fn(|code| totals[code] - cell.costs[code]);
        let least = costs.into_iter().fold(f32::MAX, f32::min);
        costs.map(|cost| (cost - least).min(UNTRIED))
    };
    cells.iter().zip(Lattice::of(cells).costs_with(&[])).map(context).collect()
}
