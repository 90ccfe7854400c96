//! A function's instructions, with the addresses that it computes from the program counter.

use crate::banks;
use crate::decode::{Action, Decoded, with_decoder};
use crate::graph::Graph;
use crate::rule::Position;
use lanefuzz_isa::{DecodeError, Feature, Inst, Op, Reg, Src, Target, VgprBanks};
use lanefuzz_machine::{Kernel, Program, Symbol};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// How many instructions may lie between the parts of a relative address, or between that and its jump.
const WINDOW: usize = 12;

pub(crate) struct Body<'a> {
    pub(crate) symbol: &'a Symbol,
    pub(crate) kernel: Option<&'a Kernel>,
    pub(crate) target: Target,
    /// One that is not known stands as an `s_endpgm`, and has its name in `unknown`.
    pub(crate) code: Vec<Arc<Decoded>>,
    pub(crate) unknown: FxHashMap<Position, String>,
    /// From the start of the function. There is one more, for its end.
    pub(crate) offsets: Vec<u32>,
    /// For the instruction that completes an address, the register that then has it, and the address.
    pub(crate) addresses: FxHashMap<Position, (Reg, u64)>,
    /// For the `s_setpc_b64` of a long branch, the address that it goes to.
    pub(crate) long_branches: FxHashMap<Position, u64>,
    /// On a processor that has them, the banks of VGPRs that each instruction is taken to run under, where they are known.
    pub(crate) banks: Vec<Option<VgprBanks>>,
    pub(crate) graph: Graph,
}

