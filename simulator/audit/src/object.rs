//! Audits the functions of one object, callees before their callers, and puts what is found into words.

use crate::body::Body;
use crate::rule::{Certainty, Flaw, Position, Rule};
use crate::values::{self, Callee, Callees, Destination, Facts, Need};
use crate::{FunctionAudit, Remark, Site, census, interlocks, restore};
use lanefuzz_isa::{Op, Reg, RegFile, Target, WaveSize};
use lanefuzz_machine::{Kernel, Program, Symbol};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) fn audit(
    program: &Program,
    wave: Option<WaveSize>,
    is_wanted: &(dyn Fn(&str) -> bool + Sync),
) -> Vec<FunctionAudit> {
    let kernels: FxHashMap<u64, &Kernel> = program.kernels().iter().map(|kernel| (kernel.address, kernel)).collect();
    let wave =
        wave.or(program.kernels().first().map(|kernel| kernel.target.wave)).unwrap_or_else(|| guess_wave(program));
    let body = |symbol| {
        let symbol: &Symbol = symbol;
        let kernel = kernels.get(&symbol.address).copied();
        let target = kernel.map_or(Target { processor: program.processor(), wave }, |kernel| kernel.target);
        Body::new(program, symbol, kernel, target)
    };

    // Most kernels call nothing, and need not be kept once they are done.
    let is_needed = |symbol: &&Symbol| !kernels.contains_key(&symbol.address) || is_wanted(&symbol.name);
    let symbols: Vec<&Symbol> = program.functions().filter(is_needed).collect();
    let (mut audits, linked): (Vec<_>, Vec<Body>) = symbols.into_par_iter().map(body).partition_map(|body| {
        if body.kernel.is_some() && named_functions(program, &body).next().is_none() {
            let facts = values::follow(program, &body, &Callees::default(), true);
            rayon::iter::Either::Left(conclude(program, &[(&body, &facts)]).remove(0))
        } else {
            rayon::iter::Either::Right(body)
        }
    });

    let facts = follow_all(program, &linked);
    let groups = groups(&linked, &facts);
    let conclude_group = |group: &Vec<usize>| {
        conclude(program, &group.iter().map(|&function| (&linked[function], &facts[function])).collect::<Vec<_>>())
    };
    audits.par_extend(groups.par_iter().flat_map(conclude_group));
    audits.retain(|(_, audit)| is_wanted(&audit.name));
    audits.sort_by_key(|&(address, _)| address);
    audits.into_iter().map(|(_, audit)| audit).collect()
}

/// Code for wave64 writes both halves of EXEC, or uses a pair of SGPRs as a mask. So the default needs no evidence.
fn guess_wave(program: &Program) -> WaveSize {
    let default = program.processor().default_wave();
    if default == WaveSize::W64 {
        return default;
    }
    let mut code = program.functions().flat_map(|function| program.instructions(function, default));
    let is_wide = |inst: &lanefuzz_isa::Inst| {
        let names_exec = inst.dst == Some(Reg::EXEC) || inst.src.iter().any(|src| src.reg() == Some(Reg::EXEC));
        names_exec || inst.op().name().ends_with("SAVEEXEC_B64")
    };
    if code.any(|(_, inst)| is_wide(&inst)) { WaveSize::W64 } else { default }
}

/// The addresses of the functions whose addresses it takes, directly or from the global offset table.
fn named_functions<'a>(program: &'a Program, body: &'a Body) -> impl Iterator<Item = u64> + 'a {
    let relative = body.addresses.values().map(|&(_, address)| program.pointer_at(address).unwrap_or(address));
    let calls = (0..body.code.len() as Position).filter(|&position| body.at(position).inst.op() == Op::S_CALL_B64);
    let is_entry = |&address: &u64| program.function_at(address).is_some_and(|function| function.address == address);
    relative.chain(calls.map(|position| body.label(position))).filter(is_entry)
}

/// The facts of each of `bodies`, which are in order of their addresses. Within a recursion, a callee is taken on trust.
fn follow_all(program: &Program, bodies: &[Body]) -> Vec<Facts> {
    let at = |address: u64| bodies.binary_search_by_key(&address, |body| body.symbol.address).ok();
    let mut named: Vec<Vec<usize>> =
        bodies.iter().map(|body| named_functions(program, body).filter_map(at).collect()).collect();
    named.iter_mut().for_each(|callees| callees.sort_unstable());
    let has_caller: FxHashSet<usize> = named.iter().flatten().copied().collect();

    let mut facts: Vec<Option<Facts>> = bodies.iter().map(|_| None).collect();
    let mut callees = Callees::default();
    let mut is_seen = vec![false; bodies.len()];
    for root in 0..bodies.len() {
        let mut path = vec![root];
        while let Some(&function) = path.last() {
            is_seen[function] = true;
            if let Some(callee) = named[function].pop() {
                if !is_seen[callee] {
                    path.push(callee);
                }
                continue;
            }
            path.pop();
            if facts[function].is_none() {
                let body = &bodies[function];
                // The callers of a local function may have learnt what it overwrites, and saved that themselves.
                let owes_convention = body.symbol.is_global || !has_caller.contains(&function);
                let found = values::follow(program, body, &callees, owes_convention);
                let Facts { overwritten, changed, need, .. } = found;
                callees.insert(body.symbol.address, Callee { overwritten, changed, need });
                facts[function] = Some(found);
            }
        }
    }
    facts.into_iter().flatten().collect()
}

