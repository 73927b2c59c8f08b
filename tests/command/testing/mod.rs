mod assembly_debugging;
mod machine_code;
mod meaning;
mod meteors;
mod scripts;
mod timed_steps;
