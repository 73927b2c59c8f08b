mod guesses;
mod listings;
mod several_files;
mod slips;
mod source_tools;
