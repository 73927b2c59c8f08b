//! The `# doubt:` rows of a scanned listing.

use serde_json::Value;

use crate::common::Folder;

const SCANNED: &str = r#"# doubt: column 11: "8" may be "3"
# doubt: column 16: "£" may be """"
5 print 1;8;"Ⓐ £":goto 180
# doubt: the line may be cut short
# doubt: column 9: cannot be read
180 REM ?
"#;

/// The text that each warning points at.
fn doubted(folder: &Folder, name: &str) -> Vec<String> {
    let ran = folder.typein(&format!("check {name} --format json"));
    let findings: Vec<Value> = serde_json::from_str(&ran.out).unwrap();
    let marked = findings.iter().filter(|it| it["code"] == "doubt").map(|it| {
        let [line, start, end] =
            ["line", "column", "end_column"].map(|key| it[key].as_u64().unwrap() as usize - 1);
        let text = folder.text(it["file"].as_str().unwrap());
        text.lines().nth(line).unwrap().chars().take(end).skip(start).collect()
    });
    marked.collect()
}

#[test]
fn a_doubt_is_warned_of_at_its_place_and_the_listing_still_runs() {
    let folder = Folder::with(&[
        ("a.bas", SCANNED),
        ("main.bas", "# allow: doubt\n1 CLS\n# include: a.bas"),
    ]);
    for name in ["a.bas", "main.bas"] {
        assert_eq!(doubted(&folder, name), ["8", "£", "180 REM ?", "?"]);
        folder.typein(&format!("check {name} --strict")).gives(2, &["\"8\" may be \"3\""]);
        folder.typein(&format!("{name} --headless")).gives(0, &["18", "in doubt"]);
    }
    folder.write("a.bas", SCANNED.replace("1;8", "1;3"));
    assert_eq!(doubted(&folder, "a.bas")[0], "# doubt: column 11: \"8\" may be \"3\"");
}

#[test]
fn a_doubt_does_not_hide_the_faulty_line_below_it() {
    let folder = Folder::with(&[(
        "a.bas",
        "10 PRINT \"open\n# doubt: the ROM refuses this line, it seems\n2O prnt a\n30 STOP",
    )]);
    folder.typein("check a.bas").gives(2, &["a.bas:1", "a.bas:3"]);
    assert_eq!(doubted(&folder, "a.bas"), ["2O prnt a"]);
}

#[test]
fn doubts_follow_their_characters_through_fmt_and_renumber() {
    let folder = Folder::with(&[("a.bas", &SCANNED.replace("5 print", "# doubt: column 25: \"8\" may be \"3\"\n# doubt: column 21: \"t\" may be \"s\"\n5 print"))]);
    folder.typein("fmt a.bas").gives(0, &[]);
    assert_eq!(doubted(&folder, "a.bas"), ["8", "£", "T", "8", " 180 REM ?", "?"]);
    folder.typein("fmt --check a.bas").gives(0, &[]);
    folder.typein("renumber a.bas --write").gives(0, &[]);
    assert_eq!(doubted(&folder, "a.bas"), ["8", "£", "T", "2", "  20 REM ?", "?"]);
    assert!(folder.text("a.bas").contains("this was \"180\", which may have been \"130\""));
}
