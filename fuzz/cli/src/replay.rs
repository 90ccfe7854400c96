//! `lanefuzz replay`: reruns saved findings, and corpus files by their headers.

use crate::Result;
use crate::output::{Status, indented, print_json};
use crate::progress::Progress;
use lanefuzz_harness::{
    Command, Compiler, Finding, FunctionReport, Header, Language, Llc, Source, Trust, Verdict, check_file,
};
use serde_json::json;
use std::path::{Path, PathBuf};

/// Reruns a corpus or saved findings.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  lanefuzz replay corpus
  lanefuzz replay reports/campaigns/findings --llc build/bin/llc

Exit status: 1 if a saved finding still fails or a corpus file does not do what its header says, else 3 if
something was inconclusive, else 0.")]
pub(crate) struct Args {
    /// Folders to search, or single files
    #[arg(required = true, value_name = "DIR")]
    paths: Vec<PathBuf>,
    /// Reruns the findings and headers that name an llc on this one instead
    #[arg(long, value_name = "PATH")]
    llc: Option<PathBuf>,
    /// Reruns the findings in LLVM IR on this command instead; see `check --help`
    #[arg(long, value_name = "LINE")]
    command: Option<String>,
    /// Lets a file run a program that came with it or a stored command, and keep flags that write files or load code
    #[arg(long)]
    trust: bool,
    /// Turns the status of saved findings around: 0 if each still fails for the same cause, and 1 if not
    #[arg(long)]
    expect_findings: bool,
    /// Prints the result as JSON
    #[arg(long)]
    json: bool,
}

struct Replayed {
    path: PathBuf,
    status: Status,
    outcome: String,
    details: String,
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    let mut items = Vec::new();
    for root in &args.paths {
        let mut paths = Vec::new();
        collect(root, true, &mut paths)?;
        items.extend(paths.into_iter().map(|path| (root, path)));
    }
    if items.is_empty() {
        return Err("there is nothing to replay here: no finding.json, .mir or .ll file".into());
    }

    let progress = Progress::new();
    let mut results = Vec::new();
    for (number, (root, path)) in (1..).zip(&items) {
        progress.set(format!("replaying {number} of {}: {}", items.len(), path.display()));
        for replayed in replay(root, path, args) {
            progress.suspend(|| print(&replayed, args.json));
            results.push(replayed);
        }
    }
    drop(progress);

    let passed = results.iter().filter(|replayed| replayed.status == Status::Clean).count();
    if args.json {
        let entry = |replayed: &Replayed| json!({ "path": replayed.path.to_string_lossy(), "status": replayed.status, "outcome": replayed.outcome, "details": replayed.details });
        print_json(&json!({ "replayed": results.iter().map(entry).collect::<Vec<_>>() }));
    } else {
        say!("{passed} passed, {} failed", results.len() - passed);
    }
    Ok(results.iter().map(|replayed| replayed.status).max().unwrap_or(Status::Clean))
}

/// `path` is a finding or a corpus file, which the user reached by naming `root`.
fn replay(root: &Path, path: &Path, args: &Args) -> Vec<Replayed> {
    let trust = if args.trust { Trust::FULL } else { Trust::limited(root, path) };
    let outcome = |status, outcome: &str, details| {
        vec![Replayed { path: path.to_owned(), status, outcome: outcome.into(), details }]
    };
    let replayed = match path.is_dir().then(|| Finding::load(path)) {
        None => corpus_file(path, &trust, args),
        // One among others does not spoil their verdicts, but it may have been one that still fails.
        Some(Err(error)) if path != root => {
            warn!("warning: {}", Finding::damage_report(path, &error));
            return outcome(Status::Inconclusive, "skipped", error.to_string());
        }
        Some(Err(error)) => Err(error.into()),
        Some(Ok(loaded)) => finding(path, loaded, &trust, args).map(|replayed| vec![replayed]),
    };
    replayed.unwrap_or_else(|error| outcome(Status::BadInput, "error", error.to_string()))
}

fn print(replayed: &Replayed, is_json: bool) {
    if replayed.status == Status::BadInput {
        warn!("error: {}", replayed.details);
    } else if !is_json {
        say!("{}: {}", replayed.path.display(), replayed.outcome);
        if replayed.status != Status::Clean {
            say!("{}", indented(&replayed.details, 2));
        }
    }
}

