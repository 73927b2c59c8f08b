//! Everything that answers on a port.

use super::Model;
use super::frame_log::{BORDER, FrameLog, SoundChange};
use super::hooks::address;
use super::keyboard::Keys;
use super::memory::{PAGE_SIZE, View};
use super::peripherals::{Joystick, Mouse, Stick};
use super::sound::Ay;
use super::tape::Deck;
use super::video::floating_bus;
use crate::z80::Reader;

const MIC: u8 = 0x08;
const EAR: u8 = 0x10;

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

    /// Whether an attached joystick or mouse answers on `port`.
    pub fn has_controller_at(&self, port: u16) -> bool {
        port & 1 != 0 && self.read_controller(port).is_some()
    }

    #[inline(never)]
    pub(super) fn read(&mut self, port: u16, clock: u32, reader: Reader, memory: View) -> u8 {
        if port & 1 == 0 {
            return self.read_ula(port, clock, reader, memory);
        }
        if let Some(value) = self.read_controller(port) {
            self.log.code_read_controller |= usize::from(reader.pc) >= PAGE_SIZE;
            value
        } else if self.model == Model::Spectrum128 && port & 0xC002 == 0xC000 {
            self.ay.read()
        } else {
            floating_bus(self.model.timing(), clock, memory)
        }
    }

    #[inline]
    fn read_ula(&mut self, port: u16, clock: u32, reader: Reader, memory: View) -> u8 {
        let in_key_scan = reader.pc == address::KEY_SCAN_AFTER_IN;
        // The ROM's scan is a program's own when the program called it.
        let asker = if in_key_scan { memory.peek_word(reader.sp) } else { reader.pc };
        let mut tape_high = false;
        if asker != address::KEYBOARD_AFTER_SCAN || self.deck.is_playing() {
            // INI and its kin move data, and neither poll nor time pulses.
            if !matches!(
                memory.peek_word(reader.pc.wrapping_sub(2)).to_le_bytes(),
                [0xED, 0xA2..=0xBA]
            ) {
                let is_loading = self.deck.notice_read(self.time_at(clock), reader, memory);
                self.log.code_read_keys |= usize::from(asker) >= PAGE_SIZE && !is_loading;
            }
            self.play_tape_until(clock);
            tape_high = self.deck.is_high();
        }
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
    pub(super) fn write(&mut self, port: u16, value: u8, clock: u32) {
        if port & 1 == 0 {
            let old = std::mem::replace(&mut self.ula, value);
            if old & 7 != value & 7 {
                self.log.video_changed(clock, BORDER, old & 7, value & 7);
            }
            if (old ^ value) & (EAR | MIC) != 0 {
                self.log.sound.push((clock, self.speaker()));
            }
        }
        if self.model == Model::Spectrum128 && port & 0x8002 == 0x8000 {
            if port & 0x4000 != 0 {
                self.ay.selected = value;
            } else if let Some(change) = self.ay.write(value) {
                self.log.sound.push((clock, change));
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
