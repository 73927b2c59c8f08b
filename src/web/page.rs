//! Putting the page together: the template, the style, the scripts, the module and the programs.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Map, Value, json};

use super::Project;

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
    module: include_bytes!(concat!(env!("OUT_DIR"), "/typein.wasm")),
});
#[cfg(not(feature = "web"))]
pub const PARTS: Option<Parts> = None;

/// A page that starts with the first of `projects`. `roms` are those that the user has supplied.
pub fn write(projects: &[Project], roms: &[&[u8]], parts: &Parts) -> String {
    let roms: Vec<_> = roms.iter().map(|rom| BASE64_STANDARD.encode(rom)).collect();
    let title = projects.first().map(|it| it.title.clone().unwrap_or_else(|| it.stem()));
    // Slots are filled in one pass, so that nothing that fills one is ever searched for another.
    let mut pieces = TEMPLATE.split("{{");
    let mut page = pieces.next().unwrap_or_default().to_owned();
    for (slot, rest) in pieces.filter_map(|piece| piece.split_once("}}")) {
        page += &match slot {
            "title" => quick_xml::escape::escape(title.as_deref().unwrap_or_default()).into(),
            "licence" => quick_xml::escape::escape(unwrapped(LICENCE)).into(),
            "version" => env!("CARGO_PKG_VERSION").into(),
            "style" => STYLES.concat(),
            "scripts" => in_script(&import_map(parts.scripts)),
            "contents" => in_script(&json!({ "projects": projects, "roms": roms })),
            "module" => BASE64_STANDARD.encode(gzip(parts.module)),
            _ => unreachable!("the template has no slot {slot}"),
        };
        page += rest;
    }
    page
}

fn unwrapped(text: &str) -> String {
    text.split("\n\n").map(|paragraph| paragraph.replace('\n', " ") + "\n\n").collect()
}

/// With no `<` in it, JSON cannot end the element that holds it.
fn in_script(value: &Value) -> String {
    value.to_string().replace('<', "\\u003c")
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
        let project =
            Project { name: text.into(), title: Some(text.into()), texts, ..Project::default() };
        let parts = Parts { scripts: &[], module: &[] };
        let page = write(std::slice::from_ref(&project), &[], &parts);
        let plain = write(&[Project::default()], &[], &parts);
        assert_eq!(page.matches('<').count(), plain.matches('<').count());

        let contents = page.split_once("id=\"contents\">").unwrap().1.split_once('<').unwrap().0;
        let contents: Value = serde_json::from_str(contents).unwrap();
        assert_eq!(contents["projects"][0], json!(project));
    }
}
