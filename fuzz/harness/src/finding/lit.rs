//! A finding as a test for lit, in the form in which LLVM commits a test ahead of its fix.
//!
//! Nobody knows yet what the right code will be. So a test of wrong code pins the wrong lines of today, and the fix shows as
//! a change to its checks. Where there is no code, the test is expected to fail, and lit says so once it passes.

use super::Finding;
use super::excerpt::{Excerpt, Line};
use crate::compiler::Compiler;
use crate::program::Source;
use crate::quote;
use crate::verdict::Kind;

pub(super) fn test(finding: &Finding, source: &Source, compiler: &Compiler, diff: Option<&str>) -> String {
    // The program's own comments may be directives for lit or FileCheck.
    let lines = source.text.lines().filter(|line| !line.trim_start().starts_with(['#', ';']));
    let program = Source::new(&source.name, source.language, &lines.flat_map(|line| [line, "\n"]).collect::<String>());
    let has_code = finding.kind.is_wrong_code();
    let assembly =
        if has_code { compiler.under_test().assembly_as_written(&program, &finding.run.strategy) } else { None };
    let checks = assembly.and_then(|assembly| finding.excerpt(&assembly, diff)).map(checks);
    let run = finding.run_line();
    let (directives, purpose) = match (&checks, finding.kind) {
        (Some(_), _) => {
            (format!("{run} -o - | FileCheck %s"), "The checks hold this wrong code, for the fix to change.")
        }
        _ if finding.llc_flags().is_none() => (format!("{run}\nXFAIL: *"), EXPECTED_FAILURE),
        (_, Kind::Timeout) => {
            (format!("{run} -filetype=obj -o %t\nUNSUPPORTED: true"), "This does not end, so it is off until the fix.")
        }
        _ => (format!("{run} -filetype=obj -o %t\nXFAIL: *"), EXPECTED_FAILURE),
    };
    // After `END.`, lit takes nothing for a directive.
    let header = format!("{directives}\nEND.\n\nIn {}: {}\n\n{purpose}", finding.compiler, finding.narrative());
    let sign = source.language.comment();
    let checks = checks.map(|checks| quote::comment(sign, &checks) + "\n").unwrap_or_default();
    format!("{}\n{checks}{}", quote::comment(sign, &header.replace("CHECK", "Check")), program.text)
}

const EXPECTED_FAILURE: &str = "The fix makes this pass.";

fn checks(Excerpt { function, lines }: Excerpt) -> String {
    let mut checks = format!("CHECK-LABEL: {function}{{{{\"?}}}}:");
    for Line { text, is_adjacent } in lines {
        let directive = if is_adjacent { "CHECK-NEXT" } else { "CHECK" };
        let literal = if text.contains("[[") || text.contains("{{") { "{LITERAL}" } else { "" };
        checks += &format!("\n{:15}{text}", format!("{directive}{literal}: "));
    }
    checks
}
