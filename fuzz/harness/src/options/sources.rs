//! Opens whatever a user has of a kernel: its source, its IR, its object, a library, or its folder in Triton's cache.

use crate::binary::{self, Binary, TritonKernel};
use crate::check::CheckOptions;
use crate::compiler::{Assembler, Compiler, Frontend};
use crate::error::{Error, Result};
use crate::program::Source;
use lanefuzz_isa::object::KernelMetadata;
use lanefuzz_machine::{Kernel, Program};
use std::path::{Path, PathBuf};

/// How HIP, OpenCL and C source is compiled.
#[derive(Debug, Default, clap::Args)]
pub struct SourceArgs {
    /// The clang that compiles .hip, .cu, .cl, .c and .cpp files [default: the newest on the PATH]
    #[arg(long, value_name = "PATH")]
    clang: Option<PathBuf>,
    /// One more flag for it, as in --cflag=-DTILE=64
    #[arg(long = "cflag", value_name = "FLAG", allow_hyphen_values = true)]
    cflags: Vec<String>,
}

/// One kernel, ready to run.
#[derive(Debug)]
#[non_exhaustive]
pub struct KernelFile {
    /// The code object that has it.
    pub program: Program,
    /// The kernel.
    pub kernel: Kernel,
    /// What the object says of its arguments.
    pub metadata: Option<KernelMetadata>,
    /// The dynamic LDS that it needs, where the compiler has said that.
    pub lds: Option<u32>,
    /// The shape of its workgroups, likewise.
    pub block: Option<[u32; 3]>,
}

impl SourceArgs {
    /// Whether `path` is the folder of one kernel in Triton's cache.
    pub fn is_kernel_folder(path: &Path) -> bool {
        TritonKernel::object_in(path).is_some()
    }

    fn frontend(&self) -> Result<Frontend> {
        Frontend::open(self.clang.as_deref(), &self.cflags)
    }

    /// The program at `path`, and `options` as they are for it. `object` is code to hold against it, in place of
    /// compiling any. The program may then be an object too.
    pub fn program(
        &self,
        path: &Path,
        object: Option<&Path>,
        options: &CheckOptions,
    ) -> Result<(Source, CheckOptions)> {
        let mut options = options.clone();
        let assembler = Assembler { program: None, target: options.target };
        let code = object.map(|object| self.binary(object, &assembler)).transpose()?;
        if let Some(folder) = object.filter(|object| object.is_dir()) {
            options.inputs.lds.get_or_insert(TritonKernel::open(folder)?.lds);
        }

        if Binary::is_at(path) || is_assembly(path) {
            let Some(code) = code else {
                return Err(Error::Usage(format!(
                    "{}: compiled code needs something to be held against: give its IR or another build, and this as \
                     --object; or simulate it alone with `lanefuzz run`",
                    path.display()
                )));
            };
            let both = (code, self.binary(path, &assembler)?);
            let (compiler, source) = Compiler::comparing(both, options.target, options.function.as_deref())?;
            return Ok((source, CheckOptions { compiler, ..options }));
        }

        if path.is_dir() {
            let kernel = TritonKernel::open(path)?;
            options.inputs.lds.get_or_insert(kernel.lds);
            options.compiler = options.compiler.holding(code.map_or_else(|| Binary::open(&kernel.object), Ok)?);
            return Ok((options.compiler.read(&kernel.ir)?, options));
        }

        let mut compiled = None;
        if Frontend::takes(path) {
            let frontend = self.frontend()?;
            let of_object = || Some(code.as_ref()?.processor(None, None).ok()?.into());
            options.target = options.target.or_else(of_object);
            options.compiler = frontend.backend(&options.compiler);
            compiled = Some(frontend.ir(path, options.target)?);
        }
        if let Some(code) = code {
            options.compiler = options.compiler.holding(code);
        }
        Ok((compiled.map_or_else(|| options.compiler.read(path), Ok)?, options))
    }

    /// The kernel called `name` at `path`, or the only one. The assembler's target chooses among processors.
    pub fn kernel(&self, path: &Path, assembler: &Assembler, name: Option<&str>) -> Result<KernelFile> {
        let in_file = |cause: String| Error::Input(format!("{}: {cause}", path.display()));
        let binary = self.binary(path, assembler)?;
        // The target only settles a choice: code for one processor is run on that.
        let asked = assembler.target.map(|target| target.processor);
        let processor = binary.processor(None, None).or_else(|_| binary.processor(asked, None))?;
        let object = binary.code(processor, name.as_slice())?;

        let program = Program::load(&object).map_err(|error| in_file(error.to_string()))?;
        let kernel = choose_kernel(&program, name).map_err(in_file)?.clone();
        let metadata = kernel.metadata_in(&object).map_err(|error| in_file(error.to_string()))?;
        let triton = path.is_dir().then(|| TritonKernel::open(path)).transpose()?;
        let required = metadata.as_ref().and_then(|metadata| metadata.required_workgroup_size);
        let block = triton.as_ref().map(|triton| [triton.block, 1, 1]).or(required);
        Ok(KernelFile { program, kernel, metadata, lds: triton.map(|triton| triton.lds), block })
    }

    fn binary(&self, path: &Path, assembler: &Assembler) -> Result<Binary> {
        if path.is_dir() {
            return Binary::open(&TritonKernel::open(path)?.object);
        }
        if Frontend::takes(path) {
            return Ok(Binary::of_bytes(path, self.frontend()?.object(path, assembler.target)?));
        }
        if is_assembly(path) {
            return Ok(Binary::of_bytes(path, assembler.assemble(&binary::read_whole(path)?, path)?));
        }
        Binary::open(path)
    }
}

pub(crate) fn is_assembly(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    ["s", "asm", "amdgcn"].iter().any(|known| extension == *known)
}

fn choose_kernel<'a>(program: &'a Program, name: Option<&str>) -> Result<&'a Kernel, String> {
    let list = |kernels: &[&Kernel]| binary::listed(kernels.iter().map(|kernel| kernel.name.as_str()));
    let all: Vec<&Kernel> = program.kernels().iter().collect();
    if let Some(exact) = name.and_then(|name| program.kernel(name)) {
        return Ok(exact);
    }
    let mut named = all.clone();
    named.retain(|kernel| name.is_none_or(|name| binary::is_named(&kernel.name, name)));
    match (&named[..], name) {
        ([only], _) => Ok(only),
        ([], Some(name)) if !all.is_empty() => Err(format!("there is no kernel `{name}`, only: {}", list(&all))),
        ([], _) => {
            Err("there is no kernel: one needs a descriptor (`.amdhsa_kernel`, or the amdhsa triple)".to_owned())
        }
        _ => Err(format!("there are several kernels; choose one with --kernel: {}", list(&named))),
    }
}
