//! The WD1793 controller, from Western Digital's FD179X data sheet. Nothing happens in it between
//! accesses: each one first catches up with the time.
//!
//! ```text
//! 0000 hVrr  restore        100m SEC0  read sector     1100 0E00  read address
//! 0001 hVrr  seek           101m SECa  write sector    1110 0E00  read track
//! 001u hVrr  step again                                1111 0E00  write track
//! 01du hVrr  step in or out                            1101 iiii  force interrupt
//! ```

use serde::{Deserialize, Serialize};

use super::drive::{BYTE, Drive, ID_TO_DATA, MILLISECOND, REVOLUTION, TRACK_BYTES};
use super::transfer::Transfer;
use super::{Sector, SectorId, raw_track};

// Bits of a command.
const VERIFY: u8 = 0x04;
const LOAD_HEAD: u8 = 0x08;
const UPDATE_TRACK: u8 = 0x10;
const WRITE_DELETED: u8 = 0x01;
const COMPARE_SIDE: u8 = 0x02;
const SETTLE: u8 = 0x04;
const MULTIPLE: u8 = 0x10;
const RESTORE: u8 = 0x03;

// Bits of the status. Three mean one thing after a move of the head, and another after a transfer.
const BUSY: u8 = 0x01;
const INDEX: u8 = 0x02;
const DATA_REQUEST: u8 = 0x02;
const TRACK_0: u8 = 0x04;
const LOST_DATA: u8 = 0x04;
const BAD_CHECKSUM: u8 = 0x08;
const NOT_FOUND: u8 = 0x10;
const HEAD_LOADED: u8 = 0x20;
const DELETED: u8 = 0x20;
const PROTECTED: u8 = 0x40;
const NOT_READY: u8 = 0x80;

/// In milliseconds, with the Beta's clock of 1 MHz.
const STEP_TIMES: [u64; 4] = [6, 12, 20, 30];
const SETTLING: u64 = 30 * MILLISECOND;
const LONGEST_SEARCH: u64 = 5 * REVOLUTION;
const HEAD_STAYS_LOADED: u64 = 15 * REVOLUTION;

/// A `.szx` keeps its fields by name, so those names must last.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Wd1793 {
    pub track: u8,
    pub sector: u8,
    pub data: u8,
    /// Which head. The interface chooses that, and not the chip.
    pub head: u8,
    command: u8,
    /// The bits of the status that the last command has set.
    outcome: u8,
    steps_outward: bool,
    has_interrupt: bool,
    head_is_loaded_until: u64,
    phase: Phase,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
enum Phase {
    #[default]
    Idle,
    /// The command ends at this time, with these bits of status.
    Ending(u64, u8),
    /// Of the sector with this ID, if any. These bits of status come at its end.
    Data(Transfer, SectorId, u8),
}

impl Wd1793 {
    pub fn reset(&mut self, drive: &mut Drive, now: u64) {
        *self = Self { sector: 1, head: self.head, ..Self::default() };
        self.begin(RESTORE, drive, now);
    }

    /// Its two output lines: whether a command has ended, and whether a byte is wanted.
    pub fn requests(&mut self, drive: &mut Drive, now: u64) -> (bool, bool) {
        self.catch_up(drive, now);
        (self.has_interrupt, self.wants_byte(now))
    }

    pub fn read(&mut self, register: u8, drive: &mut Drive, now: u64) -> u8 {
        self.catch_up(drive, now);
        match (register, &mut self.phase) {
            (0, _) => {
                self.has_interrupt = false;
                self.status(drive, now)
            }
            (1, _) => self.track,
            (2, _) => self.sector,
            (_, Phase::Data(transfer, ..)) => {
                self.data = transfer.next_byte(now, false).map_or(self.data, |byte| *byte);
                self.data
            }
            _ => self.data,
        }
    }

    pub fn write(&mut self, register: u8, value: u8, drive: &mut Drive, now: u64) {
        self.catch_up(drive, now);
        match register {
            0 if value >> 4 == 0xD => self.force_interrupt(value),
            0 if self.phase == Phase::Idle => self.begin(value, drive, now),
            0 => {}
            1 => self.track = value,
            2 => self.sector = value,
            _ => {
                self.data = value;
                if let Phase::Data(transfer, ..) = &mut self.phase
                    && let Some(byte) = transfer.next_byte(now, true)
                {
                    *byte = value;
                }
            }
        }
    }

    fn wants_byte(&self, now: u64) -> bool {
        matches!(&self.phase, Phase::Data(transfer, ..) if transfer.wants_byte(now))
    }

    pub fn status(&self, drive: &Drive, now: u64) -> u8 {
        let mut bits = vec![(drive.disk.is_none(), NOT_READY), (self.phase != Phase::Idle, BUSY)];
        if self.command < 0x80 {
            bits.extend([
                (drive.is_protected, PROTECTED),
                (now < self.head_is_loaded_until, HEAD_LOADED),
                (drive.cylinder == 0, TRACK_0),
                (drive.is_at_index(now), INDEX),
            ]);
        } else {
            bits.push((self.wants_byte(now), DATA_REQUEST));
        }
        bits.into_iter().filter(|bit| bit.0).fold(self.outcome, |status, bit| status | bit.1)
    }

    /// With no command to stop, the status becomes that of a move of the head.
    fn force_interrupt(&mut self, command: u8) {
        if std::mem::take(&mut self.phase) == Phase::Idle {
            self.command = RESTORE;
            self.outcome = 0;
        }
        self.has_interrupt = command & 0x0F != 0;
    }

