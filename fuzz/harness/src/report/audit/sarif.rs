//! SARIF 2.1.0: a result for each cause, located at its source line if it has one, and else in its file.

use crate::audit::{Audit, AuditCause};
use crate::report::sarif::{log, notice, uri};
use lanefuzz_audit::Rule;
use serde_json::{Value, json};
use std::path::Path;

pub(super) fn render(audit: &Audit) -> Value {
    let rule = |rule: &Rule| json!({ "id": rule.name(), "shortDescription": { "text": rule.description() } });
    let results: Vec<Value> = audit.causes.iter().map(result).collect();
    let problems: Vec<String> = [audit.errors.clone(), audit.doubts()].concat();
    let notices: Vec<Value> = problems.iter().map(|problem| notice("error", problem)).collect();
    let invocation = json!({ "executionSuccessful": problems.is_empty(), "toolExecutionNotifications": notices });
    log(Rule::ALL.iter().map(rule).collect(), results, invocation, json!({ "processors": audit.processors }))
}

fn result(cause: &AuditCause) -> Value {
    let source = cause.at.line.as_ref().and_then(|line| line.rsplit_once(':'));
    let (file, line) = source.map_or((cause.file.as_str(), 1), |(file, line)| (file, line.parse().unwrap_or(1)));
    let place = json!({ "artifactLocation": { "uri": uri(Path::new(file)) }, "region": { "startLine": line.max(1) } });
    let level = match (cause.is_known, cause.is_finding) {
        (true, _) => "note",
        (false, true) => "error",
        (false, false) => "warning",
    };
    let hash = format!("{:08x}:1", crc32fast::hash(cause.signature.as_bytes()));
    json!({
        "ruleId": cause.rule,
        "level": level,
        "message": { "text": format!("{}\n{}", cause.signature, cause.narrative()) },
        "locations": [{ "physicalLocation": place, "logicalLocations": [{ "fullyQualifiedName": cause.function, "kind": "function" }] }],
        "partialFingerprints": { "signature/v1": cause.signature, "primaryLocationLineHash": hash },
        "occurrenceCount": cause.count,
    })
}
