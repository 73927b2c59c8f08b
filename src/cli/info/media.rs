//! What `typein info` says of tapes and disks.

use serde_json::{Value, json};

use super::Description;
use crate::basic::{LINE_LIMIT, charset};
use crate::formats::FileKind;
use crate::formats::disk as disks;
use crate::formats::tape::{Header, HeardBlock, TapeFile};
use crate::machine::SCREEN_SIZE;
use crate::machine::disk::{Disk, DiskFormat};
use crate::machine::tape::{Block, parity};

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn tape(file: &TapeFile) -> Description {
    let model = file.tape.models.first();
    let wanted = model.map(|model| format!(", for the {model}")).unwrap_or_default();
    let format = format!("{:?}", file.format).to_uppercase();
    let mut lines = vec![
        format!("{format} tape, {}{wanted}", counted(file.offsets.len(), "block")),
        format!("block {:>8}  content", if file.heard.is_empty() { "offset" } else { "time" }),
    ];
    let mut blocks = Vec::new();
    for (index, (offset, it)) in file.offsets.iter().zip(&file.tape.blocks).enumerate() {
        let heard = file.heard.get(index);
        let (text, mut fields) = block(it, heard);
        let place = heard.map_or(offset.to_string(), |it| it.start.to_string());
        lines.push(format!("{:5} {place:>8}  {text}", index + 1));
        fields["block"] = (index + 1).into();
        match heard {
            Some(it) => fields["time"] = ((it.start.0 * 100.0).round() / 100.0).into(),
            None => fields["offset"] = (*offset).into(),
        }
        blocks.push(fields);
    }
    let fields = json!({
        "kind": "tape",
        "format": format.to_lowercase(),
        "machine": model.map(|it| it.option_name()),
        "blocks": Value::Array(blocks),
    });
    Description { lines, fields }
}

fn block(block: &Block, heard: Option<&HeardBlock>) -> (String, Value) {
    let mut fields = json!({ "description": block.description });
    let Some(bytes) = block.bytes.as_deref() else { return (block.description.clone(), fields) };
    let content = match (Header::of(bytes), bytes) {
        (Some(header), _) => {
            fields["header"] =
                file_fields(header.name.trim_ascii_end(), Some(header.kind), header.length.into());
            format!("header: {header}")
        }
        (None, [flag, data @ .., _]) => format!("flag {flag}, {} bytes of data", data.len()),
        (None, _) => format!("{} bytes", bytes.len()),
    };
    let holds = parity(bytes) == 0;
    fields["flag"] = bytes.first().copied().into();
    fields["length"] = bytes.len().saturating_sub(2).into();
    // A custom loader may have a checksum of another kind.
    let is_judged = block.is_standard || heard.is_some();
    fields["checksum_ok"] = (holds || is_judged).then_some(holds).into();
    let checksum = match holds {
        false if is_judged => ", checksum wrong",
        true if heard.is_some() => ", checksum ok",
        _ => "",
    };
    (format!("{}, {content}{checksum}", block.description), fields)
}

fn file_fields(name: &[u8], kind: Option<FileKind>, length: usize) -> Value {
    let mut fields = match kind {
        Some(FileKind::Program { autostart, .. }) => {
            json!({ "type": "program", "autostart": (autostart < LINE_LIMIT).then_some(autostart) })
        }
        Some(FileKind::Array { letter, is_string }) => {
            json!({ "type": "array", "variable": format!("{letter}{}", if is_string { "$" } else { "" }) })
        }
        Some(FileKind::Code { start: start @ 0x4000 }) if length == SCREEN_SIZE => {
            json!({ "type": "screen", "start": start })
        }
        Some(FileKind::Code { start }) => json!({ "type": "code", "start": start }),
        None => json!({ "type": "bytes" }),
    };
    fields["name"] = charset::display(name).into();
    fields["length"] = length.into();
    fields
}

pub fn disk(disk: &Disk) -> Description {
    let dos = match disk.format {
        DiskFormat::Dsk if disks::is_for_cpc(disk) => "Amstrad CPC",
        DiskFormat::Dsk => "+3DOS",
        DiskFormat::Trd | DiskFormat::Scl => "TR-DOS",
    };
    let has_boot_sector = !disk.format.is_tr_dos() && disks::has_boot_sector(disk);
    let mut lines = vec![format!(
        "{dos} disk, {} tracks, {}",
        disk.cylinders(),
        counted(disk.sides().into(), "side")
    )];
    lines.extend(has_boot_sector.then(|| "it starts from its boot sector".into()));
    let mut fields = json!({
        "kind": "disk",
        "format": disk.format.extension(),
        "system": dos,
        "tracks": disk.cylinders(),
        "sides": disk.sides(),
        "boot_sector": has_boot_sector,
        "files": null,
    });
    let Ok(catalogue) = disks::catalogue(disk) else {
        lines.push("it has no catalogue that can be read".into());
        return Description { lines, fields };
    };
    let label = charset::display(&catalogue.label);
    lines[0] += &format!(
        ", {}, {}K free",
        counted(catalogue.files.len(), "file"),
        catalogue.free_bytes / 1024
    );
    lines.extend((!label.is_empty()).then(|| format!("label: {label}")));
    let mut files = Vec::new();
    for (number, file) in (1_u32..).zip(&catalogue.files) {
        let extra = if file.extra.is_empty() {
            String::new()
        } else {
            format!(", and {} more bytes", file.extra.len())
        };
        let damaged = if file.damage.is_some() { ", damaged" } else { "" };
        lines.push(format!("{number:5}  {file}{extra}{damaged}"));
        let entry = files.push_mut(file_fields(&file.name, file.kind, file.data.len()));
        entry["block"] = number.into();
        entry["damage"] = file.damage.as_ref().map(ToString::to_string).into();
    }
    fields["label"] = label.into();
    fields["free"] = catalogue.free_bytes.into();
    fields["files"] = files.into();
    Description { lines, fields }
}
