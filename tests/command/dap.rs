use serde_json::{Value, json};

use crate::client::Client;
use crate::common::{Folder, TYPEIN};

const MAIN: &str = r#"# A program of two files.
10 DIM b(2,3): LET a$="£Ⓐ": LET total=0
20 FOR i=1 TO 5: GO SUB 100: NEXT i

30 PRINT "Total ";total;: PRINT 1/(total-15): STOP
# include: sub.bas
"#;
const SUB: &str =
    "100 READ n: LET total=total+n\n110 LET b(2,1)=RND: RETURN\n120 DATA 1,2,3\n130 DATA 4,5";

pub struct Debugging {
    client: Client,
    pub folder: Folder,
    seq: u64,
}

impl Debugging {
    pub fn connect(folder: Folder) -> Self {
        let client = Client::start(folder.command(TYPEIN).arg("dap"));
        Self::over(client, folder)
    }

    pub fn over(client: Client, folder: Folder) -> Self {
        let mut it = Self { client, folder, seq: 0 };
        it.ask("initialize", json!({ "adapterID": "typein" }));
        it
    }

    /// Stopped at the first statement of a.bas.
    pub fn of(text: &str, launch: Value) -> Self {
        let mut it = Self::connect(Folder::with(&[("a.bas", text), ("sub.bas", SUB)]));
        it.launch("a.bas", launch);
        it
    }

    pub fn launch(&mut self, name: &str, mut launch: Value) {
        launch["program"] = json!(self.folder.path(name));
        (launch["headless"], launch["stopOnEntry"]) = (true.into(), true.into());
        self.ask("launch", launch);
        assert!(self.go("configurationDone").starts_with("entry"));
    }

    fn request(&mut self, command: &str, arguments: Value) -> Result<Value, String> {
        self.seq += 1;
        let seq = self.seq;
        self.client.send(
            json!({ "seq": seq, "type": "request", "command": command, "arguments": arguments }),
        );
        let mut response = self.client.take(|it| it["request_seq"] == seq);
        let message = response["message"].as_str().map(String::from);
        assert!(
            !message.as_ref().is_some_and(|it| it.contains("has a fault")),
            "{command} {arguments}"
        );
        message.map_or(Ok(response["body"].take()), Err)
    }

    #[track_caller]
    pub fn ask(&mut self, command: &str, arguments: Value) -> Value {
        self.request(command, arguments).unwrap()
    }

    #[track_caller]
    pub fn event(&mut self, name: &str) -> Value {
        self.client.take(|it| it["event"] == name)["body"].take()
    }

    /// Why it next stops, and the name of its top frame.
    #[track_caller]
    pub fn go(&mut self, command: &str) -> String {
        let (command, granularity) = command.split_once(' ').unwrap_or((command, "statement"));
        self.ask(command, json!({ "threadId": 1, "granularity": granularity }));
        let reason = self.event("stopped")["reason"].take();
        format!("{} {}", string(&reason), string(&self.frames()[0]["name"]))
    }

    pub fn frames(&mut self) -> Value {
        self.ask("stackTrace", json!({ "threadId": 1 }))["stackFrames"].take()
    }

    pub fn break_at(&mut self, name: &str, breakpoints: Value) -> Value {
        let source = json!({ "path": self.folder.path(name) });
        self.ask("setBreakpoints", json!({ "source": source, "breakpoints": breakpoints }))["breakpoints"].take()
    }

    pub fn shown(&mut self, expression: &str) -> String {
        let answer =
            self.request("evaluate", json!({ "expression": expression, "context": "repl" }));
        answer.map_or_else(|cause| cause, |body| string(&body["result"]).into())
    }

    /// The reference of a scope, or of an array within it.
    fn container(&mut self, path: &[&str]) -> Value {
        let mut items = self.ask("scopes", json!({ "frameId": 2 }))["scopes"].take();
        let mut reference = Value::Null;
        for name in path {
            let item = items.as_array().unwrap().iter().find(|it| it["name"] == *name).unwrap();
            reference = item["variablesReference"].clone();
            items = self.ask("variables", json!({ "variablesReference": reference }))["variables"]
                .take();
        }
        reference
    }

    fn list(&mut self, path: &[&str]) -> String {
        let reference = self.container(path);
        let items =
            self.ask("variables", json!({ "variablesReference": reference }))["variables"].take();
        let shown = |it: &Value| format!("{}={}", string(&it["name"]), string(&it["value"]));
        items.as_array().unwrap().iter().map(shown).collect::<Vec<_>>().join("; ")
    }

