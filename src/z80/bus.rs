//! What the processor is wired to.

/// Machine cycles. Each takes the time given here, and whatever more the hardware makes it wait.
pub trait Bus {
    /// An opcode fetch: 4 T.
    fn fetch(&mut self, address: u16) -> u8;

    /// A memory read: 3 T.
    fn read(&mut self, address: u16) -> u8;

    /// A memory read of one of the instruction's own later bytes: 3 T.
    #[inline(always)]
    fn operand(&mut self, address: u16) -> u8 {
        self.read(address)
    }

    /// A memory write: 3 T.
    fn write(&mut self, address: u16, value: u8);

    /// Internal T-states, during which `address` stays on the bus.
    fn idle(&mut self, address: u16, t_states: u32);

    /// The same straight after an opcode fetch, when `address` is the refresh address.
    #[inline(always)]
    fn idle_after_refresh(&mut self, address: u16, t_states: u32) {
        self.idle(address, t_states);
    }

    /// The two reads of a POP or RET, from `address` up.
    #[inline(always)]
    fn read_stack(&mut self, address: u16) -> u16 {
        u16::from_le_bytes([self.read(address), self.read(address.wrapping_add(1))])
    }

    /// The two writes of a PUSH or CALL, down to `address`.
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

    /// Whether another instruction would run now, with nothing to be done before it.
    #[inline(always)]
    fn has_time(&self) -> bool {
        false
    }

    /// The T-states for which [`Self::has_time`] stays true, or 0 if any of these addresses is contended.
    #[inline(always)]
    fn unhindered_time(&self, _addresses: [u16; 3]) -> u32 {
        0
    }

    /// Always 0x00FF. If a bus hides that from the compiler, half a register pair is stored with its
    /// other half. A host stalls when it reads two bytes just after it has written one of them.
    #[inline(always)]
    fn low_byte_mask(&self) -> u16 {
        0x00FF
    }

    /// I has been loaded, so refresh addresses may be in another part of memory from now on.
    fn refresh_moved(&mut self) {}

    /// The HALT pin has gone active.
    fn halt(&mut self) {}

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
pub struct Spy<'a> {
    pub bus: &'a mut dyn Bus,
    pub accesses: &'a mut Vec<Access>,
}

impl Bus for Spy<'_> {
    #[inline(never)]
    fn fetch(&mut self, address: u16) -> u8 {
        let value = self.bus.fetch(address);
        self.accesses.push(Access::Read(address, value));
        value
    }

    #[inline(never)]
    fn read(&mut self, address: u16) -> u8 {
        let value = self.bus.read(address);
        self.accesses.push(Access::Read(address, value));
        value
    }

    #[inline(never)]
    fn write(&mut self, address: u16, value: u8) {
        self.bus.write(address, value);
        self.accesses.push(Access::Write(address, value));
    }

    fn idle(&mut self, address: u16, t_states: u32) {
        self.bus.idle(address, t_states);
    }

    #[inline(never)]
    fn input(&mut self, port: u16) -> u8 {
        let value = self.bus.input(port);
        self.accesses.push(Access::Input(port, value));
        value
    }

    #[inline(never)]
    fn output(&mut self, port: u16, value: u8) {
        self.bus.output(port, value);
        self.accesses.push(Access::Output(port, value));
    }

    fn acknowledge(&mut self) -> u8 {
        self.bus.acknowledge()
    }

    fn peek(&self, address: u16) -> u8 {
        self.bus.peek(address)
    }
}
