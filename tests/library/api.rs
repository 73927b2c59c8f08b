//! The public API.

use typein::{
    ErrorKind, Joystick, Model, Mouse, Options, Program, RomFix, ScreenFormat, Severity,
    SnapshotFormat, Spectrum, Stick, Value,
};

#[test]
fn each_failure_has_its_kind() {
    let kind = |listing: &str| {
        let spectrum = Options::default().timeout(1.0).load_listing(listing);
        spectrum.and_then(|mut it| it.wait_text("never")).unwrap_err().kind()
    };
    assert_eq!(kind("10 PRNT"), ErrorKind::Input);
    assert_eq!(kind("10 PRINT 1/0"), ErrorKind::Program);
    assert_eq!([kind("10 STOP"), kind("10 GO TO 10")], [ErrorKind::Timeout; 2]);
}

#[test]
fn options_commands_and_reports() {
    let options = Options::default().model(Model::Spectrum128).rom_fix(RomFix::Screen).seed(7);
    let mut spectrum = options.load_listing("10 LET s=PEEK 23670: STOP").unwrap();
    spectrum.wait_idle().unwrap();
    let report = spectrum.report().unwrap();
    assert_eq!((report.code(), report.line(), report.is_error()), ('9', Some(10), false));
    spectrum.poke(40_000, 3);
    spectrum.command("print s*peek 40000").unwrap();
    spectrum.wait_text("21").unwrap();
    assert_eq!((spectrum.variable("s"), spectrum.variable("t")), (Some(Value::Number(7.0)), None));
}

/// This is the routine in which `rustzx-core` changed a byte.
#[test]
fn an_nmi_restarts_sinclairs_rom() {
    let mut spectrum = Spectrum::load_listing("10 PAUSE 0").unwrap();
    spectrum.wait_idle().unwrap();
    spectrum.nmi();
    spectrum.wait_text("© 1982 Sinclair").unwrap();
}

#[test]
fn bytes_go_in_and_come_out() {
    let program = Program::from_text("10 save \"x\" code 0,9: let a=5: pause 0: print a").unwrap();
    assert_eq!(Program::from_bytes(program.bytes()).to_text(), program.to_text());
    let mut spectrum = Spectrum::load_bytes("a.tap", &program.to_tape()).unwrap();
    spectrum.wait_idle().unwrap();
    assert_eq!(spectrum.program().unwrap().bytes(), program.bytes());
    assert_eq!([(); 2].map(|()| spectrum.take_saved_tape().len()), [21 + 13, 0]);
    assert_eq!(spectrum.screenshot(ScreenFormat::Scr), spectrum.screen_bytes());
    for format in [SnapshotFormat::Szx, SnapshotFormat::Z80, SnapshotFormat::Sna] {
        let mut copy = Spectrum::load_bytes("copy", &spectrum.snapshot(format).unwrap()).unwrap();
        copy.keys(" ").unwrap();
        copy.wait_text("5").unwrap();
    }
}

#[test]
fn errors_and_warnings_are_values() {
    let error = Spectrum::load_listing("10 PRNT 1\n20 STOP\n30 PRINT \"£\";+").unwrap_err();
    let places = error.diagnostics().iter().map(|it| (it.code(), it.position().unwrap().start));
    assert_eq!(places.collect::<Vec<_>>(), [("syntax", (1, 5)), ("syntax", (3, 15))]);
    assert!(error.diagnostics()[0].help().unwrap().contains("PRINT"));

    let spectrum = Spectrum::load_listing("10 PRINT \"a\"+SCREEN$ (0,0)").unwrap();
    let warning = &spectrum.warnings()[0];
    assert_eq!((warning.severity(), warning.code()), (Severity::Warning, "screen-bug"));
    assert!(format!("{spectrum:?}").contains("Spectrum48"));
}

