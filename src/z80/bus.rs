//! What the processor is wired to.

/// What a memory read is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Read {
    Opcode,
    /// One of the instruction's own later bytes.
    Operand,
    Data,
}

impl Read {
    #[inline(always)]
    pub fn t_states(self) -> u32 {
        if matches!(self, Self::Opcode) { 4 } else { 3 }
    }
}

/// Machine cycles. Each takes the time given here, and whatever more the hardware makes it wait.
pub trait Bus {
    /// True if [`Executor::low_byte_mask`](super::Executor::low_byte_mask) is hidden from the compiler.
    const HIDES_MASK: bool = false;

    /// True if it counts opcode fetches itself, and R is brought up to date later.
    const COUNTS_FETCHES: bool = false;

    /// A memory read: 4 T for an opcode, and otherwise 3.
    fn read(&mut self, address: u16, purpose: Read) -> u8;

    /// A memory write: 3 T.
    fn write(&mut self, address: u16, value: u8);

    /// Internal T-states, during which `address` stays on the bus.
    fn idle(&mut self, address: u16, t_states: u32);

    /// The same, with one of the instruction's own bytes on the bus.
    #[inline(always)]
    fn idle_on_code(&mut self, address: u16, t_states: u32) {
        self.idle(address, t_states);
    }

    /// The same, with the refresh address on the bus.
    #[inline(always)]
    fn idle_on_refresh(&mut self, address: u16, t_states: u32) {
        self.idle(address, t_states);
    }

    /// Two reads of data, from `address` up.
    #[inline(always)]
    fn read_stack(&mut self, address: u16) -> u16 {
        let low = self.read(address, Read::Data);
        u16::from_le_bytes([low, self.read(address.wrapping_add(1), Read::Data)])
    }

    /// Two writes, down to `address`.
    #[inline(always)]
    fn write_stack(&mut self, address: u16, value: u16) {
        let [low, high] = value.to_le_bytes();
        self.write(address.wrapping_add(1), high);
        self.write(address, low);
    }

    /// A port read: 4 T.
    fn input(&mut self, port: u16) -> u8;

    /// A port write: 4 T.
    fn output(&mut self, port: u16, value: u8);

    /// An interrupt acknowledge, which reads the interrupting device's byte: 7 T.
    fn acknowledge(&mut self) -> u8;

    /// A look at memory that takes no time and disturbs nothing.
    fn peek(&self, address: u16) -> u8;
}

/// A transfer of one byte, with its address or port.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Read(u16, u8),
    Write(u16, u8),
    Input(u16, u8),
    Output(u16, u8),
}

/// A bus that notes every transfer on another.
pub struct Spy<'a, B> {
    pub bus: &'a mut B,
    pub accesses: &'a mut Vec<Access>,
    /// What the cycles would have taken with no waiting.
    pub t_states: u32,
}

impl<B: Bus> Bus for Spy<'_, B> {
    #[inline(never)]
    fn read(&mut self, address: u16, purpose: Read) -> u8 {
        let value = self.bus.read(address, purpose);
        self.t_states += purpose.t_states();
        self.accesses.push(Access::Read(address, value));
        value
    }

    #[inline(never)]
    fn write(&mut self, address: u16, value: u8) {
        self.bus.write(address, value);
        self.t_states += 3;
        self.accesses.push(Access::Write(address, value));
    }

    #[inline(never)]
    fn idle(&mut self, address: u16, t_states: u32) {
        self.bus.idle(address, t_states);
        self.t_states += t_states;
    }

    #[inline(never)]
    fn input(&mut self, port: u16) -> u8 {
        let value = self.bus.input(port);
        self.t_states += 4;
        self.accesses.push(Access::Input(port, value));
        value
    }

    #[inline(never)]
    fn output(&mut self, port: u16, value: u8) {
        self.bus.output(port, value);
        self.t_states += 4;
        self.accesses.push(Access::Output(port, value));
    }

    fn acknowledge(&mut self) -> u8 {
        self.bus.acknowledge()
    }

    fn peek(&self, address: u16) -> u8 {
        self.bus.peek(address)
    }
}