/// Hidden folders are left out, and so are campaigns' own folders unless they are named.
fn collect(path: &Path, is_named: bool, items: &mut Vec<PathBuf>) -> Result<()> {
    let unreadable = |error| format!("{}: {error}", path.display());
    let is_program = path.extension().is_some_and(|extension| extension == "mir" || extension == "ll");
    let is_skipped = path
        .file_name()
        .is_some_and(|name| name == "campaigns" || name == "unrepeated" || name.to_string_lossy().starts_with('.'));
    if (is_skipped || path.is_symlink() && path.is_dir()) && !is_named {
        return Ok(());
    } else if !path.metadata().map_err(unreadable)?.is_dir() {
        if is_program || is_named {
            items.push(path.to_owned());
        }
    } else if Finding::is_in(path) || Finding::is_remnant(path) {
        items.push(path.to_owned());
    } else {
        let entries = std::fs::read_dir(path)
            .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>());
        let mut entries = entries.map_err(unreadable)?;
        entries.sort();
        entries.iter().try_for_each(|entry| collect(entry, false, items))?;
    }
    Ok(())
}

fn finding(folder: &Path, (mut finding, source): (Finding, Source), trust: &Trust, args: &Args) -> Result<Replayed> {
    let llc = args.llc.as_ref().map(Llc::open).transpose()?;
    let own_command = args.command.as_ref().filter(|_| finding.language == Language::Ir);
    let note = match own_command {
        Some(_) => finding.disarm(trust),
        None => finding.admit(trust, llc.is_some()).map_err(|error| format!("{}: {error}", folder.display()))?,
    };
    note.inspect(|note| warn!("note: {}: {note}", folder.display()));

    let compiler = match own_command {
        Some(line) => Compiler::Command(Command::new(line, llc)?),
        None => finding.compiler_with(llc.as_ref())?,
    };
    let run = finding.replay(&source, compiler)?;
    let is_same = run.names().contains(&finding.signature);
    if let Some(current) = run.signature().filter(|current| is_same && *current != finding.signature) {
        warn!("note: {}: its signature is now {current}", folder.display());
    }
    let (status, outcome, details) = match (&run.verdict, run.signature()) {
        (_, Some(_)) if is_same => (Status::Finding, "reproduces".to_owned(), run.narrative()),
        (_, Some(signature)) => (Status::Finding, format!("fails for another cause, {signature}"), run.narrative()),
        (Verdict::Inconclusive(reason), _) => {
            (Status::Inconclusive, "inconclusive".to_owned(), Some(reason.to_string()))
        }
        _ => (Status::Clean, "no longer reproduces".to_owned(), None),
    };
    let expected = if is_same { Status::Clean } else { Status::Finding };
    Ok(Replayed {
        path: folder.to_owned(),
        status: if args.expect_findings { expected } else { status },
        outcome,
        details: details.unwrap_or_default(),
    })
}

fn corpus_file(path: &Path, trust: &Trust, args: &Args) -> Result<Vec<Replayed>> {
    let source = Source::read(path, None)?;
    let replay = |mut header: Header| {
        let note = header.admit(trust, args.llc.as_deref())?;
        let report = check_file(&source, &header.options()?)?;
        note.iter().chain(&report.notes).for_each(|note| warn!("note: {note}"));
        Ok(judge(path, header.text(), header.expected(), &report.functions))
    };
    Header::all_in(&source)?.into_iter().map(replay).collect()
}

fn judge(path: &Path, words: &str, expected: Option<&str>, reports: &[FunctionReport]) -> Replayed {
    let found = reports.iter().find_map(FunctionReport::finding);
    let unproven = reports.iter().filter(|report| !report.was_compared()).flat_map(|report| &report.runs);
    let reason = unproven
        .filter_map(
            |run| if let Verdict::Inconclusive(reason) = &run.verdict { Some(reason.to_string()) } else { None },
        )
        .next();
    let names = found.map(|run| run.names()).unwrap_or_default();
    let (status, outcome) = match (found.and_then(|run| run.signature()), expected) {
        (Some(signature), Some(expected)) if names.iter().any(|name| name.starts_with(expected)) => {
            (Status::Clean, format!("fails as expected, with {signature}"))
        }
        (Some(signature), _) => (Status::Finding, format!("FAILS with {signature}")),
        (None, _) if reason.is_some() => (Status::Inconclusive, "inconclusive".to_owned()),
        (None, Some(_)) => (Status::Finding, "IS CLEAN, but is expected to fail".to_owned()),
        (None, None) => (Status::Clean, "clean".to_owned()),
    };
    let details = found
        .map(|run| format!("under {}\n{}", run.strategy, run.narrative().unwrap_or_default()))
        .or(reason)
        .unwrap_or_default();
    Replayed {
        path: path.to_owned(),
        status,
        outcome: if words.is_empty() { outcome } else { format!("{outcome} ({words})") },
        details,
    }
}
