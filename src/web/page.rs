//! Putting the page together: the template, the style, the scripts, the module and the programs.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use quick_xml::escape::escape;
use serde::Serialize;
use serde_json::ser::Formatter;
use serde_json::{Map, Serializer, Value, json};

use super::PageProject;

const TEMPLATE: &str = include_str!("../../web/page.html");
const STYLES: [&str; 4] = [
    include_str!("../../web/styles/page.css"),
    include_str!("../../web/styles/stage.css"),
    include_str!("../../web/styles/touch.css"),
    include_str!("../../web/styles/editor.css"),
];
/// What the names of the scanner's scripts begin with. `sharing.js` knows this too.
const SCANNERS_SCRIPTS: &str = "scan";
const LICENCE: &str = include_str!("../../LICENSE");

/// What only a build with the `web` feature has.
pub struct Parts {
    /// Each script's name and text.
    scripts: &'static [(&'static str, &'static str)],
    player: &'static [u8],
    /// Only a page that is for more than one program has it, and its scripts.
    scanner: &'static [u8],
}

#[cfg(feature = "web")]
pub const PARTS: Option<Parts> = Some(Parts {
    scripts: &include!(concat!(env!("OUT_DIR"), "/scripts.rs")),
    player: include_bytes!(concat!(env!("OUT_DIR"), "/player.wasm")),
    scanner: include_bytes!(concat!(env!("OUT_DIR"), "/scanner.wasm")),
});
#[cfg(not(feature = "web"))]
pub const PARTS: Option<Parts> = None;

#[derive(Serialize)]
struct Contents<'a> {
    projects: &'a [PageProject],
    roms: &'a [String],
}

/// A page that starts with the first of `projects`. `roms` are those that the user has supplied.
pub fn write(projects: &[PageProject], roms: &[&[u8]], parts: &Parts) -> Vec<u8> {
    let roms: Vec<_> = roms.iter().map(|rom| BASE64_STANDARD.encode(rom)).collect();
    let title = projects.first().map(|it| it.title.clone().unwrap_or_else(|| it.stem()));
    let scans = projects.len() > 1;
    let scripts = parts.scripts.iter().filter(|it| scans || !it.0.starts_with(SCANNERS_SCRIPTS));
    // Slots are filled in one pass, so that nothing that fills one is ever searched for another.
    let mut pieces = TEMPLATE.split("{{");
    let mut page = Vec::from(pieces.next().unwrap_or_default());
    for (slot, rest) in pieces.filter_map(|piece| piece.split_once("}}")) {
        match slot {
            "title" => page.extend(escape(title.as_deref().unwrap_or_default()).bytes()),
            "licence" => page.extend(escape(unwrapped(LICENCE)).bytes()),
            "version" => page.extend(env!("CARGO_PKG_VERSION").bytes()),
            "style" => page.extend(STYLES.concat().bytes()),
            "scripts" => add_json(&mut page, import_map(scripts.clone())),
            "contents" => add_json(&mut page, Contents { projects, roms: &roms }),
            "module" => page.extend(base85(&gzip(parts.player))),
            "scanner" if scans => page.extend(base85(&gzip(parts.scanner))),
            "scanner" => {}
            _ => unreachable!("the template has no slot {slot}"),
        }
        page.extend(rest.bytes());
    }
    page
}

fn unwrapped(text: &str) -> String {
    text.split("\n\n").map(|paragraph| paragraph.replace('\n', " ") + "\n\n").collect()
}

/// It goes straight into the page, since a large tape leaves no room for copies.
fn add_json(page: &mut Vec<u8>, value: impl Serialize) {
    let written = value.serialize(&mut Serializer::with_formatter(page, InScript));
    written.expect("memory takes any write");
}

/// With no `<` in it, JSON cannot end the element that holds it.
struct InScript;

impl Formatter for InScript {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        page: &mut W,
        text: &str,
    ) -> io::Result<()> {
        let mut parts = text.split('<');
        page.write_all(parts.next().unwrap_or_default().as_bytes())?;
        parts.try_for_each(|part| write!(page, "\\u003c{part}"))
    }
}

/// Each script stays a module, at a `data:` address. No path is relative to such an address, so
/// the scripts import each other by names that the map gives them.
fn import_map<'a>(scripts: impl Iterator<Item = &'a (&'a str, &'a str)>) -> Value {
    let entry = |&(name, text): &(&str, &str)| {
        let text = text.replace("\"./", "\"typein/");
        // Comments that have lines to themselves are left out.
        let is_comment = |line: &str| {
            line.starts_with("//")
                || line.starts_with('*')
                || line == "/**"
                || line.starts_with("/**") && line.ends_with("*/")
        };
        let code = text.lines().map(str::trim).filter(|line| !is_comment(line));
        let text: String = code.flat_map(|line| [line, "\n"]).collect();
        let text = BASE64_STANDARD.encode(format!("{text}//# sourceURL={name}\n"));
        (format!("typein/{name}"), format!("data:text/javascript;base64,{text}").into())
    };
    json!({ "imports": scripts.map(entry).collect::<Map<_, _>>() })
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("memory takes any write")
}

/// The count of bytes, a space, and five characters for every four bytes, the lowest of each first.
/// That is a sixteenth shorter than base64. The digits run from `(` to `}`, and leave out `<`.
fn base85(bytes: &[u8]) -> Vec<u8> {
    let mut text = format!("{} ", bytes.len()).into_bytes();
    for four in bytes.chunks(4) {
        let number = four.iter().rev().fold(0, |number, &byte| number << 8 | u32::from(byte));
        let digits = (0..5).map(|place| b'(' + (number / 85_u32.pow(place) % 85) as u8);
        text.extend(digits.map(|digit| if digit < b'<' { digit } else { digit + 1 }));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_users_text_adds_no_markup_and_fills_no_slot() {
        let text = "</script><!--<script></title><b>{{module}}";
        let texts = [(text.into(), text.into())].into();
        let project = PageProject {
            name: text.into(),
            title: Some(text.into()),
            texts,
            ..PageProject::default()
        };
        let parts = Parts { scripts: &[], player: &[], scanner: &[] };
        let page = String::from_utf8(write(std::slice::from_ref(&project), &[], &parts)).unwrap();
        let plain = String::from_utf8(write(&[PageProject::default()], &[], &parts)).unwrap();
        assert_eq!(page.matches('<').count(), plain.matches('<').count());

        let contents = page.split_once("id=\"contents\">").unwrap().1.split_once('<').unwrap().0;
        let contents: Value = serde_json::from_str(contents).unwrap();
        assert_eq!(contents["projects"][0], json!(project));
    }
}
