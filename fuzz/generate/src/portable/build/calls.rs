//! Signatures, calls and returns.

use lanefuzz_codegen::calls::Input;
use lanefuzz_isa::Generation;
use lanefuzz_mir::Generic::*;
use lanefuzz_mir::ir::{Convention, IrType, Linkage, Param, Signature};
use lanefuzz_mir::{AddressSpace, IntPredicate, Type};

use super::memory::{INPUT, OUTPUT, PRIVATE, WINDOW_DWORDS, Window};
use super::observe::Scope;
use super::pool::Spread;
use super::{Builder, Features};
use crate::portable::{Call, Ending, Intrinsic, Operation, RoutineId, Statement, Value, Values, ir_type};
use crate::{Choices, Config};

const MAX_CALLS: u32 = 4;
/// Earlier releases of LLVM pass `inreg` arguments in VGPRs, except to `amdgpu_gfx` functions.
const FIRST_WITH_INREG: u32 = 18;
const FIRST_WITH_WHOLE_WAVE: u32 = 22;

/// What a parameter is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Parameter {
    Divergent(Type),
    Uniform(Type),
    /// A pointer to constant memory.
    Input,
    /// A uniform pointer to a buffer with room for every lane.
    OutputBuffer,
    /// A pointer to the lane's own part of that.
    Output,
    /// A pointer to a window in a caller's frame.
    Window,
    /// A copy of a window, on the stack.
    WindowByValue,
    /// Its low two bits say how much deeper the routine calls itself.
    Depth,
    /// Whether the lane was on in the caller of a whole-wave function. In the others no argument has a value.
    WasActive,
}

impl Parameter {
    fn ty(self) -> Type {
        match self {
            Self::Divergent(ty) | Self::Uniform(ty) => ty,
            Self::Input => INPUT,
            Self::OutputBuffer | Self::Output => OUTPUT,
            Self::Window | Self::WindowByValue => PRIVATE,
            Self::Depth => Type::S32,
            Self::WasActive => Type::S1,
        }
    }

    fn is_uniform(self) -> bool {
        matches!(self, Self::Uniform(_) | Self::Input | Self::OutputBuffer)
    }
}

/// All that a caller knows about a routine.
#[derive(Clone)]
pub(super) struct Interface {
    pub(super) convention: Convention,
    /// SelectionDAG refuses the conventions of graphics on HSA, and the built-in backend has only some.
    pub(super) ir_convention: Convention,
    linkage: Linkage,
    parameters: Vec<Parameter>,
    /// The first result is the routine's checksum.
    results: Vec<Type>,
    pub(super) is_entry: bool,
    /// Whether it is only declared.
    pub(super) is_external: bool,
}

impl Interface {
    pub(super) fn of_entry(choices: &mut Choices<'_, '_>, config: &Config, features: &Features) -> Self {
        if features.is_for_graphics {
            return Self::of_graphics_entry(choices, config, features);
        }
        // A kernel has no registers that its convention fixes, so it can live on the smallest budget.
        let kernels = if features.budget.is_some() { 14 } else { 3 };
        let convention = choices.weighted(&[(6, Convention::C), (kernels, Convention::Kernel), (1, Convention::Gfx)]);
        let is_kernel = convention == Convention::Kernel;
        let mut parameters = vec![Parameter::OutputBuffer, Parameter::Input, Parameter::Uniform(Type::S32)];
        if !is_kernel {
            parameters.push(Parameter::Divergent(Type::S32));
            parameters.extend(values(choices, features, 3).into_iter().map(Parameter::Divergent));
        }
        let results = if is_kernel { Vec::new() } else { results(choices, features) };
        Self {
            ir_convention: if is_kernel { convention } else { Convention::C },
            ..Self::entry(convention, parameters, results)
        }
    }

    fn entry(convention: Convention, parameters: Vec<Parameter>, results: Vec<Type>) -> Self {
        let (ir_convention, linkage) = (convention, Linkage::External);
        Self { convention, ir_convention, linkage, parameters, results, is_entry: true, is_external: false }
    }

