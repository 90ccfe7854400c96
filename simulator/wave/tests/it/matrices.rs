//! Every matrix instruction, against a plain product that knows nothing of lanes.
//!
//! The simulator lists where rows lie. Here each element is put in its place by the formulas of the manuals.

use lanefuzz_isa::{
    Accepts, Arg, Element, Generation, Inst, Matrix, Opcode, Processor, Reg, RegFile, Role, Target, Type, Unit,
};
use lanefuzz_wave::{Simd, Wave, Word};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::properties::execute;

/// Rows of columns.
type Plain = Vec<Vec<f64>>;

fn plain_product(left: &Plain, right: &Plain, addend: &Plain) -> Plain {
    let element = |i: usize, j: usize| addend[i][j] + (0..right.len()).map(|k| left[i][k] * right[k][j]).sum::<f64>();
    (0..left.len()).map(|i| (0..right[0].len()).map(|j| element(i, j)).collect()).collect()
}

/// The bits of the exponent, and its bias.
fn exponent(format: Element, processor: Processor) -> (u32, i32) {
    let bits = match format {
        Element::F64 => 11,
        Element::F32 | Element::Xf32 | Element::Bf16 => 8,
        Element::F16 | Element::Bf8 => 5,
        Element::Fp8 => 4,
        Element::Bf6 => 3,
        _ => 2,
    };
    (bits, (1 << (bits - 1)) - 1 + i32::from(format.bits() == 8 && processor.base() == Processor::GFX942))
}

fn number(bits: u64, format: Element, processor: Processor) -> f64 {
    let width = format.bits();
    match format {
        Element::Unsigned(_) => return bits as f64,
        Element::Signed(_) => return ((bits << (64 - width)) as i64 >> (64 - width)) as f64,
        _ => {}
    }
    let (exponent_bits, bias) = exponent(format, processor);
    let fraction_bits = width - 1 - exponent_bits;
    let field = (bits >> fraction_bits & ((1 << exponent_bits) - 1)) as i32;
    let significand =
        (bits & ((1 << fraction_bits) - 1)) as f64 / (1u64 << fraction_bits) as f64 + f64::from(field.min(1));
    let sign = if bits >> (width - 1) == 0 { 1.0 } else { -1.0 };
    sign * significand * 2f64.powi(field.max(1) - bias)
}

/// Any bits of a small integer or of the smallest formats, and otherwise a number of about one.
fn random_bits(format: Element, processor: Processor, rng: &mut impl Rng) -> u64 {
    let bits = rng.random::<u64>() >> (64 - format.bits());
    match format {
        Element::Signed(32) => bits >> 12,
        Element::Signed(_) | Element::Unsigned(_) | Element::Fp6 | Element::Bf6 | Element::Fp4 => bits,
        _ => {
            let (exponent_bits, bias) = exponent(format, processor);
            let fraction_bits = format.bits() - 1 - exponent_bits;
            let field = (bias + rng.random_range(-2..=1)) as u64;
            let dropped = if format == Element::Xf32 { (1 << 13) - 1 } else { 0 };
            bits & !(((1 << exponent_bits) - 1) << fraction_bits | dropped) | field << fraction_bits
        }
    }
}

/// One instruction, and the wave that it is to run in.
struct Case {
    inst: Inst,
    matrix: Matrix,
    target: Target,
    wave: Wave,
    rng: Xoshiro256PlusPlus,
}

impl Case {
    /// The lanes that hold element `k` of `depth` along row or column `i` of a factor, and its position in them.
    fn factor_place(&self, format: Element, depth: u32, (block, i, k): (u32, u32, u32)) -> (Vec<u32>, u32) {
        let Matrix { size, blocks, .. } = self.matrix;
        let lanes = self.target.wave.lanes();
        match self.target.generation() {
            Generation::Gfx9 => {
                let groups = 64 / (size * blocks);
                let is_split = format.bits() >= 8 && depth / groups * format.bits() == 256;
                let part = if is_split { depth / 2 } else { depth };
                let run = part / groups;
                (vec![i + size * (block + blocks * (k % part / run))], k / part * run + k % run)
            }
            Generation::Gfx11 => ((i..lanes).step_by(16).collect(), k),
            _ if self.target.processor.base() == Processor::GFX1250 => {
                // The two halves of the wave take turns, each for this many bits.
                let turn = match (format.bits(), depth) {
                    (32, _) | (8, ..=64) => 64,
                    (8 | 16, _) => 128,
                    (bits, _) => 32 * bits,
                };
                let run = turn / format.bits();
                (vec![i + 16 * (k / run % 2)], k / (2 * run) * run + k % run)
            }
            _ => {
                // In wave32 two groups of lanes share the depth. In wave64 the upper lanes take half of each one's part.
                let run = if format.bits() == 16 { depth / 4 } else { depth / 2 };
                let (lane, item) = (i + 16 * (k / run % 2), k / (2 * run) * run + k % run);
                let is_halved = lanes == 64 && depth / 2 * format.bits() > 32;
                if is_halved {
                    (vec![lane + 32 * (item / (depth / 4))], item % (depth / 4))
                } else {
                    (vec![lane], item)
                }
            }
        }
    }

