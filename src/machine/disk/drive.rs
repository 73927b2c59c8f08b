//! The drive's mechanism: a head over a disk that is always turning. Times are in T-states.

use serde::{Deserialize, Serialize};

use super::{Disk, Sector, SectorId, Track};

pub const MILLISECOND: u64 = 3500;
/// At 250 kilobits a second.
pub const BYTE: u64 = 112;
/// At five revolutions a second.
pub const TRACK_BYTES: usize = 6250;
pub const REVOLUTION: u64 = TRACK_BYTES as u64 * BYTE;
/// The byte that fills the gaps between sectors.
pub const GAP: u8 = 0x4E;
/// The bytes from the index hole to the first ID, and from the start of an ID to its data.
const LEAD_IN: u64 = 146;
pub const ID_TO_DATA: u64 = 48;
/// The head cannot go further in.
const LAST_CYLINDER: u8 = 85;
const INDEX_PULSE: u64 = 4 * MILLISECOND;
/// The drive still counts as busy for so long after it was used.
const LINGERING: u64 = 250 * MILLISECOND;

/// A `.szx` keeps its fields by name, so those names must last.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Drive {
    #[serde(skip)]
    pub disk: Option<Disk>,
    pub is_protected: bool,
    pub is_turned_over: bool,
    /// The disk has been written to in this frame.
    #[serde(skip)]
    pub was_written: bool,
    /// Seeking, and waiting for a sector to come round, take as long as they really did.
    #[serde(skip)]
    pub takes_true_time: bool,
    pub(super) cylinder: u8,
    /// How much further the disk has turned in the waits that were cut short.
    skipped: u32,
    /// It chooses among a weak sector's copies.
    weak_readings: u8,
    /// When its latest work began and ended.
    used: Option<(u64, u64)>,
}

impl Drive {
    pub fn change_disk(&mut self, disk: Option<Disk>) {
        self.is_protected = false;
        self.is_turned_over = false;
        self.disk = disk;
    }

    pub fn is_busy(&self, now: u64) -> bool {
        self.used.is_some_and(|(start, end)| (start..end.saturating_add(LINGERING)).contains(&now))
    }

    /// The +3's own drive has one head, and ignores which is asked for.
    fn side(&self, head: u8) -> u8 {
        let has_one_head =
            self.disk.as_ref().is_some_and(|it| it.sides() == 1 && !it.format.is_tr_dos());
        u8::from(head != 0 && !has_one_head) ^ u8::from(self.is_turned_over)
    }

    pub(super) fn sectors(&self, head: u8) -> &[Sector] {
        self.disk.as_ref().map_or(&[], |disk| &disk.track(self.cylinder, self.side(head)).sectors)
    }

    /// The disk may have been taken out, or protected, since the command began.
    pub(super) fn write(&mut self, head: u8, change: impl FnOnce(&mut Track)) {
        let side = self.side(head);
        if let Some(disk) = &mut self.disk
            && !self.is_protected
        {
            disk.is_changed = true;
            self.was_written = true;
            change(disk.track_mut(self.cylinder.min(LAST_CYLINDER), side));
        }
    }

    pub(super) fn write_sector(&mut self, head: u8, id: SectorId, data: Vec<u8>, is_deleted: bool) {
        self.write(head, |track| {
            if let Some(sector) = track.sectors.iter_mut().find(|it| it.id == id) {
                *sector = Sector { id, status: [0, u8::from(is_deleted) * Sector::DELETED], data };
            }
        });
    }

    /// Past the end of what the image has, the head finds the gap's bytes.
    pub(super) fn read_sector(&mut self, sector: &Sector, length: usize) -> Vec<u8> {
        let mut data = sector.copy(self.weak_readings.into()).to_vec();
        data.resize(length, GAP);
        if let Some(start) = sector.unrecorded_weakness() {
            data.iter_mut().skip(start).for_each(|byte| *byte ^= self.weak_readings);
        }
        if sector.copies() > 1 || sector.unrecorded_weakness().is_some() {
            self.weak_readings = self.weak_readings.wrapping_add(1);
        }
        data
    }

    pub fn put_head_on(&mut self, cylinder: u8) {
        self.cylinder = cylinder.min(LAST_CYLINDER);
    }

    /// Inward, if `steps` is positive.
    pub(super) fn step(&mut self, steps: i16) {
        self.cylinder = (i16::from(self.cylinder) + steps).clamp(0, LAST_CYLINDER.into()) as u8;
    }

    fn angle(&self, now: u64) -> u64 {
        (now + u64::from(self.skipped)) % REVOLUTION
    }

    pub(super) fn is_at_index(&self, now: u64) -> bool {
        self.disk.is_some() && self.angle(now) < INDEX_PULSE
    }

    pub(super) fn time_to_index(&self, now: u64) -> u64 {
        REVOLUTION - self.angle(now)
    }

    /// The next sector whose ID is wanted, and the time until that ID comes. The sectors share the
    /// track in proportion to their sizes.
    pub(super) fn find(
        &self,
        head: u8,
        now: u64,
        is_wanted: impl Fn(&Sector) -> bool,
    ) -> Option<(Sector, u64)> {
        let sectors = self.sectors(head);
        let room = |sector: &Sector| sector.copy(0).len() as u64 + 2 * ID_TO_DATA;
        let total: u64 = sectors.iter().map(room).sum();
        let mut before = 0;
        let timed = sectors.iter().map(|sector| {
            let place = LEAD_IN * BYTE + before * (REVOLUTION - LEAD_IN * BYTE) / total;
            before += room(sector);
            (sector, (place + REVOLUTION - self.angle(now)) % REVOLUTION)
        });
        let (sector, wait) = timed.filter(|it| is_wanted(it.0)).min_by_key(|it| it.1)?;
        Some((sector.clone(), wait))
    }

    /// When a wait that begins now ends. If it is cut short, the disk turns just as far.
    pub(super) fn wait(&mut self, now: u64, duration: u64) -> u64 {
        let taken = if self.takes_true_time { duration } else { duration.min(MILLISECOND) };
        self.skipped = ((u64::from(self.skipped) + duration - taken) % REVOLUTION) as u32;
        self.used = Some((now, now + taken));
        now + taken
    }
}
