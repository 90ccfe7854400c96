//! Which functions of LLVM IR leave their floating-point results to the compiler.

use lanefuzz_ir::{Item, ItemKind, Module, References, Token};
use rustc_hash::FxHashSet;

/// Words that let a compiler give other floating-point results than the exact ones.
const FREEDOMS: [&str; 7] = ["contract", "fast", "afn", "reassoc", "arcp", "nsz", "!fpmath"];

/// The functions that have an operation which may be contracted or approximated, or may call one that has.
pub(super) fn inexact_functions(module: &Module, references: &References) -> FxHashSet<String> {
    let items = module.items();
    let is_inexact = references.reaching(items.iter().map(grants_freedom).collect());

    // Any function may call one whose address is taken.
    let is_function = |item: usize| items[item].kind() == ItemKind::Definition;
    let reaches_all =
        (0..items.len()).any(|item| is_function(item) && is_inexact[item] && references.is_address_taken(item));

    let inexact = (0..items.len()).filter(|&item| is_function(item) && (reaches_all || is_inexact[item]));
    inexact.filter_map(|item| Some(items[item].name()?.into_owned())).collect()
}

fn grants_freedom(item: &Item) -> bool {
    let is_freedom = |token: &Token| FREEDOMS.contains(&token.text) || token.text.starts_with("@llvm.fmuladd");
    // The likes of `"unsafe-fp-math"="true"`.
    let is_attribute = |tokens: &[Token]| tokens[0].text.ends_with("-fp-math\"") && tokens[2].text == "\"true\"";
    item.tokens().any(is_freedom) || item.head().windows(3).any(is_attribute)
}

#[cfg(test)]
mod tests {
    use super::*;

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
define void @h() #0 {
  call void @far() ; Not a fast call of @f.
}
";

    fn inexact(more: &str) -> [bool; 4] {
        let text = format!("{TEXT}{more}");
        let module = Module::read(&text);
        let inexact = inexact_functions(&module, &References::new(&module));
        ["f", "outer", "g", "h"].map(|name| inexact.contains(name))
    }

    #[test]
    fn only_its_callers_share_a_function_s_freedom() {
        assert_eq!(inexact(""), [true, true, true, false]);
    }

    #[test]
    fn a_pointer_or_an_attribute_group_gives_it_to_others() {
        assert_eq!(inexact("@table = constant ptr @f\n"), [true; 4]);
        assert_eq!(inexact("attributes #0 = { \"unsafe-fp-math\"=\"true\" }\n"), [true; 4]);
    }
}