    fn set(&mut self, path: &[&str], name: &str, value: &str) -> Result<Value, String> {
        let reference = self.container(path);
        self.request(
            "setVariable",
            json!({ "variablesReference": reference, "name": name, "value": value }),
        )
    }

    /// What has come since this was last called.
    pub fn output(&mut self) -> String {
        let events = self.client.unread.extract_if(.., |it| it["event"] == "output");
        events.map(|it| string(&it["body"]["output"]).to_owned()).collect()
    }
}

pub fn string(value: &Value) -> &str {
    value.as_str().unwrap()
}

#[test]
fn it_steps_in_over_and_out_and_back_across_files() {
    for machine in [json!(48), json!("128")] {
        let mut it = Debugging::of(MAIN, json!({ "machine": machine }));
        assert_eq!(it.go("next line"), "step main, line 20:1");
        assert_eq!(it.go("next"), "step main, line 20:2");
        assert_eq!(it.go("next"), "step main, line 20:3");
        assert_eq!(it.go("stepBack"), "step GO SUB 100, line 110:2");
        let frames = it.frames();
        let place = |it: &Value| {
            format!("{} {}:{}-{}", it["source"]["name"], it["line"], it["column"], it["endColumn"])
        };
        assert_eq!(
            [place(&frames[0]), place(&frames[1])],
            ["\"sub.bas\" 2:21-27", "\"a.bas\" 3:18-28"]
        );
        assert_eq!(it.go("stepOut"), "step main, line 20:3");
        assert_eq!(it.go("stepIn"), "step main, line 20:2");
        assert_eq!(it.go("stepIn"), "step GO SUB 100, line 100:1");
        assert_eq!(it.go("reverseContinue"), "entry main, line 10:1");
        assert_eq!(it.list(&["Variables"]), "");
    }
}

#[test]
fn breakpoints_have_places_conditions_counts_and_messages() {
    let mut it = Debugging::of(MAIN, json!({}));
    let placed = it.break_at(
        "a.bas",
        json!([{ "line": 2, "column": 30 }, { "line": 4 }, { "line": 7 }, { "line": 3, "condition": "i=" }]),
    );
    assert_eq!((&placed[0]["column"], &placed[1]["line"]), (&json!(29), &json!(5)));
    assert_eq!(placed[2]["line"], 7);
    assert!(placed[2]["verified"] == false && string(&placed[3]["message"]).contains("refuses"));
    assert_eq!(it.go("continue"), "breakpoint main, line 10:3");

    let message = json!({ "line": 1, "logMessage": "{a$} {i*2}{q}" });
    it.break_at(
        "sub.bas",
        json!([message, { "line": 2, "condition": "total>1", "hitCondition": "%2" }]),
    );
    for (command, total) in
        [("continue", "6"), ("continue", "15"), ("reverseContinue", "6"), ("continue", "15")]
    {
        assert_eq!(
            (it.go(command), it.shown("total")),
            ("breakpoint GO SUB 100, line 110:1".into(), total.into())
        );
    }
    assert!(it.output().starts_with("£Ⓐ 2<2 Variable not found>\n£Ⓐ 4<"));
    it.ask(
        "setFunctionBreakpoints",
        json!({ "breakpoints": [{ "name": "20:3", "condition": "1/(i-5)" }] }),
    );
    assert_eq!(it.go("continue"), "function breakpoint main, line 20:3");
    assert!(it.output().contains("cannot be worked out: 6 Number too big"));
}

#[test]
fn an_error_is_traced_backward_and_mended() {
    let mut it = Debugging::of(MAIN, json!({}));
    assert_eq!(it.go("continue"), "exception main, line 30:2");
    assert!(it.output().starts_with("Total 15\nerror: 6 Number too big, 30:2"));
    let exception = it.ask("exceptionInfo", json!({}));
    assert!(string(&exception["description"]).contains("total = 15"));
    let random = it.shown("b(2,1)");

    let scope = it.container(&["Variables"]);
    let id = it.ask("dataBreakpointInfo", json!({ "variablesReference": scope, "name": "total" }))
        ["dataId"]
        .take();
    it.ask("setDataBreakpoints", json!({ "breakpoints": [{ "dataId": id }] }));
    assert_eq!(it.go("reverseContinue"), "data breakpoint GO SUB 100, line 100:2");
    assert_eq!(it.output(), "total = 15, from 10\n");
    it.set(&["Variables"], "n", "n+2").unwrap();
    assert_eq!(it.go("continue"), "data breakpoint GO SUB 100, line 110:1");
    assert_eq!(it.shown("RND"), random);
    it.ask("continue", json!({}));
    assert_eq!(it.event("exited")["exitCode"], 0);
    assert!(it.output().starts_with("total = 17, from 10\nTotal 170.5\n"));
    it.event("terminated");

    it.folder.write("a.bas", "10 LET total=1: PRINT total: STOP");
    assert_eq!(it.go("restart"), "entry main, line 10:1");
    assert_eq!(it.go("continue"), "data breakpoint main, line 10:2");
}

