//! Finding the sources that a symbol file leads to. An assembler names them from the folder that
//! it was run in, or with no folder at all, and may write its symbols somewhere else.

use std::collections::HashMap;
use std::sync::Arc;

use super::ReadSource;
use super::rows::Row;
use crate::diagnostic::Source;
use crate::formats::MOST_BYTES;

const MOST_PATHS: usize = 2000;
const FOLDERS: [&str; 5] = ["", "../", "../../", "src/", "../src/"];
/// So many of the last parts of a path from another computer are tried.
const DEEPEST: usize = 4;

pub(super) struct Sources<'a> {
    read: ReadSource<'a>,
    /// By the path that was asked for.
    asked: HashMap<String, Option<Arc<Source>>>,
    /// With all that they include.
    pub found: Vec<Arc<Source>>,
    /// Those whose includes have yet to be read, each with the path at which it was found.
    waiting: Vec<(Arc<Source>, String)>,
    searches: usize,
    size: usize,
}

impl<'a> Sources<'a> {
    pub fn new(read: ReadSource<'a>) -> Self {
        let asked = HashMap::new();
        Self { read, asked, found: Vec::new(), waiting: Vec::new(), searches: 0, size: 0 }
    }

    pub fn get(&mut self, path: &str) -> Option<Arc<Source>> {
        if let Some(known) = self.asked.get(path) {
            return known.clone();
        } else if self.asked.len() == MOST_PATHS {
            return None;
        }
        let has_name = |it: &&Arc<Source>| it.name.rsplit(['/', '\\']).next() == Some(path);
        let source = match self.found.iter().filter(has_name).collect::<Vec<_>>()[..] {
            [] => self.search(likely_paths(path)),
            [only] => Some(only.clone()),
            _ => None,
        };
        self.asked.insert(path.into(), source.clone());
        while let Some((includer, path)) = self.waiting.pop() {
            self.read_includes(&includer, &path);
        }
        source
    }

    fn read_includes(&mut self, includer: &Source, path: &str) {
        let rows = includer.text.lines().filter(|it| it.to_ascii_lowercase().contains("include"));
        for row in rows.map(Row::of).filter(|row| row.directive() == "include") {
            let included = row.argument().trim_matches(['"', '\'', '<', '>']).replace('\\', "/");
            let beside = format!("{}{included}", folder_of(path));
            self.search([beside].into_iter().chain(likely_paths(&included)).collect());
        }
    }

    fn search(&mut self, paths: Vec<String>) -> Option<Arc<Source>> {
        self.searches += 1;
        if self.searches > MOST_PATHS || self.size > MOST_BYTES {
            return None;
        }
        let (source, path) = paths.into_iter().find_map(|it| Some(((self.read)(&it)?, it)))?;
        self.size += source.text.len();
        if let Some(same) = self.found.iter().find(|it| it.name == source.name) {
            return Some(same.clone());
        }
        let source = self.found.push_mut(source.into()).clone();
        self.waiting.push((source.clone(), path));
        Some(source)
    }
}

/// It is empty, or has a `/` at its end.
pub(super) fn folder_of(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
}

pub(super) fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || path.contains(':')
}

fn likely_paths(path: &str) -> Vec<String> {
    let path = path.replace('\\', "/");
    let in_folders = |path: &str| FOLDERS.map(|folder| format!("{folder}{path}"));
    if !is_absolute(&path) {
        return in_folders(&path).into();
    }
    let mut ends: Vec<_> =
        path.rmatch_indices('/').take(DEEPEST).map(|(at, _)| &path[at + 1..]).collect();
    ends.reverse();
    [path.clone()].into_iter().chain(ends.into_iter().flat_map(in_folders)).collect()
}
