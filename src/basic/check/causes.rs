//! The likely cause of a refusal. Where a correction can be tried, the ROM confirms it.

use std::ops::Range;

use crate::basic::keyword::{self, DIM, FOR, GO_TO, IF, LET, NEXT, ON_ERR, REM, STICK, THEN};
use crate::basic::listing::SourceLine;
use crate::basic::rom::judge::{Judge, Reason, Refusal};
use crate::basic::syntax::{Item, Kind, Node, Statement, foreign_form, statements};
use crate::basic::text::intended_digit;
use crate::basic::tokenizer::{keywords_at, near_keywords};
use crate::basic::{Diagnostic, Source};
use crate::diagnostic::{Code, Edit, Remedy, Setting};
use crate::machine::Model;

/// The error for a line that the ROM refuses. `typed` is the line with no hidden numbers.
pub fn explain_refusal(
    typed: &SourceLine,
    refusal: Refusal,
    source: &Source,
    judge: &mut Judge,
) -> Diagnostic {
    let at = typed.origins[refusal.at.min(typed.text.len())];
    let end = source.text.ceil_char_boundary(at + usize::from(refusal.at < typed.text.len()));
    let message = format!("the ROM refuses line {} here", typed.number);
    let mut error = Diagnostic::error(Code::Syntax, message).at(at..end);
    let mut line = RefusedLine::new(typed, refusal.at, judge);
    let help = match (refusal.reason, line.foreign_keyword()) {
        (Reason::NoRoom, _) => "the line is too long, or too deeply nested, to fit in memory",
        (Reason::NumberTooBig, _) => {
            "the number is too big: the largest is about 1.7E38, or 16 digits after BIN"
        }
        (_, Some(_)) if line.judge.is_usr0 => "USR 0 mode has only the 48K's keywords",
        (_, Some((spelling, model))) => {
            error.remedy = Some(Remedy { setting: Setting::Machine(model), effect: "accepts it" });
            let name = model.option_name();
            &format!("{spelling} is the {model}'s, which a `# machine: {name}` line asks for")
        }
        (_, None) => &line.cause(),
    };
    error
        .with_help(help)
        .with_edit(line.repair.map(|(bytes, new)| edit_for(typed, bytes, &new, source)))
}

/// Bytes of a line, and the tokenized text to put in their place.
type Repair = (Range<usize>, Vec<u8>);

fn edit_for(typed: &SourceLine, bytes: Range<usize>, replacement: &[u8], source: &Source) -> Edit {
    let text = match replacement.first().and_then(|&token| keyword::spelling(token)) {
        Some(spelling) => format!("{spelling}{}", if bytes.is_empty() { " " } else { "" }),
        None => String::from_utf8_lossy(replacement).into(),
    };
    Edit::new(typed.span(bytes, source), text)
}

struct RefusedLine<'a> {
    line: &'a [u8],
    /// The statement that the ROM stopped in.
    tree: &'a Statement,
    /// The line with the insides of its strings, and its remark, blanked.
    code: Vec<u8>,
    /// Where the ROM stopped.
    at: usize,
    /// The bytes of that statement.
    statement: Range<usize>,
    judge: &'a mut Judge,
    /// The last one that the ROM confirmed.
    repair: Option<Repair>,
}

impl<'a> RefusedLine<'a> {
    fn new(typed: &'a SourceLine, at: usize, judge: &'a mut Judge) -> Self {
        let mut code = typed.text.clone();
        for (item, span) in typed.statements.iter().flat_map(|it| &it.items) {
            let inside = code[span.start + 1..span.end].iter_mut();
            match item {
                Item::String => inside.filter(|byte| **byte != b'"').for_each(|byte| *byte = b'_'),
                Item::Keyword(REM) => inside.for_each(|byte| *byte = b'_'),
                _ => {}
            }
        }
        let at = at.min(code.len());
        let tree = &typed.statements[typed.statements.partition_point(|it| it.extent.end < at)];
        let start = tree.extent.end - code[tree.extent.clone()].trim_ascii_start().len();
        let statement = start..tree.extent.end;
        Self { line: &typed.text, tree, code, at, statement, judge, repair: None }
    }

