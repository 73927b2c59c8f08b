//! What a snapshot leaves out. That is found by reading it back, so no writer can forget to say.

use super::SnapshotFormat;
use crate::diagnostic::{Code, Diagnostic, Remedy, Setting};
use crate::error::{Error, Result};
use crate::formats::MOST_BYTES;
use crate::machine::Machine;

impl SnapshotFormat {
    /// The file, and a notice of each thing that it cannot hold. `progress` is the driver's.
    pub(crate) fn save(
        self,
        machine: &Machine,
        progress: &[u8],
    ) -> Result<(Vec<u8>, Vec<Diagnostic>)> {
        let file = self.write(machine, progress).map_err(Error::input)?;
        if file.len() > MOST_BYTES {
            let mut tapeless = machine.clone();
            tapeless.devices.deck.insert(Default::default());
            let message = "the tape is left out, as the file would then be too large to open";
            return Ok((
                self.save(&tapeless, progress)?.0,
                vec![Diagnostic::note(Code::Lost, message)],
            ));
        } else if self == Self::Szx {
            return Ok((file, Vec::new()));
        }
        let kept = self.read(&file).map_err(Error::input)?.machine;
        Ok((file, differences(machine, &kept)))
    }
}

fn differences(own: &Machine, kept: &Machine) -> Vec<Diagnostic> {
    let (latches, kept_latches) = (own.memory.latches(), kept.memory.latches());
    let fix = own.memory.rom_fix();
    let is_heard = own.devices.ay.registers[8..=10] != [0; 3];
    let mut parts = vec![
        (fix != kept.memory.rom_fix(), "the SCREEN$ correction", Some(Setting::RomFix(fix))),
        (!own.memory.rom().is_stock(), "the ROM", Some(Setting::Rom)),
        (
            own.model() != kept.model(),
            "which machine it is of",
            Some(Setting::Machine(own.model())),
        ),
        (own.memory.cartridge().ne(kept.memory.cartridge()), "the cartridge", None),
        (latches.timex != kept_latches.timex, "the screen mode", None),
        (latches.plus3 != kept_latches.plus3, "the state of port 1FFD", None),
        (own.devices.issue2 != kept.devices.issue2, "the issue 2 keyboard", None),
        (is_heard && own.devices.ay != kept.devices.ay, "the AY chip's sound", None),
        (own.cpu.iff1 != kept.cpu.iff1, "whether interrupts are on", None),
        (!own.devices.deck.has_played_everything(), "the rest of the tape", None),
        (own.devices.drive.disk.is_some(), "the disk", None),
        (
            own.memory.has_add_on_rom() != kept.memory.has_add_on_rom(),
            "that TR-DOS is paged in",
            None,
        ),
        (own.devices.is_late(), "late timing", None),
    ];
    // What is part of the model comes back with it.
    let plain = Machine::new(own.model());
    for add_on in own.devices.add_ons.attached() {
        let mut back = [kept, &plain].into_iter().flat_map(|it| it.devices.add_ons.attached());
        parts.push((!back.any(|it| it.name == add_on.name), add_on.name, None));
    }
    let notice = |(_, what, setting): (_, _, Option<Setting>)| {
        let remedy =
            setting.map(|setting| Remedy { setting, effect: "brings it back when it is opened" });
        let notice = Diagnostic::note(Code::Lost, format!("it cannot hold {what}"));
        Diagnostic { remedy, ..notice.with_help("a .szx holds it") }
    };
    parts.into_iter().filter(|part| part.0).map(notice).collect()
}