    fn begin(&mut self, command: u8, drive: &mut Drive, now: u64) {
        self.command = command;
        self.outcome = 0;
        self.has_interrupt = false;
        let loads_head = command >= 0x80 || command & (LOAD_HEAD | VERIFY) != 0;
        self.head_is_loaded_until = if loads_head { now + HEAD_STAYS_LOADED } else { 0 };
        let settling = if command & SETTLE != 0 { SETTLING } else { 0 };
        self.phase = match command >> 4 {
            ..8 => self.move_head(drive, now),
            _ if drive.disk.is_none() => Phase::Ending(now, 0),
            0xA | 0xB | 0xF if drive.is_protected => Phase::Ending(now, PROTECTED),
            8..0xC => self.find_sector(drive, now, settling),
            0xC => self.read_address(drive, now, settling),
            other => {
                let due = drive.wait(now, settling + drive.time_to_index(now + settling));
                let transfer = match other {
                    0xE => Transfer::reading(raw_track::bytes_of(drive.sectors(self.head)), due),
                    _ => Transfer::writing(TRACK_BYTES, due),
                };
                Phase::Data(transfer, SectorId::default(), 0)
            }
        };
    }

    fn move_head(&mut self, drive: &mut Drive, now: u64) -> Phase {
        let command = self.command;
        let steps = match command >> 4 {
            0 => -i16::from(drive.cylinder),
            1 => i16::from(self.data) - i16::from(self.track),
            2 | 3 if self.steps_outward => -1,
            2..6 => 1,
            _ => -1,
        };
        if steps != 0 {
            self.steps_outward = steps < 0;
        }
        if command >> 4 == 0 {
            self.track = 0;
        } else if command & UPDATE_TRACK != 0 {
            self.track = self.track.wrapping_add(steps as u8);
        }
        drive.step(steps);
        let step_time = STEP_TIMES[usize::from(command & 3)] * MILLISECOND;
        let moving = u64::from(steps.unsigned_abs()) * step_time;
        if command & VERIFY == 0 {
            return Phase::Ending(drive.wait(now, moving), 0);
        }
        let is_right = |it: &Sector| it.id.cylinder == self.track && !it.has_bad_id();
        match drive.find(self.head, now + moving + SETTLING, is_right) {
            Some((_, wait)) => Phase::Ending(drive.wait(now, moving + SETTLING + wait), 0),
            None => Phase::Ending(drive.wait(now, moving + LONGEST_SEARCH), NOT_FOUND),
        }
    }

    fn find_sector(&mut self, drive: &mut Drive, now: u64, settling: u64) -> Phase {
        let is_write = self.command >> 5 == 0b101;
        let is_named = |it: &Sector| {
            (it.id.cylinder, it.id.number) == (self.track, self.sector)
                && (self.command & COMPARE_SIDE == 0 || it.id.head & 1 == self.command >> 3 & 1)
        };
        let is_usable = |it: &Sector| !it.has_bad_id() && (is_write || !it.has_no_data());
        let found = drive.find(self.head, now + settling, |it| is_named(it) && is_usable(it));
        let Some((sector, wait)) = found else {
            let is_bad = drive.sectors(self.head).iter().any(|it| is_named(it) && it.has_bad_id());
            let outcome = NOT_FOUND | (u8::from(is_bad) * BAD_CHECKSUM);
            return Phase::Ending(drive.wait(now, LONGEST_SEARCH), outcome);
        };
        let due = drive.wait(now, settling + wait + ID_TO_DATA * BYTE);
        let size = raw_track::data_size(sector.id);
        if is_write {
            return Phase::Data(Transfer::writing(size, due), sector.id, 0);
        }
        self.outcome = u8::from(sector.is_deleted()) * DELETED;
        let transfer = Transfer::reading(drive.read_sector(&sector, size), due);
        Phase::Data(transfer, sector.id, u8::from(sector.has_bad_data()) * BAD_CHECKSUM)
    }

    fn read_address(&mut self, drive: &mut Drive, now: u64, settling: u64) -> Phase {
        let Some((sector, wait)) = drive.find(self.head, now + settling, |_| true) else {
            return Phase::Ending(drive.wait(now, LONGEST_SEARCH), NOT_FOUND);
        };
        self.sector = sector.id.cylinder;
        let due = drive.wait(now, settling + wait + BYTE);
        let transfer = Transfer::reading(raw_track::id_field(&sector), due);
        Phase::Data(transfer, sector.id, u8::from(sector.has_bad_id()) * BAD_CHECKSUM)
    }

    fn catch_up(&mut self, drive: &mut Drive, now: u64) {
        self.phase = match std::mem::take(&mut self.phase) {
            Phase::Ending(due, outcome) if now >= due => self.end(outcome),
            Phase::Data(transfer, id, outcome) if transfer.is_over(now) => {
                let lost = u8::from(!transfer.is_whole()) * LOST_DATA;
                self.store(transfer, id, drive);
                if self.command < 0xC0 && self.command & MULTIPLE != 0 && outcome | lost == 0 {
                    self.sector = self.sector.wrapping_add(1);
                    self.find_sector(drive, now, 0)
                } else {
                    self.end(outcome | lost)
                }
            }
            unfinished => unfinished,
        };
    }

    /// A write whose first byte never came leaves the disk alone. Later bytes are taken for zeroes.
    fn store(&self, transfer: Transfer, id: SectorId, drive: &mut Drive) {
        if !transfer.is_write || !transfer.has_begun() {
            return;
        }
        if self.command >> 4 == 0xF {
            drive.write(self.head, |track| *track = raw_track::formatted(&transfer.bytes));
        } else {
            drive.write_sector(self.head, id, transfer.bytes, self.command & WRITE_DELETED != 0);
        }
    }

    fn end(&mut self, outcome: u8) -> Phase {
        self.outcome |= outcome;
        self.has_interrupt = true;
        Phase::Idle
    }
}
