//! Disk images, and the files that +3DOS and TR-DOS keep on them.

mod dsk;
mod plus3_files;
mod scl;
mod sectors;
#[cfg(test)]
mod tests;
mod tr_dos_files;
mod trd;

pub use plus3_files::has_boot_sector;

use super::SavedFile;
use super::bytes::{Fault, Result};
use crate::diagnostic::{Code, Diagnostic};
use crate::error;
use crate::machine::disk::{Disk, DiskFormat};

/// What a disk's own DOS sees on it.
pub struct Catalogue {
    /// Only TR-DOS has one.
    pub label: Vec<u8>,
    /// In the catalogue's order, without those that have been erased.
    pub files: Vec<SavedFile>,
    pub free_bytes: usize,
}

/// A `.trd` has no signature, and is known by its catalogue.
pub fn format_of(file: &[u8]) -> Option<DiskFormat> {
    if dsk::has_signature(file) {
        Some(DiskFormat::Dsk)
    } else if scl::is_likely(file) {
        Some(DiskFormat::Scl)
    } else {
        trd::is_likely(file).then_some(DiskFormat::Trd)
    }
}

pub fn format_named(extension: &str) -> Option<DiskFormat> {
    [DiskFormat::Dsk, DiskFormat::Trd, DiskFormat::Scl]
        .into_iter()
        .find(|it| it.extension() == extension)
}

/// The disk, and any fault of the file that does not keep it from being used.
pub fn read(file: &[u8], format: DiskFormat) -> Result<(Disk, Option<Fault>)> {
    match format {
        DiskFormat::Dsk => {
            let mut disk = dsk::read(file)?;
            // A `.dsk` can hold any disk, and is where one goes that a `.trd` cannot hold.
            if tr_dos_files::has_catalogue(&disk) {
                disk.format = DiskFormat::Trd;
            }
            Ok((disk, None))
        }
        DiskFormat::Trd => Ok((trd::read(file)?, None)),
        DiskFormat::Scl => scl::read(file),
    }
}

/// It fails if the file would not hold all of the disk. A `.dsk` holds the most.
pub fn write(disk: &Disk, format: DiskFormat) -> Result<Vec<u8>> {
    if let Some(lost) = disk.lost {
        return Err(format!("its image has {lost}, which typein cannot write").into());
    }
    match format {
        DiskFormat::Dsk => dsk::write(disk),
        DiskFormat::Trd => trd::write(disk),
        DiskFormat::Scl => scl::write(disk),
    }
}

/// The image of a disk that a program has changed. It is in the disk's own format, or else in the
/// first that can hold all of it. There is a warning if the first image had more.
pub fn image_to_keep(disk: &Disk) -> error::Result<(DiskFormat, Vec<u8>, Option<Diagnostic>)> {
    let mut writable = disk.clone();
    let warning = writable.lost.take().map(|lost| {
        let message = format!("its copy lacks {lost}, which typein cannot write");
        Diagnostic::warning(Code::Lost, message).in_file(&disk.name)
    });
    let in_format = |format| write(&writable, format).map(|bytes| (format, bytes));
    let wider = if disk.format.is_tr_dos() { DiskFormat::Trd } else { DiskFormat::Dsk };
    let (format, bytes) = in_format(disk.format)
        .or_else(|_| in_format(wider))
        .or_else(|_| in_format(DiskFormat::Dsk))
        .map_err(|fault| fault.within("it cannot be kept").in_file(&disk.name))?;
    Ok((format, bytes, warning))
}

/// A TR-DOS disk's files as an `.scl`, whatever else is on it.
pub(super) use scl::write_files as files_as_scl;

/// As FORMAT leaves it: 173K for the +3, and 636K for TR-DOS.
pub fn blank(format: DiskFormat) -> Disk {
    if format.is_tr_dos() { tr_dos_files::blank(format) } else { plus3_files::blank() }
}

/// A new disk with these files. Their names must be such as [`file_name`] gives.
pub fn of_files(format: DiskFormat, label: &str, files: &[SavedFile]) -> Result<Disk> {
    if format.is_tr_dos() {
        tr_dos_files::disk_of(format, label, files)
    } else {
        plus3_files::disk_of(files)
    }
}

/// It fails for a disk that has none, as many that start from a boot sector do not.
pub fn catalogue(disk: &Disk) -> Result<Catalogue> {
    if disk.format.is_tr_dos() {
        tr_dos_files::catalogue(disk)
    } else {
        plus3_files::catalogue(disk)
    }
}

pub fn files(disk: &Disk) -> Vec<SavedFile> {
    catalogue(disk).map(|it| it.files).unwrap_or_default()
}

/// The name of the program that a disk starts by itself.
pub fn start_name(format: DiskFormat) -> &'static [u8] {
    if format.is_tr_dos() { b"boot" } else { b"DISK" }
}

/// The nearest name to `wanted` that a file can have.
pub fn file_name(format: DiskFormat, wanted: &[u8]) -> Vec<u8> {
    if format.is_tr_dos() {
        tr_dos_files::file_name(wanted)
    } else {
        plus3_files::file_name(wanted)
    }
}

/// The +3 reads the Amstrad CPC's formats too, and some games put both machines' versions on one
/// such disk. So it is the CPC's only if nothing on it is the +3's.
pub fn is_for_cpc(disk: &Disk) -> bool {
    plus3_files::has_cpc_format(disk)
        && !has_boot_sector(disk)
        && files(disk).iter().all(|file| file.kind.is_none())
}

/// A warning for each of the first few files that cannot be read whole, or for the catalogue if the
/// disk needs one. Faults elsewhere may well be a protection's.
pub fn faults(disk: &Disk) -> Vec<Diagnostic> {
    const MOST_SHOWN: usize = 8;
    let faults = match catalogue(disk) {
        Ok(it) => Vec::from_iter(
            it.files.iter().filter_map(|it| Some(it.damage.clone()?.within(it.place()))),
        ),
        Err(_) if has_boot_sector(disk) => Vec::new(),
        Err(fault) => vec![fault],
    };
    faults
        .iter()
        .take(MOST_SHOWN)
        .map(|it| Diagnostic::warning(Code::Disk, it.to_string()).in_file(&disk.name))
        .collect()
}
