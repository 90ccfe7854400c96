//! SARIF 2.1.0: a result for each finding, located in its reproducer.

use super::{Entry, Report};
use serde_json::{Value, json};

pub(super) fn render(report: &Report) -> Value {
    let driver = json!({ "name": "lanefuzz", "version": env!("CARGO_PKG_VERSION") });
    json!({ "version": "2.1.0", "runs": [{ "tool": { "driver": driver }, "results": report.entries.iter().map(result).collect::<Vec<_>>() }] })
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
