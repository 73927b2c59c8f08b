use serde_json::{Value, json};

use crate::client::Client;
use crate::common::{Folder, TYPEIN, in_repository};

struct Editor {
    client: Client,
    folder: Folder,
    /// The file that requests are about, and its text.
    name: String,
    text: String,
}

impl Editor {
    /// It has the first file open.
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Folder::with(files);
        let client = Client::start(folder.command(TYPEIN).arg("lsp"));
        let mut editor = Self { client, folder, name: String::new(), text: String::new() };
        let workspace = json!({ "didChangeWatchedFiles": { "dynamicRegistration": true } });
        editor.request("initialize", json!({ "capabilities": { "workspace": workspace } }));
        editor.notify("initialized", json!({}));
        editor.open(files[0].0, files[0].1);
        editor
    }

    fn uri(&self, name: &str) -> String {
        lsp_types::Uri::from_file_path(self.folder.path(name)).unwrap().into()
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.client.send(json!({ "jsonrpc": "2.0", "method": method, "params": params }));
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.client
            .send(json!({ "jsonrpc": "2.0", "id": "it", "method": method, "params": params }));
        let response = self.client.take(|it| it["id"] == "it");
        assert_ne!(response["error"]["code"], -32603, "{method} {params} on {:?}", self.text);
        response.get("result").unwrap_or(&response["error"]["message"]).clone()
    }

    fn open(&mut self, name: &str, text: &str) {
        (self.name, self.text) = (name.into(), text.into());
        let document =
            json!({ "uri": self.uri(name), "languageId": "any", "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    fn retype(&mut self, text: &str) {
        self.text = text.into();
        let document = json!({ "uri": self.uri(&self.name), "version": 2 });
        let params = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
        self.notify("textDocument/didChange", params);
    }

    /// `place` is a part of the text, with `|` at the cursor.
    fn ask(&mut self, method: &str, place: &str, mut params: Value) -> Value {
        let offset =
            self.text.find(&place.replace('|', "")).unwrap() + place.find('|').unwrap_or(0);
        let rows: Vec<_> = self.text[..offset].split('\n').collect();
        let character = rows.last().unwrap().encode_utf16().count();
        params["position"] = json!({ "line": rows.len() - 1, "character": character });
        params["range"] = json!({ "start": params["position"], "end": params["position"] });
        params["textDocument"] = json!({ "uri": self.uri(&self.name) });
        params["options"] = json!({ "tabSize": 4, "insertSpaces": true });
        params["context"]["includeDeclaration"] = true.into();
        params["context"]["diagnostics"] = json!([]);
        self.request(&format!("textDocument/{method}"), params)
    }

    /// The latest for a file, each as its code and the text that it marks.
    fn findings(&mut self, name: &str) -> Vec<String> {
        self.request("nothing", json!({}));
        let uri = self.uri(name);
        let is_it = |it: &&Value| it["params"]["uri"] == uri;
        let latest =
            self.client.unread.iter().rfind(is_it).unwrap()["params"]["diagnostics"].clone();
        let text = self.text_of(&uri);
        let shown = |it: &Value| {
            format!("{} {}", it["code"].as_str().unwrap(), &text[span(&text, &it["range"])])
        };
        latest.as_array().unwrap().iter().map(shown).collect()
    }

    fn text_of(&self, uri: &str) -> String {
        let name = uri.rsplit('/').next().unwrap().replace("%20", " ");
        if name == self.name { self.text.clone() } else { self.folder.text(&name) }
    }

    /// Each location, as `file:line text`.
    fn places(&mut self, method: &str, place: &str) -> Vec<String> {
        let shown = |editor: &Self, it: &Value| {
            let (uri, line) = (it["uri"].as_str().unwrap(), &it["range"]["start"]["line"]);
            let text = editor.text_of(uri);
            format!(
                "{}:{line} {}",
                uri.rsplit('/').next().unwrap(),
                &text[span(&text, &it["range"])]
            )
        };
        let found = self.ask(method, place, json!({}));
        found.as_array().unwrap().iter().map(|it| shown(self, it)).collect()
    }

    fn edited(&self, name: &str, edit: &Value) -> String {
        apply(&self.text_of(name), &edit["changes"][self.uri(name)])
    }
}

fn span(text: &str, range: &Value) -> std::ops::Range<usize> {
    let offset = |it: &Value| {
        let [line, character] = ["line", "character"].map(|key| it[key].as_u64().unwrap() as usize);
        let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
        let units: Vec<_> = text[start..].encode_utf16().take(character).collect();
        start + String::from_utf16(&units).unwrap().len()
    };
    offset(&range["start"])..offset(&range["end"])
}

fn apply(text: &str, edits: &Value) -> String {
    let mut edited = text.to_owned();
    for edit in edits.as_array().into_iter().flatten().rev() {
        edited.replace_range(span(text, &edit["range"]), edit["newText"].as_str().unwrap());
    }
    edited
}

const MAIN: &str = "# autostart: @start\r
@start: LET score=0: PRINT \"£Ⓐ\";score: GO SUB @draw\r
POKE 23692,255: PRINT FN d(score);VAL \"score+1\"\r
GO TO @start\r
# include: my lib.bas\r
";
const LIB: &str = "REM ** Shows it **\n@draw: PRINT score\nRETURN\nDEF FN d(x)=2*x\n";

fn game() -> Editor {
    Editor::with(&[("a.bas", &MAIN.replace("my lib.bas", "\"my lib.bas\"")), ("my lib.bas", LIB)])
}

#[test]
fn findings_follow_the_text_and_their_fixes_mend_it() {
    let mut editor =
        Editor::with(&[("a.bas", "\u{FEFF}# 😀\r\n10 PRINT \"£Ⓐ\": lNK 2: REM 😀 x\r\n")]);
    assert_eq!(editor.findings("a.bas"), ["syntax lNK", "character 😀"]);
    let actions = editor.ask("codeAction", "lNK", json!({ "context": { "only": ["quickfix"] } }));
    assert_eq!(actions[0]["title"], "Change `lNK` to `INK`");
    editor.retype(&editor.edited("a.bas", &actions[0]["edit"]).replace("😀 x", "x\r\n20 LET q=1"));
    assert_eq!(editor.findings("a.bas"), ["never-read q"]);
    let actions = editor.ask("codeAction", "q=1", json!({}));
    editor.retype(&editor.edited("a.bas", &actions[0]["edit"]));
    assert_eq!(editor.findings("a.bas"), [""; 0]);

    editor.open("a.zxt", "load \"b.bas\"\r\ntest \"😀\" x\r\n  expct text \"a\"");
    assert_eq!(editor.findings("a.zxt"), ["script x", "script expct", "script \"b.bas\""]);
    editor
        .notify("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri("a.zxt") } }));
    assert_eq!(editor.findings("a.zxt"), [""; 0]);
}

#[test]
fn a_doubt_is_settled_either_way_and_the_others_keep_their_places() {
    let rows = [
        "# doubt: column 10: \"1\" may be \"LN \"",
        "# doubt: column 12: \"8\" may be \"3\"",
        "10 PRINT 1+8",
    ];
    let mut editor = Editor::with(&[("a.bas", &rows.join("\r\n"))]);
    assert_eq!(editor.findings("a.bas"), ["doubt 1", "doubt 8"]);
    let only = json!({ "context": { "only": ["quickfix"] } });
    let actions = editor.ask("codeAction", "1+8", only.clone());
    let titles: Vec<_> = actions.as_array().unwrap().iter().map(|it| &it["title"]).collect();
    assert_eq!(titles, ["Keep `1`", "Change `1` to `LN `", "Keep `8`", "Change `8` to `3`"]);
    editor.retype(&editor.edited("a.bas", &actions[1]["edit"]));
    assert_eq!(editor.text, "# doubt: column 14: \"8\" may be \"3\"\r\n10 PRINT LN +8");
    let actions = editor.ask("codeAction", "doubt", only);
    editor.retype(&editor.edited("a.bas", &actions[0]["edit"]));
    assert_eq!(editor.text, "10 PRINT LN +8");
}

#[test]
fn an_included_file_is_read_as_part_of_its_program_and_as_the_editor_has_it() {
    let main = "LET a=1: GO SUB @sub\n@end: STOP\n# include: b.bas";
    let mut editor =
        Editor::with(&[("b.bas", "@sub: PRINT a: IF a THEN RETURN\nGO TO @end"), ("a.bas", main)]);
    assert_eq!(editor.findings("b.bas"), [""; 0]);
    assert_eq!(editor.places("definition", "@e|nd"), ["a.bas:1 @end"]);
    let about_it = json!({ "textDocument": { "uri": editor.uri("b.bas") } });
    assert_eq!(editor.request("typein/mainListing", about_it), editor.uri("a.bas"));
    editor.retype("@other: PRINT a");
    assert_eq!(editor.findings("a.bas"), ["syntax @sub"]);
    editor.open("a.bas", &main.replace("b.bas", "c.bas"));
    assert_eq!(editor.findings("a.bas"), ["file # include: c.bas"]);
}

#[test]
fn names_are_found_across_files() {
    let mut editor = game();
    assert_eq!(editor.findings("a.bas"), [""; 0]);
    assert_eq!(editor.places("definition", "@d|raw"), ["my%20lib.bas:1 @draw"]);
    assert_eq!(editor.places("definition", "FN |d"), ["my%20lib.bas:3 d"]);
    assert_eq!(editor.places("definition", ";score|"), ["a.bas:1 score"]);
    assert_eq!(editor.places("references", "LET |score").len(), 5);
    assert_eq!(
        editor.places("references", "TO @|start"),
        ["a.bas:1 @start", "a.bas:3 @start", "a.bas:0 @start"]
    );

    editor.open(
        "b.bas",
        "10 GO SUB 30: GO TO 25: RUN VAL \"30\"\n20 REM * Beep *\n30 BEEP 1,0\n40 RETURN\n50 STOP",
    );
    assert_eq!(editor.places("definition", "2|5"), ["b.bas:2 30"]);
    assert_eq!(editor.places("references", "\n3|0"), ["b.bas:0 30", "b.bas:2 30", "b.bas:0 30"]);
    let outline = editor.ask("documentSymbol", "", json!({}));
    assert_eq!((&outline[0]["name"], &outline[0]["detail"]), (&json!("30"), &json!("Beep")));
    assert_eq!(&editor.text[span(&editor.text, &outline[0]["range"])], "30 BEEP 1,0\n40 RETURN");
}

#[test]
fn renaming_changes_every_use_or_says_why_not() {
    let mut editor = game();
    for (place, old, new) in
        [("sco|re", "score", "points"), ("@st|art", "@start", "@top"), ("@dr|aw", "@draw", "@s_2")]
    {
        let edit = editor.ask("rename", place, json!({ "newName": new }));
        assert_eq!(editor.edited("a.bas", &edit), editor.text.replace(old, new));
        assert_eq!(editor.edited("my lib.bas", &edit), LIB.replace(old, new));
    }
    editor.open("b.bas", "10 FOR i=1 TO 2: LET a$=\"a\": LET n=i*PI: PRINT a$;n: NEXT i");
    let edit = editor.ask("rename", "a|$", json!({ "newName": "n" }));
    assert_eq!(editor.edited("b.bas", &edit), editor.text.replace("a$", "n$"));
    for (place, new, why) in [
        ("|i=", "index", "one letter"),
        ("|a$", "ab$", "one letter"),
        ("|n=", "I", "in use"),
        ("|n=", "2n", "a name is"),
        ("|n=", "PI", "keyword"),
        ("|10", "20", "renumber"),
    ] {
        let refusal = editor.ask("rename", place, json!({ "newName": new }));
        assert!(refusal.as_str().is_some_and(|it| it.contains(why)), "{new}: {refusal}");
    }
}

#[test]
fn hovering_explains_and_completion_offers() {
    let mut editor = game();
    for (place, shown) in [
        ("PO|KE", "POKE address,byte"),
        ("PO|KE", "Keys: O, at the start"),
        ("236|92", "SCR_CT"),
        ("@dr|aw", "@draw: PRINT score"),
        ("FN |d", "DEF FN d(x)=2*x"),
    ] {
        let hover = editor.ask("hover", place, json!({}));
        assert!(hover["contents"]["value"].as_str().unwrap().contains(shown), "{hover}");
    }
    assert_eq!(editor.ask("hover", ",2|55", json!({})), Value::Null);

    let text = editor.text.clone();
    for (typed, label, completed) in [
        ("go t", "GO TO", "GO TO"),
        ("PRINT \"£\";sc", "score", "PRINT \"£\";score"),
        ("GO SUB @d", "@draw", "GO SUB @draw"),
        ("PRINT FN ", "d", "PRINT FN d"),
        ("PRINT PEEK fra", "FRAMES", "PRINT PEEK 23672"),
        ("# inc", "include:", "# include:"),
    ] {
        editor.retype(&format!("{text}{typed}"));
        let items = editor.ask("completion", &format!("\"\r\n{typed}|"), json!({}));
        let item = items.as_array().unwrap().iter().find(|it| it["label"] == label).expect(label);
        assert_eq!(apply(&editor.text, &json!([item["textEdit"]])), format!("{text}{completed}"));
    }
    for typed in ["PRINT \"sc", "REM sc", "LET a=1"] {
        editor.retype(typed);
        assert_eq!(editor.ask("completion", &format!("{typed}|"), json!({})), json!([]));
    }
}

#[test]
fn colours_show_how_each_word_was_read() {
    let text = "# machine: 48\r\n10 LET val=LEN \"£Ⓐ\": GO TO 10: REM if\r\n; note";
    let mut editor = Editor::with(&[("a.bas", text)]);
    let types = "keyword function operator variable parameter number string comment macro label";
    let data = editor.ask("semanticTokens/full", "", json!({}))["data"].take();
    let (data, mut line, mut start) = (serde_json::from_value::<Vec<usize>>(data).unwrap(), 0, 0);
    let tokens = data.chunks(5).map(|it| {
        (line, start) = (line + it[0], if it[0] == 0 { start + it[1] } else { it[1] });
        let [start, end] =
            [start, start + it[2]].map(|it| json!({ "line": line, "character": it }));
        let marked = &text[span(text, &json!({ "start": start, "end": end }))];
        format!("{}:{marked}", types.split(' ').nth(it[3]).unwrap())
    });
    assert_eq!(
        tokens.collect::<Vec<_>>().join(" "),
        "macro:# machine: 48 label:10 keyword:LET variable:val operator:= function:LEN string:\"£Ⓐ\" \
        keyword:GO TO label:10 keyword:REM comment:if comment:; note"
    );
}

#[test]
fn it_formats_and_renumbers_as_the_commands_do() {
    let text = "# Ⓐ\r\n# allow: computed-line\r\n5 print \"£\":gosub 7\r\n7 goto 5+1\r\n";
    let mut editor = Editor::with(&[("a.bas", text), ("b.bas", text)]);
    editor.folder.typein("fmt a.bas").gives(0, &[]);
    editor.folder.typein("renumber --write --start 100 b.bas").gives(0, &[]);
    assert_eq!(apply(text, &editor.ask("formatting", "", json!({}))), editor.folder.text("a.bas"));
    let mut command = editor.ask("codeAction", "", json!({}))[0]["command"].take();
    command["arguments"].as_array_mut().unwrap().push(json!({ "start": 100 }));
    editor.request("workspace/executeCommand", command);
    let applied = editor.client.take(|it| it["method"] == "workspace/applyEdit");
    assert_eq!(editor.edited("a.bas", &applied["params"]["edit"]), editor.folder.text("b.bas"));
}

#[test]
fn enter_numbers_the_new_line() {
    let mut editor = Editor::with(&[("a.bas", "")]);
    for (typed, expected) in [
        ("10 CLS\r\n|", "10 CLS\r\n20 "),
        ("   5 CLS\n  10 CLS\n  |", "   5 CLS\n  10 CLS\n  15 "),
        ("10 CLS\n|\n20 CLS", "10 CLS\n15 \n20 CLS"),
        ("10 CLS\n|\n11 CLS", "10 CLS\n\n11 CLS"),
        ("10 CLS\n20 \n|", "10 CLS\n\n"),
        ("10 CLS:\n|STOP", "10 CLS:\nSTOP"),
        ("@top: CLS\n|", "@top: CLS\n"),
        ("9999 CLS\n|", "9999 CLS\n"),
    ] {
        editor.retype(&typed.replace('|', ""));
        let edits = editor.ask("onTypeFormatting", typed, json!({ "ch": "\n" }));
        assert_eq!(apply(&editor.text, &edits), expected);
    }
}

const METHODS: &str = "codeAction definition references documentHighlight documentSymbol hover \
    completion semanticTokens/full prepareRename rename formatting onTypeFormatting";

#[test]
fn no_half_typed_text_makes_it_fail() {
    let mut editor = game();
    let odd = "0 \\{\n9000+5 DEF FN a(x,y$)=VAL \"x\": PRINT \"😀\\\n\";\x0C@a:\r\r\n# dialect: typein\nAuto @a\n\0";
    let samples = [editor.text.clone(), odd.into()];
    let listings = std::fs::read_dir(in_repository("tests/listings")).unwrap();
    let listings = listings.filter_map(|it| std::fs::read_to_string(it.unwrap().path()).ok());
    let cuts =
        samples.iter().flat_map(|it| it.char_indices().step_by(3).map(|(at, _)| (it.clone(), at)));
    let halves =
        listings.map(|it| (it.floor_char_boundary(it.len() / 2), it)).map(|(at, it)| (it, at));
    for (text, at) in cuts.chain(halves).filter(|(text, _)| !text.contains('|')) {
        let (before, after) = text.split_at(at);
        for after in ["", after.get(1..).unwrap_or(after)] {
            editor.retype(&format!("{before}{after}"));
            for method in METHODS.split_whitespace() {
                editor.ask(method, &format!("{before}|"), json!({ "newName": "q", "ch": "\n" }));
            }
        }
    }
    assert!(editor.client.unread.iter().all(|it| it["method"] != "window/logMessage"));
}

#[test]
fn a_malformed_message_is_answered_and_the_session_goes_on() {
    let mut editor = game();
    for (message, code) in [
        ("{", -32700),
        ("[]", -32600),
        ("{\"id\":1}", -32600),
        ("{\"id\":1,\"method\":\"x\"}", -32601),
    ] {
        editor.client.send(message);
        assert_eq!(editor.client.take(|it| it.get("error").is_some())["error"]["code"], code);
    }
    let document = json!({ "uri": editor.uri("a.bas"), "version": 2 });
    for position in
        [json!(null), json!({ "line": -1 }), json!({ "line": u32::MAX, "character": u32::MAX })]
    {
        let range = json!({ "start": position, "end": { "line": 0, "character": 3 } });
        let params = json!({ "textDocument": document, "position": position, "range": range, "newName": "a", "ch": "\n" });
        for method in METHODS.split_whitespace().map(|it| format!("textDocument/{it}")) {
            editor.request(&method, params.clone());
            editor.request(&method, json!(7));
        }
        let change = json!({ "range": range, "text": "\n10 lNK 2" });
        editor.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [change] }),
        );
    }
    editor.text = "# a\n10 lNK 2".into();
    assert_eq!(editor.findings("a.bas"), ["syntax lNK"]);
    editor.request("shutdown", json!(null));
    editor.notify("exit", json!(null));
    assert_eq!(editor.client.close(), Some(0));
}

