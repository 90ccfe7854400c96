//! Merges virtual registers that a copy joins, each into a whole register or into parts of a wider one.
//!
//! Needs: no PHIs.
//! Leaves: exact defs. No def is `undef`, writing some parts never affects the others, and an `IMPLICIT_DEF` names
//! only parts that are live.
//!
//! Two parts interfere as Chaitin has it: one is written while the other is live, by anything but a copy of that other.

use crate::analysis::cfg::Cfg;
use crate::analysis::intervals::{Access, Accesses, Intervals, each_part, part_range};
use crate::analysis::numbering::{self, InstrIndex, Numbering, Point};
use crate::context::Context;
use crate::query::InstrExt;
use crate::round::Round;
use crate::{build, registers};
use lanefuzz_mir::{Function, Instr, Operand, Pseudo, RegFlags, RegOperand, SubReg, VReg};
use smallvec::SmallVec;

/// The widest copy that stays one instruction.
const WIDEST_WHOLE_COPY: u32 = 2;

pub(crate) fn run(function: &mut Function, context: &Context) {
    let cfg = Cfg::new(function);
    let numbering = Numbering::new(function, &cfg, &numbering::frequencies(function, &cfg));
    let intervals = Intervals::new(Accesses::of_virtual_registers(function, &numbering, 0), &numbering);
    let mut groups = Groups::new(function, &numbering, &intervals);
    if context.strategy.coalesce {
        let mut blocks: Vec<_> = numbering.blocks.iter().collect();
        blocks.sort_by(|left, right| right.frequency.total_cmp(&left.frequency));
        for instr in blocks.iter().flat_map(|block| &function[block.id].instrs) {
            if let Some((destination, source)) = virtual_copy(instr) {
                groups.try_join(context, destination, source);
            }
        }
    }
    let homes: Vec<Part> =
        (0..function.vregs.len() as u32).map(|vreg| groups.home(Part { vreg: VReg(vreg), index: 0 })).collect();
    rewrite(function, &numbering, &intervals, &homes);
}

/// One 32-bit part of a virtual register.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Part {
    vreg: VReg,
    index: u32,
}

impl Part {
    fn plus(self, offset: u32) -> Part {
        Part { index: self.index + offset, ..self }
    }
}

/// The first parts that a copy between virtual registers writes and reads.
fn virtual_copy(instr: &Instr) -> Option<(Part, Part)> {
    let (destination, source) = instr.as_copy().filter(|(_, source)| source.is_read())?;
    let first = |operand: &RegOperand| Some(Part { vreg: operand.reg.as_virtual()?, index: operand.sub.first() });
    first(destination).zip(first(source))
}

/// When one part of a group is live, and when it is written. Both lists are in order.
#[derive(Clone, Default)]
struct Life {
    ranges: SmallVec<[(Point, Point); 2]>,
    /// Each write, with the part that it copies.
    writes: SmallVec<[(Point, Option<Part>); 2]>,
}

impl Life {
    fn is_live(&self, point: Point) -> bool {
        self.ranges.get(self.ranges.partition_point(|range| range.1 <= point)).is_some_and(|range| range.0 <= point)
    }

    fn writes_within(&self, (start, end): (Point, Point)) -> impl Iterator<Item = &(Point, Option<Part>)> {
        self.writes[self.writes.partition_point(|write| write.0 < start)..]
            .iter()
            .take_while(move |write| write.0 < end)
    }

    fn add_range(&mut self, (start, end): (Point, Point)) {
        let first = self.ranges.partition_point(|range| range.1 < start);
        let touched = first..first + self.ranges[first..].iter().take_while(|range| range.0 <= end).count();
        let joined = self
            .ranges
            .drain(touched)
            .fold((start, end), |joined, range| (joined.0.min(range.0), joined.1.max(range.1)));
        self.ranges.insert(first, joined);
    }

    fn size(&self) -> usize {
        self.ranges.len() + self.writes.len()
    }

    fn absorb(&mut self, mut other: Life) {
        if other.size() > self.size() {
            std::mem::swap(self, &mut other);
        }
        other.ranges.into_iter().for_each(|range| self.add_range(range));
        for write in other.writes {
            self.writes.insert(self.writes.partition_point(|known| known.0 <= write.0), write);
        }
    }
}

