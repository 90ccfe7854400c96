//! The built-in backend compiles the generated program rightly.

#![cfg_attr(not(test), no_main)]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Err(finding) = lanefuzz_harness::fuzz_one(bytes) {
        panic!("{finding}");
    }
});