    /// What the statement uses that only another model has. A word counts if it is a command at the
    /// start, or STICK with its bracket. Anywhere else it is a name.
    fn foreign_keyword(&self) -> Option<(&'static str, Model)> {
        let own = self.judge.model();
        if let Some((name, models)) = foreign_form(self.tree, self.line) {
            return (!models.contains(&own)).then_some((name, models[0]));
        }
        let text = &self.code[self.statement.clone()];
        let is_letter = |at: usize| text.get(at).is_some_and(u8::is_ascii_alphabetic);
        let mut starts =
            (0..text.len()).filter(|&at| is_letter(at) && (at == 0 || !is_letter(at - 1)));
        starts.find_map(|at| {
            keyword::missing_from(own).find_map(|(token, spelling, model)| {
                let (_, length) =
                    keywords_at(&text[at..], model).into_iter().find(|it| it.0 == token)?;
                let next = text[at + length..].trim_ascii_start().first();
                let is_used = match token {
                    STICK => next == Some(&b'('),
                    _ if !keyword::is_command(token) || at > 0 => false,
                    _ => next != Some(&b'=') && (!is_letter(length) || token == ON_ERR),
                };
                is_used.then_some((spelling, model))
            })
        })
    }

    fn cause(&mut self) -> String {
        // The more specific causes come first.
        let causes = [
            Self::unclosed_string,
            Self::missing_command,
            Self::rnd_with_argument,
            Self::misread_digit,
            Self::misspelt_keyword,
            Self::broken_rule,
            Self::missing_symbol,
            Self::extra_text,
        ];
        causes.iter().find_map(|cause| cause(self)).unwrap_or_else(|| self.general_cause().into())
    }

    /// Whether the ROM gets past this statement once `span` is replaced.
    fn is_mended_by(&mut self, span: Range<usize>, replacement: &[u8]) -> bool {
        let before = &self.line[self.statement.start.min(span.start)..span.start];
        let mended = [before, replacement, &self.line[span.end..]].concat();
        let end = (mended.len() + self.statement.end.max(span.end)).saturating_sub(self.line.len());
        let is_mended = self.judge.check(&mended).err().is_none_or(|refusal| refusal.at > end);
        if is_mended {
            self.repair = Some((span, replacement.into()));
        }
        is_mended
    }

    fn text(&self, span: Range<usize>) -> String {
        String::from_utf8_lossy(&self.line[span]).into_owned()
    }

