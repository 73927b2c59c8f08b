//! Runs instructions in chains, each handler calling the next.
//!
//! The compiler turns those calls into jumps. Each opcode then has a jump of its own, which the host
//! predicts far better than the single one of a loop. Nothing is decoded ahead, so code may change
//! itself freely.
//!
//! There are two sets of handlers. The careful ones are for contended code and for ROM, which has
//! stops. The others never ask about either.

use std::hint::{black_box, cold_path};

use super::address_map::SlotBytes;
use super::bus::SystemBus;
use super::chain::{Chain, ChainBus, Changes, Time};
use super::hooks::Hook;
use super::memory::slot_of;
use super::paging::SLOT_SIZE;
use crate::z80::{Cpu, Executor, Previous, Spy, handlers};

/// The most T-states in a chain. The host loses its place at each end, so long chains are quicker. But
/// Rust does not promise to turn the calls into jumps, so a chain must fit in the stack.
const LONGEST_CHAIN: u32 =
    if cfg!(any(debug_assertions, target_family = "wasm")) { 1024 } else { 8192 };
/// An instruction that begins no later than this in a slot ends in it, and the next begins in it.
const LAST_OFFSET: usize = SLOT_SIZE - 5;
static NO_STOPS: [Option<Hook>; SLOT_SIZE] = [None; _];

/// It is given the slot that PC is in, the offset there, and the time. So those stay in the host's registers.
type Handler = fn(&mut Interpreter, &SlotBytes, usize, Time);

pub struct Interpreter<'a> {
    /// During a chain its PC, R and `previous` are out of date.
    pub cpu: Cpu,
    pub chain: Chain<'a>,
    /// It hands back before any address that has a trace here, or one of the bus's hooks.
    stops: &'a [Option<Hook>],
    /// The slot that PC is in: its first address, and its part of `stops`.
    base: u16,
    slot_stops: &'a [Option<Hook>; SLOT_SIZE],
    /// When the last instruction that set the flags ended. Other instructions then need note nothing.
    flags_set_at: Time,
    /// See [`Executor::low_byte_mask`].
    low_byte_mask: u16,
}

impl<'a> Interpreter<'a> {
    #[inline(always)]
    pub fn new(
        cpu: Cpu,
        bus: SystemBus<'a>,
        stops: &'a [Option<Hook>],
        changes: &'a mut Changes,
    ) -> Self {
        let chain = Chain {
            stretch: bus.waits.stretch(0, 0),
            bus,
            contended_slots: [false; _],
            is_code_contended: false,
            is_refresh_contended: false,
            changes,
            change_count: 0,
        };
        Self {
            cpu,
            chain,
            stops,
            base: 0,
            slot_stops: &NO_STOPS,
            flags_set_at: Time::NEVER,
            low_byte_mask: black_box(0x00FF),
        }
    }

    /// Runs one instruction, and more until the deadline or a stop.
    #[inline]
    pub fn run(&mut self) {
        loop {
            let time = self.begin_chain();
            enter(self, self.cpu.pc, time);
            if !self.chain.bus.has_time() || self.stops_at(self.cpu.pc) {
                return;
            }
        }
    }

    #[inline(always)]
    fn begin_chain(&mut self) -> Time {
        let Chain { bus, .. } = &mut self.chain;
        let clock = bus.clock;
        let mut stretch =
            bus.waits.stretch(clock, bus.deadline.clamp(clock, clock + LONGEST_CHAIN));
        let is_refresh_contended = stretch.may_wait && bus.map.slots.is_contended(self.cpu.ir());
        // Snow is noted between instructions, so each is then a chain of its own.
        if is_refresh_contended && bus.devices.log.is_snowing {
            bus.note_snow(&self.cpu);
            stretch = bus.waits.stretch(clock, clock);
        }
        self.chain.contended_slots =
            if stretch.may_wait { bus.map.slots.contended } else { [false; _] };
        self.chain.is_refresh_contended = is_refresh_contended;
        self.chain.stretch = stretch;
        let time = Time::with_left(stretch.end - clock);
        self.flags_set_at = if self.cpu.previous.did_set_flags() { time } else { Time::NEVER };
        time
    }

    #[inline(always)]
    fn stops_at(&self, pc: u16) -> bool {
        (self.chain.bus.hooks | Hook::Trace).has_one_at(pc, self.stops)
    }