    fn of_graphics_entry(choices: &mut Choices<'_, '_>, config: &Config, features: &Features) -> Self {
        let has_whole_wave = config.target.generation() >= Generation::Gfx12 && config.release >= FIRST_WITH_WHOLE_WAVE;
        let whole_wave = (4 * u32::from(has_whole_wave), Convention::GfxWholeWave);
        let ir_convention = choices.weighted(&[(2, Convention::Compute), (2, Convention::Gfx), whole_wave]);
        let mut parameters =
            Vec::from_iter((ir_convention == Convention::GfxWholeWave).then_some(Parameter::WasActive));
        parameters.extend([Parameter::OutputBuffer, Parameter::Input, Parameter::Uniform(Type::S32)]);
        parameters.push(Parameter::Divergent(Type::S32));
        let results = if ir_convention == Convention::Compute { Vec::new() } else { results(choices, features) };
        Self { ir_convention, ..Self::entry(Convention::Gfx, parameters, results) }
    }

    /// One of two chain functions. The second starts with every lane on, so it takes only uniform values.
    pub(super) fn of_chain(is_entry: bool) -> Self {
        let mut parameters = vec![Parameter::Uniform(Type::S32), Parameter::OutputBuffer, Parameter::Input];
        parameters.extend(is_entry.then_some(Parameter::Divergent(Type::S32)));
        Self { is_entry, ir_convention: Convention::C, ..Self::entry(Convention::Chain, parameters, Vec::new()) }
    }

    pub(super) fn of_callee(
        choices: &mut Choices<'_, '_>,
        config: &Config,
        features: &Features,
        earlier: &[Self],
    ) -> Self {
        // A twin makes a second target for an indirect call.
        if let Some(twin) = earlier.last().filter(|_| choices.one_in(4)) {
            return twin.clone();
        }
        let convention = if features.is_for_graphics || choices.one_in(6) { Convention::Gfx } else { Convention::C };
        let is_external = choices.one_in(5);
        let takes_uniform =
            features.passes_in_sgprs && (convention == Convention::Gfx || config.release >= FIRST_WITH_INREG);
        let mut parameters = vec![Parameter::Divergent(Type::S32)];
        for ty in values(choices, features, 3) {
            let is_uniform = takes_uniform && ty.bits() >= 32 && ty.dwords() <= 4 && choices.flip();
            parameters.push(if is_uniform { Parameter::Uniform(ty) } else { Parameter::Divergent(ty) });
        }
        if choices.one_in(8) {
            // More than the registers hold, so that the rest goes on the stack.
            parameters.extend([Parameter::Divergent(Type::vector(8, 32)); 4]);
        }
        // An undefined callee records its arguments, so it gets no address.
        let extras =
            [(2, Parameter::Input), (4, Parameter::Window), (6, Parameter::WindowByValue), (4, Parameter::Depth)];
        let is_allowed = |parameter| !is_external && (takes_uniform || parameter != Parameter::Input);
        parameters
            .extend(extras.iter().filter(|extra| choices.one_in(extra.0) && is_allowed(extra.1)).map(|extra| extra.1));
        if !is_external && choices.one_in(4) {
            parameters.push(Parameter::Output);
        }
        let linkage = choices.pick(&[Linkage::Bound, Linkage::External, Linkage::Internal]);
        let linkage = if is_external && linkage == Linkage::Internal { Linkage::External } else { linkage };
        let ir_convention = if features.is_for_graphics { convention } else { Convention::C };
        let results = results(choices, features);
        Self { convention, ir_convention, linkage, parameters, results, is_entry: false, is_external }
    }

    pub(super) fn signature(&self, features: &Features) -> Signature {
        let is_kernel = self.convention == Convention::Kernel;
        let mut signature = Signature::default();
        (signature.convention, signature.linkage) = (self.convention, self.linkage);
        signature.params = self.parameters.iter().map(|&parameter| param(parameter, is_kernel)).collect();
        signature.result = Param::new(match self.results[..] {
            [] => IrType::Void,
            [ty] => ir_type(ty),
            _ => IrType::Struct { fields: self.results.iter().copied().map(ir_type).collect(), packed: false },
        });
        let own: &[Input] = if is_kernel { &[Input::WorkItemX, Input::WorkgroupX] } else { &[] };
        Input::keep_only(&mut signature, &[own, &features.inputs].concat());
        features.budget.into_iter().for_each(|budget| budget.state_in(&mut signature));
        signature.keywords.extend(["convergent", "noinline", "nounwind"].map(str::to_owned));
        signature
    }

