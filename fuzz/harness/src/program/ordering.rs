//! What LLVM IR promises of the order of its memory accesses, which decides the checks that its code is held to.

use lanefuzz_ir::{Item, Module, Statement, TokenKind};

/// The calls at which a wave tells the others that it has come to a barrier.
const BARRIERS: [&str; 3] =
    ["llvm.amdgcn.s.barrier", "llvm.amdgcn.s.barrier.signal", "llvm.amdgcn.s.barrier.signal.isfirst"];

#[derive(Clone, Copy)]
pub(crate) struct Ordering {
    /// Whether each barrier has a fence just before it. A bare barrier does not order LDS, so the compiler owes it no wait.
    pub(crate) fences_barriers: bool,
    /// Whether it has inline assembly. The compiler takes that to end a run of loads, even if it is only a comment.
    pub(crate) has_assembly: bool,
}

impl Ordering {
    pub(super) fn of(module: &Module) -> Ordering {
        // Metadata can narrow a fence to one address space.
        let spares_lds = module.text().contains("-as\", !\"global\"");
        let mut statements = module.definitions().flat_map(Item::instructions);
        Ordering {
            fences_barriers: !spares_lds && module.definitions().all(fences_barriers),
            has_assembly: statements.any(|statement| statement.inline_asm().is_some()),
        }
    }
}

fn fences_barriers(function: &Item) -> bool {
    let pairs = function.body().windows(2);
    let is_first = function.body().first().is_some_and(is_barrier);
    !is_first && pairs.filter(|pair| is_barrier(&pair[1])).all(|pair| releases_to_workgroup(&pair[0]))
}

fn is_barrier(statement: &Statement) -> bool {
    let mut globals = statement.tokens().iter().filter(|token| token.kind == TokenKind::Global);
    globals.any(|global| BARRIERS.contains(&&*global.value()))
}

fn releases_to_workgroup(statement: &Statement) -> bool {
    let has =
        |words: &[&str]| statement.tokens().iter().any(|token| words.iter().any(|word| token.text.contains(word)));
    statement.opcode() == "fence" && !has(&["acquire", "one-as", "wavefront", "singlethread"])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_fenced(before: &str) -> bool {
        let text = format!("define void @f() {{\n{before}\ncall void @llvm.amdgcn.s.barrier()\nret void\n}}");
        Ordering::of(&Module::read(&text)).fences_barriers
    }

    #[test]
    fn only_a_release_to_the_workgroup_orders_lds_at_a_barrier() {
        assert!(is_fenced("fence syncscope(\"workgroup\") release"));
        assert!(is_fenced("fence seq_cst"));
        assert!(!is_fenced(""));
        assert!(!is_fenced("fence syncscope(\"workgroup\") acquire"));
        assert!(!is_fenced("fence syncscope(\"wavefront\") release"));
        assert!(!is_fenced("fence release\nstore i32 0, ptr addrspace(3) null"));
    }
}
