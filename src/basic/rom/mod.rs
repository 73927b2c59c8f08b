//! What the ROM keeps in memory, and working it from outside. It knows nothing of a listing's text.

mod assigning;
mod backtrace;
pub mod console;
mod evaluating;
pub mod judge;
mod report;
pub mod sysvar;
pub mod variables;

pub use assigning::assign;
pub use backtrace::Backtrace;
pub use evaluating::{Expression, NoValue, StatementStart};
pub use report::{Place, Report};
