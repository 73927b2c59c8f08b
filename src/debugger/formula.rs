//! A watch or a condition. It is BASIC's, unless it is about registers and symbols.

use crate::basic::{Constant, Expression, NoValue, Value};
use crate::driver::{Driver, Register};
use crate::error::{Error, Result};
use crate::formats::symbols::{BankedAddress, is_in_name, parse_number};
use crate::machine::Machine;

const LONGEST: usize = 200;
/// By how tightly they bind, as in BASIC.
const OPERATORS: [&[&str]; 6] = [
    &["or", "||"],
    &["and", "&&"],
    &["=", "==", "<>", "!=", "<", "<=", ">", ">="],
    &["&", "|"],
    &["+", "-"],
    &["*", "/"],
];

type Outcome = std::result::Result<Constant, NoValue>;

/// It has at least one reading. `a>3` has both.
#[derive(Clone)]
pub struct Formula {
    basic: Option<Expression>,
    code: Option<Term>,
    /// Its registers, and its names from the ROM. Each could be a variable's name too.
    names: Vec<String>,
    /// Why a name in it is no symbol, if there are symbols.
    unknown: Option<Error>,
}

#[derive(Clone)]
enum Term {
    Number(f64),
    Symbol(BankedAddress),
    Register(Register),
    /// So many bytes.
    Peek(u16, Box<Term>),
    Operation(&'static str, Box<[Term; 2]>),
}

impl Formula {
    pub(super) fn read(text: &str, driver: &Driver, is_in_code: bool) -> Result<Self> {
        let listing = driver.origin().listing.as_ref();
        let basic = Expression::read(text, listing, &driver.variables(), driver.model());
        let mut parser = Parser { rest: text.trim(), driver, names: Vec::new(), unknown: None };
        let code = if text.len() <= LONGEST { parser.operation(0) } else { None };
        let code = if parser.rest.is_empty() { code } else { None };
        let Parser { names, unknown, .. } = parser;
        match basic {
            Err(error) if code.is_none() => {
                Err(if is_in_code { unknown.unwrap_or(error) } else { error })
            }
            basic => Ok(Self { basic: basic.ok(), code, names, unknown }),
        }
    }

    /// `by_basic` works out the other reading.
    pub(super) fn evaluate(
        &self,
        driver: &Driver,
        is_in_code: bool,
        by_basic: impl Fn(&Expression) -> Outcome,
    ) -> Outcome {
        let by_code = |term: &Term| {
            let value = Value::Number(term.value(driver.machine()));
            Constant::of(&value).map_err(|cause| NoValue::Other(cause.to_string()))
        };
        let has_symbols = !driver.symbols().files.is_empty();
        let names_variable = || self.names.iter().any(|it| driver.variables().get(it).is_ok());
        match (&self.basic, &self.code) {
            (Some(basic), Some(code)) if !(is_in_code && has_symbols) => match by_basic(basic) {
                // Only a variable that is not found may be something else's name.
                Err(NoValue::Report(report)) if report.code() != '2' => {
                    Err(NoValue::Report(report))
                }
                Err(_)
                    if is_in_code && !names_variable() || self.names.is_empty() && has_symbols =>
                {
                    by_code(code)
                }
                outcome => outcome,
            },
            (_, Some(code)) => by_code(code),
            (basic, None) => {
                match (by_basic(basic.as_ref().expect("it has a reading")), &self.unknown) {
                    (Err(NoValue::Other(_)), Some(cause)) => Err(NoValue::Other(cause.to_string())),
                    (outcome, _) => outcome,
                }
            }
        }
    }
}

impl Term {
    fn value(&self, machine: &Machine) -> f64 {
        match self {
            Self::Number(number) => *number,
            Self::Symbol(place) => place.address.into(),
            Self::Register(register) => register.get(machine.cpu).into(),
            Self::Peek(count, address) => {
                let start = BankedAddress::new(address.value(machine) as u16, address.bank());
                let bytes =
                    (0..*count).rev().map(|it| start.plus(it).peek(machine).unwrap_or(0xFF));
                bytes.fold(0.0, |high, byte| 256.0 * high + f64::from(byte))
            }
            Self::Operation(operator, terms) => {
                let [left, right] = [0, 1].map(|it| terms[it].value(machine));
                let truth = |holds: bool| f64::from(u8::from(holds));
                match *operator {
                    "or" | "||" if right == 0.0 => left,
                    "or" | "||" => 1.0,
                    "and" | "&&" if right == 0.0 => 0.0,
                    "and" | "&&" => left,
                    "=" | "==" => truth(left == right),
                    "<>" | "!=" => truth(left != right),
                    "<" => truth(left < right),
                    "<=" => truth(left <= right),
                    ">" => truth(left > right),
                    ">=" => truth(left >= right),
                    "&" => (left as i64 & right as i64) as f64,
                    "|" => (left as i64 | right as i64) as f64,
                    "+" => left + right,
                    "-" => left - right,
                    "*" => left * right,
                    _ => left / right,
                }
            }
        }
    }

