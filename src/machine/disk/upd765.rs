//! The uPD765A controller, from NEC's data sheet, as the +3 wires it: polled, with one line to
//! choose a drive, and with no terminal count. Each access first catches up with the time.
//!
//! A command is some bytes from the processor, perhaps some data, and then some bytes of result.

use serde::{Deserialize, Serialize};

use super::drive::{BYTE, Drive, ID_TO_DATA, MILLISECOND, REVOLUTION};
use super::transfer::Transfer;
use super::{Sector, SectorId, Track};

// Commands, by their low five bits, and two of their other bits.
const READ_TRACK: u8 = 0x02;
const SPECIFY: u8 = 0x03;
const SENSE_DRIVE: u8 = 0x04;
const WRITE: u8 = 0x05;
const READ: u8 = 0x06;
const RECALIBRATE: u8 = 0x07;
const SENSE_INTERRUPT: u8 = 0x08;
const WRITE_DELETED: u8 = 0x09;
const READ_ID: u8 = 0x0A;
const READ_DELETED: u8 = 0x0C;
const FORMAT: u8 = 0x0D;
const SEEK: u8 = 0x0F;
const SCAN_EQUAL: u8 = 0x11;
const SCAN_LOW: u8 = 0x19;
const SCAN_HIGH: u8 = 0x1D;
const SKIP: u8 = 0x20;
const BOTH_SIDES: u8 = 0x80;
/// In a command's second byte, above the drive's number.
const HEAD: u8 = 0x04;

// The main status register.
const BUSY: u8 = 0x10;
const IN_DATA: u8 = 0x20;
const TO_PROCESSOR: u8 = 0x40;
const REQUEST: u8 = 0x80;
// ST0.
const NOT_READY: u8 = 0x08;
const EQUIPMENT_FAULT: u8 = 0x10;
const SEEK_END: u8 = 0x20;
const ABNORMAL: u8 = 0x40;
const INVALID: u8 = 0x80;
// ST1.
const NO_MARK: u8 = 0x01;
const NOT_WRITABLE: u8 = 0x02;
const NOT_FOUND: u8 = 0x04;
const OVERRUN: u8 = 0x10;
const END_OF_CYLINDER: u8 = 0x80;
// ST2.
const BAD_CYLINDER: u8 = 0x02;
const SCAN_FAILED: u8 = 0x04;
const SCAN_WAS_EQUAL: u8 = 0x08;
const WRONG_CYLINDER: u8 = 0x10;
const OTHER_MARK: u8 = 0x40;
// ST3.
const TWO_SIDED: u8 = 0x08;
const TRACK_0: u8 = 0x10;
const READY: u8 = 0x20;
const PROTECTED: u8 = 0x40;

const MOST_RECALIBRATING_STEPS: u8 = 77;
const LONGEST_SEARCH: u64 = 2 * REVOLUTION;

/// A `.szx` keeps its fields by name, so those names must last.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Upd765 {
    /// For a transfer: its code, the drive and head, a sector's ID, the last sector, the gap, and
    /// the length of a short sector or a scan's step.
    command: [u8; 9],
    phase: Phase,
    /// The sector that a transfer has reached.
    id: SectorId,
    /// ST1 and ST2 so far.
    errors: [u8; 2],
    /// Where it believes that each drive's head is.
    cylinders: [u8; 4],
    /// For each drive, when its seek ends and the ST0 that it then has to report.
    seeks: [Option<(u64, u8)>; 4],
    step_rate: u8,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
enum Phase {
    /// So many of its bytes have come.
    Command(usize),
    /// With the bytes that a scan compares.
    Data(Transfer, Vec<u8>),
    /// From this time on. The last byte is read first.
    Result(u64, Vec<u8>),
}

impl Default for Phase {
    fn default() -> Self {
        Self::Command(0)
    }
}

impl Upd765 {
    pub fn status(&mut self, drive: &mut Drive, now: u64) -> u8 {
        self.catch_up(drive, now);
        let seeking = self.seeks.iter().rfold(0, |bits, seek| bits << 1 | u8::from(seek.is_some()));
        seeking
            | match &self.phase {
                Phase::Command(0) => REQUEST,
                Phase::Command(_) => REQUEST | BUSY,
                Phase::Data(transfer, _) => {
                    let direction = if transfer.is_write { 0 } else { TO_PROCESSOR };
                    BUSY | IN_DATA | direction | (u8::from(transfer.wants_byte(now)) * REQUEST)
                }
                Phase::Result(due, _) if now < *due => BUSY | IN_DATA,
                Phase::Result(..) => BUSY | TO_PROCESSOR | REQUEST,
            }
    }

