//! SCL: a TR-DOS disk's catalogue, without the places of its files; their sectors; and a sum.

use super::sectors::read_all;
use super::tr_dos_files::{self, Entry, INFO_SECTOR, SECTOR_SIZE, SECTORS};
use super::trd;
use crate::formats::bytes::{Bytes, Fault, Result};
use crate::machine::disk::{Disk, DiskFormat};

const MAGIC: &[u8] = b"SINCLAIR";

/// A text may begin with the same word. It has no zeros, and a catalogue's numbers nearly always have.
pub fn is_likely(file: &[u8]) -> bool {
    file.starts_with(MAGIC) && (file.contains(&0) || read(file).is_ok_and(|it| it.1.is_none()))
}

fn sum(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0, |sum, &byte| sum.wrapping_add(byte.into()))
}

pub fn read(file: &[u8]) -> Result<(Disk, Option<Fault>)> {
    let mut bytes = Bytes::new(file);
    if bytes.take(MAGIC.len()) != Ok(MAGIC) {
        return Err("at offset 0: the signature of a .scl file is not there".into());
    }
    let headings = bytes.u8().and_then(|count| bytes.take(14 * usize::from(count)));
    let headings = headings.map_err(|it| it.within("the catalogue"))?.as_chunks::<14>().0;
    let mut files = Vec::new();
    let mut next = SECTORS;
    for heading in headings {
        let entry = Entry::new(heading, next);
        let there = (file.len() - bytes.offset) / SECTOR_SIZE;
        let data = bytes.take(entry.sectors().len() * SECTOR_SIZE).map_err(|fault| {
            let disk = Disk::new(DiskFormat::Scl, 0, 2);
            tr_dos_files::address(&disk, next + there).fault(&disk, fault).within(entry.place())
        })?;
        next = entry.sectors().end;
        files.push((*heading, data.to_vec()));
    }
    let expected = sum(&file[..bytes.offset]);
    let offset = bytes.offset;
    // Some programs leave the sum out.
    let is_wrong = bytes.u32().is_ok_and(|stored| stored != expected);
    let fault = is_wrong
        .then(|| format!("at offset {offset}: its checksum is wrong, so any file may be damaged"));
    Ok((tr_dos_files::disk_with(DiskFormat::Scl, b"", &files)?, fault.map(Fault::from)))
}

/// It fails unless the files alone make the same disk again.
pub fn write(disk: &Disk) -> Result<Vec<u8>> {
    let file = write_files(disk)?;
    let again = read(&file)?.0;
    let [old, new] = [trd::write(disk)?, trd::write(&again)?];
    let new_sectors = new.chunks(SECTOR_SIZE).chain(std::iter::repeat(&[0; SECTOR_SIZE][..]));
    // TR-DOS leaves old entries after the end of the catalogue, and works in the rest of track 0.
    let entries = 16 * usize::from(file[MAGIC.len()]);
    let mut sectors = old.chunks(SECTOR_SIZE).zip(new_sectors).enumerate().skip(SECTORS);
    let (index, cause) = if old[..entries] != new[..entries] {
        (0, "its files are not one after another")
    } else if let Some((index, _)) = sectors.find(|(_, (old, new))| old != new) {
        (index, "it has data that is in no file")
    } else if !tr_dos_files::catalogue(disk)?.label.is_empty() {
        (INFO_SECTOR, "it has the disk's label")
    } else {
        return Ok(file);
    };
    Err(tr_dos_files::address(disk, index)
        .fault(disk, format!("{cause}, and a .scl holds only files")))
}

pub fn write_files(disk: &Disk) -> Result<Vec<u8>> {
    let entries = tr_dos_files::entries(disk)?;
    let mut file = [MAGIC, &[entries.len() as u8]].concat();
    file.extend(entries.iter().flat_map(|it| it.heading()));
    for entry in entries {
        let addresses = entry.sectors().map(|it| tr_dos_files::address(disk, it));
        match read_all(disk, addresses, SECTOR_SIZE) {
            (data, None) => file.extend(data),
            (_, Some(fault)) => return Err(fault.within(entry.place())),
        }
    }
    file.extend(sum(&file).to_le_bytes());
    Ok(file)
}
