//! Reduces MIR.
//!
//! An edit must leave a fair input. So all that depends on a removed instruction goes with it, and no reload outlives
//! its spill. What restores EXEC or balances a call goes only with the rest of its construct.

mod details;
mod flow;
mod functions;
mod instructions;
mod markers;
mod pressure;
mod structure;
mod supply;
mod tidy;
mod tuples;

use super::test::{Test, prefix};
use super::{Edit, Kind, Program, Reducer};
use crate::error::Result;
use crate::finding::Finding;
use crate::program::{Source, Unit, marker};
use lanefuzz_isa::Target;
use lanefuzz_mir::{self as mir, BlockId, Function, Instr, Module, RegOperand};
use lanefuzz_reference::Marker;
use std::sync::Arc;
use structure::Structure;
use supply::Unsupplied;

/// A program of so few instructions gains nothing by starting at a later stage.
const SMALL: u64 = 8;

/// Invariant: each instruction has its own `line`, by which edits name it.
#[derive(Clone)]
pub(super) struct Mir {
    module: Module,
    fixed: Arc<Fixed>,
}

/// What no edit changes.
struct Fixed {
    name: String,
    entry: String,
    target: Target,
    /// Reads that had no source to begin with, such as those of reserved registers.
    unsupplied: Unsupplied,
}

/// The `line` of an instruction.
type Id = u32;

/// Where an instruction is.
struct At<'a> {
    function: &'a mut Function,
    block: BlockId,
    position: usize,
}

pub(super) fn shrink(reducer: &Reducer, finding: Finding, source: &Source, unit: &Unit) -> Result<(Finding, Source)> {
    let program = Mir::new(Module::clone(&unit.module), &source.name, &finding);
    let Some((mut program, mut finding)) = reducer.search(program, &finding, u64::MAX)? else {
        return Ok((finding, source.clone()));
    };
    if let Some((later, its_finding)) = program.advanced(reducer, &finding) {
        let reduced = reducer.search(later, &its_finding, program.instructions())?;
        (program, finding) =
            reduced.filter(|(later, _)| later.instructions() < program.instructions()).unwrap_or((program, finding));
    }
    Ok((finding, program.source()))
}

impl Mir {
    fn new(module: Module, name: &str, finding: &Finding) -> Mir {
        let mut module = marker::unlabelled(module);
        let blocks = module.functions.iter_mut().flat_map(|function| &mut function.blocks);
        blocks.flat_map(|block| &mut block.instrs).zip(1..).for_each(|(instr, id)| instr.line = id);
        let (entry, target, unsupplied) =
            (finding.function.clone(), finding.run.strategy.target, Unsupplied::of(&module));
        Mir { module, fixed: Arc::new(Fixed { name: name.to_owned(), entry, target, unsupplied }) }
    }

    /// What the compiler makes of the program on its way to the guilty pass, if that fails too. A spill is one
    /// instruction there, where before it takes many to bring one about.
    fn advanced(&self, reducer: &Reducer, finding: &Finding) -> Option<(Mir, Finding)> {
        if self.instructions() <= SMALL || (reducer.should_stop)() {
            return None;
        }
        let later_stages = reducer.compiler.under_test().later_stages(&self.unit()?, &finding.run.strategy);
        later_stages.into_iter().find_map(|module| {
            let parsed =
                Unit::parse(&Source::of_module(&self.fixed.name, &marker::unlabelled(Module::clone(&module)))).ok()?;
            let run = Test::strict(reducer.compiler, finding).run(&parsed)?;
            Some((Mir::new(Module::clone(&parsed.module), &self.fixed.name, finding), finding.clone().with_run(run)))
        })
    }

    /// For each function, the edits that `list` gives.
    fn in_functions<E>(&self, list: impl Fn(&Function) -> Vec<E>) -> Vec<Edit<Mir>>
    where
        E: Fn(&mut Function) -> Option<()> + Send + Sync + 'static,
    {
        let lift = |name: String, edit: E| -> Edit<Mir> {
            Box::new(move |program| edit(program.module.functions.iter_mut().find(|function| function.name == name)?))
        };
        let edits = |function: &Function| {
            list(function).into_iter().map(|edit| lift(function.name.clone(), edit)).collect::<Vec<_>>()
        };
        self.module.functions.iter().flat_map(edits).collect()
    }

    /// For each instruction, from the last to the first, the edits that `list` gives.
    fn at_instrs<E>(&self, list: impl Fn(&Function, &Instr) -> Vec<E>) -> Vec<Edit<Mir>>
    where
        E: Fn(At) -> Option<()> + Send + Sync + 'static,
    {
        self.in_functions(|function| {
            let instrs = function.layout.iter().rev().flat_map(|&block| function[block].instrs.iter().rev());
            let edits = instrs.flat_map(|instr| list(function, instr).into_iter().map(|edit| (instr.line, edit)));
            edits.map(|(id, edit)| move |function: &mut Function| edit(At::find(function, id)?)).collect()
        })
    }