    #[inline(always)]
    fn pc(&self, offset: usize) -> u16 {
        self.base.wrapping_add(offset as u16)
    }

    /// Any other kind of instruction ends its chain.
    #[inline(always)]
    fn previous(&self, time: Time) -> Previous {
        if self.flags_set_at == time { Previous::SetFlags } else { Previous::Plain }
    }

    /// A DJNZ to itself takes 13 T a pass if nothing holds it up, so all but the last can be counted.
    #[inline(always)]
    fn skip_delay_loop(&mut self, time: &mut Time) {
        let passes = (time.left() / 13).min(u32::from(self.cpu.bc >> 8) - 1);
        self.cpu.bc -= (passes as u16) << 8;
        time.pass(13 * passes);
        time.count_fetches(passes);
    }

    /// Whether nothing holds up an LDIR in `code`, and it writes neither to a screen nor near itself.
    #[inline(always)]
    fn can_copy_plainly(&self, code: &SlotBytes) -> bool {
        let Cpu { hl: source, de: target, .. } = self.cpu;
        let map = &self.chain.bus.map;
        map.slots.is_plain(target)
            && !self.chain.is_contended(source)
            && !self.chain.is_contended(target)
            && !std::ptr::eq(map.find(target).0, code)
    }

    /// Makes passes of such an LDIR, of 21 T each. It leaves time for one more, which sets the flags.
    #[inline(never)]
    fn copy_plainly(&mut self, mut time: Time) -> Time {
        let rest_of_slot = |address| {
            let (slot, offset) = self.chain.bus.map.find(address);
            &slot[offset..]
        };
        let (source, target) = (rest_of_slot(self.cpu.hl), rest_of_slot(self.cpu.de));
        let most = ((time.left() - 1) / 21).min(u32::from(self.cpu.bc) - 1);
        let passes = (most as usize).min(source.len()).min(target.len());
        if target.as_ptr() == source[1..].as_ptr() {
            // This is how programs fill memory. The host would wait for each byte to be stored.
            let value = source[0].get();
            target[..passes].iter().for_each(|to| to.set(value));
        } else {
            source[..passes].iter().zip(target).for_each(|(from, to)| to.set(from.get()));
        }
        self.cpu.hl = self.cpu.hl.wrapping_add(passes as u16);
        self.cpu.de = self.cpu.de.wrapping_add(passes as u16);
        self.cpu.bc -= passes as u16;
        time.pass(21 * passes as u32);
        time.count_fetches(2 * passes as u32);
        time
    }
}

/// Finds the slot that has `pc`, and the set of handlers for it.
#[inline(always)]
fn enter(it: &mut Interpreter, pc: u16, time: Time) {
    let (code, offset) = it.chain.bus.map.find(pc);
    let opcode = usize::from(code[offset].get());
    it.base = pc - offset as u16;
    let is_contended = it.chain.is_contended(pc);
    if !is_contended && !it.chain.is_refresh_contended && usize::from(pc) >= it.stops.len() {
        return table::<false, 0>()[opcode](it, code, offset, time);
    }
    it.chain.is_code_contended = is_contended;
    it.slot_stops = it.stops.as_chunks().0.get(slot_of(pc)).unwrap_or(&NO_STOPS);
    table::<true, 0>()[opcode](it, code, offset, time)
}

#[cold]
#[inline(never)]
fn end_chain(it: &mut Interpreter, pc: u16, previous: Previous, time: Time) {
    it.cpu.pc = pc;
    it.cpu.previous = previous;
    it.cpu.refresh.count(time.fetches());
    it.chain.catch_up(time);
}

/// Ends the chain, or goes on with it in another slot.
#[inline(never)]
fn leave_slot(it: &mut Interpreter, offset: usize, time: Time) {
    let pc = it.pc(offset);
    if time.is_up() || it.stops_at(pc) {
        end_chain(it, pc, it.previous(time), time);
    } else {
        enter(it, pc, time);
    }
}

/// Ends the chain with an instruction that needs the whole bus and the whole processor.
#[cold]
#[inline(never)]
fn step_plainly(it: &mut Interpreter, offset: usize, time: Time) {
    end_chain(it, it.pc(offset), it.previous(time), time);
    let i = it.cpu.i;
    // A spy's handlers are compiled in any case.
    let mut bus = Spy { bus: &mut it.chain.bus, accesses: &mut Vec::new(), t_states: 0 };
    Executor::run(&mut it.cpu, &mut bus, Executor::step);
    // A new I may be contended, which no trace allows for.
    if it.cpu.halted || it.cpu.i != i {
        it.chain.bus.deadline = 0;
    }
}

