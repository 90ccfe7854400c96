//! As much of LLVM's types as the edits need: where one ends, and which an instruction gives.

use lanefuzz_ir::{self as ir, Token, TokenKind};

const WORDS: [&str; 7] = ["ptr", "void", "half", "bfloat", "float", "double", "fp128"];
const CASTS: [&str; 13] = [
    "trunc",
    "zext",
    "sext",
    "fptrunc",
    "fpext",
    "fptoui",
    "fptosi",
    "uitofp",
    "sitofp",
    "ptrtoint",
    "inttoptr",
    "bitcast",
    "addrspacecast",
];
/// The operations whose result has the first type that they name.
const OF_FIRST_TYPE: [&str; 25] = [
    "add",
    "sub",
    "mul",
    "udiv",
    "sdiv",
    "urem",
    "srem",
    "and",
    "or",
    "xor",
    "shl",
    "lshr",
    "ashr",
    "fadd",
    "fsub",
    "fmul",
    "fdiv",
    "frem",
    "fneg",
    "freeze",
    "insertelement",
    "insertvalue",
    "load",
    "phi",
    "call",
];

fn depth_change(token: &Token) -> i32 {
    match token.text {
        "(" | "[" | "<" | "{" => 1,
        ")" | "]" | ">" | "}" => -1,
        _ => 0,
    }
}

/// How many tokens the bracket at the start of `tokens` spans.
pub(super) fn bracketed(tokens: &[Token]) -> usize {
    let mut depth = 0;
    let closes = |token: &Token| {
        depth += depth_change(token);
        depth == 0
    };
    tokens.iter().position(closes).map_or(tokens.len(), |last| last + 1)
}

/// `tokens`, split at the commas that are in no bracket.
pub(super) fn listed<'a, 't>(tokens: &'a [Token<'t>]) -> Vec<&'a [Token<'t>]> {
    let mut depth = 0;
    let is_separator = |token: &Token| {
        depth += depth_change(token);
        depth == 0 && token.text == ","
    };
    tokens.split(is_separator).filter(|part| !part.is_empty()).collect()
}

/// How many tokens the type at the start of `tokens` has, if one is there. Named types look like values, and are not seen.
pub(super) fn length(tokens: &[Token]) -> Option<usize> {
    let text = |position: usize| tokens.get(position).map_or("", |token| token.text);
    let is_integer = text(0).strip_prefix('i').is_some_and(|bits| bits.parse::<u32>().is_ok());
    let mut end = match text(0) {
        "<" | "[" if text(2) == "x" => bracketed(tokens),
        "{" if length(&tokens[1..]).is_some_and(|field| [",", "}"].contains(&text(1 + field))) => bracketed(tokens),
        word if is_integer || WORDS.contains(&word) => 1,
        _ => return None,
    };
    loop {
        end += match text(end) {
            "*" => 1,
            "addrspace" => 1 + bracketed(&tokens[end + 1..]),
            "(" if text(end + bracketed(&tokens[end..])) == "*" => bracketed(&tokens[end..]),
            _ => return Some(end),
        };
    }
}

/// The first type in `tokens`, and what follows it.
pub(super) fn first<'a, 't>(tokens: &'a [Token<'t>]) -> Option<(&'a [Token<'t>], &'a [Token<'t>])> {
    // `range(i32 0, 4)` has a type too.
    let starts = (0..tokens.len()).filter(|&start| start == 0 || tokens[start - 1].text != "(");
    starts.into_iter().find_map(|start| Some(tokens[start..].split_at(length(&tokens[start..])?)))
}

/// The type of the result of an instruction with this opcode, where that is plain to see.
pub(super) fn of_result(opcode: &str, operands: &[Token]) -> Option<String> {
    let ty = match opcode {
        _ if OF_FIRST_TYPE.contains(&opcode) => first(operands)?.0,
        _ if CASTS.contains(&opcode) => first(&operands[operands.iter().rposition(|token| token.text == "to")?..])?.0,
        "select" | "atomicrmw" => first(listed(operands).get(1)?)?.0,
        "getelementptr" => {
            let (pointee, pointer) = (first(operands)?.0, first(listed(operands).get(1)?)?.0);
            let keeps_type =
                (pointer[0].text == "ptr" || pointee.len() == 1) && operands.iter().all(|token| token.text != "<");
            keeps_type.then_some(pointer)?
        }
        "extractelement" => {
            let vector = first(operands)?.0;
            vector.get(3..vector.len() - 1)?
        }
        "icmp" | "fcmp" => return (first(operands)?.0[0].text != "<").then(|| "i1".to_owned()),
        _ => return None,
    };
    Some(ir::joined(ty))
}

/// The value of a cast that changes nothing.
pub(super) fn of_idle_cast(operands: &[Token]) -> Option<String> {
    let (from, rest) = first(operands)?;
    let [value, to, into @ ..] = rest else { return None };
    let is_idle = to.text == "to" && into.iter().map(|token| token.text).eq(from.iter().map(|token| token.text));
    is_idle.then(|| value.text.to_owned())
}

/// `text` with `ptr` for each typed pointer.
pub(super) fn with_opaque_pointers(text: &str) -> String {
    let tokens: Vec<Token> = ir::tokens(text).collect();
    let (mut replacements, mut start) = (Vec::new(), 0);
    while start < tokens.len() {
        let ty = &tokens[start..start + length(&tokens[start..]).unwrap_or(1)];
        start += match ty {
            [first, .., star] if star.text == "*" && first.kind != TokenKind::Local => {
                let space = match ty {
                    [.., word, _, number, _, _] if word.text == "addrspace" && number.text != "0" => {
                        format!(" addrspace({})", number.text)
                    }
                    _ => String::new(),
                };
                replacements.push((first.offset..star.span().end, format!("ptr{space}")));
                ty.len()
            }
            _ => 1,
        };
    }
    ir::replaced(text, replacements)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_have_their_types() {
        let ty = |opcode, operands| of_result(opcode, &ir::tokens(operands).collect::<Vec<_>>());
        assert_eq!(ty("call", "noundef range(i8 0, 4) <2 x i8> @f(i32 %a)").unwrap(), "<2 x i8>");
        assert_eq!(ty("select", "i1 %c, ptr addrspace(5) %a, ptr addrspace(5) %b").unwrap(), "ptr addrspace(5)");
        assert_eq!(ty("extractelement", "<4 x half> %v, i32 0").unwrap(), "half");
        assert_eq!(ty("zext", "nneg i8 %a to i44").unwrap(), "i44");
        assert_eq!(ty("icmp", "eq <2 x i32> %a, %b"), None);
        assert_eq!(ty("getelementptr", "[4 x i32], [4 x i32]* %a, i32 0, i32 1"), None);
    }

    #[test]
    fn typed_pointers_become_opaque() {
        assert_eq!(
            with_opaque_pointers(
                "call { i8*, i32 } @f([4 x i32] addrspace(5)* %a, i32 (i8 addrspace(1)*)* @g, <2 x i32> %v)"
            ),
            "call { ptr, i32 } @f(ptr addrspace(5) %a, ptr @g, <2 x i32> %v)"
        );
    }
}
