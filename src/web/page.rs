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
const LICENCE: &str = include_str!("../../LICENSE");

/// What only a build with the `web` feature has.
pub struct Parts {
    /// Each script's name and text.
    scripts: &'static [(&'static str, &'static str)],
    module: &'static [u8],
}

#[cfg(feature = "web")]
pub const PARTS: Option<Parts> = Some(Parts {
    scripts: &include!(concat!(env!("OUT_DIR"), "/scripts.rs")),
    module: include_bytes!(concat!(env!("OUT_DIR"), "/player.wasm")),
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
    // Slots are filled in one pass, so that nothing that fills one is ever searched for another.
    let mut pieces = TEMPLATE.split("{{");
    let mut page = Vec::from(pieces.next().unwrap_or_default());
    for (slot, rest) in pieces.filter_map(|piece| piece.split_once("}}")) {
        match slot {
            "title" => page.extend(escape(title.as_deref().unwrap_or_default()).bytes()),
            "licence" => page.extend(escape(unwrapped(LICENCE)).bytes()),
            "version" => page.extend(env!("CARGO_PKG_VERSION").bytes()),
            "style" => page.extend(STYLES.concat().bytes()),
            "scripts" => add_json(&mut page, import_map(parts.scripts)),
            "contents" => add_json(&mut page, Contents { projects, roms: &roms }),
            "module" => page.extend(BASE64_STANDARD.encode(gzip(parts.module)).bytes()),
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
fn import_map(scripts: &[(&str, &str)]) -> Value {
    let entry = |&(name, text): &(&str, &str)| {
        let text = text.replace(" from \"./", " from \"typein/");
        let text = BASE64_STANDARD.encode(format!("{text}//# sourceURL={name}\n"));
        (format!("typein/{name}"), format!("data:text/javascript;base64,{text}").into())
    };
    json!({ "imports": scripts.iter().map(entry).collect::<Map<_, _>>() })
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("memory takes any write")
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
        let parts = Parts { scripts: &[], module: &[] };
        let page = String::from_utf8(write(std::slice::from_ref(&project), &[], &parts)).unwrap();
        let plain = String::from_utf8(write(&[PageProject::default()], &[], &parts)).unwrap();
        assert_eq!(page.matches('<').count(), plain.matches('<').count());

        let contents = page.split_once("id=\"contents\">").unwrap().1.split_once('<').unwrap().0;
        let contents: Value = serde_json::from_str(contents).unwrap();
        assert_eq!(contents["projects"][0], json!(project));
    }
}
