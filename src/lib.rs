//! A ZX Spectrum that runs BASIC listings straight from text.

mod basic;
mod machine;
#[cfg(test)]
mod test_support;
mod z80;
mod error;
mod files;
mod formats;
