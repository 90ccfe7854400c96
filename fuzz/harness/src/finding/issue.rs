//! A finding as the draft of an issue, in the Markdown of LLVM's tracker. Its first line is the title.

use super::Finding;
use super::excerpt::Excerpt;
use crate::program::{Language, Source};
use crate::quote::{code_block, code_span};
use crate::verdict::Kind;

/// The tracker takes 65,536 characters in all, so a longer program or diff is left to be attached.
const MAX_INLINE: usize = 24_000;

pub(super) fn draft(finding: &Finding, source: &Source, assembly: Option<&str>, diff: Option<&str>) -> String {
    let target = finding.run.strategy.target;
    let title = format!("# [AMDGPU] {} on {}\n", finding.title(), target.processor);
    let (compiler, function) = (code_span(&finding.compiler), code_span(&format!("@{}", finding.function)));
    let introduction = format!("{compiler} {} {function} for {target}.\n", what_happens(finding.kind));
    let mut parts = vec![title, introduction];
    parts.extend(finding.releases.iter().map(|releases| format!("{releases}\n")));
    parts.extend(
        finding.baseline.iter().map(|baseline| format!("The baseline, {}, gets it right.\n", code_span(baseline))),
    );
    if let flags @ [_, ..] = &finding.debugging_flags()[..] {
        parts.push(format!("It was found with a flag for debugging: {}.\n", code_span(&flags.join(" "))));
    }

    if let Some(excerpt) = assembly.and_then(|assembly| finding.excerpt(assembly, diff)) {
        parts.extend(["## The wrong code\n".to_owned(), code_block("asm", &listing(&excerpt))]);
    }
    parts.push(code_block("", &finding.narrative()));
    let arguments = finding.run.failure().and_then(|failure| failure.arguments.as_ref());
    parts.extend(arguments.map(|arguments| format!("The input: {}.\n", code_span(arguments))));

    let newest = finding.on_newest(source);
    let (runnable, source) = newest.as_ref().map_or((finding, source), |(finding, source)| (finding, source));
    let language = if source.language == Language::Ir { "llvm" } else { "yaml" };
    parts.push(format!("## To reproduce with {}\n", code_span(&runnable.compiler)));
    parts.push(code_block("sh", &runnable.shell_command()));
    parts.push(inline_or_attached(&runnable.reproducer_name(), language, &runnable.reproducer(source)));
    if let Some(diff) = diff {
        parts.push("## The code, against the nearest that is right\n".to_owned());
        parts.push(inline_or_attached("assembly.diff", "diff", diff));
    }
    parts.extend(["## How it was found\n".to_owned(), provenance(finding)]);
    parts.join("\n")
}

fn what_happens(kind: Kind) -> &'static str {
    match kind {
        Kind::Miscompile | Kind::Check => "miscompiles",
        Kind::Crash => "crashes on",
        Kind::Verifier => "makes MIR that its own verifier rejects from",
        Kind::Decline => "no longer compiles",
        Kind::Timeout => "does not finish compiling",
    }
}

fn listing(excerpt: &Excerpt) -> String {
    let mut text = format!("; in {}", excerpt.function);
    for (position, line) in excerpt.lines.iter().enumerate() {
        let gap = if position > 0 && !line.is_adjacent { "\n; ..." } else { "" };
        text += &format!("{gap}\n{}", line.text);
    }
    text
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
