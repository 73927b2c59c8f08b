//! +3DOS's files, which are CP/M's. After the reserved tracks the disk is numbered blocks, of which
//! the first are the directory. An entry there lists some of one file's blocks.

use std::ops::Range;

use super::Catalogue;
use super::sectors::{self, Address, read_all};
use crate::formats::bytes::{Fault, Result};
use crate::formats::{SavedFile, plus3dos};
use crate::machine::disk::{Disk, DiskFormat};
use crate::sorting::Sorting;

/// What FORMAT fills a disk with, and so also the mark of an unused entry.
const UNUSED: u8 = 0xE5;
const RECORD: usize = 128;
/// An entry counts the records of its last extent, which is this many bytes.
const EXTENT: usize = 16 << 10;
const MOST_ENTRIES: usize = 512;
/// The numbers of the first sectors of the CPC's system and data formats.
const CPC_SYSTEM: u8 = 0x41;
const CPC_DATA: u8 = 0xC1;

/// The start of a disk's first sector: its kind, sides, tracks, sectors, their size code, reserved
/// tracks, the size code of a block, the directory's blocks, and two gaps.
const STANDARD: [u8; 10] = [0, 0, 40, 9, 2, 1, 3, 2, 0x2A, 0x52];

type Entry = [u8; 32];

struct Layout {
    sides: SideOrder,
    cylinders: usize,
    sectors: usize,
    first_sector: u8,
    sector_size: usize,
    reserved_tracks: usize,
    block_size: usize,
    directory_blocks: usize,
}

#[derive(PartialEq)]
enum SideOrder {
    OneSide,
    Alternate,
    /// Inwards on one side, and back out on the other.
    Successive,
}

fn first_sector(disk: &Disk) -> Address {
    let numbers = disk.track(0, 0).sectors.iter().map(|it| it.id.number);
    let sector = match numbers.min().unwrap_or(1) & 0xC0 {
        0x40 => CPC_SYSTEM,
        0xC0 => CPC_DATA,
        _ => 1,
    };
    Address { cylinder: 0, side: 0, sector }
}

pub fn has_cpc_format(disk: &Disk) -> bool {
    first_sector(disk).sector != 1
}

/// Whether the Loader runs its first sector, as it does if the bytes add up to 3.
pub fn has_boot_sector(disk: &Disk) -> bool {
    let sum = |data: &[u8]| data.iter().fold(0_u8, |sum, &byte| sum.wrapping_add(byte));
    first_sector(disk).read(disk, 512).is_ok_and(|data| sum(data) == 3)
}

impl Layout {
    fn of(disk: &Disk) -> Result<Self> {
        let first = first_sector(disk);
        let layout = Self::described_by(&STANDARD).expect("it is the standard");
        match first.sector {
            CPC_SYSTEM => Ok(Self { first_sector: CPC_SYSTEM, reserved_tracks: 2, ..layout }),
            CPC_DATA => Ok(Self { first_sector: CPC_DATA, reserved_tracks: 0, ..layout }),
            _ => {
                let start = first.read(disk, STANDARD.len())?;
                if start.iter().all(|&it| it == UNUSED) {
                    return Ok(layout);
                }
                Self::described_by(start)
                    .ok_or_else(|| first.fault(disk, "it describes no +3DOS format"))
            }
        }
    }

    fn described_by(start: &[u8]) -> Option<Self> {
        let &[
            ..=3,
            sides,
            cylinders @ 1..=255,
            sectors @ 1..=32,
            size @ ..=3,
            reserved,
            block @ 3..=5,
            directory @ 1..=255,
            ..,
        ] = start
        else {
            return None;
        };
        let layout = Self {
            sides: match sides & 3 {
                0 => SideOrder::OneSide,
                1 => SideOrder::Alternate,
                _ => SideOrder::Successive,
            },
            cylinders: cylinders.into(),
            sectors: sectors.into(),
            first_sector: 1,
            sector_size: RECORD << size,
            reserved_tracks: reserved.into(),
            block_size: RECORD << block,
            directory_blocks: directory.into(),
        };
        let entries = layout.directory_blocks * layout.block_size / size_of::<Entry>();
        let is_sound = entries <= MOST_ENTRIES
            && layout.directory_blocks < layout.blocks()
            && layout.entry_size() >= EXTENT;
        is_sound.then_some(layout)
    }

