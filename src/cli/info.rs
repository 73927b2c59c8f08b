//! `typein info`.

use super::args::InfoArgs;
use super::{Status, terminal};
use crate::basic::{Listing, Program, Variables, console};
use crate::error::{Error, Result};
use crate::files;
use crate::formats::Content;
use crate::formats::snapshot::Snapshot;
use crate::formats::tape::{Header, TapeFile};
use crate::machine::tape::{Block, parity};
use crate::machine::{CartridgeChunk, Model, RomFix, SLOT_SIZE};

pub fn info(args: &InfoArgs) -> Result<Status> {
    let opened = files::open(&args.file)?;
    let reading = args.reading.setup();
    if let Some(option) = reading.values().first()
        && !matches!(opened.content, Content::Text(_))
    {
        return Err(Error::input(format!(
            "`--{}` does not apply here: it is for reading a listing",
            option.name
        )));
    }
    let mut errors = Ok(());
    let lines = match &opened.content {
        Content::Text(source) => {
            let listing = Listing::read(source.clone(), &reading);
            errors = listing.require_no_errors();
            let mut lines = vec!["BASIC listing".into(), format!("dialect: {}", listing.dialect)];
            let named = args.reading.machine.or(listing.directives.setup.model);
            let model = named.or(listing.needed_model.map(|it| it.model));
            lines.extend(model.map(|model| format!("machine: {model}")));
            lines.extend(program(&listing.program, listing.model));
            lines.extend(listing.notice);
            lines
        }
        Content::Program(it) => {
            [vec!["tokenized BASIC program".into()], program(it, it.model())].concat()
        }
        Content::Tape(file) => tape(file),
        Content::Snapshot(it) => snapshot(it),
        Content::Cartridge(chunks) => cartridge(chunks),
        Content::Screen(screen) => vec![format!("screen, {} bytes", screen.len())],
    };
    terminal::result(&format!("{}: {}\n", opened.name, lines.join("\n")))?;
    terminal::report(&opened.all_notices());
    errors.map(|()| Status::Done)
}

fn program(program: &Program, model: Model) -> Vec<String> {
    let numbers: Vec<u16> = program.lines().map(|line| line.number).collect();
    let range = numbers
        .first()
        .zip(numbers.last())
        .map(|(first, last)| format!(", from {first} to {last}"));
    let mut lines = vec![
        format!("lines: {}{}", numbers.len(), range.unwrap_or_default()),
        format!(
            "size: {} bytes, of the {} that there is room for",
            program.bytes.len(),
            console::room(model)
        ),
    ];
    lines.extend(program.longest_line().map(|(number, length)| {
        format!("longest line: {number}, {length} characters with its number, and a keyword as one")
    }));
    lines.extend(
        (!program.variables.is_empty())
            .then(|| format!("variables: {} bytes", program.variables.len())),
    );
    lines.extend(program.autostart.map(|line| format!("autostart: {line}")));
    lines
}

fn tape(file: &TapeFile) -> Vec<String> {
    let model =
        file.tape.models.first().map(|model| format!(", for the {model}")).unwrap_or_default();
    let heading = format!(
        "{} tape, {} {}{model}",
        format!("{:?}", file.format).to_uppercase(),
        file.offsets.len(),
        if file.offsets.len() == 1 { "block" } else { "blocks" }
    );
    let blocks = (1..).zip(&file.offsets).zip(&file.tape.blocks);
    let rows = blocks.map(|((number, offset), it): ((u32, _), _)| {
        format!("{number:5} {offset:8}  {}", block(it))
    });
    [heading, "block   offset  content".into()].into_iter().chain(rows).collect()
}

fn block(block: &Block) -> String {
    let Some(bytes) = block.bytes.as_deref() else { return block.description.clone() };
    let content = match (Header::of(bytes), bytes) {
        (Some(header), _) => format!("header: {header}"),
        (None, [flag, data @ .., _]) => format!("flag {flag}, {} bytes of data", data.len()),
        (None, _) => format!("{} bytes", bytes.len()),
    };
    let checksum = if block.is_standard && parity(bytes) != 0 { ", checksum wrong" } else { "" };
    format!("{}, {content}{checksum}", block.description)
}

fn cartridge(chunks: &[CartridgeChunk]) -> Vec<String> {
    let rows = chunks.iter().map(|CartridgeChunk { bank, slot, is_ram, .. }| {
        let bank = format!("{bank:?}").to_uppercase();
        let start = slot * SLOT_SIZE;
        format!(
            "  {bank} {start:04X}-{:04X}: {}",
            start + SLOT_SIZE - 1,
            if *is_ram { "RAM" } else { "ROM" }
        )
    });
    [format!("cartridge, {}K", 8 * chunks.len())].into_iter().chain(rows).collect()
}

fn snapshot(Snapshot { format, machine, unsupported_model, .. }: &Snapshot) -> Vec<String> {
    let cpu = &machine.cpu;
    let model = machine.model();
    let format = format!("{format:?}").to_uppercase();
    let name =
        unsupported_model.map_or(model.to_string(), |name| format!("{name}, which typein lacks"));
    let mut lines = vec![
        format!("{format} snapshot of a {name}"),
        format!("PC  {:04X}  SP  {:04X}  IX  {:04X}  IY  {:04X}", cpu.pc, cpu.sp, cpu.ix, cpu.iy),
        format!("AF  {:04X}  BC  {:04X}  DE  {:04X}  HL  {:04X}", cpu.af(), cpu.bc, cpu.de, cpu.hl),
        format!(
            "AF' {:04X}  BC' {:04X}  DE' {:04X}  HL' {:04X}",
            cpu.alt_af, cpu.alt_bc, cpu.alt_de, cpu.alt_hl
        ),
        format!(
            "I {:02X}  R {:02X}  IM {}  IFF1 {}  IFF2 {}",
            cpu.i,
            cpu.r(),
            cpu.mode as u8,
            u8::from(cpu.iff1),
            u8::from(cpu.iff2)
        ),
        format!("T-state: {}{}", machine.clock, if cpu.halted { ", halted" } else { "" }),
        format!("border: {}", machine.devices.border()),
    ];
    let latches = machine.memory.latches();
    let chunks = machine.memory.cartridge().collect::<Vec<_>>();
    lines.extend(model.has_banks().then(|| format!("paging: {:02X}", latches.banks)));
    lines.extend((latches.plus3 != 0).then(|| format!("port 1FFD: {:02X}", latches.plus3)));
    lines.extend(
        model
            .has_timex_video()
            .then(|| format!("port F4: {:02X}  port FF: {:02X}", latches.dock, latches.timex)),
    );
    lines.extend(machine.devices.add_ons.attached().map(|it| format!("attached: {}", it.name)));
    if !chunks.is_empty() {
        lines.extend(cartridge(&chunks));
    }
    lines.extend((machine.memory.rom_fix() == RomFix::Screen).then(|| "rom-fix: screen".into()));
    let found = Program::in_memory(machine).unwrap_or_default();
    if !found.bytes.is_empty() {
        lines.extend(program(&found, model));
    }
    lines.extend(Variables(found.variables).list().iter().map(|variable| format!("  {variable}")));
    lines
}