    /// That of the symbol from which an address is counted.
    fn bank(&self) -> Option<u8> {
        match self {
            Self::Symbol(place) => place.bank,
            Self::Operation(_, terms) => terms.iter().find_map(Self::bank),
            _ => None,
        }
    }
}

struct Parser<'a> {
    rest: &'a str,
    driver: &'a Driver,
    names: Vec<String>,
    unknown: Option<Error>,
}

impl<'a> Parser<'a> {
    fn next(&self) -> &'a str {
        let is_in_word = |it: char| it != '!' && (is_in_name(it) || "$%'".contains(it));
        let word = self.rest.find(|it| !is_in_word(it)).unwrap_or(self.rest.len());
        let pair = self.rest.get(..2).filter(|it| OPERATORS.concat().contains(it));
        match word {
            0 => pair.or(self.rest.get(..1)).unwrap_or_default(),
            length => &self.rest[..length],
        }
    }

    fn take(&mut self) -> &'a str {
        let token = self.next();
        self.rest = self.rest[token.len()..].trim_start();
        token
    }

    fn operation(&mut self, level: usize) -> Option<Term> {
        let Some(operators) = OPERATORS.get(level) else { return self.operand() };
        let mut left = self.operation(level + 1)?;
        while let Some(operator) = operators.iter().find(|it| it.eq_ignore_ascii_case(self.next()))
        {
            self.take();
            left = Term::Operation(operator, [left, self.operation(level + 1)?].into());
        }
        Some(left)
    }

    fn operand(&mut self) -> Option<Term> {
        let token = self.take();
        Some(match &token.to_ascii_lowercase()[..] {
            "peek" => Term::Peek(1, self.bare_operand()?.into()),
            "dpeek" => Term::Peek(2, self.bare_operand()?.into()),
            "-" => Term::Operation("-", [Term::Number(0.0), self.operand()?].into()),
            "(" => {
                // As in an assembler, `(hl)`, `(score)` and `(ix+3)` are bytes of memory.
                let is_indexed = ["ix", "iy"].iter().any(|it| it.eq_ignore_ascii_case(self.next()));
                let inner = self.bracketed()?;
                let is_memory = is_indexed || matches!(inner, Term::Symbol(_) | Term::Register(_));
                if is_memory { Term::Peek(1, inner.into()) } else { inner }
            }
            _ => self.atom(token)?,
        })
    }

    /// Brackets round it only group.
    fn bare_operand(&mut self) -> Option<Term> {
        if self.next() != "(" {
            return self.operand();
        }
        self.take();
        self.bracketed()
    }

    fn bracketed(&mut self) -> Option<Term> {
        let inner = self.operation(0)?;
        (self.take() == ")").then_some(inner)
    }

    fn atom(&mut self, token: &str) -> Option<Term> {
        if let Some(number) = parse_number(token) {
            return Some(Term::Number(number.into()));
        }
        let register = token.parse().ok().map(Term::Register);
        if register.is_some() || !self.driver.symbols().has_own(token) {
            self.names.push(token.into());
        }
        if register.is_some() {
            return register;
        }
        let place = self.driver.address(&token.parse().ok()?);
        if !self.driver.symbols().files.is_empty() {
            self.unknown = place.clone().err();
        }
        place.ok().map(Term::Symbol)
    }
}
