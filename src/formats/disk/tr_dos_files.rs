//! TR-DOS's files. Track 0 has the catalogue and then a sector about the disk. Each file is one run
//! of sectors, counted across both sides.

use std::ops::Range;

use super::Catalogue;
use super::sectors::{self, Address, each_track, read_all};
use crate::basic::{LINE_LIMIT, charset};
use crate::formats::bytes::{Result, words};
use crate::formats::saved_file::{FileKind, SavedFile, padded, unpadded};
use crate::machine::disk::{Disk, DiskFormat};

pub const SECTOR_SIZE: usize = 256;
pub const SECTORS: usize = 16;
pub const TRACK_SIZE: usize = SECTORS * SECTOR_SIZE;
/// A drive's head goes a little further than the 80 that TR-DOS uses.
pub const MOST_CYLINDERS: u8 = 86;
pub const INFO_SECTOR: usize = 8;
const MOST_FILES: usize = 128;

// Places in the sector about the disk.
const FIRST_FREE: usize = 0xE1;
const SHAPE: usize = 0xE3;
const FREE_COUNT: usize = 0xE5;
const MARK: usize = 0xE7;
const LABEL: Range<usize> = 0xF5..0xFD;

/// After a program come these, and then its first line.
const TRAILER: [u8; 2] = [0x80, 0xAA];

/// A name, a letter for the type, two numbers that depend on that, and how many sectors there are.
pub type Heading = [u8; 14];

/// A heading, and then the sector and the track at which the file begins.
pub struct Entry([u8; 16]);

impl Entry {
    pub fn new(heading: &Heading, first_sector: usize) -> Self {
        let mut bytes = [0; 16];
        bytes[..14].copy_from_slice(heading);
        bytes[14..].copy_from_slice(&sector_and_track(first_sector));
        Self(bytes)
    }

    pub fn heading(&self) -> &[u8] {
        &self.0[..14]
    }

    pub fn is_erased(&self) -> bool {
        self.0[0] == 1
    }

    pub fn sectors(&self) -> Range<usize> {
        let [count, sector, track] = [13, 14, 15].map(|at| usize::from(self.0[at]));
        let first = track * SECTORS + sector;
        first..first + count
    }

    /// For a fault in it.
    pub fn place(&self) -> String {
        format!("the file \"{}\"", charset::display(self.0[..8].trim_ascii_end()))
    }

    fn file(&self, disk: &Disk) -> SavedFile {
        let (mut data, mut damage) =
            read_all(disk, self.sectors().map(|it| address(disk, it)), SECTOR_SIZE);
        let [first, second] = [9, 11].map(|at| u16::from_le_bytes([self.0[at], self.0[at + 1]]));
        let letter = self.0[8];
        let room = self.sectors().len() * SECTOR_SIZE;
        let length = usize::from(if letter == b'B' { first } else { second });
        if length > room && matches!(letter, b'B' | b'D') {
            damage.get_or_insert(
                format!("it claims {length} bytes, and its sectors hold {room}").into(),
            );
        }
        let trailer = match data.get(length..) {
            Some(&[0x80, 0xAA, low, high, ..]) if letter == b'B' => {
                Some(u16::from_le_bytes([low, high]))
            }
            _ => None,
        };
        let kind = match letter {
            b'B' => {
                let autostart = trailer.filter(|&line| line != 0).unwrap_or(FileKind::UNUSED);
                Some(FileKind::Program { autostart, program_length: second })
            }
            b'C' => Some(FileKind::Code { start: first }),
            b'D' => array_kind(&data, length),
            _ => None,
        };
        let mut name = unpadded(&self.0[..8]);
        let mut extra = Vec::new();
        if kind.is_none() {
            name.extend([b'.', letter]);
        } else {
            // A loader often has its machine code in more sectors than its length needs.
            let used = length + if trailer.is_some() { 4 } else { 0 };
            extra = data.split_off(used.next_multiple_of(SECTOR_SIZE).min(data.len()));
            data.truncate(length);
        }
        SavedFile { name, kind, data, extra, damage }
    }
}

/// TR-DOS keeps neither an array's name nor its type, but a number takes five bytes and a character one.
fn array_kind(data: &[u8], length: usize) -> Option<FileKind> {
    let (&count, rest) = data.get(..length)?.split_first()?;
    let (sizes, elements) = rest.split_at_checked(2 * usize::from(count))?;
    let mut sizes = sizes.as_chunks().0.iter().map(|&it| usize::from(u16::from_le_bytes(it)));
    let count = sizes.try_fold(1, usize::checked_mul)?;
    let is_string = elements.len() == count;
    (is_string || Some(elements.len()) == count.checked_mul(5))
        .then_some(FileKind::Array { letter: 'a', is_string })
}

fn sector_and_track(index: usize) -> [u8; 2] {
    [(index % SECTORS) as u8, (index / SECTORS) as u8]
}

pub fn address(disk: &Disk, index: usize) -> Address {
    let sides = usize::from(disk.sides());
    let track = index / SECTORS;
    Address {
        cylinder: u8::try_from(track / sides).unwrap_or(u8::MAX),
        side: (track % sides) as u8,
        sector: 1 + (index % SECTORS) as u8,
    }
}

pub fn has_mark(info: &[u8]) -> bool {
    info[MARK] == 0x10
}

/// The cylinders and the sides.
pub fn shape(info: &[u8]) -> Option<(u8, u8)> {
    [(80, 2), (40, 2), (80, 1), (40, 1)].get(usize::from(info[SHAPE].checked_sub(0x16)?)).copied()
}

