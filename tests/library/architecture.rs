//! Imports follow the order of the tables in `docs/architecture.md`, and make no circles.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use walkdir::WalkDir;

/// From the crate's root, such as `["basic", "text", "Dialect"]`.
type ItemPath = Vec<String>;

/// Every module that is not a test, with its code.
fn modules() -> BTreeMap<ItemPath, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut modules = BTreeMap::new();
    for entry in WalkDir::new(&root).into_iter().map(Result::unwrap) {
        let file = entry.path().strip_prefix(&root).unwrap();
        let parts = file.with_extension("");
        let parts = parts.iter().map(|part| part.to_string_lossy().into_owned());
        let path: ItemPath = parts.filter(|part| part != "mod" && part != "lib").collect();
        let is_test = |part: &String| ["tests", "test_support", "fuzzing"].contains(&&part[..]);
        if file.extension().is_some_and(|it| it == "rs") && !path.iter().any(is_test) {
            let text = fs::read_to_string(entry.path()).unwrap();
            let code = text.split("mod tests {").next().unwrap().lines();
            modules.insert(
                path,
                code.map(|it| it.split("//").next().unwrap()).collect::<Vec<_>>().join("\n"),
            );
        }
    }
    modules
}

/// Reads `a::{b, c::d}` from the start of `text`, and returns the rest.
fn read_tree<'a>(text: &'a str, mut path: ItemPath, found: &mut Vec<ItemPath>) -> &'a str {
    let text = text.trim_start();
    if let Some(mut rest) = text.strip_prefix('{') {
        while !rest.trim_start().starts_with('}') {
            rest = read_tree(rest, path.clone(), found);
            rest = &rest[rest.find([',', '}']).unwrap()..];
            rest = rest.strip_prefix(',').unwrap_or(rest);
        }
        return &rest.trim_start()[1..];
    }
    let (word, rest) =
        text.split_at(text.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap());
    match word {
        "crate" => path.clear(),
        "super" => drop(path.pop()),
        "self" | "" => {}
        name => path.push(name.into()),
    }
    match rest.strip_prefix("::") {
        Some(rest) => read_tree(rest, path, found),
        None => {
            found.push(path);
            rest
        }
    }
}

/// The paths that follow each of `openings` in a module's code.
fn paths(module: &ItemPath, code: &str, openings: &[&str]) -> Vec<ItemPath> {
    let mut found = Vec::new();
    for (at, opening) in openings.iter().flat_map(|opening| code.match_indices(opening)) {
        if !code[..at].ends_with(|before: char| before == ':' || before.is_alphabetic()) {
            let start = if opening == "use " { at + opening.len() } else { at };
            read_tree(&code[start..], module.clone(), &mut found);
        }
    }
    found
}

/// The module that defines an item, wherever it is named again.
fn home(item: &[String], modules: &BTreeMap<ItemPath, String>) -> ItemPath {
    let length = (0..=item.len()).rev().find(|&it| modules.contains_key(&item[..it])).unwrap();
    let module = item[..length].to_vec();
    let imports = paths(&module, &modules[&module], &["use "]);
    let is_ours = |path: &ItemPath| {
        !path.starts_with(&module) || path.get(..=length).is_some_and(|it| modules.contains_key(it))
    };
    match imports.iter().find(|it| it.last() == item.get(length) && is_ours(it)) {
        Some(import) => home(import, modules),
        None => module,
    }
}

/// Each module, and one that it uses.
fn imports() -> BTreeSet<(ItemPath, ItemPath)> {
    let modules = modules();
    let mut imports = BTreeSet::new();
    for (module, code) in modules.iter().filter(|(path, _)| !path.is_empty()) {
        let items = paths(module, code, &["crate::", "super::"]);
        imports.extend(items.iter().map(|item| (module.clone(), home(item, &modules))));
    }
    imports
}

#[test]
fn a_module_imports_only_from_those_above_it_on_the_architecture_page() {
    let page = include_str!("../../docs/architecture.md").split("\n## ").next().unwrap();
    let order: Vec<_> =
        page.lines().filter_map(|row| row.strip_prefix("| `")?.split('`').next()).collect();
    let rank = |path: &ItemPath| {
        let found = order.iter().position(|name| *name == path[0]);
        found.unwrap_or_else(|| panic!("{path:?} is not on the page"))
    };
    let imports = imports();
    assert!(imports.contains(&(vec!["error".into()], vec!["diagnostic".into()])));
    let upward: Vec<_> =
        imports.iter().filter(|(from, to)| to.is_empty() || rank(to) > rank(from)).collect();
    assert!(upward.is_empty(), "{upward:#?}");
}

/// A module may use its parent's types. Two with the same parent may not need each other.
#[test]
fn no_modules_import_each_other_in_a_circle() {
    let mut arrows = BTreeSet::new();
    for (from, to) in imports() {
        let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
        if shared < from.len() && shared < to.len() {
            arrows.insert((from[..=shared].join("::"), to[..=shared].join("::")));
        }
    }
    assert!(arrows.contains(&("driver::loader".into(), "driver::choosing".into())));
    // An arrow in a circle has one before it and one after it.
    loop {
        let all = arrows.clone();
        arrows.retain(|(from, to)| {
            all.iter().any(|it| it.1 == *from) && all.iter().any(|it| it.0 == *to)
        });
        if arrows.len() == all.len() {
            break;
        }
    }
    assert!(arrows.is_empty(), "{arrows:?}");
}