    /// The lane of an element of C or D, and its first bit there.
    fn result_place(&self, (block, i, j): (u32, u32, u32)) -> (u32, u32) {
        let Matrix { size, result, .. } = self.matrix;
        let groups = self.target.wave.lanes() / 16;
        let (lane, item) = match self.target.generation() {
            Generation::Gfx9 if result == Element::F64 && size == 4 => (16 * i + 4 * block + j, 0),
            Generation::Gfx9 => {
                let height = if result == Element::F64 { 1 } else { 4 };
                let blocks_in_item = 64u32.div_ceil(size * size / height);
                let rows_in_item = 64 / blocks_in_item / size;
                let row_groups = size / (height * rows_in_item);
                let item = i % height + height * (i / (height * rows_in_item) + row_groups * (block / blocks_in_item));
                (j + size * (i / height % rows_in_item + rows_in_item * (block % blocks_in_item)), item)
            }
            Generation::Gfx11 => return (16 * (i % groups) + j, 32 * (i / groups)),
            _ if groups == 2 => (16 * (i / 8) + j, i % 8),
            _ => (16 * (i / 8) + 32 * (i / 4 % 2) + j, i % 4),
        };
        (lane, item * result.bits())
    }

    fn put(&mut self, reg: Reg, (lane, first_bit): (u32, u32), width: u32, bits: u64) {
        for (from, to) in (0..width).zip(first_bit..) {
            let vector = self.wave.vector_mut(reg.dword(to / 32));
            let word = vector.lane(lane as usize).bits & !(1 << (to % 32)) | ((bits >> from) as u32 & 1) << (to % 32);
            vector.set_lane(lane as usize, Word::defined(word));
        }
    }

    fn result(&self, wave: &Wave, position: (u32, u32, u32)) -> Word {
        let (lane, first_bit) = self.result_place(position);
        wave.lane(self.inst.dst.unwrap().dword(first_bit / 32), lane as usize)
    }

    fn result_number(&self, wave: &Wave, position: (u32, u32, u32)) -> f64 {
        let (lane, first_bit) = self.result_place(position);
        let bit = |at: u32| {
            u64::from(wave.lane(self.inst.dst.unwrap().dword(at / 32), lane as usize).get().unwrap() >> (at % 32) & 1)
        };
        let bits = (0..self.matrix.result.bits()).fold(0, |bits, at| bits | bit(first_bit + at) << at);
        number(bits, self.matrix.result, self.target.processor)
    }

    /// Fills one block of source 0 or 1, and gives it with a row for each row of A or column of B.
    fn factor(&mut self, slot: usize, block: u32) -> Plain {
        let Matrix { size, depth, factors, is_sparse, is_scaled, .. } = self.matrix;
        let (format, processor) = (factors[slot], self.target.processor);
        let is_sparse = is_sparse && slot == 0;
        let stored = if is_sparse { depth / 2 } else { depth };

        let mut plain = vec![vec![0.0; depth as usize]; size as usize];
        for (i, k) in (0..size).flat_map(|i| (0..stored).map(move |k| (i, k))) {
            let bits = random_bits(format, processor, &mut self.rng);
            let (lanes, item) = self.factor_place(format, stored, (block, i, k));
            for &lane in &lanes {
                self.put(self.inst.src[slot].reg().unwrap(), (lane, item * format.bits()), format.bits(), bits);
            }
            let mut column = k;
            if is_sparse {
                let index = 2 * (k % 2) + self.rng.random_range(0..2);
                self.put(self.inst.src[2].reg().unwrap(), (lanes[0], 2 * item), 2, index.into());
                column = k / 2 * 4 + index;
            }
            plain[i as usize][column as usize] = number(bits, format, processor);
        }

        if is_scaled {
            self.scale(slot, &mut plain);
        }
        plain
    }

    /// Gives each run of each row a scale, which is a power of two.
    fn scale(&mut self, slot: usize, plain: &mut Plain) {
        let Matrix { size, scaled_run, .. } = self.matrix;
        for (i, row) in (0..).zip(plain) {
            for (part, run) in (0..).zip(row.chunks_mut(scaled_run as usize)) {
                let power = self.rng.random_range(-2..=2);
                let place = if self.target.processor.is_gcn() { (part * size + i, 0) } else { (i, 8 * part) };
                self.put(self.inst.src[3 + slot].reg().unwrap(), place, 8, (127 + power) as u64);
                run.iter_mut().for_each(|number| *number *= 2f64.powi(power));
            }
        }
    }

    fn addend(&mut self, block: u32) -> Plain {
        let Matrix { size, result, is_sparse, .. } = self.matrix;
        let reg = if is_sparse { self.inst.dst } else { self.inst.src[2].reg() };
        let mut element = |i, j| {
            let bits = random_bits(result, self.target.processor, &mut self.rng);
            self.put(reg.unwrap(), self.result_place((block, i, j)), result.bits(), bits);
            number(bits, result, self.target.processor)
        };
        (0..size).map(|i| (0..size).map(|j| element(i, j)).collect()).collect()
    }

