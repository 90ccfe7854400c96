//! The built-in backend as a compiler under test. Its panics are caught here, and are findings.

use super::{Build, Facts, Frame, Refusal, Snapshots, Strategy, Unit};
use crate::error::{Error, Result};
use crate::plant::Plant;
use crate::source::Language;
use crate::verdict::{Failure, Kind, Reason};
use lanefuzz_codegen::{self as codegen, Compilation, Compiled, Pass, Session};
use lanefuzz_isa::{Target, abi};
use lanefuzz_mir::Stage;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;
use std::sync::Arc;

/// How many mixed strategies `check` tries, after those that change one axis each.
const MIXED_STRATEGIES: usize = 24;

/// The settings that each make up to three times as much code, of the same few sequences over and over.
const COSTLY: [(&str, &str); 4] = [
    ("sgpr-allocator", "fast"),
    ("sgpr-allocator", "spill-all"),
    ("vgpr-allocator", "spill-all"),
    ("sgpr-spill", "memory"),
];
/// How often those are drawn, beside the others. At the same rate they would take most of the time.
const COSTLY_SHARE: f64 = 0.25;

/// Compiles one program under any number of strategies.
pub(crate) struct Builtin<'a> {
    unit: &'a Unit,
    target: Target,
    plant: Option<Plant>,
    session: Session<'a>,
}

impl<'a> Builtin<'a> {
    pub(crate) fn new(unit: &'a Unit, target: Target, plant: Option<Plant>) -> Builtin<'a> {
        Builtin { unit, target, plant, session: Session::new(&unit.module, target) }
    }

    pub(crate) fn compile(&mut self, strategy: &codegen::Strategy) -> Result<Build, Refusal> {
        let compiled = self.run(strategy)?;
        self.load(&compiled)
    }

    /// Does what [`Builtin::compile`] does for each strategy, but faster. All are loaded before any is run, for the reason
    /// that the session runs each pass on all of them.
    pub(crate) fn compile_all(&mut self, strategies: &[codegen::Strategy]) -> Vec<Result<Rc<Build>, Refusal>> {
        // A planted bug needs the strategies one by one, and so does finding out whose panic it was.
        let together = self.plant.is_none().then(|| catch_panic(|| self.session.compile_all(strategies)).ok());
        let Some(together) = together.flatten() else {
            return strategies.iter().map(|strategy| self.compile(strategy).map(Rc::new)).collect();
        };
        let mut loaded: Vec<(&Arc<Compiled>, Rc<Build>)> = Vec::new();
        let mut builds = Vec::new();
        for (strategy, compiled) in strategies.iter().zip(&together) {
            let compiled = compiled.as_ref().map_err(|error| refusal(error, || self.failing_pass(strategy)));
            builds.push(compiled.and_then(|compiled| {
                if let Some((_, build)) = loaded.iter().find(|(known, _)| Arc::ptr_eq(known, compiled)) {
                    return Ok(build.clone());
                }
                self.load(compiled).map(Rc::new).inspect(|build| loaded.push((compiled, build.clone())))
            }));
        }
        builds
    }

    fn load(&self, compiled: &Compiled) -> Result<Build, Refusal> {
        let mut build = Build::load(
            &compiled.object,
            self.unit,
            &compiled.module,
            (self.target, compiled.scratch, abi::LATEST_RELEASE),
        )?;
        for (input, output) in self.unit.module.functions.iter().zip(&compiled.functions) {
            build.functions.push(Facts::new(input, Frame::of_builtin(input, &output.frame), output.callee_saved));
            let start = build.address(&output.name).unwrap_or(0);
            build.paths.extend(output.paths.iter().map(|&(path, offset)| (path, start + u64::from(offset))));
        }
        Ok(build)
    }

    pub(crate) fn assembly(&mut self, strategy: &codegen::Strategy) -> Option<String> {
        self.run(strategy).ok().map(|compiled| compiled.assembly())
    }

    fn run(&mut self, strategy: &codegen::Strategy) -> Result<Compiled, Refusal> {
        let compiled = catch_panic(|| match self.plant {
            None => self.session.compile(strategy),
            Some(_) => self.run_pass_by_pass(strategy, &mut None),
        });
        match compiled {
            Ok(Ok(compiled)) => Ok(compiled),
            Ok(Err(error)) => Err(refusal(&error, || self.failing_pass(strategy))),
            Err((place, message)) => {
                let description = format!("the backend panicked at {place}: {message}");
                Err(Failure::of_compiler(Kind::Crash, description, &message, self.failing_pass(strategy)).into())
            }
        }
    }

    /// Compiles without the session, so that a bug can be planted after any pass. `last` follows the passes that end.
    fn run_pass_by_pass(
        &self,
        strategy: &codegen::Strategy,
        last: &mut Option<Pass>,
    ) -> Result<Compiled, codegen::Error> {
        let mut compilation = Compilation::new(&self.unit.module, self.target, strategy)?;
        while let Some(pass) = self.step(&mut compilation)? {
            *last = Some(pass);
        }
        compilation.finish()
    }

    /// Compiles again, to name the pass that fails.
    fn failing_pass(&self, strategy: &codegen::Strategy) -> Option<String> {
        let mut last = None;
        let _ = catch_panic(|| self.run_pass_by_pass(strategy, &mut last));
        Pass::ALL.iter().find(|&&pass| Some(pass) > last).map(Pass::to_string)
    }

    fn step(&self, compilation: &mut Compilation) -> Result<Option<Pass>, codegen::Error> {
        let pass = compilation.step()?;
        if let Some((plant, pass)) = self.plant.zip(pass) {
            let scratch = compilation.scratch_mode();
            plant.apply(pass, compilation.module_mut(), self.target, scratch);
        }
        Ok(pass)
    }

    pub(crate) fn snapshots(&self, strategy: &codegen::Strategy) -> Option<Snapshots<'static>> {
        let (mut passes, mut modules) = (Vec::new(), Vec::new());
        let mut compilation = Compilation::new(&self.unit.module, self.target, strategy).ok()?;
        while let Ok(Ok(Some(pass))) = catch_panic(|| self.step(&mut compilation)) {
            passes.push(pass.to_string());
            modules.push(compilation.module().clone());
        }
        Some(Snapshots {
            passes,
            after: Box::new(move |index| modules.get(index).cloned().map(super::spelling::as_llvm).map(Arc::new)),
        })
    }
}

