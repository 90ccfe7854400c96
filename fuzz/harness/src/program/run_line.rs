//! The runs of llc that a lit test asks for.

use super::command_line::{options, spelled};
use super::lit::{self, Command};
use super::{CommandLine, Source, flags};

/// One run of llc.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RunLine {
    pub(crate) line: u32,
    pub(crate) command: CommandLine,
    /// Its options as they are written, without those that name files.
    pub(crate) written: Vec<String>,
    /// Those that would write a file or load code, which are in neither.
    pub(crate) dropped: Vec<String>,
    pub(crate) must_fail: bool,
    /// What `sed` replaces in the file first, and with what.
    pub(crate) substitutions: Vec<(String, String)>,
    /// The program that makes llc's input, if that is not just the file.
    pub(crate) feeder: Option<String>,
}

/// What a command reads or writes, in terms of the test's own file.
#[derive(Clone, Default)]
struct Stream {
    substitutions: Vec<(String, String)>,
    feeder: Option<String>,
}

/// Each distinct run, in order.
pub(super) fn all_in(source: &Source) -> Vec<RunLine> {
    let mut runs: Vec<RunLine> = Vec::new();
    let mut files: Vec<(String, Stream)> = Vec::new();
    let mut piped = Stream::default();
    for command in lit::commands(source) {
        let input = input_of(&command, &files, piped);
        if is_llc(&command.words[0]) {
            let run = RunLine::new(&command, input.clone());
            if !runs.iter().any(|known| known.is_like(&run)) {
                runs.push(run);
            }
        }

        piped = output_of(&command, input);
        let named = command.words.windows(2).find(|pair| pair[0] == "-o").map(|pair| pair[1].clone());
        files.extend(command.output.or(named).map(|name| (name, piped.clone())));
    }
    runs
}

impl RunLine {
    fn new(command: &Command, input: Stream) -> RunLine {
        let mut written: Vec<String> =
            options(command.words[1..].iter().map(String::as_str)).into_iter().map(spelled).collect();
        let meant = CommandLine::parse(written.iter().map(String::as_str)).flags;
        let mut dropped = flags::remove_harmful(&mut written);
        // Those that only report would not have been passed on anyway.
        dropped.retain(|flag| meant.contains(flag));
        RunLine {
            line: command.line,
            command: CommandLine::parse(written.iter().map(String::as_str)),
            written,
            dropped,
            must_fail: command.must_fail,
            substitutions: input.substitutions,
            feeder: input.feeder,
        }
    }

    fn is_like(&self, other: &RunLine) -> bool {
        self.command == other.command
            && self.dropped == other.dropped
            && self.must_fail == other.must_fail
            && self.substitutions == other.substitutions
            && self.feeder == other.feeder
    }
}

/// Such as `llc`, `/build/bin/llc-22`, `llc.exe`, `%llc`, `%{llc}` and `%llc_dwarf`.
fn is_llc(program: &str) -> bool {
    let name = program.rsplit(['/', '\\']).next().unwrap_or_default().trim_start_matches(['%', '{']);
    name.strip_prefix("llc").is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_alphabetic()))
}

fn input_of(command: &Command, files: &[(String, Stream)], piped: Stream) -> Stream {
    let arguments = command.words.windows(2).filter(|pair| pair[0] != "-o").map(|pair| &pair[1]);
    let is_file = |word: &&String| word.starts_with('%') || word.starts_with('$');
    match command.input.as_ref().or_else(|| arguments.clone().find(is_file)) {
        None if command.is_piped => piped,
        Some(name) if name != "%s" => match files.iter().rfind(|(written, _)| written == name) {
            Some((_, stream)) => stream.clone(),
            None => Stream { feeder: Some(format!("the file {name}")), ..Stream::default() },
        },
        _ => Stream::default(),
    }
}

fn output_of(command: &Command, mut stream: Stream) -> Stream {
    match command.words[0].as_str() {
        // These leave the program as it is.
        "cat" | "llvm-as" | "llvm-dis" => {}
        "sed" if let Some(substitutions) = substitutions(&command.words[1..]) => {
            stream.substitutions.extend(substitutions);
        }
        program => drop(stream.feeder.get_or_insert_with(|| format!("the output of `{program}`"))),
    }
    stream
}

/// What the scripts of a `sed` replace, if each is of the form `s/plain text/plain text/`.
fn substitutions(arguments: &[String]) -> Option<Vec<(String, String)>> {
    let scripts = arguments.iter().filter(|word| !word.starts_with(['-', '%']));
    let substitution = |script: &str| {
        let rest = script.trim().strip_prefix('s')?;
        let [_, from, to, _] = rest.split(rest.chars().next()?).collect::<Vec<_>>()[..] else { return None };
        let is_plain = !from.is_empty() && !from.contains(['\\', '[', '*', '^', '$']) && !to.contains(['\\', '&']);
        is_plain.then(|| (from.to_owned(), to.to_owned()))
    };
    scripts.flat_map(|script| script.split(';')).map(substitution).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::program::Language;

    fn runs(script: &str) -> Vec<RunLine> {
        let text: String = script.lines().map(|line| format!("; {line}\n")).collect();
        all_in(&Source::new("test.ll", Language::Ir, &text))
    }

    fn flags(script: &str) -> Vec<String> {
        runs(script).iter().map(|run| run.command.flags.join(" ")).collect()
    }

    #[test]
    fn llc_is_known_by_any_of_its_names() {
        let script = "RUN: /a/b/llc -O1 %s\nRUN: %llc -O2 %s\nRUN: env A=1 llc-22 -O3 %s\nRUN: llcx -O0 %s";
        assert_eq!(flags(script), ["-O1", "-O2", "-O3"]);
    }

    #[test]
    fn redirections_need_no_spaces() {
        assert_eq!(flags("RUN: llc -O2<%s 2>&1|FileCheck -x %s\nRUN: llc -O1 2>%t -a 5 <%s >%t"), ["-O2", "-O1 -a=5"]);
    }

    #[test]
    fn continuations_definitions_and_conditions_are_expanded() {
        let script = "DEFINE: %{go} = llc -a\nRUN: %{go} \\\nRUN: %if x %{ -b %if y %{ -c %} %} %else %{ -d %} %s";
        assert_eq!(flags(script), ["-a -b -c", "-a -b", "-a -d"]);
    }

    #[test]
    fn the_input_is_followed_through_pipes_and_files() {
        let script = "RUN: sed 's/A/1/g' %s | llc\nRUN: sed -e s,A,2, <%s >%t.ll && not llc %t.ll\nRUN: opt %s | llc";
        let [piped, stored, optimized] = &runs(script)[..] else { panic!("three runs") };
        assert_eq!(piped.substitutions, [("A".to_owned(), "1".to_owned())]);
        assert_eq!((&stored.substitutions[0].1[..], stored.must_fail, &stored.feeder), ("2", true, &None));
        assert_eq!(optimized.feeder.as_deref(), Some("the output of `opt`"));
    }
}
