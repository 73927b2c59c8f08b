//! What the author of a whole game uses: several files, timed tests, debugging and the source tools.

mod debugging;
mod meteors;
mod several_files;
mod slips;
mod source_tools;
mod timed_steps;
