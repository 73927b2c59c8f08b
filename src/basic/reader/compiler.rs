//! One line of text at a time, through the tokenizer and the ROM.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use crate::basic::check::{
    Hint, LineText, MisreadingSearch, explain_refusal, judge_dos_command, misread_label,
};
use crate::basic::listing::SourceLine;
use crate::basic::rom::judge::{Accepted, Judge, Reason, Refusal};
use crate::basic::text::{Cell, CellKind, Draft, Entry, Grammar, Labels, Opening, cells};
use crate::basic::tokenizer::{Reading, Vocabulary, learn_from, tokenize};
use crate::basic::{Diagnostic, Dialect, Role, Source};
use crate::diagnostic::Code;

struct Compiled {
    cells: Vec<Cell>,
    reading: Reading,
    verdict: Result<Accepted, Refusal>,
}

pub struct Compiler<'a> {
    source: &'a Source,
    dialect: Dialect,
    vocabulary: Vocabulary,
    pub labels: Labels,
    judge: Judge,
    misreadings: MisreadingSearch,
    variables: HashSet<String>,
    /// About the names that are never set in the lines so far.
    pub hints: Vec<Hint>,
    /// Layout has the ROM check many lines before they are entered, so the results are kept.
    cache: HashMap<Draft, Rc<Compiled>>,
}

impl<'a> Compiler<'a> {
    pub fn new(source: &'a Source, dialect: Dialect, judge: Judge) -> Self {
        Self {
            source,
            dialect,
            vocabulary: Vocabulary::new(judge.model()),
            labels: Labels::new(),
            misreadings: MisreadingSearch::new(judge.clone()),
            judge,
            variables: HashSet::new(),
            hints: Vec::new(),
            cache: HashMap::new(),
        }
    }

    fn cells(&self, draft: &Draft) -> Vec<Cell> {
        let (characters, places) = draft.characters(self.source);
        cells(&characters, &places, self.dialect, &self.labels)
    }

    /// Learns some `known` variables and the listing's names and habits, in place of any that were learnt before.
    pub fn learn(&mut self, known: impl Iterator<Item = String>, entries: &[Entry]) {
        self.cache.clear();
        let known: Vec<_> = known.collect();
        self.variables = known.iter().cloned().collect();
        self.vocabulary = Vocabulary::new(self.judge.model());
        self.vocabulary.has_basin_numbers = self.dialect == Dialect::Basin;
        for name in known {
            self.vocabulary.learn_name(name.trim_end_matches(['$', '(']).as_bytes());
        }
        for entry in entries {
            let cells = self.cells(&entry.draft);
            let reading = learn_from(&cells, &mut self.vocabulary);
            for (name, role, _) in self.judge.known.variables(&reading.bytes).iter() {
                if *role == Role::Definition && !self.variables.contains(name) {
                    self.variables.insert(name.clone());
                }
            }
        }
    }

    fn compiled(&mut self, draft: &Draft) -> Rc<Compiled> {
        if let Some(compiled) = self.cache.get(draft) {
            return compiled.clone();
        }
        let cells = self.cells(draft);
        let (reading, verdict) = tokenize(&cells, &self.vocabulary, &mut self.judge);
        let compiled = Rc::new(Compiled { cells, reading, verdict });
        self.cache.insert(draft.clone(), compiled.clone());
        compiled
    }

    /// The line as it would be stored, and its faults. A refused line still gets its hidden numbers.
    /// Seeking the cause of a refusal takes many times as long as finding it.
    pub fn line(
        &mut self,
        number: u16,
        start: usize,
        draft: &Draft,
        seeks_cause: bool,
    ) -> (SourceLine, Vec<Diagnostic>) {
        let compiled = self.compiled(draft);
        self.cache.remove(draft);
        let Compiled { cells, reading, verdict } = &*compiled;
        let end = draft.span().start + self.source.text[draft.span()].trim_end().len();
        let origin =
            |typed: usize| cells.get(reading.cell_of(typed)).map_or(end, |cell| cell.at.min(end));
        let typed_origins: Vec<usize> = (0..=reading.bytes.len()).map(origin).collect();

        let mut faults: Vec<_> = lacking_characters(cells, reading.remark).into_iter().collect();
        let known = self.judge.known.clone();
        let text = LineText {
            cells,
            vocabulary: &self.vocabulary,
            variables: &self.variables,
            known: &known,
            source: self.source,
        };
        let line_of = |text: Vec<u8>, origins| SourceLine {
            number,
            start,
            statements: known.statements(&text),
            text,
            origins,
        };
        let typed = line_of(reading.bytes.clone(), typed_origins);
        match verdict {
            Ok(_) => {
                self.hints.extend(self.misreadings.unknown_names(&text, reading));
                faults.extend(judge_dos_command(&typed, self.source, &mut self.judge));
            }
            Err(_) if !seeks_cause => {
                faults.push(Diagnostic::error(Code::Syntax, "the ROM refuses this").at(start..end))
            }
            Err(refusal) => {
                if !faults.iter().any(Diagnostic::is_error) {
                    faults.push(explain_refusal(&typed, *refusal, self.source, &mut self.judge));
                }
                if refusal.reason == Reason::Nonsense
                    && let Some(error) = faults.last_mut().filter(|it| it.remedy.is_none())
                    && let Some(hint) = misread_label(self.source, origin(refusal.at), &self.labels)
                        .or_else(|| self.misreadings.refusal(&text, reading, refusal.at))
                    // A `;` in place of the `:` before it would excuse an assignment that lacks LET.
                    && !(error.edit.is_some() && self.source.text[hint.span.clone()].starts_with(':'))
                {
                    hint.add_to(error);
                }
            }
        }
        let stored = verdict.clone().unwrap_or_else(|_| self.judge.force(&typed.text));
        let origins = stored.typed_at.iter().map(|&at| typed.origins[at.min(typed.text.len())]);
        (line_of(stored.bytes, origins.chain([end]).collect()), faults)
    }
}

impl Grammar for Compiler<'_> {
    fn is_valid(&mut self, draft: &Draft) -> bool {
        !self.is_exhausted() && self.compiled(draft).verdict.is_ok()
    }

    fn is_exhausted(&self) -> bool {
        self.judge.is_exhausted()
    }

    fn knows(&self, word: &str) -> bool {
        self.vocabulary.knows(word)
    }

    fn writes_capitals(&self) -> bool {
        self.vocabulary.writes_capitals()
    }

    fn opening(&self, text: &str) -> Opening {
        self.vocabulary.opening(text)
    }
}

/// Reports the first character that the Spectrum lacks. In a remark it does no harm, so it is only a
/// warning there.
fn lacking_characters(cells: &[Cell], remark: Option<usize>) -> Option<Diagnostic> {
    cells.iter().enumerate().find_map(|(index, cell)| {
        let CellKind::Lacking(character) = cell.kind else { return None };
        let message = format!("the Spectrum has no `{character}` (U+{:04X})", u32::from(character));
        let diagnostic = if remark.is_some_and(|start| index >= start) {
            Diagnostic::warning(Code::Character, message).with_help("it is stored as `?`")
        } else {
            Diagnostic::error(Code::Character, message)
                .with_help("use a plain letter, or draw it as a UDG")
        };
        Some(diagnostic.at(cell.at..cell.at + character.len_utf8()))
    })
}