    /// The same, but for the instructions of the program's structure.
    fn at_free_instrs<E>(&self, list: impl Fn(&Function, &Instr) -> Vec<E>) -> Vec<Edit<Mir>>
    where
        E: Fn(At) -> Option<()> + Send + Sync + 'static,
    {
        let structures: Vec<Structure> = self.module.functions.iter().map(Structure::of).collect();
        let is_free = |instr: &Instr| !structures.iter().any(|structure| structure.has(instr));
        self.at_instrs(|function, instr| if is_free(instr) { list(function, instr) } else { Vec::new() })
    }
}

impl<'a> At<'a> {
    fn find(function: &'a mut Function, id: Id) -> Option<At<'a>> {
        let position =
            |block: BlockId| Some((block, function[block].instrs.iter().position(|instr| instr.line == id)?));
        let (block, position) = function.layout.iter().copied().find_map(position)?;
        Some(At { function, block, position })
    }

    fn instr(&self) -> &Instr {
        &self.function[self.block].instrs[self.position]
    }

    fn instr_mut(&mut self) -> &mut Instr {
        &mut self.function[self.block].instrs[self.position]
    }

    fn remove(&mut self) -> Instr {
        self.function[self.block].instrs.remove(self.position)
    }

    /// Puts `instr` in the place of this one, and after any phis.
    fn replace(mut self, mut instr: Instr) {
        instr.line = self.remove().line;
        let instrs = &mut self.function[self.block].instrs;
        let phis = instrs.iter().take_while(|instr| instr.opcode.is_phi()).count();
        instrs.insert(self.position.max(phis), instr);
    }
}

fn instrs_mut(function: &mut Function) -> impl Iterator<Item = &mut Instr> {
    function.blocks.iter_mut().flat_map(|block| &mut block.instrs)
}

/// The number of 32-bit registers that an operand names.
fn dwords(function: &Function, operand: &RegOperand) -> u32 {
    match operand.reg {
        mir::Reg::Virtual(vreg) if operand.sub.is_none() => function[vreg].dwords(),
        mir::Reg::Physical(reg) => reg.dwords(),
        _ => operand.sub.dwords(),
    }
}

/// The size of a function, from what matters most to what matters least.
fn size(function: &Function) -> [u64; 8] {
    let (instrs, blocks) = (|| function.instrs(), || function.layout.iter().map(|&block| &function[block]));
    let live_ins: usize = blocks().map(|block| block.live_ins.len()).sum();
    let numbers = instrs().flat_map(|instr| &instr.operands).filter_map(|operand| operand.as_imm());
    [
        instrs().count(),
        blocks().count(),
        instrs().filter(|instr| !Marker::is_marker(function, instr)).count(),
        instrs().map(|instr| instr.operands.len()).sum::<usize>() + live_ins,
        instrs().flat_map(Instr::regs).map(|operand| dwords(function, operand) as usize).sum(),
        function.frame.objects.iter().map(|object| 1 + object.size as usize + object.align as usize).sum(),
        pressure::budget_size(function),
        numbers.map(|value| 64 - value.unsigned_abs().leading_zeros() as usize).sum::<usize>()
            + details::count(function),
    ]
    .map(|count| count as u64)
}

impl Program for Mir {
    const THINNING: &'static [&'static [Kind<Mir>]] =
        &[&[functions::edits], &[instructions::large_removals], &[instructions::large_shortcuts]];
    const CUTTING: &'static [&'static [Kind<Mir>]] = &[
        &[functions::edits, flow::bypasses, flow::unmaskings, flow::fallthroughs, pressure::budgets],
        &[instructions::removals],
        &[markers::stand_ins, instructions::simplifications, pressure::clobbers],
        &[markers::merges],
    ];
    const POLISHING: &'static [&'static [Kind<Mir>]] = &[
        &[markers::registers, details::attributes, details::numbers],
        &[markers::observations, tuples::narrowings],
        &[details::objects],
    ];

    fn size(&self) -> Vec<u64> {
        let add = |sums: Vec<u64>, size: [u64; 8]| sums.into_iter().zip(size).map(|(sum, part)| sum + part).collect();
        let mut sums = self.module.functions.iter().map(size).fold(vec![0; 8], add);
        sums.push(self.module.ir.is_some().into());
        sums
    }

    fn edited(&self, edit: &Edit<Mir>) -> Option<Mir> {
        let mut program = self.clone();
        edit(&mut program)?;
        tidy::module(&mut program.module, &self.fixed)?;
        let is_valid =
            program.module.functions.iter().all(|function| mir::verify(function, self.fixed.target).is_empty());
        is_valid.then_some(program)
    }

    fn source(&self) -> Source {
        Source::of_module(&self.fixed.name, &self.module)
    }

    fn unit(&self) -> Option<Unit> {
        Some(Unit::of_module(&self.fixed.name, self.module.clone()))
    }

    fn link(programs: &[&Mir]) -> Option<Unit> {
        let mut linked = Module::default();
        for (position, program) in programs.iter().enumerate() {
            functions::append(&mut linked, &program.module, &prefix(position))?;
        }
        Some(Unit::of_module(&programs.first()?.fixed.name, linked))
    }
}
