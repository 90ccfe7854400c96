//! `lanefuzz check`: verifies files.

use crate::Result;
use crate::output::{Status, counted, indented, print_json};
use crate::progress::Progress;
use lanefuzz_harness::{
    self as harness, CheckArgs, CheckOptions, Compiler, FileReport, Finding, FunctionReport, Origin, Proof, Reason,
    Run, Source, SourceArgs, Verdict,
};
use serde_json::json;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// Verifies MIR, LLVM IR or source under every strategy, or under the one that the flags spell; or an object against it.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  lanefuzz check kernel.ll --llc llc-22 --target gfx950
  lanefuzz check spill.mir --llc llc-22 -- -start-before=prologepilog -mattr=+enable-flat-scratch
  lanefuzz check spill.mir -- sgprs=24 sgpr-spill=memory
  lanefuzz check kernel.ll --object libkernels.so --launch launch.toml
  lanefuzz check kernel.hip --target gfx942

Exit status: 1 on any finding, else 3 if some function is inconclusive, else 0.")]
pub(crate) struct Args {
    /// .mir, .ll or .bc files, folders of them, HIP, OpenCL or C source, folders of Triton's cache, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Prints the result as JSON
    #[arg(long)]
    json: bool,
    /// Saves each finding, unreduced, in a folder of DIR that is named for its cause
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// Checks the code in this object, bundle or library, and compiles none; FILE may then be another object
    #[arg(long, value_name = "PATH", conflicts_with_all = ["save", "command", "baseline", "plant"])]
    object: Option<PathBuf>,
    #[command(flatten)]
    sources: SourceArgs,
    #[command(flatten)]
    check: CheckArgs,
}

/// Proves that allocation and frame lowering keep what each function does: every path, every input, every EXEC mask.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  lanefuzz prove spill.mir --llc llc-22
  lanefuzz prove kernel.ll --llc llc-22 --target gfx942 -- -O3

Exit status: 1 if a run confirms a lead, else 3 if some function is not proved, else 0.")]
#[command(mut_arg("object", |object| object.hide(true)), mut_arg("command", |command| command.hide(true)))]
pub(crate) struct ProveArgs {
    #[command(flatten)]
    check: Args,
}

pub(crate) fn run(args: &Args) -> Result<Status> {
    verify_all(args, Method::Check)
}

pub(crate) fn prove(ProveArgs { check: args }: &ProveArgs) -> Result<Status> {
    if args.object.is_some() || args.check.compiler().has_command() {
        return Err("a proof needs the compiler's MIR, which --object and --command do not give".into());
    }
    verify_all(args, Method::Prove)
}

#[derive(Clone, Copy, PartialEq)]
enum Method {
    Check,
    Prove,
}

/// A file that cannot be read does not stop the others.
fn verify_all(args: &Args, method: Method) -> Result<Status> {
    let verifier = if method == Method::Prove { harness::prove_file } else { harness::check_file };
    let options = args.check.options()?;
    let paths = programs(&args.files)?;
    let progress = Progress::new();
    let mut worst = Status::Clean;
    let mut files = Vec::new();
    let mut compilers = BTreeSet::new();
    for (number, path) in (1..).zip(&paths) {
        progress.set(format!("checking file {number} of {}: {}", paths.len(), path.display()));
        let verify = |(source, options)| Ok((verifier(&source, &options)?, source, options));
        let (report, source, options) =
            match args.sources.program(path, args.object.as_deref(), &options).and_then(verify) {
                Ok(verified) => verified,
                Err(error) => {
                    progress.suspend(|| warn!("error: {error}"));
                    files.push(
                    json!({ "file": path.to_string_lossy(), "status": Status::BadInput, "error": error.to_string() }),
                );
                    worst = Status::BadInput;
                    continue;
                }
            };

        compilers.insert(options.compiler.describe());
        worst = worst.max(status(&report.functions));
        progress.suspend(|| report.notes.iter().for_each(|note| warn!("note: {note}")));
        if args.json {
            files.push(file_as_json(path, &report));
        } else {
            progress.suspend(|| print_file(path, &report, method));
        }
        if let Some(parent) = &args.save {
            if let Compiler::Object(_) = options.compiler {
                warn!(
                    "note: {}: a finding in an object is not saved, since it cannot be compiled again",
                    path.display()
                );
                continue;
            }
            progress.suspend(|| save(&source, &report.functions, &options, parent))?;
        }
    }
    drop(progress);
    if args.json {
        // Source and objects bring their own.
        let compiler = Vec::from_iter(compilers).join(", ");
        let compiler = if compiler.is_empty() { options.compiler.describe() } else { compiler };
        print_json(&json!({ "compiler": compiler, "status": worst, "files": files }));
    }
    Ok(worst)
}

