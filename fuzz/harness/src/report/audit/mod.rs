//! The reports of an audit.

mod html;
mod sarif;

use crate::audit::Audit;
use crate::error::{Error, Result};
use crate::stored;
use serde::Serialize;
use std::path::Path;

const FORMAT: u32 = 1;

#[derive(Serialize)]
struct Stored<'a> {
    format: u32,
    #[serde(flatten)]
    audit: &'a Audit,
}

/// Writes `audit.json`, `audit.sarif` and `index.html` into `out`.
pub fn write_audit_reports(audit: &Audit, out: &Path) -> Result<()> {
    if crate::campaign::Summary::is_in(out) {
        return Err(Error::Usage(format!(
            "{}: this folder has a campaign's reports; give the audit another",
            out.display()
        )));
    }
    std::fs::create_dir_all(out).map_err(Error::file(out))?;
    stored::write(&out.join("audit.json"), &stored::json(&Stored { format: FORMAT, audit }))?;
    stored::write(&out.join("audit.sarif"), &stored::json(&sarif::render(audit)))?;
    stored::write(&out.join("index.html"), &html::render(audit))
}
