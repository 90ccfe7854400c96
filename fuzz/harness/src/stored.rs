//! The files and folders that lanefuzz keeps. Each is written whole or not at all, and JSON has a `format` number.
//!
//! A file is written under a hidden name and renamed. A folder that exists cannot be replaced by one rename, so its
//! new files are gathered inside it, in a folder that one rename makes `.replacement`, and are then moved up.
//! Invariant: a file in `.replacement` stands for the one of that name above it, so readers go through [`file_in`].

use crate::error::{Error, Result};
use crate::text;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const DRAFT: &str = ".draft-";
const REPLACEMENT: &str = ".replacement";

pub(crate) fn json(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("every stored type has string keys") + "\n"
}

fn draft_of(path: &Path) -> PathBuf {
    path.with_file_name(format!("{DRAFT}{}", path.file_name().unwrap_or_default().to_string_lossy()))
}

fn write_through(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // What is there may be a link to somewhere else.
    let _ = fs::remove_file(path);
    File::create_new(path).and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_all()))
}

pub(crate) fn write(path: &Path, text: &str) -> Result<()> {
    // A device or a pipe is written to, not replaced.
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return fs::write(path, text).map_err(Error::file(path));
    }
    let draft = draft_of(path);
    write_through(&draft, text.as_bytes())
        .and_then(|()| fs::rename(&draft, path))
        .inspect_err(|_| drop(fs::remove_file(&draft)))
        .map_err(Error::file(path))
}

/// Puts all of `files` in `folder`, or none. Other files that are there stay.
pub(crate) fn write_folder(folder: &Path, files: &[(impl AsRef<Path>, impl AsRef<[u8]>)]) -> Result<()> {
    settle(folder)?;
    let destination = if folder.is_dir() { folder.join(REPLACEMENT) } else { folder.to_owned() };
    let draft = draft_of(&destination);
    drop(fs::remove_dir_all(&draft));
    fs::create_dir_all(&draft)
        .and_then(|()| files.iter().try_for_each(|(name, bytes)| write_through(&draft.join(name), bytes.as_ref())))
        .and_then(|()| fs::rename(&draft, &destination))
        .inspect_err(|_| drop(fs::remove_dir_all(&draft)))
        .map_err(Error::file(folder))?;
    settle(folder)
}

/// Ends a replacement of `folder`'s files, if one has begun.
fn settle(folder: &Path) -> Result<()> {
    let next = folder.join(REPLACEMENT);
    if !next.is_dir() || next.is_symlink() {
        return Ok(());
    }
    for path in list(&next)? {
        fs::rename(&path, folder.join(path.file_name().unwrap_or_default())).map_err(Error::file(&path))?;
    }
    fs::remove_dir(&next).map_err(Error::file(&next))
}

/// Where the file `name` of a folder is to be read.
pub(crate) fn file_in(folder: &Path, name: impl AsRef<Path>) -> PathBuf {
    Some(folder.join(REPLACEMENT).join(&name)).filter(|path| path.is_file()).unwrap_or_else(|| folder.join(name))
}

/// The same, unless a symbolic link leads there. One in a stranger's finding could bring any file into a report.
pub(crate) fn own_file(folder: &Path, name: impl AsRef<Path>) -> Result<PathBuf> {
    let path = file_in(folder, name);
    if path.is_symlink() || path.starts_with(folder.join(REPLACEMENT)) && folder.join(REPLACEMENT).is_symlink() {
        return Err(Error::Input(format!("{}: this is a symbolic link, which is not followed", path.display())));
    }
    Ok(path)
}

/// The name and the contents of each file of a folder, apart from symbolic links.
pub(crate) fn read_folder(folder: &Path) -> Result<Vec<(String, Vec<u8>)>> {
    let pending = if folder.join(REPLACEMENT).is_dir() { list(&folder.join(REPLACEMENT))? } else { Vec::new() };
    let paths = list(folder)?.into_iter().chain(pending);
    let names: BTreeSet<String> = paths.filter_map(|path| Some(path.file_name()?.to_str()?.to_owned())).collect();

    let mut files = Vec::new();
    for name in names {
        if let Some(path) = own_file(folder, &name).ok().filter(|path| path.is_file()) {
            files.push((name, fs::read(&path).map_err(Error::file(&path))?));
        }
    }
    Ok(files)
}

/// Tidies `folder` and those below it after a process that was killed while it wrote there.
pub(crate) fn recover(folder: &Path) -> Result<()> {
    if !folder.is_dir() {
        return Ok(());
    }
    settle(folder)?;
    for path in entries(folder)? {
        if is_draft(&path) {
            fs::remove_dir_all(&path).or_else(|_| fs::remove_file(&path)).map_err(Error::file(&path))?;
        } else if !path.is_symlink() {
            recover(&path)?;
        }
    }
    Ok(())
}

fn is_draft(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(DRAFT))
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
        .map_err(Error::file(folder))
}

/// What `folder` holds, in order and without drafts.
pub(crate) fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = entries(folder)?;
    paths.retain(|path| !is_draft(path));
    paths.sort();
    Ok(paths)
}

#[derive(Deserialize)]
struct Version {
    format: u32,
}

/// Whether the file is whole, and of a format after `latest`.
pub(crate) fn is_later(path: &Path, latest: u32) -> bool {
    read::<Version>(path, u32::MAX).is_ok_and(|version| version.format > latest)
}

/// Reads a JSON file whose format is at most `latest`.
pub(crate) fn read<T: DeserializeOwned>(path: &Path, latest: u32) -> Result<T> {
    let text = text::read(path)?;
    let malformed = |error: serde_json::Error| {
        let (line, column) = (error.line(), error.column());
        let cause = error.to_string().replace(&format!(" at line {line} column {column}"), "");
        Error::Input(format!("{}:{line}:{column}: {cause}", path.display()))
    };
    match serde_json::from_str::<Version>(&text).map_err(malformed)?.format {
        format if format > latest => {
            Err(Error::Input(format!("{}: this has format {format}, which needs a later lanefuzz", path.display())))
        }
        _ => serde_json::from_str(&text).map_err(malformed),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_whose_replacement_was_cut_short_reads_as_the_new_one() {
        let root = tempfile::tempdir().unwrap();
        let (folder, copy) = (root.path().join("folder"), root.path().join("copy"));
        write_folder(&folder, &[("moved", "new"), ("waiting", "old"), ("notes", "mine")]).unwrap();
        write_folder(&folder.join(REPLACEMENT), &[("waiting", "new")]).unwrap();
        fs::write(draft_of(&folder.join("half")), "ha").unwrap();
        let read = |path| fs::read_to_string(path).unwrap();
        assert_eq!(["moved", "waiting", "notes"].map(|name| read(file_in(&folder, name))), ["new", "new", "mine"]);

        write_folder(&copy, &read_folder(&folder).unwrap()).unwrap();
        recover(root.path()).unwrap();
        for folder in [folder, copy] {
            assert_eq!(entries(&folder).unwrap().len(), 3);
            assert_eq!(read(folder.join("waiting")), "new");
        }
    }
}
