//! System variables, under the manual's names.

pub const KSTATE: u16 = 23552;
pub const LAST_K: u16 = 23560;
pub const CHARS: u16 = 23606;
pub const ERR_NR: u16 = 23610;
pub const FLAGS: u16 = 23611;
pub const TV_FLAG: u16 = 23612;
pub const ERR_SP: u16 = 23613;
pub const PPC: u16 = 23621;
pub const SUBPPC: u16 = 23623;
pub const VARS: u16 = 23627;
pub const PROG: u16 = 23635;
pub const NXTLIN: u16 = 23637;
pub const E_LINE: u16 = 23641;
pub const K_CUR: u16 = 23643;
pub const CH_ADD: u16 = 23645;
pub const X_PTR: u16 = 23647;
pub const WORKSP: u16 = 23649;
pub const STKBOT: u16 = 23651;
pub const STKEND: u16 = 23653;
pub const FLAGS2: u16 = 23658;
pub const FLAGX: u16 = 23665;
pub const SEED: u16 = 23670;
pub const FRAMES: u16 = 23672;
pub const UDG: u16 = 23675;
pub const P_POSN: u16 = 23679;
pub const S_POSN: u16 = 23688;
pub const S_POSNL: u16 = 23690;
pub const RAMTOP: u16 = 23730;

/// In FLAGS: output goes to the printer.
pub const PRINTER_IN_USE: u8 = 0x02;
/// In FLAGS: a 128K is in its own BASIC, and not in 48 BASIC.
pub const IN_128_BASIC: u8 = 0x10;
/// The same bit on a TS 2068: `{`, `}` and `©` are printed as such, and not as keywords.
pub const PRINTS_CHARACTERS: u8 = 0x10;
/// In FLAGS: LAST_K holds a key that nothing has taken yet.
pub const NEW_KEY: u8 = 0x20;
/// In FLAGS: statements are being run, not checked.
pub const RUNNING: u8 = 0x80;
/// In FLAGS2.
pub const CAPS_LOCK: u8 = 0x08;
/// In FLAGX: the editor is working for INPUT.
pub const IN_INPUT: u8 = 0x20;
/// In TV_FLAG: the edit line has changed.
pub const REPRINT_LINE: u8 = 0x08;
/// In TV_FLAG: output goes to the lower screen.
pub const LOWER_SCREEN: u8 = 0x01;
