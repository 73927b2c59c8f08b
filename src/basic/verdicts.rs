//! What the ROM has said about lines, kept from one reading of a listing to the next. An edit changes
//! one line, and asking the ROM about all the others again would take most of the time.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::judge::{Accepted, Refusal};
use crate::machine::Model;

/// When the kept lines come to this many bytes, they are all forgotten.
const MOST_BYTES: usize = 1 << 20;

/// With the frames that it took, which count against a file's limit each time.
pub(super) type Verdict = (Result<Accepted, Refusal>, usize);

/// A clone shares them.
#[derive(Clone, Default)]
pub struct Verdicts(Rc<RefCell<Kept>>);

#[derive(Default)]
struct Kept {
    verdicts: HashMap<(Model, Vec<u8>), Verdict>,
    bytes: usize,
}

impl Verdicts {
    pub(super) fn get_or_ask(
        &self,
        model: Model,
        typed: &[u8],
        ask: impl FnOnce() -> Verdict,
    ) -> Verdict {
        let Kept { verdicts, bytes } = &mut *self.0.borrow_mut();
        if *bytes > MOST_BYTES {
            (*verdicts, *bytes) = Default::default();
        }
        let new = || {
            *bytes += typed.len() + size_of::<Verdict>();
            ask()
        };
        verdicts.entry((model, typed.into())).or_insert_with(new).clone()
    }
}
