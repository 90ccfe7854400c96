//! Random programs that stress spilling and stack frames.
//!
//! Every program is valid, terminates, and has a defined result for any arguments and any contents of memory. All its
//! choices come from one [`Unstructured`] stream, and any stream will do, an empty one too.
//!
//! ```
//! use lanefuzz_generate::{Config, generate_seeded};
//! use lanefuzz_mir::Stage;
//!
//! let program = generate_seeded(7, &Config::new("gfx1030".parse().unwrap(), Stage::Generic));
//! assert!(lanefuzz_mir::print(&program.module).contains("G_CONSTANT"));
//! assert!(program.ir().unwrap().contains("define"));
//! ```

mod choices;
mod clobber;
mod compiled;
mod machine;
mod portable;

use std::collections::BTreeSet;

use arbitrary::Unstructured;
use lanefuzz_isa::{ScratchMode, Target, abi};
use lanefuzz_mir::{Module, Stage};
use rand::{RngCore, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use choices::Choices;

/// What to generate.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Config {
    /// The target.
    pub target: Target,
    /// The stage of the MIR. There is no lowered program, so that stage gives an allocated one.
    pub stage: Stage,
    /// How selected and allocated programs reach private memory. They must be compiled with the same mode.
    pub scratch: ScratchMode,
    /// The start of every function's name. Programs with different prefixes can share a module.
    pub prefix: String,
    /// The major release of LLVM that must accept the program.
    pub release: u32,
    /// About how many instructions a program has on average.
    pub size: u32,
    /// Whether to write what LLVM takes only for PAL. A generic program may then be a pair of chain functions, and on
    /// gfx12 any other is a whole-wave function or a shader with dynamic VGPRs.
    pub has_chains: bool,
    /// Whether programs may limit their own registers tightly by attributes, for a compiler that has no flag to do so.
    pub has_budgets: bool,
    /// Whether a generic program may have what only LLVM IR can say. The program is then [`Program::ir`], and its module
    /// is only an outline, with an intrinsic for each such line. With `has_chains` it is a shader, an `amdgpu_gfx`
    /// function or a whole-wave function, and no chain function.
    pub has_idioms: bool,
    /// Whether those may be `bfloat`, DPP and matrix products, which only MIR from after selection gives a meaning.
    pub has_unmodelled: bool,
    /// Whether a selected or an allocated program is what the built-in backend makes of a generic one. It then has calls.
    /// That needs the processor's default scratch mode.
    pub is_compiled: bool,
}

impl Config {
    /// Programs for the latest release of LLVM, in the processor's default scratch mode.
    pub fn new(target: Target, stage: Stage) -> Self {
        let scratch = target.processor.default_scratch_mode();
        Self {
            target,
            stage,
            scratch,
            prefix: String::new(),
            release: abi::LATEST_RELEASE,
            size: 200,
            has_chains: false,
            has_budgets: false,
            has_idioms: false,
            has_unmodelled: false,
            is_compiled: false,
        }
    }
}

/// A generated program.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Program {
    /// The MIR.
    pub module: Module,
    /// The name of the kernel or function to run. It calls the others.
    pub entry: String,
    /// The flags that make llc start at this program's stage, when it is given as MIR.
    pub start_flags: &'static [&'static str],
    source: Option<portable::Source>,
}

impl Program {
    /// A generic program as LLVM IR, which every release from 14 reads. The functions get the attributes that they now have
    /// in [`Program::module`].
    pub fn ir(&self) -> Option<String> {
        link_ir([self])
    }
}

/// Several generic programs as one module of LLVM IR, unless one of them is of another stage.
pub fn link_ir<'a>(programs: impl IntoIterator<Item = &'a Program>) -> Option<String> {
    let (mut text, mut intrinsics) = (String::new(), BTreeSet::new());
    for program in programs {
        text += &portable::print_ir(program.source.as_ref()?, &program.module, &mut intrinsics);
    }
    text.extend(intrinsics);
    Some(text)
}

/// Several programs as one module of MIR.
pub fn link<'a>(programs: impl IntoIterator<Item = &'a Program>) -> Module {
    let mut linked = Module::default();
    for Program { module, .. } in programs {
        linked.functions.extend_from_slice(&module.functions);
        linked.declarations.extend_from_slice(&module.declarations);
    }
    linked
}

/// The program that these bytes describe.
pub fn generate(bytes: &mut Unstructured<'_>, config: &Config) -> Program {
    let choices = &mut Choices::new(bytes);
    let entry = format!("{}main", config.prefix);
    match config.stage {
        Stage::Generic => {
            let source = portable::build(choices, config, &entry);
            let module = portable::to_generic(&source, config.target);
            Program { module, entry, start_flags: &["-global-isel", "-start-after=irtranslator"], source: Some(source) }
        }
        // The backend lays a kernel's inputs out for the processor's own scratch mode.
        _ if config.is_compiled && config.scratch == config.target.processor.default_scratch_mode() => {
            compiled::build(choices, config, entry)
        }
        stage => {
            let module = Module::new(vec![machine::build(choices, config, &entry)]);
            let start_flags: &[&str] =
                if stage == Stage::Selected { &["-start-before=greedy"] } else { &["-start-before=prologepilog"] };
            Program { module, entry, start_flags, source: None }
        }
    }
}

/// The program for a seed.
pub fn generate_seeded(seed: u64, config: &Config) -> Program {
    generate(&mut Unstructured::new(&choices_of_seed(seed, config)), config)
}

/// The bytes from which [`generate`] makes the program for a seed.
pub fn choices_of_seed(seed: u64, config: &Config) -> Vec<u8> {
    /// More than a program's choices take for each instruction.
    const BYTES_PER_INSTRUCTION: usize = 24;
    let mut bytes = vec![0; BYTES_PER_INSTRUCTION * (config.size as usize + 50)];
    Xoshiro256PlusPlus::seed_from_u64(seed).fill_bytes(&mut bytes);
    bytes
}
