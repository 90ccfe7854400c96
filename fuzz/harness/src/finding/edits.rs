//! Writes a finding's files without losing what the user has made of them.
//!
//! The folder records a checksum of each file as lanefuzz wrote it. One that no longer has it is the user's.

use crate::error::{Error, Result};
use crate::stored;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

const FILE: &str = ".checksums.json";
const FORMAT: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
struct Checksums {
    format: u32,
    files: BTreeMap<String, u32>,
}

/// A file of a finding, with its contents.
pub(super) type File = (String, Vec<u8>);

/// The files of a folder as lanefuzz left them.
pub(super) struct Written<'a> {
    folder: &'a Path,
    /// `None` for a folder of the first release, which kept none.
    checksums: Option<Checksums>,
}

impl<'a> Written<'a> {
    pub(super) fn of(folder: &'a Path) -> Written<'a> {
        Written { folder, checksums: stored::own_file(folder, FILE).and_then(|path| stored::read(&path, FORMAT)).ok() }
    }

    fn contents(&self, name: &str) -> Option<Vec<u8>> {
        fs::read(stored::own_file(self.folder, name).ok()?).ok()
    }

    /// Whether the user has changed the file, or made it.
    pub(super) fn is_edited(&self, name: &str) -> bool {
        let Some(contents) = self.contents(name) else { return false };
        match &self.checksums {
            Some(checksums) => checksums.files.get(name) != Some(&crc32fast::hash(&contents)),
            // Nothing says so, but the draft is there to be edited.
            None => name == "issue.md",
        }
    }

    /// Puts all of `files` in the folder or none, and removes those of `stale` that are still as they were written.
    pub(super) fn update(&self, files: Vec<File>, stale: &[String]) -> Result<()> {
        let known = self.checksums.as_ref().map(|checksums| checksums.files.clone());
        let mut checksums = Checksums { format: FORMAT, files: known.unwrap_or_else(|| self.checksums_now()) };
        let mut written = Vec::new();
        for (mut name, contents) in files.into_iter().filter(|(name, _)| name != FILE) {
            let edited = self.contents(&name).filter(|old| *old != contents && self.is_edited(&name));
            match edited {
                // The record and the program must stay a pair, so the user's version moves aside.
                Some(old) if name.starts_with("repro.") && name != "repro.s" || name == "finding.json" => {
                    written.push((self.free_name(&name, "edited"), old));
                }
                Some(_) if self.is_edited(&variant(&name, "new")) => name = self.free_name(&name, "new"),
                Some(_) => name = variant(&name, "new"),
                None => {}
            }
            checksums.files.insert(name.clone(), crc32fast::hash(&contents));
            written.push((name, contents));
        }

        let is_stale = |name: &&String| !self.is_edited(name) && written.iter().all(|(kept, _)| kept != *name);
        let stale: Vec<&String> = stale.iter().filter(is_stale).collect();
        written.push((FILE.to_owned(), stored::json(&checksums).into_bytes()));
        stored::write_folder(self.folder, &written)?;
        for path in stale.into_iter().map(|name| self.folder.join(name)).filter(|path| path.exists()) {
            fs::remove_file(&path).map_err(Error::file(&path))?;
        }
        Ok(())
    }

    /// For a folder with no checksums, those of the files that are taken to be unchanged.
    fn checksums_now(&self) -> BTreeMap<String, u32> {
        let names = super::folder::all_files().filter(|name| !self.is_edited(name));
        names.filter_map(|name| Some((name.clone(), crc32fast::hash(&self.contents(&name)?)))).collect()
    }

    fn free_name(&self, name: &str, word: &str) -> String {
        let mut names =
            (1..).map(|count| if count == 1 { variant(name, word) } else { variant(name, &format!("{word}-{count}")) });
        names.find(|name| !self.folder.join(name).exists()).expect("a folder has only so many files")
    }
}

/// `issue.new.md` for `issue.md`.
fn variant(name: &str, word: &str) -> String {
    name.replacen('.', &format!(".{word}."), 1)
}