fn refusal(error: &codegen::Error, pass: impl FnOnce() -> Option<String>) -> Refusal {
    match error {
        codegen::Error::OutOfRegisters { .. } => Reason::OutOfRegisters(error.to_string()).into(),
        codegen::Error::StrategyMismatch(_) => Error::Usage(error.to_string()).into(),
        codegen::Error::Misallocated { .. } => {
            Failure::of_compiler(Kind::Verifier, error.to_string(), "misallocated", pass()).into()
        }
        _ if error.is_bug() => Failure::of_compiler(Kind::Verifier, error.to_string(), "unencodable", pass()).into(),
        _ => Reason::Unsupported(error.to_string()).into(),
    }
}

thread_local! {
    /// `Some` while this thread's panics are being caught. It then takes the place and message of one.
    static CAUGHT: RefCell<Option<(String, String)>> = const { RefCell::new(None) };
}

/// Runs `work`, and gives the place and message of its panic instead of printing them. Other panics print as usual.
fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, (String, String)> {
    static HOOK: std::sync::Once = std::sync::Once::new();
    HOOK.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            let details = (
                info.location().map(ToString::to_string).unwrap_or_default(),
                info.payload_as_str().unwrap_or_default().to_owned(),
            );
            if CAUGHT.with_borrow_mut(|caught| caught.as_mut().map(|caught| *caught = details)).is_none() {
                previous(info);
            }
        }));
    });
    CAUGHT.set(Some(Default::default()));
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    let caught = CAUGHT.take();
    result.map_err(|_| caught.unwrap_or_default())
}