/// Each path that is no folder, and the programs below each that is, in order. Hidden folders are left out.
fn programs(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut programs = Vec::new();
    for path in paths {
        if !path.is_dir() {
            programs.push(path.clone());
            continue;
        }
        let earlier = programs.len();
        let is_shown = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
        for entry in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_shown) {
            let file = entry?.into_path();
            let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
            let is_program = file.is_file() && ["mir", "ll", "bc"].iter().any(|known| extension == *known);
            if is_program || SourceArgs::is_kernel_folder(&file) {
                programs.push(file);
            }
        }
        if programs.len() == earlier {
            return Err(format!(
                "{}: there is no .mir, .ll or .bc file in this folder, and no kernel of Triton's",
                path.display()
            )
            .into());
        }
    }
    Ok(programs)
}

fn file_as_json(path: &Path, report: &FileReport) -> serde_json::Value {
    json!({
        "file": path.to_string_lossy(),
        "status": status(&report.functions),
        "functions": report.functions.iter().map(as_json).collect::<Vec<_>>(),
        "unused_run_lines": report.unused_lines,
        "notes": report.notes,
    })
}

fn print_file(path: &Path, report: &FileReport, method: Method) {
    for unused in &report.unused_lines {
        say!("{}:{}: this RUN line is not followed: {}", path.display(), unused.line, unused.reason);
    }
    if report.functions.is_empty() {
        say!("{}: inconclusive\n  it defines no function", path.display());
    }
    for function in &report.functions {
        print(path, function);
        let proof = function.finding().and_then(|run| run.proof.as_ref());
        if let (Some(lead @ Proof::Lead { .. }), Method::Prove) = (proof, method) {
            say!("{}", indented(&lead.to_string(), 2));
        }
    }
}

fn save(source: &Source, reports: &[FunctionReport], options: &CheckOptions, parent: &Path) -> Result<()> {
    let compiler = &options.compiler;
    let finding = |report: &FunctionReport| {
        Finding::new(compiler, source, &report.name, &options.inputs, report.finding()?.clone())
    };
    for mut finding in reports.iter().filter_map(finding) {
        finding.set_baseline(options.baseline.as_ref());
        warn!("saved in {}", finding.save_in(parent, source, compiler)?.display());
    }
    Ok(())
}

/// A run that other strategies do not make up for: it has a lead, or lacks the proof that was asked for.
fn doubt(report: &FunctionReport) -> Option<(&Run, &Reason)> {
    report.runs.iter().find_map(|run| match &run.verdict {
        Verdict::Inconclusive(reason @ (Reason::Lead(_) | Reason::NotProved(_))) => Some((run, reason)),
        _ => None,
    })
}

fn function_status(report: &FunctionReport) -> Status {
    match report.finding() {
        Some(_) => Status::Finding,
        None if report.was_compared() && doubt(report).is_none() => Status::Clean,
        None => Status::Inconclusive,
    }
}

pub(crate) fn status(reports: &[FunctionReport]) -> Status {
    reports.iter().map(function_status).max().unwrap_or(Status::Inconclusive)
}

fn as_json(report: &FunctionReport) -> serde_json::Value {
    json!({ "name": report.name, "status": function_status(report), "signature": report.finding().and_then(Run::signature), "runs": report.runs })
}

