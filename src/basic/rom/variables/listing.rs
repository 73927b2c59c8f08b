//! Variables as text, for a person to read.

use super::{Loop, NUMBER_ARRAY, STRING_ARRAY, Stored, Value, Variables};
use crate::basic::syntax::number;
use crate::sorting::Sorting;

/// Of one array.
const MOST_ELEMENTS_SHOWN: usize = 200;

impl Variables {
    /// A line for each variable, in the order of their names.
    pub fn list(&self) -> Vec<String> {
        let mut lines: Vec<_> =
            self.stored().zip(self.names()).map(|(it, name)| (it.line(&name), name)).collect();
        lines.order_by(|a, b| a.1.cmp(&b.1));
        lines.into_iter().map(|(line, _)| line).collect()
    }

    /// What a statement has put in `name`. Of an array, that is the elements that differ from `before`.
    pub fn assigned(&self, name: &str, before: &Self) -> Vec<String> {
        let Some(new) = self.named(name) else { return Vec::new() };
        let Some(old) =
            before.named(name).filter(|old| new.has_elements() && old.sizes() == new.sizes())
        else {
            return vec![self.describe(name)];
        };
        let changed =
            new.all_subscripts().filter(|it| new.element_bytes(it) != old.element_bytes(it));
        let lines = changed.take(MOST_ELEMENTS_SHOWN).filter_map(|subscripts| {
            let value = new.element(&subscripts)?;
            Some(format!("{}({}) = {value}", name.trim_end_matches('('), commas(subscripts)))
        });
        lines.collect()
    }

    /// A short account of the variable that [`Self::names`] calls `name`.
    pub fn describe(&self, name: &str) -> String {
        const LONGEST: usize = 60;
        let shown = name.trim_end_matches('(');
        let Some(variable) = self.named(name) else { return format!("{shown} is not set") };
        let Some(value) = variable.element(&[]).map(|it| it.to_string()) else {
            return format!("{shown} has DIM {shown}({})", commas(variable.sizes()));
        };
        match value.char_indices().nth(LONGEST) {
            Some((end, _)) => format!("{shown} = {}...", &value[..end]),
            None => format!("{shown} = {value}"),
        }
    }

    /// The first variable, an array, in full: its DIM, and then a row for each run of its last subscript.
    /// None if it lacks any element.
    pub fn table(&self) -> Option<String> {
        let array = self.stored().next()?;
        let name = self.names().next()?;
        let limits = array.subscript_limits();
        let element = |subscripts: Vec<usize>| match array.element(&subscripts)? {
            Value::Number(value) => Some(number::exact(value)),
            text => Some(text.to_string()),
        };
        let elements = array.all_subscripts().map(element).collect::<Option<Vec<_>>>()?;
        let width = if array.kind == STRING_ARRAY { 1 } else { *limits.last()? };
        let count = limits.iter().try_fold(1_usize, |count, &limit| count.checked_mul(limit))?;
        if width == 0 || elements.len() != count {
            return None;
        }
        let rows: String = elements.chunks(width).map(|row| row.join(",") + "\n").collect();
        Some(format!("DIM {}({})\n{rows}", name.trim_end_matches('('), commas(array.sizes())))
    }

    pub(super) fn named(&self, name: &str) -> Option<Stored<'_>> {
        self.stored().zip(self.names()).find(|(_, found)| found == name).map(|(it, _)| it)
    }
}

impl Stored<'_> {
    /// A string array of one dimension is one string.
    pub(super) fn has_elements(&self) -> bool {
        matches!(self.kind, NUMBER_ARRAY | STRING_ARRAY) && self.element_bytes(&[]).is_none()
    }

    /// The last size of an array of strings is their length, and needs no subscript.
    pub(super) fn subscript_limits(&self) -> Vec<usize> {
        let mut sizes = self.sizes();
        sizes.truncate(sizes.len().saturating_sub(usize::from(self.kind == STRING_ARRAY)));
        sizes
    }

    fn sizes(&self) -> Vec<usize> {
        self.dimensions().map(|(sizes, _)| sizes).unwrap_or_default()
    }

    /// Those of each number, or each row of characters, in the order of memory.
    fn all_subscripts(&self) -> impl Iterator<Item = Vec<usize>> + use<> {
        let sizes = self.subscript_limits();
        let count = sizes.iter().fold(1_usize, |count, &size| count.saturating_mul(size));
        (0..count.min(self.content.len())).map(move |mut index| {
            let mut subscripts = vec![0; sizes.len()];
            for (subscript, size) in subscripts.iter_mut().zip(&sizes).rev() {
                *subscript = index % size + 1;
                index /= size;
            }
            subscripts
        })
    }

    fn line(&self, name: &str) -> String {
        let name = name.trim_end_matches('(');
        let value = self.element(&[]).map(|value| value.to_string()).unwrap_or_default();
        if let Some(Loop { limit, step, .. }) = self.as_loop() {
            return format!("{name} = {value} (FOR, to {limit} step {step})");
        } else if !self.has_elements() {
            return format!("{name} = {value}");
        }
        let shown =
            self.all_subscripts().take(MOST_ELEMENTS_SHOWN).filter_map(|it| self.element(&it));
        let shown: Vec<_> = shown.map(|value| value.to_string()).collect();
        let more =
            if self.all_subscripts().nth(MOST_ELEMENTS_SHOWN).is_some() { ", ..." } else { "" };
        format!("DIM {name}({}): {}{more}", commas(self.sizes()), shown.join(", "))
    }
}

fn commas(numbers: Vec<usize>) -> String {
    numbers.iter().map(usize::to_string).collect::<Vec<_>>().join(",")
}
