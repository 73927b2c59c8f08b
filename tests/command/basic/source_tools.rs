use crate::common::Folder;

#[test]
fn renumber_follows_every_kind_of_target() {
    let old = "# allow: computed-line\n# autostart: 7\n5 goto 6: GO SUB VAL \"7\": REM GO TO 5\n# why\n7 RESTORE 8: RUN 0: LIST #2,7: GO TO 9\n8 SAVE \"a\" LINE 5: GO TO 5+2\n";
    let new = "# allow: computed-line\n# autostart: 20\n10 goto 20: GO SUB VAL \"20\": REM GO TO 5\n# why\n20 RESTORE 30: RUN 0: LIST #2,20: GO TO 40\n30 SAVE \"a\" LINE 10: GO TO 5+2\n";
    let folder = Folder::with(&[("a.bas", &old.replace('\n', "\r\n"))]);
    assert_eq!(folder.typein("renumber a.bas").gives(0, &[]).out, new);
    folder
        .typein("renumber a.bas --lines 7-8 --start 100 --step 5")
        .gives(0, &["\n5 goto 100", "\n105 SAVE \"a\" LINE 5"]);
    folder.typein("renumber a.bas --lines 5-5 --start 7").gives(2, &["collide"]);
    folder.typein("renumber a.bas --start 9990").gives(2, &["past 9999"]);
    folder.typein("renumber a.bas --write").gives(0, &[]);
    assert_eq!(folder.text("a.bas"), new.replace('\n', "\r\n"));
}

#[test]
fn renumber_keeps_labels_and_mends_included_jumps() {
    let folder = Folder::with(&[
        ("a.bas", "1 @top: GO SUB 900\n2 GO TO @top\n# include: b.bas\n"),
        ("b.bas", "900 GO TO 2"),
    ]);
    folder.typein("renumber a.bas --write").gives(0, &[]);
    assert_eq!(folder.text("a.bas"), "10 @top: GO SUB 900\n20 GO TO @top\n# include: b.bas\n");
    assert_eq!(folder.text("b.bas"), "900 GO TO 20\n");
}

#[test]
fn fmt_gives_one_spelling_and_the_same_program() {
    let old = "# a comment\n10   if a<>pi then goto 10:print at 1,2;\"goto\";int(rnd*6)  \n20 for i=1to 2:let a = 1:rem  goto\n";
    let new = "# a comment\n  10 IF a<>PI THEN GO TO 10: PRINT AT 1,2;\"goto\";INT (RND*6)\n  20 FOR i=1 TO 2: LET a = 1: REM  goto\n";
    let folder = Folder::with(&[("a.bas", old)]);
    let program = folder.typein("convert a.bas -").out;
    folder.typein("fmt --check a.bas").gives(1, &["not formatted"]);
    folder.typein("fmt a.bas").gives(0, &[]);
    assert_eq!((folder.text("a.bas"), folder.typein("convert a.bas -").out), (new.into(), program));
    folder.typein("fmt --check a.bas").gives(0, &[]);
}

#[test]
fn fmt_joins_a_wrapped_line_in_one_pass() {
    let folder = Folder::with(&[("a.bas", "10 print \"hello\";\nat 1,1\n20 stop")]);
    folder.typein("fmt a.bas").gives(0, &["joined line 2"]);
    assert_eq!(folder.text("a.bas"), "  10 PRINT \"hello\";AT 1,1\n  20 STOP\n");
}
