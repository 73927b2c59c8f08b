//! Gamepads. The left stick and the cross steer, and any of the four main buttons fires.

#[cfg(not(any(windows, target_os = "macos")))]
pub mod linux;
#[cfg(any(windows, target_os = "macos"))]
mod others;

#[cfg(not(any(windows, target_os = "macos")))]
pub use linux::listen;
#[cfg(any(windows, target_os = "macos"))]
pub use others::listen;
