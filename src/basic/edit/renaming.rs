//! Giving a variable, a function or a label another name.

use super::{Rewrite, refusal, require_no_guesses};
use crate::basic::keyword::FOR;
use crate::basic::syntax::{Item, Role, Symbol, items};
use crate::basic::text::whole_label;
use crate::basic::{Index, Listing, Variables};
use crate::diagnostic::Edit;
use crate::error::Result;

/// The new name may leave out a label's `@` or a string's `$`. `others` are the programs that
/// share files with this one.
pub fn rename(listing: &Listing, others: &[&Listing], old: &Symbol, name: &str) -> Result<Rewrite> {
    require_no_guesses(listing)?;
    let index = listing.full_index();
    let occurrences = index.occurrences(old);
    let counts_loop =
        occurrences.iter().any(|it| it.command == Some(FOR) && it.role == Role::Definition);
    let (new, written) = match renamed(old, name.trim(), counts_loop) {
        Ok(renamed) => renamed,
        Err(rule) => return refusal(listing, &format!("`{name}` cannot be its name"), rule),
    };
    let saved = Variables(listing.program.variables.clone());
    if saved.names().any(|it| [old, &new].contains(&&Symbol::Variable(it))) {
        return refusal(listing, "a saved variable has that name", "change its line by hand");
    } else if new != *old && !index.occurrences(&new).is_empty() {
        return refusal(listing, &format!("`{written}` is in use already"), "choose another name");
    }

    let edits = occurrences.iter().map(|it| Edit::new(it.span.clone(), &written));
    let rewrite = Rewrite::new(&[(listing, edits.collect())]);
    let again = rewrite.read_back(listing);
    let is_same = outline(&again) == outline(listing)
        && again.full_index().occurrences(&new).len() == occurrences.len()
        && again.has_errors() == listing.has_errors();
    if !is_same {
        let message = format!("`{written}` would be taken for a keyword, or for another name");
        return refusal(listing, &message, "choose another name");
    }
    for other in others.iter().filter(|it| rewrite.changes(it)) {
        let before = other.full_index();
        let after = rewrite.read_back(other).full_index();
        let counts = |index: &Index| [old, &new].map(|symbol| index.occurrences(symbol).len());
        let [uses, clashes] = counts(&before);
        if counts(&after) != [uses, clashes] && (clashes > 0 || counts(&after) != [0, uses]) {
            let message = format!(
                "{} shares a file with this program, and uses the name too",
                other.source.name
            );
            return refusal(other, &message, "change it by hand in both programs");
        }
    }
    Ok(rewrite)
}

/// The new symbol, and how it is written. The error is the rule that the name breaks.
fn renamed(
    old: &Symbol,
    name: &str,
    counts_loop: bool,
) -> std::result::Result<(Symbol, String), &'static str> {
    let key = match old {
        Symbol::Line(_) => return Err("renumber the listing to change a line's number"),
        Symbol::Label(_) => {
            let written = format!("@{}", name.trim_start_matches('@'));
            let label = whole_label(&written);
            let label = label.ok_or("a label has letters, digits and underscores")?.to_owned();
            return Ok((Symbol::Label(label), written));
        }
        Symbol::Variable(key) | Symbol::Function(key) | Symbol::Parameter { name: key, .. } => key,
    };
    let ending = key.trim_start_matches(|it: char| it.is_ascii_alphanumeric());
    let stem = name.strip_suffix(ending).unwrap_or(name);
    let may_be_long = matches!(old, Symbol::Variable(_)) && ending.is_empty() && !counts_loop;
    if !stem.starts_with(|first: char| first.is_ascii_alphabetic())
        || !stem.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b' ')
    {
        return Err("a name is a letter, and then letters, digits and spaces");
    } else if stem.len() > 1 && !may_be_long {
        return Err("a string, an array, a FOR loop, an FN and a parameter have one letter");
    }
    let key = stem.replace(' ', "").to_ascii_lowercase() + ending;
    let new = match old {
        Symbol::Function(_) => Symbol::Function(key),
        Symbol::Parameter { function, .. } => {
            Symbol::Parameter { function: function.clone(), name: key }
        }
        _ => Symbol::Variable(key),
    };
    Ok((new, format!("{stem}{}", ending.trim_end_matches('('))))
}

/// Each line's number and items, with the names left out.
fn outline(listing: &Listing) -> Vec<(u16, Vec<Option<Item>>)> {
    let nameless = |(item, _)| Some(item).filter(|it| !matches!(it, Item::Name(_)));
    listing.lines.iter().map(|it| (it.number, items(&it.text).map(nameless).collect())).collect()
}
