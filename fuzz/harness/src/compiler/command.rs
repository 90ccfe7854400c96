//! Any program from LLVM IR to an object or assembly, as a compiler under test.
//!
//! It shows no MIR. So an llc supplies the reference, and markers carry their operands in their labels.

use super::diagnosis::Attempt;
use super::plan::target_of_file;
use super::{
    Assembler, Build, Compiler, Details, Llc, Plans, Profile, Record, Refusal, Setting, Tool, UnderTest, opaque,
};
use crate::error::{Error, Result};
use crate::program::{Unit, marker};
use crate::text;
use crate::verdict::{Origin, Reason, Strategy};
use crate::workspace::Workspace;
use lanefuzz_isa::Target;
use lanefuzz_mir::Parsed;
use rand_xoshiro::Xoshiro256PlusPlus;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

const ELF_MAGIC: &[u8] = b"\x7fELF";

/// A command line that compiles LLVM IR.
#[derive(Clone, Debug)]
pub struct Command {
    line: String,
    tool: Tool,
    arguments: Vec<String>,
    reference: Llc,
}

impl Command {
    /// `line` is a program and its arguments, quoted as for a shell, though no shell runs it. In the arguments:
    ///
    /// - `{input}` is a file of LLVM IR. Without it, the IR is on standard input.
    /// - `{output}` is the file for the object or the assembly. Without it, that is read from standard output.
    /// - `{target}` is the processor, and `{wave}` is 32 or 64. Without `{wave}`, only the default size can be tested.
    /// - `{flags}` is the flags of the strategy, which otherwise come last.
    ///
    /// `reference` makes the MIR that the code is compared with. Without it, the newest LLVM in `PATH` does.
    pub fn new(line: &str, reference: Option<Llc>) -> Result<Command> {
        let words = shlex::split(line).ok_or_else(|| Error::Usage("a quote in --command is not closed".into()))?;
        let Some((program, arguments)) = words.split_first() else {
            return Err(Error::Usage("--command needs a program, as in 'my-llc {input} {output} {target}'".into()));
        };
        let tool = Tool::new(program);
        if !tool.exists() {
            return Err(Error::Tool(format!("cannot run `{program}`: there is no such program")));
        }
        let reference = reference.map_or_else(Llc::newest, Ok)?;
        Ok(Command { line: line.to_owned(), tool, arguments: arguments.to_vec(), reference })
    }

    /// The same command, with another limit on the processor time of one run.
    pub fn with_timeout(self, timeout: Duration) -> Command {
        Command { tool: self.tool.with_time_limit(timeout), ..self }
    }

    fn mentions(&self, text: &str) -> bool {
        self.arguments.iter().any(|argument| argument.contains(text))
    }

    /// The object or the assembly that it makes of `unit`.
    fn output(&self, unit: &Unit, strategy: &Strategy) -> Result<Vec<u8>, Refusal> {
        let ir = unit.ir.as_ref().ok_or_else(|| takes_no_mir(unit))?;
        let text = marker::label_ir_with_operands(&ir.source.text, &ir.markers);

        let folder = Workspace::new()?;
        let input = folder.path().join("input.ll");
        let output = folder.path().join("output");
        std::fs::write(&input, &text).map_err(Error::file(&input))?;

        let input_alias = if self.mentions("{input}") { input.to_string_lossy() } else { "<stdin>".into() };
        let attempt =
            Attempt { tool: &self.tool, compiler: "the command", input: &unit.name, input_alias: &input_alias };
        let finished = attempt.run(&self.arguments_for(strategy, &input, &output), text.as_bytes())?;

        let bytes =
            if self.mentions("{output}") { std::fs::read(&output).unwrap_or_default() } else { finished.stdout };
        if bytes.is_empty() {
            return Err(
                Error::Tool(format!("`{}` succeeded, but wrote neither an object nor assembly", self.line)).into()
            );
        }
        Ok(bytes)
    }

    fn arguments_for(&self, strategy: &Strategy, input: &Path, output: &Path) -> Vec<String> {
        let values = [
            ("{target}", strategy.target.processor.to_string()),
            ("{wave}", strategy.target.wave.lanes().to_string()),
            ("{input}", input.to_string_lossy().into_owned()),
            ("{output}", output.to_string_lossy().into_owned()),
        ];
        let filled =
            |argument: &String| values.iter().fold(argument.clone(), |text, (name, value)| text.replace(name, value));
        let mut arguments: Vec<String> = self.arguments.iter().map(filled).collect();

        let end = arguments.len();
        let place = arguments.iter().position(|argument| argument == "{flags}").map_or(end..end, |at| at..at + 1);
        arguments.splice(place, strategy.flags.iter().cloned());
        arguments
    }

