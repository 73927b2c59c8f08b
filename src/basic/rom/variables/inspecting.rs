//! Variables as a debugger sees them. Names are as [`Variables::names`] has them.

use super::{Constant, LOOP, STRING, STRING_ARRAY, Stored, Value, Variables, number};
use crate::basic::Place;

/// What FOR leaves in its variable.
pub struct Loop {
    pub name: String,
    pub value: Value,
    pub limit: Value,
    pub step: Value,
    /// The FOR statement.
    pub place: Place,
}

impl Variables {
    /// Of a number or a string.
    pub fn constant(&self, name: &str) -> Option<Constant> {
        let variable = self.named(name)?;
        let bytes = variable.element_bytes(&[])?;
        Some(match variable.kind {
            STRING | STRING_ARRAY => Constant::Text(bytes.into()),
            _ => Constant::Number(bytes.try_into().ok()?),
        })
    }

    pub fn has_dim(&self, name: &str) -> bool {
        self.named(name).is_some_and(|it| it.kind == STRING_ARRAY)
    }

    /// The limits of the subscripts that pick one of an array's numbers or strings.
    pub fn sizes(&self, name: &str) -> Option<Vec<usize>> {
        Some(self.named(name).filter(|it| it.has_elements())?.subscript_limits())
    }

    pub fn loops(&self) -> impl Iterator<Item = Loop> {
        self.stored().filter_map(|it| it.as_loop())
    }

    /// How a variable, or an element such as `b(2,1)`, differs from what it was. None if it does not.
    pub fn change_since(&self, before: &Self, name: &str) -> Option<String> {
        if self.0 == before.0 {
            return None;
        }
        match (before.get(name).ok(), self.get(name).ok()) {
            (Some(old), Some(new)) => (old != new).then(|| format!("{name} = {new}, from {old}")),
            (None, Some(new)) => Some(format!("{name} = {new}")),
            (Some(_), None) => Some(format!("{name} is no longer set")),
            (None, None) => {
                let [old, new] = [before, self].map(|it| it.named(name).map(|it| it.content));
                let first = || self.assigned(name, before).into_iter().next();
                (old != new).then(|| first().unwrap_or_else(|| self.describe(name)))
            }
        }
    }
}

impl Stored<'_> {
    pub(super) fn as_loop(&self) -> Option<Loop> {
        if self.kind != LOOP {
            return None;
        }
        let (&[value, limit, step], &[low, high, next]) = self.content.as_chunks() else {
            return None;
        };
        let [value, limit, step] = [value, limit, step].map(|it| Value::Number(number::unpack(it)));
        Some(Loop {
            name: self.name.clone(),
            value,
            limit,
            step,
            place: Place::before([low, high, next]),
        })
    }
}