/// The registers merged so far.
struct Groups<'a> {
    function: &'a Function,
    numbering: &'a Numbering,
    intervals: &'a Intervals,
    /// For each register, the part of another that its first part was merged into.
    parents: Vec<Option<Part>>,
    /// For each register that a copy has touched, where the lives of its parts start in `lives`.
    first_life: Vec<Option<u32>>,
    lives: Vec<Life>,
}

impl<'a> Groups<'a> {
    fn new(function: &'a Function, numbering: &'a Numbering, intervals: &'a Intervals) -> Groups<'a> {
        let count = function.vregs.len();
        Groups {
            function,
            numbering,
            intervals,
            parents: vec![None; count],
            first_life: vec![None; count],
            lives: Vec::new(),
        }
    }

    fn home(&self, mut part: Part) -> Part {
        while let Some(parent) = self.parents[part.vreg.0 as usize] {
            part = parent.plus(part.index);
        }
        part
    }

    fn try_join(&mut self, context: &Context, destination: Part, source: Part) {
        let mut pair = [destination, source].map(|part| self.home(part));
        let round = Round::of(&self.function[pair[0].vreg]);
        if pair[0].vreg == pair[1].vreg || round != Round::of(&self.function[pair[1].vreg]) {
            return;
        }
        // The narrower goes into the wider, and else the smaller into the larger, which keeps the trees shallow.
        let ranks = pair.map(|part| (self.lives_of(part.vreg), self.function[part.vreg].dwords()));
        let ranks = ranks.map(|(first, dwords)| (dwords, self.lives[first].size()));
        if ranks[0] < ranks[1] {
            pair.swap(0, 1);
        }
        let ([host, guest], dwords) = (pair, self.function[pair[1].vreg].dwords());
        let Some(offset) = host.index.checked_sub(guest.index) else { return };
        let is_aligned = offset.is_multiple_of(registers::tuple_alignment(context.processor(), round.file(), dwords));
        if !is_aligned || offset + dwords > self.function[host.vreg].dwords() {
            return;
        }
        let (host, guest) = (Part { index: offset, ..host }, Part { index: 0, ..guest });
        if (0..dwords).any(|index| self.interfere(host.plus(index), guest.plus(index))) {
            return;
        }
        for index in 0..dwords {
            let [host, guest] = [host, guest].map(|part| self.life_index(part.plus(index)));
            let absorbed = std::mem::take(&mut self.lives[guest]);
            self.lives[host].absorb(absorbed);
        }
        self.parents[guest.vreg.0 as usize] = Some(host);
    }

    fn interfere(&self, left: Part, right: Part) -> bool {
        let [one, other] = [left, right].map(|part| &self.lives[self.life_index(part)]);
        let (small, large) = if one.size() <= other.size() { (one, other) } else { (other, one) };
        let changes_value = |&&(_, source): &&(Point, Option<Part>)| {
            source.is_none_or(|source| ![left, right].contains(&self.home(source)))
        };
        small.writes.iter().filter(changes_value).any(|write| large.is_live(write.0))
            || small.ranges.iter().any(|&range| large.writes_within(range).any(|write| changes_value(&write)))
    }

    fn life_index(&self, part: Part) -> usize {
        (self.first_life[part.vreg.0 as usize].expect("a copy has touched the register") + part.index) as usize
    }

    /// Where the lives of the parts of `vreg` start, once they are worked out.
    fn lives_of(&mut self, vreg: VReg) -> usize {
        if let Some(first) = self.first_life[vreg.0 as usize] {
            return first as usize;
        }
        let first = self.lives.len();
        self.lives.resize_with(first + self.function[vreg].dwords() as usize, Life::default);
        for segment in self.intervals.segments(vreg.0) {
            each_part(segment.parts)
                .for_each(|part| self.lives[first + part as usize].add_range((segment.start, segment.end)));
        }
        for access in self.intervals.accesses(vreg.0).iter().filter(|access| access.kills != 0) {
            let block = self.numbering.block_of(access.index);
            let copy = virtual_copy(&self.function[block.id].instrs[(access.index.0 - block.index(0).0) as usize]);
            let point = if access.is_early_clobber { access.index.early() } else { access.index.result() };
            for part in each_part(access.writes | access.kills & self.intervals.live_after(vreg.0, access.index)) {
                let source = copy
                    .filter(|_| access.writes >> part & 1 == 1)
                    .map(|(written, source)| source.plus(part - written.index));
                self.lives[first + part as usize].writes.push((point, source));
            }
        }
        self.first_life[vreg.0 as usize] = Some(first as u32);
        first
    }
}

fn rewrite(function: &mut Function, numbering: &Numbering, intervals: &Intervals, homes: &[Part]) {
    let widths: Vec<u32> = function.vregs.iter().map(|vreg| vreg.dwords()).collect();
    let rename = |operand: &mut RegOperand| {
        let Some(VReg(name)) = operand.reg.as_virtual() else { return };
        let (home, dwords) = (homes[name as usize], widths[name as usize]);
        if dwords != widths[home.vreg.0 as usize] {
            operand.sub = SubReg::new(home.index, dwords).compose(operand.sub);
        }
        operand.reg = home.vreg.into();
        // A 16-bit def stays `undef` where it has a register to itself: that only says that the other half is dead.
        let keeps_flag = !operand.is_def() || operand.sub.high_half().is_some() && widths[home.vreg.0 as usize] == 1;
        operand.flags -= RegFlags::KILLED | if keeps_flag { RegFlags::empty() } else { RegFlags::UNDEF };
    };
    let mut spare = Vec::new();
    for block in &numbering.blocks {
        let instrs = &mut function[block.id].instrs;
        std::mem::swap(&mut spare, instrs);
        instrs.reserve(spare.len());
        for (index, mut instr) in block.indexes().zip(spare.drain(..)) {
            let is_implicit_def = instr.is(Pseudo::IMPLICIT_DEF) && instr.operands[0].as_virtual().is_some();
            let undefined = undefined_parts(&instr, index, intervals, &widths);
            instr.regs_mut().for_each(rename);
            if !is_implicit_def && !instr.is_identity_copy() {
                push_in_parts(instr, &widths, instrs);
            }
            for mut instr in undefined.into_iter().map(build::implicit_def) {
                instr.regs_mut().for_each(rename);
                instrs.push(instr);
            }
        }
    }
}

/// The parts that `instr` leaves undefined and that are read afterwards.
fn undefined_parts(instr: &Instr, index: InstrIndex, intervals: &Intervals, widths: &[u32]) -> SmallVec<[Operand; 1]> {
    let mut undefined = SmallVec::new();
    for def in instr.defs().filter(|def| def.flags.contains(RegFlags::UNDEF) || instr.is(Pseudo::IMPLICIT_DEF)) {
        let Some(vreg) = def.reg.as_virtual() else { continue };
        let dwords = widths[vreg.0 as usize];
        let access = Access::of_operand(instr, def, index, dwords);
        match access.kills & !access.writes & intervals.live_after(vreg.0, index) {
            parts if parts == part_range(0, dwords) => undefined.push(Operand::def(vreg)),
            parts => undefined.extend(each_part(parts).map(|part| Operand::def(vreg).part(SubReg::new(part, 1)))),
        }
    }
    undefined
}

/// Adds `instr`. A copy of a wide tuple goes in as a copy of each part, so that it does not need room for two tuples.
fn push_in_parts(instr: Instr, widths: &[u32], out: &mut Vec<Instr>) {
    let width = |operand: &RegOperand, VReg(vreg)| {
        if operand.sub.is_none() { widths[vreg as usize] } else { operand.sub.dwords() }
    };
    let dwords = instr
        .as_copy()
        .filter(|(to, from)| to.reg != from.reg)
        .and_then(|(to, from)| Some(width(to, to.reg.as_virtual()?).min(width(from, from.reg.as_virtual()?))));
    match dwords.filter(|&dwords| dwords > WIDEST_WHOLE_COPY) {
        Some(dwords) => out.extend((0..dwords).map(|part| {
            let [to, from] = [0, 1].map(|position| instr.operands[position].part(SubReg::new(part, 1)));
            build::copy(to, from)
        })),
        None => out.push(instr),
    }
}
