//! Spells a program as the generic MIR that LLVM's IR translator prints.
//!
//! Divergent control flow takes the shape that LLVM's structurizer leaves: an `else` is reached through a flow block,
//! and every region ends with `llvm.amdgcn.end.cf`.

use std::sync::Arc;

use lanefuzz_codegen::calls::{Builder, Callee};
use lanefuzz_isa::Target;
use lanefuzz_mir::ir::Convention;
use lanefuzz_mir::{
    BlockId, FrameIndex, Function, Generic, Instr, MemFlags, MemOperand, Module, ObjectKind, Operand, Pseudo, RegFlags,
    StackObject, Type, VReg,
};

use super::{Access, Call, Ending, If, Loop, Operation, Routine, Source, Statement, Value};

pub(crate) fn to_generic(source: &Source, target: Target) -> Module {
    let mut module = Module::default();
    for routine in source.used() {
        match &routine.ending {
            Some(ending) => module.functions.push(Translator::translate(source, routine, ending, target)),
            None => module.declarations.push((routine.name.clone(), (*routine.signature).clone())),
        }
    }
    module
}

struct Translator<'a> {
    source: &'a Source,
    routine: &'a Routine,
    target: Target,
    function: Function,
    block: BlockId,
    registers: Vec<Option<VReg>>,
    arrays: Vec<FrameIndex>,
}

impl<'a> Translator<'a> {
    fn translate(source: &'a Source, routine: &'a Routine, ending: &Ending, target: Target) -> Function {
        let mut function = Function::new(&routine.name);
        function.signature = Arc::clone(&routine.signature);
        let block = function.append_block();
        let arguments = Builder::new(&mut function, block, target).receive_arguments();
        let objects =
            routine.arrays.iter().map(|array| StackObject::new(ObjectKind::Default, array.bytes, array.align));
        let arrays = objects.map(|object| function.frame.add(object)).collect();
        let mut registers: Vec<_> = arguments.values.iter().copied().map(Some).collect();
        registers.resize(routine.types.len(), None);

        let mut this = Self { source, routine, target, function, block, registers, arrays };
        this.statements(&routine.body);
        match ending {
            Ending::Return(values) => {
                let values = this.all(values);
                this.calls().ret(&arguments, &values);
            }
            Ending::TailCall(call) => {
                let (callee, values) = this.operands_of(call);
                let signature = &source.routines[call.routine.0].signature;
                if signature.convention == Convention::Chain {
                    this.calls().chain_call(callee, signature, &values, -1);
                } else if this.calls().can_tail_call(signature) {
                    this.calls().tail_call(callee, signature, &values);
                } else {
                    let results = this.calls().call(callee, signature, &values);
                    this.calls().ret(&arguments, &results);
                }
            }
        }
        this.function.update_successors();
        this.function
    }

