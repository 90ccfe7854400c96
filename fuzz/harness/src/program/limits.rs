//! How large a program may be. Each limit is far above any real one, and is checked before anything is parsed.

use super::{Language, Source};
use crate::error::{Error, Result};

/// Parsing takes up to forty times this. LLVM's largest test has a third of it, most of that in comments.
pub(crate) const MAX_FILE_BYTES: u64 = 32 << 20;
/// A large attention kernel has a tenth of this.
const MAX_FUNCTION_LINES: usize = 200_000;

pub(crate) fn too_large(name: &str) -> Error {
    Error::Input(format!("{name}: the file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20))
}

pub(super) fn check(source: &Source) -> Result<()> {
    if source.text.len() as u64 > MAX_FILE_BYTES {
        return Err(too_large(&source.name));
    }
    let (opening, closing) = if source.language == Language::Mir { ("name:", "...") } else { ("define ", "}") };
    let mut start = None;
    let mut length = 0;
    for (number, line) in (1..).zip(source.text.lines()) {
        let code = line.trim_start();
        if line.starts_with(opening) {
            start = Some(number);
            length = 0;
        } else if line.starts_with(closing) {
            start = None;
        } else if !code.is_empty() && !code.starts_with([';', '#']) {
            length += 1;
        }
        if let (Some::<u32>(start), true) = (start, length > MAX_FUNCTION_LINES) {
            let cause = format!("this function is longer than the limit of {MAX_FUNCTION_LINES} lines");
            return Err(Error::Input(format!("{}:{start}: {cause}", source.name)));
        }
    }
    Ok(())
}