#[test]
fn it_asks_to_be_told_of_files_and_a_missing_one_is_found_when_it_comes() {
    let text = "# code: m.dat 40000\n10 LOAD \"\" CODE";
    let mut editor = Editor::with(&[("a.bas", text)]);
    let request = editor.client.take(|it| it["method"] == "client/registerCapability");
    assert_eq!(request["params"]["registrations"][0]["method"], "workspace/didChangeWatchedFiles");
    assert_eq!(editor.findings("a.bas"), ["file # code: m.dat 40000"]);
    editor.folder.write("m.dat", [0]);
    let changes = json!([{ "uri": editor.uri("m.dat"), "type": 1 }]);
    editor.notify("workspace/didChangeWatchedFiles", json!({ "changes": changes }));
    assert_eq!(editor.findings("a.bas"), [""; 0]);
}

#[test]
fn a_selection_is_renumbered_in_the_room_that_it_has_and_every_program_follows() {
    let main = "1 GO SUB 102\n# include: lib.bas";
    let lib = "100 CLS\n101 CLS\n102 GO TO 101\n115 RETURN";
    let mut editor = Editor::with(&[("lib.bas", lib), ("one.bas", main), ("two.bas", main)]);
    let range =
        json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 3, "character": 0 } });
    let context = json!({ "diagnostics": [], "only": ["refactor"] });
    let params = json!({ "textDocument": { "uri": editor.uri("lib.bas") }, "range": range, "context": context });
    let command = editor.request("textDocument/codeAction", params)[0]["command"].take();
    editor.request("workspace/executeCommand", command);
    let edit =
        editor.client.take(|it| it["method"] == "workspace/applyEdit")["params"]["edit"].take();
    assert_eq!(editor.edited("lib.bas", &edit), "100 CLS\n105 CLS\n110 GO TO 105\n115 RETURN");
    for name in ["one.bas", "two.bas"] {
        assert_eq!(editor.edited(name, &edit), main.replace("102", "110"));
    }
}

