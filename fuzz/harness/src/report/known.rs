//! Findings that are known, so that CI fails only on new ones.

use super::KnownCause;
use crate::audit::Audit;
use crate::campaign::{Summary, Unmet};
use crate::compiler::{Compiler, Trust};
use crate::error::{Error, Result};
use crate::finding::Finding;
use crate::verdict::{Reason, Verdict};
use crate::{stored, text};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const HEADER: &str = "# lanefuzz known findings v";
const EXPECTED: &str = "expected one signature, such as miscompile/prologepilog/flat/scc/undo";
/// What stands for the list that comes with lanefuzz, unless there is a file of that name.
const BUILTIN: &str = "builtin";

/// Signatures that do not count as findings, each perhaps with the folder of a finding that shows it.
#[derive(Clone, Debug, Default)]
pub struct KnownFindings {
    listed: BTreeMap<String, Listed>,
    has_builtin: bool,
    warnings: Vec<String>,
}

#[derive(Clone, Debug)]
struct Listed {
    folder: Option<PathBuf>,
    /// What the user named, unless its findings are trusted with anything.
    root: Option<PathBuf>,
    /// Whether it is of today's version of signatures. An older one stands for each cause that had its name.
    is_exact: bool,
}

impl KnownFindings {
    /// Reads a folder of findings, or a file with a signature on each line. A file with no version line is of version 1.
    /// `builtin` is the confirmed faults of LLVM.
    pub fn read(path: &Path) -> Result<KnownFindings> {
        let mut known = KnownFindings::default();
        match () {
            () if path == Path::new(BUILTIN) && !path.exists() => known.has_builtin = true,
            () if path.is_dir() => known.listed = in_folder(path, &mut known.warnings)?,
            () => known.listed = in_file(path)?,
        }
        Ok(known)
    }

    /// Those that are in either.
    pub fn join(mut self, other: KnownFindings) -> KnownFindings {
        self.listed.extend(other.listed);
        self.has_builtin |= other.has_builtin;
        self.warnings.extend(other.warnings);
        self
    }

    /// The same, but its findings may run any program that they name.
    pub fn trusted(mut self) -> KnownFindings {
        self.listed.values_mut().for_each(|listed| listed.root = None);
        self
    }

    /// The signatures that are known of `compiler`.
    pub fn signatures(&self, compiler: &Compiler) -> BTreeSet<String> {
        let builtin = self.builtin(&compiler.describe()).flat_map(|cause| &cause.signatures);
        self.listed.keys().chain(builtin).cloned().collect()
    }

    fn builtin(&self, compiler: &str) -> impl Iterator<Item = &'static KnownCause> + use<> {
        self.has_builtin.then(|| KnownCause::all_in(compiler)).into_iter().flatten()
    }

    /// Marks the findings of `summary` that are known, and lists in it the known ones that it lacks. Those with a folder
    /// are replayed on `compiler`, or else on their own if that is the one that the campaign tested.
    pub fn mark(&self, summary: &mut Summary, compiler: Option<&Compiler>) {
        summary.warnings.extend(self.warnings.iter().cloned());
        if self.has_builtin && self.builtin(&summary.compiler).next().is_none() {
            summary
                .warnings
                .push(format!("--known {BUILTIN} is for llc and clang, and knows nothing of {}", summary.compiler));
        }
        summary.skip_damaged();
        let mut met: Vec<String> = summary.old_causes.iter().map(|found| found.signature.clone()).collect();
        for found in summary.findings.iter_mut().chain(&mut summary.lost) {
            let mut names = Finding::load(&found.path).map(|(finding, _)| finding.run.names()).unwrap_or_default();
            names.retain(|name| self.listed.get(name).is_some_and(|listed| !listed.is_exact));
            names.push(found.signature.clone());
            let cause = self.builtin(&summary.compiler).find(|cause| cause.signatures.contains(&found.signature));
            found.known_as = cause.map(|cause| cause.name.clone());
            found.is_known = cause.is_some() || names.iter().any(|name| self.listed.contains_key(name));
            met.extend(names);
        }
        let unmet =
            self.listed.par_iter().filter(|(signature, _)| !met.contains(signature)).map(|(signature, listed)| Unmet {
                signature: signature.clone(),
                reproduces: listed.reproduces(compiler, &summary.compiler),
            });
        summary.unmet = unmet.collect();
        summary.settle();
    }

    /// Marks the causes of `audit` that are known.
    pub fn mark_audit(&self, audit: &mut Audit) {
        audit.causes.iter_mut().for_each(|cause| cause.is_known = self.listed.contains_key(&cause.signature));
    }
}

