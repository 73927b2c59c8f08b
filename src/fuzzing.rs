//! The parsers, for the targets in `fuzz/`. This exists only in a fuzzing build.

use std::path::Path;
use std::sync::mpsc::{self, Receiver};

use serde_json::{Value, json};

use crate::basic::{self, Listing};
use crate::diagnostic::Source;
use crate::driver::{self, Probes};
use crate::formats::convert::{Conversion, OutputFormat};
use crate::formats::snapshot::SnapshotFormat;
use crate::formats::symbols::{AddressName, SymbolFile, Symbols};
use crate::formats::tape::{self, TapeFile, TapeFormat};
use crate::formats::{self, Content, Folder, Opened, pok, rzx, udgs};
use crate::framing::{self, Received};
use crate::machine::disk::DiskFormat;
use crate::machine::{Hooks, Machine, Model};
use crate::player::{Settings, StoredSettings};
use crate::scan::Page;
use crate::setup::{Poke, Setup};
use crate::{dap, lsp, scan, testing, web};

/// What is read without an error must also survive our own dialect.
pub fn listing(bytes: &[u8]) {
    let Ok(source) = formats::text("fuzz", bytes) else { return };
    let listing =
        Listing::read(source, &Setup { force: Some(bytes.len() % 4 == 0), ..Setup::default() });
    for diagnostic in &listing.diagnostics {
        let _ = (diagnostic.to_string(), diagnostic.position());
    }
    if !listing.has_errors() {
        assert_survives(&listing.program);
    }
}

fn assert_survives(program: &basic::Program) {
    let text = basic::write_listing(program, &Default::default());
    let read = Listing::read(Source::new("written", text), &Setup::default());
    // A program with the TS 2068's keywords can be read back only by that machine's ROM.
    if !read.model.has_rom() {
        return;
    }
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
    convert(|| Content::Tape(TapeFile::read(bytes, file.format).unwrap()), bytes.len());
    run(Content::Tape(file), bytes.len() % 2 == 0);
}

/// Reads it, runs it, and writes it again.
pub fn snapshot(bytes: &[u8]) {
    for format in [SnapshotFormat::Z80, SnapshotFormat::Sna, SnapshotFormat::Szx] {
        if let Ok(snapshot) = format.read(bytes) {
            let _ = SnapshotFormat::Z80.write(&snapshot.machine, &[]);
            run(Content::Snapshot(snapshot.into()), false);
        }
    }
}

/// Reads it as each kind of image, takes its files off, and runs it. What can be written must come back the same.
pub fn disk(bytes: &[u8]) {
    for format in [DiskFormat::Dsk, DiskFormat::Trd, DiskFormat::Scl] {
        let Ok((read, _)) = formats::disk::read(bytes, format) else { continue };
        let files = formats::disk::files(&read);
        if let Ok(image) = formats::disk::write(&read, format) {
            assert!(formats::disk::files(&formats::disk::read(&image, format).unwrap().0) == files);
        }
        convert(|| Content::Disk(read.clone()), bytes.len());
        run(Content::Disk(read), false);
    }
}

/// The size of the input picks what to make.
fn convert(content: impl Fn() -> Content, size: usize) {
    let format =
        OutputFormat::of_name(Path::new(["a.tap", "a.dsk", "a.scl", "a.png", "a.bin"][size % 5]))
            .unwrap();
    let conversion =
        Conversion { format, block: size.is_multiple_of(3).then_some(1), ..Conversion::default() };
    let _ = conversion.convert(Opened::new("fuzz", content()));
    for (name, _) in
        conversion.take_apart(Opened::new("fuzz", content())).map(|it| it.bytes).unwrap_or_default()
    {
        assert!(
            name.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_.".contains(&it)),
            "{name}"
        );
    }
}

/// Reads it as a WAV or a CSW. Few changes leave a pilot tone whole, so it is also taken as the
/// pulses after one.
pub fn cassette(bytes: &[u8]) {
    let header = b"Compressed Square Wave\x1A\x01\x01\x44\xAC\x01\0\0\0\0";
    let after_pilot = [&header[..], &[27; 900], bytes].concat();
    for file in [bytes, &after_pilot] {
        let Some(format @ (TapeFormat::Wav | TapeFormat::Csw)) = TapeFormat::of(file) else {
            continue;
        };
        if let Ok(read) = TapeFile::read(file, format) {
            assert_eq!(read.heard.len(), read.tape.blocks.len());
            let _ = Conversion::default().take_apart(Opened::new("fuzz", Content::Tape(read)));
        }
    }
}

/// What is read must come back the same once it has been written. Its first frames are played.
pub fn recording(bytes: &[u8]) {
    let Ok(read) = rzx::read(bytes) else { return };
    assert_eq!(rzx::read(&rzx::write(&read)).unwrap().frame_count(), read.frame_count());
    run(Content::Recording(read), false);
}

