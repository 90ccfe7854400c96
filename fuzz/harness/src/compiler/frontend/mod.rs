//! Turns HIP, OpenCL and C into LLVM IR, with the user's clang.

use super::{Compiler, Llc, Tool, UnderTest};
use crate::error::{Error, Result};
use crate::program::{Language, Source, Unit};
use crate::text;
use crate::verdict::Strategy;
use crate::workspace::Workspace;
use lanefuzz_isa::{Target, WaveSize};
use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

/// Templates take a front end far longer than any code generator.
const TIME_LIMIT: Duration = Duration::from_secs(600);
/// How clang starts to say that ROCm is not installed.
const LACKS_ROCM: [&str; 2] = ["cannot find ROCm device library", "cannot find HIP runtime"];

#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    Hip,
    OpenCl,
    C,
    Cpp,
}

impl Dialect {
    fn of(path: &Path) -> Option<Dialect> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "hip" | "cu" => Some(Dialect::Hip),
            "cl" => Some(Dialect::OpenCl),
            "c" => Some(Dialect::C),
            "cpp" | "cc" | "cxx" => Some(Dialect::Cpp),
            _ => None,
        }
    }

    fn arguments(self, target: Target) -> Vec<String> {
        let processor = target.processor;
        let language = match self {
            Dialect::Hip => "hip",
            Dialect::OpenCl => "cl",
            Dialect::C => "c",
            Dialect::Cpp => "c++",
        };
        let mut arguments = vec![format!("-x{language}"), "-O3".to_owned()];
        if self == Dialect::Hip {
            arguments.extend([format!("--offload-arch={processor}"), "--offload-device-only".to_owned()]);
        } else {
            arguments.extend(["--target=amdgcn-amd-amdhsa".to_owned(), format!("-mcpu={processor}")]);
        }
        if matches!(self, Dialect::C | Dialect::Cpp) {
            arguments.push("-nogpulib".to_owned());
        }
        if processor.has_wave32() && target.wave == WaveSize::W64 {
            arguments.push("-mwavefrontsize64".to_owned());
        }
        arguments
    }
}

/// A clang, and what the user tells it.
pub(crate) struct Frontend {
    clang: Llc,
    flags: Vec<String>,
}

impl Frontend {
    /// Whether the file is source, by its extension.
    pub(crate) fn takes(path: &Path) -> bool {
        Dialect::of(path).is_some()
    }

    /// With no path, it is the newest clang in `PATH` that has the AMDGPU target.
    pub(crate) fn open(path: Option<&Path>, flags: &[String]) -> Result<Frontend> {
        let newest = || {
            let mut installed = ["amdclang", "clang"].into_iter().flat_map(Tool::all_named);
            let lack = "source needs a clang with the AMDGPU target: install one, such as clang-22, or pass --clang";
            installed.find_map(|(_, tool)| Llc::open(tool.path).ok()).ok_or_else(|| Error::Tool(lack.into()))
        };
        Ok(Frontend { clang: path.map_or_else(newest, Llc::open)?, flags: flags.to_vec() })
    }

    /// The compiler to test on its IR: the user's choice, or else its own code generator.
    pub(crate) fn backend(&self, chosen: &Compiler) -> Compiler {
        if let Compiler::Builtin(None) = chosen { Compiler::Llc(self.clang.clone()) } else { chosen.clone() }
    }

    /// The optimized IR of the device code in the file at `path`.
    pub(crate) fn ir(&self, path: &Path, target: Option<Target>) -> Result<Source> {
        let name = path.display();
        let dialect = Dialect::of(path).expect("the caller has asked whether this is source");
        let target =
            target.ok_or_else(|| Error::Usage(format!("{name}: source needs --target, as in --target gfx942")))?;
        std::fs::metadata(path).map_err(Error::file(path))?;
        self.clang.check_target(target)?;

        let mut arguments: Vec<OsString> = dialect.arguments(target).into_iter().map(OsString::from).collect();
        arguments.extend(self.flags.iter().map(OsString::from));
        // The folder keeps a name that starts with a dash from being a flag.
        let file = if path.to_string_lossy().starts_with('-') { Path::new(".").join(path) } else { path.to_owned() };
        arguments.extend(["-S".into(), "-emit-llvm".into(), "-o".into(), "-".into(), file.into()]);

        let tool = Tool::new(self.clang.path()).with_time_limit(TIME_LIMIT);
        let mut finished = tool.run(&arguments, &[]).map_err(Error::file(&tool.path))?;
        if !finished.succeeded() && LACKS_ROCM.iter().any(|words| finished.stderr.contains(words)) {
            let headers = Workspace::new()?;
            arguments.extend(stand_in_for_rocm(dialect, headers.path())?);
            finished = tool.run(&arguments, &[]).map_err(Error::file(&tool.path))?;
            finished.stderr +=
                "\nROCm was not found, so only its basics were declared; --cflag=--rocm-path=DIR names it";
        }
        if !finished.succeeded() {
            return Err(Error::Input(format!("{name}: {} failed:\n{}", tool.path.display(), finished.stderr.trim())));
        }
        Ok(Source::new(name.to_string(), Language::Ir, &text::decode(&finished.stdout)))
    }

    /// The code object of that IR.
    pub(crate) fn object(&self, path: &Path, target: Option<Target>) -> Result<Vec<u8>> {
        let source = self.ir(path, target)?.without_markers();
        let strategy = Strategy::new(target.expect("there is no IR without one"), vec!["-O3".to_owned()]);
        let build = self.clang.clone().with_timeout(TIME_LIMIT).compile(&Unit::parse(&source)?, &strategy);
        Ok(build.map_err(|refusal| Error::Input(format!("{}: {}", source.name, refusal.into_reason())))?.object)
    }
}

/// Writes headers into `folder` that have what simple kernels need of ROCm, and gives the flags that use them.
fn stand_in_for_rocm(dialect: Dialect, folder: &Path) -> Result<Vec<OsString>> {
    let contents = if dialect == Dialect::Hip { include_str!("hip.h") } else { include_str!("opencl.h") };
    let header = folder.join("hip/hip_runtime.h");
    std::fs::create_dir(folder.join("hip"))
        .and_then(|()| std::fs::write(&header, contents))
        .map_err(Error::file(&header))?;

    let mut flags = vec!["-nogpulib".into(), "-isystem".into(), folder.into(), "-include".into(), header.into()];
    if dialect == Dialect::Hip {
        flags.push("-nogpuinc".into());
    }
    Ok(flags)
}
