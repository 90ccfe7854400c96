//! Reads the `RUN` lines of a test as lit does, as far as the commands that they come to. Nothing here runs one.

use super::Source;

/// Conditions multiply the forms of a line. Real tests have one or two.
const MAX_FORMS: usize = 16;

/// One command of a pipeline.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Command {
    /// The line on which its `RUN` line starts.
    pub(super) line: u32,
    /// The program and its arguments, without `env`, `not` and redirections.
    pub(super) words: Vec<String>,
    /// Whether it runs under `not`.
    pub(super) must_fail: bool,
    /// Whether it reads what the command before it writes.
    pub(super) is_piped: bool,
    /// The file after `<`, and that after `>`.
    pub(super) input: Option<String>,
    pub(super) output: Option<String>,
}

/// Every command, in order. Which features lit would have is not known, so a `%if` gives both of its branches.
pub(super) fn commands(source: &Source) -> Vec<Command> {
    let mut definitions: Vec<(String, String)> = Vec::new();
    let mut commands = Vec::new();
    for (line, keyword, text) in directives(source) {
        if keyword == "DEFINE:" {
            let Some((name, value)) = text.split_once('=') else { continue };
            // A definition may use those before it, and replaces an earlier one of its name.
            definitions.retain(|(known, _)| known != name.trim());
            definitions.insert(0, (name.trim().to_owned(), value.trim().to_owned()));
            continue;
        }
        let expanded = definitions.iter().fold(text, |text, (name, value)| text.replace(name, value));
        commands.extend(forms(expanded).iter().flat_map(|form| split(form, line)));
    }
    commands
}

/// Each `RUN:`, `DEFINE:` and `REDEFINE:`, with its continuations joined.
fn directives(source: &Source) -> Vec<(u32, &'static str, String)> {
    let mut directives: Vec<(u32, &str, String)> = Vec::new();
    for (line, comment) in source.comments().take_while(|(_, comment)| comment.trim_end() != "END.") {
        let found = ["RUN:", "DEFINE:"].into_iter().find_map(|keyword| Some((keyword, comment.split_once(keyword)?.1)));
        let Some((keyword, text)) = found else { continue };
        match directives.last_mut() {
            Some((_, _, last)) if last.ends_with('\\') => {
                last.pop();
                last.push_str(text.trim_end());
            }
            _ => directives.push((line, keyword, text.trim().to_owned())),
        }
    }
    directives
}

/// The line under each outcome of its conditions: `%if FEATURE %{ A %} %else %{ B %}`.
fn forms(line: String) -> Vec<String> {
    let mut pending = vec![line];
    let mut forms = Vec::new();
    while let Some(line) = pending.pop()
        && forms.len() < MAX_FORMS
    {
        let Some((before, condition)) = line.split_once("%if ") else {
            forms.push(line);
            continue;
        };
        let (taken, rest) = braced(condition);
        let (other, rest) = rest.trim_start().strip_prefix("%else").map_or(("", rest), braced);
        pending.extend([other, taken].map(|branch| format!("{before} {branch} {rest}")));
    }
    forms
}

/// What is between the first `%{` and its `%}`, and what follows. `%{name}` is a substitution, and opens nothing.
fn braced(text: &str) -> (&str, &str) {
    let Some((_, inside)) = text.split_once("%{") else { return ("", "") };
    let mut depth = 0;
    for (position, _) in inside.match_indices('%') {
        let rest = &inside[position..];
        if rest.starts_with("%if ") || rest.starts_with("%else") {
            depth += 1;
        } else if rest.starts_with("%}") && depth == 0 {
            return (&inside[..position], &rest[2..]);
        } else if rest.starts_with("%}") {
            depth -= 1;
        }
    }
    (inside, "")
}

/// The commands of one line of shell.
fn split(text: &str, line: u32) -> Vec<Command> {
    let words = shlex::split(&spaced(text)).unwrap_or_default();
    let mut words = words.into_iter();
    let mut commands = vec![Command { line, ..Command::default() }];
    while let Some(word) = words.next() {
        let command = commands.last_mut().expect("one is always open");
        let is_prefix = ["env", "--crash", "{", "("].contains(&word.as_str()) || word.contains('=');
        match word.as_str() {
            "|" | "||" | "&&" | ";" => commands.push(Command { line, is_piped: word == "|", ..Command::default() }),
            "<" => command.input = words.next(),
            ">" | ">>" | "1>" | "&>" => command.output = words.next(),
            "2>" | "2>>" | "2>&" | "1>&" | ">&" => drop(words.next()),
            "not" if command.words.is_empty() => command.must_fail = true,
            _ if command.words.is_empty() && is_prefix => {}
            _ => command.words.push(word),
        }
    }
    commands.retain(|command| !command.words.is_empty());
    commands
}

/// `text` with a space on each side of every operator that is outside quotes, so that each is a word.
fn spaced(text: &str) -> String {
    let is_operator = |c: char| "<>|&;".contains(c);
    let mut spaced = String::new();
    let mut quote = None;
    let mut previous = ' ';
    for c in text.chars() {
        // The digit of `2>` belongs to the operator, where it stands alone.
        let names_stream = c == '>' && (spaced.ends_with(" 1") || spaced.ends_with(" 2"));
        if quote.is_none() && is_operator(c) != is_operator(previous) && !names_stream {
            spaced.push(' ');
        }
        if quote == Some(c) {
            quote = None;
        } else if quote.is_none() && previous != '\\' && "'\"".contains(c) {
            quote = Some(c);
        }
        spaced.push(c);
        previous = c;
    }
    spaced
}
