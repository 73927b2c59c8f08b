//! Results as JUnit XML.

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::Finished;

/// A suite for each script.
pub fn junit(results: &[Finished]) -> Vec<u8> {
    let mut report = Report::new("typein");
    for tests in results.chunk_by(|a, b| a.script == b.script) {
        let mut suite = TestSuite::new(&tests[0].script);
        suite.add_test_cases(tests.iter().map(case));
        report.add_test_suite(suite);
    }
    report.to_string().expect("XML can be written to memory").into()
}

fn case(test: &Finished) -> TestCase {
    let mut status = TestCaseStatus::success();
    if let Some((message, account)) = &test.failure {
        status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status.set_message(message).set_description(account);
    }
    let mut case = TestCase::new(&test.name, status);
    case.set_classname(&test.script).set_time(test.time);
    case
}
