//! The parsers, for the targets in `fuzz/`. This exists only in a fuzzing build.

use std::path::Path;

use crate::basic::{self, Listing, ReadOptions};
use crate::diagnostic::Source;
use crate::driver::{self, Probes, Setup};
use crate::files;
use crate::formats::snapshot::SnapshotFormat;
use crate::formats::tape::{self, TapeFile, TapeFormat};
use crate::formats::{self, Content, Opened};
use crate::player::{Settings, StoredSettings};
use crate::{testing, web};

/// What is read without an error must also survive our own dialect.
pub fn listing(bytes: &[u8]) {
    let Ok(source) = formats::text("fuzz", bytes) else { return };
    let listing = Listing::read(
        source,
        ReadOptions { force: bytes.len() % 4 == 0, ..ReadOptions::default() },
    );
    for diagnostic in &listing.diagnostics {
        let _ = (diagnostic.to_string(), diagnostic.position());
    }
    if !listing.has_errors() {
        assert_survives(&listing.program);
    }
}

fn assert_survives(program: &basic::Program) {
    let text = basic::write_listing(program, &Default::default());
    let read = Listing::read(Source::new("written", text), ReadOptions::default());
    assert_eq!(read.program.variables, program.variables);
    if program.bytes.contains(&basic::keyword::DEF_FN) {
        // What calls left in the parameters of a DEF FN is not written.
        assert_eq!(read.program.bytes.len(), program.bytes.len());
    } else {
        assert_eq!(read.program.bytes, program.bytes);
    }
}

/// Reads it, and plays its first pulses.
pub fn tape(bytes: &[u8]) {
    let _ = Opened::of_bytes("fuzz", bytes);
    let Ok(file) = TapeFile::read(bytes, TapeFormat::of(bytes).unwrap_or(TapeFormat::Tap)) else {
        return;
    };
    tape::programs(&file.tape).take(1).for_each(|program| assert_survives(&program));
    run(Content::Tape(file), bytes.len() % 2 == 0);
}

/// Reads it, runs it, and writes it again.
pub fn snapshot(bytes: &[u8]) {
    for format in [SnapshotFormat::Z80, SnapshotFormat::Sna, SnapshotFormat::Szx] {
        if let Ok(machine) = format.read(bytes) {
            let _ = SnapshotFormat::Z80.write(&machine);
            run(Content::Snapshot(format, machine.into()), false);
        }
    }
}

fn run(content: Content, plays_every_pulse: bool) {
    let setup = Setup { plays_every_pulse, ..Setup::default() };
    if let Ok(mut loaded) = setup.load(Opened::new("fuzz", content)) {
        loaded.driver.run_frames(3, &mut Probes::default());
        loaded.driver.screen_text();
    }
}

/// Parses it.
pub fn script(bytes: &[u8]) {
    let _ = formats::text("fuzz", bytes).map(|source| testing::parse(source, Path::new("")));
}

/// A fault's offset must be a place in the text.
pub fn keys(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    for (offset, _) in
        [driver::parse_keys(&text), driver::spelt_out(&text)].into_iter().filter_map(Result::err)
    {
        assert!(text.is_char_boundary(offset));
    }
}

/// Settings that are read must come back the same once they have been written.
pub fn settings(bytes: &[u8]) {
    let Ok(source) = formats::text("fuzz", bytes) else { return };
    let Ok(stored) = StoredSettings::parse(&source.text) else { return };
    let settings = stored.settings.clone();
    let again = StoredSettings::parse(&stored.text_with(&settings)).unwrap().settings;
    // JSON may round the last digit of a speed.
    assert_eq!(Settings { speed: settings.speed, ..again }, settings);
}

/// Reads it as a link. Few changes to a link pass its checksum, so it is also taken as the JSON
/// inside one, and opened as a page would open that.
pub fn link(bytes: &[u8]) {
    let _ = web::link::read(&String::from_utf8_lossy(bytes));
    let Ok(project) = serde_json::from_slice::<web::Project>(bytes) else { return };
    let Ok(Some(read)) = web::link::write(&project).and_then(|it| web::link::read(&it)) else {
        return;
    };
    assert_eq!(read, project);
    let mut session = web::Session::new(|| 0.0);
    for request in ["describe", "start", "examine", "makeTape"] {
        let fields = serde_json::json!({ "project": project, "id": "", "file": project.name });
        session.answer(serde_json::json!({ request: fields }).to_string().as_bytes());
    }
}