#[test]
fn basics_state_is_shown_and_changed() {
    let mut it = Debugging::of(MAIN, json!({}));
    assert_eq!(it.list(&["DATA"]), "next=1; line=120; item=1");
    it.break_at("sub.bas", json!([{ "line": 2, "hitCondition": "3" }]));
    it.go("continue");
    assert_eq!(it.list(&["Variables"]), "a$=\"£Ⓐ\"; b()=2 by 3 array; i=3; n=3; total=6");
    assert_eq!(it.list(&["FOR loops"]), "i=3 TO 5 STEP 1, from line 20:1");
    assert_eq!(it.list(&["DATA"]), "next=4; line=130; item=1");
    it.set(&["Variables", "b()", "b(1)"], "b(1,3)", "PI").unwrap();
    assert_eq!(it.list(&["Variables", "b()", "b(1)"]), "b(1,1)=0; b(1,2)=0; b(1,3)=3.1415927");
    assert_eq!(it.set(&["Variables"], "a$", "1"), Err("a$ takes a string".into()));
    for (typed, shown) in [
        ("LET a$=a$+CHR$ 13+CHR$ 128", "\"£Ⓐ\\{13} \""),
        ("len a$;", "the ROM refuses this expression"),
        ("code a$(4)", "128"),
        ("let b(1,i-1)=7", "7"),
        ("PRINT b(1,2)*total", "42"),
        ("b", "2 by 3 array"),
        ("b(3,1)", "3 Subscript wrong"),
        ("1: NEW", "this is more than an expression"),
    ] {
        assert_eq!(it.shown(typed), shown);
    }
    assert_eq!(it.go("stepBack"), "step GO SUB 100, line 100:2");
    assert_eq!(it.shown("b(1,2)"), "0");
    it.go("stepIn");
    assert_eq!(it.shown("b(1,2)"), "7");
}

#[test]
fn machine_code_is_stepped_read_and_changed() {
    // LD BC,7; CALL 32008; RET; NOP; INC BC; RET
    let text = "10 FOR i=0 TO 9: READ b: POKE 32000+i,b: NEXT i\n20 PRINT USR 32000\n30 DATA 1,7,0,205,8,125,201,0,3,201";
    let mut it = Debugging::of(text, json!({}));
    let breakpoint = json!({ "instructionReference": "0x7D00", "offset": 8 });
    it.ask("setInstructionBreakpoints", json!({ "breakpoints": [breakpoint] }));
    assert_eq!(it.go("continue"), "instruction breakpoint 32008: INC BC");
    it.ask("setInstructionBreakpoints", json!({ "breakpoints": [] }));
    assert_eq!(it.frames()[1]["name"], "main, line 20:1");
    assert!(it.list(&["Registers"]).contains("BC=7 ($0007)"));
    for (command, stop) in [
        ("stepBack", "32003: CALL $7D08"),
        ("stepBack", "32000: LD BC,$0007"),
        ("stepBack", "main, line 20:1"),
        ("stepIn", "32000: LD BC,$0007"),
        ("next instruction", "32003: CALL $7D08"),
        ("next", "32006: RET"),
        ("stepBack instruction", "32009: RET"),
    ] {
        assert_eq!(it.go(command), format!("step {stop}"));
    }
    // Read from further back, this byte would swallow the first instruction's opcode.
    it.ask("writeMemory", json!({ "memoryReference": "0x7CFF", "data": "Pg==" }));
    let window =
        json!({ "memoryReference": "0x7D03", "instructionOffset": -1, "instructionCount": 3 });
    let code = it.ask("disassemble", window)["instructions"].take();
    assert_eq!(
        [0, 1, 2].map(|at| string(&code[at]["instruction"])),
        ["LD BC,$0007", "CALL $7D08", "RET"]
    );
    assert_eq!(
        it.ask("readMemory", json!({ "memoryReference": "0x7D00", "count": 3 }))["data"],
        "AQcA"
    );
    assert!(it.request("writeMemory", json!({ "memoryReference": "0", "data": "AA==" })).is_err());
    it.ask("writeMemory", json!({ "memoryReference": "0x7D06", "data": "AA==" }));
    it.set(&["Registers"], "BC", "$100").unwrap();
    assert_eq!(it.go("stepOut"), "step 32006: NOP");
    it.go("reverseContinue");
    it.ask("continue", json!({}));
    it.event("terminated");
    assert!(it.output().starts_with("257\n"));
}

