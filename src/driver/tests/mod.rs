mod endings;
mod input;
mod memory;
mod output;
mod stopping;
