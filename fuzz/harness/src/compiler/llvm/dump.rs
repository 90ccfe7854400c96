//! Reads what `-print-before` and `-print-after` write. It is nearly the body of a `.mir` file, and is respelled as one.
//!
//! What a proof has no use for is dropped. An instruction that the parser does not know becomes inline assembly with the
//! same operands, which is an effect that must stay as it is.

use lanefuzz_isa::Reg;
use lanefuzz_mir::{self as mir, Function, Opcode};
use std::fmt::Write;

const START: &str = "# *** IR Dump ";
/// The bits of inline assembly's second operand.
const EFFECTS: [(&str, u32); 3] = [("[sideeffect]", 1), ("[mayload]", 8), ("[maystore]", 16)];
/// What follows the operands, or is one that only informs a debugger.
const TRAILERS: [&str; 8] = [
    "pre-instr-symbol",
    "post-instr-symbol",
    "debug-location",
    "debug-instr-number",
    "pcsections",
    "mmra",
    "cfi-type",
    "!",
];

/// One function before or after one pass.
pub(super) struct Dump<'a> {
    pub(super) is_after: bool,
    pub(super) pass: &'a str,
    pub(super) function: &'a str,
    text: &'a str,
}

pub(super) fn all_in(printed: &str) -> impl Iterator<Item = Dump<'_>> {
    printed.split(START).skip(1).filter_map(|dump| {
        let (title, rest) = dump.split_once('\n')?;
        let (heading, rest) = rest.split_once('\n')?;
        Some(Dump {
            is_after: title.starts_with("After"),
            pass: title.rsplit_once('(')?.1.split_once(')')?.0,
            function: heading.strip_prefix("# Machine code for function ")?.rsplit_once(": ")?.0,
            text: rest.split_once("\n# End machine code")?.0,
        })
    })
}

impl Dump<'_> {
    pub(super) fn parse(&self) -> Result<Function, String> {
        let mut objects = [String::new(), String::new()];
        let mut live_ins = String::new();
        let mut body = String::new();
        let fixed_count = self
            .text
            .lines()
            .take_while(|line| !line.contains("bb."))
            .filter(|line| line.starts_with("  fi#-"))
            .count();
        for line in self.text.lines() {
            // With slot indexes, each line starts with one or with a tab.
            let line = line.split_once('\t').filter(|(index, _)| !index.contains(' ')).map_or(line, |(_, rest)| rest);
            let code = line.trim();
            if let Some(object) = code.strip_prefix("fi#") {
                let (is_fixed, entry) = frame_object(object, fixed_count).unwrap_or_default();
                objects[usize::from(is_fixed)] += &entry;
            } else if let Some(regs) = code.strip_prefix("Function Live Ins: ") {
                let regs = regs.split(", ").filter_map(|reg| reg.split(' ').next());
                live_ins.extend(regs.map(|reg| format!("  - {{ reg: '{reg}' }}\n")));
            } else if let Some(label) = line.strip_prefix("bb.") {
                let digits = label.find(|c: char| !c.is_ascii_digit()).unwrap_or(label.len());
                body += &format!("  bb.{}:\n", &label[..digits]);
            } else if code.starts_with("successors:") || code.starts_with("liveins:") {
                body += &format!("    {}\n", code.split(';').next().unwrap_or_default());
            } else if !body.is_empty() && line.starts_with(' ') {
                push_instruction(&mut body, code);
            }
        }

        let section =
            |key: &str, entries: &str| if entries.is_empty() { String::new() } else { format!("{key}:\n{entries}") };
        let [stack, fixed] = [section("stack", &objects[0]), section("fixedStack", &objects[1])];
        let text = format!("---\nname: f\n{}{fixed}{stack}body: |\n{body}...\n", section("liveins", &live_ins));
        let mut module = mir::parse(&text).map_err(|error| {
            let line = text.lines().nth((error.line as usize).saturating_sub(1)).unwrap_or_default();
            format!("{}: {}", error.message, line.trim())
        })?;
        module.functions.pop().ok_or_else(|| "the dump has no function".to_owned())
    }
}

/// Whether the object of a line such as `-1: size=4, align=16, fixed, at location [SP+8]` is fixed, and its entry.
fn frame_object(line: &str, fixed_count: usize) -> Option<(bool, String)> {
    let (number, facts) = line.split_once(": ")?;
    let number: i64 = number.parse().ok()?;
    let after =
        |key: &str| facts.split_once(key).and_then(|(_, rest)| rest.split([',', ']']).next()?.parse::<i64>().ok());
    let align = after("align=")?;
    let offset = after("[SP").unwrap_or(0);

    // Operands count the fixed objects from the lowest.
    let id = if number < 0 { number + fixed_count as i64 } else { number };
    let size = after("size=").map_or("type: variable-sized".to_owned(), |size| format!("size: {size}"));
    Some((number < 0, format!("  - {{ id: {id}, {size}, alignment: {align}, offset: {offset} }}\n")))
}

