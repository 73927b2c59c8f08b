//! Reading sectors as a DOS does, and saying where a fault is.

use crate::formats::bytes::{Fault, Result};
use crate::machine::disk::{Disk, Sector, SectorId, Track};

/// A side of a cylinder, and the number in a sector's ID.
#[derive(Clone, Copy)]
pub struct Address {
    pub cylinder: u8,
    pub side: u8,
    pub sector: u8,
}

impl Address {
    pub fn fault(self, disk: &Disk, cause: impl Into<Fault>) -> Fault {
        let track = track_name(disk, self.cylinder, self.side);
        cause.into().within(format!("{track}, sector {}", self.sector))
    }

    /// It fails where the DOS would report an error.
    pub fn read(self, disk: &Disk, size: usize) -> Result<&[u8]> {
        let cause = match disk.track(self.cylinder, self.side).sector(self.sector) {
            None => "it is missing",
            Some(sector) if sector.has_no_data() => "its data is missing",
            Some(sector) if sector.has_bad_id() || sector.has_bad_data() => "its checksum is wrong",
            Some(sector) => match sector.data.get(..size) {
                Some(data) => return Ok(data),
                None => "it is too short",
            },
        };
        Err(self.fault(disk, cause))
    }

    /// The sector must be there, and be no shorter than `bytes`.
    pub fn write(self, disk: &mut Disk, bytes: &[u8]) {
        self.sector_mut(disk).data[..bytes.len()].copy_from_slice(bytes);
    }

    pub fn sector_mut(self, disk: &mut Disk) -> &mut Sector {
        let sector = disk.track_mut(self.cylinder, self.side).sector_mut(self.sector);
        sector.expect("the disk has been formatted")
    }
}

pub fn track_name(disk: &Disk, cylinder: u8, side: u8) -> String {
    if disk.sides() > 1 {
        format!("track {cylinder}, side {side}")
    } else {
        format!("track {cylinder}")
    }
}

/// Each cylinder and side, in the order that every image has them.
pub fn each_track(disk: &Disk) -> impl Iterator<Item = (u8, u8)> + use<> {
    let sides = disk.sides();
    (0..disk.cylinders()).flat_map(move |cylinder| (0..sides).map(move |side| (cylinder, side)))
}

/// A track of `count` sectors, numbered from 1. Each is two places after the one before, which
/// gives a DOS time to deal with it.
pub fn formatted(cylinder: u8, count: u8, size_code: u8, gap: u8, filler: u8) -> Track {
    let sector = |place: u8| {
        let number = 1 + place / 2 + place % 2 * count.div_ceil(2);
        let id = SectorId { cylinder, head: 0, number, size_code };
        Sector::new(id, vec![filler; id.size()])
    };
    Track { sectors: (0..count).map(sector).collect(), size_code, gap, filler }
}

/// The sectors' bytes, as far as the first that cannot be read, and that one's fault.
pub fn read_all(
    disk: &Disk,
    addresses: impl IntoIterator<Item = Address>,
    size: usize,
) -> (Vec<u8>, Option<Fault>) {
    let mut bytes = Vec::new();
    let mut sectors = addresses.into_iter().map(|it| it.read(disk, size));
    let outcome = sectors.try_for_each(|data| data.map(|data| bytes.extend(data)));
    (bytes, outcome.err())
}
