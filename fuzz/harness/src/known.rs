//! A list of findings that are known, so that CI fails only on new ones.

use crate::campaign::Summary;
use crate::error::{Error, Result};
use std::path::Path;

const HEADER: &str = "# lanefuzz known findings v";

/// The signatures in a known-findings file: one a line, with `#` starting a comment.
#[derive(Clone, Debug, Default)]
pub struct KnownFindings {
    signatures: Vec<String>,
}

impl KnownFindings {
    /// Reads a file. One with no version line is of version 1.
    pub fn read(path: &Path) -> Result<KnownFindings> {
        let bytes = std::fs::read(path).map_err(Error::file(path))?;
        let mut signatures = Vec::new();
        for (number, line) in (1..).zip(encoding_rs::UTF_8.decode(&bytes).0.lines()) {
            let fault = |cause| Err(Error::Input(format!("{}:{number}: {cause}", path.display())));
            match line.split('#').next().unwrap_or_default().trim() {
                _ if line.strip_prefix(HEADER).is_some_and(|version| version.trim() != "1") => {
                    return fault("this version needs a later lanefuzz");
                }
                "" => {}
                signature if signature.contains(char::is_whitespace) => {
                    return fault("expected one signature, such as miscompile/prologepilog/flat/scc/undo");
                }
                signature => signatures.push(signature.to_owned()),
            }
        }
        Ok(KnownFindings { signatures })
    }

    /// Marks the findings of `summary` that are listed, and gives the listed ones that it lacks.
    pub fn mark(&self, summary: &mut Summary) -> Vec<&str> {
        summary.findings.iter_mut().for_each(|found| found.is_known = self.signatures.contains(&found.signature));
        let is_absent = |signature: &&String| summary.findings.iter().all(|found| found.signature != **signature);
        self.signatures.iter().filter(is_absent).map(String::as_str).collect()
    }
}
