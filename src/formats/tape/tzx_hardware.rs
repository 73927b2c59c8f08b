//! TZX's hardware block. Each entry is a kind of hardware, which one, and how the tape does on it.

use super::TapeFile;
use crate::machine::{AddedAy, Joystick, Model};
use crate::setup::Setup;
use crate::sorting::Sorting;

pub(super) const ID: u8 = 0x33;
const COMPUTER: u8 = 0;
const SOUND_DEVICE: u8 = 3;
const JOYSTICK: u8 = 4;
const MOUSE: u8 = 5;
const KEMPSTON_MOUSE: [u8; 3] = [MOUSE, 1, USES];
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
/// The AY as the 128K has it.
const CLASSIC_AY: u8 = 0;
/// 4 is the Melodik's own number, and 5 is the same with its channels in another order.
const SOUND_DEVICES: [(u8, AddedAy); 4] = [
    (4, AddedAy::Melodik),
    (5, AddedAy::Melodik),
    (CLASSIC_AY, AddedAy::Melodik),
    (1, AddedAy::FullerBox),
];
const JOYSTICKS: [(u8, Joystick); 3] =
    [(0, Joystick::Kempston), (3, Joystick::Sinclair), (2, Joystick::Sinclair2)];

/// Returns the block's description.
pub(super) fn read(entries: &[[u8; 3]], file: &mut TapeFile) -> String {
    let computers = entries.iter().filter(|entry| entry[0] == COMPUTER);
    let computers = computers.map(|&[_, number, result]| {
        (COMPUTERS.get(usize::from(number)).unwrap_or(&("other", &[])), result)
    });
    let is_listed = |model: Model, is_wanted: fn(u8) -> bool| {
        computers.clone().any(|((_, models), result)| models.contains(&model) && is_wanted(result))
    };
    let uses = |model| is_listed(model, |it| it == USES);
    let runs_on = |model| is_listed(model, |it| it != FAILS);
    let fails = |model| is_listed(model, |it| it == FAILS) && !runs_on(model);
    let uses_device = |kind, number| entries.contains(&[kind, number, USES]);

    let usual = Model::Spectrum48;
    let is_lesser =
        |model: Model| model.basic_space() < usual.basic_space() && !model.has_timex_video();
    let wants_banks = Model::ALL.into_iter().any(|model| model.has_banks() && runs_on(model));
    let rank = |model: Model| match () {
        () if fails(model) => None,
        () if uses(model) && model != usual && !(is_lesser(model) && runs_on(usual)) => Some(0),
        () if uses_device(SOUND_DEVICE, CLASSIC_AY) && model.has_banks() && model.has_rom() => {
            Some(1)
        }
        // Whatever runs on a 16K runs on a 48K, unless the tape says that it does not.
        () if runs_on(model) && (!is_lesser(model) || fails(usual)) => Some(2),
        // Any 128K is better than none, if the ROM of the one that is asked for is missing.
        () if model.has_banks() && (wants_banks || fails(usual)) => Some(3),
        () => None,
    };
    let mut ranked: Vec<_> =
        Model::ALL.into_iter().filter_map(|it| Some((rank(it)?, it))).collect();
    ranked.order_by_key(|&(rank, _)| rank);
    file.tape.models = ranked.into_iter().map(|(_, model)| model).collect();
    file.added_ay = SOUND_DEVICES.iter().find(|it| uses_device(SOUND_DEVICE, it.0)).map(|it| it.1);
    file.joystick = JOYSTICKS.iter().find(|it| uses_device(JOYSTICK, it.0)).map(|it| it.1);
    file.uses_mouse = entries.contains(&KEMPSTON_MOUSE);

    let working = computers.clone().filter(|&(_, result)| result != FAILS);
    let names = working.map(|((name, _), _)| *name).collect::<Vec<_>>().join(", ");
    if !names.is_empty() && !Model::ALL.into_iter().any(runs_on) && file.warnings.len() < 8 {
        file.warnings.push(format!("the tape is for a machine that typein lacks: {names}").into());
    }
    format!("hardware: {names}")
}

/// The whole block, or nothing if there is nothing to say. Of `old` entries, it keeps the kinds that `setup` leaves open.
pub(super) fn write(setup: &Setup, added_ay: Option<AddedAy>, old: &[[u8; 3]]) -> Vec<u8> {
    let computer =
        COMPUTERS.iter().position(|it| setup.model.is_some_and(|model| it.1.contains(&model)));
    let sound = SOUND_DEVICES.iter().find(|it| Some(it.1) == added_ay);
    let joystick = JOYSTICKS.iter().find(|it| Some(it.1) == setup.joystick.flatten());
    let new = [
        computer.map(|number| [COMPUTER, number as u8, USES]),
        sound.map(|it| [SOUND_DEVICE, it.0, USES]),
        joystick.map(|it| [JOYSTICK, it.0, USES]),
        (setup.mouse == Some(true)).then_some(KEMPSTON_MOUSE),
    ];
    let kept = old.iter().copied().filter(|&[kind, ..]| match kind {
        COMPUTER => setup.model.is_none(),
        JOYSTICK => setup.joystick.is_none(),
        MOUSE => setup.mouse.is_none(),
        _ => true,
    });
    let entries: Vec<_> = new.into_iter().flatten().chain(kept).take(u8::MAX.into()).collect();
    if entries.is_empty() {
        Vec::new()
    } else {
        [&[ID, entries.len() as u8], entries.as_flattened()].concat()
    }
}
