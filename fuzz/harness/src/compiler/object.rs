//! Code that somebody has already compiled, as a compiler under test. It gives that code whatever it is asked.

use super::plan::Plans;
use super::{Build, Compiler, Llc, Profile, Record, Refusal, Setting, UnderTest, opaque};
use crate::binary::Binary;
use crate::error::{Error, Result};
use crate::program::{Language, Source, Unit, with_wave};
use crate::verdict::{Origin, Reason, Strategy};
use lanefuzz_isa::object::{self, CodeObject};
use lanefuzz_isa::{Processor, Target, abi};
use lanefuzz_mir::{Function, Parsed};
use rand_xoshiro::Xoshiro256PlusPlus;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

/// A file with code in it: an object, a bundle or a library.
#[derive(Clone, Debug)]
pub struct Object {
    code: Binary,
    /// Makes MIR of LLVM IR, for the reference.
    llvm: Option<Llc>,
    /// Another build of the same kernels, which is then the reference.
    other: Option<Binary>,
}

impl Object {
    /// The code in the file at `path`. It is held against a program, of which `reference` makes MIR if it is LLVM IR.
    /// Without that, the newest LLVM in `PATH` does.
    pub fn open(path: &Path, reference: Option<Llc>) -> Result<Object> {
        Ok(Object::new(Binary::open(path)?, reference))
    }

    fn new(code: Binary, reference: Option<Llc>) -> Object {
        Object { code, llvm: reference.or_else(|| Llc::newest().ok()), other: None }
    }

    fn llvm_or_error(&self) -> Result<Llc> {
        self.llvm.clone().map_or_else(Llc::newest, Ok)
    }
}

impl Compiler {
    /// What checks `code`, in place of compiling anything. This compiler supplies the reference, if it is an LLVM.
    pub(crate) fn holding(&self, code: Binary) -> Compiler {
        Compiler::Object(Object::new(code, self.llc().cloned()))
    }

    /// What holds `code` against `other`, and a program that declares the kernels of that.
    pub(crate) fn comparing(
        (code, other): (Binary, Binary),
        target: Option<Target>,
        kernel: Option<&str>,
    ) -> Result<(Compiler, Source)> {
        let hinted = code.processor(None, None).ok();
        let processor = other.processor(target.map(|target| target.processor), hinted)?;
        let text = declarations(&other.code(processor, kernel.as_slice())?)
            .map_err(|cause| Error::Input(format!("{}: {cause}", other.path().display())))?;
        let source = Source::new(other.path().to_string_lossy(), Language::Ir, &text);
        Ok((Compiler::Object(Object { code, llvm: None, other: Some(other) }), source))
    }
}

/// LLVM IR that has the signature of each kernel, so that inputs can be chosen for it.
fn declarations(object: &[u8]) -> Result<String, String> {
    let object = CodeObject::read(object).map_err(|error| error.to_string())?;
    let kernels = object.metadata().map_err(|error| error.to_string())?;
    if kernels.is_empty() {
        return Err("it has no metadata that says what arguments its kernels take".to_owned());
    }

    let mut text = "@dynamic = external addrspace(3) global [0 x i8]\n".to_owned();
    for kernel in kernels {
        let arguments = kernel.arguments.iter().filter(|argument| !argument.is_hidden());
        let parameters = arguments.map(parameter).collect::<Vec<_>>().join(", ");
        let name = kernel.symbol.strip_suffix(".kd").unwrap_or(&kernel.name);
        let name: String = name.bytes().map(|byte| format!("\\{byte:02x}")).collect();
        // A kernel that is compiled for few work-items most likely counts on having them all.
        let most = kernel.max_workgroup_size.max(1);
        let least = if most < 1024 { most } else { 1 };
        text += &format!(
            "define amdgpu_kernel void @\"{name}\"({parameters}) \"amdgpu-flat-work-group-size\"=\"{least},{most}\" \
             \"target-cpu\"=\"{}\" {{\n  unreachable\n}}\n",
            object.processor
        );
    }
    Ok(text)
}

fn parameter(argument: &object::Argument) -> String {
    match (argument.kind.as_str(), argument.size) {
        ("global_buffer", 8) => "ptr addrspace(1)".to_owned(),
        ("dynamic_shared_pointer", 4) => "ptr addrspace(3)".to_owned(),
        (_, size @ (1 | 2 | 4 | 8)) if argument.offset.is_multiple_of(size) => format!("i{}", 8 * size),
        // The strictest alignment that its offset has puts it there.
        (_, size) => {
            format!("ptr addrspace(4) byref([{size} x i8]) align {}", 1u32 << argument.offset.trailing_zeros().min(12))
        }
    }
}

