//! The quick handlers of loads and stores against the complete ones, on addresses near to those that they take.

use lanefuzz_isa::{AccessKind, Inst, Opcode, Pattern, Reg, Space, Target};
use lanefuzz_wave::{
    Access, Lds, Memories, Memory, PrivateMemory, Scratch, Simd, Site, Step, StepOptions, Vector, Wave, Wide, Word,
    flat_scratch, lanes_of, scratch_descriptor,
};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::random;

const GLOBAL: u64 = 0x7_0000_0000;
const SCRATCH: u64 = 0x9_0000_0000;
const BYTES: u32 = 320;
const SCRATCH_BYTES: u32 = 32;

#[derive(Clone)]
struct State {
    wave: Wave,
    global: Memory,
    lds: Lds,
    scratch: Scratch,
}

/// Nearly always the first choice, so that a case is often one mishap away from the quick path.
fn mostly<T: Copy>(choices: &[T], rng: &mut impl Rng) -> T {
    if rng.random_ratio(7, 8) { choices[0] } else { *choices.choose(rng).unwrap() }
}

fn word(rng: &mut impl Rng) -> Word {
    Word { bits: rng.random(), undefined: if rng.random_ratio(1, 400) { 0xff00 } else { 0 } }
}

impl State {
    fn new(inst: &Inst, target: Target, rng: &mut impl Rng) -> State {
        let mut state = State {
            wave: random::wave(target, rng),
            global: Memory::strict(),
            lds: Lds::new(BYTES),
            scratch: Scratch::new(SCRATCH, SCRATCH_BYTES),
        };
        state.global.map(GLOBAL, &[0; BYTES as usize], true);
        for offset in (0..BYTES).step_by(4).map(u64::from) {
            state.global.write(GLOBAL + offset, 4, word(rng)).unwrap();
            state.lds.memory().write(offset, 4, word(rng)).unwrap();
        }
        state.global.take_undefined_writes();
        if rng.random_ratio(1, 16) {
            state.global.map(GLOBAL, &[7; BYTES as usize], false);
        }
        for offset in (4..SCRATCH_BYTES).step_by(4) {
            (0..64).for_each(|lane| state.scratch.row(offset).set_lane(lane, word(rng)));
        }
        if rng.random_ratio(1, 16) {
            state.lds.memory().watch_races();
        }
        state.global.set_races_undefined(rng.random_ratio(1, 16));
        state.scratch.set_floor(mostly(&[0, 12], rng));
        state.aim(inst, target, rng);
        state
    }

    /// Points the instruction's address operands into memory.
    fn aim(&mut self, inst: &Inst, target: Target, rng: &mut impl Rng) {
        let (wave, space) = (&mut self.wave, inst.opcode.access().unwrap().space);
        let base = mostly(&[SCRATCH, SCRATCH + 512, SCRATCH + 4], rng);
        wave.set_wide(Reg::FLAT_SCRATCH, Wide::defined(flat_scratch(base, SCRATCH_BYTES, target)));
        wave.set_scalar(Reg::M0, Word::defined(mostly(&[u32::MAX, 64], rng)));
        let offset = 4 * rng.random_range(0..6) + mostly(&[0, 1, 96, u32::MAX - 63], rng);
        match (inst.base(), space) {
            (Some(reg), Space::Buffer) => {
                let linear = [GLOBAL as u32, (GLOBAL >> 32) as u32, mostly(&[BYTES, 100], rng), 0x3101_6000];
                let mut descriptor = if rng.random() { scratch_descriptor(base, target) } else { linear };
                descriptor[rng.random_range(0..4)] ^= mostly(&[0, 1 << 31, 1 << 23, 1 << 21], rng);
                reg.units().zip(descriptor).for_each(|(reg, bits)| wave.set_scalar(reg, Word::defined(bits)));
            }
            (Some(reg), Space::Scratch) => wave.set_scalar(reg, Word::defined(offset)),
            (Some(reg), _) => wave.set_wide(reg, Wide::defined(GLOBAL)),
            (None, _) => {}
        }
        if let Some(reg) = inst.scalar_offset().reg() {
            let scaled = if inst.address().is_some() { offset } else { offset << target.wave.log2() };
            wave.set_scalar(reg, Word::defined(scaled + mostly(&[0, 4], rng)));
        }

        let Some(address) = inst.address() else { return };
        let stride = mostly(&[4, 0, 8], rng);
        let low = match (rng.random(), space) {
            (true, Space::Scratch) => std::array::from_fn(|_| 4 * rng.random_range(1..3)),
            (true, _) => std::array::from_fn(|_| offset.wrapping_add(rng.random_range(0..BYTES / 2))),
            (false, _) => std::array::from_fn(|lane| offset.wrapping_add(stride * lane as u32)),
        };
        let rows = [low, [(GLOBAL >> 32) as u32; 64]];
        for (reg, row) in address.units().zip(rows) {
            let lane = rng.random_range(0..64);
            let stray = Word { bits: row[lane] ^ mostly(&[0, 8], rng), undefined: mostly(&[0, 1], rng) };
            *wave.vector_mut(reg) = Vector::defined(row);
            wave.vector_mut(reg).set_lane(lane, stray);
        }
    }

