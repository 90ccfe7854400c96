//! Which of the programs that a stored file names may be run. People replay reproducers from a tracker.
//!
//! A program that is allowed here is still given only `--version` until that shows it to be LLVM.

use super::{Record, Tool};
use crate::error::{Error, Result};
use std::path::{Path, PathBuf};

/// What a finding or a header may do.
#[derive(Clone, Debug)]
pub struct Trust {
    /// The folders that came with the file. `None` trusts it with everything.
    received: Option<Vec<PathBuf>>,
    /// Where a relative path would lead to what was unpacked beside it.
    beside: Option<PathBuf>,
}

impl Trust {
    /// Anything, as `--trust` asks.
    pub const FULL: Trust = Trust { received: None, beside: None };

    /// For the finding or the file at `item`, which the user reached by naming `root`.
    pub fn limited(root: &Path, item: &Path) -> Trust {
        let item = absolute(item);
        let parent = item.parent().unwrap_or(&item).to_owned();
        let mut received = vec![absolute(root), if item.is_dir() { item.clone() } else { parent.clone() }];
        // A campaign's folder travels whole.
        if parent.ends_with("findings") {
            received.extend(parent.parent().map(Path::to_owned));
        }
        Trust { received: Some(received), beside: Some(parent) }
    }

    pub(crate) fn is_full(&self) -> bool {
        self.received.is_none()
    }

    pub(crate) fn allow_command(&self, line: &str) -> Result<()> {
        if self.is_full() {
            return Ok(());
        }
        Err(Error::Usage(format!(
            "it names the command `{line}`, which is run only with --trust; --command gives your own"
        )))
    }

    pub(crate) fn allow_program(&self, path: &Path) -> Result<()> {
        let (Some(received), Some(found)) = (&self.received, Tool::new(path).location()) else { return Ok(()) };
        // A link that came with the files may lead anywhere, and one elsewhere may lead into them.
        let folder = absolute(found.parent().filter(|folder| folder != &Path::new("")).unwrap_or(Path::new(".")));
        let is_received = |place: &Path| received.iter().any(|folder| place.starts_with(folder));
        let is_beside = found.is_relative() && self.beside.as_ref() == Some(&folder);
        // What the user has put in `PATH` is theirs, even below the folder that they named.
        let is_installed = found.is_absolute() && path.is_relative();
        if is_installed || !(is_received(&folder) || is_received(&absolute(&found)) || is_beside) {
            return Ok(());
        }
        Err(Error::Usage(format!(
            "it names the program `{}`, which came with the files and is run only with --trust; --llc gives your own",
            path.display()
        )))
    }

    /// Fails unless every program of `record` may be run. `has_own_llc` says that the user's takes the place of its llc.
    pub(crate) fn allow(&self, record: &Record, has_own_llc: bool) -> Result<()> {
        record.details.command.iter().try_for_each(|line| self.allow_command(line))?;
        match &record.llc {
            Some(path) if !has_own_llc => self.allow_program(path),
            _ => Ok(()),
        }
    }
}

fn absolute(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
