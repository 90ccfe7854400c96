//! Random instructions on a few registers, so that operands often overlap, and random states to run them in.

use lanefuzz_isa::{Accepts, Arg, Half, Inst, Opcode, OperandInfo, Reg, RegFile, Role, Target, Type};
use lanefuzz_wave::{Wave, Word};
use rand::Rng;
use rand::seq::IndexedRandom;

/// Operands start below this index, and no tuple that the tests use is longer.
pub(crate) const REGISTERS: u32 = 4;

pub(crate) fn instruction(opcode: Opcode, target: Target, rng: &mut impl Rng) -> Inst {
    let mut args: Vec<Arg> = Vec::new();
    for operand in opcode.operands() {
        args.push(match operand.tied_to.or((operand.role == Role::Old).then_some(0)) {
            Some(def) => args[usize::from(def)],
            None if operand.ty == Type::Control => Arg::Imm(control(operand.role, rng)),
            None => value(operand, target, rng),
        });
    }
    Inst::from_operands(opcode, target, &args).unwrap()
}

fn control(role: Role, rng: &mut impl Rng) -> i64 {
    match role {
        Role::DppControl => *[0x1b, 0x103, 0x111, 0x125, 0x141].choose(rng).unwrap(),
        Role::RowMask | Role::BankMask => 15,
        Role::DstSelect | Role::SrcSelect(_) => rng.random_range(0..7),
        Role::DstUnused => rng.random_range(0..3),
        Role::Imm => rng.random_range(0..16),
        Role::SrcModifiers(_) if rng.random() => rng.random_range(0..16),
        Role::Clamp | Role::Omod | Role::BoundControl => rng.random_ratio(1, 8).into(),
        _ => 0,
    }
}

fn value(operand: &OperandInfo, target: Target, rng: &mut impl Rng) -> Arg {
    let kinds = [Accepts::VGPR, Accepts::VGPR, Accepts::AGPR, Accepts::SGPR, Accepts::INLINE, Accepts::LITERAL];
    let kinds: Vec<Accepts> = kinds.into_iter().filter(|&kind| operand.accepts.has(kind)).collect();
    let file = match *kinds.choose(rng).unwrap() {
        Accepts::VGPR => RegFile::Vector,
        Accepts::AGPR => RegFile::Accumulator,
        Accepts::SGPR => RegFile::Scalar,
        _ => return Arg::Imm(rng.random_range(0..=64)),
    };
    let reg = Reg::new(file, rng.random_range(0..REGISTERS), operand.ty.dwords(target.wave));
    let half = if rng.random() { Half::High } else { Half::Low };
    Arg::Reg(if operand.is_half && !reg.is_scalar() { reg.with_half(half) } else { reg })
}

/// Random bits, or a number at an edge of some integer or floating-point format.
pub(crate) fn bits(rng: &mut impl Rng) -> u32 {
    const EDGES: [u32; 10] =
        [0, 1, 31, 0x8000_0000, u32::MAX, 0x7f80_0000, 0x7fc0_7e00, 0x7ff0_7c01, 0x3f80_3c00, 0x0040_0200];
    if rng.random_ratio(1, 8) { *EDGES.choose(rng).unwrap() } else { rng.random() }
}

/// The registers that a random instruction can read or write.
pub(crate) fn registers() -> impl Iterator<Item = Reg> {
    let numbered = RegFile::ALL.into_iter().flat_map(|file| Reg::new(file, 0, 2 * REGISTERS).units());
    numbered.chain([Reg::VCC_LO, Reg::VCC_HI, Reg::SCC])
}

/// A wave whose registers are all defined.
pub(crate) fn wave(target: Target, rng: &mut impl Rng) -> Wave {
    let mut wave = Wave::new(target.wave);
    for reg in registers() {
        if reg.is_scalar() {
            wave.set_scalar(reg, Word::defined(if reg == Reg::SCC { rng.random_range(0..2) } else { bits(rng) }));
        } else {
            // Edge values send a whole wave down the general path, so most registers go without.
            let has_edges = rng.random_ratio(1, 4);
            let row = std::array::from_fn(|_| {
                if has_edges { bits(rng) } else { rng.random::<u32>() & 0xbfff_bfff | 0x2000_2000 }
            });
            wave.vector_mut(reg).write(&row, u64::MAX);
        }
    }
    wave.set_scalar(Reg::M0, Word::defined(rng.random_range(0..2)));
    wave.set_scalar(Reg::MODE, Word::defined(*[0x3f0, 0x3f0, 0x3c0, 0x000, 0x3f5].choose(rng).unwrap()));
    wave.set_exec(*[u64::MAX, u64::MAX, rng.random(), rng.random(), 0].choose(rng).unwrap());
    wave
}
