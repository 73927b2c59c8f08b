//! Everything that answers on a port.
//!
//! The ULA's port, FE:
//!
//! ```text
//!         7    6    5    4    3    2    1    0
//! write                  EAR  MIC  +-- border -+
//! read    1    EAR  1    +-- keys, 0 if down --+
//! ```

use super::contention::Waits;
use super::frame_log::{BORDER, FrameLog, SHOWN_SCREEN, SoundChange};
use super::hooks::Hook;
use super::keyboard::Keys;
use super::model::Model;
use super::paging::Latches;
use super::peripherals::{Joystick, Mouse, Stick};
use super::screen::floating_bus;
use super::sound::Ay;
use super::tape::Deck;

const MIC: u8 = 0x08;
const EAR: u8 = 0x10;

/// The times of one port access.
#[derive(Clone, Copy)]
pub struct PortCycle {
    port: u16,
    /// A write takes effect after the first T-state.
    write_at: u32,
    /// A read is sampled one T-state before this.
    pub end: u32,
}

#[derive(Clone, PartialEq)]
pub struct Devices {
    pub(super) model: Model,
    /// Frames completed since the machine was switched on. FLASH follows bit 4.
    pub frames: u64,
    /// The last byte written to the ULA: border, MIC and EAR.
    pub ula: u8,
    /// An early board, on which MIC alone is enough to raise the EAR input.
    pub issue2: bool,
    pub keys: Keys,
    pub joystick: Option<Joystick>,
    pub stick: Stick,
    pub mouse: Option<Mouse>,
    pub ay: Ay,
    pub deck: Deck,
    pub log: FrameLog,
    /// The port read that ended the last batch of instructions.
    pub(super) hook_met: Option<Hook>,
}

impl Devices {
    pub(super) fn new(model: Model) -> Self {
        Self {
            model,
            frames: 0,
            ula: 0,
            issue2: false,
            keys: Keys::NONE,
            joystick: None,
            stick: Stick::default(),
            mouse: None,
            ay: Ay::default(),
            deck: Deck::default(),
            log: FrameLog::default(),
            hook_met: None,
        }
    }

    pub(super) fn time_at(&self, clock: u32) -> u64 {
        self.frames * u64::from(self.model.timing().frame) + u64::from(clock)
    }

    pub fn border(&self) -> u8 {
        self.ula & 7
    }

    pub fn speaker(&self) -> SoundChange {
        SoundChange::Speaker { ear: self.ula & EAR != 0, mic: self.ula & MIC != 0 }
    }

    pub fn has_ay(&self) -> bool {
        self.model.record().ports.ay.is_some()
    }

    /// Whether the keyboard answers on `port`.
    pub fn has_keyboard_at(&self, port: u16) -> bool {
        self.model.record().ports.ula.answers(port)
    }

    /// Whether an attached joystick or mouse answers on `port`.
    pub fn has_controller_at(&self, port: u16) -> bool {
        !self.has_keyboard_at(port) && self.read_controller(port).is_some()
    }

    /// The ULA holds up an access to its own port, and one whose address looks to it like its RAM.
    #[inline(never)]
    pub(super) fn port_cycle(
        &self,
        port: u16,
        is_contended: bool,
        clock: u32,
        waits: &Waits,
    ) -> PortCycle {
        let write_at = clock + if is_contended { waits.at(clock) } else { 0 } + 1;
        let end = if self.has_keyboard_at(port) {
            write_at + waits.at(write_at) + 3
        } else if is_contended {
            waits.after_idle(write_at, 3)
        } else {
            write_at + 3
        };
        PortCycle { port, write_at, end }
    }

    /// The byte, and which kind of input device gave it.
    #[inline(never)]
    pub(super) fn read(
        &mut self,
        PortCycle { port, end, .. }: PortCycle,
        latches: &mut Latches,
        screen: &[u8],
    ) -> (u8, Option<Hook>) {
        let (record, clock) = (self.model.record(), end - 1);
        let answer = if record.ports.ula.answers(port) {
            (self.read_ula(port, clock), Some(Hook::UlaRead))
        } else if let Some(value) = self.read_controller(port) {
            (value, Some(Hook::ControllerRead))
        } else if record.ports.ay.is_some_and(|ay| ay.read.answers(port)) {
            (self.ay.read(), None)
        } else {
            (floating_bus(&record.timing, clock, screen), None)
        };
        // The 128K's latch cannot tell a read from a write, and takes whatever is on the bus.
        self.write_latches(port, answer.0, clock, latches);
        answer
    }

    #[inline]
    fn read_ula(&mut self, port: u16, clock: u32) -> u8 {
        self.play_tape_until(clock);
        let tape_high = self.deck.is_high();
        let keys = self.joystick.map_or(Keys::NONE, |joystick| joystick.keys(self.stick));
        let echoed = if self.issue2 { EAR | MIC } else { EAR };
        let ear = (self.ula & echoed != 0) != tape_high;
        0xA0 | u8::from(ear) << 6 | (self.keys | keys).scan((port >> 8) as u8)
    }

    fn read_controller(&self, port: u16) -> Option<u8> {
        let kempston = self.joystick == Some(Joystick::Kempston) && port & 0x20 == 0;
        let from_mouse = self.mouse.and_then(|mouse| mouse.read(port));
        from_mouse.or_else(|| kempston.then(|| self.stick.kempston_bits()))
    }

    #[inline(never)]
    pub(super) fn write(&mut self, cycle: PortCycle, value: u8, latches: &mut Latches) {
        let (PortCycle { port, write_at: clock, .. }, ports) = (cycle, &self.model.record().ports);
        if ports.ula.answers(port) {
            self.write_ula(value, clock);
        }
        if let Some(ay) = ports.ay {
            if ay.select.answers(port) {
                self.ay.selected = value;
            } else if ay.write.answers(port) {
                self.log.sound.extend(self.ay.write(value).map(|change| (clock, change)));
            }
        }
        self.write_latches(port, value, clock, latches);
    }

    #[inline]
    pub(super) fn write_ula(&mut self, value: u8, clock: u32) {
        let old = std::mem::replace(&mut self.ula, value);
        if old & 7 != value & 7 {
            self.log.video_changed(clock, BORDER, old & 7, value & 7);
        }
        if (old ^ value) & (EAR | MIC) != 0 {
            self.log.sound.push((clock, self.speaker()));
        }
    }

    #[inline]
    fn write_latches(&mut self, port: u16, value: u8, clock: u32, latches: &mut Latches) {
        for &(_, latch) in self.model.record().ports.latches.iter().filter(|it| it.0.answers(port))
        {
            let old = latches.shows_second_screen();
            latches.write(latch, value);
            if old != latches.shows_second_screen() {
                self.log.video_changed(clock, SHOWN_SCREEN, old.into(), (!old).into());
            }
        }
    }

    #[inline]
    fn play_tape_until(&mut self, clock: u32) {
        if self.deck.is_playing() {
            let (frame_start, sound) = (self.time_at(0), &mut self.log.sound);
            self.deck.play_until(frame_start + u64::from(clock), self.model, |time, high| {
                sound.push((time.saturating_sub(frame_start) as u32, SoundChange::Tape { high }));
            });
        }
    }

    pub(super) fn end_frame(&mut self) {
        self.play_tape_until(self.model.timing().frame);
        self.frames += 1;
    }
}