#[test]
fn a_program_that_waits_or_loops_can_be_paused_and_given_keys() {
    let text = "10 INPUT \"How many? \";n: INPUT m: SAVE \"x\"CODE 0,1\n20 POKE 32000,24: POKE 32001,254: IF USR 32000 THEN STOP";
    let mut it = Debugging::of(text, json!({ "keys": "4{ENTER}" }));
    it.ask("continue", json!({}));
    it.client
        .take(|it| it["body"]["output"].as_str().is_some_and(|it| it.contains("waits for keys")));
    assert_eq!(it.go("pause"), "pause main, line 10:2");
    it.shown(".keys 2{ENTER}");
    assert_eq!(it.go("next line"), "step main, line 20:1");
    assert_eq!((it.shown("n*m"), it.output().contains("How many?")), ("8".into(), true));
    it.folder.typein("info a-saved.tap").gives(0, &["2 blocks"]);
    for _ in 0..2 {
        it.go("next");
    }
    it.ask("next", json!({}));
    assert_eq!(it.go("pause"), "pause 32000: JR $7D00");
}

#[test]
fn a_tape_is_debugged_through_a_listing_of_it() {
    let folder = Folder::with(&[("a.bas", MAIN), ("sub.bas", SUB)]);
    folder.typein("convert a.bas a.tap").gives(0, &[]);
    let mut it = Debugging::connect(folder);
    it.launch("a.tap", json!({}));
    let source = it.frames()[0]["source"].take();
    let listing = it.ask("source", json!({ "sourceReference": source["sourceReference"] }));
    assert!(string(&listing["content"]).lines().nth(3).unwrap().starts_with("100 READ n"));
    it.ask("setBreakpoints", json!({ "source": source, "breakpoints": [{ "line": 4 }] }));
    assert_eq!(it.go("continue"), "breakpoint GO SUB 100, line 100:1");
    assert_eq!(it.go("reverseContinue"), "entry main, line 10:1");

    assert_eq!(it.go("restart"), "entry main, line 10:1");
    assert_eq!(it.event("continued")["threadId"], 1);
    assert_eq!(it.frames()[0]["source"], source);
    assert_eq!(it.go("continue"), "breakpoint GO SUB 100, line 100:1");

    // Another program has a line 100 too.
    let other = json!({ "program": "a.bas", "headless": true });
    it.ask("restart", json!({ "arguments": other }));
    assert_eq!(it.event("breakpoint")["breakpoint"]["verified"], false);
    assert_eq!(it.event("stopped")["reason"], "exception");
}

#[test]
fn a_breakpoint_in_a_changed_file_waits_for_a_restart() {
    for is_said in [true, false] {
        let mut it = Debugging::of(MAIN, json!({}));
        let edited = format!("# Every row has moved down.\n{SUB}");
        if !is_said {
            it.folder.write("sub.bas", &edited);
        }
        let source = json!({ "path": it.folder.path("sub.bas") });
        let request =
            json!({ "source": source, "breakpoints": [{ "line": 2 }], "sourceModified": is_said });
        let placed = it.ask("setBreakpoints", request)["breakpoints"][0].take();
        assert_eq!((&placed["verified"], &placed["line"]), (&json!(false), &json!(2)));
        assert_eq!(it.break_at("sub.bas", json!([{ "line": 2 }]))[0]["verified"], false);
        assert_eq!(it.break_at("a.bas", json!([{ "line": 5 }]))[0]["verified"], true);
        assert_eq!(it.go("continue"), "breakpoint main, line 30:1");

        it.folder.write("sub.bas", edited);
        it.go("restart");
        assert_eq!(it.event("breakpoint")["breakpoint"]["verified"], true);
        assert_eq!(it.go("continue"), "breakpoint GO SUB 100, line 100:1");
    }
}