    fn calls(&mut self) -> Builder<'_> {
        Builder::new(&mut self.function, self.block, self.target)
    }

    fn register(&mut self, value: Value) -> VReg {
        *self.registers[value.index()]
            .get_or_insert_with(|| self.function.add_generic_vreg(self.routine.types[value.index()]))
    }

    fn all(&mut self, values: &[Value]) -> Vec<VReg> {
        values.iter().map(|&value| self.register(value)).collect()
    }

    fn push(&mut self, opcode: Generic, operands: impl IntoIterator<Item = Operand>) {
        self.function[self.block].instrs.push(Instr::new(opcode, operands));
    }

    /// Continues in a block, which becomes the last of the layout.
    fn enter(&mut self, block: BlockId) {
        self.function.layout.push(block);
        self.block = block;
    }

    fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            match statement {
                Statement::Compute { results, operation, arguments } => self.compute(results, *operation, arguments),
                Statement::Call { results, call } => self.call(results, call),
                Statement::Clobber(registers) => self.clobber(registers),
                Statement::If(branch) if branch.is_divergent => self.divergent_if(branch),
                Statement::If(branch) => self.uniform_if(branch),
                Statement::Loop(repeat) => self.repeat(repeat),
                Statement::Line { result, idiom, .. } => {
                    let results = self.all(result.as_slice());
                    self.control(Generic::G_INTRINSIC_W_SIDE_EFFECTS, &format!("lanefuzz.{idiom}"), &results, &[]);
                }
                Statement::Label(_) => {}
            }
        }
    }

    fn compute(&mut self, results: &[Value], operation: Operation, arguments: &[Value]) {
        let ty = |value: Value| self.routine.types[value.index()];
        let memory = |flags, access: Access, value, pointer| {
            let flags = if access.is_volatile { flags | MemFlags::VOLATILE } else { flags };
            ty(pointer).address_space().map(|space| MemOperand::new(flags, ty(value), access.align, space))
        };
        let memory = match operation {
            Operation::Load(access) => memory(MemFlags::LOAD, access, results[0], arguments[0]),
            Operation::Store(access) => memory(MemFlags::STORE, access, arguments[0], arguments[1]),
            _ => None,
        };
        let (opcode, before, after) = self.spell(operation, results);
        let mut instr = Instr::new(opcode, results.iter().map(|&value| Operand::def(self.register(value))));
        instr.operands.extend(before);
        instr.operands.extend(arguments.iter().map(|&value| Operand::read(self.register(value))).chain(after));
        instr.memory.extend(memory);
        self.function[self.block].instrs.push(instr);
    }

    /// The opcode, and the operands that come before and after the arguments.
    fn spell(&mut self, operation: Operation, results: &[Value]) -> (Generic, Option<Operand>, Option<Operand>) {
        let (opcode, before) = match operation {
            Operation::Generic(opcode) => (opcode, None),
            Operation::Displace => (Generic::G_PTR_ADD, None),
            Operation::Load(_) => (Generic::G_LOAD, None),
            Operation::Store(_) => (Generic::G_STORE, None),
            Operation::Constant(value) => (
                Generic::G_CONSTANT,
                Some(Operand::Int { bits: self.routine.types[results[0].index()].bits() as u16, value }),
            ),
            Operation::Compare(predicate) => (Generic::G_ICMP, Some(Operand::IntPredicate(predicate))),
            Operation::Intrinsic(intrinsic) => {
                let opcode =
                    if intrinsic.is_convergent() { Generic::G_INTRINSIC_CONVERGENT } else { Generic::G_INTRINSIC };
                (opcode, Some(Operand::Intrinsic(self.function.intern(intrinsic.name()))))
            }
            Operation::ArrayAddress(array) => (Generic::G_FRAME_INDEX, Some(Operand::Frame(self.arrays[array.0]))),
            Operation::RoutineAddress(routine) => {
                let name = self.function.intern(&self.source.routines[routine.0].name);
                (Generic::G_GLOBAL_VALUE, Some(Operand::Global { name, offset: 0, relocation: None }))
            }
            Operation::Shuffle([first, second]) => {
                let mask = self.function.intern(&format!("{first}, {second}"));
                return (Generic::G_SHUFFLE_VECTOR, None, Some(Operand::ShuffleMask(mask)));
            }
            Operation::Allocate { align } => {
                self.function.frame.add(StackObject::new(ObjectKind::VariableSized, 0, align));
                return (Generic::G_DYN_STACKALLOC, None, Some(Operand::Imm(align.into())));
            }
        };
        (opcode, before, None)
    }

    fn operands_of(&mut self, call: &Call) -> (Callee<'a>, Vec<VReg>) {
        let direct = Callee::Direct(&self.source.routines[call.routine.0].name);
        (call.address.map_or(direct, |address| Callee::Indirect(self.register(address))), self.all(&call.arguments))
    }

    fn call(&mut self, results: &[Value], call: &Call) {
        let (callee, values) = self.operands_of(call);
        let signature = &self.source.routines[call.routine.0].signature;
        for (result, register) in results.iter().zip(self.calls().call(callee, signature, &values)) {
            self.registers[result.index()] = Some(register);
        }
    }

    fn clobber(&mut self, registers: &[lanefuzz_isa::Reg]) {
        const HAS_SIDE_EFFECTS: i64 = 1;
        const ONE_CLOBBER: i64 = 12;
        let head = [Operand::External(self.function.intern("")), Operand::Imm(HAS_SIDE_EFFECTS)];
        let clobber = |&reg| [Operand::Imm(ONE_CLOBBER), Operand::implicit_def(reg).with(RegFlags::EARLY_CLOBBER)];
        self.function[self.block]
            .instrs
            .push(Instr::new(Pseudo::INLINEASM, head.into_iter().chain(registers.iter().flat_map(clobber))));
    }

    fn jump(&mut self, target: BlockId) {
        self.push(Generic::G_BR, [Operand::Block(target)]);
    }

    fn branch(&mut self, condition: VReg, taken: BlockId, otherwise: BlockId) {
        self.push(Generic::G_BRCOND, [Operand::read(condition), Operand::Block(taken)]);
        self.jump(otherwise);
    }

    fn phi(&mut self, result: VReg, incoming: &[(VReg, BlockId)]) {
        let incoming = incoming.iter().flat_map(|&(value, block)| [Operand::read(value), Operand::Block(block)]);
        self.push(Generic::G_PHI, std::iter::once(Operand::def(result)).chain(incoming));
    }

    /// Fills an arm that starts in `first`, and gives the block from which it jumps to `next`.
    fn arm(&mut self, first: BlockId, statements: &[Statement], next: BlockId) -> BlockId {
        self.enter(first);
        self.statements(statements);
        self.jump(next);
        self.block
    }

    fn uniform_if(&mut self, branch: &If) {
        let [then, join] = [(); 2].map(|()| self.function.create_block());
        let otherwise = (!branch.otherwise.is_empty()).then(|| self.function.create_block());
        let (head, condition) = (self.block, self.register(branch.condition));
        self.branch(condition, then, otherwise.unwrap_or(join));
        let from_then = self.arm(then, &branch.then, join);
        let from_otherwise = otherwise.map_or(head, |block| self.arm(block, &branch.otherwise, join));
        self.enter(join);
        self.merge(branch, from_then, from_otherwise);
    }

    fn merge(&mut self, branch: &If, from_then: BlockId, from_otherwise: BlockId) {
        for merge in &branch.merges {
            let [result, then, otherwise] =
                [merge.result, merge.then, merge.otherwise].map(|value| self.register(value));
            self.phi(result, &[(then, from_then), (otherwise, from_otherwise)]);
        }
    }

    fn divergent_if(&mut self, branch: &If) {
        let [then, flow] = [(); 2].map(|()| self.function.create_block());
        let (head, condition) = (self.block, self.register(branch.condition));
        let has_else = !branch.otherwise.is_empty();
        // The lanes that skip the first arm have no value until the second.
        let merged = branch.merges.iter().filter(|_| has_else);
        let missing: Vec<VReg> = merged.map(|merge| self.undefined(self.routine.types[merge.result.index()])).collect();
        let skipped = self.split("llvm.amdgcn.if", condition, then, flow);
        let from_then = self.arm(then, &branch.then, flow);
        self.enter(flow);
        if !has_else {
            self.merge(branch, from_then, head);
            return self.rejoin(skipped);
        }

        let mut partial = Vec::new();
        for (merge, missing) in branch.merges.iter().zip(missing) {
            let (value, result) =
                (self.register(merge.then), self.function.add_generic_vreg(self.routine.types[merge.result.index()]));
            self.phi(result, &[(value, from_then), (missing, head)]);
            partial.push(result);
        }
        let [otherwise, join] = [(); 2].map(|()| self.function.create_block());
        let finished = self.split("llvm.amdgcn.else", skipped, otherwise, join);
        let from_otherwise = self.arm(otherwise, &branch.otherwise, join);
        self.enter(join);
        for (merge, partial) in branch.merges.iter().zip(partial) {
            let [result, value] = [merge.result, merge.otherwise].map(|value| self.register(value));
            self.phi(result, &[(partial, flow), (value, from_otherwise)]);
        }
        self.rejoin(finished);
    }

    fn undefined(&mut self, ty: Type) -> VReg {
        let result = self.function.add_generic_vreg(ty);
        self.push(Generic::G_IMPLICIT_DEF, [Operand::def(result)]);
        result
    }

    fn new_mask(&mut self) -> VReg {
        self.function.add_generic_vreg(Type::scalar(self.target.wave.lanes() as u16))
    }

    fn control(&mut self, opcode: Generic, name: &str, results: &[VReg], arguments: &[VReg]) {
        let name = Operand::Intrinsic(self.function.intern(name));
        self.push(
            opcode,
            results.iter().copied().map(Operand::def).chain([name]).chain(arguments.iter().copied().map(Operand::read)),
        );
    }

    /// Branches on `llvm.amdgcn.if` or `else`, and gives the mask of the lanes that it turns off.
    fn split(&mut self, name: &str, argument: VReg, taken: BlockId, skip: BlockId) -> VReg {
        let (is_taken, mask) = (self.function.add_generic_vreg(Type::S1), self.new_mask());
        self.control(Generic::G_INTRINSIC_W_SIDE_EFFECTS, name, &[is_taken, mask], &[argument]);
        self.branch(is_taken, taken, skip);
        mask
    }

    fn rejoin(&mut self, mask: VReg) {
        self.control(Generic::G_INTRINSIC_W_SIDE_EFFECTS, "llvm.amdgcn.end.cf", &[], &[mask]);
    }

    fn repeat(&mut self, repeat: &Loop) {
        let (before, [header, exit]) = (self.block, [(); 2].map(|()| self.function.create_block()));
        // The lanes that have left: none at first, then before and after each trip, then at the end.
        let masks = repeat.is_divergent.then(|| [(); 4].map(|()| self.new_mask()));
        if let Some([none, ..]) = masks {
            self.push(
                Generic::G_CONSTANT,
                [Operand::def(none), Operand::Int { bits: self.target.wave.lanes() as u16, value: 0 }],
            );
        }
        self.jump(header);
        self.enter(header);
        self.statements(&repeat.body);

        let mut is_done = self.register(repeat.is_done);
        if let Some([_, left, now_left, _]) = masks {
            self.control(Generic::G_INTRINSIC, "llvm.amdgcn.if.break", &[now_left], &[is_done, left]);
            is_done = self.function.add_generic_vreg(Type::S1);
            self.control(Generic::G_INTRINSIC_W_SIDE_EFFECTS, "llvm.amdgcn.loop", &[is_done], &[now_left]);
        }
        self.branch(is_done, exit, header);

        let carried =
            repeat.carried.iter().map(|carried| [carried.initial, carried.current, carried.next, carried.result]);
        let carried: Vec<[VReg; 4]> =
            carried.map(|values| values.map(|value| self.register(value))).chain(masks).collect();
        let latch = std::mem::replace(&mut self.block, header);
        carried.iter().for_each(|&[initial, current, next, _]| self.phi(current, &[(initial, before), (next, latch)]));
        self.function[header].instrs.rotate_right(carried.len());
        self.enter(exit);
        carried.iter().for_each(|&[_, _, next, result]| self.phi(result, &[(next, latch)]));
        if let Some([.., all]) = masks {
            self.rejoin(all);
        }
    }
}
