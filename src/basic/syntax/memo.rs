//! Keeping what has been worked out about lines, from one reading of a listing to the next. An edit
//! changes one line, and working on all the others again would take most of the time.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

/// By the bytes of each line. When those come to `MOST_BYTES`, all are forgotten. A clone shares them.
#[derive(Clone)]
pub struct Memo<T, const MOST_BYTES: usize>(Rc<RefCell<Kept<T>>>);

struct Kept<T> {
    results: HashMap<Vec<u8>, T>,
    bytes: usize,
}

impl<T, const MOST_BYTES: usize> Default for Memo<T, MOST_BYTES> {
    fn default() -> Self {
        Self(Rc::new(RefCell::new(Kept { results: HashMap::new(), bytes: 0 })))
    }
}

impl<T: Clone, const MOST_BYTES: usize> Memo<T, MOST_BYTES> {
    pub fn get_or(&self, line: &[u8], work: impl FnOnce() -> T) -> T {
        let kept = &mut *self.0.borrow_mut();
        if let Some(result) = kept.results.get(line) {
            return result.clone();
        } else if kept.bytes > MOST_BYTES {
            kept.results.clear();
            kept.bytes = 0;
        }
        kept.bytes += line.len() + size_of::<T>();
        kept.results.entry(line.into()).or_insert(work()).clone()
    }
}
