//! All that a person or a script can do to a running machine, as values.

use std::sync::Arc;

use super::typist::Author;
use super::{Driver, InputPolicy, Stroke, disks, pokes};
use crate::basic::{self, Constant, Program, sysvar};
use crate::error::{Error, Result};
use crate::machine::disk::Disk;
use crate::machine::tape::Tape;
use crate::machine::{Joystick, Keys, Mouse, RomFix, Stick};
use crate::setup::Poke;
use crate::z80::Cpu;

/// The same inputs at the same moments give the same run.
#[derive(Clone, PartialEq)]
pub enum Input {
    /// A script's strokes. Each is pressed when the program is ready for it.
    Keys(Vec<Stroke>),
    /// A person presses a key or a button, and holds it. BREAK also drops what they typed ahead.
    Press(Stroke),
    /// They let it go. It still lasts until the program has seen it.
    Release(Stroke),
    /// They press it and let it go.
    Tap(Stroke),
    /// They let go of the mouse's buttons.
    ReleaseButtons,
    /// They let go of every key and button, and of the joystick.
    ReleaseAll,
    /// What was typed ahead is dropped, and every key is let go.
    DropQueuedKeys,
    /// The shift keys that a person is holding by themselves.
    Shifts(Keys),
    /// These keys are down from the next frame, whether or not the program is ready for them.
    Hold(Keys),
    /// The editor is handed this character now.
    Type(u8),
    Stick(Stick),
    /// A person moves the mouse. It stays where a click was made until the program has seen that.
    Pointer((u8, u8)),
    /// The mouse and its buttons are put so, now. It fails if there is no mouse.
    Mouse(Mouse),
    /// A joystick is attached or taken off.
    Joystick(Option<Joystick>),
    Policy(InputPolicy),

    /// What RND and RANDOMIZE start from.
    Seed(u32),
    /// It fails where there is no RAM.
    Poke(Poke),
    /// From this address, as the processor sees memory.
    Memory(u16, Vec<u8>),
    /// What LET would do. No statement may be half done.
    Variable(String, Constant),
    /// If PC changes, the processor leaves a HALT.
    Registers(Cpu),
    /// Lines are added to the program as typing them would, and the result is listed. The machine
    /// must be at its prompt or its menu.
    Lines(Program),
    RomFix(RomFix),
    /// If the ROM then restarts, that is no crash.
    Nmi,

    InsertTape(Arc<Tape>),
    /// PLAY if the deck is stopped, and STOP if it is playing.
    ToggleTape,
    /// To this block, counted from 0.
    WindTape(usize),

    /// It fails if the machine can have no drive for it.
    InsertDisk(Disk),
    /// These fail if the drive is empty.
    EjectDisk,
    TurnDiskOver,
    ProtectDisk(bool),

    /// A recording that is being played stops here, and the machine goes on by itself.
    TakeOver,
}

impl Input {
    /// The typist gives these to the program when it is ready for them. Any other input acts at once.
    pub fn goes_through_typist(&self) -> bool {
        matches!(
            self,
            Self::Keys(_)
                | Self::Press(_)
                | Self::Release(_)
                | Self::Tap(_)
                | Self::ReleaseButtons
                | Self::ReleaseAll
                | Self::DropQueuedKeys
                | Self::Shifts(_)
                | Self::Pointer(_)
                | Self::Policy(_)
        )
    }
}

impl Driver {
    /// An input that fails changes nothing.
    pub fn apply(&mut self, input: &Input) -> Result<()> {
        let Self { typist, machine, .. } = self;
        match *input {
            Input::Keys(ref strokes) => typist.queue(Author::Script, strokes.iter().copied()),
            Input::Press(stroke) => {
                if stroke == Stroke::Chord(Keys::BREAK) {
                    typist.abandon();
                }
                typist.queue(Author::PersonHolding, [stroke]);
            }
            Input::Release(stroke) => typist.release(|held| held == stroke),
            Input::Tap(stroke) => typist.queue(Author::Person, [stroke]),
            Input::ReleaseButtons => typist.release(|held| matches!(held, Stroke::Click(_))),
            Input::ReleaseAll => {
                typist.release(|_| true);
                typist.shifts = Keys::NONE;
                typist.forced = Keys::NONE;
                machine.devices.stick = Stick::default();
            }
            Input::DropQueuedKeys => typist.abandon(),
            Input::Shifts(shifts) => typist.shifts = shifts,
            Input::Hold(keys) => typist.forced = keys,
            Input::Type(code) => typist.type_now(machine, code),
            Input::Stick(stick) => machine.devices.stick = stick,
            Input::Pointer((x, y)) => {
                if let Some(mouse) = &mut machine.devices.add_ons.mouse
                    && !typist.pins_pointer()
                {
                    *mouse = Mouse { x, y, ..*mouse };
                }
            }
            Input::Mouse(state) => {
                let mouse = machine.devices.add_ons.mouse.as_mut();
                *mouse.ok_or(Error::input("there is no mouse"))? = state;
            }
            Input::Joystick(joystick) => machine.devices.add_ons.joystick = joystick,
            Input::Policy(policy) => typist.policy = policy,
            Input::Seed(seed) => {
                machine.poke_word(sysvar::SEED, seed as u16);
                machine.poke_bytes(sysvar::FRAMES, &seed.to_le_bytes()[..3]);
            }
            Input::Poke(poke) => pokes::make(machine, poke)?,
            Input::Memory(start, ref bytes) => machine.poke_bytes(start, bytes),
            Input::Variable(ref name, ref value) => {
                basic::assign(machine, name, value)?;
            }
            Input::Registers(registers) => {
                self.calling.own_registers.get_or_insert(machine.cpu);
                machine.change_cpu(|cpu| *cpu = registers);
            }
            Input::Lines(ref program) => self.merge_lines(program)?,
            Input::RomFix(fix) => machine.memory.set_rom_fix(fix),
            Input::Nmi => {
                self.ending.expect_reset(machine);
                machine.non_maskable_interrupt();
            }
            Input::InsertTape(ref tape) => machine.devices.deck.insert(tape.clone()),
            Input::ToggleTape => {
                let now = machine.now();
                machine.devices.deck.toggle(now);
            }
            Input::WindTape(block) => machine.devices.deck.wind_to(block as u32),
            Input::InsertDisk(ref disk) => disks::insert(machine, disk.clone())?,
            Input::EjectDisk => disks::loaded_drive(machine)?.change_disk(None),
            Input::TurnDiskOver => disks::loaded_drive(machine)?.is_turned_over ^= true,
            Input::ProtectDisk(is_on) => disks::loaded_drive(machine)?.is_protected = is_on,
            Input::TakeOver => {
                if self.playback.take().is_some() {
                    machine.stop_port_log();
                }
            }
        }
        // The program may have something to do now.
        if !input.goes_through_typist() {
            self.activity.wake();
        }
        Ok(())
    }
}
