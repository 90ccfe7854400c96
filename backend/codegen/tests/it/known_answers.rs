//! What the reference interpreter cannot judge is run on one lane, and compared with an answer worked out here.

use lanefuzz_codegen::calls::{Builder, Callee};
use lanefuzz_codegen::{Strategy, compile};
use lanefuzz_isa::{Reg, Target};
use lanefuzz_machine::{Call, Machine, NoHost, Options, Outcome, Program};
use lanefuzz_mir::ir::{IrType, Param, Signature};
use lanefuzz_mir::{Function, Module};
use lanefuzz_wave::{Memory, Wave, Word};
use std::sync::Arc;

/// Calls `f` with `arguments` in the first VGPRs, and gives `N` VGPRs at its return.
fn call<const N: usize>(module: &Module, target: Target, arguments: &[u32]) -> [Option<u32>; N] {
    let compiled = compile(module, target, &Strategy::default()).unwrap();
    let (program, mut wave) = (Program::load(&compiled.object).unwrap(), Wave::new(target.wave));
    wave.set_exec(1);
    (0..).zip(arguments).for_each(|(index, &bits)| wave.vector_mut(Reg::vgpr(index)).fill(Word::defined(bits), 1));
    let call = Call::new(program.symbol("f").unwrap().address, compiled.scratch, 8192);
    let (memory, options) = (&mut Memory::first_touch(0), Options::default());
    let outcome = Machine::new().call(&program, &call, &mut wave, memory, &options, &mut NoHost).unwrap();
    assert!(matches!(outcome, Outcome::Returned), "{outcome:?}");
    std::array::from_fn(|index| wave.lane(Reg::vgpr(index as u32), 0).get())
}

/// What an atomic leaves in memory, from the old value and its operand. Both are sign-extended to 64 bits.
type Effect = fn(i64, i64) -> i64;

const ATOMICS: [(&str, Effect); 14] = [
    ("%old:_(T) = G_ATOMICRMW_XCHG %at, %value", |_, value| value),
    ("%old:_(T) = G_ATOMICRMW_ADD %at, %value", i64::wrapping_add),
    ("%old:_(T) = G_ATOMICRMW_SUB %at, %value", i64::wrapping_sub),
    ("%old:_(T) = G_ATOMICRMW_AND %at, %value", |old, value| old & value),
    ("%old:_(T) = G_ATOMICRMW_OR %at, %value", |old, value| old | value),
    ("%old:_(T) = G_ATOMICRMW_XOR %at, %value", |old, value| old ^ value),
    ("%old:_(T) = G_ATOMICRMW_MAX %at, %value", i64::max),
    ("%old:_(T) = G_ATOMICRMW_MIN %at, %value", i64::min),
    ("%old:_(T) = G_ATOMICRMW_UMAX %at, %value", |old, value| (old as u64).max(value as u64) as i64),
    ("%old:_(T) = G_ATOMICRMW_UMIN %at, %value", |old, value| (old as u64).min(value as u64) as i64),
    (
        "%old:_(T) = G_ATOMICRMW_UINC_WRAP %at, %value",
        |old, value| if old as u64 >= value as u64 { 0 } else { old + 1 },
    ),
    (
        "%old:_(T) = G_ATOMICRMW_UDEC_WRAP %at, %value",
        |old, value| if old as u64 > value as u64 { value } else { old - 1 },
    ),
    ("%old:_(T) = G_ATOMIC_CMPXCHG %at, %first, %value", |_, value| value),
    ("%old:_(T), %done:_(s1) = G_ATOMIC_CMPXCHG_WITH_SUCCESS %at, %value, %first", |old, _| old),
];

/// Stores its first argument, runs `atomic` with its second, and returns the old value and the new.
fn atomic_function(atomic: &str, bits: u32, space: u32) -> Module {
    let text = "
---
name: f
body: |
  bb.0:
    %wide0:_(s64) = COPY $vgpr0_vgpr1
    %wide1:_(s64) = COPY $vgpr2_vgpr3
    %first:_(T) = G_EXTRACT %wide0, 0
    %value:_(T) = G_EXTRACT %wide1, 0
    %at:_(pSPACE) = G_CONSTANT iPOINTER 4096
    G_STORE %first, %at :: (store (T), addrspace SPACE)
    OPERATION :: (load store seq_cst (T), addrspace SPACE)
    %new:_(T) = G_LOAD %at :: (load (T), addrspace SPACE)
    %wide2:_(s96) = G_SEXT %old
    %wide3:_(s96) = G_SEXT %new
    $vgpr0_vgpr1_vgpr2 = COPY %wide2
    $vgpr4_vgpr5_vgpr6 = COPY %wide3
    SI_RETURN implicit $vgpr0_vgpr1, implicit $vgpr4_vgpr5
...
";
    let text = text.replace("OPERATION", atomic).replace("(T)", &format!("(s{bits})"));
    let text = text.replace("SPACE", &space.to_string()).replace("POINTER", if space == 3 { "32" } else { "64" });
    lanefuzz_mir::parse(&text).unwrap()
}

#[test]
fn atomics_return_the_old_value_and_leave_the_new() {
    let halves = |value: i64| [value as u32, (value >> 32) as u32];
    for (atomic, effect) in ATOMICS {
        for (bits, space) in [32, 64].into_iter().flat_map(|bits| [0, 1, 3].map(|space| (bits, space))) {
            let module = atomic_function(atomic, bits, space);
            for (target, (old, value)) in
                ["gfx900", "gfx942", "gfx1100", "gfx1200"].into_iter().zip([(-7, 12), (12, -7)].repeat(2))
            {
                let found: [_; 6] = call(&module, target.parse().unwrap(), &[halves(old), halves(value)].concat());
                let expected = [halves(old), halves(effect(old, value))].map(|halves| halves.map(Some));
                assert_eq!([&found[..2], &found[4..]], expected, "{atomic}: {bits} bits in space {space} on {target}");
            }
        }
    }
}

fn signature(params: usize, result: IrType) -> Signature {
    let mut signature = Signature::default();
    (signature.params, signature.result) = (vec![Param::new(IrType::Int(32)); params], Param::new(result));
    signature
}

#[test]
fn a_result_too_large_for_registers_comes_back_through_memory() {
    const COUNT: usize = 40;
    let spread = signature(2, IrType::Array(COUNT as u32, IrType::Int(32).into()));
    for target in ["gfx900", "gfx1100"].map(|target| target.parse::<Target>().unwrap()) {
        let [mut callee, mut caller] = ["spread", "f"].map(Function::new);
        (callee.signature, caller.signature) =
            (Arc::new(spread.clone()), Arc::new(signature(2, IrType::Array(2, IrType::Int(32).into()))));
        let blocks = [callee.append_block(), caller.append_block()];

        let mut builder = Builder::new(&mut callee, blocks[0], target);
        let arguments = builder.receive_arguments();
        builder.ret(&arguments, &arguments.values.repeat(COUNT / 2));
        assert!(callee.instrs().last().unwrap().regs().next().is_none(), "no register holds the result");

        let mut builder = Builder::new(&mut caller, blocks[1], target);
        let arguments = builder.receive_arguments();
        let results = builder.call(Callee::Direct("spread"), &spread, &arguments.values);
        builder.ret(&arguments, &[results[COUNT - 1], results[0]]);
        assert_eq!(call(&Module::new(vec![callee, caller]), target, &[5, 9]), [Some(9), Some(5)]);
    }
}
