//! No text makes the MIR parser, verifier or printer panic.

#![cfg_attr(not(test), no_main)]

use lanefuzz_isa::Processor;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(parsed) = lanefuzz_mir::parse_each(text) {
        for function in &parsed.module.functions {
            lanefuzz_mir::verify(function, Processor::GFX900.into());
        }
        lanefuzz_mir::print(&parsed.module);
    }
});
