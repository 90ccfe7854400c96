//! Drives llvm-reduce, whose test is `lanefuzz interesting`.

use crate::compiler::Unit;
use crate::error::{Error, Result};
use crate::finding::Finding;
use crate::reduce::Reducer;
use crate::reduce::test::Test;
use crate::source::{Language, Source};
use std::ffi::OsString;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use wait_timeout::ChildExt;

/// How often its output is looked at.
const POLL: Duration = Duration::from_millis(500);

/// Ends llvm-reduce, however the reduction ends.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        drop(self.0.kill().and_then(|()| self.0.wait()));
    }
}

pub(super) fn shrink(reducer: &Reducer, mut finding: Finding, mut best: Source) -> Result<(Finding, Source)> {
    let Some((lanefuzz, llc)) =
        reducer.lanefuzz.as_ref().zip(reducer.compiler.llc()).filter(|_| !(reducer.should_stop)())
    else {
        return Ok((finding, best));
    };
    let work = tempfile::tempdir().map_err(Error::file(&std::env::temp_dir()))?;
    let (folder, output, tool) =
        (work.path().join("finding"), work.path().join("reduced.ll"), llc.sibling("llvm-reduce"));
    finding.save(&folder, &best, None, reducer.compiler)?;
    let cannot_run = |error| Error::Tool(format!("cannot run {}, which reduces LLVM IR: {error}", tool.display()));
    let mut command = command(&tool, lanefuzz, &folder, &output);
    let (mut running, mut seen) =
        (Running(command.env("TMPDIR", work.path()).spawn().map_err(cannot_run)?), String::new());
    loop {
        let has_ended = (reducer.should_stop)() || running.0.wait_timeout(POLL).map_err(Error::file(&tool))?.is_some();
        // llvm-reduce may be writing the file just now, so what is read is tested again.
        let text = without_comments(&std::fs::read_to_string(&output).unwrap_or_default());
        let candidate = Source::new(&best.name, Language::Ir, &text);
        let is_new = size(&candidate) < size(&best) && std::mem::replace(&mut seen, text) != candidate.text;
        let unit = Unit::parse(&candidate).ok().filter(|_| is_new);
        if let Some(run) = unit.and_then(|unit| Test::strict(reducer.compiler, &finding).run(&unit)) {
            (finding, best) = (finding.with_run(run), candidate);
            (reducer.on_progress)(&finding, &best)?;
        }
        if has_ended {
            return Ok((finding, best));
        }
    }
}

fn command(tool: &Path, lanefuzz: &Path, finding: &Path, output: &Path) -> Command {
    let option = |name: &str, value: &Path| [name.as_ref(), value.as_os_str()].into_iter().collect::<OsString>();
    let mut command = Command::new(tool);
    command.arg(option("--test=", lanefuzz)).arg("--test-arg=interesting").arg(option("--test-arg=", finding));
    command.arg(format!("-j={}", rayon::current_num_threads())).arg(option("-o=", output));
    command.arg(finding.join("repro.ll")).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    command
}

/// llvm-reduce adds comments and the name of its own temporary file.
fn without_comments(text: &str) -> String {
    let is_kept = |line: &&str| !line.starts_with(';') && !line.starts_with("source_filename");
    let code =
        |line: &str| line.split_once(" ; preds = ").map_or(line, |(label, _)| label.trim_end()).to_owned() + "\n";
    text.lines().filter(is_kept).map(code).collect::<String>().trim_start().to_owned()
}

/// Instructions, then bytes.
fn size(source: &Source) -> (usize, usize) {
    (source.instructions(), source.text.len())
}