/// Reads it, runs a frame with every slot given to it, and keeps it through a snapshot.
pub fn cartridge(bytes: &[u8]) {
    let Ok(Content::Cartridge(chunks)) = Opened::of_bytes("fuzz.dck", bytes).map(|it| it.content)
    else {
        return;
    };
    let mut machine = Machine::new(Model::Ts2068);
    chunks.iter().for_each(|chunk| machine.plug_in(chunk));
    let mut latches = machine.memory.latches();
    latches.dock = 0xFF;
    machine.memory.set_latches(latches);
    machine.run(Hooks::NONE);
    let szx = SnapshotFormat::Szx.write(&machine, &[]).unwrap();
    let read = SnapshotFormat::Szx.read(&szx).unwrap().machine;
    assert!(read.memory.cartridge().eq(machine.memory.cartridge()));
}

/// Reads it as a `.pok` file and as a typed POKE, and applies them to a 48K and a 128K.
pub fn pokes(bytes: &[u8]) {
    let Ok(source) = formats::text("fuzz", bytes) else { return };
    let trainers =
        pok::read(&source).inspect_err(|error| _ = error.to_string()).unwrap_or_default();
    let in_file = trainers.into_iter().flat_map(|trainer| trainer.pokes);
    let pokes: Vec<_> = in_file.chain(Poke::parse(&source.text)).collect();
    for model in [Model::Spectrum48, Model::Spectrum128] {
        let setup = Setup { model: Some(model), pokes: pokes.clone(), ..Setup::default() };
        setup.load(Opened::of_bytes("fuzz", b"1 STOP").unwrap()).unwrap();
    }
}

/// Form feeds divide the bytes into a listing and the files `a`, `b` and so on, which it may name
/// with any extension.
pub fn directives(bytes: &[u8]) {
    struct Files<'a>(Vec<&'a [u8]>);

    impl Folder for Files<'_> {
        fn read(&mut self, path: &str) -> formats::bytes::Result<Option<Vec<u8>>> {
            assert!(!path.starts_with('/') && path.split('/').all(|part| part != ".."), "{path}");
            let index = path.bytes().next().and_then(|letter| letter.checked_sub(b'a'));
            Ok(index.and_then(|it| self.0.get(1 + usize::from(it))).map(|it| it.to_vec()))
        }

        fn name_of(&self, path: &str) -> String {
            path.into()
        }
    }

    let mut files = Files(bytes.split(|&byte| byte == 0x0C).collect());
    let loaded = Opened::of_bytes("fuzz.bas", files.0[0])
        .and_then(|opened| opened.with_companions("fuzz.bas", &mut files))
        .and_then(|opened| Setup::default().load(opened));
    match loaded {
        Ok(mut loaded) => _ = loaded.driver.run_frames(3, &mut Probes::default()),
        Err(error) => _ = error.to_string(),
    }
}

/// Opens it as a zip or a gzip. Few changes to a zip pass its checksums, so those are mended first.
pub fn archive(bytes: &[u8]) {
    for file in [bytes, &with_true_checksums(bytes)] {
        match Opened::of_bytes("fuzz.zip", file) {
            Ok(opened) => opened.all_notices().iter().for_each(|it| _ = it.to_string()),
            Err(error) => _ = error.to_string(),
        }
    }
}

/// Only members that are stored without packing get theirs.
fn with_true_checksums(zip: &[u8]) -> Vec<u8> {
    const CHECKSUM_IN_RECORD: usize = 16;
    let mut mended = zip.to_vec();
    let Ok(archive) = rawzip::ZipArchive::from_slice(zip) else { return mended };
    for record in archive.entries().map_while(Result::ok) {
        let Ok(member) = archive.get_entry(record.wayfinder()) else { continue };
        if record.compression_method() == rawzip::CompressionMethod::STORE {
            let at = record.central_directory_offset() as usize + CHECKSUM_IN_RECORD;
            if let Some(field) = mended.get_mut(at..at + 4) {
                field.copy_from_slice(&rawzip::crc32(member.data()).to_le_bytes());
            }
        }
    }
    mended
}

/// Tells its format, which is how +3DOS files and tokenized programs are reached. It is also taken
/// as the machine code that a listing names.
pub fn any_file(bytes: &[u8]) {
    if let Ok(opened) = Opened::of_bytes("fuzz", bytes) {
        let format = OutputFormat::of_name(Path::new("a.bas")).unwrap();
        let _ = Conversion { format, ..Conversion::default() }.convert(opened);
    }
    directives(&[b"# code: a.bin\n1 STOP\x0C", bytes].concat());
}

/// Reads it as a Spectrum screen, as a test's expected screen and as a page to be scanned.
pub fn picture(bytes: &[u8]) {
    let _ = Opened::of_bytes("fuzz.png", bytes);
    let _ = (formats::png::read(bytes), formats::png::note(bytes, "typein"));
    let _ = Page::decode("fuzz", bytes);
}

/// UDGs that are read must come back the same once they have been written.
pub fn udg_picture(bytes: &[u8]) {
    let Ok(read) = udgs::read(bytes) else { return };
    assert_eq!(udgs::read(&udgs::write(&read)).ok().as_ref(), Some(&read));
    udgs::listing(&read);
}

