//! Gives markers and undefined callees their meaning, the same in the reference and in the simulator, and records
//! what they observe.

use super::observation::{Event, Observation, Occasion, Sample};
use super::{Start, callee, hash};
use crate::compiler::Build;
use lanefuzz_isa::{Inst, Reg, RegSet, ScratchMode, abi};
use lanefuzz_machine as machine;
use lanefuzz_mir::Module;
use lanefuzz_mir::ir::Signature;
use lanefuzz_reference::{self as reference, ExternalCall, Marker, Site};
use lanefuzz_wave::{Row, Scratch, Vector, Wave, Word};

/// Far more events than a reference run within its step limit is worth comparing on.
const MAX_EVENTS: usize = 1 << 14;

pub(crate) type Tracer<'a> = &'a mut dyn FnMut(Site, &[Option<Reg>], &Wave);

/// Follows compiled code, instruction by instruction.
pub(crate) trait MachineTracer {
    /// A wave starts or resumes.
    fn switch_wave(&mut self, number: u32);

    /// The instruction at `address` has left `wave` so. `events` were observed before it.
    fn step(&mut self, address: u64, inst: &Inst, wave: &Wave, events: usize);

    /// A marker or a callee that is only declared has written these registers, after `events`.
    fn write_from_outside(&mut self, regs: &[Reg], events: usize);
}

pub(crate) struct Recorder<'a> {
    seed: u64,
    count: u64,
    pub(crate) events: Vec<Event>,
    /// How many events came before `events`, and were not kept because they agreed with the guide.
    pub(crate) agreed: usize,
    drops_agreeing: bool,
    /// What the reference did. Compiled code does not say which registers a call or a return passes, so its events do.
    pub(super) guide: Option<&'a Observation>,
    /// Has the declarations of the callees.
    module: &'a Module,
    pub(crate) tracer: Option<Tracer<'a>>,
    pub(crate) machine_tracer: Option<&'a mut dyn MachineTracer>,
    /// Whether the reference looks for races in global memory.
    pub(super) watches_races: bool,
}

