//! The compilers under test, behind one trait.
//!
//! Invariant: no code outside this module asks which kind of compiler it has. It asks [`UnderTest`] for what it needs.

mod assembler;
mod build;
mod builtin;
mod children;
mod command;
mod diagnosis;
pub(crate) mod fairness;
mod frame;
mod frontend;
mod llvm;
mod object;
mod opaque;
mod plan;
mod process;
mod record;
mod refusal;
mod shapes;
mod spills;
mod stages;
mod trust;
mod under_test;

pub use assembler::Assembler;
pub(crate) use build::Build;
pub use builtin::Plant;
pub use children::interrupt_compilers;
pub use command::Command;
pub use fairness::{RULES, Rule};
pub(crate) use frame::Frame;
pub(crate) use frontend::Frontend;
pub(crate) use llvm::is_for_debugging;
pub use llvm::{LLC_AXES, Llc, LlcAxis};
pub use object::Object;
pub(crate) use plan::{Plan, Plans};
pub(crate) use process::Tool;
pub(crate) use record::{Details, Record};
pub(crate) use refusal::Refusal;
pub(crate) use spills::SpillSite;
pub(crate) use stages::{Stage, Stages};
pub use trust::Trust;
pub(crate) use under_test::{Compilation, Profile, Setting, Snapshots, UnderTest};

/// A compiler to test.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Compiler {
    /// The built-in backend, perhaps with a bug planted in its output.
    Builtin(Option<Plant>),
    /// An `llc`, or a `clang` in its place.
    Llc(Llc),
    /// Any program from LLVM IR to an object or assembly.
    Command(Command),
    /// Code that is already compiled.
    Object(Object),
}

impl From<Llc> for Compiler {
    fn from(llc: Llc) -> Compiler {
        Compiler::Llc(llc)
    }
}

impl Compiler {
    /// Its name and version, as reports give them.
    pub fn describe(&self) -> String {
        self.under_test().describe()
    }

    /// The same with its path, since a patched build has the version of its baseline.
    pub(crate) fn identify(&self) -> String {
        self.llc().map_or_else(|| self.describe(), |llc| format!("{} ({})", self.describe(), llc.path().display()))
    }

    /// The `llc`, if it is one.
    pub fn llc(&self) -> Option<&Llc> {
        if let Compiler::Llc(llc) = self { Some(llc) } else { None }
    }

    /// Whether it is LLVM, which takes a triple and flags.
    pub(crate) fn is_llvm(&self) -> bool {
        self.llc().is_some()
    }

    /// The edges of its own code that a compilation takes. `None` is for one that was not built to say.
    pub(crate) fn edges(&self) -> Option<impl Fn(&crate::program::Unit, &crate::verdict::Strategy) -> Vec<u64>> {
        let llc = self.llc().filter(|llc| llc.has_edges())?;
        Some(|unit: &_, strategy: &_| llc.edges(unit, strategy))
    }

    pub(crate) fn under_test(&self) -> &dyn UnderTest {
        match self {
            Compiler::Builtin(plant) => plant,
            Compiler::Llc(llc) => llc,
            Compiler::Command(command) => command,
            Compiler::Object(object) => object,
        }
    }
}
