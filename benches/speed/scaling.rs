//! Whole processes: their time and peak memory, and how those grow with the work.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::{TURNS, median, seconds};

const TYPEIN: &str = env!("CARGO_BIN_EXE_typein");

pub fn report() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("double.bas"), "10 INPUT n: FOR i=1 TO 9: PRINT n*2: NEXT i").unwrap();
    for count in [100, 1000] {
        let tests = (0..count).map(|n| {
            format!("test \"{n}\"\nkeys \"{n:04}{{ENTER}}\"\nexpect text \"{}\" at 8,0\n", 2 * n)
        });
        fs::write(
            folder.join(format!("{count}.zxt")),
            "load \"double.bas\"\n".to_owned() + &tests.collect::<String>(),
        )
        .unwrap();
    }
    for kilobytes in [4, 40] {
        let line = |n| {
            format!(
                "{n:4} LET total={n:4}: IF total>9 THEN PRINT TAB total;\"a line of text that is here to be checked\";\n"
            )
        };
        fs::write(
            folder.join(format!("{kilobytes}.bas")),
            (1..=10 * kilobytes).map(line).collect::<String>(),
        )
        .unwrap();
    }

    println!("\n{:<42}{:>10}{:>10}", "whole process", "ms", "peak MB");
    let moves: String = ["1", "3", "2"]
        .iter()
        .flat_map(|plane| "qweasdzxc".chars().map(move |cell| format!("{plane}{cell}")))
        .collect();
    measure(
        folder,
        &[(
            "3-D game, 27 moves, screenshot",
            &["--headless", "--keys", &moves, "--screenshot", "full.png"],
        )],
    );
    measure(
        folder,
        &[
            ("100 script tests", &["test", "100.zxt"]),
            ("1,000 script tests", &["test", "1000.zxt"]),
        ],
    );
    measure(
        folder,
        &[("checking 4 KB", &["check", "4.bas"]), ("checking 40 KB", &["check", "40.bas"])],
    );
}

fn measure(folder: &Path, runs: &[(&str, &[&str])]) {
    let run = |arguments: &[&str]| {
        let status = Command::new(TYPEIN)
            .args(arguments)
            .current_dir(folder)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status();
        assert!(status.unwrap().success(), "{arguments:?}");
    };
    let turns: Vec<Vec<f64>> = (0..TURNS)
        .map(|_| runs.iter().map(|(_, arguments)| seconds(|| run(arguments))).collect())
        .collect();
    for (index, (name, arguments)) in runs.iter().enumerate() {
        let peak = peak_megabytes(folder, arguments).map_or("-".into(), |it| format!("{it:.1}"));
        let growth = (index > 0).then(|| {
            format!(
                "   {:.1} times the time",
                median(turns.iter().map(|turn| turn[index] / turn[0]))
            )
        });
        println!(
            "{name:<42}{:>10.1}{peak:>10}{}",
            1000.0 * median(turns.iter().map(|turn| turn[index])),
            growth.unwrap_or_default()
        );
    }
}

/// By GNU time, where it is installed.
fn peak_megabytes(folder: &Path, arguments: &[&str]) -> Option<f64> {
    let output = Command::new("/usr/bin/time")
        .args(["-f", "%M", TYPEIN])
        .args(arguments)
        .current_dir(folder)
        .output()
        .ok()?;
    Some(String::from_utf8_lossy(&output.stderr).lines().last()?.parse::<f64>().ok()? / 1024.0)
}
