//! The UDGs that a program makes for itself. Running it is the one way that suits every loop and
//! every layout of DATA.

use super::choosing::Chosen;
use super::decoding::Part;
use super::trouble::Trouble;
use crate::basic::charset::{self, ENTER, FIRST_UDG, UDG_COUNT};
use crate::basic::keyword::{DATA, FOR, GO_TO, LET, POKE, READ, REM, RESTORE, USR};
use crate::basic::{Program, console, statements, sysvar};
use crate::machine::{Hooks, Machine, Model};

/// Defining all 21 takes about three seconds.
const FRAMES_TO_DEFINE: usize = 300;
const FRAMES_OF_A_RUN: usize = 1500;
const MOST_PLACES_TRIED: usize = 8;

/// Each with its code.
pub fn defined_udgs(lines: &[Chosen]) -> Vec<(u8, [u8; 8])> {
    let lines: Vec<_> =
        lines.iter().filter_map(|it| Some((it.reading.number, it.stored.as_ref()?))).collect();
    let mut program = Program::default();
    for (number, bytes) in &lines {
        program.push_line(*number, bytes);
    }
    let Some(booted) = console::booted(Model::Spectrum48) else { return Vec::new() };
    if program.commands().all(|it| it != POKE) || console::check_room(booted, &program).is_err() {
        return Vec::new();
    }
    let mut installed = booted.clone();
    console::install(&mut installed, &program);
    let changed = |machine: &Machine| -> Vec<_> {
        udgs(machine)
            .zip(udgs(booted))
            .filter(|(now, before)| now != before)
            .map(|it| it.0)
            .collect()
    };
    let mut machine = installed.clone();
    go_to(&mut machine, 0, FRAMES_OF_A_RUN);
    if !changed(&machine).is_empty() {
        return changed(&machine);
    }

    // It may have waited for a particular key, so go straight to where the graphics are made.
    let prepares = |bytes: &[u8]| {
        statements(bytes)
            .iter()
            .all(|it| matches!(it.command, Some(RESTORE | FOR | READ | LET | DATA | REM)))
    };
    let pokes = (0..lines.len()).filter(|&at| lines[at].1.contains(&POKE));
    let mentions_usr =
        |at: usize| lines[at.saturating_sub(2)..=at].iter().any(|it| it.1.contains(&USR));
    let mut found = Vec::new();
    for at in pokes.filter(|&at| mentions_usr(at)).take(MOST_PLACES_TRIED) {
        let first = (0..at).rev().take_while(|&it| prepares(lines[it].1)).last().unwrap_or(at);
        let mut machine = installed.clone();
        go_to(&mut machine, lines[first].0, FRAMES_TO_DEFINE);
        for udg in changed(&machine) {
            // A later place may have read an earlier one's DATA again.
            if found.iter().all(|it: &(u8, [u8; 8])| it.0 != udg.0 && it.1 != udg.1) {
                found.push(udg);
            }
        }
    }
    found
}

fn udgs(machine: &Machine) -> impl Iterator<Item = (u8, [u8; 8])> {
    (0..UDG_COUNT).map(|index| {
        let start = machine.peek_word(sysvar::UDG).wrapping_add(8 * u16::from(index));
        (FIRST_UDG + index, std::array::from_fn(|row| machine.peek(start.wrapping_add(row as u16))))
    })
}

/// Answers any PAUSE or INPUT on the way, and stops when the program does.
fn go_to(machine: &mut Machine, line: u16, frames: usize) {
    console::set_edit_line(machine, &[&[GO_TO], line.to_string().as_bytes()].concat());
    for frame in 0..frames {
        if frame % 5 == 0 {
            if frame > 0 && !console::is_running(machine) {
                break;
            }
            console::offer_key(machine, if frame % 10 == 0 { ENTER } else { b'1' });
        }
        machine.run(Hooks::NONE);
    }
}

/// An underlined letter that the program never defines may be something else. And a program that
/// was listed before it was run shows its UDGs as plain capitals.
pub fn doubt_udgs(lines: &mut [Chosen], defined: &[(u8, [u8; 8])]) {
    let is_defined = |code: u8| defined.iter().any(|it| it.0 == code);
    let shows_udgs = lines.iter().flat_map(|it| &it.reading.codes).any(|&code| code >= FIRST_UDG);
    let as_udg = |code: u8| {
        charset::udg(code.into()).filter(|&it| code.is_ascii_uppercase() && is_defined(it))
    };
    for Chosen { printed, reading, .. } in lines {
        let codes = &reading.codes;
        let undefined = codes.iter().position(|&code| code >= FIRST_UDG && !is_defined(code));
        printed.troubles.extend(undefined.map(|at| (at, Trouble::UndefinedUdg)));

        let mut at = 0;
        for run in reading.parts.chunk_by(|a, b| a == b) {
            let (before, text) = (&codes[..at], &codes[at..at + run.len()]);
            let other: Option<Vec<_>> =
                text.iter().map(|&it| if it == b' ' { Some(it) } else { as_udg(it) }).collect();
            let is_a_name = [&b"USR \""[..], b"=\"", b">\""].iter().any(|it| before.ends_with(it))
                && text.len() == 1;
            if let Some(other) = other.filter(|it| it != text)
                && run[0] == Part::Text
                && before.ends_with(b"\"")
                && !(shows_udgs || is_a_name)
            {
                printed.troubles.push((at, Trouble::Other(other)));
            }
            at += run.len();
        }
    }
}
