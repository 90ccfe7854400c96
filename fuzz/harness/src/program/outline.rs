//! Reads MIR without the instructions that the parser does not know, such as those for images.
//!
//! What is left says how each function is called and at which stage it is, which is all that a proof needs of the input.

use lanefuzz_mir::{self as mir, Module, Opcode};

/// The functions of `text`, if some instruction had to be left out, and all else is understood.
pub(super) fn read(text: &str) -> Option<Module> {
    let mut is_in_body = false;
    let mut has_unknown = false;
    let mut outline = String::new();
    for line in text.lines() {
        if !line.starts_with([' ', '#']) && !line.is_empty() {
            is_in_body = line.starts_with("body:");
        }
        let stand_in = if is_in_body { stand_in(line) } else { None };
        has_unknown |= stand_in.is_some();
        outline += stand_in.as_deref().unwrap_or(line);
        outline.push('\n');
    }
    if has_unknown { mir::parse(&outline).ok() } else { None }
}

/// A line that only defines what `line` does, if that has an unknown opcode.
fn stand_in(line: &str) -> Option<String> {
    let code = line.split([';', '#']).next()?;
    let opcode = code.split_whitespace().find(|word| word.starts_with(|letter: char| letter.is_ascii_uppercase()))?;
    if Opcode::from_name(opcode).is_some() {
        return None;
    }
    let head = &code[..code.find(opcode)?];
    Some(if head.contains(" = ") { format!("{head}KILL") } else { format!("{head}S_NOP 0") })
}
