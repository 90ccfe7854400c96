//! Exit statuses, and writing to a terminal, a pipe or a file.

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

/// As `println!`, but a reader that has gone away, such as `head`, is no reason to panic.
macro_rules! say {
    ($($argument:tt)*) => {{
        use std::io::Write;
        let _ = writeln!(std::io::stdout(), $($argument)*);
    }};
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