    /// The runs of letters and digits up to where the ROM stopped, nearest first.
    fn words(&self) -> Vec<Range<usize>> {
        let is_part = |at: usize| {
            self.code.get(at).is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'$')
        };
        let starts =
            self.statement.clone().filter(|&at| is_part(at) && (at == 0 || !is_part(at - 1)));
        let words = starts
            .filter(|&start| start <= self.at)
            .map(|start| start..(start..).find(|&end| !is_part(end)).unwrap_or(start));
        words.rev().take(8).collect()
    }

    fn unclosed_string(&mut self) -> Option<String> {
        let last = statements(self.line).pop()?;
        let is_open = last.nodes().any(|it| it.kind == Kind::String { is_closed: false });
        is_open.then(|| "a string is not closed: a `\"` is missing".into())
    }

    fn missing_command(&mut self) -> Option<String> {
        let start = self.statement.start;
        let first = *self.code.get(start).filter(|&&first| !keyword::is_command(first))?;
        let word = self.words().pop().unwrap_or(start..start);
        let name = self.text(word.clone()).to_ascii_uppercase();
        let is_assignment =
            self.code[word.end..self.statement.end].trim_ascii_start().starts_with(b"=");
        Some(if first.is_ascii_digit() && start > 0 && self.is_mended_by(start..start, &[GO_TO]) {
            "a line number needs GO TO before it".into()
        } else if self.is_mended_by(start..start, &[LET])
            || is_assignment
            || keyword::is_keyword(first, Model::Spectrum48)
                && self.code.get(start + 1) == Some(&b'=')
        {
            "an assignment needs LET before it".into()
        } else if name == "END" {
            "Sinclair BASIC has STOP for END".into()
        } else if first == b'?' {
            "Sinclair BASIC has PRINT for `?`".into()
        } else {
            let mut near = near_keywords(&name, self.judge.model()).into_iter();
            match near.find(|&(_, token, _)| keyword::is_command(token)) {
                Some((_, token, spelling)) => {
                    self.is_mended_by(word.clone(), &[token]);
                    format!("`{}` is not a keyword: did you mean {spelling}?", self.text(word))
                }
                None => self
                    .misspelt_keyword()
                    .unwrap_or("a statement begins with a keyword, such as PRINT or LET".into()),
            }
        })
    }

    /// In other BASICs, RND(1) and RND(0) are this one's RND, and RND(6) is a whole number.
    fn rnd_with_argument(&mut self) -> Option<String> {
        let rest = self.code[self.at.checked_sub(1)?..].strip_prefix(&[keyword::RND, b'('])?;
        if matches!(rest, [b'0' | b'1', b')', ..]) {
            self.is_mended_by(self.at..self.at + 3, b"");
        }
        Some("RND takes no argument: it is a fraction, so INT (RND*6) is from 0 to 5".into())
    }

    fn misread_digit(&mut self) -> Option<String> {
        self.words().into_iter().find_map(|word| {
            let written = self.text(word.clone());
            let digits: String = written.chars().map(intended_digit).collect();
            let letters = written.replace('0', "O").replace('1', "l");
            if digits != written
                && digits.bytes().all(|it| it.is_ascii_digit())
                && self.is_mended_by(word.clone(), digits.as_bytes())
            {
                let (letter, digit) = written.chars().zip(digits.chars()).find(|(a, b)| a != b)?;
                return Some(format!(
                    "the letter {letter} stands for the digit {digit}: did you mean {digits}?"
                ));
            }
            let is_string_name = written.len() == 2 && written.ends_with('$') && letters != written;
            (is_string_name && self.is_mended_by(word, letters.as_bytes()))
                .then(|| format!("a digit stands for a letter: did you mean {letters}?"))
        })
    }

    fn misspelt_keyword(&mut self) -> Option<String> {
        self.words().into_iter().find_map(|word| {
            let written = self.text(word.clone());
            let mut near = near_keywords(&written, self.judge.model()).into_iter();
            let (.., spelling) =
                near.find(|&(_, token, _)| self.is_mended_by(word.clone(), &[token]))?;
            Some(format!("`{written}` is not a keyword: did you mean {spelling}?"))
        })
    }

    fn broken_rule(&mut self) -> Option<String> {
        let code = &self.code[self.statement.clone()];
        let is_stray_bracket =
            |it: &Node| it.kind == Kind::Unknown && self.line[it.span.clone()] == *b")";
        let long_names =
            self.words().into_iter().filter(|word| self.code[word.start].is_ascii_alphabetic());
        let is_misnamed = |word: &Range<usize>| match self.code[word.end - 1] {
            b'$' => word.len() > 2,
            _ => {
                word.len() > 1
                    && (self.code.get(word.end) == Some(&b'(')
                        || word.start == self.statement.start + 1
                            && matches!(code[0], FOR | NEXT | DIM))
            }
        };
        Some(if let Some(word) = long_names.into_iter().find(is_misnamed) {
            format!(
                "`{}` is not a keyword, and strings, arrays and loops have one-letter names",
                self.text(word)
            )
        } else if self.tree.nodes().any(|it| it.kind == Kind::Brackets { is_closed: false }) {
            "a `)` is missing".into()
        } else if self.tree.nodes().any(is_stray_bracket) {
            "a `(` is missing".into()
        } else if self.code.get(self.at) == Some(&b'@') {
            "there is no such label".into()
        } else if code
            .windows(2)
            .any(|pair| pair == b"=<" || pair == b"=>" || pair == b"!=" || pair == b"==")
        {
            "the comparisons are =, <>, <, >, <= and >=".into()
        } else if code.first() == Some(&IF) && self.code.get(self.statement.end) != Some(&THEN) {
            "IF needs THEN".into()
        } else {
            return None;
        })
    }

    fn missing_symbol(&mut self) -> Option<String> {
        let at = self.at;
        if self.code.get(at).is_some_and(|&token| keyword::is_command(token))
            && self.is_mended_by(at..at, b":")
        {
            return Some("statements need a `:` between them".into());
        }
        let is_separator = matches!(self.code.get(at), Some(b';' | b',' | b'.'));
        let span = at..at + usize::from(is_separator);
        let symbol = [';', ',', '=']
            .into_iter()
            .find(|&symbol| self.is_mended_by(span.clone(), &[symbol as u8]))?;
        // Another symbol may do as well, or the slip may be elsewhere.
        self.repair = None;
        Some(format!("a `{symbol}` would do here"))
    }

    fn extra_text(&mut self) -> Option<String> {
        let rest = self.at..self.statement.end;
        let is_complete = !rest.is_empty() && self.is_mended_by(rest, b"");
        // Dropping the user's text is no sure repair.
        self.repair = None;
        is_complete.then(|| "the statement is complete before this".into())
    }

    fn general_cause(&self) -> &'static str {
        let before = self.code[self.statement.start.min(self.at)..self.at].trim_ascii_end();
        let after_value = before
            .last()
            .is_some_and(|&last| last.is_ascii_alphanumeric() || b"\")$".contains(&last));
        let at_boundary = self.at == self.statement.end || b";,)=<>+".contains(&self.code[self.at]);
        let has_string = self.code[self.statement.clone()].iter().any(|byte| b"\"$".contains(byte));
        match (after_value, at_boundary) {
            (true, true) if has_string => {
                "a string and a number may be mixed up, or an argument missing"
            }
            (true, true) => {
                "an argument is missing, one too many, or a number where a string is wanted"
            }
            (true, false) => "an operator or a separator is missing before this",
            (false, _) => "a value is missing here",
        }
    }
}