impl<'a> Body<'a> {
    pub(crate) fn new(
        program: &'a Program,
        symbol: &'a Symbol,
        kernel: Option<&'a Kernel>,
        target: Target,
    ) -> Body<'a> {
        let bytes = program.bytes_of(symbol);
        let mut body = Body {
            symbol,
            kernel,
            target,
            code: Vec::with_capacity(bytes.len() / 5),
            unknown: FxHashMap::default(),
            offsets: Vec::with_capacity(bytes.len() / 5),
            addresses: FxHashMap::default(),
            long_branches: FxHashMap::default(),
            banks: Vec::new(),
            graph: Graph::default(),
        };
        body.decode(bytes);
        if target.processor.has(Feature::VgprBanks) {
            body.banks = banks::apply(&mut body.code, target);
        }
        for position in 0..body.code.len() {
            match body.code[position].inst.op() {
                Op::S_GETPC_B64 => body.follow_counter(position),
                Op::S_MOV_B32 | Op::S_MOV_B64 => body.follow_absolute(program, position),
                _ => None,
            };
        }
        body.graph = Graph::new(&body);
        body
    }

    fn decode(&mut self, bytes: &[u8]) {
        let mut end = Vec::new();
        lanefuzz_isa::encode(&Inst::new(Op::S_ENDPGM), self.target, &mut end).expect("every processor has `s_endpgm`");
        with_decoder(self.target, |decode| {
            let mut offset = 0;
            while offset < bytes.len() {
                let decoded = decode(&bytes[offset..]).unwrap_or_else(|error| {
                    let name =
                        if let DecodeError::Unknown { name, .. } = error { name } else { "cut short".to_owned() };
                    self.unknown.insert(self.code.len() as Position, name);
                    decode(&end).expect("what is encoded can be decoded")
                });
                self.offsets.push(offset as u32);
                offset += decoded.size as usize;
                self.code.push(decoded);
            }
            self.offsets.push(offset as u32);
        });
    }

    /// Finds the add or two after an `s_getpc_b64`, and the jump after those.
    fn follow_counter(&mut self, start: usize) -> Option<()> {
        let pair = self.code[start].inst.dst?;
        let add = |from: usize, op: Op, half: Reg| {
            let position = self.next_use(from, half, |inst| inst.op() == Op::S_SEXT_I32_I16)?;
            let inst = &self.code[position].inst;
            if inst.op() != op || inst.dst != Some(half) {
                return None;
            }
            Some((position, inst.src[1].constant()?))
        };
        let in_halves = || {
            let (first, low) = add(start, Op::S_ADD_U32, pair.dword(0))?;
            let (second, high) = add(first, Op::S_ADDC_U32, pair.dword(1))?;
            Some((second, high << 32 | low & u64::from(u32::MAX)))
        };
        let (second, distance) = add(start, Op::S_ADD_U64, pair).or_else(in_halves)?;
        let address = self.address(start as Position + 1).wrapping_add(distance);
        self.addresses.insert(second as Position, (pair, address));

        let jump = self.next_use(second, pair, |_| false)?;
        let is_inside = self.position_of(address).is_some() && address != self.symbol.address;
        if self.code[jump].action == Action::Jump && is_inside {
            self.long_branches.insert(jump as Position, address);
        }
        Some(())
    }

    /// Under PAL the address of a function is a constant. Its low half is enough to know it by.
    fn follow_absolute(&mut self, program: &Program, position: usize) -> Option<()> {
        let inst = &self.code[position].inst;
        let Src::Literal(bits) = inst.src[0] else { return None };
        let address = self.symbol.address >> 32 << 32 | u64::from(bits as u32);
        // The code of a linked object starts low, where any small number might be taken for an address.
        let is_placed_high = address >> 32 != 0;
        if is_placed_high && program.function_at(address)?.address == address {
            self.addresses.insert(position as Position, (inst.dst?, address));
        }
        Some(())
    }

    /// The first of the few instructions after `from` that names `reg`, unless control may leave before that.
    fn next_use(&self, from: usize, reg: Reg, is_passed_over: impl Fn(&Inst) -> bool) -> Option<usize> {
        for (position, decoded) in self.code.iter().enumerate().skip(from + 1).take(WINDOW) {
            let reads = decoded.inst.src.iter().filter_map(|src| src.reg()).any(|read| read.overlaps(reg));
            if (reads || decoded.writes(reg)) && !is_passed_over(&decoded.inst) {
                return Some(position);
            }
            if matches!(decoded.action, Action::Branch(_) | Action::Call | Action::Jump | Action::End) {
                break;
            }
        }
        None
    }

    pub(crate) fn at(&self, position: Position) -> &Decoded {
        &self.code[position as usize]
    }

    pub(crate) fn address(&self, position: Position) -> u64 {
        self.symbol.address + u64::from(self.offsets[position as usize])
    }

    /// The instruction that starts at `address`, or the end of the function.
    pub(crate) fn position_of(&self, address: u64) -> Option<Position> {
        let offset = u32::try_from(address.checked_sub(self.symbol.address)?).ok()?;
        self.offsets.binary_search(&offset).ok().map(|position| position as Position)
    }

    /// The address in the label of a branch or an `s_call_b64`.
    pub(crate) fn label(&self, position: Position) -> u64 {
        let inst = &self.at(position).inst;
        let distance = inst.src[0].constant().map_or(4 * i64::from(inst.imm as i16), |bytes| bytes as i64);
        self.address(position + 1).wrapping_add_signed(distance)
    }

    /// The instructions that can be reached.
    pub(crate) fn reached(&self) -> impl Iterator<Item = Position> {
        self.graph.blocks.iter().filter(|block| block.is_reached).flat_map(|block| block.start..block.end)
    }

    /// How many SGPRs, VGPRs and AGPRs it needs, each with the first instruction that needs as many.
    pub(crate) fn register_counts(&self) -> [(u32, Position); 3] {
        let mut most = [(0, 0); 3];
        for position in self.reached() {
            for (most, count) in most.iter_mut().zip(self.at(position).usage.register_counts()) {
                if count > most.0 {
                    *most = (count, position);
                }
            }
        }
        most
    }

    /// Why some of it cannot be checked, as far as its instructions alone show that.
    pub(crate) fn gap(&self) -> Option<(Position, String)> {
        let unknown =
            self.unknown.iter().filter(|&(&position, _)| self.graph.blocks[self.graph.block_of(position)].is_reached);
        let unknown = unknown.min().map(|(&position, name)| (position, format!("the instruction {name} is not known")));
        let wild = self.graph.wild_branch.map(|position| (position, "a branch leaves the function".to_owned()));
        unknown.or(wild).or_else(|| banks::gap(self))
    }
}
