//! The versions of TR-DOS, the Beta 128's ROM. The user supplies any one of them.

use std::ops::Range;

use super::record::RomFile;

/// An instruction at one of these addresses in the BASIC ROM pages it in.
pub const ENTRIES: Range<usize> = 0x3D00..0x3E00;
pub const WHERE_TO_GET: &str = "any one version will do, such as the `trdos.rom` that comes with \
    ZEsarUX, JSSpeccy or Unreal Speccy";

const fn version(usual_name: &'static str, sha1: &'static str) -> RomFile {
    RomFile { usual_name, sha1, stand_in: &[] }
}

/// The first that has been supplied is used. Most software was written for 5.03.
pub static VERSIONS: [RomFile; 8] = [
    version("trdos-5.03.rom", "21695e3f2a8f796386ce66eea8a246b0ac44810c"),
    version("trdos-5.03-zesarux.rom", "0a74bd34538a03d0e1d214b425d95c14ad10c8c4"),
    version("trdos-5.04t.rom", "745e9caf576e64a5386ad845256d28593d34cc40"),
    version("trdos-5.04f.rom", "33646525ae1c579cddc0dd84d3218095950965b8"),
    version("trdos-5.05d.rom", "dd08bdea8b5caa35569f49770e380d16bb37502b"),
    version("trdos-6.10e.rom", "8cda2efbf2360cd675ea8b04b43cf1746fb41f35"),
    version("trdos-5.02.rom", "862e0af2245f68fca3d6a5b10186d09fd1faee55"),
    version("trdos-5.01.rom", "8303ba0cc79daa6c04cd1e6ce27e8b6886a3f0de"),
];

pub fn supplied() -> impl Iterator<Item = (&'static RomFile, &'static [u8])> {
    VERSIONS.iter().filter_map(|file| Some((file, file.bytes()?)))
}
