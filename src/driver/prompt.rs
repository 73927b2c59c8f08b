//! A machine that is running nothing.

use std::sync::Arc;

use super::{Driver, Loaded, Origin};
use crate::basic::Listing;
use crate::error::{Error, Result};
use crate::setup::Setup;

impl Setup {
    /// A plain machine, at its copyright message or its menu.
    pub fn switch_on(&self) -> Result<Loaded> {
        self.at_prompt(Origin { name: "the prompt".into(), ..Origin::default() })
    }

    /// A machine with the listing in its editor, as if it had just been typed.
    pub fn load_into_editor(&self, listing: Listing) -> Result<Loaded> {
        let name = listing.source.name.clone();
        let mut loaded =
            self.at_prompt(Origin { name, listing: Some(listing), ..Origin::default() })?;
        let origin = loaded.driver.origin.clone();
        let taken = origin.listing.iter().try_for_each(|listing| loaded.driver.take_lines(listing));
        taken.map(|()| loaded).map_err(|cause| Error::in_file(&origin.name, cause))
    }

    fn at_prompt(&self, origin: Origin) -> Result<Loaded> {
        let (directives, mut notices) = (origin.directives(), Vec::new());
        let mut machine = self.booted(directives.model, &origin.name)?;
        machine.clock = machine.model().timing().interrupt;
        (machine.devices.frames, machine.devices.log) = (0, Default::default());
        self.attach(&mut machine, &directives, &mut notices)?;
        let mut driver = Driver::new(machine, Arc::new(origin), None);
        driver.seed(self.seed.unwrap_or(0));
        Ok(Loaded { driver, notices })
    }
}
