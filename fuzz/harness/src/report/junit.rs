//! JUnit XML: a test for the campaign, and a failed or skipped one for each finding.

use super::{Entry, Report};
use crate::quote::markup;

pub(super) fn render(report: &Report) -> String {
    let (summary, known) = (report.summary, report.known_count());
    let has_gaps = !report.gaps.is_empty();
    let error =
        if has_gaps { format!("<error message=\"{}\"/>", markup(&report.gaps.join("; "))) } else { String::new() };
    let property =
        |(name, value): (&str, String)| format!("<property name=\"{name}\" value=\"{}\"/>\n", markup(&value));
    let properties: String = summary.coverage().into_iter().map(property).collect();
    let (tests, failures) = (report.entries.len() + 1, report.entries.len() - known);
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n\
         <testsuite name=\"{}\" tests=\"{tests}\" failures=\"{failures}\" errors=\"{}\" skipped=\"{known}\" time=\"{:.1}\">\n\
         <properties>\n{properties}</properties>\n\
         <testcase classname=\"lanefuzz\" name=\"campaign\">{error}</testcase>\n{}</testsuite>\n</testsuites>\n",
        markup(&summary.compiler),
        u8::from(has_gaps),
        summary.seconds,
        report.entries.iter().map(case).collect::<String>(),
    )
}

fn case(entry: &Entry) -> String {
    let outcome = if entry.found.is_known {
        "<skipped message=\"a known finding\"/>".to_owned()
    } else {
        format!(
            "<failure type=\"{}\" message=\"{}\">{}</failure>",
            entry.found.kind,
            entry.reproducer(),
            markup(&entry.narrative())
        )
    };
    format!("<testcase classname=\"lanefuzz\" name=\"{}\">{outcome}</testcase>\n", markup(&entry.found.signature))
}
