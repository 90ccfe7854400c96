//! Follows marker instructions through a compiler.
//!
//! Each marker gets a label before it is compiled. The label's address in the object says where the marker is, and
//! the final MIR, where the label is still on it, says which registers it was given.

mod assembly;

pub(crate) use assembly::{AssemblyMarker, label_ir, label_ir_with_operands, locate_by_labels};

use lanefuzz_isa::{Inst, Op, Reg, WaveSize};
use lanefuzz_machine as machine;
use lanefuzz_mir::{BlockId, Function, Instr, InstrFlags, Module, Opcode, Operand, Pseudo, RegFlags};
use lanefuzz_reference::Marker;

const PREFIX: &str = "lanefuzz.marker.";

/// Calls `change` with the place of each marker.
fn for_each_marker(module: &mut Module, mut change: impl FnMut(&mut Function, BlockId, usize)) {
    for function in &mut module.functions {
        for block in function.layout.clone() {
            for position in 0..function[block].instrs.len() {
                if Marker::is_marker(function, &function[block].instrs[position]) {
                    change(function, block, position);
                }
            }
        }
    }
}

/// Labels the markers of `module`, and says whether there are any.
pub(crate) fn label_mir(module: &mut Module) -> bool {
    let mut count = 0;
    for_each_marker(module, |function, block, position| {
        function[block].instrs[position].symbol = Some(function.intern(&format!("{PREFIX}{count}")));
        count += 1;
    });
    count > 0
}

/// The module as it was before [`label_mir`].
pub(crate) fn unlabelled(mut module: Module) -> Module {
    for_each_marker(&mut module, |function, block, position| function[block].instrs[position].symbol = None);
    module
}

/// Gives inline assembly a size. With none it would share its address with what follows, the next block included.
pub(crate) fn sized(mut module: Module) -> Module {
    for_each_marker(&mut module, |function, block, position| {
        if matches!(function[block].instrs[position].operands[0], Operand::External(text) if !function[text].contains("s_nop"))
        {
            function[block].instrs[position].operands[0] = Operand::External(function.intern("s_nop 0"));
        }
    });
    module
}

/// Keeps the markers in order, for a compiler that thinks an `S_NOP` has no effect. Each writes a register that holds
/// nothing, and a scheduler does not swap two writes.
pub(crate) fn chain(module: &mut Module) {
    for_each_marker(module, |function, block, position| {
        let instr = &mut function[block].instrs[position];
        if instr.opcode.op() == Some(Op::S_NOP) {
            instr.operands.push(Operand::implicit_def(Reg::MODE));
        }
    });
}

fn label<'f>(function: &'f Function, instr: &Instr) -> Option<&'f str> {
    let in_text = || match instr.operands.first().filter(|_| instr.opcode == Pseudo::INLINEASM.into())? {
        &Operand::External(text) => function[text].split_once("${:uid}").map(|(label, _)| label),
        _ => None,
    };
    instr.symbol.map(|symbol| &function[symbol]).or_else(in_text).filter(|label| label.starts_with(PREFIX))
}

fn labelled(module: &Module) -> impl Iterator<Item = (&str, &Function, &Instr)> {
    let instrs = module.functions.iter().flat_map(|function| function.instrs().map(move |instr| (function, instr)));
    instrs.filter_map(|(function, instr)| Some((label(function, instr)?, function, instr)))
}

