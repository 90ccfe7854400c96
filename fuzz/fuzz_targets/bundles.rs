//! Takes any bytes for a library, an archive or a bundle, and audits the code that they hold.

#![cfg_attr(not(test), no_main)]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(lanefuzz_harness::audit_bytes(bytes)));
