//! Any build of LLVM as a compiler under test, through its llc or its clang.
//!
//! It is asked what it is like, and is not looked up by its version: forks and development builds differ from their number.

mod compile;
mod driver;
mod dump;
mod edges;
mod passes;
mod plans;
mod probe;
mod stages;
mod start;
mod strategy;
mod under_test;

pub(super) use driver::Driver;
pub(crate) use strategy::is_for_debugging;
pub use strategy::{LLC_AXES, LlcAxis};

use super::Tool;
use crate::error::{Error, Result};
use crate::program::{Language, Source, System};
use crate::text;
use crate::verdict::Strategy;
use probe::Answers;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

const INSTALL: &str =
    "Install one with the AMDGPU target, such as Debian's or Ubuntu's package llvm-22, and pass --llc llc-22";
const OLDEST_RELEASE: u32 = 14;
const BITCODE_MAGIC: &[u8] = b"BC\xc0\xde";

/// An `llc` that has the AMDGPU target, or a `clang` that has. A clang takes only LLVM IR.
#[derive(Clone, Debug)]
pub struct Llc {
    tool: Tool,
    driver: Driver,
    version: String,
    release: u32,
    answers: Arc<Answers>,
    optimizer: Arc<OnceLock<Option<Tool>>>,
    has_edges: Arc<OnceLock<bool>>,
}

impl Llc {
    /// The processor time that one run may take, unless [`Llc::with_timeout`] says otherwise.
    pub const TIMEOUT: Duration = Tool::TIME_LIMIT;

    /// Finds out what `path` is. A bare name is looked up in `PATH`.
    pub fn open(path: impl Into<PathBuf>) -> Result<Llc> {
        let tool = Tool::new(path);
        let name = tool.path.display().to_string();
        let refusal = |why: String| Error::Tool(format!("{why}. {INSTALL}"));

        let banner = tool.version().ok_or_else(|| refusal(format!("cannot run `{name}`")))?;
        let version_after = |words: &str| banner.split_once(words)?.1.split_whitespace().next();
        let (driver, version) = match version_after("clang version ") {
            Some(version) => (Driver::Clang, version),
            None => (Driver::Llc, version_after("LLVM version ").unwrap_or_default()),
        };
        let Some(release) = version.split('.').next().and_then(|major| major.parse().ok()) else {
            return Err(refusal(format!(
                "`{name} --version` names no LLVM version, so it is neither an llc nor a clang"
            )));
        };

        // Only llc lists its targets beside its version.
        let targets = match driver {
            Driver::Llc => banner.clone(),
            Driver::Clang => tool.run(&["-print-targets"], &[]).map(|finished| finished.text()).unwrap_or_default(),
        };
        if !targets.contains("amdgcn") && !targets.contains("amdgpu") {
            return Err(refusal(format!("`{name}` was built without the AMDGPU target")));
        }
        if release < OLDEST_RELEASE {
            return Err(refusal(format!("`{name}` is LLVM {version}, and the oldest that works is {OLDEST_RELEASE}")));
        }
        Ok(Llc {
            tool,
            driver,
            version: version.to_owned(),
            release,
            answers: Arc::default(),
            optimizer: Arc::default(),
            has_edges: Arc::default(),
        })
    }

    /// The newest llc or clang in `PATH` that has the AMDGPU target.
    pub(crate) fn newest() -> Result<Llc> {
        let mut candidates: Vec<_> = ["llc", "clang"].into_iter().flat_map(Tool::all_named).collect();
        candidates.sort_by_key(|&(release, _)| std::cmp::Reverse(release));
        let newest = candidates.into_iter().find_map(|(_, tool)| Llc::open(tool.path).ok());
        newest.ok_or_else(|| Error::Tool(format!("the reference for LLVM IR comes from an llc or a clang. {INSTALL}")))
    }