/// Each marker of `compiled`, with its address. `written` is the compiler's input, unless that was LLVM IR.
pub(crate) fn locate(
    written: &Module,
    compiled: &Module,
    (program, wave): (&machine::Program, WaveSize),
) -> Result<Vec<(machine::Marker, Marker)>, String> {
    let originals: rustc_hash::FxHashMap<&str, &Instr> =
        labelled(written).map(|(label, _, instr)| (label, instr)).collect();
    let mut symbols: Vec<_> = program.symbols().iter().filter(|symbol| symbol.name.starts_with(PREFIX)).collect();
    symbols.sort_by_key(|symbol| symbol.address);
    let mut markers = Vec::new();
    for (label, function, instr) in labelled(compiled) {
        let owner = program.symbol(&function.name);
        let is_inside =
            |address: u64| owner.is_some_and(|owner| (owner.address..=owner.address + owner.size).contains(&address));
        // Copies of one piece of assembly lie in the object in the order of the final MIR.
        let is_its = |symbol: &&machine::Symbol| {
            symbol.name == label || label.ends_with('.') && symbol.name.starts_with(label) && is_inside(symbol.address)
        };
        let labelled = symbols.iter().position(is_its).map(|position| symbols.remove(position).address);
        let address = labelled.or_else(|| in_clause(function, instr, program.instructions(owner?, wave)));
        let written = originals.get(label).unwrap_or(&instr);
        let marker = Marker::new(written, |position| given_register(written, instr, position));
        let (address, marker) = address
            .zip(marker)
            .ok_or_else(|| format!("a marker of @{} cannot be followed into the object", function.name))?;
        // What `S_ENDPGM` lists is compared, but no compiler waits for a load that nothing will read.
        let awaited = if instr.opcode.op() == Some(Op::S_ENDPGM) { Vec::new() } else { marker.uses.clone() };
        markers.push((machine::Marker::new(address, awaited, [&marker.defs[..], &marker.clobbers].concat()), marker));
    }
    Ok(markers)
}

/// The register that the operand at `position` of the marker `written` has become in `compiled`.
///
/// Where a part of a tuple is its last use, llc's fast allocator removes the operand and adds the whole tuple at the end.
/// That moves any later operand, and the marker is then lost.
fn given_register(written: &Instr, compiled: &Instr, position: usize) -> Option<Reg> {
    let (reg, part) = (compiled.operands.get(position)?.as_physical()?, written.operands[position].as_reg()?.sub);
    if part.is_none() || reg.dwords() <= part.dwords() {
        return Some(reg);
    }
    let is_last = position + 1 == written.operands.len();
    (is_last && part.first() + part.dwords() <= reg.dwords()).then(|| reg.slice(part.first(), part.dwords()))
}

/// llc emits no label inside a bundle. The only bundles that take in an `S_NOP` are clauses, which can be counted.
fn in_clause(function: &Function, marker: &Instr, mut code: impl Iterator<Item = (u64, Inst)>) -> Option<u64> {
    let before: Vec<Op> = function
        .instrs()
        .take_while(|instr| !std::ptr::eq(*instr, marker))
        .filter_map(|instr| instr.opcode.op())
        .collect();
    let (clauses, distance) = (
        before.iter().filter(|&&op| op == Op::S_CLAUSE).count(),
        before.iter().rev().position(|&op| op == Op::S_CLAUSE)?,
    );
    code.by_ref().filter(|(_, inst)| inst.op() == Op::S_CLAUSE).nth(clauses - 1)?;
    let (address, inst) = code.nth(distance)?;
    (marker.flags.contains(InstrFlags::BUNDLED) && inst.op() == Op::S_NOP).then_some(address)
}

/// Undoes what a compiler added to the markers of `snapshot`, so that they mean what they did in `written`.
pub(crate) fn restore(written: &Module, snapshot: &mut Module) {
    let originals: rustc_hash::FxHashMap<&str, &Instr> =
        labelled(written).map(|(label, _, instr)| (label, instr)).collect();
    for_each_marker(snapshot, |function, block, position| {
        let original = label(function, &function[block].instrs[position]).and_then(|label| originals.get(label));
        let instr = &mut function[block].instrs[position];
        let Some(original) = original.filter(|_| instr.opcode != Opcode::Pseudo(Pseudo::INLINEASM)) else { return };
        instr.operands.truncate(original.operands.len());
        for (operand, original) in instr.regs_mut().zip(original.regs()) {
            [RegFlags::DEAD, RegFlags::UNDEF]
                .into_iter()
                .for_each(|flag| operand.flags.set(flag, original.flags.contains(flag)));
        }
    });
}
