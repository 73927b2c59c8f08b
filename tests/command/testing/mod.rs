mod mete.rs;
mod scripts;
mod timed_steps;