impl<'a> Recorder<'a> {
    pub(crate) fn new(start: Start<'a>, guide: Option<&'a Observation>) -> Recorder<'a> {
        Recorder {
            seed: start.input.seed,
            module: &start.build.input,
            count: 0,
            events: Vec::new(),
            agreed: 0,
            drops_agreeing: false,
            guide,
            tracer: None,
            machine_tracer: None,
            watches_races: false,
        }
    }

    /// A recorder that keeps nothing until an event departs from `expected`, which saves copying most registers.
    pub(crate) fn checking(start: Start<'a>, expected: &'a Observation) -> Recorder<'a> {
        Recorder { drops_agreeing: true, ..Recorder::new(start, Some(expected)) }
    }

    fn guide(&self, occasion: &Occasion) -> Option<&'a Event> {
        let guide = &self.guide?.events;
        let event =
            if *occasion == Occasion::Return { guide.last() } else { guide.get(self.agreed + self.events.len()) };
        event.filter(|event| event.occasion == *occasion)
    }

    fn record(&mut self, occasion: Occasion, observed: &[Reg], stack: &[&Vector], wave: &Wave) {
        self.count += 1;
        let has_agreed_so_far = self.drops_agreeing && self.events.is_empty();
        let agrees = |next: &Event| next.occasion == occasion && next.is_met_by(observed, stack, wave);
        if has_agreed_so_far && self.guide.and_then(|guide| guide.events.get(self.agreed)).is_some_and(agrees) {
            self.agreed += 1;
        } else if self.agreed + self.events.len() < MAX_EVENTS || matches!(occasion, Occasion::Return | Occasion::End) {
            let stack = stack.iter().map(|&dword| Sample::Vector(Box::new(dword.clone())));
            let values = observed.iter().flat_map(|&reg| Sample::of(wave, reg)).chain(stack).collect();
            self.events.push(Event {
                occasion,
                exec: wave.exec().bits,
                observed: observed.to_vec(),
                results: Vec::new(),
                convention: abi::Convention::C,
                values,
            });
        }
    }

    /// Records the end of a run. `frame` is the part of the caller's frame that the function may have written.
    pub(crate) fn finish(&mut self, results: Option<&[Reg]>, frame: &[&Vector], wave: &Wave) {
        match results {
            Some(results) => self.record(
                Occasion::Return,
                self.guide(&Occasion::Return).map_or(results, |event| &event.observed),
                frame,
                wave,
            ),
            None => self.record(Occasion::End, &[], &[], wave),
        }
    }

    /// Gives each dword a value from the seed, the number of the event and its own position.
    fn define(&mut self, regs: &[Reg], wave: &mut Wave) {
        if let Some(tracer) = &mut self.machine_tracer {
            tracer.write_from_outside(regs, self.agreed + self.events.len());
        }
        let lanes = wave.exec().bits;
        for (position, reg) in (0..).zip(regs) {
            for (dword, unit) in (0..).zip(reg.units()) {
                let seed = hash(self.seed, self.count << 20 | position << 8 | dword);
                match unit {
                    Reg::SCC => wave.set_scalar(unit, Word::defined(seed as u32 & 1)),
                    _ if reg.half().is_some() => wave.make_undefined(*reg, lanes),
                    _ if unit.is_scalar() => wave.set_scalar(unit, Word::defined(seed as u32)),
                    _ => wave.vector_mut(unit).write(&noise(seed), lanes),
                }
            }
        }
    }

    /// A compiler may run a block with no lane on where the reference skips it, so such a marker observes nothing.
    fn mark(&mut self, marker: &Marker, wave: &mut Wave) {
        let lanes = wave.exec().bits;
        if lanes != 0 && !(marker.uses.is_empty() && marker.defs.is_empty()) {
            self.record(Occasion::Marker, &marker.uses, &[], wave);
        }
        for &reg in &marker.clobbers {
            wave.make_undefined(reg, lanes);
        }
        self.define(&marker.defs, wave);
    }

    fn call(
        &mut self,
        name: &str,
        (arguments, results): (&[Reg], &[Reg]),
        stack: &[&Vector],
        destroy: RegSet,
        wave: &mut Wave,
    ) {
        let signature = self.declaration(name);
        let lanes = wave.exec().bits;
        let clobber = |wave: &mut Wave| destroy.iter().for_each(|reg| wave.make_undefined(reg, lanes));
        if let Some(pure) = signature.filter(|signature| callee::is_pure(signature)) {
            // A compiler may make such a call more often or less, so it is no event.
            let digests =
                callee::digests(pure, name.bytes().fold(self.seed, |seed, byte| hash(seed, byte.into())), wave);
            clobber(wave);
            callee::set_pure_results(pure, &digests, wave);
        } else {
            self.record(Occasion::Call(name.to_owned()), arguments, stack, wave);
            if let Some(event) = self.events.last_mut() {
                event.results = results.to_vec();
            }
            clobber(wave);
            self.define(results, wave);
        }
        if let Some(signature) = signature {
            callee::constrain_result(&signature.result, wave);
        }
    }

    fn declaration(&self, name: &str) -> Option<&'a Signature> {
        self.module.declarations.iter().find(|(declared, _)| declared == name).map(|(_, signature)| signature)
    }
}

/// A different value for each lane. It is made of 32-bit steps with no branch, so the host does several lanes at once.
fn noise(seed: u64) -> Row {
    std::array::from_fn(|lane| {
        let bits = (lane as u32).wrapping_mul((seed >> 32) as u32 | 1).wrapping_add(seed as u32);
        let bits = (bits ^ bits >> 16).wrapping_mul(0x6659_fd93);
        bits ^ bits >> 15
    })
}

