//! Exit statuses, and writing to a terminal, a pipe or a file.

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;
use std::sync::OnceLock;

/// As `println!`, but it never panics. [`finish`] says whether all was written.
macro_rules! say {
    ($($argument:tt)*) => {
        $crate::output::print_line(format_args!($($argument)*))
    };
}

/// As `eprintln!`, but it never panics. There is nowhere to say that this could not be written.
macro_rules! warn {
    ($($argument:tt)*) => {{
        use std::io::Write;
        let _ = writeln!(std::io::stderr(), $($argument)*);
    }};
}

/// Why standard output is incomplete. A reader that has gone away, such as `head`, has all that it wants.
static FAILURE: OnceLock<std::io::Error> = OnceLock::new();

pub(crate) fn print_line(line: std::fmt::Arguments) {
    note_failure(writeln!(std::io::stdout(), "{line}"));
}

fn note_failure(written: std::io::Result<()>) {
    if let Some(error) = written.err().filter(|error| error.kind() != std::io::ErrorKind::BrokenPipe) {
        FAILURE.get_or_init(|| error);
    }
}

/// Fails if some of standard output was lost, as on a full disk.
pub(crate) fn finish() -> crate::Result<()> {
    note_failure(std::io::stdout().flush());
    FAILURE.get().map_or(Ok(()), |error| Err(format!("standard output: {error}").into()))
}

/// In the order in which one outweighs another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Status {
    Clean,
    Inconclusive,
    Finding,
    BadInput,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> ExitCode {
        ExitCode::from(match status {
            Status::Clean => 0,
            Status::Finding => 1,
            Status::BadInput => 2,
            Status::Inconclusive => 3,
        })
    }
}

pub(crate) fn print_json(value: &impl serde::Serialize) {
    say!("{}", serde_json::to_string_pretty(value).expect("every reported type has string keys"));
}

/// Writes to a file, or to standard output for `-`.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> crate::Result<()> {
    let written = if path == Path::new("-") { std::io::stdout().write_all(bytes) } else { std::fs::write(path, bytes) };
    match written {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(format!("{}: {error}", path.display()).into())
        }
        _ => Ok(()),
    }
}

pub(crate) fn indented(text: &str, depth: usize) -> String {
    text.lines().map(|line| format!("{:depth$}{line}", "")).collect::<Vec<_>>().join("\n")
}

/// `1 run`, `2 runs`, `3 strategies`.
pub(crate) fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    match (count.try_into().unwrap_or(u64::MAX), noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (count, Some(stem)) => format!("{} {stem}ies", indicatif::HumanCount(count)),
        (count, None) => format!("{} {noun}s", indicatif::HumanCount(count)),
    }
}
