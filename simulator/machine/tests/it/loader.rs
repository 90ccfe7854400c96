//! Loading linked, truncated and corrupt objects.

use lanefuzz_machine::{Machine, NoHost, Options, Program};
use lanefuzz_wave::{Dispatch, Memory};

use crate::fixture::{kernel, launch, tool};

/// Calls `f` through a table in writable data, which it finds through the global offset table.
fn object() -> Option<Vec<u8>> {
    let body = "s_getpc_b64 s[10:11]; s_add_u32 s10, s10, table@gotpcrel32@lo+4; s_addc_u32 s11, s11, table@gotpcrel32@hi+12
                s_load_dwordx2 s[10:11], s[10:11], 0; s_waitcnt lgkmcnt(0); s_load_dwordx2 s[10:11], s[10:11], 0; s_waitcnt lgkmcnt(0)
                s_swappc_b64 s[30:31], s[10:11]; .protected k
                f: global_store_dword v1, v0, s[4:5]; s_setpc_b64 s[30:31]; .data; .globl table; table: .quad f";
    kernel("gfx1030".parse().unwrap(), body, "")
}

#[test]
fn relocatable_and_linked_objects_run_alike() {
    let Some(relocatable) = object() else { return };
    for object in tool("ld.lld-22", &["-shared"], &relocatable).into_iter().chain([relocatable]) {
        let mut run = launch(&object, 1, &Options::default(), &mut NoHost);
        assert_eq!((run.verdict().as_str(), run.word(31)), ("clean", 31));
    }
}

/// The brief twin of the `loader` fuzz target.
#[test]
fn damaged_objects_are_refused_or_run_without_a_panic() {
    let Some(sound) = object() else { return };
    assert!((0..sound.len()).all(|length| Program::load(&sound[..length]).is_err()));
    let (mut machine, mut options, mut loaded) = (Machine::new(), Options::default(), 0);
    options.step_limit = 100;
    for (at, flipped) in (0..sound.len()).flat_map(|at| [(at, 0x01), (at, 0x10), (at, 0xff)]) {
        let mut damaged = sound.clone();
        damaged[at] ^= flipped;
        let Ok(program) = Program::load(&damaged) else { continue };
        loaded += 1;
        for kernel in program.kernels() {
            let dispatch = Dispatch::new([3, 1, 1], [3, 1, 1], vec![0; 8]);
            drop(machine.dispatch(&program, kernel, &dispatch, &mut Memory::first_touch(0), &options, &mut NoHost));
        }
    }
    assert!(loaded > sound.len(), "only {loaded} got past the reader");
}
