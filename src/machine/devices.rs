//! Everything that answers on a port.
//!
//! The ULA's port, FE:
//!
//! ```text
//!         7    6    5    4    3    2    1    0
//! write                  EAR  MIC  +-- border -+
//! read    1    EAR  1    +-- keys, 0 if down --+
//! ```

use std::cell::Cell;

use super::contention::Waits;
use super::frame_log::{BORDER, FrameLog, SoundChange, StrayWrite, VIDEO_MODE};
use super::hooks::Hook;
use super::keyboard::Keys;
use super::model::{AyWiring, Decoding, IdleBus, LatchRead, Model, UlaInput};
use super::paging::Latches;
use super::peripherals::{AddedAy, Joystick, Mouse, Stick};
use super::screen::floating_bus;
use super::sound::Ay;
use super::tape::Deck;

const MIC: u8 = 0x08;
const EAR: u8 = 0x10;
/// On the AY's I/O port. DTR is low, so the ROM finds a printer ready and does not wait for ever.
const SERIAL_PINS: u8 = 0xBF;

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
    /// An early 48K board, on which MIC alone is enough to raise the EAR input.
    pub issue2: bool,
    pub keys: Keys,
    pub joystick: Option<Joystick>,
    pub stick: Stick,
    pub mouse: Option<Mouse>,
    pub added_ay: Option<AddedAy>,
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
            added_ay: None,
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

    /// How its AY chip is connected, if it has one.
    pub fn ay_wiring(&self) -> Option<&'static AyWiring> {
        self.model.record().ports.ay.or(self.added_ay.map(AddedAy::wiring))
    }

    /// Whether the EAR input is high while the tape is low, with `written` in the ULA.
    pub(super) fn ear_rests_high(&self, written: u8) -> bool {
        // The 128K's ULA came after the last issue 2 board.
        let echoed = if self.issue2 && !self.model.has_banks() { EAR | MIC } else { EAR };
        match self.model.record().ports.ula_input {
            UlaInput::Echo => written & echoed != 0,
            UlaInput::Fixed(bits) => bits & 0x40 != 0,
        }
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
        let contention = &self.model.record().contention;
        if contention.is_memory_only {
            return PortCycle { port, write_at: clock + 1, end: clock + 4 };
        }
        let write_at = clock + if is_contended { waits.at(clock) } else { 0 } + 1;
        let is_ulas =
            self.has_keyboard_at(port) || contention.ports.iter().any(|it| it.answers(port));
        let end = if is_ulas {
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
        screen: &[Cell<u8>],
    ) -> (u8, Option<Hook>) {
        let (ports, clock) = (&self.model.record().ports, end - 1);
        let latch = || ports.latches.iter().find(|it| it.0.answers(port));
        let answer = if ports.ula.answers(port) {
            (self.read_ula(port, clock), Some(Hook::UlaRead))
        } else if let Some(value) = self.read_controller(port) {
            (value, Some(Hook::ControllerRead))
        } else if self.ay_wiring().is_some_and(|ay| ay.read.answers(port)) {
            (self.ay.read(SERIAL_PINS), None)
        } else if ports.latch_read == LatchRead::GivesValue
            && let Some(&(_, latch)) = latch()
        {
            (*latches.get(latch), None)
        } else {
            (self.read_idle_bus(port, clock, *latches, screen), None)
        };
        if ports.latch_read == LatchRead::Writes {
            self.write_latches(port, answer.0, clock, latches);
        }
        answer
    }

    #[inline]
    fn read_ula(&mut self, port: u16, clock: u32) -> u8 {
        self.play_tape_until(clock);
        let keys = self.joystick.map_or(Keys::NONE, |joystick| joystick.keys(self.stick));
        let ear = self.ear_rests_high(self.ula) != self.deck.is_high();
        let spare = match self.model.record().ports.ula_input {
            UlaInput::Echo => 0xA0,
            UlaInput::Fixed(bits) => bits & 0xA0,
        };
        spare | u8::from(ear) << 6 | (self.keys | keys).scan((port >> 8) as u8)
    }

    fn read_controller(&self, port: u16) -> Option<u8> {
        let ports = &self.model.record().ports;
        if ports.ay.is_some_and(|ay| ay.has_joysticks && ay.read.answers(port)) {
            // A8 chooses the first socket, and A9 the second.
            let socket = if self.joystick == Some(Joystick::Sinclair2) { 0x200 } else { 0x100 };
            let stick = if port & socket != 0 { self.stick } else { Stick::default() };
            return self.ay.is_at_port_a().then(|| self.ay.read(stick.timex_bits()));
        }
        let has_kempston = ports.has_kempston || self.joystick == Some(Joystick::Kempston);
        let from_mouse = self.mouse.and_then(|mouse| mouse.read(port));
        from_mouse
            .or_else(|| (has_kempston && port & 0x20 == 0).then(|| self.stick.kempston_bits()))
    }

    fn read_idle_bus(&self, port: u16, clock: u32, latches: Latches, screen: &[Cell<u8>]) -> u8 {
        const PRINTER: Decoding = Decoding::of("0000 ---- ---- --0-");
        const PRINTER_BUSY: u8 = 1;
        const PRINTING_ROM: usize = 1;
        let floating = || floating_bus(self.model.timing(), clock, screen);
        match self.model.record().ports.idle_bus {
            IdleBus::Floating => floating(),
            IdleBus::High => 0xFF,
            IdleBus::Plus3 if !PRINTER.answers(port) || latches.is_locked() => 0xFF,
            // LPRINT would wait for ever if it found no printer, and games expect to find none.
            IdleBus::Plus3 if latches.rom_page() == PRINTING_ROM => !PRINTER_BUSY,
            IdleBus::Plus3 => floating() | PRINTER_BUSY,
        }
    }

    #[inline(never)]
    pub(super) fn write(&mut self, cycle: PortCycle, value: u8, latches: &mut Latches) {
        let PortCycle { port, write_at: clock, .. } = cycle;
        let mut is_answered = self.has_keyboard_at(port);
        if is_answered {
            self.write_ula(value, clock);
        }
        match self.ay_wiring() {
            Some(ay) if ay.select.answers(port) => (self.ay.selected, is_answered) = (value, true),
            Some(ay) if ay.write.answers(port) => {
                self.log.sound.extend(self.ay.write(value).map(|change| (clock, change)));
                is_answered = true;
            }
            _ => {}
        }
        if !self.write_latches(port, value, clock, latches) && !is_answered {
            let tape_step = self.deck.position.step;
            self.log.stray_writes.push(StrayWrite { port, value, tape_step });
        }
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

    /// Says whether there is a latch at the port.
    #[inline]
    fn write_latches(&mut self, port: u16, value: u8, clock: u32, latches: &mut Latches) -> bool {
        let mut all = self.model.record().ports.latches.iter();
        let Some(&(_, latch)) = all.find(|it| it.0.answers(port)) else { return false };
        let old = latches.video_mode();
        latches.write(latch, value);
        if old != latches.video_mode() {
            self.log.video_changed(clock, VIDEO_MODE, old, latches.video_mode());
        }
        true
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