    pub fn read(&mut self, drive: &mut Drive, now: u64) -> Option<u8> {
        self.catch_up(drive, now);
        match &mut self.phase {
            Phase::Data(transfer, _) => transfer.next_byte(now, false).copied(),
            Phase::Result(due, bytes) if now >= *due => {
                let byte = bytes.pop();
                if bytes.is_empty() {
                    self.phase = Phase::Command(0);
                }
                byte
            }
            _ => None,
        }
    }

    pub fn write(&mut self, value: u8, is_motor_on: bool, drive: &mut Drive, now: u64) {
        self.catch_up(drive, now);
        match &mut self.phase {
            Phase::Command(count) => {
                self.command[(*count).min(8)] = value;
                *count = count.saturating_add(1);
                if *count >= length_of(self.command[0] & 0x1F) {
                    let is_ready = self.has_drive() && is_motor_on && drive.disk.is_some();
                    self.phase = self.begin(is_ready, drive, now);
                }
            }
            Phase::Data(transfer, _) => {
                if let Some(byte) = transfer.next_byte(now, true) {
                    *byte = value;
                }
            }
            Phase::Result(..) => {}
        }
    }

    fn code(&self) -> u8 {
        self.command[0] & 0x1F
    }

    /// The drive's number and the head, as ST0 and ST3 give them.
    fn unit(&self) -> u8 {
        self.command[1] & 7
    }

    fn has_drive(&self) -> bool {
        self.unit() & 1 == 0
    }

    fn head(&self) -> u8 {
        self.unit() / HEAD
    }

    fn is_scan(&self) -> bool {
        matches!(self.code(), SCAN_EQUAL | SCAN_LOW | SCAN_HIGH)
    }

    fn begin(&mut self, is_ready: bool, drive: &mut Drive, now: u64) -> Phase {
        let [_, rates, cylinder, head, number, size_code, ..] = self.command;
        self.errors = [0; 2];
        if length_of(self.code()) == self.command.len() {
            self.id = SectorId { cylinder, head, number, size_code };
        }
        match self.code() {
            SPECIFY => {
                self.step_rate = rates >> 4;
                Phase::Command(0)
            }
            SENSE_DRIVE => Phase::Result(now, vec![self.drive_status(is_ready, drive)]),
            SENSE_INTERRUPT => Phase::Result(now, self.ended_seek(now)),
            RECALIBRATE | SEEK => {
                self.seek(is_ready, drive, now);
                Phase::Command(0)
            }
            code if length_of(code) == 1 => Phase::Result(now, vec![INVALID]),
            _ if !is_ready => self.result(now, ABNORMAL | NOT_READY),
            WRITE | WRITE_DELETED | FORMAT if drive.is_protected => self.fail(now, NOT_WRITABLE),
            READ_ID => self.read_id(drive, now),
            FORMAT => {
                let due = drive.wait(now, drive.time_to_index(now));
                Phase::Data(Transfer::writing(4 * usize::from(self.command[3]), due), Vec::new())
            }
            READ_TRACK => self.find_sector(drive, now, drive.time_to_index(now)),
            _ => self.find_sector(drive, now, 0),
        }
    }

    /// An empty drive says that it is protected, which is how +3DOS finds that it is there.
    fn drive_status(&self, is_ready: bool, drive: &Drive) -> u8 {
        let bits = [
            (drive.disk.as_ref().is_some_and(|it| it.sides() == 2), TWO_SIDED),
            (drive.cylinder == 0, TRACK_0),
            (is_ready, READY),
            (drive.is_protected || drive.disk.is_none(), PROTECTED),
        ];
        let set = bits.into_iter().filter(|bit| bit.0 && self.has_drive());
        set.fold(self.unit(), |status, bit| status | bit.1)
    }

