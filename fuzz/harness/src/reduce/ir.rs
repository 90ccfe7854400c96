//! Reduces LLVM IR with llvm-reduce, whose test is `lanefuzz interesting`.

use super::Reducer;
use crate::check::Depth;
use crate::compiler::Unit;
use crate::error::{Error, Result};
use crate::finding::Finding;
use crate::source::{Language, Source};
use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use wait_timeout::ChildExt;

const POLL: Duration = Duration::from_millis(500);

pub(super) fn shrink(reducer: &Reducer, finding: &mut Finding, source: &Source) -> Result<Source> {
    let (Some(lanefuzz), Some(llc)) = (&reducer.lanefuzz, reducer.compiler.llc()) else { return Ok(source.clone()) };
    let work = tempfile::tempdir().map_err(Error::file(&std::env::temp_dir()))?;
    let (folder, output, tool) =
        (work.path().join("finding"), work.path().join("reduced.ll"), llc.sibling("llvm-reduce"));
    finding.save(&folder, source, None, reducer.compiler)?;
    let option = |name: &str, value: &Path| [name.as_ref(), value.as_os_str()].into_iter().collect::<OsString>();
    let mut command = Command::new(&tool);
    command.arg(option("--test=", lanefuzz)).arg("--test-arg=interesting").arg(option("--test-arg=", &folder));
    command
        .arg(format!("-j={}", rayon::current_num_threads()))
        .arg(option("-o=", &output))
        .arg(folder.join("repro.ll"));
    command.env("TMPDIR", work.path()).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = command
        .spawn()
        .map_err(|error| Error::Tool(format!("cannot run {}, which reduces LLVM IR: {error}", tool.display())))?;
    let mut best = source.clone();
    loop {
        let has_ended = (reducer.should_stop)() && child.kill().is_ok()
            || child.wait_timeout(POLL).map_err(Error::file(&tool))?.is_some();
        // llvm-reduce may be writing the file just now, so what is read is tested again.
        let candidate = Source::new(&source.name, Language::Ir, &std::fs::read_to_string(&output).unwrap_or_default());
        let unit = Unit::parse(&candidate).ok().filter(|_| candidate.text.len() < best.text.len());
        if let Some(run) = unit.and_then(|unit| reducer.test(finding, &unit, &finding.run.strategy, Depth::Blame)) {
            (finding.run, best) = (run, candidate);
            (reducer.on_progress)(finding, &best).inspect_err(|_| drop(child.kill()))?;
        }
        if has_ended {
            return child.wait().map(|_| best).map_err(Error::file(&tool));
        }
    }
}
