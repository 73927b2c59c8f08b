//! The names that the 48K ROM's routines and the system variables have long been known by.

/// A row for each: its address, its length in bytes, its name and its meaning.
const SYSTEM_VARIABLES: &str = include_str!("system_variables.txt");

#[rustfmt::skip]
const ENTRY_POINTS: [(u16, &str); 44] = [
    (0x0000, "START"), (0x0008, "ERROR_1"), (0x0010, "PRINT_A_1"), (0x0018, "GET_CHAR"),
    (0x0020, "NEXT_CHAR"), (0x0028, "FP_CALC"), (0x0030, "BC_SPACES"), (0x0038, "MASK_INT"),
    (0x028E, "KEY_SCAN"), (0x02BF, "KEYBOARD"), (0x03B5, "BEEPER"), (0x03F8, "BEEP"),
    (0x04C2, "SA_BYTES"), (0x0556, "LD_BYTES"), (0x09F4, "PRINT_OUT"), (0x0C0A, "PO_MSG"),
    (0x0D4D, "TEMPS"), (0x0D6B, "CLS"), (0x0D6E, "CLS_LOWER"), (0x0DAF, "CL_ALL"),
    (0x0DD9, "CL_SET"), (0x0DFE, "CL_SC_ALL"), (0x0E44, "CL_LINE"), (0x0E9B, "CL_ADDR"),
    (0x11B7, "NEW"), (0x15D4, "WAIT_KEY"), (0x1601, "CHAN_OPEN"), (0x1655, "MAKE_ROOM"),
    (0x196E, "LINE_ADDR"), (0x1A1B, "OUT_NUM_1"), (0x1F3D, "PAUSE_1"), (0x1F54, "BREAK_KEY"),
    (0x203C, "PR_STRING"), (0x2294, "BORDER"), (0x22AA, "PIXEL_ADD"), (0x22E5, "PLOT_SUB"),
    (0x24B7, "DRAW_LINE"), (0x24FB, "SCANNING"), (0x2BF1, "STK_FETCH"), (0x2D28, "STACK_A"),
    (0x2D2B, "STACK_BC"), (0x2DA2, "FP_TO_BC"), (0x2DD5, "FP_TO_A"), (0x2DE3, "PRINT_FP"),
];

pub struct SystemVariable {
    pub address: u16,
    pub length: u16,
    pub name: &'static str,
    pub meaning: &'static str,
}

impl SystemVariable {
    pub fn all() -> impl Iterator<Item = Self> {
        SYSTEM_VARIABLES.lines().filter_map(|row| {
            let mut fields = row.splitn(4, ' ');
            let address = fields.next()?.parse().ok()?;
            let length = fields.next()?.parse().ok()?;
            Some(Self { address, length, name: fields.next()?, meaning: fields.next()? })
        })
    }

    /// The one that has a byte at `address`.
    pub fn at(address: u16) -> Option<Self> {
        Self::all().find(|it| (it.address..it.address + it.length).contains(&address))
    }
}

pub fn entry_point_at(address: u16) -> Option<&'static str> {
    ENTRY_POINTS.iter().find(|it| it.0 == address).map(|it| it.1)
}

pub(super) fn address_of(name: &str) -> Option<u16> {
    let mut all = SystemVariable::all().map(|it| (it.address, it.name)).chain(ENTRY_POINTS);
    all.find(|it| it.1.eq_ignore_ascii_case(name)).map(|it| it.0)
}
