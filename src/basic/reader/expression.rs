//! An expression that a person asks about, as the ROM would store it.

use super::compiler::Compiler;
use crate::basic::rom::judge::Judge;
use crate::basic::text::Draft;
use crate::basic::{Diagnostic, Dialect, Expression, Listing, Source, Variables};
use crate::diagnostic::Code;
use crate::error::{Error, Result};
use crate::machine::Model;

impl Expression {
    /// It is read as a line of `listing` would be, with that listing's names, labels and escapes.
    pub fn read(
        text: &str,
        listing: Option<&Listing>,
        variables: &Variables,
        model: Model,
    ) -> Result<Self> {
        const LONGEST: usize = 1000;
        if text.len() > LONGEST {
            return Err(Error::input(format!("an expression may have {LONGEST} characters")));
        }
        let dialect = listing.map(|it| it.dialect).filter(|&it| it != Dialect::Typein);
        let names = listing.into_iter().flat_map(|it| it.index.variables()).map(|it| it.0.clone());
        let names: Vec<_> = names.chain(variables.names()).collect();

        let mut faults = Vec::new();
        for (target, is_string) in [("LET a=", false), ("LET a$=", true)] {
            let source = Source::new("", format!("{target}{}", text.replace('\n', " ").trim()));
            let mut compiler =
                Compiler::new(&source, dialect.unwrap_or(Dialect::Plain), Judge::new(model));
            compiler.learn(names.iter().cloned(), &[]);
            compiler.labels = listing.map(|it| it.label_lines.clone()).unwrap_or_default();
            let draft = Draft { pieces: vec![(0, 0..source.text.len())] };
            let (line, found) = compiler.line(0, 0, &draft, true);
            let bytes = line.text[target.len() - "ET ".len()..].to_vec();
            match found.into_iter().find(|it| it.is_error()) {
                Some(fault) => faults.push(fault),
                None if line.statements.len() > 1 => {
                    return Err(Error::input("this is more than an expression"));
                }
                None => return Ok(Self { bytes, is_string }),
            }
        }
        // Other helps may be about the LET, which the user has not written.
        let is_about_expression = |fault: &Diagnostic| match &fault.edit {
            Some(edit) => edit.text != ":",
            None => fault.code != Code::Syntax,
        };
        let sure = faults.into_iter().find(is_about_expression);
        let help = sure.and_then(|it| it.help).map(|help| format!("; {help}")).unwrap_or_default();
        Err(Error::input(format!("the ROM refuses this expression{help}")))
    }
}
