//! Turns assembly into an object, with LLVM's assembler.

use super::Tool;
use crate::error::{Error, Result};
use crate::program::unknown_processor;
use crate::text;
use lanefuzz_isa::{Processor, Target, WaveSize};
use std::path::{Path, PathBuf};

const TARGET_DIRECTIVE: &str = ".amdgcn_target";

/// How to assemble.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Assembler {
    /// The llvm-mc or clang to run. Without it, the newest of each in `PATH` is tried.
    pub program: Option<PathBuf>,
    /// The target, in place of the one that the text names.
    pub target: Option<Target>,
}

impl Assembler {
    /// The object for `assembly`, which is the contents of the file at `path`. Other files are included from beside it.
    pub fn assemble(&self, assembly: &[u8], path: &Path) -> Result<Vec<u8>> {
        let text = text::decode(assembly);
        let setting =
            Setting::of(&text, self.target).map_err(|why| Error::Input(format!("{}: {why}", path.display())))?;
        // Each release takes the target directive only in its own spelling, and the flags say the same.
        let lines = text.lines().map(|line| if line.trim_start().starts_with(TARGET_DIRECTIVE) { "" } else { line });
        let input: String = lines.flat_map(|line| [line, "\n"]).collect();

        // An assembler may be older than the compiler that wrote the text, so the next is tried too.
        let mut complaint = None;
        for tool in self.candidates()? {
            let finished =
                tool.run(&setting.arguments(&tool, path), input.as_bytes()).map_err(Error::file(&tool.path))?;
            if finished.succeeded() {
                return Ok(finished.stdout);
            }
            let messages = finished.stderr.replace("<stdin>", &path.to_string_lossy());
            complaint.get_or_insert(format!("{} failed:\n{}", tool.path.display(), messages.trim_end()));
        }
        Err(Error::Input(complaint.expect("there is a candidate")))
    }

    fn candidates(&self) -> Result<Vec<Tool>> {
        let newest = |name| Some(Tool::all_named(name).into_iter().next()?.1);
        let mut tools: Vec<Tool> = match &self.program {
            Some(path) => vec![Tool::new(path)],
            None => ["llvm-mc", "clang"].into_iter().filter_map(newest).collect(),
        };
        tools.retain(Tool::exists);
        match &self.program {
            _ if !tools.is_empty() => Ok(tools),
            Some(path) => Err(Error::Tool(format!("cannot run `{}`", path.display()))),
            None => Err(Error::Tool(
                "assembly needs llvm-mc or clang: install LLVM (on Debian, the package llvm-22), or pass --llvm-mc"
                    .into(),
            )),
        }
    }
}

/// What an assembler must be told.
struct Setting {
    processor: Processor,
    features: Vec<String>,
}

impl Setting {
    fn of(text: &str, given: Option<Target>) -> Result<Setting, String> {
        let directive =
            |name| text.lines().find_map(|line| line.trim_start().strip_prefix(name)?.split_whitespace().next());
        // The processor and its settings follow the four parts of the triple, as in `amdgcn-amd-amdhsa--gfx90a:xnack-`.
        let id = directive(TARGET_DIRECTIVE).and_then(|id| id.trim_matches('"').splitn(5, '-').nth(4));
        let mut parts = id.into_iter().flat_map(|id| id.split(':'));
        let target = match (parts.next(), given) {
            (_, Some(target)) => target,
            (Some(name), None) => Processor::from_name(name).ok_or_else(|| unknown_processor(name).to_string())?.into(),
            (None, None) => {
                return Err("the assembly names no processor: add `.amdgcn_target`, or pass --target".into());
            }
        };

        let settings = parts.filter_map(|part| part.split_at_checked(part.len().checked_sub(1)?));
        let mut features: Vec<String> = settings.map(|(name, sign)| format!("{sign}{name}")).collect();
        let is_wide = directive(".amdhsa_wavefront_size32").map_or(target.wave == WaveSize::W64, |value| value == "0");
        if is_wide && target.processor.has_wave32() {
            features.push("+wavefrontsize64".to_owned());
        }
        Ok(Setting { processor: target.processor, features })
    }

    fn arguments(&self, tool: &Tool, path: &Path) -> Vec<String> {
        let processor = self.processor.to_string();
        let folder = path.with_file_name(".").to_string_lossy().into_owned();
        let is_clang = tool.path.file_name().is_some_and(|name| name.to_string_lossy().contains("clang"));
        let start: &[&str] = if is_clang { &["-cc1as", "-target-cpu", &processor] } else { &["-mcpu", &processor] };

        let mut words = start.to_vec();
        for feature in &self.features {
            words.extend([if is_clang { "-target-feature" } else { "-mattr" }, feature]);
        }
        words.extend(["-triple", "amdgcn-amd-amdhsa", "-filetype", "obj", "-I", &folder, "-o", "-", "-"]);
        words.into_iter().map(str::to_owned).collect()
    }
}
