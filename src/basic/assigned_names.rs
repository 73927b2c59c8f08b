//! Which variables a statement assigns to.

use super::keyword::{AT, DIM, FOR, INPUT, LET, LINE, NEXT, READ};
use super::scanner::{Item, statements};

/// The variables that the first statement of `bytes` assigns to, as [`super::Variables::names`] has them.
pub fn assigned_names(bytes: &[u8]) -> Vec<String> {
    let statement = statements(bytes).swap_remove(0);
    let (mut names, mut depth, mut is_in_at) = (Vec::new(), 0, false);
    for (index, pair) in (1..).zip(statement.items.windows(2)) {
        let (before, item) = (&pair[0].0, &pair[1].0);
        depth += item.depth_change();
        is_in_at = (is_in_at || *item == Item::Keyword(AT)) && *item != Item::Symbol(b';');
        let Item::Name(name) = item else { continue };
        let begins_item = matches!(
            before,
            Item::Symbol(b',' | b';' | b'\'') | Item::Keyword(READ | INPUT | LINE)
        );
        let is_assigned = match statement.command() {
            Some(LET | FOR | NEXT | DIM) => index == 1,
            Some(READ | INPUT) => depth == 0 && begins_item && !is_in_at,
            _ => false,
        };
        let is_array =
            statement.item(index + 1) == Some(&Item::Symbol(b'(')) && !name.ends_with('$');
        names.extend(is_assigned.then(|| if is_array { format!("{name}(") } else { name.clone() }));
    }
    names
}
