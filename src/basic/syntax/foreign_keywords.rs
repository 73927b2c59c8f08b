//! The evidence for which model a program needs: keywords and statements that only some have.

use super::keyword::{
    self, CAT, CONTINUE, COPY, DELETE, ERASE, EXP, FORMAT, FREE, GO_TO, IF, LINE, LOAD, LPRINT,
    MERGE, MOVE, ON_ERR, PEEK, PLAY, RESET, SAVE, SOUND, SPECTRUM, STICK, TO, VERIFY,
};
use super::parser::statements;
use super::program::Program;
use super::tree::{Kind, Node, Statement};
use crate::machine::Model;

/// The models that have 128 BASIC, and those that have +3 BASIC. The commonest comes first.
const BASIC_128: &[Model] = &[Model::Spectrum128, Model::Plus2, Model::Pentagon];
const BASIC_PLUS_3: &[Model] = &[Model::Plus3, Model::Plus2A];

/// A keyword, or a form of a statement, that the model at hand lacks.
#[derive(Clone, Copy)]
pub struct ForeignKeyword {
    pub spelling: &'static str,
    /// The commonest model that has it, and if any does, all the rest of the program too.
    pub model: Model,
    pub line: u16,
    /// It comes after an IF, and so may never be reached.
    pub is_guarded: bool,
}

impl Program {
    /// What it uses that `model` lacks, in the program's order.
    pub fn foreign_keywords(&self, model: Model) -> impl Iterator<Item = ForeignKeyword> + use<> {
        let mut uses = Vec::new();
        for line in self.lines() {
            let mut is_guarded = false;
            for statement in statements(line.text()) {
                for (spelling, models) in extensions(&statement, line.text()) {
                    let line = line.number;
                    uses.push((
                        ForeignKeyword { spelling, model: models[0], line, is_guarded },
                        models,
                    ));
                }
                is_guarded |= statement.command == Some(IF);
            }
        }
        let for_all = Model::first(|model| {
            uses.iter().any(|(it, _)| it.model == model)
                && uses.iter().all(|(_, models)| models.contains(&model))
        });
        let foreign = uses.into_iter().filter(move |(_, models)| !models.contains(&model));
        foreign.map(move |(it, _)| ForeignKeyword { model: for_all.unwrap_or(it.model), ..it })
    }

    /// The commonest model that has all its keywords.
    pub fn model(&self) -> Model {
        self.model_or(Model::Spectrum48)
    }

    /// The same, but `usual` if that has them. The +3's statements can be listed, and passed over, on
    /// any model, so they do not ask for ROMs that are missing.
    pub fn model_or(&self, usual: Model) -> Model {
        let mut models = self.foreign_keywords(usual).map(|it| it.model);
        models.find(|it| it.has_rom() || !BASIC_PLUS_3.contains(it)).unwrap_or(usual)
    }

    /// Whether it can act on a PEEK of the ROM or the 128K's system variables, as programs do to tell
    /// which machine they are on.
    pub fn looks_at_its_machine(&self) -> bool {
        let all: Vec<_> = self.statements().collect();
        let peeks =
            all.iter().flat_map(Statement::nodes).filter(|it| it.kind == Kind::Function(PEEK));
        let mut addresses = peeks.filter_map(|peek| peek.children[0].constant());
        all.iter().any(|it| it.command == Some(IF))
            && addresses.any(|address| matches!(address as u16, ..0x4000 | 0x5B00..0x5C00))
    }
}

