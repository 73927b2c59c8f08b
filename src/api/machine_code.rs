//! Machine code by its author's names.

use super::Spectrum;
use crate::driver::{CALL_TIMEOUT, Driver, Input, Register};
use crate::error::Result;

/// A place is a symbol, as in `score` or `score+1`, or an address, as in `32768` or `0x8000`.
impl Spectrum {
    /// The address of a symbol, of one of the ROM's routines or of a system variable.
    pub fn address(&self, place: &str) -> Result<u16> {
        Ok(self.driver.address(&place.parse()?)?.address)
    }

    /// Runs until the instruction at this place is about to run, in its own bank.
    pub fn wait_address(&mut self, place: &str) -> Result<()> {
        let name = place.parse()?;
        self.driver.address(&name)?;
        self.run(place, |driver, timeout, probes| driver.run_to_address(&name, timeout, probes))
    }

    /// A register such as `a`, `hl` or `bc'`, or one of the flags `cf`, `zf`, `sf` and `pf`.
    pub fn reg(&self, name: &str) -> Result<u16> {
        Ok(name.parse::<Register>()?.get(self.driver.machine().cpu))
    }

    /// Changes one. If nothing has run yet, the program first loads its machine code.
    pub fn set_reg(&mut self, name: &str, value: u16) -> Result<()> {
        let register: Register = name.parse()?;
        self.run("the code to load", Driver::finish_loading)?;
        self.driver.apply(&Input::Registers(register.set(self.driver.machine().cpu, value)?))
    }

    /// Runs a routine until it returns, and gives its T-states. Its results stay in the registers
    /// until the program runs on, with its own. If nothing has run yet, the program first loads.
    ///
    /// Fails if the routine returns with the wrong stack, or not within ten emulated seconds.
    pub fn call(&mut self, place: &str) -> Result<u64> {
        let name = place.parse()?;
        self.run("the code to load", Driver::finish_loading)?;
        let most_frames = self.driver.frames_in(CALL_TIMEOUT);
        let outcome = self.driver.call(&name, most_frames, &mut self.probes);
        self.warnings.extend(self.driver.take_notices());
        outcome
    }
}