#[test]
#[cfg(unix)]
fn a_client_may_name_files_by_their_uris() {
    let folder = Folder::with(&[("a £.bas", MAIN), ("sub.bas", SUB)]);
    let uri = format!("file://{}", folder.path("a%20%C2%A3.bas").display());
    let mut it = Debugging::connect(folder);
    it.ask("initialize", json!({ "pathFormat": "uri" }));
    let request = json!({ "source": { "path": uri }, "breakpoints": [{ "line": 5 }] });
    assert_eq!(it.ask("setBreakpoints", request)["breakpoints"][0]["verified"], true);
    it.ask("launch", json!({ "program": uri, "headless": true }));
    assert_eq!(it.go("configurationDone"), "breakpoint main, line 30:1");
    assert_eq!(it.frames()[0]["source"]["path"], uri);
}

#[test]
fn launch_takes_the_set_up_options() {
    let options = json!({ "usr0": true, "mouse": true, "joystick": "kempston", "poke": ["40000,7"], "force": true });
    let mut it = Debugging::of("10 STOP\n20 PRNT", options);
    assert_eq!(["PEEK 40000", "IN 31", "IN 64479"].map(|text| it.shown(text)), ["7", "0", "0"]);
}

#[test]
fn a_poke_that_does_not_hold_is_reported() {
    let mut it = Debugging::of("10 POKE 40000,1: PAUSE 9", json!({ "poke": "40000,7" }));
    it.ask("continue", json!({}));
    it.event("terminated");
    assert!(it.output().contains("did not hold"));
}

#[test]
fn a_snapshot_of_machine_code_goes_back_to_its_start() {
    // INC HL; JR -3
    let text = "10 LET a=7: POKE 32000,35: POKE 32001,24: POKE 32002,253: PRINT USR 32000";
    let folder = Folder::with(&[("a.bas", text)]);
    folder.typein("--headless a.bas --frames 9 --save a.szx").gives(0, &[]);
    let mut it = Debugging::connect(folder);
    it.launch("a.szx", json!({}));
    assert_eq!([it.shown("a"), it.shown("a+1")], ["7", "this needs BASIC to have run a statement"]);
    it.go("reverseContinue");
    let first = it.list(&["Registers"]);
    it.ask("continue", json!({}));
    it.go("pause");
    assert_ne!(it.list(&["Registers"]), first);
    it.go("reverseContinue");
    assert_eq!(it.list(&["Registers"]), first);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs a display that can be taken away")]
fn what_is_wrong_is_said_and_the_session_goes_on() {
    let mut it = Debugging::connect(Folder::with(&[
        ("a.bas", "10 CLS\n20 PRINT 1/0"),
        ("bad.bas", "\n10 lNK 2"),
    ]));
    assert_eq!(it.break_at("a.bas", json!([{ "line": 2 }]))[0]["verified"], true);
    for (launch, cause) in [
        (json!({}), "missing field `program`"),
        (json!({ "program": "none.bas" }), "none.bas: cannot be read"),
        (json!({ "program": "." }), "not an ordinary file"),
        (json!({ "program": "bad.bas" }), "did you mean INK? (line 2 of the file)"),
        (json!({ "program": "a.bas", "machine": 49 }), "\"machine\""),
        (json!({ "program": "a.bas", "keys": "{" }), "\"keys\""),
    ] {
        let refusal = it.request("launch", launch).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
    it.launch("a.bas", json!({}));
    ["{", "[]", "{\"type\":\"request\"}"].into_iter().for_each(|message| it.client.send(message));
    let commands = "setBreakpoints setDataBreakpoints setInstructionBreakpoints setExceptionBreakpoints \
        breakpointLocations stackTrace source scopes variables setVariable dataBreakpointInfo evaluate \
        setExpression disassemble readMemory writeMemory exceptionInfo unknown";
    let names = "variablesReference sourceReference startFrame levels line offset count start \
        instructionOffset instructionCount expression name value data";
    for odd in [json!(null), json!(0), json!(i64::MIN), json!(i64::MAX), json!("é(")] {
        let mut arguments: Value =
            names.split_whitespace().map(|name| (name, odd.clone())).collect();
        arguments["memoryReference"] = "0xFFFF".into();
        commands.split_whitespace().for_each(|command| _ = it.request(command, arguments.clone()));
    }
    assert_eq!(it.go("continue"), "breakpoint main, line 20:1");

    // With no display it runs headless, and without debugging it passes breakpoints and errors.
    it.ask("restart", json!({ "arguments": { "program": "a.bas", "noDebug": true } }));
    assert_eq!(it.event("exited")["exitCode"], 1);
    assert!(it.output().contains("It runs headless"));
    it.ask("disconnect", json!({}));
    assert_eq!(it.client.close(), Some(0));
}
