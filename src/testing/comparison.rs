//! The `> 10` of `expect var score > 10`.

use std::cmp::Ordering;
use std::fmt;

use crate::basic::{Value, charset};

pub struct Comparison {
    /// One of [`Self::RELATIONS`].
    pub relation: &'static str,
    pub value: Value,
}

impl Comparison {
    /// The longer come first, so that `<=` is not taken for `<`.
    pub const RELATIONS: [&'static str; 6] = ["<=", ">=", "<>", "<", ">", "="];

    pub fn holds_for(&self, actual: &Value) -> bool {
        let order = match (actual, &self.value) {
            (Value::Text(actual), Value::Text(wanted)) => Some(codes(actual).cmp(codes(wanted))),
            (actual, wanted) => as_printed(actual).partial_cmp(&as_printed(wanted)),
        };
        order.is_some_and(|order| {
            self.relation.contains(match order {
                Ordering::Less => '<',
                Ordering::Equal => '=',
                Ordering::Greater => '>',
            })
        })
    }
}

/// Strings are in the order of the Spectrum's codes.
fn codes(text: &str) -> impl Iterator<Item = Option<u8>> {
    text.chars().map(charset::from_unicode)
}

/// To the eight digits that PRINT shows.
fn as_printed(number: &Value) -> Option<f64> {
    number.to_string().parse().ok()
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.relation {
            "=" => self.value.fmt(f),
            relation => write!(f, "{relation} {}", self.value),
        }
    }
}
