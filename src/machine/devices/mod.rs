//! Everything that answers on a port.
//!
//! The ULA's port, FE:
//!
//! ```text
//!         7    6    5    4    3    2    1    0
//! write                  EAR  MIC  +-- border -+
//! read    1    EAR  1    +-- keys, 0 if down --+
//! ```

pub mod add_ons;

use super::address_map::AddressMap;
use super::contention::Waits;
use super::disk::{DiskFormat, Drive};
use super::frame_log::{AyAccess, BORDER, FrameLog, SoundChange, StrayWrite, VIDEO_MODE};
use super::hooks::Hook;
use super::keyboard::Keys;
use super::model::{IdleBus, LatchRead, Model, PORT_0FFD, Timing, UlaInput};
use super::paging::Latches;
use super::recording::PortLog;
use super::screen::floating_bus;
use super::sound::Ay;
use super::tape::Deck;
use add_ons::joystick::{Joystick, Stick};
use add_ons::ulaplus::UlaPlus;
use add_ons::{AddOns, Printer};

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

/// What a device is told of a port access.
#[derive(Clone, Copy)]
pub struct PortAccess {
    pub port: u16,
    pub clock: u32,
    pub latches: Latches,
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
    /// All but the start of the interrupt comes a T-state later. See [`Machine::set_late`](super::Machine::set_late).
    pub(super) is_late: bool,
    pub keys: Keys,
    pub stick: Stick,
    pub add_ons: AddOns,
    pub ay: Ay,
    pub deck: Deck,
    pub drive: Drive,
    pub log: FrameLog,
    pub(super) port_log: Option<PortLog>,
    /// The port read that ended the last batch of instructions.
    pub(super) hook_met: Option<Hook>,
}

impl Devices {
    pub(super) fn new(model: Model) -> Self {
        let devices = Self {
            model,
            frames: 0,
            ula: 0,
            issue2: false,
            is_late: false,
            keys: Keys::NONE,
            stick: Stick::default(),
            add_ons: AddOns::default(),
            ay: Ay::default(),
            deck: Deck::default(),
            drive: Drive::default(),
            log: FrameLog::default(),
            port_log: None,
            hook_met: None,
        };
        devices.moved_to(model)
    }

    pub(super) fn moved_to(mut self, model: Model) -> Self {
        let ports = &model.record().ports;
        self.model = model;
        self.add_ons.printer = ports.has_printer.then_some(Printer);
        self.add_ons.added_ay.take_if(|_| ports.ay.is_some());
        self.is_late = false;
        let controller = self.add_ons.plus3_disk.take();
        match ports.disk {
            Some(DiskFormat::Dsk) => self.add_ons.plus3_disk = Some(controller.unwrap_or_default()),
            Some(_) => _ = self.add_ons.beta.get_or_insert_default(),
            None => {}
        }
        if !model.takes(DiskFormat::Trd) {
            self.add_ons.beta = None;
        }
        self.drive.disk.take_if(|disk| !model.takes(disk.format));
        self
    }

    /// The kind of disk that its drive is for, if it has a drive.
    pub fn disk_format(&self) -> Option<DiskFormat> {
        self.add_ons.beta.as_ref().map(|_| DiskFormat::Trd).or(self.model.record().ports.disk)
    }

    /// The model's, as this machine's ULA keeps to it.
    #[inline]
    pub fn timing(&self) -> Timing {
        let usual = self.model.timing();
        let lag = u32::from(self.is_late);
        Timing { first_pixel: usual.first_pixel + lag, interrupt: usual.interrupt + lag, ..*usual }
    }

