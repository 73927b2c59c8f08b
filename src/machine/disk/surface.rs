//! A floppy disk, as a controller finds it: tracks of sectors, with whatever is odd about them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// The form of a disk's file, which also says whose disk it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiskFormat {
    /// The +3's.
    Dsk,
    /// TR-DOS's, as every sector.
    Trd,
    /// TR-DOS's, as only its files.
    Scl,
}

impl DiskFormat {
    pub fn is_tr_dos(self) -> bool {
        self != Self::Dsk
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Dsk => "dsk",
            Self::Trd => "trd",
            Self::Scl => "scl",
        }
    }
}

/// Copies share their tracks until one is written, so cloning and comparing them costs little.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Disk {
    /// The path of the file that it came from, if any.
    pub name: Arc<str>,
    pub format: DiskFormat,
    /// What its file has that is not kept here, and that saving it would therefore lose.
    pub lost: Option<&'static str>,
    /// A machine has written to it.
    pub is_changed: bool,
    /// Each cylinder's two sides.
    cylinders: Arc<Vec<[Arc<Track>; 2]>>,
    sides: u8,
}

/// With no sectors, it is unformatted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Track {
    /// In the order in which they pass the head.
    pub sectors: Vec<Sector>,
    /// The size code, the gap between sectors and the byte with which it was formatted.
    pub size_code: u8,
    pub gap: u8,
    pub filler: u8,
}

/// What is written in front of a sector. It need not say where the sector really is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SectorId {
    pub cylinder: u8,
    pub head: u8,
    pub number: u8,
    /// The size is 128 bytes, doubled this many times.
    pub size_code: u8,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sector {
    pub id: SectorId,
    /// The uPD765's ST1 and ST2 after reading it, as a `.dsk` keeps them.
    pub status: [u8; 2],
    /// It may be shorter or longer than its ID says. A weak sector, which reads differently each
    /// time, has several whole copies, one after another.
    pub data: Vec<u8>,
}

impl Disk {
    /// An unformatted disk, with one side or two.
    pub fn new(format: DiskFormat, cylinders: u8, sides: u8) -> Self {
        Self {
            name: "".into(),
            format,
            lost: None,
            is_changed: false,
            cylinders: Arc::new(vec![Default::default(); cylinders.into()]),
            sides,
        }
    }

    pub fn cylinders(&self) -> u8 {
        self.cylinders.len() as u8
    }

    pub fn sides(&self) -> u8 {
        self.sides
    }

    /// Beyond the disk's edges, every track is unformatted.
    pub fn track(&self, cylinder: u8, side: u8) -> &Track {
        static UNFORMATTED: Track = Track { sectors: Vec::new(), size_code: 0, gap: 0, filler: 0 };
        let sides = self.cylinders.get(usize::from(cylinder));
        sides.and_then(|it| it.get(usize::from(side))).map_or(&UNFORMATTED, |track| track)
    }

    /// The disk grows to have this track. `cylinder` is below 255, and `side` is 0 or 1.
    pub fn track_mut(&mut self, cylinder: u8, side: u8) -> &mut Track {
        let cylinders = Arc::make_mut(&mut self.cylinders);
        if cylinders.len() <= cylinder.into() {
            cylinders.resize(usize::from(cylinder) + 1, Default::default());
        }
        self.sides = self.sides.max(side + 1);
        Arc::make_mut(&mut cylinders[usize::from(cylinder)][usize::from(side)])
    }
}

impl Track {
    /// The first sector with this number.
    pub fn sector(&self, number: u8) -> Option<&Sector> {
        self.sectors.iter().find(|it| it.id.number == number)
    }

    pub fn sector_mut(&mut self, number: u8) -> Option<&mut Sector> {
        self.sectors.iter_mut().find(|it| it.id.number == number)
    }
}

impl SectorId {
    /// The uPD765 takes any code above 8 for 8.
    pub fn size(self) -> usize {
        128 << self.size_code.min(8)
    }
}

impl From<[u8; 4]> for SectorId {
    fn from([cylinder, head, number, size_code]: [u8; 4]) -> Self {
        Self { cylinder, head, number, size_code }
    }
}

impl From<SectorId> for [u8; 4] {
    fn from(id: SectorId) -> Self {
        [id.cylinder, id.head, id.number, id.size_code]
    }
}

impl Sector {
    /// In ST1, a checksum is wrong. In ST2 as well, it is the data's and not the ID's.
    pub const BAD_CHECKSUM: u8 = 0x20;
    /// In ST2.
    pub const DELETED: u8 = 0x40;
    /// In ST2, the ID has no data after it.
    pub const NO_DATA: u8 = 0x01;

    /// A sector with nothing odd about it.
    pub fn new(id: SectorId, data: Vec<u8>) -> Self {
        Self { id, status: [0; 2], data }
    }

    pub fn is_deleted(&self) -> bool {
        self.status[1] & Self::DELETED != 0
    }

    pub fn has_bad_id(&self) -> bool {
        self.status[0] & Self::BAD_CHECKSUM != 0 && !self.has_bad_data()
    }

    pub fn has_bad_data(&self) -> bool {
        self.status[1] & Self::BAD_CHECKSUM != 0
    }

    pub fn has_no_data(&self) -> bool {
        self.status[1] & Self::NO_DATA != 0
    }

    /// More than one if it is weak.
    pub fn copies(&self) -> usize {
        let size = self.id.size();
        if self.data.len().is_multiple_of(size) { (self.data.len() / size).max(1) } else { 1 }
    }

    /// Where its weak bytes begin, if it is Speedlock's weak sector and the image has only one copy.
    pub(super) fn unrecorded_weakness(&self) -> Option<usize> {
        const AFTER_FILLER: usize = 336;
        let is_speedlocks = self.id == [0, 0, 2, 2].into() && self.has_bad_data();
        let first_half = self.data.get(..256)?;
        let has_filler = first_half.iter().all(|&byte| byte == first_half[0]);
        (is_speedlocks && self.copies() == 1).then_some(if has_filler { AFTER_FILLER } else { 0 })
    }

    /// What the given reading of it finds. The copies take turns.
    pub fn copy(&self, reading: usize) -> &[u8] {
        let length = self.data.len() / self.copies();
        &self.data[reading % self.copies() * length..][..length]
    }
}