pub fn has_catalogue(disk: &Disk) -> bool {
    let info = address(disk, INFO_SECTOR);
    disk.track(0, 0).sector(info.sector).is_some_and(|it| it.id.size() == SECTOR_SIZE)
        && info.read(disk, SECTOR_SIZE).is_ok_and(has_mark)
}

pub fn entries(disk: &Disk) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for index in 0..INFO_SECTOR {
        for &entry in address(disk, index).read(disk, SECTOR_SIZE)?.as_chunks::<16>().0 {
            if entry[0] == 0 {
                return Ok(entries);
            }
            entries.push(Entry(entry));
        }
    }
    Ok(entries)
}

pub fn catalogue(disk: &Disk) -> Result<Catalogue> {
    let info = address(disk, INFO_SECTOR).read(disk, SECTOR_SIZE)?;
    let free = u16::from_le_bytes([info[FREE_COUNT], info[FREE_COUNT + 1]]);
    let label = info[LABEL].split(|&it| it == 0).next().unwrap_or_default();
    Ok(Catalogue {
        label: label.trim_ascii_end().into(),
        files: entries(disk)?.iter().filter(|it| !it.is_erased()).map(|it| it.file(disk)).collect(),
        free_bytes: usize::from(free) * SECTOR_SIZE,
    })
}

/// It has sectors, and no catalogue yet.
pub fn formatted(format: DiskFormat, cylinders: u8, sides: u8) -> Disk {
    let mut disk = Disk::new(format, cylinders, sides);
    for (cylinder, side) in each_track(&disk) {
        *disk.track_mut(cylinder, side) = sectors::formatted(cylinder, SECTORS as u8, 1, 60, 0);
    }
    disk
}

pub fn blank(format: DiskFormat) -> Disk {
    disk_with(format, b"", &[]).expect("an empty disk has room")
}

pub fn file_name(wanted: &[u8]) -> Vec<u8> {
    let plain = wanted.iter().map(|&it| if it < b' ' || b"\":".contains(&it) { b'_' } else { it });
    plain.take(8).collect::<Vec<_>>().trim_ascii_end().into()
}

pub fn disk_of(format: DiskFormat, label: &str, files: &[SavedFile]) -> Result<Disk> {
    let stored = files.iter().map(|it| stored(it).map_err(|fault| fault.within(it.place())));
    let stored = stored.collect::<Result<Vec<_>>>()?;
    let disk = disk_with(format, &charset::tape_name(label), &stored)?;
    if disk.cylinders() > 80 {
        Err("the files are more than a disk's 636K".into())
    } else {
        Ok(disk)
    }
}

fn stored(file: &SavedFile) -> Result<(Heading, Vec<u8>)> {
    let length = file.data.len() as u16;
    let (letter, first, second, trailer) = match file.kind {
        Some(FileKind::Program { autostart, program_length }) => {
            // Here, 0 means that it does not start.
            let line = if autostart < LINE_LIMIT { autostart.max(1) } else { 0 };
            (b'B', length, program_length, Some(line))
        }
        Some(FileKind::Code { start }) => (b'C', start, length, None),
        Some(FileKind::Array { .. }) => (b'D', 0, length, None),
        None => return Err("it has no header to say what it is".into()),
    };
    let mut data = file.data.clone();
    data.extend(trailer.into_iter().flat_map(|it| [TRAILER, it.to_le_bytes()].concat()));
    data.resize(data.len().next_multiple_of(SECTOR_SIZE), 0);
    let count = u8::try_from(data.len() / SECTOR_SIZE)
        .map_err(|_| "it is over TR-DOS's limit of 65280 bytes")?;
    let heading =
        [&padded::<8>(&file.name)[..], &[letter], &words(&[first, second]), &[count]].concat();
    Ok((std::array::from_fn(|at| heading[at]), data))
}

/// A disk of two sides, with these files one after another.
pub fn disk_with(format: DiskFormat, label: &[u8], files: &[(Heading, Vec<u8>)]) -> Result<Disk> {
    let end = SECTORS + files.iter().map(|it| it.1.len() / SECTOR_SIZE).sum::<usize>();
    let cylinders = end.div_ceil(2 * SECTORS).max(80);
    if files.len() > MOST_FILES {
        return Err(
            format!("there are {} files, and a disk holds {MOST_FILES}", files.len()).into()
        );
    } else if cylinders > MOST_CYLINDERS.into() {
        return Err("the files are more than a disk's 636K".into());
    }
    let mut disk = formatted(format, cylinders as u8, 2);
    let mut system = Vec::new();
    let mut next = SECTORS;
    for (heading, data) in files {
        system.extend(Entry::new(heading, next).0);
        for sector in data.chunks(SECTOR_SIZE) {
            address(&disk, next).write(&mut disk, sector);
            next += 1;
        }
    }
    system.resize((INFO_SECTOR + 1) * SECTOR_SIZE, 0);
    let [free_low, free_high] = ((cylinders * 2 * SECTORS - end) as u16).to_le_bytes();
    let [sector, track] = sector_and_track(end);
    let erased = files.iter().filter(|it| it.0[0] == 1).count() as u8;
    let counts = [sector, track, 0x16, files.len() as u8, free_low, free_high, 0x10, 0, 0];
    // The spaces are a password that early versions asked for.
    let info = [&counts[..], &[b' '; 9], &[0, erased], &padded::<8>(label)].concat();
    system[INFO_SECTOR * SECTOR_SIZE + FIRST_FREE..][..info.len()].copy_from_slice(&info);
    for (index, sector) in system.chunks(SECTOR_SIZE).enumerate() {
        address(&disk, index).write(&mut disk, sector);
    }
    Ok(disk)
}
