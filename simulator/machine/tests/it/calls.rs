//! Calling a function from outside, with a host.

use lanefuzz_isa::{Inst, Reg, ScratchMode, Target};
use lanefuzz_machine::{Call, Host, Machine, Marker, Options, Outcome, Program};
use lanefuzz_wave::{Memory, Scratch, Vector, Wave, Word};

use crate::fixture::assemble;

#[derive(Default)]
struct Log(Vec<String>);

impl Host for Log {
    fn marker(&mut self, index: usize, wave: &mut Wave) {
        self.0.push(format!("marker {index} sees {}", wave.lane(Reg::vgpr(0), 1)));
    }

    fn call_undefined(&mut self, name: &str, wave: &mut Wave, _: &mut Scratch) -> bool {
        self.0.push(format!("call {name}"));
        wave.vector_mut(Reg::vgpr(0)).fill(Word::defined(9), 3);
        true
    }

    fn trace(&mut self, _: u64, inst: &Inst, _: &Wave) {
        self.0.push(inst.op().name().to_owned());
    }
}

struct Called {
    program: Program,
    machine: Machine,
    wave: Wave,
    log: Vec<String>,
    outcome: Outcome,
}

/// Calls a function on two lanes, with 5 on the stack and a marker that reads `v0` at any label `mark`.
fn call(body: &str, configure: impl FnOnce(&mut Options<'_>, &mut Marker)) -> Option<Called> {
    let target: Target = "gfx1030".parse().unwrap();
    let program = Program::load(&assemble(target, &format!(".type f,@function; f: {body}"))?).unwrap();
    let (mut machine, mut wave, mut log) = (Machine::new(), Wave::new(target.wave), Log::default());
    wave.set_exec(3);
    let arguments = [Vector::splat(Word::defined(5))];
    let mut call = Call::new(program.symbol("f").unwrap().address, ScratchMode::Mubuf, 8192);
    call.stack_arguments = &arguments;
    let (mut options, mut marker) = (
        Options::default(),
        Marker::new(program.symbol("mark").map_or(0, |mark| mark.address), vec![Reg::vgpr(0)], vec![]),
    );
    configure(&mut options, &mut marker);
    let markers = [marker];
    options.markers = &markers;
    let outcome = machine.call(&program, &call, &mut wave, &mut Memory::first_touch(0), &options, &mut log).unwrap();
    Some(Called { program, machine, wave, log: log.0, outcome })
}

const LOAD_ARGUMENT: &str = "buffer_load_dword v0, off, s[0:3], s32";
const RETURN: &str = "s_setpc_b64 s[30:31]";

#[test]
fn a_function_reads_and_writes_its_stack() {
    let body = format!(
        "{LOAD_ARGUMENT}; s_waitcnt vmcnt(0); mark: buffer_store_dword v0, off, s[0:3], s32 offset:4; {RETURN}"
    );
    let Some(called) = call(&body, |_, _| {}) else { return };
    assert_eq!((called.outcome, called.log), (Outcome::Returned, vec!["marker 0 sees 0x00000005".to_owned()]));
    assert_eq!(called.machine.stack().peek(8196).unwrap().lane(1), Word::defined(5));
}

#[test]
fn markers_and_the_caller_need_their_loads_waited_for() {
    for body in [format!("{LOAD_ARGUMENT}; mark: s_waitcnt vmcnt(0); {RETURN}"), format!("{LOAD_ARGUMENT}; {RETURN}")] {
        let Some(called) = call(&body, |_, _| {}) else { return };
        assert!(matches!(called.outcome, Outcome::Fault(fault) if fault.kind.name() == "wait"));
    }
}

#[test]
fn a_jump_passes_by_a_marker_that_ends_a_block() {
    for (ends_block, visits) in [(false, 1), (true, 0)] {
        let Some(called) =
            call(&format!("s_branch mark; s_nop 0; mark: {RETURN}"), |_, marker| marker.ends_block = ends_block)
        else {
            return;
        };
        assert_eq!(called.log.len(), visits);
    }
}

#[test]
fn the_host_stands_in_for_a_tail_called_declaration() {
    let body = "s_getpc_b64 s[4:5]; s_add_u32 s4, s4, g@gotpcrel32@lo+4; s_addc_u32 s5, s5, g@gotpcrel32@hi+12
                s_load_dwordx2 s[4:5], s[4:5], 0; s_waitcnt lgkmcnt(0); s_setpc_b64 s[4:5]";
    let Some(called) = call(body, |_, _| {}) else { return };
    assert_eq!((called.outcome, called.log), (Outcome::Returned, vec!["call g".to_owned()]));
    assert_eq!(called.wave.lane(Reg::vgpr(0), 1), Word::defined(9));
}

#[test]
fn counts_are_split_by_exec_and_the_trace_is_in_order() {
    let body = "s_mov_b32 exec_lo, 0; s_nop 0; s_mov_b32 exec_lo, -1; s_endpgm";
    let Some(mut counted) = call(body, |options, _| options.counts = true) else { return };
    let instructions = counted.program.instructions(counted.program.symbol("f").unwrap(), counted.wave.size());
    let counts = instructions.map(|(address, _)| counted.machine.counts().at(address));
    assert_eq!(
        counts.map(|count| [count.full, count.partial, count.empty]).collect::<Vec<_>>(),
        [[0, 1, 0], [0, 0, 1], [0, 0, 1], [1, 0, 0]]
    );
    let traced = call(body, |options, _| options.trace = true).unwrap();
    assert_eq!(
        (traced.outcome, traced.log.join(" ")),
        (Outcome::Ended, "S_MOV_B32 S_NOP S_MOV_B32 S_ENDPGM".to_owned())
    );
}
