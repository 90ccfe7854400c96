//! All that the harness may ask of a compiler. docs/extending.md says how to add a kind.

use super::{Build, Compiler, Llc, Plan, Plans, Record, Refusal, SpillSite, Stages, Tool, spills};
use crate::error::Result;
use crate::program::{Language, RunLine, Source, Unit};
use crate::verdict::{Origin, PassRole, Reason, Strategy};
use lanefuzz_isa::{ScratchMode, Target};
use lanefuzz_mir::{Function, Module, Parsed, Stage};
use rand_xoshiro::Xoshiro256PlusPlus;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

/// A compiler under test. The methods with a body are for what not every compiler can do.
pub(crate) trait UnderTest: Sync {
    /// Its name and version, as reports give them.
    fn describe(&self) -> String;

    /// What a finding stores, to open it again.
    fn record(&self) -> Record;

    fn profile(&self) -> Profile;

    /// Fails if it cannot compile for `target`.
    fn check_target(&self, target: Target) -> Result<()>;

    /// The ways in which `check` compiles `unit`. With `flags`, that is the one that they spell.
    fn plans(&self, unit: &Unit, target: Option<Target>, flags: Option<&[String]>) -> Result<Plans>;

    /// The strategies that a campaign gives a generated program.
    fn random_strategies(&self, unit: &Unit, setting: Setting, random: &mut Xoshiro256PlusPlus) -> Vec<Strategy>;

    fn compile(&self, unit: &Unit, strategy: &Strategy) -> Result<Build, Refusal>;

    /// The code as assembly, if there is any.
    fn assembly(&self, unit: &Unit, strategy: &Strategy) -> Option<String>;

    /// The same compiler with another limit on the time of one run.
    fn with_time_limit(&self, limit: Duration) -> Compiler;

    /// Does what [`UnderTest::compile`] does for each strategy, as far as the caller goes on asking.
    fn compile_each<'a>(&'a self, unit: &'a Unit, strategies: &'a [Strategy]) -> Builds<'a> {
        Box::new(strategies.iter().map(move |strategy| self.compile(unit, strategy).map(Rc::new)))
    }

    /// The strategy under which `plan` compiles this function.
    fn strategy_for(&self, _unit: &Unit, plan: &Plan, _function: &Function) -> Result<Strategy, Reason> {
        Ok(plan.strategy.clone())
    }

    /// Whether it gives no code for `source` either when that is left as it is, and compiled as `line` says.
    fn fails_as_written(&self, _source: &Source, _line: Option<&RunLine>, _strategy: &Strategy) -> bool {
        true
    }

    /// The spills and reloads in what it made of `unit`.
    fn spill_sites(&self, unit: &Unit, strategy: &Strategy, build: &Build) -> Vec<SpillSite> {
        spills::find(build, || self.assembly(unit, strategy))
    }

    /// `base` with each other value of each axis.
    fn variations(&self, _unit: &Unit, _base: &Strategy) -> Vec<Strategy> {
        Vec::new()
    }

    /// Whether it has a flag that a campaign drew for another compiler.
    fn has_flag(&self, _flag: &str) -> bool {
        true
    }

    /// Whether the flag says what kind of input `unit` is, so that it cannot be compiled without.
    fn needs_flag(&self, _unit: &Unit, _flag: &str) -> bool {
        false
    }

    /// `strategy` with no flag to spare.
    fn plainest(&self, unit: &Unit, strategy: &Strategy) -> Strategy {
        let needed = strategy.flags.iter().filter(|flag| self.needs_flag(unit, flag));
        Strategy::new(strategy.target, needed.cloned().collect())
    }

    /// The MIR after each of its passes.
    fn snapshots<'a>(&'a self, _unit: &'a Unit, _strategy: &'a Strategy) -> Option<Snapshots<'a>> {
        None
    }

    /// The MIR of one compilation from before allocation to after the expansion of copies. That is only the first and
    /// the last, unless `wants_each`.
    fn stages(&self, _unit: &Unit, _strategy: &Strategy, _wants_each: bool) -> Result<Stages, Refusal> {
        Err(Reason::Unsupported("this compiler shows no MIR".into()).into())
    }

    /// What it makes of `unit` at later stages, where it would go on from there under the same strategy. The latest
    /// comes first.
    fn later_stages(&self, _unit: &Unit, _strategy: &Strategy) -> Vec<Arc<Module>> {
        Vec::new()
    }

    /// MIR of the LLVM IR in `unit`, to hold `build` against.
    fn translate(
        &self,
        _unit: &Unit,
        _strategy: &Strategy,
        _build: &Build,
        _origin: Origin,
    ) -> Result<Arc<Parsed>, Reason> {
        Err(Reason::Unsupported("this compiler makes no MIR of LLVM IR".into()))
    }

    /// Other code for `unit` with the same conventions as `build`, to hold it against where no MIR can be run.
    fn peer(&self, _unit: &Unit, _strategy: &Strategy, _build: &Build) -> Option<Build> {
        None
    }

    /// The one thing to hold `build` against, where the user has given an object for that.
    fn other_object(&self, _unit: &Unit, _build: &Build) -> Option<Result<Build, Reason>> {
        None
    }

    /// Why wrong code for this function is no finding. This is for rules that are too dear to check beforehand.
    fn excuse(&self, _unit: &Unit, _strategy: &Strategy, _function: &str) -> Option<Reason> {
        None
    }

    /// `source` as this compiler reads it when it is run by hand.
    fn respelled(&self, source: &Source, _target: Target) -> Source {
        source.clone()
    }

    /// What it prints for `source` when it is run by hand, for a lit test to pin.
    fn assembly_as_written(&self, _source: &Source, _strategy: &Strategy) -> Option<String> {
        None
    }

    /// The compiler without the bug that was planted in it, if one was.
    fn unplanted(&self) -> Option<Compiler> {
        None
    }

    /// The build of LLVM that it is or goes with.
    fn llvm(&self) -> Option<&Llc> {
        None
    }
}

