//! The two modules' boundaries. `build/web.rs` says which has each export.
//!
//! A script writes a request in JSON where `request_buffer` says, calls
//! `answer`, and reads the reply where `reply_address` says. See `web/src/core.js`.
#![expect(unsafe_code, reason = "an export needs a fixed name, and an import is foreign")]

use std::cell::RefCell;

use super::runtime::Runtime;
use super::scanner::{self, Decoded};

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// In milliseconds.
    safe fn now() -> f64;
    /// What share of a scan is done.
    safe fn progress(done: f32);
}

thread_local! {
    static SESSION: RefCell<Runtime> = RefCell::new(Runtime::new(|| now()));
    static PICTURES: RefCell<Vec<Decoded>> = const { RefCell::new(Vec::new()) };
    static MESSAGE: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

#[unsafe(no_mangle)]
extern "C" fn request_buffer(length: usize) -> *mut u8 {
    MESSAGE.with_borrow_mut(|message| {
        message.resize(length, 0);
        message.as_mut_ptr()
    })
}

/// Returns the reply's length.
#[unsafe(no_mangle)]
extern "C" fn answer() -> usize {
    MESSAGE.with_borrow_mut(|message| {
        *message = SESSION.with_borrow_mut(|runtime| runtime.answer(message)).into_bytes();
        message.len()
    })
}

#[unsafe(no_mangle)]
extern "C" fn reply_address() -> *const u8 {
    MESSAGE.with_borrow(|message| message.as_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn pixels_address() -> *const u8 {
    SESSION.with_borrow(|runtime| runtime.pixels().as_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn samples_address() -> *const f32 {
    SESSION.with_borrow(|runtime| runtime.samples().as_ptr())
}

/// The request is its shades of grey.
#[unsafe(no_mangle)]
extern "C" fn add_picture(width: u32, height: u32) {
    PICTURES.with_borrow_mut(|it| it.push(Decoded { width, height, shades: MESSAGE.take() }));
}

/// The request is their names. Returns the reply's length.
#[unsafe(no_mangle)]
extern "C" fn scan_pictures() -> usize {
    MESSAGE.with_borrow_mut(|message| {
        let names = String::from_utf8_lossy(message);
        *message = scanner::answer(&names, PICTURES.take(), &mut |done| progress(done)).into();
        message.len()
    })
}
