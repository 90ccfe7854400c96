//! A finding as the draft of an issue, in the Markdown of LLVM's tracker. Its first line is the title.

use super::Finding;
use crate::program::{Language, Source};
use crate::quote::{code_block, code_span};
use crate::verdict::Kind;

/// The tracker takes 65,536 characters in all, so a longer program or diff is left to be attached.
const MAX_INLINE: usize = 24_000;

pub(super) fn draft(finding: &Finding, source: &Source, diff: Option<&str>) -> String {
    let language = if source.language == Language::Ir { "llvm" } else { "yaml" };
    let introduction = format!(
        "{} {} {} for {}.\n",
        code_span(&finding.compiler),
        what_happens(finding.kind).1,
        code_span(&format!("@{}", finding.function)),
        finding.run.strategy.target,
    );
    let mut parts = vec![title(finding), introduction, code_block("", &finding.narrative())];
    parts.extend(
        finding.baseline.iter().map(|baseline| format!("The baseline, {}, gets it right.\n", code_span(baseline))),
    );
    parts.extend(["## To reproduce\n".to_owned(), code_block("sh", &finding.shell_command())]);
    parts.push(inline_or_attached(&finding.reproducer_name(), language, &finding.reproducer(source)));
    if let Some(diff) = diff {
        parts.push("## The code, against the nearest that is right\n".to_owned());
        parts.push(inline_or_attached("assembly.diff", "diff", diff));
    }
    parts.extend(["## How it was found\n".to_owned(), provenance(finding)]);
    parts.join("\n")
}

/// As a noun for the title, and as a verb.
fn what_happens(kind: Kind) -> (&'static str, &'static str) {
    match kind {
        Kind::Miscompile | Kind::Check => ("Wrong code", "miscompiles"),
        Kind::Crash => ("Crash", "crashes on"),
        Kind::Verifier => ("Verifier failure", "makes MIR that its own verifier rejects from"),
        Kind::Decline => ("Error", "no longer compiles"),
        Kind::Timeout => ("Hang", "does not finish compiling"),
    }
}

fn title(finding: &Finding) -> String {
    let pass = match finding.run.blame.as_ref().map(|blame| &blame.passes[..]) {
        Some([only]) => Some(only),
        _ => finding.run.failure().and_then(|failure| failure.pass.as_ref()),
    };
    let place = pass.map(|pass| format!(" in {}", code_span(pass))).unwrap_or_default();
    format!("# [AMDGPU] {}{place} on {}\n", what_happens(finding.kind).0, finding.run.strategy.target.processor)
}

fn inline_or_attached(name: &str, language: &str, text: &str) -> String {
    match text.len() {
        ..=MAX_INLINE => format!("`{name}`:\n\n{}", code_block(language, text)),
        _ => format!("`{name}` has {} lines, and is attached.\n", text.lines().count()),
    }
}

fn provenance(finding: &Finding) -> String {
    let method = if finding.kind.is_wrong_code() {
        ", which ran the input in an interpreter and the machine code in a simulator. It was not run on a GPU"
    } else {
        ""
    };
    format!(
        "By lanefuzz {}{method}. `lanefuzz replay FOLDER` reruns the finding, whose signature is {}. \
         Its folder has a test for lit too.\n",
        env!("CARGO_PKG_VERSION"),
        code_span(&finding.signature),
    )
}
