//! Tests that use the public library.

mod api;
mod architecture;
mod games;
