//! Reads what a compiler said when it gave no code, and decides whose fault that is.

use super::Refusal;
use super::process::{Finished, Tool};
use crate::error::Error;
use crate::verdict::{Failure, Kind, Reason};

const OUT_OF_REGISTERS: [&str; 7] = [
    "ran out of registers",
    "cannot find enough VGPRs",
    "requires more registers than available",
    "no registers from class available",
    "register allocation failed",
    "couldn't allocate",
    "exceeds limit",
];
/// The last two are faults of the input that only the assembler or the selector sees.
const UNSUPPORTED: [&str; 4] = ["unsupported", "not supported", "<inline asm>", "inline asm constraint"];
/// How LLVM says that the processor lacks an intrinsic, or that GlobalISel lacks an operation. It has no way to say so
/// but a fatal error. SelectionDAG has no such excuse for any other node.
const NOT_SELECTED: [&str; 6] = [
    "Cannot select: intrinsic",
    "cannot select:",
    "unable to legalize",
    "unable to translate",
    "unable to lower",
    "unable to map instruction",
];
/// Where LLVM only warns, and emits a trap in place of the code.
const TRAPS: [&str; 1] = ["local memory global used by non-kernel function"];
const BAD_FLAGS: [&str; 7] = [
    "Unknown command line argument",
    "for the --",
    "is not a recognized",
    "pass is not registered",
    "Cannot stop compilation after pass that is not run",
    "specified!",
    "unknown target CPU",
];
const REJECTED_INPUT: [&str; 6] = [
    "Bad machine code",
    "input module cannot be verified",
    "input module is broken",
    "Broken module found",
    "Broken function found",
    "invalid LLVM IR input",
];
/// What a build with assertions or sanitizers says when it stops itself.
const SELF_CHECKS: [&str; 4] = ["Assertion", "UNREACHABLE", "Sanitizer:", "runtime error:"];
/// What comes before a fatal error, in llc and in clang. Either then aborts.
const FATAL: [&str; 2] = ["LLVM ERROR:", "error in backend:"];
const MESSAGE_LINES: usize = 12;
const MESSAGE_WIDTH: usize = 240;

/// One run of a compiler, as messages speak of it.
pub(super) struct Attempt<'a> {
    pub(super) tool: &'a Tool,
    /// What the compiler is called, such as `llc`.
    pub(super) compiler: &'a str,
    /// What the user calls the input, and what the compiler does.
    pub(super) input: &'a str,
    pub(super) input_alias: &'a str,
}

/// What a compiler said beside the MIR that it was asked to print, which has the program's own words in it.
fn without_dumps(stderr: &str) -> String {
    let mut parts = stderr.split("# *** IR Dump ");
    let first = parts.next().unwrap_or_default();
    let rests = parts.map(|dump| {
        dump.split_once("# End machine code for function")
            .map_or(dump, |(_, rest)| rest.split_once('\n').unwrap_or_default().1)
    });
    [first].into_iter().chain(rests).collect()
}

impl Attempt<'_> {
    /// Runs the compiler, and gives what it left if that went well.
    pub(super) fn run(&self, arguments: &[String], input: &[u8]) -> Result<Finished, Refusal> {
        let cannot_run = |error| Error::Tool(format!("cannot run `{}`: {error}", self.tool.path.display()));
        let finished = self.tool.run(arguments, input).map_err(cannot_run)?;
        let said = Said(without_dumps(&finished.stderr).replace(self.input_alias, self.input));

        // llc only warns of a feature that it does not know.
        let is_about_flags = finished.signal().is_none() || said.is_before_passes();
        if is_about_flags && let Some(line) = said.line_with(&BAD_FLAGS) {
            return Err(Error::Usage(format!("{} does not take these options: {line}", self.compiler)).into());
        }
        if let Some(warning) = said.0.lines().find(|line| line.starts_with("warning:") && has_any(line, &TRAPS)) {
            let reason = Reason::declined(self.compiler, warning);
            return Err(Refusal::from(reason).in_function(function_in(warning)));
        }
        if finished.succeeded() && !said.reports_error() {
            return Ok(finished);
        }
        Err(self.refusal(&finished, &said).in_function(said.function()))
    }

    fn refusal(&self, finished: &Finished, said: &Said) -> Refusal {
        let compiler = self.compiler;
        let Some(status) = finished.status else {
            let message =
                format!("{compiler} did not end within {} s\n{}", self.tool.time_limit.as_secs(), said.gist());
            return Failure { pass: said.running_pass(), ..Failure::new(Kind::Timeout, message.trim_end()) }.into();
        };

        if finished.was_killed() {
            return Reason::Killed(format!(
                "{compiler} was killed from outside ({status}), perhaps for lack of memory"
            ))
            .into();
        }

        if !finished.has_started() {
            return Reason::Killed(format!("{compiler} could not be started: {}", said.gist())).into();
        }

        let has_aborted = finished.signal().is_some() || said.line_with(&SELF_CHECKS).is_some();
        if let Some(line) = said.decline(&OUT_OF_REGISTERS, &OUT_OF_REGISTERS, has_aborted) {
            return Reason::OutOfRegisters(line.to_owned()).into();
        }
        if said.rejects(self.input) {
            return Error::Input(format!("{}: {compiler} rejects this input:\n{}", self.input, said.gist())).into();
        }
        if let Some(line) = said.decline(&UNSUPPORTED, &NOT_SELECTED, has_aborted) {
            return Reason::declined(compiler, line).into();
        }
        if let Some(line) = said.line_with(&["*** Bad machine code"]) {
            let pass = said.0.lines().find_map(|line| line.strip_prefix("# After ")).map(slug);
            let cause = line.trim_start_matches("*** Bad machine code:");
            return Failure::of_compiler(Kind::Verifier, said.gist(), cause, pass).into();
        }
        let message = format!("{compiler} failed ({status})\n{}", said.gist());
        Failure::of_compiler(Kind::Crash, message.trim_end(), &said.cause_of_crash(), said.running_pass()).into()
    }
}

