//! Findings that are known, so that CI fails only on new ones.

use crate::audit::Audit;
use crate::campaign::{Summary, Unmet};
use crate::compiler::{Compiler, Trust};
use crate::error::{Error, Result};
use crate::finding::Finding;
use crate::verdict::{Reason, Verdict};
use crate::{stored, text};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const HEADER: &str = "# lanefuzz known findings v";
const EXPECTED: &str = "expected one signature, such as miscompile/prologepilog/flat/scc/undo";

/// Signatures that do not count as findings, each perhaps with the folder of a finding that shows it.
#[derive(Clone, Debug, Default)]
pub struct KnownFindings {
    folders: BTreeMap<String, Option<PathBuf>>,
    /// What the user named, unless its findings are trusted with anything.
    root: Option<PathBuf>,
    warnings: Vec<String>,
}

impl KnownFindings {
    /// Reads a folder of findings, or a file with a signature on each line. A file with no version line is of version 1.
    pub fn read(path: &Path) -> Result<KnownFindings> {
        let mut warnings = Vec::new();
        let folders = if path.is_dir() { in_folder(path, &mut warnings)? } else { in_file(path)? };
        Ok(KnownFindings { folders, root: Some(path.to_owned()), warnings })
    }

    /// The same, but its findings may run any program that they name.
    pub fn trusted(self) -> KnownFindings {
        KnownFindings { root: None, ..self }
    }

    /// Marks the findings of `summary` that are known, and lists in it the known ones that it lacks. Those with a folder
    /// are replayed on `compiler`, or else on their own if that is the one that the campaign tested.
    pub fn mark(&self, summary: &mut Summary, compiler: Option<&Compiler>) {
        summary.warnings.extend(self.warnings.iter().cloned());
        summary.skip_damaged();
        let mut met: Vec<String> = summary.old_causes.iter().map(|found| found.signature.clone()).collect();
        for found in summary.findings.iter_mut().chain(&mut summary.lost) {
            let mut names = Finding::load(&found.path).map(|(finding, _)| finding.run.names()).unwrap_or_default();
            names.push(found.signature.clone());
            found.is_known = names.iter().any(|name| self.folders.contains_key(name));
            met.extend(names);
        }
        let is_met = |signature: &String| met.contains(signature);
        let unmet =
            self.folders.par_iter().filter(|(signature, _)| !is_met(signature)).map(|(signature, folder)| Unmet {
                signature: signature.clone(),
                reproduces: folder.as_ref().and_then(|folder| self.reproduces(folder, compiler, &summary.compiler)),
            });
        summary.unmet = unmet.collect();
        summary.settle();
    }

    /// Marks the causes of `audit` that are known.
    pub fn mark_audit(&self, audit: &mut Audit) {
        audit.causes.iter_mut().for_each(|cause| cause.is_known = self.folders.contains_key(&cause.signature));
    }

    fn reproduces(&self, folder: &Path, compiler: Option<&Compiler>, tested: &str) -> Option<bool> {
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
fn in_folder(folder: &Path, warnings: &mut Vec<String>) -> Result<BTreeMap<String, Option<PathBuf>>> {
    let folders = match Summary::is_in(folder) {
        true => Summary::load(folder)?.findings.into_iter().map(|found| found.path).collect(),
        false => [vec![folder.to_owned()], stored::list(folder)?].concat(),
    };
    let mut known = BTreeMap::new();
    for folder in folders.into_iter().filter(|folder| Finding::is_in(folder) || Finding::is_remnant(folder)) {
        match Finding::load(&folder) {
            Ok((finding, _)) => drop(known.insert(finding.signature, Some(folder))),
            Err(error) => warnings.push(Finding::damage_report(&folder, &error)),
        }
    }
    Ok(known)
}

fn in_file(path: &Path) -> Result<BTreeMap<String, Option<PathBuf>>> {
    let text = text::read(path)?.replace("\r\n", "\n").replace('\r', "\n");
    let read = |(number, line)| {
        let entry = parse_line(line, path.parent().unwrap_or(Path::new("")));
        entry.map_err(|cause| Error::Input(format!("{}:{number}: {cause}", path.display()))).transpose()
    };
    (1u32..).zip(text.lines()).filter_map(read).collect()
}

/// `SIGNATURE [FOLDER] [# comment]`, with the folder relative to `base`.
fn parse_line(line: &str, base: &Path) -> Result<Option<(String, Option<PathBuf>)>, String> {
    if line.trim_start().strip_prefix(HEADER).is_some_and(|version| version.split_whitespace().next() != Some("1")) {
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