    fn seek(&mut self, is_ready: bool, drive: &mut Drive, now: u64) {
        let number = usize::from(self.unit() & 3);
        let is_recalibrating = self.code() == RECALIBRATE;
        let wanted = if is_recalibrating { 0 } else { self.command[2] };
        let status = self.unit() | SEEK_END;
        if !is_ready {
            self.seeks[number] = Some((now, status | ABNORMAL | NOT_READY));
            return;
        }
        let from = if is_recalibrating {
            drive.cylinder.min(MOST_RECALIBRATING_STEPS)
        } else {
            self.cylinders[number]
        };
        drive.step(i16::from(wanted) - i16::from(from));
        self.cylinders[number] = wanted;
        let step_time = 2 * u64::from(16 - self.step_rate % 16) * MILLISECOND;
        let due = drive.wait(now, u64::from(wanted.abs_diff(from)) * step_time);
        let has_failed = is_recalibrating && drive.cylinder != 0;
        let fault = u8::from(has_failed) * (ABNORMAL | EQUIPMENT_FAULT);
        self.seeks[number] = Some((due, status | fault));
    }

    fn ended_seek(&mut self, now: u64) -> Vec<u8> {
        let mut drives = self.seeks.iter_mut().zip(self.cylinders);
        let ended = drives
            .find_map(|(seek, cylinder)| Some(vec![cylinder, seek.take_if(|it| it.0 <= now)?.1]));
        ended.unwrap_or(vec![INVALID])
    }

    fn read_id(&mut self, drive: &mut Drive, now: u64) -> Phase {
        let Some((sector, wait)) = drive.find(self.head(), now, |it| !it.has_bad_id()) else {
            return self.fail(drive.wait(now, LONGEST_SEARCH), NO_MARK);
        };
        self.id = sector.id;
        self.result(drive.wait(now, wait + 10 * BYTE), 0)
    }

    /// The search begins after `delay`. READ TRACK takes whichever sector comes.
    fn find_sector(&mut self, drive: &mut Drive, now: u64, delay: u64) -> Phase {
        let takes_any = self.code() == READ_TRACK;
        let found = drive.find(self.head(), now + delay, |it| takes_any || it.id == self.id);
        let Some((sector, wait)) = found else { return self.give_up(drive, now) };
        let due = drive.wait(now, delay + wait + ID_TO_DATA * BYTE);
        let length = match self.id.size_code {
            0 if !self.is_scan() => usize::from(self.command[8]).min(128),
            _ => self.id.size(),
        };
        if sector.has_bad_id() && !takes_any {
            return self.fail(due, Sector::BAD_CHECKSUM);
        } else if matches!(self.code(), WRITE | WRITE_DELETED) {
            return Phase::Data(Transfer::writing(length, due), Vec::new());
        } else if sector.has_no_data() {
            self.errors[1] |= Sector::NO_DATA;
            return self.fail(due, NO_MARK);
        }
        if !takes_any && sector.is_deleted() != (self.code() == READ_DELETED) {
            self.errors[1] |= OTHER_MARK;
            if self.command[0] & SKIP != 0 {
                return Phase::Data(Transfer::reading(Vec::new(), due), Vec::new());
            }
        }
        if sector.id != self.id {
            self.errors[0] |= NOT_FOUND;
        }
        if sector.has_bad_data() || sector.id.size() != self.id.size() {
            self.errors = self.errors.map(|bits| bits | Sector::BAD_CHECKSUM);
        }
        let data = drive.read_sector(&sector, length);
        if self.is_scan() {
            Phase::Data(Transfer::writing(length, due), data)
        } else {
            Phase::Data(Transfer::reading(data, due), Vec::new())
        }
    }

    fn give_up(&mut self, drive: &mut Drive, now: u64) -> Phase {
        let sectors = drive.sectors(self.head());
        let wanted = self.id;
        for id in sectors.iter().map(|it| it.id) {
            if id.number == wanted.number && id.cylinder != wanted.cylinder {
                self.errors[1] |= WRONG_CYLINDER | (u8::from(id.cylinder == 0xFF) * BAD_CYLINDER);
            }
        }
        let error = if sectors.is_empty() { NO_MARK } else { NOT_FOUND };
        self.fail(drive.wait(now, LONGEST_SEARCH), error)
    }

    fn catch_up(&mut self, drive: &mut Drive, now: u64) {
        self.phase = match std::mem::take(&mut self.phase) {
            Phase::Data(transfer, on_disk) if transfer.is_over(now) => {
                self.after_data(transfer, &on_disk, drive, now)
            }
            unfinished => unfinished,
        };
    }

