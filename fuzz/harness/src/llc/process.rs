//! Runs a program of LLVM's through pipes, with its time and memory capped. No file is written.

use std::ffi::OsStr;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::thread;
use std::time::Duration;
use wait_timeout::ChildExt;

const MEMORY_KIB: u64 = 8 << 20;
/// How many times the limit on processor time may pass on the clock, since the machine may be busy.
const CLOCK_FACTOR: u32 = 10;
/// More output than this is dropped, so that a compiler that prints without end cannot exhaust memory.
const MAX_OUTPUT: u64 = 1 << 28;

pub(super) struct Finished {
    /// `None` if it ran out of time.
    pub(super) status: Option<ExitStatus>,
    pub(super) stdout: Vec<u8>,
    pub(super) stderr: String,
}

impl Finished {
    pub(super) fn succeeded(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }
}

/// The shell sets the limits, which also end a child whose parent was killed. The child has a process group of its
/// own, so that Ctrl-C does not look like its crash.
#[cfg(unix)]
fn command(program: &Path, timeout: Duration) -> Command {
    use std::os::unix::process::CommandExt;
    let mut command = Command::new("/bin/sh");
    // The soft limit comes first, and on its signal llc says which pass and function it is in.
    let seconds = timeout.as_secs().max(1);
    let script = format!(
        "ulimit -c 0; ulimit -t {}; ulimit -S -t {seconds}; ulimit -v {MEMORY_KIB} 2>/dev/null; exec \"$0\" \"$@\"",
        seconds + 1
    );
    command.arg("-c").arg(script).arg(program).process_group(0);
    command
}

#[cfg(not(unix))]
fn command(program: &Path, _: Duration) -> Command {
    Command::new(program)
}

/// Whether the limit on processor time ended it, by SIGXCPU or SIGKILL. A script around llc exits with 128 more.
fn ran_out_of_time(status: ExitStatus) -> bool {
    #[cfg(unix)]
    return matches!(std::os::unix::process::ExitStatusExt::signal(&status), Some(9 | 24))
        || status.code() == Some(128 + 24);
    #[cfg(not(unix))]
    false
}

/// `timeout` limits processor time.
pub(super) fn run(
    program: &Path,
    arguments: &[impl AsRef<OsStr>],
    input: &[u8],
    timeout: Duration,
) -> io::Result<Finished> {
    let mut command = command(program, timeout);
    command
        .args(arguments)
        .env("LLVM_DISABLE_SYMBOLIZATION", "1")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn()?;
    let (stdin, stdout, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    // The readers are not joined after a timeout: a grandchild may still hold their pipes.
    let (stdout, stderr) = (thread::spawn(|| read(stdout)), thread::spawn(|| read(stderr)));
    let input = input.to_vec();
    // A program that stops reading early says why on its standard error.
    thread::spawn(move || stdin.map(|mut stdin| stdin.write_all(&input)));
    let Some(status) = child.wait_timeout(timeout * CLOCK_FACTOR)? else {
        child.kill()?;
        child.wait()?;
        return Ok(Finished { status: None, stdout: Vec::new(), stderr: String::new() });
    };
    let (stdout, stderr) = (stdout.join().unwrap_or_default(), stderr.join().unwrap_or_default());
    Ok(Finished {
        status: Some(status).filter(|&status| !ran_out_of_time(status)),
        stdout,
        stderr: String::from_utf8_lossy(&stderr).into_owned(),
    })
}

fn read(pipe: Option<impl Read>) -> Vec<u8> {
    let mut bytes = Vec::new();
    pipe.map(|pipe| pipe.take(MAX_OUTPUT).read_to_end(&mut bytes));
    bytes
}