    /// All that can be seen after the instruction, unless it is unsupported.
    fn after(mut self, inst: &Inst, target: Target, simd: Simd) -> Option<(String, Vec<Word>)> {
        let mut options = StepOptions::default();
        options.simd = simd;
        let step = Step::with_options(inst, target, options, Site::default()).ok()?;
        let State { wave, global, lds, scratch } = &mut self;
        let ending =
            Step::execute_row(&[step], wave, &mut Memories { global, lds, private: PrivateMemory::Swizzled(scratch) });

        // This races with nearly any store to LDS.
        let others =
            Access { base: 0, offsets: &std::array::from_fn(|lane| 4 * (63 - lane as u32)), lanes: u64::MAX, bytes: 4 };
        lds.memory().load(&others, &mut [Vector::UNDEFINED]).unwrap();
        let reports = (lds.memory().first_race(), scratch.take_below_floor(), global.take_undefined_writes());

        let mut words = Vec::new();
        let lanes = wave.all_lanes();
        for reg in random::registers().filter(|reg| !reg.is_scalar()) {
            words.extend(lanes_of(lanes).map(|lane| wave.lane(reg, lane)));
        }
        for offset in (0..SCRATCH_BYTES).step_by(4) {
            words.extend(lanes_of(lanes).map(|lane| scratch.row(offset).lane(lane)));
        }
        for offset in (0..BYTES).step_by(4).map(u64::from) {
            words.extend([global.read(GLOBAL + offset, 4).unwrap(), lds.memory().read(offset, 4).unwrap()]);
        }
        words.iter_mut().for_each(|word| word.bits &= !word.undefined);
        Some((format!("{ending:?} {reports:?}"), words))
    }
}

#[test]
fn they_leave_the_same_registers_memory_and_reports() {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let (mut cases, mut completed) = (0, 0);
    for opcode in Opcode::all() {
        let Some(access) = opcode.access() else { continue };
        let is_scalar = matches!(access.space, Space::Scalar | Space::ScalarBuffer);
        if is_scalar || access.kind == AccessKind::Atomic || access.pattern != Pattern::Plain {
            continue;
        }

        let targets = Vec::from_iter(Target::all().filter(|target| opcode.is_on(target.processor)));
        for &target in targets.iter().rev().cycle().take(if access.bytes == 4 { 200 } else { 60 }) {
            let mut inst = random::instruction(opcode, target, rng);
            inst.imm = *[0, 4, 8, 2].choose(rng).unwrap();
            if matches!(access.space, Space::Scratch | Space::Global) {
                inst.imm *= mostly(&[1, -1], rng);
            }
            let before = State::new(&inst, target, rng);
            let builds = [Simd::PORTABLE, Simd::detect().without_avx512(), Simd::detect()];
            let [complete, narrow, wide] = builds.map(|simd| before.clone().after(&inst, target, simd));
            assert!(complete == narrow && complete == wide, "{inst:?} on {target}");
            cases += 1;
            completed += u32::from(complete.is_some_and(|(ending, _)| ending.starts_with("Ok")));
        }
    }
    assert!(3 * completed > cases, "only {completed} of {cases} cases did not trap");
}
