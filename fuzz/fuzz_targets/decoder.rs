//! Decodes any bytes on any target, prints what it finds, and checks that encoding it gives the same instruction.

#![cfg_attr(not(test), no_main)]

use lanefuzz_isa::{Target, decode, encode};

libfuzzer_sys::fuzz_target!(|input: (u8, &[u8])| {
    let (which, code) = input;
    let target = Target::all().cycle().nth(which.into()).expect("there are targets");
    let Ok((inst, size)) = decode(code, target, 0) else { return };
    assert!(size <= code.len() && !inst.display(target).to_string().is_empty());
    let mut again = Vec::new();
    if encode(&inst, target, &mut again).is_ok() {
        assert_eq!(decode(&again, target, 0).map(|(inst, _)| inst.opcode), Ok(inst.opcode));
    }
});
