//! The steps that test machine code.

use super::Run;
use crate::basic::Value;
use crate::driver::{Driver, Input, Outcome};
use crate::formats::symbols::{AddressName, BankedAddress};
use crate::setup::Poke;
use crate::testing::comparison::Comparison;
use crate::testing::failure::{Failure, Passed};
use crate::testing::script::{CodeStep, When};

impl Run {
    /// What a routine has done is looked at before the program can undo it.
    pub(super) fn after_any_call(&self, when: When) -> When {
        if when == When::ByRest && self.driver.has_just_called() { When::Now } else { when }
    }

    pub(super) fn address(&self, name: &AddressName) -> Result<BankedAddress, Failure> {
        self.driver.address(name).map_err(Failure::new)
    }

    pub(super) fn code_step(&mut self, step: &CodeStep) -> Passed {
        if let CodeStep::Poke(..) | CodeStep::SetRegister(..) | CodeStep::Call(_) = step {
            self.go(Driver::finish_loading)?;
            self.no_error()?;
        }
        let cpu = self.driver.machine().cpu;
        match step {
            CodeStep::Wait(name) => {
                self.address(name)?;
                match self.driver.run_to_address(name, self.timeout, &mut self.probes) {
                    Outcome::Met => Ok(()),
                    other => {
                        let notes = vec![self.driver.describe(&other)];
                        Err(Failure { notes, ..Failure::new(format!("{name} was not reached")) })
                    }
                }
            }
            &CodeStep::Poke(ref name, value) => {
                let place = self.address(name)?;
                let poke = Poke { bank: place.bank, address: place.address, value };
                self.driver.apply(&Input::Poke(poke)).map_err(Failure::new)
            }
            CodeStep::SetRegister(register, value) => {
                let cpu = register.set(cpu, self.address(value)?.address).map_err(Failure::new)?;
                self.driver.apply(&Input::Registers(cpu)).map_err(Failure::new)
            }
            CodeStep::Call(name) => {
                self.probes.tones = Some(Default::default());
                let outcome = self.driver.call(name, self.call_timeout, &mut self.probes);
                let time = outcome.map_err(|it| Failure::new(&it.diagnostics()[0].message))?;
                self.last_call = Some(time);
                Ok(())
            }
            CodeStep::ExpectRegister(register, relation, value) => {
                let value = Value::Number(self.address(value)?.address.into());
                let message = format!("{register} holds another value");
                compare(&Comparison { relation, value }, register.get(cpu).into(), &message)
            }
            CodeStep::ExpectTStates(wanted) => {
                let time = self.last_call.ok_or(Failure::new("no `call` has come before this"))?;
                compare(wanted, time as f64, "the call took another time")
            }
        }
    }
}

fn compare(wanted: &Comparison, actual: f64, message: &str) -> Passed {
    match wanted.holds_for(&Value::Number(actual)) {
        true => Ok(()),
        false => Err(Failure::new(message).comparing(wanted, actual)),
    }
}