    fn blocks(&self) -> usize {
        let tracks = self.cylinders * if self.sides == SideOrder::OneSide { 1 } else { 2 };
        tracks.saturating_sub(self.reserved_tracks) * self.sectors * self.sector_size
            / self.block_size
    }

    /// The bytes of a block's number.
    fn number_size(&self) -> usize {
        if self.blocks() > 256 { 2 } else { 1 }
    }

    /// How much of a file one entry covers.
    fn entry_size(&self) -> usize {
        16 / self.number_size() * self.block_size
    }

    fn addresses(&self, blocks: Range<usize>) -> impl Iterator<Item = Address> {
        let in_block = self.block_size / self.sector_size;
        (blocks.start * in_block..blocks.end * in_block).map(|index| {
            let track = self.reserved_tracks + index / self.sectors;
            let (cylinder, side) = match self.sides {
                SideOrder::Alternate => (track / 2, track % 2),
                SideOrder::Successive if track >= self.cylinders => {
                    (2 * self.cylinders - 1 - track, 1)
                }
                _ => (track, 0),
            };
            let sector = self.first_sector + (index % self.sectors) as u8;
            Address { cylinder: cylinder as u8, side: side as u8, sector }
        })
    }

    /// An entry's blocks. A 0 stands for none.
    fn blocks_of<'a>(&self, entry: &'a Entry) -> impl Iterator<Item = usize> + use<'a> {
        let number =
            |bytes: &[u8]| bytes.iter().rfold(0, |number, &it| number << 8 | usize::from(it));
        entry[16..].chunks(self.number_size()).map(number)
    }

    /// `entries` are one file's, in order.
    fn file(&self, disk: &Disk, entries: &[Entry]) -> SavedFile {
        let last = &entries[entries.len() - 1];
        // CP/M 3 says how much of the last record is used.
        let unused = if (1..128).contains(&last[13]) { RECORD - usize::from(last[13]) } else { 0 };
        let length = (extent(last) * EXTENT + usize::from(last[15].min(128)) * RECORD)
            .saturating_sub(unused);
        let mut bytes = Vec::new();
        let outcome = self.read_into(&mut bytes, disk, entries, length);
        bytes.truncate(length);
        let mut file = plus3dos::read(&bytes).unwrap_or_else(|_| SavedFile::of_bytes(bytes));
        file.name = name(last);
        file.damage = outcome.err().or(file.damage);
        file
    }

    fn read_into(
        &self,
        bytes: &mut Vec<u8>,
        disk: &Disk,
        entries: &[Entry],
        length: usize,
    ) -> Result<()> {
        for entry in entries {
            if extent(entry) * EXTENT / self.entry_size() != bytes.len() / self.entry_size() {
                return Err(format!(
                    "the directory has no entry for its bytes from {}",
                    bytes.len()
                )
                .into());
            }
            for block in self.blocks_of(entry) {
                let wanted = length.saturating_sub(bytes.len()).div_ceil(self.sector_size);
                if block == 0 || wanted == 0 {
                    // A file that is written out of order may have gaps.
                    bytes.resize(bytes.len() + self.block_size, 0);
                } else if !(self.directory_blocks..self.blocks()).contains(&block) {
                    return Err(format!(
                        "the directory gives it block {block}, which no file can have"
                    )
                    .into());
                } else {
                    let addresses = self.addresses(block..block + 1).take(wanted);
                    let (data, fault) = read_all(disk, addresses, self.sector_size);
                    bytes.extend(data);
                    fault.map_or(Ok(()), Err)?;
                }
            }
        }
        Ok(())
    }

    fn write(&self, disk: &mut Disk, first_block: usize, bytes: &[u8]) {
        for (address, data) in
            self.addresses(first_block..self.blocks()).zip(bytes.chunks(self.sector_size))
        {
            address.write(disk, data);
        }
    }
}

fn extent(entry: &Entry) -> usize {
    usize::from(entry[12] & 0x1F) + 32 * usize::from(entry[14] & 0x3F)
}

