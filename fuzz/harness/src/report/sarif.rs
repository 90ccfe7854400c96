//! SARIF 2.1.0: a rule for each kind, and a result for each finding, located in its reproducer.

use super::{Entry, Report};
use crate::verdict::Kind;
use serde_json::{Value, json};
use std::collections::BTreeSet;

pub(super) fn render(report: &Report) -> Value {
    let kinds: BTreeSet<Kind> = report.entries.iter().map(|entry| entry.found.kind).collect();
    let rules: Vec<Value> = kinds.into_iter().map(rule).collect();
    let driver = json!({ "name": "lanefuzz", "version": env!("CARGO_PKG_VERSION"), "rules": rules });
    let results: Vec<Value> = report.entries.iter().map(result).collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{ "tool": { "driver": driver }, "results": results }],
    })
}

fn rule(kind: Kind) -> Value {
    let description = match kind {
        Kind::Miscompile => "The code gives a wrong result",
        Kind::Check => "The code breaks a rule of the machine or of the calling convention",
        Kind::Crash => "The compiler crashes",
        Kind::Verifier => "The compiler's verifier rejects the compiler's own MIR",
        Kind::Timeout => "The compiler does not end",
    };
    json!({ "id": kind, "shortDescription": { "text": description } })
}

fn result(entry: &Entry) -> Value {
    let location = json!({ "artifactLocation": { "uri": entry.reproducer() }, "region": { "startLine": 1 } });
    json!({
        "ruleId": entry.found.kind,
        "level": if entry.found.is_known { "note" } else { "error" },
        "message": { "text": format!("{}\n{}", entry.found.signature, entry.narrative()) },
        "locations": [{ "physicalLocation": location }],
        "partialFingerprints": { "signature/v1": entry.found.signature },
        "occurrenceCount": entry.found.count,
    })
}
