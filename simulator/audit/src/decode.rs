//! Decodes an instruction, and works out once all that the audit asks of it.
//!
//! A library has a hundred million instructions, and few that differ. So each thread keeps those that it has seen.

use lanefuzz_isa::{DecodeError, Flag, Form, Inst, Op, Reg, Target, decode};
use lanefuzz_machine::Usage;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::RefCell;
use std::sync::Arc;

/// How many instructions a thread keeps, which is some 60 MB.
const CAPACITY: usize = 1 << 17;

pub(crate) struct Decoded {
    pub(crate) inst: Inst,
    pub(crate) size: u32,
    pub(crate) action: Action,
    /// Whether it acts only on the lanes that are on.
    pub(crate) is_masked: bool,
    pub(crate) writes: SmallVec<[Reg; 3]>,
    pub(crate) usage: Usage,
}

/// What an instruction does, as far as the audit follows that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Nothing,
    Move,
    Arithmetic(Arithmetic),
    /// Bit `a + 2 * b` of the table is the result for the bits `a` and `b`.
    Logic(u8),
    /// Puts that function of its source and EXEC in EXEC. Its result is the old EXEC, or the new one.
    SaveExec {
        table: u8,
        gives_old: bool,
    },
    WriteLane,
    ReadLane,
    ReadFirstLane,
    Memory,
    /// It may write any register of a tuple.
    IndexedWrite,
    /// With `true`, every bit of a source can reach the result.
    Other(bool),
    Branch(Condition),
    Call,
    Jump,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arithmetic {
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    /// The shifts of the VALU have their amount first.
    ShiftRightReversed,
    Multiply,
    MultiplyHigh,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Condition {
    Always,
    NoLaneOn,
    SomeLaneOn,
    Scc,
    Vcc,
}

pub(crate) mod logic {
    pub(crate) const AND: u8 = 0b1000;
    pub(crate) const OR: u8 = 0b1110;
    pub(crate) const XOR: u8 = 0b0110;
    /// `!a`.
    pub(crate) const NOT: u8 = 0b0101;
    /// `a & !b`.
    pub(crate) const AND_NOT: u8 = 0b0010;
}

type Key = ([u32; 3], Target);

thread_local! {
    static KNOWN: RefCell<FxHashMap<Key, Arc<Decoded>>> = RefCell::default();
}

/// Calls `work` with a decoder for the instruction at the start of some code.
pub(crate) fn with_decoder<T>(
    target: Target,
    work: impl FnOnce(&mut dyn FnMut(&[u8]) -> Result<Arc<Decoded>, DecodeError>) -> T,
) -> T {
    KNOWN.with_borrow_mut(|known| {
        if known.len() > CAPACITY {
            known.clear();
        }
        work(&mut |code| cached(known, code, target))
    })
}

fn cached(known: &mut FxHashMap<Key, Arc<Decoded>>, code: &[u8], target: Target) -> Result<Arc<Decoded>, DecodeError> {
    let word = |index: usize| code.as_chunks().0.get(index).map(|&bytes| u32::from_le_bytes(bytes));
    let key = |size: u32| {
        let kept = |index: usize| if 4 * (index as u32) < size { word(index) } else { Some(0) };
        Some(([kept(0)?, kept(1)?, kept(2)?], target))
    };
    // The encodings of two dwords or more start with two ones. Any may have one more dword after it.
    let least = if word(0).is_some_and(|word| word >> 30 == 3) { 8 } else { 4 };
    let of_size = |size: u32| known.get(&key(size)?).filter(|decoded| decoded.size == size);
    if let Some(decoded) = of_size(least).or_else(|| of_size(least + 4)) {
        return Ok(decoded.clone());
    }

    let (inst, size) = decode(code, target, 0)?;
    let decoded = Arc::new(Decoded::new(inst, size as u32, target));
    if let (..=12, Some(key)) = (size, key(size as u32)) {
        known.insert(key, decoded.clone());
    }
    Ok(decoded)
}

impl Decoded {
    pub(crate) fn new(inst: Inst, size: u32, target: Target) -> Decoded {
        let action = action(&inst);
        let encoding = inst.opcode.encoding();
        let is_scalar = encoding.is_scalar_alu() || encoding == lanefuzz_isa::Encoding::Smem;
        let ignores_exec =
            matches!(action, Action::WriteLane | Action::ReadLane | Action::ReadFirstLane | Action::Nothing);
        let writes = inst.writes(target.wave).collect();
        Decoded { inst, size, action, is_masked: !is_scalar && !ignores_exec, writes, usage: Usage::of(&inst, target) }
    }

    pub(crate) fn writes(&self, reg: Reg) -> bool {
        self.writes.iter().any(|written| written.overlaps(reg))
    }
}

fn action(inst: &Inst) -> Action {
    use Arithmetic::*;
    const DEBUG_TRAP: i32 = 3;
    let op = inst.op();
    let is_plain = !inst.opcode.form.has_any(Form::SDWA | Form::DPP) && (inst.neg | inst.abs | inst.op_sel) == 0;
    match op {
        Op::S_BRANCH => Action::Branch(Condition::Always),
        Op::S_ADD_PC_I64 if inst.src[0].constant().is_some() => Action::Branch(Condition::Always),
        Op::S_CBRANCH_EXECZ => Action::Branch(Condition::NoLaneOn),
        Op::S_CBRANCH_EXECNZ => Action::Branch(Condition::SomeLaneOn),
        Op::S_CBRANCH_SCC0 | Op::S_CBRANCH_SCC1 => Action::Branch(Condition::Scc),
        Op::S_CBRANCH_VCCZ | Op::S_CBRANCH_VCCNZ => Action::Branch(Condition::Vcc),
        Op::S_SWAPPC_B64 | Op::S_CALL_B64 => Action::Call,
        Op::S_SETPC_B64 | Op::S_ADD_PC_I64 => Action::Jump,
        Op::S_TRAP if inst.imm == DEBUG_TRAP => Action::Nothing,
        Op::S_ENDPGM | Op::S_TRAP | Op::S_CODE_END => Action::End,
        Op::V_WRITELANE_B32 => Action::WriteLane,
        Op::V_READLANE_B32 => Action::ReadLane,
        Op::V_READFIRSTLANE_B32 => Action::ReadFirstLane,
        Op::S_MOVRELD_B32 | Op::S_MOVRELD_B64 | Op::V_MOVRELD_B32 | Op::V_MOVRELSD_B32 | Op::S_SET_GPR_IDX_ON => {
            Action::IndexedWrite
        }
        Op::V_NOP | Op::S_NOP => Action::Nothing,
        _ if inst.opcode.access().is_some() => Action::Memory,
        _ if !is_plain || inst.clamp => Action::Other(false),
        Op::S_MOV_B32 | Op::S_MOV_B64 | Op::S_MOVK_I32 | Op::V_MOV_B32 | Op::V_MOV_B64 => Action::Move,
        Op::V_ACCVGPR_READ_B32 | Op::V_ACCVGPR_WRITE_B32 | Op::V_ACCVGPR_MOV_B32 => Action::Move,
        // Frame lowering adds with carry to keep SCC in the lowest bit, and then clears that.
        Op::S_BITSET0_B32 if inst.src[0].constant() == Some(0) => Action::Move,
        Op::S_ADD_I32 | Op::S_ADD_U32 | Op::S_ADDK_I32 | Op::S_ADDC_U32 => Action::Arithmetic(Add),
        Op::V_ADD_U32 | Op::V_ADD_CO_U32 => Action::Arithmetic(Add),
        Op::S_SUB_I32 | Op::S_SUB_U32 => Action::Arithmetic(Subtract),
        Op::S_LSHL_B32 => Action::Arithmetic(ShiftLeft),
        Op::S_LSHR_B32 => Action::Arithmetic(ShiftRight),
        Op::V_LSHRREV_B32 => Action::Arithmetic(ShiftRightReversed),
        Op::S_MUL_I32 => Action::Arithmetic(Multiply),
        Op::S_MUL_HI_U32 => Action::Arithmetic(MultiplyHigh),
        _ => scalar_logic(op).unwrap_or_else(|| Action::Other(spreads_all_bits(op))),
    }
}

fn scalar_logic(op: Op) -> Option<Action> {
    let name = op.name().strip_prefix("S_")?;
    let name = name.strip_suffix("_B32").or(name.strip_suffix("_B64"))?;
    let (function, kind) = name.split_once('_').unwrap_or((name, ""));
    let table = match function {
        "AND" => logic::AND,
        "OR" => logic::OR,
        "XOR" => logic::XOR,
        "NOT" => logic::NOT,
        "ANDN2" => logic::AND_NOT,
        "ANDN1" => 0b0100,
        "ORN2" => 0b1011,
        "ORN1" => 0b1101,
        "NAND" => 0b0111,
        "NOR" => 0b0001,
        "XNOR" => 0b1001,
        _ => return None,
    };
    match kind {
        "" => Some(Action::Logic(table)),
        "SAVEEXEC" | "WREXEC" => Some(Action::SaveExec { table, gives_old: kind == "SAVEEXEC" }),
        _ => None,
    }
}

/// Compilers give an undefined operand to an instruction that masks it, selects another or uses only a part of it.
fn spreads_all_bits(op: Op) -> bool {
    const STEMS: [&str; 9] = ["ADD", "ADD3", "SUB", "SUBREV", "XOR", "XOR3", "XAD", "LSHLREV", "LSHL"];
    let name = op.name();
    let stem = name.split('_').nth(1).unwrap_or_default();
    let is_product = name.starts_with("V_MUL_LO") || ["V_MUL_F32", "V_FMA_F32", "V_FMAC_F32"].contains(&name);
    (STEMS.contains(&stem) || is_product || op.is(Flag::Compare)) && !name.ends_with("16")
}
