mod bad_input;
mod debugging;
mod headless;
#[cfg(unix)]
mod protection;
