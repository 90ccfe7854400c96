//! Finds and opens the files that may hold device code.

use crate::binary::{self, Binary};
use crate::compiler::Assembler;
use crate::error::{Error, Result};
use crate::options::is_assembly;
use crate::text;
use lanefuzz_isa::Target;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// `path` if it is no folder. Otherwise the objects, libraries and assembly below it, in order.
pub(super) fn below(path: &Path) -> Vec<Result<PathBuf>> {
    if !path.is_dir() {
        return vec![Ok(path.to_owned())];
    }
    let is_shown = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let entries = WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_shown);
    let file = |entry: walkdir::Result<DirEntry>| match entry {
        Ok(entry) => (entry.file_type().is_file() && may_have_code(entry.path())).then(|| Ok(entry.into_path())),
        Err(error) => Some(Err(Error::Input(error.to_string()))),
    };
    entries.filter_map(file).collect()
}

fn may_have_code(file: &Path) -> bool {
    if !is_assembly(file) {
        return file.extension().is_some_and(|extension| extension == "hsaco") || Binary::is_at(file);
    }
    // Triton keeps a kernel's assembly beside its object. Other assembly may be the host's.
    let is_for_device = || text::read(file).is_ok_and(|text| text.contains(".amdgcn_target"));
    !file.with_extension("hsaco").is_file() && is_for_device()
}

/// `target` is for assembly that names none.
pub(super) fn open(path: &Path, target: Option<Target>) -> Result<Binary> {
    if !is_assembly(path) {
        return Binary::open(path);
    }
    let object = Assembler { program: None, target }.assemble(&binary::read_whole(path)?, path)?;
    Ok(Binary::of_bytes(path, object))
}
