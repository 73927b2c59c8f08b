//! The tables that `--profile` prints.

use std::collections::BTreeMap;
use std::fmt::Write;

use crate::basic::Listing;
use crate::driver::{CodeProfile, Cost, Driver, Profile, RoutineCost};
use crate::setup::Setup;
use crate::sorting::Sorting;

const WIDEST_SOURCE: usize = 46;

pub fn tables(profile: &Profile, driver: &Driver) -> String {
    let own = driver.origin().listing.as_ref();
    let setup = Setup { model: Some(driver.model()), ..Setup::default() };
    let in_memory = driver.program().map(|it| Listing::of_program("", it, &setup, true));
    let source = |number: u16| {
        let listing = own.or(in_memory.as_ref())?;
        let (row, text) = listing.row_of(number)?;
        let text: String = text.chars().take(WIDEST_SOURCE).collect();
        Some(match listing.label_of(number) {
            _ if own.is_none() => text,
            Some(label) if !text.starts_with('@') => format!("{row}: @{label}: {text}"),
            _ => format!("{row}: {text}"),
        })
    };
    let total = profile.lines.values().map(|cost| cost.work).sum::<u64>().max(1) as f64;
    let seconds = |t_states: u64| t_states as f64 / f64::from(driver.model().timing().hertz);
    let table = |costs: &BTreeMap<u16, Cost>| {
        let mut costs: Vec<_> = costs.iter().collect();
        costs.order_by_key(|(_, cost)| std::cmp::Reverse(cost.work));
        let mut table = String::from(" line   seconds  share   waiting     count\n");
        for (&number, &Cost { count, work, waiting }) in costs {
            let share = 100.0 * work as f64 / total;
            let source = source(number).unwrap_or_default();
            let [work, waiting] = [work, waiting].map(seconds);
            let _ = writeln!(
                table,
                "{number:5} {work:9.3} {share:5.1}% {waiting:9.3} {count:9}  {source}"
            );
        }
        table
    };
    let has_only_code = profile.lines.is_empty() && !profile.code.routines.is_empty();
    let mut text = if has_only_code { String::new() } else { table(&profile.lines) };
    let subroutines = profile.subroutines();
    if !subroutines.is_empty() {
        text += &format!("\nsubroutines, each with all that it calls:\n{}", table(&subroutines));
    }
    if !profile.code.routines.is_empty() {
        text += &format!("\nmachine code, in T-states:\n{}", routines(&profile.code, driver));
    }
    text
}

fn routines(profile: &CodeProfile, driver: &Driver) -> String {
    let mut costs: Vec<_> = profile.routines.iter().collect();
    costs.order_by_key(|(_, cost)| std::cmp::Reverse(cost.own.plain + cost.own.contention));
    let mut table = String::from("         own   contention   with calls     count\n");
    for (&entry, RoutineCost { calls, own, total }) in costs {
        let name = driver.name_and_line(entry);
        let _ =
            writeln!(table, "{:12} {:12} {total:12} {calls:9}  {name}", own.plain, own.contention);
    }
    table
}
