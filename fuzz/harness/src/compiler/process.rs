//! The one place that starts a process. Each has its time and memory capped, and leaves no child behind.

use super::children;
use crate::text;
use std::ffi::{OsStr, OsString};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};
use wait_timeout::ChildExt;

const MEMORY_MIB: u64 = 8 << 10;
/// How many times the limit on processor time may pass on the clock, since the machine may be busy.
const CLOCK_FACTOR: u32 = 10;
/// More output than this is dropped, so that a compiler that prints without end cannot exhaust memory.
const MAX_OUTPUT: u64 = 1 << 28;
/// How long its outputs may stay open after it has ended. Only a child that has left its group can hold them.
const PIPE_PATIENCE: Duration = Duration::from_secs(1);
/// llc writes its dumps a word at a time. A reader that wakes for each word takes more time than the compilation.
const READ_PAUSE: Duration = Duration::from_micros(300);
/// SIGHUP, SIGINT, SIGKILL and SIGTERM, none of which a program brings on itself.
const FROM_OUTSIDE: [i32; 4] = [1, 2, SIGKILL, 15];
/// The exit statuses by which a shell, or the dynamic loader, says that a program could not be run.
const NOT_STARTED: [i32; 2] = [126, 127];
const SIGKILL: i32 = 9;
const SIGXCPU: i32 = 24;

/// A program that can be run.
#[derive(Clone, Debug)]
pub(crate) struct Tool {
    pub(crate) path: PathBuf,
    /// The processor time that one run may take.
    pub(crate) time_limit: Duration,
    /// A sanitizer reserves terabytes of address space, and cannot start under a limit on that. It has a limit of its own.
    is_sanitized: Arc<AtomicBool>,
    /// Where a sanitizer's runtime is to write the edges that a run takes.
    coverage: Option<PathBuf>,
}

/// What a run left.
pub(crate) struct Finished {
    /// `None` if it ran out of time.
    pub(crate) status: Option<ExitStatus>,
    pub(crate) stdout: Vec<u8>,
    pub(crate) stderr: String,
}

/// A process that is ended, with all that it has started, when this is dropped.
pub(crate) struct Running(Child);

impl Finished {
    pub(crate) fn succeeded(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }

    /// The signal that ended it.
    pub(crate) fn signal(&self) -> Option<i32> {
        self.status.and_then(signal)
    }

    pub(crate) fn was_killed(&self) -> bool {
        self.signal().is_some_and(|signal| FROM_OUTSIDE.contains(&signal))
    }

    /// A compiler that is being rebuilt is missing for a while, or not yet executable.
    pub(crate) fn has_started(&self) -> bool {
        !self.status.and_then(|status| status.code()).is_some_and(|code| NOT_STARTED.contains(&code))
    }

    /// Both its outputs.
    pub(crate) fn text(&self) -> String {
        text::decode(&self.stdout) + &self.stderr
    }
}

impl Tool {
    pub(crate) const TIME_LIMIT: Duration = Duration::from_secs(30);

    /// A bare name is looked up in `PATH`.
    pub(crate) fn new(path: impl Into<PathBuf>) -> Tool {
        Tool { path: path.into(), time_limit: Tool::TIME_LIMIT, is_sanitized: Arc::default(), coverage: None }
    }

    pub(crate) fn with_coverage_in(self, folder: &Path) -> Tool {
        Tool { coverage: Some(folder.to_owned()), ..self }
    }

    pub(crate) fn with_time_limit(self, time_limit: Duration) -> Tool {
        Tool { time_limit, ..self }
    }

    /// The programs in `PATH` that are called `name` or `name-RELEASE`, with their releases, the newest first.
    pub(crate) fn all_named(name: &str) -> Vec<(Option<u32>, Tool)> {
        let folders = std::env::var_os("PATH").unwrap_or_default();
        let entries = std::env::split_paths(&folders).flat_map(std::fs::read_dir).flatten().flatten();
        let mut found: Vec<(Option<u32>, String)> = Vec::new();
        for file in entries.filter_map(|entry| entry.file_name().into_string().ok()) {
            let release = file.strip_prefix(name).and_then(|rest| rest.strip_prefix('-')?.parse().ok());
            if release.is_some() || file == name {
                found.push((release, file));
            }
        }
        found.sort();
        found.dedup();
        found.into_iter().rev().map(|(release, file)| (release, Tool::new(file))).collect()
    }

    /// Whether there is such a file, or such a program in `PATH`.
    pub(crate) fn exists(&self) -> bool {
        self.location().is_some()
    }

    /// The file that would be run.
    pub(crate) fn location(&self) -> Option<PathBuf> {
        if self.path.components().count() > 1 {
            return self.path.is_file().then(|| self.path.clone());
        }
        let folders = std::env::var_os("PATH").unwrap_or_default();
        std::env::split_paths(&folders).map(|folder| folder.join(&self.path)).find(|file| file.is_file())
    }

    /// What it says to `--version`. If it cannot start under the limit on address space, that is lifted.
    pub(crate) fn version(&self) -> Option<String> {
        let ask = || self.run_once(&["--version"], &[]).ok().filter(Finished::succeeded);
        let answer = ask().or_else(|| {
            self.is_sanitized.store(true, Ordering::Relaxed);
            ask()
        });
        Some(text::decode(&answer?.stdout))
    }