/// The outcome of each of several compilations. Those that gave the same code share one build.
pub(crate) type Builds<'a> = Box<dyn Iterator<Item = Result<Rc<Build>, Refusal>> + 'a>;

/// What a compiler takes, and what it costs to run.
#[derive(Clone, Copy)]
pub(crate) struct Profile {
    pub(crate) reads_mir: bool,
    pub(crate) reads_ir: bool,
    /// How many generated programs should share a module. One that is slow to start wants many.
    pub(crate) batch_size: u64,
    /// The processor time that one run may take, where there is a limit.
    pub(crate) time_limit: Option<Duration>,
    /// Whether its builds say which spill and frame paths they took.
    pub(crate) counts_paths: bool,
    /// Whether the selected MIR that [`UnderTest::translate`] gives is its own, and so has its choices of rounding.
    pub(crate) shows_selection: bool,
    /// Whether it has [`UnderTest::stages`].
    pub(crate) shows_stages: bool,
    /// Whether its code was compiled elsewhere, and so by flags that are not known, from a text with no labels.
    pub(crate) is_given: bool,
    /// The release of LLVM whose inputs the generator should keep to.
    pub(crate) release: u32,
}

impl Profile {
    pub(crate) fn is_batched(self) -> bool {
        self.batch_size > 1
    }

    /// The language in which it gets a generated program of this stage, if it can take one.
    pub(crate) fn language_for(self, stage: Stage) -> Option<Language> {
        if stage == Stage::Generic && self.reads_ir {
            Some(Language::Ir)
        } else {
            self.reads_mir.then_some(Language::Mir)
        }
    }
}

/// What a program was generated for.
#[derive(Clone, Copy)]
pub(crate) struct Setting {
    pub(crate) target: Target,
    pub(crate) stage: Stage,
    pub(crate) scratch: ScratchMode,
    /// The flags that start llc at its MIR.
    pub(crate) start_flags: &'static [&'static str],
}

/// The MIR after each pass of one compilation, fetched on demand.
pub(crate) struct Snapshots<'a> {
    /// The passes in order, by the compiler's own names.
    pub(crate) passes: Vec<String>,
    pub(crate) after: Box<dyn Fn(usize) -> Result<Arc<Module>, Reason> + 'a>,
    /// Whether they were printed and read again. Instructions then have other lines, and stack objects other numbers.
    pub(crate) are_printed: bool,
}

impl Snapshots<'_> {
    /// The position of the first pass with this role.
    pub(crate) fn position(&self, role: PassRole) -> Option<usize> {
        self.passes.iter().position(|pass| role.is(pass))
    }

    /// What the compiler calls the pass with this role.
    pub(crate) fn name_of(&self, role: PassRole) -> String {
        self.position(role).map_or(role.name(), |position| &self.passes[position]).to_owned()
    }
}

/// One program, compiled one way.
#[derive(Clone, Copy)]
pub(crate) struct Compilation<'a> {
    pub(crate) compiler: &'a dyn UnderTest,
    pub(crate) unit: &'a Unit,
    pub(crate) strategy: &'a Strategy,
}

impl<'a> Compilation<'a> {
    pub(crate) fn new(compiler: &'a Compiler, unit: &'a Unit, strategy: &'a Strategy) -> Compilation<'a> {
        Compilation { compiler: compiler.under_test(), unit, strategy }
    }

    pub(crate) fn build(self) -> Result<Build, Refusal> {
        self.compiler.compile(self.unit, self.strategy)
    }

    pub(crate) fn snapshots(self) -> Option<Snapshots<'a>> {
        self.compiler.snapshots(self.unit, self.strategy)
    }

    /// The strategy without one flag, unless the unit needs that.
    pub(crate) fn without_flag(self, position: usize) -> Option<Strategy> {
        let mut strategy = self.strategy.clone();
        let flag = strategy.flags.remove(position);
        if self.compiler.needs_flag(self.unit, &flag) { None } else { Some(strategy) }
    }

    /// The strategies with one flag fewer, then those with one more.
    pub(crate) fn neighbours(self) -> Vec<Strategy> {
        let fewer = (0..self.strategy.flags.len()).filter_map(|position| self.without_flag(position));
        fewer.chain(self.compiler.variations(self.unit, self.strategy)).collect()
    }
}

impl Compiler {
    /// Reads a `.mir` or `.ll` file, or a `.bc` file if this compiler takes LLVM IR.
    pub fn read(&self, path: &std::path::Path) -> Result<Source> {
        Source::read(path, self.under_test().llvm())
    }

    /// `source` as this compiler reads it when it is run by hand. Releases of LLVM spell MIR differently.
    pub(crate) fn respelled(&self, source: &Source, target: Target) -> Source {
        self.under_test().respelled(source, target)
    }

    /// The llvm-reduce that goes with it, if there is one.
    pub(crate) fn llvm_reduce(&self) -> Option<Tool> {
        self.under_test().llvm()?.sibling("llvm-reduce")
    }
}