/// The top bits of its characters are the file's attributes. A user other than 0 comes first.
fn name(entry: &Entry) -> Vec<u8> {
    let characters = entry.map(|it| it & 0x7F);
    let user = if entry[0] == 0 { String::new() } else { format!("{}:", entry[0]) };
    let ending = characters[9..12].trim_ascii_end();
    let dot: &[u8] = if ending.is_empty() { b"" } else { b"." };
    [user.as_bytes(), characters[1..9].trim_ascii_end(), dot, ending].concat()
}

pub fn catalogue(disk: &Disk) -> Result<Catalogue> {
    let layout = Layout::of(disk)?;
    let addresses = layout.addresses(0..layout.directory_blocks);
    let (directory, fault) = read_all(disk, addresses, layout.sector_size);
    fault.map_or(Ok(()), |it: Fault| Err(it.within("the directory")))?;
    // Higher numbers than a user's mark labels and dates. A disk that only boots may have code here.
    let is_file = |it: &&Entry| it[0] < 16 && it[12] < 32 && it[15] <= 128 && it[1] & 0x7F != 0;
    let mut by_file: Vec<Vec<Entry>> = Vec::new();
    let mut used = vec![false; layout.blocks()];
    used[..layout.directory_blocks].fill(true);
    for entry in directory.as_chunks().0.iter().filter(is_file) {
        match by_file.iter_mut().find(|it| name(&it[0]) == name(entry)) {
            Some(entries) => entries.push(*entry),
            None => by_file.push(vec![*entry]),
        }
        layout.blocks_of(entry).filter(|&it| it < layout.blocks()).for_each(|it| used[it] = true);
    }
    by_file.iter_mut().for_each(|entries| entries.order_by_key(extent));
    Ok(Catalogue {
        label: Vec::new(),
        files: by_file.iter().map(|entries| layout.file(disk, entries)).collect(),
        free_bytes: used.iter().filter(|&&it| !it).count() * layout.block_size,
    })
}

pub fn blank() -> Disk {
    let [_, _, cylinders, count, size_code, .., gap] = STANDARD;
    let mut disk = Disk::new(DiskFormat::Dsk, cylinders, 1);
    for cylinder in 0..cylinders {
        *disk.track_mut(cylinder, 0) = sectors::formatted(cylinder, count, size_code, gap, UNUSED);
    }
    disk
}

/// In capitals, with up to eight characters and an ending of three.
pub fn file_name(wanted: &[u8]) -> Vec<u8> {
    let plain = |part: &[u8], most: usize| -> Vec<u8> {
        let is_allowed = |it: u8| it.is_ascii_alphanumeric() || b"#$'@^_{}~`".contains(&it);
        let allowed =
            part.iter().map(|&it| if is_allowed(it) { it.to_ascii_uppercase() } else { b'_' });
        allowed.take(most).collect()
    };
    match wanted.iter().rposition(|&it| it == b'.').filter(|&dot| dot > 0) {
        Some(dot) if dot + 1 == wanted.len() => plain(&wanted[..dot], 8),
        Some(dot) => [plain(&wanted[..dot], 8), plain(&wanted[dot + 1..], 3)].join(&b'.'),
        None => plain(wanted, 8),
    }
}

pub fn disk_of(files: &[SavedFile]) -> Result<Disk> {
    let mut disk = blank();
    let layout = Layout::of(&disk)?;
    let mut directory = Vec::new();
    let mut next = layout.directory_blocks;
    for file in files {
        let mut name = [b' '; 11];
        for (part, start) in file.name.split(|&it| it == b'.').zip([0, 8]) {
            name[start..][..part.len()].copy_from_slice(part);
        }
        for (extent, bytes) in plus3dos::write(file).chunks(EXTENT).enumerate() {
            let blocks = next..next + bytes.len().div_ceil(layout.block_size);
            if blocks.end > layout.blocks() {
                return Err("the files are more than a disk's 173K".into());
            }
            layout.write(&mut disk, next, bytes);
            next = blocks.end;
            let counts = [extent as u8, 0, 0, bytes.len().div_ceil(RECORD) as u8];
            directory.extend([&[0], &name[..], &counts].concat());
            directory.extend(blocks.map(|it| it as u8).chain([0; 16]).take(16));
        }
    }
    if directory.len() > layout.directory_blocks * layout.block_size {
        return Err("the files need more than the 64 entries of a disk's directory".into());
    }
    layout.write(&mut disk, 0, &directory);
    Ok(disk)
}