    fn asks_for_flat_scratch(&self, strategy: &Strategy) -> bool {
        let mut words = self.arguments.iter().chain(&strategy.flags);
        words.any(|word| word.contains("+enable-flat-scratch") || word.contains("amdgpu-enable-flat-scratch"))
    }
}

fn takes_no_mir(unit: &Unit) -> Error {
    Error::Usage(format!("{}: --command takes LLVM IR; MIR needs --llc", unit.name))
}

impl UnderTest for Command {
    fn describe(&self) -> String {
        format!("the command {}", self.line)
    }

    fn record(&self) -> Record {
        let reference_llc = Some(self.reference.path().to_owned());
        Record {
            details: Details { command: Some(self.line.clone()), reference_llc, ..Details::default() },
            ..Record::default()
        }
    }

    fn profile(&self) -> Profile {
        Profile {
            reads_mir: false,
            time_limit: Some(self.tool.time_limit),
            shows_selection: false,
            shows_stages: false,
            ..self.reference.profile()
        }
    }

    fn check_target(&self, target: Target) -> Result<()> {
        if target.wave != target.processor.default_wave() && !self.mentions("{wave}") {
            return Err(Error::Usage(format!(
                "the command needs `{{wave}}` among its arguments to compile for {target}"
            )));
        }
        self.reference.check_target(target)
    }

    fn plans(&self, unit: &Unit, target: Option<Target>, flags: Option<&[String]>) -> Result<Plans> {
        if unit.ir.is_none() {
            return Err(takes_no_mir(unit));
        }
        let (target, departure) = target_of_file(unit, target)?;
        self.check_target(target)?;
        Ok(Plans::of(vec![Strategy::new(target, flags.unwrap_or_default().to_vec())], departure))
    }

    fn random_strategies(&self, _: &Unit, setting: Setting, _: &mut Xoshiro256PlusPlus) -> Vec<Strategy> {
        vec![Strategy::new(setting.target, Vec::new())]
    }

    fn compile(&self, unit: &Unit, strategy: &Strategy) -> Result<Build, Refusal> {
        let mut object = self.output(unit, strategy)?;
        if !object.starts_with(ELF_MAGIC) {
            let assembler = Assembler { program: None, target: Some(strategy.target) };
            object = assembler.assemble(&object, Path::new("output")).map_err(|error| match error {
                Error::Input(why) => {
                    Reason::Unsupported(format!("the command's assembly cannot be read: {why}")).into()
                }
                error => Refusal::from(error),
            })?;
        }

        let processor = strategy.target.processor;
        let build = opaque::load(object, unit, strategy.target, self.asks_for_flat_scratch(strategy))?;
        if build.program.processor().base() != processor.base() {
            let compiled_for = build.program.processor();
            return Err(
                Error::Usage(format!("the command compiled for {compiled_for}, and not for {processor}")).into()
            );
        }
        Ok(build)
    }

    fn assembly(&self, unit: &Unit, strategy: &Strategy) -> Option<String> {
        let output = self.output(unit, strategy).ok()?;
        if !output.starts_with(ELF_MAGIC) {
            return Some(text::decode(&output));
        }
        opaque::listing(&output, unit, strategy.target)
    }

    fn with_time_limit(&self, limit: Duration) -> Compiler {
        Compiler::Command(self.clone().with_timeout(limit))
    }

    fn translate(&self, unit: &Unit, _: &Strategy, build: &Build, origin: Origin) -> Result<Arc<Parsed>, Reason> {
        self.reference.translate(unit, &opaque::strategy_like(&self.reference, build), build, origin)
    }

    fn peer(&self, unit: &Unit, _: &Strategy, build: &Build) -> Option<Build> {
        self.reference.peer(unit, &opaque::strategy_like(&self.reference, build), build)
    }

    fn excuse(&self, unit: &Unit, strategy: &Strategy, function: &str) -> Option<Reason> {
        // Every release reserves the same registers of a budget.
        self.reference.excuse(unit, &Strategy::new(strategy.target, Vec::new()), function)
    }

    fn llvm(&self) -> Option<&Llc> {
        Some(&self.reference)
    }
}