pub(crate) fn print(path: &Path, report: &FunctionReport) {
    let heading = format!("{}: @{}", path.display(), report.name);
    let failed = report.runs.iter().filter(|run| run.failure().is_some()).count();
    let mut unproven = report
        .runs
        .iter()
        .filter_map(|run| if let Verdict::Inconclusive(reason) = &run.verdict { Some((run, reason)) } else { None });
    if let Some((run, failure)) = report.finding().and_then(|run| Some((run, run.failure()?))) {
        let others = if report.runs.len() > 1 {
            format!(" ({failed} of {} fail)", counted(report.runs.len(), "strategy"))
        } else {
            String::new()
        };
        let word = if failure.kind == harness::Kind::Check { "failed check" } else { failure.kind.name() };
        say!("{heading}: {} under {}{others}", word.to_uppercase(), run.strategy);
        say!("{}", indented(&run.narrative().unwrap_or_default(), 2));
    } else if let Some((run, reason)) = doubt(report) {
        say!("{heading}: inconclusive under {}\n{}", run.strategy, indented(&reason.to_string(), 2));
    } else if report.was_compared() {
        print_clean(&heading, report);
        let count = unproven.clone().count();
        unproven.take(1).for_each(|(run, reason)| {
            say!("  inconclusive under {}, such as {}: {reason}", counted(count, "strategy"), run.strategy)
        });
    } else if let Some((_, reason)) = unproven.next() {
        say!("{heading}: inconclusive\n{}", indented(&reason.to_string(), 2));
    }

    // Each strategy may have other words for the same thing, so those of one run are enough.
    let noted = report.finding().or_else(|| report.runs.iter().find(|run| !run.notes.is_empty()));
    for note in noted.into_iter().flat_map(|run| &run.notes) {
        say!("  note: {note}");
    }
}

fn print_clean(heading: &str, report: &FunctionReport) {
    let clean: Vec<(&Run, u32, u32)> = report
        .runs
        .iter()
        .filter_map(|run| {
            if let Verdict::Clean { compared, dropped } = run.verdict { Some((run, compared, dropped)) } else { None }
        })
        .collect();
    let Some(&(first, compared, dropped)) = clean.iter().min_by_key(|(_, compared, _)| (*compared == 0, *compared))
    else {
        return;
    };
    let dropped = if dropped > 0 { format!(", {dropped} dropped as undefined or too long") } else { String::new() };
    let ran = if compared > 0 {
        format!("{} compared{dropped}", counted(compared, "input"))
    } else {
        "by proof alone".to_owned()
    };
    say!("{heading}: clean under {} on {}, {ran}", counted(clean.len(), "strategy"), first.strategy.target);

    let proofs = || clean.iter().filter_map(|(run, ..)| run.proof.as_ref());
    let proved = proofs().filter(|proof| proof.is_proved()).count();
    if let Some(proof) = proofs().find(|proof| proof.is_proved()) {
        say!("  {proof}{}", if proved < clean.len() { format!(", under {proved} of them") } else { String::new() });
    }
    if let Some(lack) = proofs().find(|proof| !proof.is_proved()) {
        say!("  {lack}");
    }
    if compared == 0 {
        return;
    }
    // The strategy with the most spill code has the most to show.
    let evidence = clean.iter().filter_map(|(run, ..)| run.evidence.as_ref());
    if let Some(evidence) = evidence.max_by_key(|evidence| evidence.spills.present + evidence.reloads.present) {
        say!("  {evidence}");
    }
    for (origin, words) in [
        (Origin::IrTranslator, "the reference is the MIR that llc's irtranslator prints"),
        (Origin::Selection, "the reference is the MIR after instruction selection, so selection itself is not checked"),
        (Origin::OtherStrategy, "no MIR could be run, so strategies were only compared with each other"),
        (Origin::OtherSelection, "the reference is llc's own selection for the IR, give or take rounding"),
        (Origin::OtherObject, "the reference is the other object"),
    ] {
        clean.iter().find(|(run, ..)| run.reference == Some(origin)).inspect(|_| say!("  {words}"));
    }
    if !first.unreached_blocks.is_empty() {
        let blocks: Vec<String> = first.unreached_blocks.iter().map(|number| format!("bb.{number}")).collect();
        say!("  never ran: {}", blocks.join(", "));
    }
}
