//! Chooses what each function of a build is compared with.
//!
//! MIR is its own reference. For LLVM IR it is the earliest MIR of llc's that the reference can run, and failing that
//! the code of another strategy. Each is made on first need, and one function does not spoil it for the others.

use crate::compiler::{Build, Strategy, calls};
use crate::ir_text::Definitions;
use crate::job::Job;
use crate::llc::Origin;
use crate::oracle::Standard;
use crate::source::Language;
use crate::verdict::Reason;
use lanefuzz_reference::Program;
use std::sync::{Arc, OnceLock};

const TRANSLATIONS: [Origin; 2] = [Origin::IrTranslator, Origin::Selection];

/// MIR that is ready to run, and the names of its functions that were not translated or not understood.
type Translation = (Arc<Program>, Vec<String>);

pub(crate) struct Standards<'a> {
    job: Job<'a>,
    build: &'a Build,
    input: OnceLock<Arc<Program>>,
    inexact: OnceLock<Vec<bool>>,
    translations: [OnceLock<Option<Translation>>; 2],
    peer: OnceLock<Option<Arc<Build>>>,
}

impl<'a> Job<'a> {
    pub(crate) fn standard(self, build: &'a Build) -> Standards<'a> {
        let (input, inexact, translations, peer) = Default::default();
        Standards { job: self, build, input, inexact, translations, peer }
    }
}

impl Standards<'_> {
    /// The best that there is for one function, where it comes from, and the function's position in its module.
    pub(crate) fn of(&self, name: &str) -> Result<(Standard, Origin, usize), Reason> {
        let (standard, origin) = if self.job.unit.language == Language::Mir {
            let program = self.input.get_or_init(|| self.job.program(self.job.unit.module.clone(), self.build));
            (Standard::Reference(program.clone()), Origin::Input)
        } else {
            self.translated(name).map_or_else(|| self.peer(name), Ok)?
        };
        let index = standard.module().functions.iter().position(|function| function.name == name);
        Ok((standard, origin, index.ok_or_else(|| Reason::Unsupported("llc emits no code for this function".into()))?))
    }

    /// Whether its floating-point results may depend on the strategy, so that only selected MIR says what they are.
    fn is_inexact(&self, name: &str) -> bool {
        let Job { unit, strategy, .. } = self.job;
        let inexact = self.inexact.get_or_init(|| Definitions::new(unit.text()).inexact());
        let mut functions = unit.module.functions.iter().zip(inexact);
        strategy.flags.iter().any(|flag| flag.contains("fp-"))
            || functions.any(|(function, &is_inexact)| is_inexact && function.name == name)
    }

    fn translated(&self, name: &str) -> Option<(Standard, Origin)> {
        let mut translations =
            TRANSLATIONS.into_iter().zip(&self.translations).skip(usize::from(self.is_inexact(name)));
        translations.find_map(|(origin, translation)| {
            let (program, rejected) = translation.get_or_init(|| self.translate(origin)).as_ref()?;
            let is_understood =
                |name: &str| program.first_unsupported(name).is_none() && rejected.iter().all(|other| other != name);
            let is_usable = calls::reachable(program.module(), name).into_iter().all(is_understood);
            is_usable.then(|| (Standard::Reference(program.clone()), origin))
        })
    }

    fn translate(&self, origin: Origin) -> Option<Translation> {
        let mut parsed = self.job.compiler.llc()?.translate(self.job.unit, self.job.strategy, origin)?;
        // What GlobalISel gave up on is printed as far as it came.
        let failed = parsed.module.functions.extract_if(.., |function| function.properties.is_true("failedISel"));
        let rejected =
            failed.map(|function| function.name).chain(parsed.rejected.into_iter().map(|(name, _)| name)).collect();
        Some((self.job.program(Arc::new(parsed.module), self.build), rejected))
    }

    fn peer(&self, name: &str) -> Result<(Standard, Origin), Reason> {
        let none = |why| Reason::Unsupported(format!("no MIR of this IR can be run, and {why}"));
        let module = &self.job.unit.module;
        if module.function(name).is_some_and(|function| function.signature.params.iter().any(|param| param.in_reg)) {
            return Err(none("only MIR says where `inreg` arguments go"));
        }
        if self.is_inexact(name) {
            return Err(none("another strategy may round otherwise"));
        }
        let peer = self.peer.get_or_init(|| self.compile_peer()).clone();
        let peer = peer.ok_or_else(|| none("no other strategy can stand in for it"))?;
        Ok((Standard::Peer(peer, module.clone()), Origin::OtherStrategy))
    }

    /// The same flags at another optimization level, which brings another allocator.
    fn compile_peer(&self) -> Option<Arc<Build>> {
        let Job { compiler, unit, strategy, .. } = self.job;
        let level = if strategy.flags.iter().any(|flag| flag == "-O0") { "-O2" } else { "-O0" };
        let kept = strategy.flags.iter().filter(|flag| flag.contains("mattr") || flag.contains("flat-scratch"));
        let other = Strategy::new(strategy.target, kept.cloned().chain([level.to_owned()]).collect());
        compiler.compile(unit, &other).ok().map(Arc::new)
    }
}
