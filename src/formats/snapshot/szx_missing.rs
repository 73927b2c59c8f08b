//! The blocks of SZX that are for hardware that typein lacks.

/// What a block says that the machine had, if that could change how a program runs.
pub fn hardware_in(tag: &[u8; 4], block: &[u8]) -> Option<&'static str> {
    const AMX_MOUSE: u8 = 1;
    let flags = block.first().copied().unwrap_or(0);
    let is_enabled = flags & 1 != 0;
    Some(match tag {
        b"IF2R" => "a ROM cartridge in an Interface 2",
        b"IF1\0" if is_enabled => "an Interface 1",
        b"MDRV" => "a Microdrive cartridge",
        b"PDSK" | b"ODSK" => "a disk in a drive",
        b"PLSD" => "a +D disk interface",
        b"OPUS" => "an Opus Discovery",
        b"DIDE" | b"DMMC" | b"SIDE" | b"ZXAT" | b"ZXCF" | b"ZMMC" => {
            "a hard disk or card interface"
        }
        b"MFCE" => "a Multiface",
        b"SNET" => "a Spectranet",
        b"LEC\0" => "LEC memory",
        b"AMXM" if flags == AMX_MOUSE => "an AMX mouse",
        b"USPE" => "a Currah MicroSpeech",
        b"DRUM" => "a SpecDrum",
        b"COVX" => "a Covox",
        b"GS\0\0" => "a General Sound",
        _ => return None,
    })
}
