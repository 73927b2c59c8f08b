//! What `typein info` says of snapshots, cartridges and recordings.

use serde_json::json;

use super::{Description, program};
use crate::basic::{Program, Variables};
use crate::formats::rzx::{Part, RecordedSnapshot, Recording};
use crate::formats::snapshot::{Snapshot, SnapshotFormat};
use crate::machine::{CartridgeChunk, RomFix, SLOT_SIZE};

pub fn recording(recording: &Recording) -> Description {
    let frames = recording.frame_count();
    let snapshots = recording.parts.iter().filter_map(|part| match part {
        Part::Snapshot(RecordedSnapshot::Embedded { bytes, .. }) => Some(bytes),
        _ => None,
    });
    let first = snapshots.clone().next().and_then(|it| SnapshotFormat::of(it)?.read(it).ok());
    let model = first.map(|it| it.machine.model());
    let count = snapshots.count();
    let mut lines = vec![format!(
        "RZX recording, {frames} frames, about {}:{:02}",
        frames / 3000,
        frames / 50 % 60
    )];
    lines.extend(model.map(|model| format!("machine: {model}")));
    lines.extend([format!("snapshots: {count}"), format!("made by: {}", recording.creator)]);
    let fields = json!({
        "kind": "recording",
        "format": "rzx",
        "frames": frames,
        "machine": model.map(|it| it.option_name()),
        "snapshots": count,
        "creator": recording.creator,
    });
    Description { lines, fields }
}

pub fn cartridge(chunks: &[CartridgeChunk]) -> Description {
    let rows = chunks.iter().map(|CartridgeChunk { bank, slot, is_ram, .. }| {
        let bank = format!("{bank:?}").to_uppercase();
        let start = slot * SLOT_SIZE;
        format!(
            "  {bank} {start:04X}-{:04X}: {}",
            start + SLOT_SIZE - 1,
            if *is_ram { "RAM" } else { "ROM" }
        )
    });
    Description {
        lines: [format!("cartridge, {}K", 8 * chunks.len())].into_iter().chain(rows).collect(),
        fields: json!({ "kind": "cartridge", "length": SLOT_SIZE * chunks.len() }),
    }
}

pub fn snapshot(Snapshot { format, machine, unsupported_model, .. }: &Snapshot) -> Description {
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
        lines.extend(cartridge(&chunks).lines);
    }
    lines.extend((machine.memory.rom_fix() == RomFix::Screen).then(|| "rom-fix: screen".into()));
    let found = Program::in_memory(machine).unwrap_or_default();
    let mut fields = json!({
        "kind": "snapshot",
        "format": format.to_lowercase(),
        "machine": model.option_name(),
        "registers": { "pc": cpu.pc, "sp": cpu.sp, "ix": cpu.ix, "iy": cpu.iy, "af": cpu.af(), "bc": cpu.bc, "de": cpu.de, "hl": cpu.hl },
    });
    if !found.bytes.is_empty() {
        let (program_lines, program_fields) = program(&found, model);
        lines.extend(program_lines);
        fields["program"] = program_fields;
    }
    lines.extend(Variables(found.variables).list().iter().map(|variable| format!("  {variable}")));
    Description { lines, fields }
}