/// A statement that is made of the 48K's keywords, but that only a later ROM takes: what to call
/// it, and the models that have it.
pub fn foreign_form(
    statement: &Statement,
    line: &[u8],
) -> Option<(&'static str, &'static [Model])> {
    let first = statement.parts.first().map(|part| &part.kind);
    let is_ram_disk = first == Some(&Kind::Mark(b'!'));
    let has = |clause| statement.clause(clause).is_some();
    let is_string = |kind: &Kind| match kind {
        Kind::Variable(name) => name.ends_with('$'),
        _ => matches!(kind, Kind::String { .. }),
    };
    let is_port = |name: &Node| {
        name.inside_quotes().is_some_and(|it| matches!(line[it], [b'p' | b'P' | b'r' | b'R']))
    };
    Some(match statement.command? {
        SAVE if is_ram_disk => ("SAVE !", BASIC_128),
        LOAD if is_ram_disk => ("LOAD !", BASIC_128),
        MERGE if is_ram_disk => ("MERGE !", BASIC_128),
        VERIFY if is_ram_disk => ("VERIFY !", BASIC_128),
        CAT if is_ram_disk => ("CAT !", BASIC_128),
        ERASE if is_ram_disk => ("ERASE !", BASIC_128),
        // Interface 1 has `FORMAT "b";9600` and `MOVE "m";1;"a" TO #2`, with more parts or other names.
        FORMAT if matches!(&statement.parts[..], [name, mark, _] if is_port(name) && mark.kind == Kind::Mark(b';')) => {
            ("FORMAT with a baud rate", BASIC_128)
        }
        MOVE if matches!(&statement.parts[..], [name, to] if is_string(&name.kind) && to.kind == Kind::Clause(TO)) => {
            ("MOVE ... TO", BASIC_PLUS_3)
        }
        COPY if has(TO) => ("COPY ... TO", BASIC_PLUS_3),
        CAT if statement.arguments().any(|it| is_string(&it.kind)) => {
            ("CAT with a name", BASIC_PLUS_3)
        }
        CAT if matches!(&statement.parts[..], [stream] if stream.kind == Kind::Clause(b'#')) => {
            ("CAT with only a stream", BASIC_PLUS_3)
        }
        CAT if first == Some(&Kind::Function(EXP)) => ("CAT EXP", BASIC_PLUS_3),
        COPY if first == Some(&Kind::Function(EXP)) => ("COPY EXP", BASIC_PLUS_3),
        FORMAT if has(LINE) => ("FORMAT LINE", BASIC_PLUS_3),
        FORMAT if has(LPRINT) => ("FORMAT LPRINT", BASIC_PLUS_3),
        _ => return None,
    })
}

/// What a stored statement uses that the 48K lacks, each with the models that have it.
fn extensions(statement: &Statement, line: &[u8]) -> Vec<(&'static str, Vec<Model>)> {
    let mut tokens = Vec::from_iter(statement.command.filter(|it| matches!(*it, SPECTRUM | PLAY)));
    let mut found = Vec::new();
    // Machine code is often kept in lines that never run. The Timex's tokens are common bytes in it,
    // so they count only in a statement of the right shape.
    let is_sound =
        statement.is_understood() && statement.nodes().all(|it| it.kind != Kind::Number(None));
    if is_sound {
        let is_timex_command = |&command: &u8| match command {
            ON_ERR => [GO_TO, CONTINUE, RESET].iter().any(|&it| statement.clause(it).is_some()),
            SOUND | DELETE => statement.parts.iter().any(|it| it.kind == Kind::Mark(b',')),
            _ => false,
        };
        tokens.extend(statement.command.filter(is_timex_command));
        tokens.extend(statement.nodes().filter_map(|node| match node.kind {
            Kind::Function(STICK) if matches!(node.children[0].kind, Kind::Brackets { .. }) => {
                Some(STICK)
            }
            Kind::Function(FREE) => Some(FREE),
            _ => None,
        }));
    }
    // After CAT or COPY, EXP is a word by itself, and so looks like a function with no operand.
    if is_sound || statement.parts.first().is_some_and(|it| it.kind == Kind::Function(EXP)) {
        found.extend(foreign_form(statement, line).map(|(name, models)| (name, models.to_vec())));
    }
    for token in tokens {
        let models = Model::ALL.into_iter().filter(|&model| keyword::is_keyword(token, model));
        found.extend(keyword::spelling(token).map(|spelling| (spelling, models.collect())));
    }
    found
}
