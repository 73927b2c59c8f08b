//! Telling when a disk has changes that should be kept.

use crate::driver::Driver;
use crate::machine::disk::Disk;

/// A program that never lets the drive rest has its disk kept this often, in frames.
const LONGEST_WAIT: u32 = 250;

/// Only a write counts. Going back to an older disk, as rewinding does, loses no later work.
#[derive(Default)]
pub struct ChangedDisks {
    unkept: Option<Disk>,
    frames_waited: u32,
}

impl ChangedDisks {
    /// Call after each frame. It gives a disk that has been written to, once the drive is at rest.
    pub fn note(&mut self, driver: &Driver) -> Option<Disk> {
        let drive = driver.drive()?;
        if let (Some(disk), true) = (&drive.disk, drive.was_written)
            && let Some(earlier) = self.unkept.replace(disk.clone())
            && earlier.name != disk.name
        {
            return Some(earlier);
        }
        self.frames_waited += u32::from(self.unkept.is_some());
        if driver.is_disk_busy() && self.frames_waited < LONGEST_WAIT { None } else { self.take() }
    }

    /// Whatever has not been given yet, for the end of a run.
    pub fn take(&mut self) -> Option<Disk> {
        self.frames_waited = 0;
        self.unkept.take()
    }
}
