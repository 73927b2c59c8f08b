//! Results as JUnit XML.

use std::io;

use quick_xml::Writer;
use quick_xml::events::attributes::Attribute;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::Finished;
use crate::error::Error;

struct Case<'a> {
    suite: &'a str,
    name: &'a str,
    seconds: f64,
    /// `failure` or `error`, one line about it, and the whole account.
    problem: Option<(&'static str, String, String)>,
}

/// A suite for each script. An `error` that stopped the run is a case of its own.
pub fn report(results: &[Finished], error: Option<&Error>) -> Vec<u8> {
    let tests = results.iter().map(|test| Case {
        suite: &test.script,
        name: &test.name,
        seconds: test.time.as_secs_f64(),
        problem: test.failure.as_ref().map(|it| ("failure", it.message().into(), it.to_string())),
    });
    let stopped = error.map(|error| Case {
        suite: error.diagnostics()[0].file().unwrap_or("typein"),
        name: "running the tests",
        seconds: 0.0,
        problem: Some(("error", error.diagnostics()[0].summary(), error.to_string())),
    });
    let cases: Vec<_> = tests.chain(stopped).collect();

    let mut writer = Writer::new_with_indent(Vec::new(), b' ', 4);
    let written = writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)));
    let written = written.and_then(|()| {
        group(&mut writer, "testsuites", "typein", &cases, |writer| {
            cases.chunk_by(|a, b| a.suite == b.suite).try_for_each(|cases| {
                group(writer, "testsuite", cases[0].suite, cases, |writer| {
                    cases.iter().try_for_each(|it| case(writer, it))
                })
            })
        })
    });
    written.expect("XML can be written to memory");
    [writer.into_inner(), vec![b'\n']].concat()
}

fn group(
    writer: &mut Writer<Vec<u8>>,
    tag: &str,
    name: &str,
    cases: &[Case],
    inside: impl FnOnce(&mut Writer<Vec<u8>>) -> io::Result<()>,
) -> io::Result<()> {
    let count = |kind| cases.iter().flat_map(|it| &it.problem).filter(|it| it.0 == kind).count();
    let counts =
        [("tests", cases.len()), ("failures", count("failure")), ("errors", count("error"))];
    let element = writer.create_element(tag).with_attribute(attribute("name", name));
    let counts = counts.map(|(key, count)| attribute(key, &count.to_string()));
    element.with_attributes(counts).write_inner_content(inside).map(drop)
}

fn case(writer: &mut Writer<Vec<u8>>, case: &Case) -> io::Result<()> {
    let seconds = format!("{:.3}", case.seconds);
    let attributes = [("name", case.name), ("classname", case.suite), ("time", &seconds)];
    let element = writer
        .create_element("testcase")
        .with_attributes(attributes.map(|(key, value)| attribute(key, value)));
    let Some((tag, message, account)) = &case.problem else {
        return element.write_empty().map(drop);
    };
    let inside = |writer: &mut Writer<_>| {
        let element = writer.create_element(*tag).with_attribute(attribute("message", message));
        element.write_text_content(BytesText::new(&legal(account))).map(drop)
    };
    element.write_inner_content(inside).map(drop)
}

fn attribute(key: &'static str, value: &str) -> Attribute<'static> {
    (key, std::borrow::Cow::from(legal(value))).into()
}

/// XML 1.0 has no way at all to write some characters.
fn legal(text: &str) -> String {
    let is_illegal = |it| matches!(it, '\0'..='\x08' | '\x0B'..='\x1F' | '\u{FFFE}' | '\u{FFFF}');
    text.replace(is_illegal, "\u{FFFD}")
}