    fn after_data(&mut self, data: Transfer, on_disk: &[u8], drive: &mut Drive, now: u64) -> Phase {
        if !data.is_whole() {
            return self.fail(now, OVERRUN);
        }
        match self.code() {
            FORMAT => {
                let track = self.formatted(&data.bytes);
                drive.write(self.head(), |old| *old = track);
                return self.result(drive.wait(now, drive.time_to_index(now)), 0);
            }
            code @ (WRITE | WRITE_DELETED) => {
                let mut bytes = data.bytes;
                bytes.resize(self.id.size(), 0);
                drive.write_sector(self.head(), self.id, bytes, code == WRITE_DELETED);
            }
            code if self.is_scan() && data.is_write => {
                // FF matches anything.
                let mut pairs = on_disk.iter().zip(data.bytes).filter(|it| it.1 != 0xFF);
                match pairs.find(|&(&found, given)| found != given) {
                    None => {
                        self.errors[1] |= SCAN_WAS_EQUAL;
                        return self.result(now, 0);
                    }
                    Some((&found, given)) if code != SCAN_EQUAL => {
                        if (found < given) == (code == SCAN_LOW) {
                            return self.result(now, 0);
                        }
                    }
                    Some(_) => {}
                }
            }
            _ => {}
        }
        self.go_on(drive, now)
    }

    /// With no terminal count, a transfer that has gone well runs off the end of the cylinder.
    fn go_on(&mut self, drive: &mut Drive, now: u64) -> Phase {
        let is_last = self.id.number == self.command[6];
        let has_bad_data = self.errors[1] & Sector::BAD_CHECKSUM != 0;
        let has_read_other_mark = self.errors[1] & OTHER_MARK != 0 && self.command[0] & SKIP == 0;
        if has_bad_data && self.code() != READ_TRACK || has_read_other_mark {
            return self.result(now, ABNORMAL);
        } else if !is_last {
            let step = if self.is_scan() { self.command[8].clamp(1, 2) } else { 1 };
            self.id.number = self.id.number.wrapping_add(step);
        } else if self.command[0] & BOTH_SIDES != 0 && self.head() == 0 {
            self.command[1] |= HEAD;
            self.id = SectorId { head: self.id.head ^ 1, number: 1, ..self.id };
        } else {
            self.id = SectorId { cylinder: self.id.cylinder.wrapping_add(1), number: 1, ..self.id };
            self.errors[1] |= u8::from(self.is_scan()) * SCAN_FAILED;
            return self.fail(now, END_OF_CYLINDER);
        }
        self.find_sector(drive, now, 0)
    }

    /// Sectors that do not fit in a revolution write over the first ones.
    fn formatted(&self, ids: &[u8]) -> Track {
        let [_, _, size_code, _, gap, filler, ..] = self.command;
        let size = SectorId { size_code, ..SectorId::default() }.size();
        let most = (REVOLUTION / BYTE / (size as u64 + ID_TO_DATA)).max(1) as usize;
        let ids = ids.as_chunks().0;
        let kept = ids[ids.len().saturating_sub(most)..].iter();
        let sectors = kept.map(|&id: &[u8; 4]| Sector::new(id.into(), vec![filler; size]));
        Track { sectors: sectors.collect(), size_code, gap, filler }
    }

    /// `error` is for ST1.
    fn fail(&mut self, due: u64, error: u8) -> Phase {
        self.errors[0] |= error;
        self.result(due, ABNORMAL)
    }

    fn result(&self, due: u64, status: u8) -> Phase {
        let bytes = [status | self.unit()].into_iter().chain(self.errors);
        Phase::Result(due, bytes.chain(<[u8; 4]>::from(self.id)).rev().collect())
    }
}

/// The bytes in a command, with its first.
fn length_of(code: u8) -> usize {
    match code {
        SENSE_DRIVE | RECALIBRATE | READ_ID => 2,
        SPECIFY | SEEK => 3,
        FORMAT => 6,
        READ | READ_DELETED | READ_TRACK | WRITE | WRITE_DELETED => 9,
        SCAN_EQUAL | SCAN_LOW | SCAN_HIGH => 9,
        _ => 1,
    }
}
