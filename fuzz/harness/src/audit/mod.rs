//! Audits files and folders of device code, one object at a time, and lists each cause once.

#[cfg(test)]
mod campaign;
mod files;
mod summary;

pub use summary::{Audit, AuditCause, AuditGap, AuditSite, KernelRow};

use crate::binary::{self, Binary, Piece};
use crate::error::{Error, Result};
use lanefuzz_isa::object::CodeObject;
use lanefuzz_isa::{Processor, Target};
use lanefuzz_machine::Program;
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// What to audit of the files.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct AuditOptions {
    /// Only the code for these. With none, all.
    pub targets: Vec<Target>,
    /// Only the kernels and functions of this name, or the instances of this template.
    pub kernel: Option<String>,
    /// Whether to fill [`Audit::kernels`].
    pub lists: bool,
}

struct Auditor<'a> {
    options: &'a AuditOptions,
    audit: Mutex<Audit>,
    progress: &'a (dyn Fn(&Audit) + Sync),
}

/// Audits every function in `paths` on all cores, and calls `progress` after each object. A file that cannot be read is
/// listed in [`Audit::errors`], and does not stop the others.
pub fn audit(paths: &[PathBuf], options: &AuditOptions, progress: &(dyn Fn(&Audit) + Sync)) -> Audit {
    let auditor = Auditor { options, audit: Mutex::default(), progress };
    for path in paths {
        let audit_file = |file: Result<PathBuf>| file.and_then(|file| auditor.file(&file));
        let results: Vec<Result<bool>> = files::below(path).into_par_iter().map(audit_file).collect();
        let has_nothing = results.iter().all(|result| matches!(result, Ok(false)));
        auditor.update(|audit| {
            audit.errors.extend(results.into_iter().filter_map(|result| Some(result.err()?.to_string())));
            if has_nothing {
                audit.errors.push(format!("{}: there is no AMD GPU code here", path.display()));
            }
        });
    }

    let mut audit = auditor.audit.into_inner().unwrap_or_else(PoisonError::into_inner);
    audit.settle();
    if audit.functions == 0 && audit.errors.is_empty() && audit.skipped.is_empty() {
        audit.errors.extend(options.lack());
    }
    audit
}

/// Takes any bytes for a file, and audits the code that they hold. This is for a coverage-guided fuzzer.
pub fn audit_bytes(bytes: &[u8]) -> Audit {
    let auditor = Auditor { options: &AuditOptions::default(), audit: Mutex::default(), progress: &|_| () };
    let result = auditor.binary(&Binary::of_bytes(Path::new("input"), bytes.to_vec()));
    let mut audit = auditor.audit.into_inner().unwrap_or_else(PoisonError::into_inner);
    audit.errors.extend(result.err().map(|error| error.to_string()));
    audit
}

impl AuditOptions {
    /// The target that the user has named for code of this processor, if any is to be audited.
    fn choose(&self, processor: Processor) -> Option<Option<Target>> {
        if self.targets.is_empty() {
            return Some(None);
        }
        self.targets.iter().copied().find(|target| target.processor == processor).map(Some)
    }

    /// What the user asked for, where none of that was found.
    fn lack(&self) -> Option<String> {
        let targets: Vec<String> = self.targets.iter().map(Target::to_string).collect();
        match (&self.kernel, &targets[..]) {
            (None, []) => None,
            (None, _) => Some(format!("there is no code for {}", targets.join(" or "))),
            (Some(name), []) => Some(format!("there is no kernel or function `{name}`; --list names them")),
            (Some(name), _) => Some(format!("there is no kernel or function `{name}` for {}", targets.join(" or "))),
        }
    }
}

impl Auditor<'_> {
    fn update(&self, change: impl FnOnce(&mut Audit)) {
        let mut audit = self.audit.lock().unwrap_or_else(PoisonError::into_inner);
        change(&mut audit);
        (self.progress)(&audit);
    }

    /// Says whether the file has any device code.
    fn file(&self, path: &Path) -> Result<bool> {
        let target = if let [only] = self.options.targets[..] { Some(only) } else { None };
        let has_code = self.binary(&files::open(path, target)?)?;
        self.update(|audit| audit.files += u64::from(has_code));
        Ok(has_code)
    }

    fn binary(&self, binary: &Binary) -> Result<bool> {
        let mut count = 0;
        binary.each_piece(|piece| {
            count += 1;
            let result = match piece {
                Piece::Code(processor, read) => {
                    let Some(target) = self.options.choose(processor) else { return };
                    let audit = |bytes: Vec<u8>| self.object(binary.path(), &bytes, target);
                    read().and_then(audit).map_err(|cause| {
                        format!("{}: object {count}, for {processor}: {cause}", binary.path().display())
                    })
                }
                Piece::Other(_) if !self.options.targets.is_empty() => return,
                Piece::Other(name) => return self.update(|audit| *audit.skipped.entry(name).or_default() += 1),
            };
            self.update(|audit| audit.errors.extend(result.err()));
        })?;
        Ok(count > 0)
    }

    fn object(&self, path: &Path, bytes: &[u8], target: Option<Target>) -> Result<()> {
        let program = Program::load(bytes).map_err(|error| Error::Input(error.to_string()))?;
        let is_wanted = |name: &str| self.options.kernel.as_ref().is_none_or(|wanted| binary::is_named(name, wanted));
        // A processor's name alone says nothing of the wave size.
        let wave = target.map(|target| target.wave).filter(|&wave| wave != program.processor().default_wave());
        let functions = lanefuzz_audit::audit(&program, wave, &is_wanted);

        let mut part = Audit::of_object(path, bytes, &program, &functions);
        if self.options.lists {
            let metadata = CodeObject::read(bytes).and_then(|object| object.metadata()).unwrap_or_default();
            part.kernels = summary::rows(&program, &functions, &metadata);
        }
        self.update(|audit| audit.absorb(part));
        Ok(())
    }
}
