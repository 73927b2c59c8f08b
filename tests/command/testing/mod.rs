mod meaning;
mod meteors;
mod scripts;
mod timed_steps;
