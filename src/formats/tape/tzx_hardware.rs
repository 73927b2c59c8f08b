//! TZX's hardware block. Each entry is a kind of hardware, which one, and how the tape does on it.

use super::TapeFile;
use crate::machine::{AddedAy, Model};

const COMPUTER: u8 = 0;
const SOUND_DEVICE: u8 = 3;
/// The tape uses the hardware's own features. Any other number but `FAILS` says only that it runs.
const USES: u8 = 1;
const FAILS: u8 = 3;

/// By their numbers, each with the models that it stands for.
const COMPUTERS: [(&str, &[Model]); 15] = [
    ("16K", &[Model::Spectrum16]),
    ("48K", &[Model::Spectrum48]),
    ("48K issue 1", &[Model::Spectrum48]),
    ("128K", &[Model::Spectrum128]),
    ("+2", &[Model::Plus2]),
    ("+2A or +3", &[Model::Plus2A, Model::Plus3]),
    ("Timex TC2048", &[Model::Tc2048]),
    ("Timex TS2068", &[Model::Ts2068]),
    ("Pentagon", &[Model::Pentagon]),
    ("SAM Coupé", &[]),
    ("Didaktik M", &[]),
    ("Didaktik Gama", &[]),
    ("ZX80", &[]),
    ("ZX81", &[]),
    ("Spanish 128K", &[Model::Spectrum128]),
];
const SOUND_DEVICES: [(u8, AddedAy); 2] = [(0, AddedAy::Melodik), (1, AddedAy::FullerBox)];

/// Returns the block's description.
pub(super) fn read(entries: &[[u8; 3]], file: &mut TapeFile) -> String {
    let computers = entries.iter().filter(|entry| entry[0] == COMPUTER);
    let computers = computers.map(|&[_, number, result]| {
        (COMPUTERS.get(usize::from(number)).unwrap_or(&("other", &[])), result)
    });
    let is_listed = |model: Model, is_wanted: fn(u8) -> bool| {
        computers.clone().any(|((_, models), result)| models.contains(&model) && is_wanted(result))
    };
    let (uses, runs_on) =
        (|model| is_listed(model, |it| it == USES), |model| is_listed(model, |it| it != FAILS));
    let fails = |model| is_listed(model, |it| it == FAILS) && !runs_on(model);
    let added_ay = SOUND_DEVICES.iter().find(|it| entries.contains(&[SOUND_DEVICE, it.0, USES]));
    let added_ay = added_ay.map(|it| it.1);

    let usual = Model::default();
    let is_lesser =
        |model: Model| model.basic_space() < usual.basic_space() && !model.has_timex_video();
    let is_usual = |model: Model| model == usual;
    let wants_banks = Model::ALL.into_iter().any(|model| model.has_banks() && runs_on(model));
    let rank = |model: Model| match () {
        () if fails(model) => None,
        () if uses(model) && !is_usual(model) && !(is_lesser(model) && runs_on(usual)) => Some(0),
        () if added_ay == Some(AddedAy::Melodik) && model.has_banks() && model.has_rom() => Some(1),
        // Whatever runs on a 16K runs on a 48K, unless the tape says that it does not.
        () if runs_on(model) && !is_lesser(model) => Some(2),
        () if runs_on(model) && fails(usual) => Some(2),
        // Any 128K is better than none, if the ROM of the one that is asked for is missing.
        () if model.has_banks() && (wants_banks || fails(usual)) => Some(3),
        () => None,
    };
    let mut ranked: Vec<_> =
        Model::ALL.into_iter().filter_map(|it| Some((rank(it)?, it))).collect();
    ranked.sort_by_key(|&(rank, _)| rank);
    file.tape.models = ranked.into_iter().map(|(_, model)| model).collect();
    file.tape.added_ay = added_ay;

    let working = computers.clone().filter(|&(_, result)| result != FAILS);
    let names = working.map(|((name, _), _)| *name).collect::<Vec<_>>().join(", ");
    if !names.is_empty() && !Model::ALL.into_iter().any(runs_on) && file.warnings.len() < 8 {
        file.warnings.push(format!("the tape is for a machine that typein lacks: {names}"));
    }
    format!("hardware: {names}")
}

/// The whole block, for a tape that uses `model`.
pub(super) fn write(model: Model) -> Vec<u8> {
    let number = COMPUTERS.iter().position(|(_, models)| models.contains(&model));
    number.map(|number| vec![0x33, 1, COMPUTER, number as u8, USES]).unwrap_or_default()
}