#[test]
fn keys_the_joystick_and_the_mouse_can_be_held() {
    let listing =
        "10 PRINT AT 0,0;IN 64510;\" \";IN 31;\" \";IN 64479;\" \";IN 64223;\" .\": GO TO 10";
    let options = Options::default().joystick(Joystick::Kempston).mouse();
    let mut spectrum = options.load_listing(listing).unwrap();
    spectrum.hold_keys("qw").unwrap();
    spectrum.set_stick(Stick { up: true, fire: true, ..Stick::default() }).unwrap();
    spectrum.set_mouse(Mouse { x: 9, left: true, ..Mouse::default() }).unwrap();
    spectrum.wait_text("188 24 9 253 .").unwrap();
    spectrum.hold_keys("").unwrap();
    spectrum.wait_text("191 24").unwrap();
    assert!(Spectrum::load_listing(listing).unwrap().set_stick(Stick::default()).is_err());
}

#[test]
fn stepping_by_statement_and_by_instruction() {
    // LD BC,5; RET.
    let listing = "10 POKE 30000,1: POKE 30001,5: POKE 30003,201\n20 PRINT USR 30000";
    for model in [Model::Spectrum48, Model::Spectrum128] {
        let mut spectrum = Options::default().model(model).load_listing(listing).unwrap();
        spectrum.step_statement().unwrap();
        assert_eq!((spectrum.statement(), spectrum.peek(30_001)), (Some((10, 2)), 0));
        spectrum.run_to_line(20).unwrap();
        spectrum.run_to_address(30_000).unwrap();
        let before = spectrum.t_states();
        spectrum.step_instruction().unwrap();
        let mut registers = spectrum.registers();
        assert!((registers.pc, registers.bc) == (30_003, 5) && spectrum.t_states() >= before + 10);
        registers.bc = 77;
        spectrum.set_registers(registers);
        spectrum.wait_text("77").unwrap();
        assert_eq!(spectrum.run_to_line(10).unwrap_err().kind(), ErrorKind::Timeout);
    }
}

#[test]
fn sound_is_the_same_however_many_calls_play_it() {
    let spectrum = Spectrum::load_listing("# machine: 128\n10 PLAY \"9a\"").unwrap();
    let [whole, in_parts] = [(1, 50), (50, 1)].map(|(calls, frames)| {
        let (mut spectrum, mut sound) = (spectrum.clone(), Vec::new());
        (0..calls).for_each(|_| {
            spectrum.play(frames, |_, samples| sound.extend(samples.to_vec())).unwrap()
        });
        sound
    });
    assert!(whole == in_parts && whole.iter().any(|&sample| sample > 0.02));
}

#[test]
#[ignore = "needs the +3's ROMs in TYPEIN_ROMS"]
fn a_disk_goes_in_and_comes_out() {
    // An extended DSK of forty tracks, none of which is formatted.
    let mut unformatted = b"EXTENDED CPC DSK File\r\nDisk-Info\r\n".to_vec();
    unformatted.resize(256, 0);
    unformatted[0x30..0x32].copy_from_slice(&[40, 1]);
    let options = Options::default().disk("new.dsk", &unformatted);
    let mut maker =
        options.load_listing("10 FORMAT \"a:\": SAVE \"disk\" LINE 20\n20 PRINT 6*7").unwrap();
    maker.wait_idle().unwrap();
    let image = maker.disk_image("dsk").unwrap();
    assert!(maker.disk_image("trd").is_err());
    Spectrum::load_bytes("a.dsk", &image).unwrap().wait_text("42").unwrap();

    let mut other = Options::default().machine(Model::Plus3).load_listing("10 STOP").unwrap();
    other.insert_disk("a.dsk", &image).unwrap();
    other.command("LOAD \"disk\"").unwrap();
    other.wait_text("42").unwrap();
}

#[test]
fn machine_code_is_called_by_its_names() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/programs/meteors/meteors.bas");
    let mut spectrum = Options::default().symbols("more", b"C000: .spare").load(path).unwrap();
    spectrum.set_reg("a", 19).unwrap();
    assert_eq!(spectrum.call("address").unwrap(), 93);
    assert_eq!(spectrum.reg("hl").unwrap(), 0x5060);
    assert_eq!(spectrum.address("spare+1").unwrap(), 0xC001);
    assert_eq!(spectrum.set_reg("a", 256).unwrap_err().kind(), ErrorKind::Input);
    spectrum.keys(" ").unwrap();
    spectrum.wait_address("fill").unwrap();
    assert_eq!(spectrum.registers().pc, spectrum.address("fill").unwrap());
}
