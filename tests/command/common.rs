//! Running the binary in a folder of its own, as a user does.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub const TYPEIN: &str = env!("CARGO_BIN_EXE_typein");

pub fn in_repository(path: &str) -> PathBuf {
    // A cross-compiled test has a path with no drive.
    std::path::absolute(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

pub struct Folder(TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// With no display, no ROMs, and a home of its own.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.0.path())
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY")
            .env_remove("DBUS_SESSION_BUS_ADDRESS")
            .env_remove("TYPEIN_ROMS")
            .env_remove("ProgramFiles")
            .env_remove("ProgramFiles(x86)")
            .env("TYPEIN_DATA", self.path("data").join("typein"))
            .env("TYPEIN_CONFIG", self.path("config").join("typein"))
            .env("XDG_DATA_DIRS", self.path("shared"))
            .env("XDG_CONFIG_HOME", self.path("config"))
            .env("XDG_DATA_HOME", self.path("data"));
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        Ran::of(self.command(TYPEIN).args(arguments))
    }

    /// Arguments are separated by spaces.
    pub fn typein(&self, arguments: &str) -> Ran {
        self.run(&arguments.split(' ').collect::<Vec<_>>())
    }

    /// Runs them in turn, and gives the last one's result. The others must succeed.
    #[track_caller]
    pub fn typein_each(&self, commands: &[&str]) -> Ran {
        let (last, earlier) = commands.split_last().unwrap();
        for command in earlier {
            self.typein(command).gives(0, &[]);
        }
        self.typein(last)
    }

    /// Windows has no bash, so a test that uses this is ignored there. `typein` in it is the binary under test.
    pub fn shell(&self, script: &str) -> Ran {
        let path = format!(
            "{}:{}",
            Path::new(TYPEIN).parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        );
        Ran::of(self.command("bash").args(["-c", script]).env("PATH", path))
    }
}

impl Ran {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [out, err] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        assert!(!err.contains("panicked"), "{err}");
        Self { status: output.status.code().unwrap_or(-1), out, err }
    }

    /// Asserts the status, and that standard output and error have all of `texts` between them.
    #[track_caller]
    pub fn gives(self, status: i32, texts: &[&str]) -> Self {
        let all = format!("{}{}", self.out, self.err);
        assert_eq!(self.status, status, "{all}");
        for text in texts {
            assert!(all.contains(text), "no {text:?} in:\n{all}");
        }
        self
    }

    pub fn lines(&self) -> Vec<&str> {
        self.out.lines().filter(|line| !line.is_empty()).collect()
    }
}

/// The pitch of a square wave, by its rising edges.
pub fn pitch(samples: &[f32], rate: f64) -> f64 {
    let loudest = samples.iter().fold(0.0, |most: f32, sample| most.max(sample.abs()));
    let edges: Vec<_> = (1..samples.len())
        .filter(|&at| samples[at - 1] < loudest / 8.0 && samples[at] >= loudest / 8.0)
        .collect();
    let middle = &edges[edges.len() / 4..edges.len() * 3 / 4];
    rate * (middle.len() - 1) as f64 / (middle[middle.len() - 1] - middle[0]) as f64
}
