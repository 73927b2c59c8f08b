//! Whether a program wants ULAplus or TurboSound. What it writes to one that is not attached goes to a
//! stand-in, which is attached as it is if the program goes on to rely on it. A program that first
//! asks whether one is there can do without.

use crate::diagnostic::{Code, Diagnostic, Remedy, Setting};
use crate::machine::{AddedAy, Ay, AyAccess, Machine, TurboSound, UlaPlus};
use crate::setup::Setup;

/// A probe in BASIC reads back what it wrote within this many frames.
const LONGEST_PROBE: u32 = 10;
/// A program that chooses a chip plays on the second within this many frames, if it ever does.
const LONGEST_START: u32 = 150;
/// From here on, a register's number chooses a chip.
const CHIP_CHOICE: u8 = 0xFE;
/// The ROM reads the AY's I/O ports at every interrupt, and that is no probe.
const FIRST_IO_PORT: u8 = 14;

/// Each is none once it is settled, or if the set-up has settled it.
#[derive(Clone, Default)]
pub struct WantedAddOns {
    ulaplus: Option<UlaPlusStandIn>,
    turbosound: Option<TurboSoundStandIn>,
}

#[derive(Clone, Default)]
struct UlaPlusStandIn {
    ulaplus: UlaPlus,
    was_written: bool,
    frames_on: u32,
}

#[derive(Clone, Default)]
struct TurboSoundStandIn {
    first: Ay,
    second: TurboSound,
    /// The program has turned to the second chip, and back again.
    uses_both: bool,
    frames_since_choice: Option<u32>,
    /// In this frame.
    has_written_second: bool,
    was_probed: bool,
    frames_since_probe: u32,
    was_told: bool,
    frames_sounding: u32,
}

impl WantedAddOns {
    pub fn of(setup: &Setup, machine: &Machine) -> Self {
        let first = machine.devices.ay;
        Self {
            ulaplus: setup.ulaplus.is_none().then(UlaPlusStandIn::default),
            turbosound: (setup.turbosound.is_none())
                .then(|| TurboSoundStandIn { first, ..TurboSoundStandIn::default() }),
        }
    }

    /// Call at the end of each frame. A program that `is_at_rest` is in the middle of no probe.
    pub fn end_frame(&mut self, machine: &mut Machine, is_at_rest: bool) -> Vec<Diagnostic> {
        let least_frames = if is_at_rest { 1 } else { LONGEST_PROBE };
        self.ulaplus.take_if(|_| machine.devices.add_ons.ulaplus.is_some());
        self.turbosound.take_if(|_| machine.devices.add_ons.turbosound.is_some());
        let ulaplus = self.follow_ulaplus(machine, least_frames);
        ulaplus.into_iter().chain(self.follow_turbosound(machine, least_frames)).collect()
    }

    /// Whether what the program writes to an AY chip may yet turn out to be for TurboSound.
    pub fn may_want_turbosound(&self) -> bool {
        let frames = self.turbosound.as_ref().and_then(|it| it.frames_since_choice);
        frames.is_some_and(|it| it < LONGEST_START)
    }

    fn follow_ulaplus(&mut self, machine: &mut Machine, least_frames: u32) -> Option<Diagnostic> {
        let stand_in = self.ulaplus.as_mut()?;
        let log = &machine.devices.log;
        for write in &log.stray_writes {
            stand_in.was_written |= stand_in.ulaplus.write(write.port, write.value);
        }
        if stand_in.was_written && log.has_read_ulaplus {
            self.ulaplus = None;
            return Some(probed("ULAplus", "ulaplus"));
        }
        stand_in.frames_on = stand_in.ulaplus.palette().map_or(0, |_| stand_in.frames_on + 1);
        if stand_in.frames_on < least_frames {
            return None;
        }
        machine.devices.attach_ulaplus(stand_in.ulaplus);
        Some(attached("ULAplus", "turns on its palette"))
    }

    fn follow_turbosound(
        &mut self,
        machine: &mut Machine,
        least_frames: u32,
    ) -> Option<Diagnostic> {
        let stand_in = self.turbosound.as_mut()?;
        let log = &machine.devices.log;
        // On a model with no AY chip, they are stray.
        let strays = log.stray_writes.iter().filter_map(|it| it.ay_access());
        log.ay_accesses.iter().copied().chain(strays).for_each(|access| stand_in.take(access));
        stand_in.frames_since_choice = stand_in.frames_since_choice.map(|it| it.saturating_add(1));
        stand_in.frames_since_probe += u32::from(stand_in.was_probed);
        // Even silence for the second chip, sent in every frame, would silence a single one.
        let is_drowned =
            std::mem::take(&mut stand_in.has_written_second) && stand_in.first.is_sounding();
        let is_sounding = stand_in.uses_both && (stand_in.second.ay.is_sounding() || is_drowned);
        stand_in.frames_sounding = if is_sounding { stand_in.frames_sounding + 1 } else { 0 };
        if stand_in.frames_sounding < least_frames {
            // A program may look, and then play on both chips whatever it has found.
            let is_news = stand_in.frames_since_probe >= least_frames
                && !is_sounding
                && !std::mem::replace(&mut stand_in.was_told, true);
            return is_news.then(|| probed("TurboSound", "turbosound"));
        }
        // The machine's own chip has had what was meant for both.
        machine.devices.ay = stand_in.first;
        machine.devices.add_ay(AddedAy::Melodik);
        machine.devices.add_ons.turbosound = Some(stand_in.second);
        Some(attached("TurboSound", "plays on two AY chips"))
    }
}

impl TurboSoundStandIn {
    fn take(&mut self, access: AyAccess) {
        let Self { first, second, .. } = self;
        match access {
            AyAccess::Select(register) => {
                if register >= CHIP_CHOICE {
                    self.frames_since_choice.get_or_insert(0);
                }
                let was_selected = second.is_selected;
                second.select(first, register);
                self.uses_both |= was_selected && !second.is_selected;
            }
            AyAccess::Write(value) => {
                self.has_written_second |= second.is_selected;
                second.chip(first).write(value);
            }
            // A player may read the volumes of the music that it is playing.
            AyAccess::Read => {
                self.was_probed |= (self.uses_both || second.is_selected)
                    && !second.ay.is_sounding()
                    && second.chip(first).selected < FIRST_IO_PORT;
            }
        }
    }
}

fn attached(name: &str, sign: &str) -> Diagnostic {
    Diagnostic::note(Code::AddOn, format!("{name} is attached, because the program {sign}"))
}

fn probed(name: &str, option: &'static str) -> Diagnostic {
    let setting = Setting::Switch(option);
    let message = format!("the program has looked for {name}, and found none");
    Diagnostic::note(Code::AddOn, message).with_remedy(Remedy { setting, effect: "attaches it" })
}
