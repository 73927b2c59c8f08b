//! Tests that run the command as a user does. Each module tests the module of `src` that has its name.

mod basic;
mod cli;
mod client;
#[cfg_attr(
    not(all(feature = "audio", target_os = "linux")),
    allow(dead_code, reason = "some of it is only for tests that this build leaves out")
)]
mod common;
mod dap;
#[cfg(all(feature = "audio", target_os = "linux"))]
mod desktop;
mod formats;
mod lsp;
mod machine;
mod scan;
mod testing;
