//! A ZX Spectrum that runs BASIC listings straight from text.

#[cfg(test)]
mod test_support;
mod z80;
mod machine;