/// The code object in `binary` that `unit` was compiled to.
fn code_of(binary: &Binary, unit: &Unit, processor: Processor) -> Result<Vec<u8>> {
    let names: Vec<&str> = unit.module.functions.iter().map(|function| function.name.as_str()).collect();
    binary.code(binary.processor(Some(processor), None)?, &names)
}

impl UnderTest for Object {
    fn describe(&self) -> String {
        format!("the object {}", self.code.path().display())
    }

    fn record(&self) -> Record {
        Record::default()
    }

    fn profile(&self) -> Profile {
        Profile {
            reads_mir: true,
            reads_ir: true,
            batch_size: 1,
            time_limit: None,
            counts_paths: false,
            shows_selection: false,
            shows_stages: false,
            is_given: true,
            release: abi::LATEST_RELEASE,
        }
    }

    fn check_target(&self, target: Target) -> Result<()> {
        self.code.processor(Some(target.processor), None).map(drop)
    }

    fn plans(&self, unit: &Unit, target: Option<Target>, flags: Option<&[String]>) -> Result<Plans> {
        let stated = unit.stated_processor().and_then(|name| Processor::from_name(&name));
        let processor = self.code.processor(target.map(|target| target.processor).or(stated), None)?;
        let object = code_of(&self.code, unit, processor)?;

        // Only a kernel's descriptor says how wide the waves are.
        let program = lanefuzz_machine::Program::load(&object)
            .map_err(|error| Error::Input(format!("{}: {error}", self.code.path().display())))?;
        let wave = program.kernels().first().map(|kernel| kernel.target.wave);
        let target = with_wave(processor, wave.or(target.map(|target| target.wave)).or(unit.stated_wave()));
        if unit.ir.is_some() && self.other.is_none() {
            self.llvm_or_error()?.check_target(target)?;
        }
        Ok(Plans::of(vec![Strategy::new(target, flags.unwrap_or_default().to_vec())], None))
    }

    fn strategy_for(&self, unit: &Unit, plan: &super::Plan, _: &Function) -> Result<Strategy, Reason> {
        if unit.has_markers {
            return Err(Reason::Unsupported(
                "the markers of this MIR cannot be found in an object that is given".into(),
            ));
        }
        Ok(plan.strategy.clone())
    }

    fn random_strategies(&self, _: &Unit, setting: Setting, _: &mut Xoshiro256PlusPlus) -> Vec<Strategy> {
        vec![Strategy::new(setting.target, Vec::new())]
    }

    fn compile(&self, unit: &Unit, strategy: &Strategy) -> Result<Build, Refusal> {
        let object = code_of(&self.code, unit, strategy.target.processor)?;
        Ok(opaque::load(object, unit, strategy.target, false)?)
    }

    fn assembly(&self, unit: &Unit, strategy: &Strategy) -> Option<String> {
        opaque::listing(&code_of(&self.code, unit, strategy.target.processor).ok()?, unit, strategy.target)
    }

    fn with_time_limit(&self, limit: Duration) -> Compiler {
        Compiler::Object(Object { llvm: self.llvm.clone().map(|llvm| llvm.with_timeout(limit)), ..self.clone() })
    }

    fn translate(
        &self,
        unit: &Unit,
        strategy: &Strategy,
        build: &Build,
        origin: Origin,
    ) -> Result<Arc<Parsed>, Reason> {
        let llvm = self.llvm_or_error().map_err(|error| Reason::Unsupported(error.to_string()))?;
        let like = opaque::strategy_like(&llvm, build).with(strategy.flags.iter().cloned());
        llvm.translate(unit, &like, build, origin)
    }

    fn peer(&self, unit: &Unit, _: &Strategy, build: &Build) -> Option<Build> {
        let llvm = self.llvm.as_ref()?;
        llvm.peer(unit, &opaque::strategy_like(llvm, build), build)
    }

    fn other_object(&self, unit: &Unit, build: &Build) -> Option<Result<Build, Reason>> {
        let object = code_of(self.other.as_ref()?, unit, build.target.processor);
        let object = object.map_err(|error| Reason::Unsupported(error.to_string()));
        Some(object.and_then(|object| opaque::load(object, unit, build.target, false)))
    }

    fn llvm(&self) -> Option<&Llc> {
        self.llvm.as_ref()
    }
}