impl Listed {
    fn reproduces(&self, compiler: Option<&Compiler>, tested: &str) -> Option<bool> {
        let folder = self.folder.as_ref()?;
        let (mut finding, source) = Finding::load(folder).ok()?;
        let trust = self.root.as_ref().map_or(Trust::FULL, |root| Trust::limited(root, folder));
        finding.disarm(&trust);
        let own = || finding.clone().admit(&trust, false).and_then(|_| finding.compiler()).ok();
        let compiler = compiler.cloned().or_else(|| own().filter(|own| own.describe() == tested))?;
        if !compiler.under_test().record().is_like(&finding.record()) {
            return None;
        }
        // The flags of a command are its arguments, which only the user may choose.
        if finding.record().has_command() && !finding.run.strategy.flags.is_empty() && !trust.is_full() {
            return None;
        }
        let run = finding.replay(&source, compiler).ok()?;
        match &run.verdict {
            // A reduced program may observe no value, and fail only a check. It has then passed that check.
            Verdict::Inconclusive(reason) if *reason != Reason::NothingObserved => None,
            _ => Some(run.names().contains(&finding.signature)),
        }
    }
}

/// The findings in `folder`, or in the campaign that it is.
fn in_folder(folder: &Path, warnings: &mut Vec<String>) -> Result<BTreeMap<String, Listed>> {
    let root = folder;
    let folders = match Summary::is_in(folder) {
        true => Summary::load(folder)?.findings.into_iter().map(|found| found.path).collect(),
        false => [vec![folder.to_owned()], stored::list(folder)?].concat(),
    };
    let mut known = BTreeMap::new();
    for folder in folders.into_iter().filter(|folder| Finding::is_in(folder) || Finding::is_remnant(folder)) {
        match Finding::load(&folder) {
            Ok((finding, _)) => {
                let listed = Listed { folder: Some(folder), root: Some(root.to_owned()), is_exact: finding.is_exact() };
                known.insert(finding.signature, listed);
            }
            Err(error) => warnings.push(Finding::damage_report(&folder, &error)),
        }
    }
    // A campaign may well have found nothing. Any other such folder is a mistake, which would make every cause new.
    if known.is_empty() && (!Summary::is_in(root) || !warnings.is_empty()) {
        let why = warnings.first().map_or("a finding is a folder with a finding.json", String::as_str);
        return Err(Error::Input(format!("{}: there is no finding here that --known can use: {why}", root.display())));
    }
    Ok(known)
}

fn in_file(path: &Path) -> Result<BTreeMap<String, Listed>> {
    let text = text::read(path)?.replace("\r\n", "\n").replace('\r', "\n");
    let is_exact = text.lines().any(|line| version_in(line) == Some("2"));
    let listed = |(signature, folder)| (signature, Listed { folder, root: Some(path.to_owned()), is_exact });
    let read = |(number, line)| {
        let entry = parse_line(line, path.parent().unwrap_or(Path::new(""))).map(|entry| entry.map(listed));
        entry.map_err(|cause| Error::Input(format!("{}:{number}: {cause}", path.display()))).transpose()
    };
    (1u32..).zip(text.lines()).filter_map(read).collect()
}

fn version_in(line: &str) -> Option<&str> {
    Some(line.trim_start().strip_prefix(HEADER)?.split_whitespace().next().unwrap_or_default())
}

/// `SIGNATURE [FOLDER] [# comment]`, with the folder relative to `base`.
fn parse_line(line: &str, base: &Path) -> Result<Option<(String, Option<PathBuf>)>, String> {
    if version_in(line).is_some_and(|version| !["1", "2"].contains(&version)) {
        return Err("this version needs a later lanefuzz".to_owned());
    }
    let entry = line.split('#').next().unwrap_or_default().trim();
    let (signature, folder) = match entry.split_once(char::is_whitespace) {
        Some((signature, folder)) => (signature, Some(base.join(folder.trim_start()))),
        None => (entry, None),
    };
    match folder {
        _ if entry.is_empty() => Ok(None),
        _ if signature.contains(|c: char| c.is_control() || c == '\u{fffd}') => Err(format!("{EXPECTED}, in UTF-8")),
        Some(folder) if !Finding::is_in(&folder) => {
            Err(format!("{EXPECTED}, and at most a finding's folder; {} is not one", folder.display()))
        }
        folder => Ok(Some((signature.to_owned(), folder))),
    }
}
