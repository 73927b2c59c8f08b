#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| typein::fuzzing::udg_picture(bytes));
