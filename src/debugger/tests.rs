//! The debugger with no protocol round it. `tests/command/dap.rs` has what a client sees.

use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng, TestRunner};

use super::*;
use crate::basic::{Constant, Place, Value};
use crate::driver::{Probes, Stroke, parse_keys};
use crate::machine::Model;
use crate::test_support::start_on;

/// The machine code at 32000 waits for an interrupt, calls a routine that reads R, and copies memory.
/// That at 32100 never returns.
const GAME: &str = r#"
10 CLEAR 31999: FOR i=0 TO 21: READ b: POKE 32000+i,b: NEXT i: POKE 32100,24: POKE 32101,254
20 DATA 118,205,18,125,33,0,0,17,0,88,1,9,0,237,176,79,201,0,237,95,201,0
30 INPUT "Name";n$: DIM a(3): DIM z$(2): LET t=0
40 LET r=INT (RND*3)+1: GO SUB 100
50 IF INKEY$<>"" THEN LET n$=n$+"!": BEEP .01,r
60 PRINT AT r,0;t;n$: PAUSE 1: GO TO 40
100 LET a(r)=a(r)+USR 32000: LET t=t+FN d(r): RETURN
110 DEF FN d(x)=2*x
"#;

fn started(text: &str, model: Model) -> Driver {
    let mut driver = start_on(model, text);
    driver.apply(&Input::Keys(parse_keys("ab{ENTER}xy").unwrap())).unwrap();
    driver
}

fn at(line: u16, statement: u8) -> Trigger {
    Trigger::Statement(Place { line: Some(line), statement })
}

impl Debugger {
    /// None if it has run this many frames with no stop. It is then paused.
    fn finish(&mut self, mut frames: u32) -> Option<Reason> {
        loop {
            match self.work() {
                Progress::Stopped => break,
                Progress::FrameEnded if frames == 1 => {
                    frames = 0;
                    self.pause();
                }
                Progress::FrameEnded => frames = frames.saturating_sub(1),
                Progress::Searching => {}
            }
        }
        match self.output.pop() {
            Some(Output::Stopped(reason)) if frames > 0 => Some(reason),
            _ => None,
        }
    }

    fn forward(&mut self, how: Forward) -> Option<Reason> {
        self.go(how);
        self.finish(1000)
    }

    fn back(&mut self, how: Backward) -> Reason {
        self.go_back(how);
        self.finish(1).unwrap()
    }

    fn stop_only_at(&mut self, trigger: Trigger, condition: Option<&str>) {
        let condition = condition.map(|text| self.run().read(text).unwrap());
        let breakpoint = Breakpoint { id: 1, trigger, condition, hit_rule: None, message: None };
        self.set_breakpoints(vec![breakpoint]);
    }

    fn shown(&self, text: &str) -> String {
        let value = self.run().evaluate(&self.run().read(text).unwrap());
        value.map_or_else(|cause| cause.to_string(), |value| value.value().to_string())
    }

    fn place(&self) -> String {
        self.run().place().unwrap().to_string()
    }

    /// To the start of a frame that it has not been in before.
    fn run_to_new_frame(&mut self) {
        self.go(Forward::Continue);
        while self.work() != Progress::FrameEnded || self.is_in_past() {
            self.go(Forward::Continue);
        }
    }
}