/// The functions, in groups that calls join. Each group is in order.
fn groups(bodies: &[Body], facts: &[Facts]) -> Vec<Vec<usize>> {
    let mut leaders: Vec<usize> = (0..bodies.len()).collect();
    let leader_of = |leaders: &mut Vec<usize>, mut function: usize| {
        while leaders[function] != function {
            leaders[function] = leaders[leaders[function]];
            function = leaders[function];
        }
        function
    };
    for (caller, facts) in facts.iter().enumerate() {
        for destination in facts.destinations.values() {
            let &Destination::Function(address) = destination else { continue };
            let Ok(callee) = bodies.binary_search_by_key(&address, |body| body.symbol.address) else { continue };
            if bodies[callee].target == bodies[caller].target {
                let leader = leader_of(&mut leaders, callee);
                leaders[leader] = leader_of(&mut leaders, caller);
            }
        }
    }

    let mut groups = vec![Vec::new(); bodies.len()];
    (0..bodies.len()).for_each(|function| groups[leader_of(&mut leaders, function)].push(function));
    groups.retain(|group| !group.is_empty());
    groups
}

/// The audits of some functions that call each other, each with its address.
fn conclude(program: &Program, functions: &[(&Body, &Facts)]) -> Vec<(u64, FunctionAudit)> {
    let interlocks = interlocks::check(program, functions);
    let conclude_one = |(number, &(body, facts)): (usize, &(&Body, &Facts))| {
        let mut flaws = interlocks.as_ref().map(|flaws| flaws[number].clone()).unwrap_or_default();
        flaws.extend(facts.flaws.iter().cloned());
        flaws.extend(restore::check(body));
        flaws.extend(crate::banks::check(body));
        flaws.extend(body.kernel.into_iter().flat_map(|kernel| shortages(kernel, &facts.need)));
        // One of each kind says enough, and the others are often its consequences.
        flaws.sort_by(|one, other| {
            let key = |flaw: &Flaw| (flaw.rule, flaw.detail.clone(), flaw.certainty as u8, flaw.at);
            key(one).cmp(&key(other))
        });
        flaws.dedup_by(|later, first| (later.rule, &later.detail) == (first.rule, &first.detail));

        let located = body.gap().or_else(|| facts.gap.clone());
        let mut gap = located.map(|(position, why)| format!("{why}, at {:#x}", site(program, body, position).address));
        if interlocks.is_none() {
            gap.get_or_insert("it has too many paths to check its hazards".to_owned());
        }
        let audit = FunctionAudit {
            name: body.symbol.name.clone(),
            target: body.target,
            instructions: body.code.len(),
            remarks: flaws.into_iter().map(|flaw| remark(program, body, flaw)).collect(),
            gap,
            registers: facts.need.registers.map(|(count, _)| count),
            spills: census::count(body, &facts.slot_accesses),
        };
        (body.symbol.address, audit)
    };
    functions.iter().enumerate().map(conclude_one).collect()
}

/// Where a kernel and its callees need more than its descriptor gives.
fn shortages(kernel: &Kernel, need: &Need) -> Vec<Flaw> {
    let mut flaws = Vec::new();
    for ((file, given), (needed, at)) in RegFile::ALL.into_iter().zip(kernel.register_counts()).zip(need.registers) {
        if needed > given {
            let last = Reg::new(file, needed - 1, 1);
            let message = format!("{last} is beyond the {given} registers of its file that the descriptor allocates");
            flaws.push(Flaw::new(Rule::RegisterCount, Certainty::Finding, at, message));
        }
    }

    let descriptor = &kernel.descriptor;
    let given = if descriptor.has_private_segment { descriptor.private_size } else { 0 };
    let (needed, at) = need.scratch;
    if needed > given && !descriptor.has_dynamic_stack {
        let message = format!("this needs {needed} bytes of scratch, and the descriptor gives {given}");
        flaws.push(Flaw::new(Rule::ScratchSize, Certainty::Finding, at, message));
    }
    flaws
}

fn site(program: &Program, body: &Body, position: Position) -> Site {
    let text = body.at(position).inst.display(body.target).to_string();
    Site { address: program.file_address(body.address(position)), text }
}

fn remark(program: &Program, body: &Body, flaw: Flaw) -> Remark {
    let graph = &body.graph;
    let block = graph.block_of(flaw.at);
    let through = flaw.cause.map_or(graph.entry, |cause| graph.block_of(cause));
    let path = [vec![graph.entry], graph.path(graph.entry, through), graph.path(through, block)].concat();
    let is_certain = match flaw.certainty {
        Certainty::IfUnavoidable => graph.is_unavoidable(block),
        certainty => certainty == Certainty::Finding,
    };
    Remark {
        rule: flaw.rule,
        is_certain,
        detail: flaw.detail,
        message: flaw.message,
        at: site(program, body, flaw.at),
        cause: flaw.cause.map(|cause| site(program, body, cause)),
        path: path.into_iter().map(|block| program.file_address(body.address(graph.blocks[block].start))).collect(),
    }
}