/// The first byte is the width in pairs of pixels, and the rest are shades of grey.
pub fn scanning(bytes: &[u8]) {
    let Some((&pairs @ 1.., shades)) = bytes.split_first() else { return };
    let width = 2 * usize::from(pairs);
    let height = shades.len() / width;
    let shades = shades[..width * height].to_vec();
    let Ok(page) = Page::from_grey("fuzz", width as u32, height as u32, shades) else { return };
    if let Ok(scan) = scan::read(&[page], &mut |_| ()) {
        scan.programs.iter().for_each(|program| _ = program.summary());
    }
}

/// A form feed divides the bytes into a symbol file and the source of its code.
pub fn symbols(bytes: &[u8]) {
    let mut parts = bytes.split(|&byte| byte == 0x0C);
    let file = parts.next().unwrap_or_default();
    let source = parts.next().unwrap_or_default();
    let read_source = &mut |path: &str| formats::text(path, source).ok();
    let read = SymbolFile::read("fuzz.sym", file, read_source);
    let Ok(read) = read.inspect_err(|error| _ = error.to_string()) else { return };
    let symbols = Symbols { files: vec![read.into()] };
    for (place, name) in symbols.labels() {
        assert!(symbols.name_of(place).is_some());
        let _ = name.parse::<AddressName>().and_then(|name| symbols.address(&name));
    }
    symbols.line_starts().for_each(|(_, line)| _ = line.text());
}

fn run(content: Content, plays_every_pulse: bool) {
    let setup = Setup { no_fast_load: Some(plays_every_pulse), ..Setup::default() };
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
    let Ok(project) = serde_json::from_slice::<web::PageProject>(bytes) else { return };
    let Ok(Some(read)) = web::link::write(&project).and_then(|it| web::link::read(&it)) else {
        return;
    };
    assert_eq!(read, project);
    let mut session = web::Runtime::new(|| 0.0);
    for request in ["describe", "start", "examine", "makeTape"] {
        let fields = serde_json::json!({ "project": project, "id": "", "file": project.name });
        session.answer(serde_json::json!({ request: fields }).to_string().as_bytes());
    }
}

/// What a client sends: `opening`, then each line of `bytes` that is JSON, then any framed messages.
/// Those that name files are left out, so that a run reads and writes only its own.
fn client(opening: Vec<Value>, bytes: &[u8]) -> Receiver<Received> {
    let lines = bytes.split(|&it| it == b'\n').filter_map(|it| serde_json::from_slice(it).ok());
    let names_file = |message: &Value| {
        let text = message.to_string().to_ascii_lowercase();
        ["file:", "\"program\"", "\"path\""].iter().any(|it| text.contains(it))
    };
    let own = lines.map(Ok).chain(framing::messages(bytes));
    let own = own.filter(|message| !message.as_ref().is_ok_and(names_file));
    let (sender, receiver) = mpsc::channel();
    opening.into_iter().map(Ok).chain(own).for_each(|message| sender.send(message).unwrap());
    receiver
}

/// The bytes are the open listing too, and every request is made about the middle of it.
pub fn language_server(bytes: &[u8]) {
    const METHODS: &str = "codeAction definition references documentHighlight documentSymbol hover \
        completion semanticTokens/full prepareRename rename formatting onTypeFormatting";
    let text = String::from_utf8_lossy(bytes);
    let position = json!({ "line": text.lines().count() / 2, "character": text.len() % 40 });
    let params = json!({
        "textDocument": { "uri": "untitled:a", "languageId": "", "version": 1, "text": text },
        "position": position,
        "range": { "start": position, "end": position },
        "context": { "diagnostics": [], "includeDeclaration": true },
        "options": { "tabSize": 4, "insertSpaces": true },
        "newName": "q",
        "ch": "\n",
    });
    let mut opening = vec![
        json!({ "id": 0, "method": "initialize" }),
        json!({ "method": "textDocument/didOpen", "params": params }),
    ];
    opening.extend(METHODS.split_whitespace().map(
        |method| json!({ "id": 0, "method": format!("textDocument/{method}"), "params": params }),
    ));
    lsp::serve(&client(opening, bytes));
}

/// A short program with a subroutine and machine code has been launched.
pub fn debug_adapter(bytes: &[u8]) {
    const PROGRAM: &str = "10 DIM a(2,2): LET a$=\"x\": POKE 32000,201\n\
        20 FOR i=1 TO 2: GO SUB 30: NEXT i: INPUT n\n30 READ a(i,i): PRINT USR 32000: RETURN: DATA 1,2";
    let file = tempfile::NamedTempFile::with_suffix(".bas").unwrap();
    std::fs::write(&file, PROGRAM).unwrap();
    let launch = json!({ "program": file.path(), "headless": true, "stopOnEntry": true });
    let opening = ["initialize", "launch", "configurationDone"]
        .map(|command| json!({ "type": "request", "command": command, "arguments": launch }));
    dap::serve(&client(opening.into(), bytes));
}