fn push_instruction(body: &mut String, code: &str) {
    let (code, memory) = split_outside_quotes(code, " :: ").unwrap_or((code, ""));
    let code = split_outside_quotes(code, ";").map_or(code, |(code, _)| code).trim_end_matches([' ', '{']);
    // The opcode is the first word in capitals, after the defs and the flags.
    let is_opcode =
        |&(at, letter): &(usize, char)| letter.is_ascii_uppercase() && (at == 0 || code[..at].ends_with(' '));
    let Some((start, _)) = code.char_indices().find(is_opcode) else { return };
    let (head, rest) = code.split_at(start);
    let (opcode, rest) = rest.split_once(' ').unwrap_or((rest, ""));
    if ["DBG_", "CFI_", "BUNDLE", "LIFETIME", "PSEUDO_PROBE"].iter().any(|start| opcode.starts_with(start)) {
        return;
    }

    let mut operands = operands(rest);
    let (mut head, mut opcode) = (head, opcode);
    if opcode.starts_with("V_MOV_B32_indirect") {
        opcode = "V_MOV_B32_e32";
    } else if opcode == "INLINEASM" {
        respell_assembly(&mut operands);
    } else if Opcode::from_name(opcode).is_none() {
        let defs =
            head.split_once(" = ").into_iter().flat_map(|(defs, _)| defs.split(", ")).map(|def| format!("def {def}"));
        let words = defs.chain(operands).flat_map(|operand| ["0".to_owned(), operand]);
        operands = [format!("&\"{opcode}\""), "1".to_owned()].into_iter().chain(words).collect();
        (head, opcode) = ("", "INLINEASM");
    }

    let has_all = |word: &str| memory.matches(word).count() > memory.matches("), (").count();
    let memory = match () {
        () if memory.contains("volatile ") => " :: (volatile load (s32))",
        () if has_all("invariant ") => " :: (invariant load (s32))",
        () if !memory.is_empty() && !memory.contains("stack") => " :: (load (s32))",
        () => "",
    };
    writeln!(body, "    {head}{opcode} {}{memory}", operands.join(", ")).expect("a string takes any text");
}

fn split_outside_quotes<'a>(text: &'a str, separator: &str) -> Option<(&'a str, &'a str)> {
    let mut places = text.match_indices(separator).map(|(at, _)| at);
    let at = places.find(|&at| text[..at].matches('"').count().is_multiple_of(2))?;
    Some((&text[..at], &text[at + separator.len()..]))
}

fn operands(mut text: &str) -> Vec<String> {
    let mut operands = Vec::new();
    while !text.is_empty() {
        let (operand, rest) = split_outside_quotes(text, ", ").unwrap_or((text, ""));
        text = rest;
        if TRAILERS.iter().any(|start| operand.starts_with(start)) {
            break;
        }
        operands.push(if let Some(names) = operand.strip_prefix("<regmask") {
            let is_dword =
                |name: &&str| Reg::from_mir_name(name).is_some_and(|reg| reg.dwords() == 1 && reg.half().is_none());
            let kept: Vec<&str> = names.split([' ', '>']).filter(is_dword).collect();
            if kept.is_empty() { "csr_amdgpu_noregs".to_owned() } else { format!("CustomRegMask({})", kept.join(",")) }
        } else if operand.starts_with("%stack.") {
            // The name of its alloca follows.
            operand.splitn(3, '.').take(2).collect::<Vec<_>>().join(".")
        } else {
            operand.to_owned()
        });
    }
    operands
}

/// The effects follow the text in brackets, and the word before each group is spelled out, as in `$0:[regdef:VGPR_32]`.
fn respell_assembly(operands: &mut Vec<String>) {
    let Some(first) = operands.first().cloned() else { return };
    let (text, effects) =
        split_outside_quotes(&first, " [").map_or((&*first, ""), |(text, _)| first.split_at(text.len()));
    let bits: u32 = EFFECTS.iter().filter(|(word, _)| effects.contains(word)).map(|&(_, bit)| bit).sum();
    operands.splice(..1, [text.to_owned(), bits.to_string()]);
    operands[2..]
        .iter_mut()
        .filter(|operand| operand.starts_with('$') && operand.contains(":["))
        .for_each(|word| *word = "0".to_owned());
}
