//! The processor's state, the hidden parts included.

/// Every register and flip-flop. The default is all zeroes; see [`Cpu::powered_on`].
///
/// A wide read stalls the host if a part of it has just been written. So registers that one instruction
/// copies together are kept apart, and none that is worked on begins at a multiple of four bytes,
/// where the compiler would read all four.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Cpu {
    pub i: u8,
    pub a: u8,
    pub bc: u16,
    /// While halted, the address after the HALT.
    pub pc: u16,
    pub de: u16,
    /// The internal address latch, WZ, which BIT n,(HL) leaks into the flags.
    pub memptr: u16,
    pub hl: u16,
    pub alt_af: u16,
    pub sp: u16,
    pub alt_bc: u16,
    pub ix: u16,
    pub alt_de: u16,
    pub iy: u16,
    pub alt_hl: u16,
    pub f: u8,
    pub iff1: bool,
    pub iff2: bool,
    pub mode: InterruptMode,
    pub halted: bool,
    pub previous: Previous,
    pub refresh: Refresh,
}

/// The R register, kept as a count of opcode fetches so that one addition serves for both.
#[derive(Clone, Copy, Debug, Default, Eq)]
pub struct Refresh {
    /// Prefixes count, and the acknowledge of an interrupt does not. It wraps, and no snapshot keeps
    /// it, so only the difference between two counts means anything.
    pub fetches: u32,
    /// What to add to that for bits 0-6.
    offset: u8,
    /// Bit 7, which only LD R,A changes.
    top: u8,
}

impl Refresh {
    #[inline(always)]
    fn value(self) -> u8 {
        self.top | self.offset.wrapping_add(self.fetches as u8) & 0x7F
    }

    #[inline(always)]
    pub fn count(&mut self, fetches: u32) {
        self.fetches = self.fetches.wrapping_add(fetches);
    }

    #[inline(always)]
    pub(super) fn advance_uncounted(&mut self) {
        self.offset = self.offset.wrapping_add(1);
    }
}

impl PartialEq for Refresh {
    fn eq(&self, other: &Self) -> bool {
        self.value() == other.value()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum InterruptMode {
    #[default]
    Im0,
    Im1,
    Im2,
}

impl InterruptMode {
    pub fn from_number(number: u8) -> Option<Self> {
        [Self::Im0, Self::Im1, Self::Im2].get(usize::from(number)).copied()
    }
}

/// What the last instruction did, as far as it changes what happens next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Previous {
    #[default]
    Plain,
    /// It enabled interrupts, which are accepted only after one more instruction.
    EnabledInterrupts,
    /// It was a DD or FD that the next opcode ignores. Nothing can interrupt between the two.
    Prefix,
    /// The same, after an instruction that set the flags: a prefix leaves Q alone.
    PrefixAfterFlags,
    /// It computed flags, so the internal Q register equals F; otherwise Q is 0.
    SetFlags,
    /// It was LD A,I or LD A,R, whose P/V an interrupt now would clear. It too set the flags.
    CopiedIff2,
}

impl Previous {
    #[inline(always)]
    pub fn did_set_flags(self) -> bool {
        matches!(self, Self::PrefixAfterFlags | Self::SetFlags | Self::CopiedIff2)
    }

    pub fn is_prefix(self) -> bool {
        matches!(self, Self::Prefix | Self::PrefixAfterFlags)
    }

    pub fn delays_interrupt(self) -> bool {
        self == Self::EnabledInterrupts || self.is_prefix()
    }
}

impl Cpu {
    pub fn powered_on() -> Self {
        Self { a: 0xFF, f: 0xFF, alt_af: 0xFFFF, sp: 0xFFFF, ..Self::default() }
    }

    #[inline(always)]
    pub fn af(&self) -> u16 {
        u16::from_be_bytes([self.a, self.f])
    }

    #[inline(always)]
    pub fn set_af(&mut self, value: u16) {
        [self.a, self.f] = value.to_be_bytes();
    }

    #[inline(always)]
    pub fn r(&self) -> u8 {
        self.refresh.value()
    }

    #[inline(always)]
    pub fn set_r(&mut self, value: u8) {
        self.refresh.offset = value.wrapping_sub(self.refresh.fetches as u8);
        self.refresh.top = value & 0x80;
    }

    /// The refresh address, which stays on the bus after an opcode fetch.
    #[inline(always)]
    pub fn ir(&self) -> u16 {
        u16::from(self.i) << 8 | u16::from(self.refresh.top | self.r().wrapping_sub(1) & 0x7F)
    }

    /// It will run one more instruction first, as it does after a prefix.
    pub fn overlook_interrupt(&mut self) {
        let has_flags = self.previous.did_set_flags();
        self.previous = if has_flags { Previous::PrefixAfterFlags } else { Previous::Prefix };
    }

    pub fn accepts_interrupt(&self) -> bool {
        self.iff1 && !self.previous.delays_interrupt()
    }
}
