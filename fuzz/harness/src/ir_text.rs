//! What can be told of the functions of LLVM IR from its text: which refer to which, and which need not be exact.
//!
//! A mention of a name counts as a call, even in a comment. That errs on the safe side for both uses.

use std::ops::Range;

/// Words that let a compiler give other floating-point results than the exact ones.
const INEXACT: [&str; 9] =
    [" contract ", " fast ", " afn ", " reassoc ", " arcp ", " nsz ", "llvm.fmuladd", "-fp-math\"=\"true", "!fpmath"];

/// The text, cut into its function definitions and the rest. A function is known by its position among them.
pub(crate) struct Definitions<'a> {
    text: &'a str,
    bodies: Vec<Range<usize>>,
    /// Variables, aliases, attribute groups and metadata.
    rest: String,
}

impl<'a> Definitions<'a> {
    pub(crate) fn new(text: &'a str) -> Definitions<'a> {
        let (mut bodies, mut rest, mut is_inside, mut end) = (Vec::<Range<usize>>::new(), String::new(), false, 0);
        let mut open_braces = 0;
        for line in text.split_inclusive('\n') {
            let code = line.split(';').next().unwrap_or_default().trim();
            let begins = code.starts_with("define");
            bodies.extend(begins.then_some(end..end));
            end += line.len();
            open_braces = if begins { 0 } else { open_braces } + code.matches('{').count();
            open_braces = open_braces.saturating_sub(code.matches('}').count());
            match bodies.last_mut().filter(|_| is_inside || begins) {
                Some(body) => (body.end, is_inside) = (end, code != "}" && !(open_braces == 0 && code.ends_with('}'))),
                None if code.is_empty() || code.starts_with("declare") => {}
                None => rest.push_str(line),
            }
        }
        Definitions { text, bodies, rest }
    }

    fn body(&self, function: usize) -> &'a str {
        &self.text[self.bodies[function].clone()]
    }

    /// The character after each mention of `function` in `text`, with quotes or without.
    fn mentions(&self, function: usize, text: &'a str) -> impl Iterator<Item = char> {
        let head = self.body(function).split_once('@').map_or("", |(_, head)| head);
        let name = head.split('(').next().unwrap_or_default().trim_end().trim_matches('"');
        let follower =
            move |after: &str| after.trim_start_matches('"').strip_prefix(name)?.chars().find(|&next| next != '"');
        let followers = text.split('@').skip(1).filter_map(follower);
        followers.filter(|&next| !next.is_alphanumeric() && !"_.$-".contains(next))
    }

    /// For each function, whether it is a seed, or `leads` to it from one.
    fn closure(&self, is_seed: impl Fn(usize) -> bool, leads: impl Fn(usize, usize) -> bool) -> Vec<bool> {
        let mut found: Vec<bool> = (0..self.bodies.len()).map(is_seed).collect();
        let mut pending: Vec<usize> = (0..found.len()).filter(|&function| found[function]).collect();
        while let Some(from) = pending.pop() {
            for (to, found) in found.iter_mut().enumerate().filter(|(to, found)| !**found && leads(from, *to)) {
                *found = true;
                pending.push(to);
            }
        }
        found
    }

    fn calls(&self, caller: usize, callee: usize) -> bool {
        self.mentions(callee, self.body(caller)).next().is_some()
    }

    /// For each function, whether it has an operation that may be contracted or approximated, or may call one that has.
    pub(crate) fn inexact(&self) -> Vec<bool> {
        let has_word = |text: &str| INEXACT.iter().any(|word| text.contains(word));
        let found = self.closure(|function| has_word(self.body(function)), |callee, caller| self.calls(caller, callee));
        let has_address_taken = |function| self.mentions(function, self.text).any(|next| next != '(');
        let reaches_all = (0..found.len()).any(|function| found[function] && has_address_taken(function));
        if reaches_all || has_word(&self.rest) { vec![true; found.len()] } else { found }
    }

    /// The text with only the wanted functions, and those that they or a variable refer to. Lines keep their numbers.
    pub(crate) fn only(&self, is_wanted: impl Fn(usize) -> bool) -> String {
        let is_root = |function| is_wanted(function) || self.mentions(function, &self.rest).next().is_some();
        let (mut text, mut end) = (String::new(), 0);
        for (body, is_kept) in
            self.bodies.iter().zip(self.closure(is_root, |caller, callee| self.calls(caller, callee)))
        {
            text += &self.text[end..if is_kept { body.end } else { body.start }];
            text.extend(self.text[body.clone()].matches('\n').filter(|_| !is_kept));
            end = body.end;
        }
        text + &self.text[end..]
    }
}

#[cfg(test)]
mod tests {
    use super::Definitions;

    /// `f` is inexact, `outer` calls it through `g`, and `h` calls another function whose name begins like it.
    const TEXT: &str = "\
define float @f(float %x) {
  %y = fadd contract float %x, %x
  ret float %y
} ; The end.
define void @outer() { call void @g() ret void }
declare void @far()
define void @g() {
  call void @\"f\"()
}
define void @h() {
  call void @far()
}
";

    fn inexact(more: &str) -> Vec<bool> {
        Definitions::new(&format!("{TEXT}{more}")).inexact()
    }

    #[test]
    fn only_its_callers_share_a_function_s_freedom() {
        assert_eq!(inexact(""), [true, true, true, false]);
    }

    #[test]
    fn a_pointer_or_an_attribute_group_may_reach_any_function() {
        assert_eq!(inexact("@table = constant ptr @f\n"), [true; 4]);
        assert_eq!(inexact("attributes #0 = { \"unsafe-fp-math\"=\"true\" }\n"), [true; 4]);
    }

    #[test]
    fn a_function_keeps_its_callees_and_its_lines() {
        let only = Definitions::new(TEXT).only(|function| function == 2);
        let blank: Vec<usize> =
            (1..).zip(only.lines()).filter(|(_, line)| line.is_empty()).map(|(line, _)| line).collect();
        assert_eq!(blank, [5, 10, 11, 12]);
        assert!(only.lines().zip(TEXT.lines()).all(|(kept, written)| kept.is_empty() || kept == written));
    }
}