    fn has_same_type(&self, other: &Self) -> bool {
        (self.convention, &self.parameters, &self.results) == (other.convention, &other.parameters, &other.results)
    }
}

fn values(choices: &mut Choices<'_, '_>, features: &Features, most: u32) -> Vec<Type> {
    (0..choices.within(0..=most)).map(|_| choices.pick(&features.types)).collect()
}

fn results(choices: &mut Choices<'_, '_>, features: &Features) -> Vec<Type> {
    let extra = if choices.one_in(3) { values(choices, features, 2) } else { Vec::new() };
    std::iter::once(Type::S32).chain(extra).collect()
}

fn param(parameter: Parameter, is_kernel: bool) -> Param {
    let mut param = Param::new(ir_type(parameter.ty()));
    param.in_reg = parameter.is_uniform() && !is_kernel;
    param.zero_extended = parameter == Parameter::Divergent(Type::S8);
    param.sign_extended = parameter == Parameter::Divergent(Type::S16);
    param.align = parameter.ty().address_space().map(|_| if parameter == Parameter::OutputBuffer { 16 } else { 4 });
    if parameter == Parameter::WindowByValue {
        param.by_value = Some(IrType::Array(WINDOW_DWORDS, Box::new(IrType::Int(32))));
    }
    param
}

