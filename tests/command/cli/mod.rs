mod bad_input;
mod debugging;
mod headless;
mod pokes;
#[cfg(unix)]
mod protection;
