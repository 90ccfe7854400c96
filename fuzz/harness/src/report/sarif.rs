//! SARIF 2.1.0: a rule for each kind, and a result for each finding, located in its reproducer.

use super::{Entry, Report};
use crate::verdict::Kind;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::path::Path;

/// `out` is the folder of the report.
pub(super) fn render(report: &Report, out: &Path) -> Value {
    let kinds: BTreeSet<Kind> = report.entries.iter().map(|entry| entry.found.kind).collect();
    let rules: Vec<Value> = kinds.into_iter().map(rule).collect();
    let base = from_checkout(out);
    let results: Vec<Value> = report.entries.iter().map(|entry| result(entry, &base)).collect();

    let gaps = report.gaps.iter().map(|gap| notice("error", gap));
    let notices: Vec<Value> =
        gaps.chain(report.summary.warnings.iter().map(|warning| notice("warning", warning))).collect();
    let invocation = json!({ "executionSuccessful": report.gaps.is_empty(), "toolExecutionNotifications": notices });
    let coverage: serde_json::Map<_, _> =
        report.summary.coverage().into_iter().map(|(name, text)| (name.to_owned(), text.into())).collect();
    log(rules, results, invocation, coverage.into())
}

pub(super) fn notice(level: &str, text: &str) -> Value {
    json!({ "level": level, "message": { "text": text } })
}

pub(super) fn log(rules: Vec<Value>, results: Vec<Value>, invocation: Value, properties: Value) -> Value {
    let driver = json!({ "name": "lanefuzz", "version": env!("CARGO_PKG_VERSION"), "rules": rules });
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{ "tool": { "driver": driver }, "results": results, "invocations": [invocation], "properties": properties }],
    })
}

fn rule(kind: Kind) -> Value {
    let description = match kind {
        Kind::Miscompile => "The code gives a wrong result",
        Kind::Check => "The code breaks a rule of the machine or of the calling convention",
        Kind::Crash => "The compiler crashes",
        Kind::Verifier => "The compiler's verifier rejects the compiler's own MIR",
        Kind::Decline => "The compiler declines a program that its baseline compiles",
        Kind::Timeout => "The compiler does not end",
    };
    json!({ "id": kind, "shortDescription": { "text": description } })
}

/// The start of the URIs of the files in `out`. Code scanning takes them from the top of the checkout, which is the
/// current folder where there is no repository. A report outside both can only be read where it is.
fn from_checkout(out: &Path) -> String {
    let (Ok(out), Ok(current)) = (out.canonicalize(), Path::new(".").canonicalize()) else { return String::new() };
    let checkout = current.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&current);
    let parts = out.strip_prefix(checkout).into_iter().flatten();
    parts.map(|part| uri(Path::new(part)) + "/").collect()
}

pub(super) fn uri(path: &Path) -> String {
    let escaped = |&byte: &u8| {
        if byte.is_ascii_alphanumeric() || b"-_.~/".contains(&byte) {
            char::from(byte).to_string()
        } else {
            format!("%{byte:02X}")
        }
    };
    path.as_os_str().as_encoded_bytes().iter().map(escaped).collect()
}

fn result(entry: &Entry, base: &str) -> Value {
    let file = json!({ "uri": format!("{base}{}", entry.reproducer()), "uriBaseId": "%SRCROOT%" });
    let location = json!({ "artifactLocation": file, "region": { "startLine": 1 } });
    // GitHub reads only this fingerprint. Made from the cause, it keeps an alert the same when its program changes.
    let hash = format!("{:08x}:1", crc32fast::hash(entry.found.signature.as_bytes()));
    json!({
        "ruleId": entry.found.kind,
        "level": if entry.found.is_known { "note" } else { "error" },
        "message": { "text": format!("{}\n{}", entry.found.signature, entry.narrative()) },
        "locations": [{ "physicalLocation": location }],
        "partialFingerprints": { "signature/v1": entry.found.signature, "primaryLocationLineHash": hash },
        "occurrenceCount": entry.found.count,
    })
}