#[derive(Clone, Debug)]
enum Act {
    Go(Forward, u32),
    Back(Backward),
    Break(usize),
    Ask(&'static str),
    Press(u8),
}

fn acts() -> impl Strategy<Value = Vec<Act>> {
    use proptest::sample::select;
    const STRIDES: &[Stride] = &[Stride::Statement, Stride::Line, Stride::Instruction];
    let steps =
        STRIDES.iter().flat_map(|&it| [Forward::In(it), Forward::Over(it), Forward::Out(it)]);
    let act = prop_oneof![
        4 => select(steps.collect::<Vec<_>>()).prop_map(|how| Act::Go(how, 5)),
        3 => (1..60_u32).prop_map(|frames| Act::Go(Forward::Continue, frames)),
        3 => select(STRIDES).prop_map(|stride| Act::Back(Backward::Step(stride))),
        1 => Just(Act::Back(Backward::Continue)),
        2 => (0..5_usize).prop_map(Act::Break),
        1 => select(&["RND", "USR 32000", "1/0", "n$+INKEY$", "FN d(9)"][..]).prop_map(Act::Ask),
        1 => (b'a'..=b'z').prop_map(Act::Press),
    ];
    proptest::collection::vec(act, 30)
}

fn assert_debugging_changes_nothing(model: Model, acts: Vec<Act>) {
    let mut plain = started(GAME, model);
    let mut debugger = Debugger::new(plain.clone(), Vec::new());
    let mut presses = Vec::new();
    let mut visited = std::collections::BTreeMap::new();
    for act in [Act::Go(Forward::Continue, 45)].into_iter().chain(acts) {
        match act {
            Act::Go(how, frames) => _ = (debugger.go(how), debugger.finish(frames)),
            Act::Back(how) => _ = debugger.back(how),
            Act::Break(0) => debugger.set_breakpoints(Vec::new()),
            Act::Break(1) => debugger.stop_only_at(at(100, 2), Some("RND<.5")),
            Act::Break(2) => debugger.stop_only_at(Trigger::Addresses(vec![32018.into()]), None),
            Act::Break(3) => debugger.stop_only_at(Trigger::Change("a(".into()), None),
            Act::Break(_) => {
                debugger.stop_only_at(Trigger::Addresses(vec![0x38.into()]), Some("t>3"))
            }
            Act::Ask(text) => _ = debugger.shown(text),
            Act::Press(key) => {
                debugger.run_to_new_frame();
                let stroke = Stroke::Character(key);
                for input in [Input::Press(stroke), Input::Release(stroke)] {
                    presses.push((debugger.driver().frames(), input.clone()));
                    debugger.apply(input).unwrap();
                }
                debugger.run_to_new_frame();
            }
        }
        let run = debugger.run();
        let machine = run.driver.machine();
        let first = visited.entry(run.moment()).or_insert_with(|| machine.clone());
        assert!(first == machine, "{:?} differs the second time", run.moment());
    }
    debugger.run_to_new_frame();
    while plain.frames() < debugger.driver().frames() {
        let frame = plain.frames();
        presses.iter().filter(|it| it.0 == frame).for_each(|it| plain.apply(&it.1).unwrap());
        plain.run(&mut Probes::default());
    }
    assert!(plain.machine() == debugger.driver().machine());
}

fn assert_it_works_on(model: Model, cases: u32) {
    let config = ProptestConfig { cases, failure_persistence: None, ..ProptestConfig::default() };
    let seed = TestRng::from_seed(RngAlgorithm::ChaCha, &[model as u8; 32]);
    let property = |acts| {
        assert_debugging_changes_nothing(model, acts);
        Ok(())
    };
    TestRunner::new_with_rng(config, seed).run(&acts(), property).unwrap();

    let mut debugger = Debugger::new(started(GAME, model), Vec::new());
    let assert_rom_answers = |debugger: &Debugger| {
        let answers = ["FN d(i)", "\"long\"+STR$ b", "1/0", "nothing", "USR 32100", "USR 0"];
        let answers = answers.map(|text| debugger.shown(text));
        assert_eq!(
            answers[..4],
            ["44", "\"long0\"", "6 Number too big", "2 Variable not found"],
            "{model}"
        );
        assert!(answers[4].contains("timed out") && answers[5].contains("crashed"), "{answers:?}");
    };
    debugger.stop_only_at(at(30, 1), None);
    debugger.forward(Forward::Continue).unwrap();
    debugger.go(Forward::Continue);
    assert_eq!((debugger.finish(2), debugger.place()), (None, "30:1".into()));
    assert_rom_answers(&debugger);

    debugger.stop_only_at(Trigger::Addresses(vec![32018.into()]), None);
    debugger.forward(Forward::Continue).unwrap();
    assert_eq!(debugger.run().callers(), [Place { line: Some(40), statement: 2 }], "{model}");
    assert_rom_answers(&debugger);
    debugger.set_breakpoints(Vec::new());
    debugger.forward(Forward::Out(Stride::Statement));
    assert_eq!(debugger.driver().machine().cpu.pc, 32004);
    debugger.forward(Forward::Out(Stride::Statement));
    assert_eq!((debugger.run().point, debugger.place()), (Point::Statement, "100:2".into()));

    let huge = Constant::of(&Value::Number(1e38)).unwrap();
    debugger.apply(Input::Variable("r".into(), huge)).unwrap();
    debugger.stop_at_reports(true, false);
    let reason = debugger.forward(Forward::Continue);
    assert!(matches!(reason, Some(Reason::Fault(_))), "{model}: {reason:?}");
    assert_eq!((debugger.place(), debugger.run().callers().len()), ("100:2".into(), 1));
    assert_rom_answers(&debugger);
    debugger.go(Forward::Continue);
    debugger.finish(100);
    assert_eq!(debugger.run().place(), None);
    assert_rom_answers(&debugger);
}

#[test]
fn a_debugged_run_is_a_plain_run_on_the_48k() {
    assert_it_works_on(Model::Spectrum48, 6);
}

#[test]
fn a_debugged_run_is_a_plain_run_on_the_128k() {
    assert_it_works_on(Model::Spectrum128, 3);
}

#[test]
#[ignore = "takes a minute, and tries more models if their ROMs are found"]
fn a_debugged_run_is_a_plain_run_on_every_model() {
    crate::files::roms::found();
    for model in Model::ALL.into_iter().filter(|model| model.has_rom()) {
        println!("{model}");
        assert_it_works_on(model, 8);
    }
}

#[test]
fn stepping_back_retraces_every_step() {
    for (stride, steps) in [(Stride::Statement, 160), (Stride::Instruction, 12)] {
        let mut debugger =
            Debugger::new(started(&GAME.replace("USR", "1+"), Model::Spectrum48), Vec::new());
        debugger.forward(Forward::ToEntry);
        let mut visited = Vec::new();
        for _ in 0..steps {
            visited.push(debugger.driver().machine().clone());
            assert_eq!(debugger.forward(Forward::In(stride)), Some(Reason::Step));
        }
        for earlier in visited.iter().rev() {
            assert_eq!(debugger.back(Backward::Step(stride)), Reason::Step);
            assert!(earlier == debugger.driver().machine());
        }
        assert_eq!(debugger.back(Backward::Step(stride)), Reason::Entry);
        assert_eq!(debugger.place(), "10:1");
    }
}

#[test]
fn a_change_is_traced_to_its_statement_however_long_that_took() {
    let text =
        "10 LET a=1\n20 FOR i=1 TO 600: NEXT i\n30 INPUT n$\n40 BEEP 3,0: LET b=n$=\"ab\"\n50 STOP";
    let mut debugger = Debugger::new(started(text, Model::Spectrum48), Vec::new());
    debugger.stop_at_reports(true, true);
    assert_eq!(debugger.forward(Forward::Continue), Some(Reason::End));
    for (name, place) in [("b", "40:2"), ("n$", "30:1"), ("i", "20:2"), ("a", "10:1")] {
        debugger.stop_only_at(Trigger::Change(name.into()), None);
        assert!(matches!(debugger.back(Backward::Continue), Reason::Breakpoint { .. }));
        assert_eq!(debugger.place(), place);
    }
}

#[test]
fn keys_are_replayed_until_a_new_one_is_pressed_in_the_past() {
    let text = "10 INPUT a$\n20 PAUSE 50\n30 INPUT b$\n40 STOP";
    let mut debugger = Debugger::new(started(text, Model::Spectrum48), Vec::new());
    debugger.stop_at_reports(true, true);
    debugger.go(Forward::Continue);
    debugger.finish(200);
    for (keys, expected) in [("1{ENTER}", "\"xy1\""), ("", "\"xy1\""), ("2{ENTER}", "\"xy2\"")] {
        if !keys.is_empty() {
            debugger.apply(Input::Keys(parse_keys(keys).unwrap())).unwrap();
        }
        assert_eq!(debugger.forward(Forward::Continue), Some(Reason::End));
        assert_eq!(debugger.shown("b$"), expected);
        assert_eq!(debugger.back(Backward::Continue), Reason::Entry);
    }
}

#[test]
fn more_than_a_minute_is_kept_within_the_budget() {
    let mut debugger = Debugger::new(
        started("10 LET n=0\n20 LET n=n+1: PAUSE 50: GO TO 20", Model::Spectrum128),
        Vec::new(),
    );
    debugger.go(Forward::Continue);
    debugger.finish(50 * 300);
    let now = debugger.driver().frames();
    assert!(debugger.timeline.bytes() < 40_000_000);
    assert_eq!(debugger.back(Backward::Continue), Reason::Entry);
    let kept = now - debugger.driver().frames();
    assert!((debugger.driver().frames_in(150.0)..now).contains(&kept), "{kept}");
}
