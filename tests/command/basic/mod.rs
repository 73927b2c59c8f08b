mod doubts;
mod guesses;
mod listings;
mod near_misses;
mod several_files;
mod slips;
mod source_tools;
mod udgs;