impl reference::Host for Recorder<'_> {
    fn marker(&mut self, marker: &Marker, wave: &mut Wave) {
        self.mark(marker, wave);
    }

    fn call_external(&mut self, call: &ExternalCall, wave: &mut Wave) {
        let is_implicit = |reg: &Reg| Reg::sgprs(4, 12).contains(*reg) || *reg == abi::WORK_ITEM_IDS;
        let arguments: Vec<Reg> = call.arguments.iter().copied().filter(|reg| !is_implicit(reg)).collect();
        let guide = self.guide(&Occasion::Call(call.name.to_owned()));
        let registers = guide.map_or((&arguments[..], call.results), |event| (&event.observed, &event.results));
        let passed = if guide.is_some() { call.possible_stack_arguments } else { call.stack_arguments };
        let mut stack: Vec<&Vector> = passed.iter().take(guide.map_or(usize::MAX, Event::stack_dwords)).collect();
        if let Some(event) = guide {
            stack.resize(event.stack_dwords(), &Vector::UNDEFINED);
        }
        let earlier = self.events.len();
        self.call(call.name, registers, &stack, RegSet::EMPTY, wave);
        self.events[earlier..].iter_mut().for_each(|event| event.convention = call.convention);
    }

    fn trace(&mut self, site: Site, registers: &[Option<Reg>], wave: &Wave) {
        if let Some(tracer) = &mut self.tracer {
            tracer(site, registers, wave);
        }
    }
}

impl Event {
    fn stack_dwords(&self) -> usize {
        self.values.len() - self.observed.iter().map(|reg| reg.dwords() as usize).sum::<usize>()
    }
}

/// The recorder as the host of compiled code.
pub(crate) struct MachineHost<'a, 'b> {
    pub(crate) recorder: Recorder<'a>,
    pub(crate) build: &'b Build,
}

impl machine::Host for MachineHost<'_, '_> {
    fn callee_saved(&mut self, function: &machine::Symbol) -> RegSet {
        self.build.facts(&function.name).map_or(RegSet::EMPTY, |facts| facts.callee_saved)
    }

    fn marker(&mut self, index: usize, wave: &mut Wave) {
        self.recorder.mark(&self.build.markers[index], wave);
    }

    fn call_undefined(&mut self, name: &str, wave: &mut Wave, scratch: &mut Scratch) -> bool {
        let guide = self.recorder.guide(&Occasion::Call(name.to_owned()));
        let scale = if self.build.scratch == ScratchMode::Mubuf { wave.size().log2() } else { 0 };
        let offsets = (wave.scalar(abi::STACK_POINTER).bits >> scale..u32::MAX)
            .step_by(4)
            .take(guide.map_or(0, Event::stack_dwords));
        let stack: Vec<_> = offsets.map(|offset| scratch.peek(offset).unwrap_or(&Vector::UNDEFINED)).collect();
        let registers = guide.map_or((&[][..], &[][..]), |event| (&event.observed, &event.results));
        let convention = guide.map(|event| event.convention).or_else(|| self.build.declared_convention(name));
        let saved = self.build.masks.under(convention.unwrap_or(abi::Convention::C));
        self.recorder.call(name, registers, &stack, volatile(self.build, saved), wave);
        true
    }

    /// A jump to anywhere else is wild, and stays a fault.
    fn foreign_function(&mut self, address: u64) -> Option<String> {
        let call = Occasion::Call(ExternalCall::name_of(address));
        let is_made = self.recorder.guide?.events.iter().any(|event| event.occasion == call);
        is_made.then(|| ExternalCall::name_of(address))
    }

    fn switch_wave(&mut self, _group: [u32; 3], number: u32, _wave: &Wave) {
        if let Some(tracer) = &mut self.recorder.machine_tracer {
            tracer.switch_wave(number);
        }
    }

    fn trace(&mut self, address: u64, inst: &Inst, wave: &Wave) {
        let events = self.recorder.agreed + self.recorder.events.len();
        if let Some(tracer) = &mut self.recorder.machine_tracer {
            tracer.step(address, inst, wave, events);
        }
    }
}

/// All that the convention lets a callee destroy.
fn volatile(build: &Build, saved: RegSet) -> RegSet {
    let processor = build.target.processor;
    let general = [Reg::sgprs(0, 106), Reg::VCC, Reg::SCC, Reg::M0].into_iter();
    let vectors =
        [0, 128].into_iter().flat_map(|first| [Reg::vgprs(first, 128), Reg::agprs(first, processor.agpr_count() / 2)]);
    let mut volatile: RegSet = general.chain(vectors).collect();
    for reg in saved.iter().chain([abi::RETURN_ADDRESS, abi::STACK_POINTER, abi::FRAME_POINTER]) {
        volatile.remove(reg);
    }
    if build.scratch == ScratchMode::Mubuf {
        volatile.remove(abi::SCRATCH_DESCRIPTOR);
    }
    volatile
}
