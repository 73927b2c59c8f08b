//! The public API.

use typein::{ErrorKind, Model, Options, RomFix, Spectrum, Value};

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
