//! The reader, on IR as people lay it out.

use lanefuzz_ir::{ItemKind, Module, References, joined, tokens};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const TEXT: &str = r#"target triple = "amdgpu9.42-amd-amdhsa" ; define void @commented() {
@table = constant ptr @"a b"
define { i32, i32 } @pair(i32 %x,   ; a comment (
                          i32 %y) #0 {
entry: %z = tail call i32 @leaf(i32 %x) call void asm sideeffect "; $0\0As_nop 0","v"(i32 %z)
  switch i32 %z, label %end [
    i32 0, label %end
  ]
end:
  #dbg_value(i32 %z, !1, !DIExpression(), !2)
  ret { i32, i32 } { i32 1, i32 2 }
}
define i32 @leaf(i32 %x) { ret i32 %x }
define void @"a b"() { ret void }
define void @leaf.other() {
  ret void
}
attributes #0 = { "target-cpu"="gfx942" }
"#;

#[test]
fn items_and_statements_do_not_depend_on_line_ends() {
    let module = Module::read(TEXT);
    assert_eq!(module.triple().unwrap(), "amdgpu9.42-amd-amdhsa");
    let names: Vec<_> = module.definitions().map(|function| function.name().unwrap()).collect();
    assert_eq!(names, ["pair", "leaf", "a b", "leaf.other"]);
    assert_eq!(module.items().last().unwrap().kind(), ItemKind::Attributes);

    let pair = module.definitions().next().unwrap();
    assert_eq!(joined(pair.head()), "define { i32, i32 } @pair(i32 %x, i32 %y) #0");
    let opcodes: Vec<_> = pair.instructions().map(|instruction| instruction.opcode()).collect();
    assert_eq!(opcodes, ["call", "call", "switch", "ret"]);
    let asm = pair.instructions().find_map(|instruction| instruction.inline_asm()).unwrap();
    assert_eq!((&*asm.code.value(), &*asm.constraints.value()), ("; $0\ns_nop 0", "v"));
}

#[test]
fn a_function_keeps_its_lines_and_all_that_is_referred_to() {
    let only = Module::read(TEXT).only(|name| name == "pair");
    let names: Vec<_> = Module::read(&only).definitions().map(|function| function.name().unwrap()).collect();
    assert_eq!(names, ["pair", "leaf", "a b"]);
    assert_eq!(only.lines().count(), TEXT.lines().count());
}

#[test]
fn a_call_does_not_take_an_address() {
    let module = Module::read(TEXT);
    let references = References::new(&module);
    let position = |name| module.items().iter().position(|item| item.name().as_deref() == Some(name)).unwrap();
    let facts = |name| (references.is_used(position(name)), references.is_address_taken(position(name)));
    assert_eq!(["leaf", "a b", "leaf.other"].map(facts), [(true, false), (true, true), (false, false)]);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Config::default() })]

    #[test]
    fn damaged_text_is_read_without_losing_a_token(cut in 0..TEXT.len(), length in 0..40usize, noise in "[\"{}()@%!#;:\\\\é\n]{0,4}") {
        let text = format!("{}{noise}{}", &TEXT[..cut], &TEXT[TEXT.len().min(cut + length)..]);
        let module = Module::read(&text);
        for token in tokens(&text) {
            prop_assert!(module.items().iter().any(|item| item.span().contains(&token.offset)), "{token:?}");
        }
        prop_assert_eq!(module.only(|_| true), text);
    }
}
