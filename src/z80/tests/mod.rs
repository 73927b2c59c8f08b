//! The processor on a flat memory that notes every cycle.

mod fuse;
mod interrupts;
mod lockstep;
mod single_step;

use std::collections::VecDeque;

use super::{Bus, Cpu, Executor, Read};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Cycle {
    Fetch(u16, u8),
    Read(u16, u8),
    Write(u16, u8),
    Idle(u16),
    Input(u16, u8),
    Output(u16, u8),
    Acknowledge,
}

impl Cycle {
    fn t_states(self) -> u32 {
        match self {
            Self::Idle(_) => 1,
            Self::Read(..) | Self::Write(..) => 3,
            Self::Fetch(..) | Self::Input(..) | Self::Output(..) => 4,
            Self::Acknowledge => 7,
        }
    }
}

struct TestBus {
    memory: Vec<u8>,
    /// Answers to port reads. Without one, a port gives its own high byte.
    inputs: VecDeque<u8>,
    cycles: Vec<Cycle>,
}

impl TestBus {
    fn new() -> Self {
        Self { memory: vec![0; 0x10000], inputs: VecDeque::new(), cycles: Vec::new() }
    }

    fn t_states(&self) -> u32 {
        self.cycles.iter().map(|cycle| cycle.t_states()).sum()
    }

    /// Runs one instruction with all its prefixes.
    fn run(&mut self, cpu: &mut Cpu) {
        Executor::run(cpu, self, |executor| {
            if executor.cpu.halted {
                return executor.fetch_unused();
            }
            loop {
                executor.step();
                if !executor.previous.is_prefix() {
                    break;
                }
            }
        });
    }

    #[inline(never)]
    fn note(&mut self, cycle: Cycle) {
        self.cycles.push(cycle);
    }
}

impl Bus for TestBus {
    #[inline(never)]
    fn read(&mut self, address: u16, purpose: Read) -> u8 {
        let cycle = if purpose == Read::Opcode { Cycle::Fetch } else { Cycle::Read };
        self.note(cycle(address, self.peek(address)));
        self.peek(address)
    }

    #[inline(never)]
    fn write(&mut self, address: u16, value: u8) {
        self.note(Cycle::Write(address, value));
        self.memory[usize::from(address)] = value;
    }

    #[inline(never)]
    fn idle(&mut self, address: u16, t_states: u32) {
        (0..t_states).for_each(|_| self.note(Cycle::Idle(address)));
    }

    #[inline(never)]
    fn input(&mut self, port: u16) -> u8 {
        let value = self.inputs.pop_front().unwrap_or((port >> 8) as u8);
        self.note(Cycle::Input(port, value));
        value
    }

    fn output(&mut self, port: u16, value: u8) {
        self.note(Cycle::Output(port, value));
    }

    fn acknowledge(&mut self) -> u8 {
        self.note(Cycle::Acknowledge);
        0xFF
    }

    fn peek(&self, address: u16) -> u8 {
        self.memory[usize::from(address)]
    }
}
