//! What the rest of a listing has against a reading of one line.

use std::collections::{BTreeMap, HashSet};

use super::decoding::{Part, Reading};
use crate::basic::{Role, Symbol};

const JUMP_TO_NO_LINE: f32 = 3.0;

#[derive(Default)]
pub struct Known {
    /// How often each is named, and how often it is set.
    names: BTreeMap<Symbol, [i32; 2]>,
    numbers: HashSet<u16>,
    /// How many letters of names are small, and how many are capitals.
    cases: [f32; 2],
    /// The cost of a name that no other line has, and again if none sets it.
    pub strange_name: f32,
    /// The lines on either side, each with the cost of being out of order with it.
    pub neighbours: [Option<(u16, f32)>; 2],
}

impl Known {
    pub fn survey(&mut self, readings: &[Reading]) {
        self.numbers = readings.iter().map(|it| it.number).collect();
        self.cases = [0, 1].map(|case| readings.iter().map(|it| cases(it)[case]).sum());
    }

    /// Adds a line's symbols, or with -1 takes them out again.
    pub fn count(&mut self, symbols: Vec<(Symbol, Role)>, change: i32) {
        for (symbol, role) in symbols {
            let [named, set] = self.names.entry(symbol).or_default();
            *named += change;
            *set += if role == Role::Definition { change } else { 0 };
        }
    }

    pub fn cost(&self, reading: &Reading, symbols: &[(Symbol, Role)]) -> f32 {
        let [small, capital] = self.cases;
        let rarity = |ours: f32, theirs: f32| ((theirs + 2.0) / (ours + 2.0)).ln().clamp(0.0, 3.5);
        let [smalls, capitals] = cases(reading);
        let case_cost = smalls * rarity(small, capital) + capitals * rarity(capital, small);
        self.number_cost(reading.number) + self.symbols_cost(symbols) + case_cost
    }

    fn symbols_cost(&self, symbols: &[(Symbol, Role)]) -> f32 {
        let mut own = Self::default();
        own.count(symbols.into(), 1);
        let cost = |(symbol, &[named_here, set_here]): (&Symbol, &[i32; 2])| match symbol {
            Symbol::Line(number) if self.numbers.contains(number) => 0.0,
            Symbol::Line(_) => JUMP_TO_NO_LINE,
            _ => {
                let [named, set] = self.names.get(symbol).copied().unwrap_or_default();
                self.strange_name
                    * (f32::from(named + named_here == 1) + f32::from(set + set_here == 0))
            }
        };
        own.names.iter().map(cost).sum()
    }

    /// Numbers rise, by small steps, and are mostly round.
    fn number_cost(&self, number: u16) -> f32 {
        let mut cost = match number % 10 {
            0 => 0.0,
            5 => 1.5,
            _ => 2.5,
        };
        for (neighbour, sign) in self.neighbours.into_iter().zip([1.0, -1.0]) {
            let Some((other, out_of_order)) = neighbour else { continue };
            let rise = sign * (f32::from(number) - f32::from(other));
            cost +=
                if rise > 0.0 { (0.7 * (rise / 10.0).ln()).clamp(0.0, 3.0) } else { out_of_order };
        }
        cost
    }
}

/// Most authors keep their names to one case.
fn cases(reading: &Reading) -> [f32; 2] {
    let in_code = reading.codes.iter().zip(&reading.parts).filter(|it| *it.1 == Part::Code);
    [u8::is_ascii_lowercase, u8::is_ascii_uppercase]
        .map(|is_case| in_code.clone().filter(|it| is_case(it.0)).count() as f32)
}
