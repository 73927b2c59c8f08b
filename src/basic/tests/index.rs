use crate::basic::{Role, Symbol};
use crate::test_support::listing;

/// The text of each occurrence of `symbol`, with its row. A `*` marks a definition.
fn occurrences(text: &str, symbol: &Symbol) -> Vec<String> {
    let read = listing(text);
    let source = &read.source;
    let index = &read.index;
    let (_, occurrences) = index.symbols().find(|(it, _)| *it == symbol).unwrap();
    let shown = occurrences.iter().map(|it| {
        let mark = if it.role == Role::Definition { "*" } else { "" };
        format!("{}:{mark}{}", source.line_of(it.span.start), &text[it.span.clone()])
    });
    shown.collect()
}

#[test]
fn lines_are_referred_to_only_by_plain_numbers() {
    let text = "10 goto 20: RESTORE 20: GO TO 20+1: PRINT 20\n  20 IF 1 THEN GO SUB 2e1\n30 SAVE \"a\" LINE 20: LIST 20";
    assert_eq!(
        occurrences(text, &Symbol::Line(20)),
        ["1:20", "1:20", "2:*20", "2:2e1", "3:20", "3:20"]
    );
}

#[test]
fn a_label_is_found_wherever_it_is_replaced() {
    let text = "GO TO @top\n  @top: PRINT \"@top\";@top+1";
    assert_eq!(
        occurrences(text, &Symbol::Label("top".into())),
        ["2:*@top", "1:@top", "2:@top", "2:@top"]
    );
    assert_eq!(occurrences(text, &Symbol::Line(12)), ["1:@top", "2:*"]);
}

#[test]
fn one_letter_can_name_many_things() {
    let text = "10 DEF FN a(a,b)=a+a(b)\n20 DIM a(2): LET a(1)=FN a(1,2)\n30 INPUT A,a$: PRINT a";
    let found = |symbol| occurrences(text, &symbol);
    assert_eq!(found(Symbol::Function("a".into())), ["1:*a", "2:a"]);
    assert_eq!(
        found(Symbol::Parameter { function: "a".into(), name: "a".into() }),
        ["1:*a", "1:a"]
    );
    assert_eq!(found(Symbol::Variable("a(".into())), ["1:a", "2:*a", "2:a"]);
    assert_eq!(found(Symbol::Variable("a".into())), ["3:*A", "3:a"]);
    assert_eq!(found(Symbol::Variable("a$".into())), ["3:*a$"]);
}

#[test]
fn a_name_is_the_same_in_any_case_and_spacing() {
    let text = "10 LET high score=1\n20 PRINT HighScore";
    assert_eq!(
        occurrences(text, &Symbol::Variable("highscore".into())),
        ["1:*high score", "2:HighScore"]
    );
}
