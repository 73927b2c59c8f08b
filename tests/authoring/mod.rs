//! What the author of a whole game uses: several files, timed tests, debugging, the source tools
//! and the servers for editors.

mod client;
mod dap;
mod debugging;
mod lsp;
mod meteors;
mod several_files;
mod slips;
mod source_tools;
mod timed_steps;