    /// Runs it to its end, through pipes.
    pub(crate) fn run(&self, arguments: &[impl AsRef<OsStr>], input: &[u8]) -> io::Result<Finished> {
        let was_sanitized = self.is_sanitized.load(Ordering::Relaxed);
        let finished = self.run_once(arguments, input)?;
        // Whatever killed it has most likely passed.
        if finished.was_killed() {
            return self.run_once(arguments, input);
        }
        if was_sanitized || finished.succeeded() || !finished.stderr.contains("Sanitizer") {
            return Ok(finished);
        }
        self.is_sanitized.store(true, Ordering::Relaxed);
        self.run_once(arguments, input)
    }

    fn run_once(&self, arguments: &[impl AsRef<OsStr>], input: &[u8]) -> io::Result<Finished> {
        let mut command = self.command();
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let started = Instant::now();
        let mut running = Running(children::start(&mut command)?);

        let stdin = running.0.stdin.take();
        let input = input.to_vec();
        // A program that stops reading early says why on its standard error.
        thread::spawn(move || stdin.map(|mut stdin| stdin.write_all(&input)));
        let stdout = read_in_thread(running.0.stdout.take());
        let stderr = read_in_thread(running.0.stderr.take());

        let status = running.0.wait_timeout(self.time_limit.saturating_mul(CLOCK_FACTOR))?;
        // A child that it left behind would keep the pipes open.
        drop(running);

        // The hard limit on processor time sends SIGKILL too, but no sooner than that time has passed on the clock.
        let is_out_of_time = |status: &ExitStatus| match signal(*status) {
            Some(SIGKILL) => started.elapsed() > self.time_limit,
            signal => signal == Some(SIGXCPU),
        };
        let status = status.filter(|status| !is_out_of_time(status));
        Ok(Finished { status, stdout: drain(&stdout), stderr: text::decode(&drain(&stderr)) })
    }

    /// Starts it with no input or output, and with its temporary files in `folder`.
    pub(crate) fn start(&self, arguments: &[OsString], folder: &Path) -> io::Result<Running> {
        let mut command = self.command();
        command.args(arguments).env("TMPDIR", folder).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        children::start(&mut command).map(Running)
    }

    fn command(&self) -> Command {
        let mut command = self.limited();
        // LLVM leaks on purpose at its end. The user's own options come later, and so prevail.
        let mut sanitizer = OsString::from(format!("detect_leaks=0:hard_rss_limit_mb={MEMORY_MIB}:"));
        sanitizer.extend(std::env::var_os("ASAN_OPTIONS"));
        if let Some(folder) = &self.coverage {
            // A build with no other sanitizer has the runtime of UBSan.
            let options = format!(":coverage=1:coverage_dir='{}'", folder.display());
            sanitizer.push(&options);
            command.env("UBSAN_OPTIONS", options);
        }
        command.env("ASAN_OPTIONS", sanitizer).env("LLVM_DISABLE_SYMBOLIZATION", "1");
        command
    }

    /// The shell sets the limits.
    #[cfg(unix)]
    fn limited(&self) -> Command {
        // The soft limit comes first, and on its signal llc says which pass and function it is in.
        let seconds = self.time_limit.as_secs().max(1);
        let mut script = format!("ulimit -c 0; ulimit -t {}; ulimit -S -t {seconds}; ", seconds + 1);
        if !self.is_sanitized.load(Ordering::Relaxed) {
            script += &format!("ulimit -v {} 2>/dev/null; ", MEMORY_MIB << 10);
        }

        let mut command = Command::new("/bin/sh");
        command.arg("-c").arg(script + "exec \"$0\" \"$@\"").arg(&self.path);
        command
    }

    #[cfg(not(unix))]
    fn limited(&self) -> Command {
        Command::new(&self.path)
    }
}

impl Running {
    /// Waits for at most `time`, and says whether it has ended.
    pub(crate) fn ends_within(&mut self, time: Duration) -> io::Result<bool> {
        Ok(self.0.wait_timeout(time)?.is_some())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        children::end(&mut self.0);
    }
}

/// A script around a program exits with 128 more than the signal that ended that.
fn signal(status: ExitStatus) -> Option<i32> {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return Some(signal);
    }
    status.code().filter(|code| (129..160).contains(code)).map(|code| code - 128)
}

/// What comes through the pipe, piece by piece.
fn read_in_thread(pipe: Option<impl Read + Send + 'static>) -> mpsc::Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    let Some(pipe) = pipe else { return receiver };
    thread::spawn(move || {
        let mut pipe = pipe.take(MAX_OUTPUT);
        let mut piece = vec![0; 1 << 16];
        while let Ok(length @ 1..) = pipe.read(&mut piece) {
            if sender.send(piece[..length].to_vec()).is_err() {
                break;
            }
            if length < piece.len() / 16 {
                thread::sleep(READ_PAUSE);
            }
        }
    });
    receiver
}

/// All the pieces of a program that has ended.
fn drain(pieces: &mpsc::Receiver<Vec<u8>>) -> Vec<u8> {
    let deadline = Instant::now() + PIPE_PATIENCE;
    let mut bytes = Vec::new();
    while let Ok(piece) = pieces.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
        bytes.extend(piece);
    }
    bytes
}