impl Builder<'_, '_, '_> {
    /// Makes the parameters available, and gives the depth of the recursion if there is one.
    pub(super) fn receive_parameters(&mut self) -> Option<Value> {
        let interface = self.own_interface();
        let values: Vec<Value> = interface
            .parameters
            .iter()
            .map(|parameter| self.new_value(parameter.ty(), !parameter.is_uniform()))
            .collect();
        let (mut depth, mut was_active) = (None, None);
        for (parameter, value) in interface.parameters.iter().zip(values) {
            match parameter {
                Parameter::WasActive => was_active = Some(value),
                Parameter::Divergent(ty) if let Some(was_active) = was_active => {
                    let filler = self.random_constant(*ty);
                    let everywhere = self.generic(G_SELECT, *ty, &[was_active, value, filler]);
                    self.offer(everywhere);
                }
                Parameter::Divergent(_) | Parameter::Uniform(_) => self.offer(value),
                Parameter::Input => self.input = Some(value),
                Parameter::OutputBuffer => self.open_output(value, interface.convention == Convention::Kernel),
                Parameter::Output => self.output = Some(value),
                Parameter::Window | Parameter::WindowByValue => self.windows.push(Window(value)),
                Parameter::Depth => depth = Some(self.with_constant(G_AND, value, 3)),
            }
        }
        if self.features.inputs.contains(&Input::WorkItemX) && interface.convention == Convention::C {
            let id = self.intrinsic(Intrinsic::WorkgroupId, &[]);
            self.offer(id);
        }
        depth
    }

    /// Calls the routine itself in the lanes whose depth is not yet zero.
    pub(super) fn recurse(&mut self, depth: Value) {
        let zero = self.constant(Type::S32, 0);
        let goes_on = self.compare(IntPredicate::Ne, depth, zero);
        let call = |builder: &mut Self| {
            let lower = builder.with_constant(G_ADD, depth, -1);
            let call = builder.prepare_call(builder.own_id(), Some(lower));
            builder.finish_call(call);
        };
        self.branch_on(goes_on, call, None);
    }

    /// An earlier routine that this one has all the arguments for.
    fn callee(&mut self, test: impl Fn(&Interface) -> bool) -> Option<RoutineId> {
        let own = self.own_interface();
        let (has_input, has_output) = (self.input.is_some(), self.output.is_some());
        // `amdgpu_gfx` receives none of the inputs that an ordinary function may read, and no kernel can call it.
        let is_reachable = |callee: &Interface| match own.convention {
            Convention::Gfx => callee.convention == Convention::Gfx,
            Convention::Kernel | Convention::Chain => callee.convention == Convention::C,
            _ => true,
        };
        let is_callable = |callee: &Interface| {
            let lacks = |parameter, has: bool| !has && callee.parameters.contains(&parameter);
            is_reachable(callee)
                && !lacks(Parameter::Input, has_input)
                && !lacks(Parameter::Output, has_output)
                && test(callee)
        };
        let earlier = &self.interfaces[..self.own_id().0];
        self.choices.among((0..earlier.len()).filter(|&index| is_callable(&earlier[index]))).map(RoutineId)
    }

    pub(super) fn call(&mut self) {
        let limit = if self.own_interface().is_entry { MAX_CALLS } else { 1 };
        let Some(callee) = self.callee(|_| true).filter(|_| self.calls_made < limit && self.loop_depth < 2) else {
            return self.arithmetic();
        };
        self.calls_made += 1;
        let mut call = self.prepare_call(callee, None);
        if self.choices.one_in(4) {
            let twin = self.callee(|other| other.has_same_type(&self.interfaces[callee.0])).unwrap_or(callee);
            self.routine.callees.push(twin);
            let code = Type::pointer(AddressSpace::FLAT);
            let [first, second] =
                [callee, twin].map(|routine| self.emit(Operation::RoutineAddress(routine), code, &[]));
            // A divergent choice would split the wave in an order that the callees' cross-lane operations could see.
            let condition = self.condition(Spread::Uniform);
            call.address = Some(self.generic(G_SELECT, code, &[condition, first, second]));
        }
        self.finish_call(call);
    }

    fn prepare_call(&mut self, routine: RoutineId, depth: Option<Value>) -> Call {
        self.routine.callees.push(routine);
        let interfaces = self.interfaces;
        let argument = |parameter: &Parameter| match *parameter {
            Parameter::Divergent(ty) => self.operand(ty, Spread::Any),
            Parameter::Uniform(ty) => self.operand(ty, Spread::Uniform),
            Parameter::Input => self.input.expect("the callee was chosen for what this routine has"),
            Parameter::Output => self.output.expect("the callee was chosen for what this routine has"),
            Parameter::OutputBuffer => self.output_buffer.expect("only an entry calls what takes the whole buffer"),
            Parameter::Window | Parameter::WindowByValue => self.window().0,
            Parameter::WasActive => unreachable!("only an entry is a whole-wave function"),
            Parameter::Depth => depth.unwrap_or_else(|| self.operand(Type::S32, Spread::Any)),
        };
        Call { routine, address: None, arguments: interfaces[routine.0].parameters.iter().map(argument).collect() }
    }

    fn finish_call(&mut self, call: Call) {
        let interfaces = self.interfaces;
        let results: Values = interfaces[call.routine.0].results.iter().map(|&ty| self.new_value(ty, true)).collect();
        results.iter().for_each(|&result| self.offer(result));
        self.statements.push(Statement::Call { results, call });
    }

    /// Ends the outermost scope and gives its checksum, which also goes to the output if the routine has one.
    fn add_checksum_to_output(&mut self) -> Value {
        let sum = self.close(Scope::default());
        self.output.into_iter().for_each(|output| self.add_to_output(output, sum));
        sum
    }

    /// Returns the routine's checksum, adds it to the output, or hands it to a tail call.
    pub(super) fn ending(&mut self) -> Ending {
        let own = self.own_interface();
        if own.convention == Convention::Chain && own.is_entry {
            let call = self.prepare_call(RoutineId(0), None);
            self.add_checksum_to_output();
            return Ending::TailCall(call);
        }
        let takes_no_frame = |callee: &Interface| {
            callee.results == own.results && callee.parameters.iter().all(|parameter| parameter.ty() != PRIVATE)
        };
        let tail = self
            .callee(takes_no_frame)
            .filter(|_| self.choices.one_in(3))
            .map(|callee| self.prepare_call(callee, None));
        let mut results: Values =
            own.results.iter().skip(1).filter(|_| tail.is_none()).map(|&ty| self.operand(ty, Spread::Any)).collect();
        let sum = if own.results.is_empty() || !own.is_entry {
            self.add_checksum_to_output()
        } else {
            self.close(Scope::default())
        };
        if let Some(mut call) = tail {
            call.arguments[0] = self.binary(G_XOR, call.arguments[0], sum);
            return Ending::TailCall(call);
        }
        results.insert_many(0, own.results.first().map(|_| sum));
        Ending::Return(results)
    }
}
