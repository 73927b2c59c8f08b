//! DSK. In the standard form all tracks are one size, and so are all of a track's sectors. The
//! extended form gives each its own.

use super::sectors::{Address, each_track, track_name};
use crate::formats::bytes::{Bytes, Result};
use crate::machine::disk::{Disk, DiskFormat, Sector, SectorId, Track};

const STANDARD: &[u8] = b"MV - CPCEMU Disk-File\r\nDisk-Info\r\n";
const EXTENDED: &[u8] = b"EXTENDED CPC DSK File\r\nDisk-Info\r\n";
const TRACK_MARK: &[u8] = b"Track-Info";
/// Programs differ in what they write after this much of the signature.
const SIGNATURE_SIZE: usize = 8;
/// Headers and tracks come in units of this size.
const UNIT: usize = 256;
const SECTOR_LIST: usize = 24;
/// The header has room for this many tracks' sizes.
const MOST_TRACKS: usize = 204;

pub fn has_signature(file: &[u8]) -> bool {
    let is_text_after = file.get(0x30..0x32).is_some_and(|it| it.iter().all(|&it| it >= b' '));
    [STANDARD, EXTENDED]
        .iter()
        .any(|it| file.starts_with(it) || file.starts_with(&it[..SIGNATURE_SIZE]) && !is_text_after)
}

pub fn read(file: &[u8]) -> Result<Disk> {
    if !has_signature(file) {
        return Err("at offset 0: the signature of a .dsk file is not there".into());
    }
    let is_extended = file.starts_with(&EXTENDED[..SIGNATURE_SIZE]);
    let mut bytes = Bytes::new(file);
    let mut header = bytes.section(UNIT).map_err(|it| it.within("the disk's header"))?;
    let [.., cylinders, sides] = header.array::<0x32>()?;
    let standard_size = usize::from(header.u16()?);
    let count = usize::from(cylinders) * usize::from(sides);
    if !(1..=2).contains(&sides) || !(1..=MOST_TRACKS).contains(&count) {
        let rule = format!("a disk has one or two sides, and 1 to {MOST_TRACKS} tracks in all");
        return Err(format!(
            "at offset 48: it claims {cylinders} tracks on {sides} sides, and {rule}"
        )
        .into());
    }
    let mut disk = Disk::new(DiskFormat::Dsk, cylinders, sides);
    for (cylinder, side) in each_track(&disk) {
        let size = if is_extended { usize::from(header.u8()?) * UNIT } else { standard_size };
        if size > 0 || !is_extended {
            // If the file ends within the track, the sector that it ends in is the place to name.
            let stored = bytes.section(size.min(file.len() - bytes.offset))?;
            read_track(stored, is_extended, &mut disk, cylinder, side)?;
        }
    }
    if bytes.starts_with(b"Offset-Info") {
        disk.lost = Some("the exact places of its sectors");
    }
    Ok(disk)
}

fn read_track(
    mut bytes: Bytes,
    is_extended: bool,
    disk: &mut Disk,
    cylinder: u8,
    side: u8,
) -> Result<()> {
    let name = track_name(disk, cylinder, side);
    let offset = bytes.offset;
    let header = bytes.array::<SECTOR_LIST>().map_err(|it| it.within(&name))?;
    if !header.starts_with(TRACK_MARK) {
        return Err(format!("{name}: its Track-Info mark is not at offset {offset}").into());
    }
    let [.., rate, mode, size_code, count, gap, filler] = header;
    // Each is 0 if it is not known. The +3's is double density, in MFM.
    if is_extended && count > 0 && (matches!(rate, 2 | 3) || mode == 1) {
        disk.lost = Some("tracks of another density");
    }
    let list =
        bytes.take(header_size(count.into()) - SECTOR_LIST).map_err(|it| it.within(&name))?;
    let mut track = Track { sectors: Vec::new(), size_code, gap, filler };
    for &[c, head, number, n, st1, st2, low, high] in &list.as_chunks().0[..count.into()] {
        let id = SectorId { cylinder: c, head, number, size_code: n };
        let length =
            if is_extended { u16::from_le_bytes([low, high]).into() } else { slot_size(size_code) };
        let address = Address { cylinder, side, sector: number };
        let mut data = bytes.take(length).map_err(|it| address.fault(disk, it))?;
        if !is_extended {
            data = &data[..length.min(id.size())];
        }
        track.sectors.push(Sector { id, status: [st1, st2], data: data.into() });
    }
    *disk.track_mut(cylinder, side) = track;
    Ok(())
}

/// With more than 29 sectors, the list runs on into another unit.
fn header_size(sectors: usize) -> usize {
    (SECTOR_LIST + 8 * sectors).next_multiple_of(UNIT)
}

/// What the standard form stores of each sector. No more than 6K fits on a track.
fn slot_size(size_code: u8) -> usize {
    (128 << size_code.min(6)).min(0x1800)
}

/// In the standard form, which more programs read, if that holds it.
pub fn write(disk: &Disk) -> Result<Vec<u8>> {
    let tracks: Vec<_> =
        each_track(disk).map(|(cylinder, side)| disk.track(cylinder, side)).collect();
    if !(1..=MOST_TRACKS).contains(&tracks.len()) {
        return Err(
            format!("it has {} tracks, and a .dsk holds 1 to {MOST_TRACKS}", tracks.len()).into()
        );
    }
    let is_standard = tracks.iter().all(|track| {
        let is_plain =
            |it: &Sector| it.id.size_code == track.size_code && it.data.len() == it.id.size();
        (track.sectors.len(), track.size_code) == (tracks[0].sectors.len(), tracks[0].size_code)
            && (1..=29).contains(&track.sectors.len())
            && track.size_code < 6
            && track.sectors.iter().all(is_plain)
    });
    let mut file = [if is_standard { STANDARD } else { EXTENDED }, b"typein"].concat();
    file.resize(UNIT, 0);
    file[0x30..0x32].copy_from_slice(&[disk.cylinders(), disk.sides()]);
    for (index, (cylinder, side)) in each_track(disk).enumerate() {
        let stored = write_track(tracks[index], cylinder, side, is_standard);
        let (Ok(units), ..=255) = (u8::try_from(stored.len() / UNIT), tracks[index].sectors.len())
        else {
            return Err(format!(
                "{}: it is more than a .dsk holds",
                track_name(disk, cylinder, side)
            )
            .into());
        };
        // The standard form's one size is a word, of which this is the high byte.
        file[if is_standard { 0x33 } else { 0x34 + index }] = units;
        file.extend(stored);
    }
    Ok(file)
}

fn write_track(track: &Track, cylinder: u8, side: u8, is_standard: bool) -> Vec<u8> {
    if track.sectors.is_empty() {
        return Vec::new();
    }
    let count = track.sectors.len();
    let mut bytes = [TRACK_MARK, b"\r\n\0\0\0\0"].concat();
    bytes.extend([cylinder, side, 0, 0, track.size_code, count as u8, track.gap, track.filler]);
    for Sector { id, status, data } in &track.sectors {
        bytes.extend([id.cylinder, id.head, id.number, id.size_code, status[0], status[1]]);
        bytes.extend(if is_standard { 0 } else { data.len() as u16 }.to_le_bytes());
    }
    bytes.resize(header_size(count), 0);
    bytes.extend(track.sectors.iter().flat_map(|it| &it.data));
    bytes.resize(bytes.len().next_multiple_of(UNIT), 0);
    bytes
}