    /// One llc of each release in `PATH`, the oldest first.
    pub(crate) fn installed() -> &'static [Llc] {
        static INSTALLED: OnceLock<Vec<Llc>> = OnceLock::new();
        INSTALLED.get_or_init(|| {
            let opened = Tool::all_named("llc").into_iter().filter_map(|(_, tool)| Llc::open(tool.path).ok());
            let mut all: Vec<Llc> = opened.collect();
            all.sort_by_key(|llc| llc.release);
            all.dedup_by_key(|llc| llc.release);
            all
        })
    }

    /// What `opt -O2` makes of LLVM IR, if there is an opt whose output this llc can read.
    pub(crate) fn optimized(&self, source: &Source, strategy: &Strategy) -> Option<Source> {
        let opt = self.optimizer.get_or_init(|| {
            let opt = self.sibling("opt")?;
            (Llc::open(&opt.path).ok()?.release <= self.release).then_some(opt)
        });
        let conventions = strategy.flags.iter().filter(|flag| System::is_flag(flag));
        let mut arguments =
            Driver::Llc.arguments(&Strategy::new(strategy.target, conventions.cloned().collect()), false);
        arguments.extend(["-O2", "-S"].map(str::to_owned));
        let finished = opt.as_ref()?.run(&arguments, source.text.as_bytes()).ok()?;
        finished.succeeded().then(|| Source::new(&source.name, Language::Ir, &text::decode(&finished.stdout)))
    }

    /// The same llc, with another limit on the processor time of one run.
    pub fn with_timeout(self, timeout: Duration) -> Llc {
        Llc { tool: self.tool.with_time_limit(timeout), ..self }
    }

    /// The path, as it was given.
    pub fn path(&self) -> &Path {
        &self.tool.path
    }

    /// Another program of the same build: `llc-22` gives `llvm-dis-22`. Where a script or a partial build has none
    /// beside it, that of the same release is looked up in `PATH`, and then the newest.
    pub(super) fn sibling(&self, tool: &str) -> Option<Tool> {
        let own_name = self.path().file_name().unwrap_or_default().to_string_lossy();
        let mut candidates = Vec::new();
        if own_name.contains(self.driver.name()) {
            candidates.push(Tool::new(self.path().with_file_name(own_name.replacen(self.driver.name(), tool, 1))));
        }
        candidates.push(Tool::new(format!("{tool}-{}", self.release)));
        candidates.extend(Tool::all_named(tool).into_iter().map(|(_, tool)| tool));
        candidates.into_iter().find(Tool::exists)
    }

    /// The text of bitcode.
    fn disassemble(&self, bitcode: &[u8]) -> Result<String, String> {
        let (tool, arguments): (_, &[&str]) = match self.driver {
            Driver::Llc => {
                (self.sibling("llvm-dis").ok_or("bitcode needs llvm-dis, which is not installed")?, &["-o", "-"])
            }
            Driver::Clang => {
                let flags = &[
                    "-cc1",
                    "-triple",
                    "amdgcn-amd-amdhsa",
                    "-disable-llvm-passes",
                    "-emit-llvm",
                    "-x",
                    "ir",
                    "-o",
                    "-",
                    "-",
                ];
                (self.tool.clone(), flags)
            }
        };
        match tool.run(arguments, bitcode) {
            Ok(finished) if finished.succeeded() => Ok(text::decode(&finished.stdout)),
            Ok(finished) => {
                Err(format!("{} cannot read this bitcode: {}", tool.path.display(), finished.stderr.trim()))
            }
            Err(error) => Err(format!("cannot run {}: {error}", tool.path.display())),
        }
    }
}

impl Source {
    /// Reads a `.mir`, `.ll` or `.bc` file, or standard input for `-`. Bitcode needs `llc`, to find the `llvm-dis` beside it.
    pub fn read(path: &Path, llc: Option<&Llc>) -> Result<Source> {
        let bytes = Source::read_bytes(path)?;
        if !bytes.starts_with(BITCODE_MAGIC) {
            return Source::of_file(path, &bytes);
        }
        let name = path.display().to_string();
        let llc = llc.ok_or_else(|| Error::Usage(format!("{name}: this is LLVM bitcode, which needs --llc")))?;
        let text = llc.disassemble(&bytes).map_err(|why| Error::Input(format!("{name}: {why}")))?;
        Ok(Source::new(name, Language::Ir, &text))
    }
}
