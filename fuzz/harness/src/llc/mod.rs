//! Any `llc` as a compiler under test. It is probed rather than looked up, so an unknown build works too.

mod compile;
mod diagnosis;
mod fairness;
mod passes;
mod process;
mod run_line;
mod start;
mod strategy;

pub use compile::Origin;
pub(crate) use passes::{COLLECTOR, RELAXATION};
pub(crate) use run_line::target as run_line_target;
pub use strategy::{LLC_AXES, LlcAxis};

use crate::compiler::{Refusal, Strategy};
use crate::error::{Error, Result};
use lanefuzz_isa::{Processor, Target, WaveSize};
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

const INSTALL: &str =
    "Install one with the AMDGPU target, such as Debian's or Ubuntu's package llvm-22, and pass --llc llc-22";
const OLDEST_RELEASE: u32 = 14;

/// A strategy and its passes.
type Pipeline = (Strategy, Vec<String>);

/// An `llc` that has the AMDGPU target.
#[derive(Clone, Debug)]
pub struct Llc {
    path: PathBuf,
    version: String,
    release: u32,
    timeout: Duration,
    /// What it says to the flags of every axis, and to `-mcpu=help`.
    options: Arc<OnceLock<String>>,
    processors: Arc<OnceLock<String>>,
    /// The passes of the strategies that were asked about last.
    pipelines: Arc<Mutex<VecDeque<Pipeline>>>,
}

impl Llc {
    /// The processor time that one run may take, unless [`Llc::with_timeout`] says otherwise.
    pub const TIMEOUT: Duration = Duration::from_secs(30);

    /// Finds out what `path` is. A bare name is looked up in `PATH`.
    pub fn open(path: impl Into<PathBuf>) -> Result<Llc> {
        let path = path.into();
        let name = path.display().to_string();
        let finished = process::run(&path, &["--version"], &[], Llc::TIMEOUT).ok().filter(process::Finished::succeeded);
        let banner = String::from_utf8_lossy(
            &finished.ok_or_else(|| Error::Tool(format!("cannot run `{name}`. {INSTALL}")))?.stdout,
        )
        .into_owned();
        let version = banner
            .split_once("LLVM version ")
            .and_then(|(_, rest)| rest.split_whitespace().next())
            .unwrap_or_default()
            .to_owned();
        match version.split('.').next().and_then(|major| major.parse().ok()) {
            None => {
                Err(Error::Tool(format!("`{name} --version` names no LLVM version, so it is not an llc. {INSTALL}")))
            }
            Some(_) if !banner.contains("amdgcn") && !banner.contains("amdgpu") => {
                Err(Error::Tool(format!("`{name}` was built without the AMDGPU target. {INSTALL}")))
            }
            Some(..OLDEST_RELEASE) => Err(Error::Tool(format!(
                "`{name}` is LLVM {version}, and the oldest that works is {OLDEST_RELEASE}. {INSTALL}"
            ))),
            Some(release) => Ok(Llc {
                path,
                version,
                release,
                timeout: Llc::TIMEOUT,
                options: Arc::default(),
                processors: Arc::default(),
                pipelines: Arc::default(),
            }),
        }
    }

    /// The same llc, with another limit on the processor time of one run.
    pub fn with_timeout(self, timeout: Duration) -> Llc {
        Llc { timeout, ..self }
    }

    pub(crate) fn timeout(&self) -> Duration {
        self.timeout
    }

    /// The path, as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The version, such as `22.1.8`.
    pub(crate) fn version(&self) -> &str {
        &self.version
    }

    /// The major release.
    pub(crate) fn release(&self) -> u32 {
        self.release
    }

    fn help<'a>(&self, cache: &'a OnceLock<String>, arguments: &[&str]) -> &'a str {
        cache.get_or_init(|| {
            let finished = process::run(&self.path, arguments, &[], self.timeout);
            finished
                .map(|finished| String::from_utf8_lossy(&finished.stdout).into_owned() + &finished.stderr)
                .unwrap_or_default()
        })
    }

    /// Whether `-mcpu=help` lists this processor or feature. llc only warns of one that it does not know.
    fn lists(&self, name: &str) -> bool {
        let help = self.help(&self.processors, &["-mtriple=amdgcn-amd-amdhsa", "-mcpu=help"]);
        help.lines().any(|line| line.split_whitespace().next() == Some(name))
    }

    /// Whether it compiles for this processor.
    pub(crate) fn knows(&self, processor: Processor) -> bool {
        self.lists(processor.name())
    }

    /// Whether it has this flag of an axis. llc is given them all, since even `--help-hidden` leaves some out.
    fn takes(&self, flag: &str) -> bool {
        let flags = LLC_AXES.iter().flat_map(|axis| axis.values).flat_map(|value| value.split(' '));
        let complaints = self.help(&self.options, &flags.chain(["--version"]).collect::<Vec<_>>());
        !complaints.contains(&format!("Unknown command line argument '{flag}'"))
    }

    /// The arguments that spell a strategy.
    pub(crate) fn arguments(strategy: &Strategy) -> Vec<String> {
        let Target { processor, wave } = strategy.target;
        let wave = (processor.has_wave32() && wave == WaveSize::W64).then(|| "-mattr=+wavefrontsize64".to_owned());
        ["-mtriple=amdgcn-amd-amdhsa".to_owned(), format!("-mcpu={processor}")]
            .into_iter()
            .chain(wave)
            .chain(strategy.flags.iter().cloned())
            .collect()
    }

    fn invoke(&self, arguments: &[String], name: &str, input: &str) -> Result<Vec<u8>, Refusal> {
        let finished = process::run(&self.path, arguments, input.as_bytes(), self.timeout);
        diagnosis::output(
            finished.map_err(|error| Error::Tool(format!("cannot run `{}`: {error}", self.path.display())))?,
            name,
            self.timeout,
        )
    }

    /// Another program of the same build: `llc-22` gives `llvm-dis-22`. Where a script or a partial build has none
    /// beside it, that of the same release is looked up in `PATH`.
    pub(crate) fn sibling(&self, tool: &str) -> PathBuf {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        let beside = self.path.with_file_name(name.replacen("llc", tool, 1));
        let is_bare = self.path.components().count() == 1;
        if name.contains("llc") && (is_bare || beside.is_file()) {
            beside
        } else {
            format!("{tool}-{}", self.release).into()
        }
    }

    /// The text of bitcode.
    pub(crate) fn disassemble(&self, bitcode: &[u8]) -> Result<Vec<u8>, String> {
        let tool = self.sibling("llvm-dis");
        match process::run(&tool, &["-o", "-"], bitcode, self.timeout) {
            Ok(finished) if finished.succeeded() => Ok(finished.stdout),
            Ok(finished) => Err(format!("{} cannot read this bitcode: {}", tool.display(), finished.stderr.trim())),
            Err(error) => Err(format!("cannot run {}: {error}", tool.display())),
        }
    }
}
