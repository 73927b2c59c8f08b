//! TRD: a TR-DOS disk's sectors in order, and nothing else. The unused ones at the end may be left out.

use super::sectors::{Address, each_track, track_name};
use super::tr_dos_files::{self, INFO_SECTOR, MOST_CYLINDERS, SECTOR_SIZE, SECTORS, TRACK_SIZE};
use crate::formats::bytes::Result;
use crate::machine::disk::{Disk, DiskFormat, Sector};
use crate::machine::is_screen_size;

fn info_sector(file: &[u8]) -> Option<&[u8]> {
    file.get(INFO_SECTOR * SECTOR_SIZE..)?.get(..SECTOR_SIZE)
}

/// Two bytes may match by chance, so a file of any but a disk's own sizes must have more to show.
pub fn is_likely(file: &[u8]) -> bool {
    let Some(info) = info_sector(file) else { return false };
    let is_whole_disk = file.len().is_multiple_of(TRACK_SIZE) && file.len() >= 40 * TRACK_SIZE;
    let is_in_sectors = file.len().is_multiple_of(SECTOR_SIZE) && !is_screen_size(file.len());
    let is_shaped = tr_dos_files::shape(info).is_some();
    let is_otherwise_blank = info[..0xE0].iter().all(|&it| it == 0);
    tr_dos_files::has_mark(info)
        && (is_whole_disk || is_shaped && (is_in_sectors || is_otherwise_blank))
}

pub fn read(file: &[u8]) -> Result<Disk> {
    let Some(info) = info_sector(file) else {
        let sector = 1 + file.len() / SECTOR_SIZE;
        return Err(
            format!("track 0, sector {sector}: the file ends here, within the catalogue").into()
        );
    };
    if !tr_dos_files::has_mark(info) {
        return Err("track 0, sector 9: TR-DOS's mark is not there".into());
    }
    let (cylinders, sides) = tr_dos_files::shape(info).unwrap_or((80, 2));
    let stored = |sides: u8| file.len().div_ceil(usize::from(sides) * TRACK_SIZE);
    // A disk of two sides may have been formatted as if it had one.
    let sides = if stored(sides) > MOST_CYLINDERS.into() { 2 } else { sides };
    let cylinders = u8::try_from(stored(sides)).unwrap_or(u8::MAX).max(cylinders);
    if cylinders > MOST_CYLINDERS {
        let length = file.len();
        return Err(format!(
            "its {length} bytes are more than a disk's {MOST_CYLINDERS} tracks hold"
        )
        .into());
    }
    let mut disk = tr_dos_files::formatted(DiskFormat::Trd, cylinders, sides);
    for (index, data) in file.chunks(SECTOR_SIZE).enumerate() {
        tr_dos_files::address(&disk, index).write(&mut disk, data);
    }
    // What a file needs and the image lacks must not pass for zeros.
    let size = usize::from(cylinders) * usize::from(sides) * SECTORS;
    for entry in tr_dos_files::entries(&disk)?.iter().filter(|it| !it.is_erased()) {
        for index in entry.sectors().filter(|it| (file.len() / SECTOR_SIZE..size).contains(it)) {
            tr_dos_files::address(&disk, index).sector_mut(&mut disk).status = [1, Sector::NO_DATA];
        }
    }
    Ok(disk)
}

pub fn write(disk: &Disk) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    for (cylinder, side) in each_track(disk) {
        let track = disk.track(cylinder, side);
        if track.sectors.len() != SECTORS {
            let name = track_name(disk, cylinder, side);
            let count = track.sectors.len();
            return Err(format!(
                "{name}: it has {count} sectors, and a .trd holds only tracks of {SECTORS}"
            )
            .into());
        }
        for number in 1..=SECTORS as u8 {
            let address = Address { cylinder, side, sector: number };
            let is_plain = |it: &&Sector| {
                it.status == [0; 2]
                    && it.data.len() == SECTOR_SIZE
                    && (it.id.cylinder, it.id.size_code) == (cylinder, 1)
            };
            let odd = || address.fault(disk, "it is damaged or unusual, and a .trd cannot say so");
            file.extend(&track.sector(number).filter(is_plain).ok_or_else(odd)?.data);
        }
    }
    // Only the catalogue says how many sides there are.
    match read(&file) {
        Ok(again) if again.sides() == disk.sides() => Ok(file),
        _ => {
            Err("track 0, sector 9: it does not describe the disk, and a .trd depends on that"
                .into())
        }
    }
}