#[inline(always)]
fn table<const CAREFUL: bool, const PREFIX: u8>() -> &'static [Handler; 256] {
    match PREFIX {
        0xCB => handlers!(handle, CAREFUL, 0xCB),
        0xDD => handlers!(handle, CAREFUL, 0xDD),
        0xED => handlers!(handle, CAREFUL, 0xED),
        0xFD => handlers!(handle, CAREFUL, 0xFD),
        _ => handlers!(handle, CAREFUL, 0),
    }
}

fn handle<const CAREFUL: bool, const PREFIX: u8, const OPCODE: u8>(
    it: &mut Interpreter,
    code: &SlotBytes,
    offset: usize,
    time: Time,
) {
    if offset > LAST_OFFSET {
        return step_plainly(it, offset, time);
    }
    let second = usize::from(code[offset + 1].get());
    match (PREFIX, OPCODE) {
        (0, 0xCB) => table::<CAREFUL, 0xCB>()[second](it, code, offset, time),
        (0, 0xDD) => table::<CAREFUL, 0xDD>()[second](it, code, offset, time),
        (0, 0xED) => table::<CAREFUL, 0xED>()[second](it, code, offset, time),
        (0, 0xFD) => table::<CAREFUL, 0xFD>()[second](it, code, offset, time),
        // HALT; LD I,A; LD R,A; and LD A,R.
        (0, 0x76) | (0xED, 0x47 | 0x4F | 0x5F) => step_plainly(it, offset, time),
        _ => execute::<CAREFUL, PREFIX, OPCODE>(it, code, offset, time),
    }
}

#[inline(always)]
fn execute<const CAREFUL: bool, const PREFIX: u8, const OPCODE: u8>(
    it: &mut Interpreter,
    code: &SlotBytes,
    offset: usize,
    mut time: Time,
) {
    loop {
        let mut executor = Executor {
            pc: it.pc(offset),
            previous: it.previous(time),
            has_jumped: false,
            low_byte_mask: it.low_byte_mask,
            cpu: &mut it.cpu,
            bus: &mut ChainBus::<CAREFUL> {
                chain: &mut it.chain,
                code,
                offset,
                time,
                has_used_port: false,
                has_used_screen: false,
            },
        };
        executor.step_known::<PREFIX, OPCODE>();
        let Executor { pc, previous, has_jumped, .. } = executor;
        let ChainBus { offset: after, has_used_port, has_used_screen, .. } = *executor.bus;
        time = executor.bus.time;
        let is_last = has_used_port && it.chain.bus.deadline == 0
            || has_used_screen && !it.chain.has_room_for_changes()
            || !matches!(previous, Previous::Plain | Previous::SetFlags);
        if is_last {
            return end_chain(it, pc, previous, time);
        }
        if previous == Previous::SetFlags {
            it.flags_set_at = time;
        }
        if !has_jumped {
            return go_on::<CAREFUL>(it, code, after, time);
        }
        let next = usize::from(pc.wrapping_sub(it.base));
        let may_wait = CAREFUL && (it.chain.is_code_contended || it.chain.is_refresh_contended);
        if const { PREFIX == 0 && OPCODE == 0x10 } && next == offset && !may_wait {
            it.skip_delay_loop(&mut time);
        }
        // LDIR and LDDR go round here for as long as they may, unless they copy over themselves.
        let is_copying = const { matches!((PREFIX, OPCODE), (0xED, 0xB0 | 0xB8)) };
        if !is_copying
            || time.is_up()
            || [code[offset].get(), code[offset + 1].get()] != [PREFIX, OPCODE]
        {
            return go_on::<CAREFUL>(it, code, next, time);
        }
        if OPCODE == 0xB0 && !may_wait && it.can_copy_plainly(code) {
            time = it.copy_plainly(time);
        }
    }
}

#[inline(always)]
fn go_on<const CAREFUL: bool>(it: &mut Interpreter, code: &SlotBytes, offset: usize, time: Time) {
    if offset >= SLOT_SIZE || time.is_up() || CAREFUL && it.slot_stops[offset].is_some() {
        cold_path();
        return leave_slot(it, offset, time);
    }
    table::<CAREFUL, 0>()[usize::from(code[offset].get())](it, code, offset, time)
}