/// A compiler's standard error.
struct Said(String);

impl Said {
    /// Its messages, without warnings and what is quoted under them.
    fn diagnostics(&self) -> impl Iterator<Item = &str> {
        let is_diagnostic = |line: &&str| {
            !line.starts_with([' ', '\t']) && !line.starts_with("warning:") || line.contains("recognized")
        };
        self.0.lines().filter(is_diagnostic).map(str::trim)
    }

    fn line_with(&self, phrases: &[&str]) -> Option<&str> {
        self.diagnostics().find(|line| has_any(line, phrases))
    }

    /// The line by which the compiler declines, in an error with one of `errors` or a fatal error with one of `fatal`.
    ///
    /// An abort is a crash whatever its words. But LLVM goes on after an error, with code that it knows to be broken, and
    /// what it then runs into is no new fault.
    fn decline(&self, errors: &[&str], fatal: &[&str], has_aborted: bool) -> Option<&str> {
        let declines = |line: &&str| match () {
            () if has_any(line, &FATAL) => has_any(line, fatal),
            () if has_aborted => line.contains("error:") && has_any(line, errors),
            () => has_any(line, errors) || has_any(line, fatal),
        };
        self.diagnostics().take_while(|line| !has_any(line, &SELF_CHECKS)).find(declines)
    }

    /// LLVM's library reports an error and goes on to emit broken code. Only llc and clang are sure to fail for it.
    fn reports_error(&self) -> bool {
        self.diagnostics().any(|line| line.starts_with("error:"))
    }

    /// clang prints no stack of passes for a fatal error, but the verifier's banner names the pass that it follows.
    fn is_before_passes(&self) -> bool {
        !has_any(&self.0, &["Running pass", "# After "]) && self.line_with(&SELF_CHECKS).is_none()
    }

    /// A compiler parses and verifies its input before it runs any pass.
    fn rejects(&self, input: &str) -> bool {
        let place = format!("{input}:");
        let names_input = self.0.lines().any(|line| line.contains("error:") && line.contains(&place));
        self.is_before_passes() && (has_any(&self.0, &REJECTED_INPUT) || names_input)
    }

    fn running_pass(&self) -> Option<String> {
        self.0.rsplit_once("Running pass '")?.1.split('\'').next().map(slug)
    }

    /// The function that the first message about one names.
    fn function(&self) -> Option<String> {
        self.0.lines().filter(|line| !line.starts_with("warning:")).find_map(function_in)
    }

    /// The words that name a crash in its signature.
    fn cause_of_crash(&self) -> String {
        let is_cause = |line: &&str| has_any(line, &FATAL) || has_any(line, &SELF_CHECKS) || line.contains("error:");
        let line = self.diagnostics().find(is_cause).unwrap_or("signal");

        // With no pass to tell two assertions apart, the function that holds each does.
        if self.running_pass().is_none()
            && let Some(function) = asserting_function(line)
        {
            return format!("assertion in {function}");
        }

        let cause = FATAL.iter().chain(&["error:"]).find_map(|mark| Some(line.rsplit_once(mark)?.1)).unwrap_or(line);
        // A diagnostic about a function starts with its name and type, which are no part of the cause.
        let after_function = cause.split_once("in function ").and_then(|(_, rest)| rest.split_once("): "));
        after_function.map_or(cause, |(_, rest)| rest).to_owned()
    }

    /// The lines that say what went wrong, without the function's dump and the stack trace.
    fn gist(&self) -> String {
        let from_fault = self.0.find("*** Bad machine code").map_or(&self.0[..], |start| &self.0[start..]);
        let is_noise = |line: &&str| {
            line.trim().is_empty() || has_any(line, &["PLEASE submit", "Stack dump", "Program arguments"])
        };
        let lines = from_fault.lines().take_while(|line| !line.contains("without symbol names"));
        let mut lines: Vec<String> =
            lines.filter(|line| !is_noise(line)).map(|line| line.chars().take(MESSAGE_WIDTH).collect()).collect();
        lines.dedup();
        lines.truncate(MESSAGE_LINES);
        lines.join("\n")
    }
}

/// The function that a message is about.
fn function_in(line: &str) -> Option<String> {
    /// What comes before a function's name, and what after it.
    const MENTIONS: [(&str, char); 7] = [
        ("on function '@", '\''),
        ("in function '", '\''),
        ("(in function: ", ')'),
        ("In function: ", '\n'),
        ("- function:", '\n'),
        ("in function ", ' '),
        (") in '", '\''),
    ];
    let mention = |&(before, after): &(&str, char)| line.split_once(before)?.1.split(after).next();
    Some(MENTIONS.iter().find_map(mention)?.trim().trim_matches('"').to_owned())
}

/// The C++ function in `llc: File.cpp:12: void llvm::Class::function(int): Assertion ...`.
fn asserting_function(line: &str) -> Option<&str> {
    let (place, _) = line.split_once(": Assertion")?;
    let place = place.rsplit("(anonymous namespace)").next()?.split('(').next()?;
    place.rsplit([':', ' ']).next()
}

fn has_any(text: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| text.contains(phrase))
}

fn slug(words: &str) -> String {
    let words = words.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_ascii_lowercase()
}
