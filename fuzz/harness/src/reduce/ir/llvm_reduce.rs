//! Drives llvm-reduce, whose test is `lanefuzz interesting`.

use super::module::Module;
use crate::error::{Error, Result};
use crate::finding::Finding;
use crate::program::{Language, Source, Unit};
use crate::reduce::Reducer;
use crate::reduce::test::Test;
use crate::text;
use crate::workspace::Workspace;
use lanefuzz_ir::{self as ir, ItemKind};
use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

/// How often its output is looked at.
const POLL: Duration = Duration::from_millis(200);
/// Its own share of the work is small, so this is as good as no limit on its processor time.
const TIME_LIMIT: Duration = Duration::from_secs(24 * 60 * 60);

/// Leaves the program as it is where no llvm-reduce is installed.
pub(super) fn shrink(reducer: &Reducer, mut finding: Finding, mut best: Source) -> Result<(Finding, Source)> {
    let (Some(lanefuzz), false) = (&reducer.lanefuzz, (reducer.should_stop)()) else { return Ok((finding, best)) };
    let Some(tool) = reducer.compiler.llvm_reduce() else { return Ok((finding, best)) };

    let work = Workspace::new()?;
    let folder = work.path().join("finding");
    let output = work.path().join("reduced.ll");
    finding.save(&folder, &best, None, reducer.compiler)?;
    let tool = tool.with_time_limit(TIME_LIMIT);
    let mut running =
        tool.start(&arguments(lanefuzz, &folder, &output), work.path()).map_err(Error::file(&tool.path))?;

    let mut last_seen = String::new();
    loop {
        let has_ended = (reducer.should_stop)() || running.ends_within(POLL).map_err(Error::file(&tool.path))?;
        // llvm-reduce may be writing the file just now, so what is read is tested again.
        let candidate = Source::new(&best.name, Language::Ir, &tidied(&text::read(&output).unwrap_or_default()));
        let is_new = candidate.text != last_seen && size(&candidate) < size(&best);
        last_seen.clone_from(&candidate.text);

        if is_new
            && (is_unfair(&best, &finding) || !is_unfair(&candidate, &finding))
            && let Ok(unit) = Unit::parse(&candidate)
            && let Some(run) = Test::strict(reducer.compiler, &finding).run(&unit)
        {
            finding = finding.with_run(run);
            best = candidate;
            (reducer.on_progress)(&finding, &best)?;
        }
        if has_ended {
            return Ok((finding, best));
        }
    }
}

fn is_unfair(source: &Source, finding: &Finding) -> bool {
    Module::new(source, finding).functions.iter().any(|function| function.asks_for_divergent_sgpr())
}

fn arguments(lanefuzz: &Path, finding: &Path, output: &Path) -> Vec<OsString> {
    let option = |name: &str, value: &Path| [name.as_ref(), value.as_os_str()].into_iter().collect::<OsString>();
    vec![
        option("--test=", lanefuzz),
        "--test-arg=interesting".into(),
        // The finding is our own copy, of one that the user has already let run.
        "--test-arg=--trust".into(),
        option("--test-arg=", finding),
        format!("-j={}", rayon::current_num_threads()).into(),
        option("-o=", output),
        finding.join("repro.ll").into(),
    ]
}

/// llvm-reduce adds comments and the name of its own temporary file.
fn tidied(text: &str) -> String {
    let module = ir::Module::read(text);
    let mut tidied = String::new();
    for item in module.items().iter().filter(|item| item.head()[0].text != "source_filename") {
        tidied += &ir::joined(item.head());
        if item.kind() == ItemKind::Definition {
            tidied += " {\n";
            tidied.extend(item.body().iter().map(|statement| super::line_of(statement) + "\n"));
            tidied += "}";
        }
        tidied += "\n";
    }
    tidied
}

/// Instructions, then bytes.
fn size(source: &Source) -> (usize, usize) {
    (source.instructions(), source.text.len())
}
