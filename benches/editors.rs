//! How soon the language server answers an edit, and how much of the past the debugger keeps in how
//! much memory. Each is a process of its own, as it is under an editor.

#[path = "../tests/command/client.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod client;

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use client::Client;
use serde_json::{Value, json};

const TYPEIN: &str = env!("CARGO_BIN_EXE_typein");
const LISTING_BYTES: usize = 40 << 10;
const TYPED: &str =
    "IF score>best THEN LET best=score: PRINT AT 0,20; INK 6;\"BEST \";best: BEEP .1,12";

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.bas");
    println!(
        "{:<28}{:>10}{:>10}{:>12}{:>12}{:>16}",
        "an edit to 40 KB, in ms", "median", "worst", "CPU median", "CPU worst", "median / check"
    );
    for (name, heading, has_labels) in [
        ("line numbers", "", false),
        ("labels", "", true),
        ("line numbers, on the 128K", "# machine: 128\n", false),
        ("PLAY, and no machine named", "9 PLAY \"c\"\n", false),
    ] {
        edits(name, &path, listing(heading, has_labels), if has_labels { "" } else { "5 " });
    }
    println!(
        "\n{:<28}{:>10}{:>10}{:>16}",
        "ten minutes, debugged", "s kept", "peak MB", "a step back, ms"
    );
    ["48", "128"].into_iter().for_each(|machine| history(&path, machine));
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    1000.0 * start.elapsed().as_secs_f64()
}

/// The processor time that a server has had, in milliseconds, where Linux tells it. It is steadier
/// than the clock on a machine that is busy.
fn cpu_time(client: &Client) -> f64 {
    let statistics = fs::read_to_string(format!("/proc/{}/schedstat", client.child.id()));
    let nanoseconds = statistics.ok().and_then(|it| it.split(' ').next()?.parse().ok());
    nanoseconds.unwrap_or(f64::NAN) / 1e6
}

fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values
}

/// Subroutines that are all different, each of which calls the next.
fn listing(heading: &str, has_labels: bool) -> String {
    let target = |n: usize| if has_labels { format!("@room{n}") } else { (40 * n).to_string() };
    let (mut text, mut n) = (heading.to_owned(), 1);
    while text.len() < LISTING_BYTES {
        let next = target(n + 1);
        let lines = [
            format!("LET score={n}: LET best=score: LET door{n}=INT (RND*best): REM room {n}"),
            format!(
                "FOR i=PI TO door{n}: LET x=x+SGN (y-i): PLOT x,y: DRAW OVER best;i,-i: NEXT i"
            ),
            format!("IF INKEY$=\"n\" AND door{n}>score THEN LET x=i: LET y=i: GO SUB {next}"),
            format!("PRINT TAB x;\"Nothing else happens in room {n}\": RETURN"),
        ];
        for (index, line) in lines.iter().enumerate() {
            text += &match (has_labels, index) {
                (true, 0) => format!("{}: {line}\n", target(n)),
                (true, _) => format!("{line}\n"),
                (false, _) => format!("{} {line}\n", 40 * n + 10 * index),
            };
        }
        n += 1;
    }
    text + &target(n) + if has_labels { ": RETURN\n" } else { " RETURN\n" }
}

/// A new first line is typed, one key at a time. That moves every label's line. Each time is from
/// the edit until both the findings and the colours have come.
fn edits(name: &str, path: &Path, text: String, number: &str) {
    fs::write(path, &text).unwrap();
    let check = || {
        let mut command = Command::new(TYPEIN);
        let output = command.args(["check", "--pedantic"]).arg(path).output();
        assert!(output.unwrap().status.success());
    };
    let checking = sorted((0..9).map(|_| milliseconds(check)))[4];

    let mut client = Client::start(Command::new(TYPEIN).arg("lsp"));
    let uri = lsp_types::Uri::from_file_path(path).unwrap();
    let mut document = json!({ "uri": uri, "languageId": "", "version": 0, "text": text });
    client.send(json!({ "id": 0, "method": "initialize" }));
    client
        .send(json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } }));
    client.take(|it| it["params"]["version"] == 0);
    document["text"].take();

    let (typed, mut had_errors) = (format!("{number}{TYPED}"), Vec::new());
    let mut totals = Vec::new();
    let times = sorted((1..=typed.len()).map(|length| {
        totals.push(cpu_time(&client));
        document["version"] = length.into();
        let changes = json!([{ "text": format!("{}\n{text}", &typed[..length]) }]);
        let params = json!({ "textDocument": document, "contentChanges": changes });
        milliseconds(|| {
            client.send(json!({ "method": "textDocument/didChange", "params": params }));
            let params = json!({ "textDocument": document });
            let method = "textDocument/semanticTokens/full";
            client.send(json!({ "id": length, "method": method, "params": params }));
            let published = client.take(|it| it["params"]["version"] == length);
            let findings = published["params"]["diagnostics"].as_array().unwrap();
            had_errors.push(findings.iter().any(|it| it["severity"] == 1));
            assert!(client.take(|it| it["id"] == length)["result"]["data"][9999].is_number());
        })
    }));
    assert!(had_errors.contains(&true) && had_errors.last() == Some(&false));
    totals.push(cpu_time(&client));
    let cpu = sorted(totals.windows(2).map(|pair| pair[1] - pair[0]));
    let [(median, worst), (cpu_median, cpu_worst)] =
        [times, cpu].map(|all| (all[all.len() / 2], all[all.len() - 1]));
    let ratio = median / checking;
    println!(
        "{name:<28}{median:>10.1}{worst:>10.1}{cpu_median:>12.1}{cpu_worst:>12.1}{ratio:>16.2}"
    );
}

fn history(path: &Path, machine: &str) {
    const BUSY: &str = "10 DEF FN t()=INT ((PEEK 23672+256*PEEK 23673)/50): LET n=0
        20 LET n=n+1: PLOT RND*255,RND*175: PRINT AT 0,0;n: IF FN t()<600 THEN GO TO 20
        30 PRINT 1/0";
    fs::write(path, BUSY).unwrap();
    let mut client = Client::start(Command::new(TYPEIN).arg("dap"));
    let process = format!("/proc/{}/status", client.child.id());
    let mut ask = |command: &str, arguments: Value, stops: bool| {
        client.send(json!({ "type": "request", "command": command, "arguments": arguments }));
        let response = client.take(|it| it["command"] == command);
        assert_eq!(response["success"], true, "{response}");
        if stops {
            client.take(|it| it["event"] == "stopped");
            client.unread.clear();
        }
        response["body"]["result"].as_str().and_then(|it| it.parse::<f64>().ok())
    };
    let time = || json!({ "expression": "FN t()" });
    ask("launch", json!({ "program": path, "machine": machine, "headless": true }), false);
    ask("configurationDone", json!({}), true);
    let end = ask("evaluate", time(), false).unwrap();
    let step = sorted((0..99).map(|_| milliseconds(|| _ = ask("stepBack", json!({}), true))))[49];
    ask("reverseContinue", json!({}), true);
    let kept = end - ask("evaluate", time(), false).unwrap();
    let peak = fs::read_to_string(process).ok().and_then(|status| {
        let kilobytes = status.split_once("VmHWM:")?.1.split_whitespace().next()?;
        Some(format!("{:.1}", kilobytes.parse::<f64>().ok()? / 1024.0))
    });
    println!(
        "{:<28}{kept:>10}{:>10}{step:>16.1}",
        format!("{machine}K"),
        peak.unwrap_or("-".into())
    );
}