    pub fn is_late(&self) -> bool {
        self.is_late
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

    /// Whether the EAR input is high while the tape is low, with `written` in the ULA.
    pub(super) fn ear_rests_high(&self, written: u8) -> bool {
        match self.model.record().ports.ula_input {
            UlaInput::EchoByIssue if self.issue2 => written & (EAR | MIC) != 0,
            UlaInput::EchoByIssue | UlaInput::Echo => written & EAR != 0,
            UlaInput::Fixed(bits) => bits & 0x40 != 0,
        }
    }

    /// Whether the keyboard answers on `port`.
    pub fn has_keyboard_at(&self, port: u16) -> bool {
        self.model.record().ports.ula.answers(port)
    }

    /// Whether an attached joystick or mouse answers on `port`.
    pub fn has_controller_at(&self, port: u16) -> bool {
        let controllers = self.add_ons.attached().filter(|it| it.is_controller);
        let is_added = controllers.flat_map(|it| it.reads).any(|it| it.0.answers(port));
        !self.has_keyboard_at(port) && (is_added || self.read_own_joystick(port).is_some())
    }

    /// The ULA holds up an access to its own port, and one whose address looks to it like its RAM.
    #[inline(always)]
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
        let is_ulas = self.has_keyboard_at(port)
            || contention.ports.iter().any(|it| it.answers(port))
            || self.add_ons.ulaplus.is_some() && UlaPlus::has_port(port);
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
    #[inline(always)]
    pub(super) fn read(
        &mut self,
        PortCycle { port, end, .. }: PortCycle,
        latches: &mut Latches,
        map: &AddressMap,
    ) -> (u8, Option<Hook>) {
        let ports = &self.model.record().ports;
        let access = PortAccess { port, clock: end - 1, latches: *latches };
        let mut answer = if ports.ula.answers(port) {
            (self.read_ula(access), Some(Hook::UlaRead))
        } else {
            self.read_other(access, map)
        };
        if let Some(log) = &mut self.port_log {
            answer.0 = log.pass(answer.0);
        }
        if ports.latch_read == LatchRead::Writes {
            self.write_latches(access, answer.0, latches);
        }
        answer
    }

    #[inline(never)]
    fn read_other(&mut self, mut access: PortAccess, map: &AddressMap) -> (u8, Option<Hook>) {
        let ports = &self.model.record().ports;
        let port = access.port;
        let from_joystick = self.read_own_joystick(port).map(|it| (it, Some(Hook::ControllerRead)));
        if ports.latch_read == LatchRead::GivesValue
            && let Some(&(_, latch)) = ports.latches.iter().find(|it| it.0.answers(port))
        {
            (*access.latches.get(latch), None)
        } else if ports.ay.is_some_and(|ay| ay.read.answers(port)) {
            from_joystick.unwrap_or_else(|| (self.read_ay(), None))
        } else if let (Some(answer), 0) = (from_joystick, port & 1) {
            // A Sinclair joystick is on every even port, but only ever pulls the keys' bits low.
            answer
        } else {
            self.log.has_read_ulaplus |= UlaPlus::is_read_at(port);
            let answer = self.read_add_on(access).or(from_joystick);
            answer.unwrap_or_else(|| (self.read_idle_bus(access, map), None))
        }
    }

    #[inline(never)]
    fn read_add_on(&mut self, access: PortAccess) -> Option<(u8, Option<Hook>)> {
        for record in self.add_ons.records() {
            if let Some(record) = record
                && let Some((_, read)) = record.reads.iter().find(|it| it.0.answers(access.port))
                && let Some(value) = read(self, access)
            {
                return Some((value, record.is_controller.then_some(Hook::ControllerRead)));
            }
        }
        None
    }

    #[inline]
    fn read_ula(&mut self, access: PortAccess) -> u8 {
        self.play_tape_until(access.clock);
        let ear = self.ear_rests_high(self.ula) != self.deck.is_high();
        let spare = match self.model.record().ports.ula_input {
            UlaInput::EchoByIssue | UlaInput::Echo => 0xA0,
            UlaInput::Fixed(bits) => bits & 0xA0,
        };
        let value = spare | u8::from(ear) << 6 | self.keys.scan((access.port >> 8) as u8);
        if self.add_ons.joystick.is_none() {
            return value;
        }
        // A joystick can pull the keyboard's lines low too.
        value & self.read_add_on(access).map_or(0xFF, |it| it.0)
    }

    /// The Timex machines have sockets of their own.
    fn read_own_joystick(&self, port: u16) -> Option<u8> {
        let ports = &self.model.record().ports;
        if ports.ay.is_some_and(|ay| ay.has_joysticks && ay.read.answers(port)) {
            // A8 chooses the first socket, and A9 the second.
            let socket =
                if self.add_ons.joystick == Some(Joystick::Sinclair2) { 0x200 } else { 0x100 };
            let stick = if port & socket != 0 { self.stick } else { Stick::default() };
            return self.ay.is_at_port_a().then(|| self.ay.read(stick.timex_bits()));
        }
        ports.kempston?.answers(port).then(|| self.stick.kempston_bits())
    }

    fn read_idle_bus(&self, access: PortAccess, map: &AddressMap) -> u8 {
        let floating = || floating_bus(&self.timing(), access.clock, map.screen(access.latches));
        match self.model.record().ports.idle_bus {
            IdleBus::Floating => floating(),
            IdleBus::Plus3 if PORT_0FFD.answers(access.port) && !access.latches.is_locked() => {
                floating() | 1
            }
            IdleBus::Plus3 | IdleBus::High => 0xFF,
        }
    }

    #[inline(always)]
    pub(super) fn write(&mut self, cycle: PortCycle, value: u8, latches: &mut Latches) {
        let PortCycle { port, write_at: clock, .. } = cycle;
        let access = PortAccess { port, clock, latches: *latches };
        let mut is_answered = self.has_keyboard_at(port);
        if is_answered {
            self.write_ula(value, clock);
        }
        if let Some(ay) = self.model.record().ports.ay {
            if ay.select.answers(port) {
                self.select_ay(access, value);
            } else if ay.write.answers(port) {
                self.write_ay(access, value);
            }
            is_answered |= ay.select.answers(port) || ay.write.answers(port);
        }
        is_answered = is_answered || !self.add_ons.is_empty() && self.write_add_ons(access, value);
        if !self.write_latches(access, value, latches) && !is_answered {
            let tape_step = self.deck.position.step;
            self.log.stray_writes.push(StrayWrite { port, value, tape_step });
        }
    }

    /// Says whether any answers.
    #[inline(never)]
    fn write_add_ons(&mut self, access: PortAccess, value: u8) -> bool {
        let writes = self.add_ons.attached().flat_map(|record| record.writes);
        let mut is_answered = false;
        for (_, write) in writes.filter(|it| it.0.answers(access.port)) {
            write(self, access, value);
            is_answered = true;
        }
        is_answered
    }

    /// The chip that the AY's ports lead to.
    fn selected_ay(&mut self) -> &mut Ay {
        match &mut self.add_ons.turbosound {
            Some(turbosound) => turbosound.chip(&mut self.ay),
            None => &mut self.ay,
        }
    }

    fn read_ay(&mut self) -> u8 {
        self.log.ay_accesses.push(AyAccess::Read);
        self.selected_ay().read(SERIAL_PINS)
    }

    fn select_ay(&mut self, _: PortAccess, register: u8) {
        self.log.ay_accesses.push(AyAccess::Select(register));
        match &mut self.add_ons.turbosound {
            Some(turbosound) => turbosound.select(&mut self.ay, register),
            None => self.ay.selected = register,
        }
    }

    fn write_ay(&mut self, access: PortAccess, value: u8) {
        self.log.ay_accesses.push(AyAccess::Write(value));
        let chip = self.add_ons.turbosound.is_some_and(|it| it.is_selected).into();
        if let Some(SoundChange::Ay { register, value, .. }) = self.selected_ay().write(value) {
            self.log.sound.push((access.clock, SoundChange::Ay { chip, register, value }));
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
    fn write_latches(&mut self, access: PortAccess, value: u8, latches: &mut Latches) -> bool {
        let PortAccess { port, clock, .. } = access;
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
            let frame_start = self.time_at(0);
            let sound = &mut self.log.sound;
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