    /// Fills the operands, and gives each block's product with the sum of the magnitudes of its terms.
    fn fill(&mut self) -> Vec<[Plain; 2]> {
        let transposed = |plain: Plain| (0..plain[0].len()).map(|k| plain.iter().map(|row| row[k]).collect()).collect();
        let magnitudes =
            |plain: &Plain| plain.iter().map(|row| row.iter().map(|number| number.abs()).collect()).collect();
        let blocks = self.matrix.blocks;
        let block = |block| {
            let left = self.factor(0, block);
            let right: Plain = transposed(self.factor(1, block));
            let addend = self.addend(block);
            [
                plain_product(&left, &right, &addend),
                plain_product(&magnitudes(&left), &magnitudes(&right), &magnitudes(&addend)),
            ]
        };
        (0..blocks).map(block).collect()
    }
}

/// `opcode` with each operand in registers of its own, and a random EXEC.
fn case(opcode: Opcode, target: Target, seed: u64) -> Case {
    let mut args: Vec<Arg> = Vec::new();
    let mut wave = Wave::new(target.wave);
    let mut next = 0;
    for operand in opcode.operands() {
        let file = if operand.accepts.has(Accepts::VGPR) { RegFile::Vector } else { RegFile::Accumulator };
        args.push(match operand.tied_to {
            Some(def) => args[usize::from(def)],
            None if operand.ty == Type::Control => Arg::Imm(0),
            None => {
                let reg = Reg::new(file, next, operand.ty.dwords(target.wave));
                reg.units().for_each(|unit| wave.vector_mut(unit).fill(Word::defined(0), u64::MAX));
                next += reg.dwords().next_multiple_of(2);
                Arg::Reg(reg)
            }
        });
    }
    let mut inst = Inst::from_operands(opcode, target, &args).unwrap();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    if opcode.op.name().contains("F8F6F4") {
        let mut format = |slot| match opcode.type_of(Role::Src(slot)).unwrap().dwords(target.wave) * target.wave.lanes()
        {
            512 => rng.random_range(0..2),
            384 => rng.random_range(2..4),
            _ => 4,
        };
        inst.matrix.cbsz = format(0);
        inst.matrix.blgp = format(1);
    } else if opcode.op.name().contains("_IU") {
        inst.neg = rng.random_range(0..4);
    }
    wave.set_scalar(Reg::MODE, Word::defined(0x3f0));
    wave.set_exec(rng.random::<u64>() & target.wave.full_mask());
    Case { matrix: inst.product().unwrap(), inst, target, wave, rng }
}

fn all_cases() -> impl Iterator<Item = Case> {
    let opcodes = Opcode::all().filter(|opcode| opcode.unit() == Unit::Matrix);
    let pairs = opcodes.flat_map(|opcode| {
        Target::all().filter(move |&target| opcode.is_on_target(target)).map(move |target| (opcode, target))
    });
    pairs.zip(0..).map(|((opcode, target), seed)| case(opcode, target, seed))
}

#[test]
fn every_matrix_instruction_gives_the_plain_product() {
    let mut count = 0;
    for mut case in all_cases() {
        let products = case.fill();
        let after = execute(&case.inst, case.target, Simd::detect(), &case.wave).unwrap();
        let precision = match case.matrix.result {
            Element::Signed(_) => 0.0,
            Element::F64 => 1e-14,
            Element::F16 => 1e-3,
            Element::Bf16 => 8e-3,
            _ => 1e-6,
        };
        for (block, [product, magnitude]) in (0..).zip(&products) {
            for (i, j) in (0..product.len()).flat_map(|i| (0..product.len()).map(move |j| (i, j))) {
                let found = case.result_number(&after, (block, i as u32, j as u32));
                let is_near = (found - product[i][j]).abs() <= precision * magnitude[i][j];
                assert!(
                    is_near,
                    "{} on {}: [{block}][{i}][{j}] is {found}, not {}",
                    case.inst.opcode, case.target, product[i][j]
                );
            }
        }
        count += 1;
    }
    assert!(count > 500, "only {count} instructions were tried");
}

#[test]
fn an_undefined_element_of_b_spoils_just_its_column() {
    for mut case in all_cases().filter(|case| !case.matrix.is_sparse) {
        case.fill();
        let (lanes, _) = case.factor_place(case.matrix.factors[1], case.matrix.depth, (0, 2, 0));
        let first = case.inst.src[1].reg().unwrap().dword(0);
        lanes.into_iter().for_each(|lane| case.wave.make_undefined(first, 1 << lane));

        let after = execute(&case.inst, case.target, Simd::detect(), &case.wave).unwrap();
        for (i, j) in (0..case.matrix.size).flat_map(|i| (0..4).map(move |j| (i, j))) {
            let is_defined = case.result(&after, (0, i, j)).get().is_some();
            assert_eq!(is_defined, j != 2, "{} on {}: [{i}][{j}]", case.inst.opcode, case.target);
        }
    }
}