#[test]
fn it_refuses_an_edit_that_needs_a_guess_or_would_spoil_a_program() {
    let main = "1 LET n=1\n# include: lib.bas";
    let mut editor =
        Editor::with(&[("one.bas", main), ("two.bas", main), ("lib.bas", "50 GO TO n")]);
    let refusal = editor.ask("rename", "|n=", json!({ "newName": "m" }));
    assert!(refusal.as_str().unwrap().contains("two.bas"));
    let command = json!({ "command": "typein.renumber", "arguments": [editor.uri("one.bas")] });
    let refusal = editor.request("workspace/executeCommand", command);
    assert!(refusal.as_str().unwrap().contains("lib.bas:1: this line number is computed"));
    editor.retype("10 print \"the quick brown fox jumps over the\nlazy dog\"");
    assert!(editor.ask("formatting", "", json!({})).as_str().unwrap().contains("one.bas:2: "));
}

#[test]
fn a_text_that_is_in_no_file_has_no_folder() {
    let mut editor = Editor::with(&[("a.bas", "10 CLS")]);
    let document = json!({ "uri": "untitled:1", "languageId": "any", "version": 1, "text": "# include: a.bas\n1 cls" });
    editor.notify("textDocument/didOpen", json!({ "textDocument": document }));
    let published = editor.client.take(|it| it["params"]["uri"] == "untitled:1");
    assert_eq!(published["params"]["diagnostics"][0]["code"], "directive");
    let edits = editor.request("textDocument/formatting", json!({ "textDocument": document }));
    assert_eq!(apply("# include: a.bas\n1 cls", &edits), "# include: a.bas\n   1 CLS");
}