pub(super) fn parse_strategy(strategy: &Strategy) -> Result<codegen::Strategy> {
    if strategy.flags.iter().any(|flag| flag.starts_with('-')) {
        return Err(Error::Usage(
            "these look like flags of llc, which need --llc; the built-in backend takes axis=value".into(),
        ));
    }
    let spelled = if strategy.flags.is_empty() { "default".to_owned() } else { strategy.flags.join(",") };
    spelled.parse().map_err(|error: codegen::ParseStrategyError| Error::Usage(error.to_string()))
}

impl Strategy {
    pub(crate) fn of_builtin(target: Target, strategy: &codegen::Strategy) -> Strategy {
        Strategy::new(target, strategy.settings().into_iter().map(|(axis, value)| format!("{axis}={value}")).collect())
    }
}

fn axes(unit: &Unit) -> impl Iterator<Item = &'static codegen::Axis> {
    let stage = unit.stage().unwrap_or(Stage::Generic);
    codegen::Strategy::AXES.iter().filter(move |axis| stage <= axis.stage)
}

/// A strategy with each axis that bears on `unit` changed or not at random. Its scratch mode may not fit.
pub(crate) fn random_strategy(unit: &Unit, random: &mut impl Rng) -> codegen::Strategy {
    let (mut strategy, chance) = (codegen::Strategy::default(), random.random_range(0.2..0.7));
    for axis in axes(unit) {
        let share = |value| if COSTLY.contains(&(axis.name, value)) { COSTLY_SHARE } else { 1.0 };
        if let Some(value) = axis.values[1..].choose(random).filter(|&&value| random.random_bool(chance * share(value)))
        {
            strategy.set(axis.name, value).expect("an axis takes its own values");
        }
    }
    strategy
}

/// `strategy`, in the default scratch mode if its own does not fit.
pub(crate) fn fitted(mut strategy: codegen::Strategy, unit: &Unit, target: Target) -> codegen::Strategy {
    if !strategy.fits(&unit.module, target) {
        strategy.scratch = codegen::Scratch::Default;
    }
    strategy
}

/// `base` with each other value of each axis.
pub(super) fn variations(unit: &Unit, base: &Strategy) -> Vec<Strategy> {
    let settings = axes(unit).flat_map(|axis| axis.values[1..].iter().map(|value| format!("{}={value}", axis.name)));
    settings.map(|setting| Strategy::new(base.target, [&base.flags[..], &[setting]].concat())).collect()
}

pub(super) fn strategies(unit: &Unit, target: Option<Target>, flags: Option<&[String]>) -> Result<Vec<Strategy>> {
    if unit.language == Language::Ir {
        return Err(Error::Usage(format!("{}: the built-in backend takes MIR; LLVM IR needs --llc", unit.name)));
    }
    let target = target.or_else(|| crate::llc::run_line_target(unit)).unwrap_or_else(|| unit.inferred_target());
    if let Some(flags) = flags {
        return Ok(vec![Strategy::new(target, flags.to_vec())]);
    }
    let default = Strategy::new(target, Vec::new());
    let single = [default.clone()]
        .into_iter()
        .chain(variations(unit, &default))
        .filter_map(|strategy| parse_strategy(&strategy).ok());
    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(0);
    let mixed = (0..MIXED_STRATEGIES).map(|_| fitted(random_strategy(unit, &mut random), unit, target));
    let mut strategies = Vec::new();
    for strategy in single.chain(mixed).filter(|strategy: &codegen::Strategy| strategy.fits(&unit.module, target)) {
        let strategy = Strategy::of_builtin(target, &strategy);
        strategies.extend((!strategies.contains(&strategy)).then_some(strategy));
    }
    Ok(if strategies.is_empty() { vec![default] } else { strategies })
}
