use crate::common::Folder;

const NESTED: &str = "10 DIM b(2): LET s$=\"hi\": GO SUB 100
20 STOP
100 FOR i=1 TO 3: READ b(2): GO SUB 200: NEXT i: RETURN
200 PRINT 1/b(2): RETURN
300 DATA 4,(2+3),0,7
";

fn on_each_machine(folder: &Folder, command: &str, status: i32, texts: &[&str]) {
    for machine in ["48", "128"] {
        folder.typein(&format!("--headless --machine {machine} {command}")).gives(status, texts);
    }
}

#[test]
fn an_error_shows_the_callers_and_the_data() {
    let folder = Folder::with(&[("a.bas", NESTED)]);
    let notes = [
        "line 100:3 (a.bas:3)\n  = note: called by GO SUB in line 10:3 (a.bas:1)",
        "item 3 of the DATA in line 300 (a.bas:5): 0",
    ];
    on_each_machine(&folder, "a.bas", 1, &notes);
    folder.typein("convert a.bas a.tap");
    on_each_machine(
        &folder,
        "a.tap",
        1,
        &["GO SUB in line 100:3", "item 3 of the DATA in line 300"],
    );

    for (program, note) in [
        (
            "10 READ a,b,c\n20 DATA 1: DATA l2,3",
            "was reading item 2 of the DATA in line 20 (a.bas:2): l2",
        ),
        ("10 READ a,b,c\n20 DATA 1,\"x,y\"", "was reading item 2"),
        ("10 READ a,b,c\n20 DATA 1,2", "last took item 2"),
        ("10 GO SUB 10", " times"),
    ] {
        folder.write("a.bas", program);
        on_each_machine(&folder, "a.bas", 1, &[note]);
    }
}

#[test]
fn a_run_stops_at_a_line_and_lists_its_variables() {
    let folder = Folder::with(&[("a.bas", NESTED), ("b.bas", "STOP\n@never: CLS")]);
    let variables = "DIM b(2): 0, 4\ni = 1 (FOR, to 3 step 1)\ns$ = \"hi\"";
    on_each_machine(
        &folder,
        "a.bas --break 200 --vars --save a.szx",
        0,
        &["before line 200", "line 100:3", variables],
    );
    folder.typein("info a.szx").gives(0, &["  DIM b(2): 0, 4", "  s$ = \"hi\""]);
    on_each_machine(&folder, "a.bas --break 15", 2, &["there is no line 15"]);
    on_each_machine(&folder, "b.bas --break @never", 3, &["@never was never reached"]);
}

#[test]
fn the_trace_shows_values() {
    let folder = Folder::with(&[("a.bas", NESTED)]);
    on_each_machine(
        &folder,
        "a.bas --trace",
        1,
        &["\n    s$ = \"hi\"\n", "READ b(2)\n    b(2) = 5\n", "NEXT i\n    i = 3\n"],
    );
}

#[test]
fn the_profile_totals_subroutines_and_sets_waiting_apart() {
    let program =
        "10 GO SUB 100: GO SUB 100: STOP\n100 PAUSE 50: GO SUB 200: RETURN\n200 BEEP .5,20: RETURN";
    let folder = Folder::with(&[("a.bas", program)]);
    for machine in ["48", "128"] {
        let ran = folder.typein(&format!("--headless a.bas --profile --machine {machine}"));
        let (lines, subroutines) = ran.err.split_once("subroutines").unwrap();
        // Seconds of work, seconds of waiting, and the count.
        let figures = |table: &str, row: &str| {
            let words: Vec<_> =
                table.lines().find(|it| it.contains(row)).unwrap().split_whitespace().collect();
            [1, 3, 4].map(|column| words[column].parse::<f64>().unwrap().round())
        };
        assert_eq!(figures(lines, "a.bas:2: 100 PAUSE")[..2], [0.0, 2.0]);
        assert_eq!(figures(subroutines, "a.bas:2:"), [1.0, 2.0, 2.0]);
        assert_eq!(figures(subroutines, "a.bas:3:"), [1.0, 0.0, 2.0]);
    }
}

#[test]
fn the_command_line_is_forgiving() {
    let folder = Folder::with(&[("a.bas", "5 CLS\n100 PRINT AT 1,2;\"abc\"")]);
    folder.typein("chekc a.bas").gives(2, &["did you mean `typein check`?"]);
    folder.typein("convert --autostart a.bas a.tap").gives(0, &[]);
    folder.typein("info a.tap").gives(0, &["LINE 5"]);
    folder.typein("info a.bas").gives(0, &["longest line: 100, 14 characters"]);
}
