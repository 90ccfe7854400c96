//! Parses one line of the opcode table. docs/extending.md describes the columns.

use super::{Code, Codes};
use crate::opcode::Flags;
use crate::{
    Accepts, Access, AccessKind, Encoding, Flag, Form, Half, OperandInfo, Pattern, Processor, Reg, Role, Space, Type,
    Unit,
};

/// A set of instruction sets, by their index.
pub(super) type IsaSet = [bool; Processor::DISTINCT];

pub(super) struct Line {
    pub(super) name: &'static str,
    /// The suffixes that all forms on this line have.
    pub(super) variant: Form,
    pub(super) encoding: Encoding,
    /// The operands of the longest form. For a memory instruction other than LDS, only its result and data.
    pub(super) operands: Vec<OperandInfo>,
    /// Each form, with where it exists if that is not everywhere it could.
    pub(super) forms: Vec<(Form, Option<IsaSet>)>,
    pub(super) writes: Vec<Reg>,
    /// The implicit uses, where they are not those usual for the encoding.
    pub(super) reads: Option<Vec<Reg>>,
    pub(super) flags: Flags,
    pub(super) unit: Unit,
    pub(super) access: Option<Access>,
    /// Whether it has the address operands of a load, though it has no access.
    pub(super) is_prefetch: bool,
    pub(super) codes: Codes,
}

impl Line {
    pub(super) fn parse(text: &'static str) -> Option<Self> {
        let mut columns = text.split('|').map(str::trim);
        let first = columns.next()?;
        let (name, variant) = first.split_once('.').unwrap_or((first, "plain"));
        let encoding = parse_encoding(columns.next()?)?;
        let mut line = Self {
            name,
            variant: parse_form(variant)?,
            encoding,
            operands: parse_operands(columns.next()?, encoding)?,
            forms: columns.next()?.split_whitespace().map(parse_restricted_form).collect::<Option<_>>()?,
            writes: Vec::new(),
            reads: None,
            flags: Flags::default(),
            unit: usual_unit(encoding),
            access: None,
            is_prefetch: false,
            codes: Codes::default(),
        };
        columns.next()?.split_whitespace().try_for_each(|word| line.add_trait(word))?;
        line.codes = parse_codes(columns.next()?, name)?;
        Some(line)
    }

    fn add_trait(&mut self, word: &str) -> Option<()> {
        let registers = |list: &str| list.split_terminator(',').map(Reg::from_mir_name).collect::<Option<Vec<_>>>();
        match word.split_once('=').unwrap_or((word, "")) {
            ("writes", list) => self.writes = registers(list)?,
            ("reads", list) => self.reads = Some(registers(list)?),
            ("load", bytes) => self.access = Some(self.access_of(AccessKind::Load, bytes)?),
            ("store", bytes) => self.access = Some(self.access_of(AccessKind::Store, bytes)?),
            ("atomic", bytes) => self.access = Some(self.access_of(AccessKind::Atomic, bytes)?),
            ("signed", _) => self.access.as_mut()?.is_signed = true,
            ("low", _) => self.access.as_mut()?.half = Some(Half::Low),
            ("high", _) => self.access.as_mut()?.half = Some(Half::High),
            ("pair", stride) => self.access.as_mut()?.pair_stride = Some(stride.parse().ok()?),
            ("to_lds", _) => self.access.as_mut()?.pattern = Pattern::ToLds,
            ("transposed", bits) => self.access.as_mut()?.pattern = Pattern::Transposed(bits.parse().ok()?),
            ("block", _) => self.access.as_mut()?.pattern = Pattern::Block,
            ("by_lane", _) => self.access.as_mut()?.pattern = Pattern::ByLane,
            ("async", _) => self.access.as_mut()?.pattern = Pattern::Async,
            ("prefetch", _) => self.is_prefetch = true,
            ("descriptor", _) => self.access.as_mut()?.space = Space::ScalarBuffer,
            ("float", _) => self.unit = Unit::ScalarFloat,
            ("wide", _) => self.unit = Unit::Vector64,
            ("convert", _) => self.unit = Unit::Convert,
            ("multiply", _) => self.unit = Unit::Multiply,
            ("transcendental", _) => self.unit = Unit::Transcendental,
            ("double", _) => self.unit = Unit::Double,
            ("matrix", _) => self.unit = Unit::Matrix,
            _ => self.flags.insert(parse_flag(word)?),
        }
        if matches!(word, "branch" | "call") {
            self.unit = Unit::Branch;
        }
        Some(())
    }

    pub(super) fn access_of(&self, kind: AccessKind, bytes: &str) -> Option<Access> {
        let space = match self.encoding {
            Encoding::Smem => Space::Scalar,
            Encoding::Buffer => Space::Buffer,
            Encoding::Flat => Space::Flat,
            Encoding::Global => Space::Global,
            Encoding::Scratch => Space::Scratch,
            Encoding::Ds => Space::Lds,
            _ => return None,
        };
        let bytes = bytes.parse().ok()?;
        Some(Access { space, kind, bytes, is_signed: false, half: None, pair_stride: None, pattern: Pattern::Plain })
    }
}

fn parse_flag(word: &str) -> Option<Flag> {
    Some(match word {
        "branch" => Flag::Branch,
        "terminator" => Flag::Terminator,
        "no_fallthrough" => Flag::NoFallthrough,
        "call" => Flag::Call,
        "effects" => Flag::SideEffects,
        "compare" => Flag::Compare,
        "cross_lane" => Flag::CrossLane,
        _ => return None,
    })
}

fn parse_encoding(word: &str) -> Option<Encoding> {
    Some(match word {
        "sop1" => Encoding::Sop1,
        "sop2" => Encoding::Sop2,
        "sopc" => Encoding::Sopc,
        "sopk" => Encoding::Sopk,
        "sopp" => Encoding::Sopp,
        "smem" => Encoding::Smem,
        "vop1" => Encoding::Vop1,
        "vop2" => Encoding::Vop2,
        "vopc" => Encoding::Vopc,
        "vop3" => Encoding::Vop3,
        "vop3p" => Encoding::Vop3p,
        "mfma" => Encoding::Mfma,
        "ds" => Encoding::Ds,
        "buffer" => Encoding::Buffer,
        "flat" => Encoding::Flat,
        "global" => Encoding::Global,
        "scratch" => Encoding::Scratch,
        _ => return None,
    })
}

fn usual_unit(encoding: Encoding) -> Unit {
    match encoding {
        Encoding::Smem => Unit::ScalarMemory,
        Encoding::Ds => Unit::Lds,
        _ if encoding.is_scalar_alu() => Unit::Scalar,
        _ if encoding.is_vector_alu() => Unit::Vector,
        _ => Unit::VectorMemory,
    }
}

fn parse_form(word: &str) -> Option<Form> {
    if word == "plain" { Some(Form::PLAIN) } else { Form::from_suffixes(word) }
}

/// `dpp`, or `dpp@90a-950`.
fn parse_restricted_form(word: &str) -> Option<(Form, Option<IsaSet>)> {
    match word.split_once('@') {
        Some((form, processors)) => Some((parse_form(form)?, Some(parse_processors(processors)?))),
        None => Some((parse_form(word)?, None)),
    }
}

/// `900-908,1030`.
fn parse_processors(text: &str) -> Option<IsaSet> {
    let index = |name| Processor::distinct().position(|processor| processor.name().strip_prefix("gfx") == Some(name));
    let mut set = IsaSet::default();
    for range in text.split(',') {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        set[index(first)?..=index(last)?].fill(true);
    }
    Some(set)
}

/// `900-950=34 1030-1200=25/v_add_nc_u32`, where the mnemonic is the operation's name unless given.
fn parse_codes(text: &'static str, name: &str) -> Option<Codes> {
    // The table lives as long as the program.
    let usual: &'static str = name.to_ascii_lowercase().leak();
    let mut codes = Codes::default();
    for group in text.split_whitespace() {
        let (processors, code) = group.split_once('=')?;
        let (number, mnemonic) = code.split_once('/').unwrap_or((code, usual));
        let code = Code { number: u16::from_str_radix(number, 16).ok()?, mnemonic };
        for (slot, _) in codes.iter_mut().zip(parse_processors(processors)?).filter(|(_, is_member)| *is_member) {
            *slot = Some(code);
        }
    }
    Some(codes)
}

/// Whether a column of numbers gives the processor this one.
pub(crate) fn has_number(text: &'static str, processor: Processor, number: u32) -> bool {
    let code = parse_codes(text, "").and_then(|codes| codes[processor.isa_index()]);
    code.is_some_and(|code| u32::from(code.number) == number)
}

/// `b32 mask = ~f32 ~f32 clamp`.
fn parse_operands(text: &str, encoding: Encoding) -> Option<Vec<OperandInfo>> {
    let (defs, uses) = text.split_once('=')?;
    let mut operands = Vec::new();
    for (word, role) in defs.split_whitespace().zip([Role::Dst, Role::Dst2]) {
        let plain = word.trim_start_matches('!');
        operands.push(OperandInfo { is_early_clobber: plain != word, ..parse_value(plain, role, encoding)? });
    }
    let is_memory = !encoding.is_scalar_alu() && !encoding.is_vector_alu();
    let mut slots: &[u8] = if is_memory { &[1, 4] } else { &[0, 1, 2, 3, 4] };
    for word in uses.split_whitespace() {
        match word {
            "old" => operands.push(operands.first()?.tied_use(Role::Old, 0)),
            "address" => operands.push(OperandInfo::value(Role::ADDRESS, Type::B32, Accepts::VGPR)),
            _ => match parse_field(word) {
                Some(role) => operands.push(OperandInfo::field(role)),
                None => push_source(&mut operands, word, *slots.split_off_first()?, encoding)?,
            },
        }
    }
    Some(operands)
}

/// `~` gives a source modifiers. `^` ties it to the first result, and `^^` to the second.
fn push_source(operands: &mut Vec<OperandInfo>, word: &str, slot: u8, encoding: Encoding) -> Option<()> {
    if word.starts_with('~') {
        operands.push(OperandInfo::field(Role::SrcModifiers(slot)));
    }
    let source = parse_value(word.trim_start_matches(['~', '^']), Role::Src(slot), encoding)?;
    operands.push(match word.matches('^').count().checked_sub(1) {
        Some(def) => OperandInfo { ty: source.ty, ..operands.get(def)?.tied_use(source.role, def as u8) },
        None => source,
    });
    Some(())
}

fn parse_field(word: &str) -> Option<Role> {
    Some(match word {
        "clamp" => Role::Clamp,
        "omod" => Role::Omod,
        "op_sel" => Role::OpSel,
        "op_sel_hi" => Role::OpSelHi,
        "neg_lo" => Role::NegLo,
        "neg_hi" => Role::NegHi,
        "imm" => Role::Imm,
        "label" => Role::Label,
        "offset" => Role::Offset,
        "offset1" => Role::Offset1,
        "gds" => Role::Gds,
        "cpol" => Role::CachePolicy,
        "fi" => Role::FetchInactive,
        "bound_ctrl" => Role::BoundControl,
        "sel0" => Role::SrcModifiers(0),
        "sel1" => Role::SrcModifiers(1),
        "sel2" => Role::SrcModifiers(2),
        "byte_sel" => Role::ByteSelect,
        "index_key" => Role::IndexKey,
        "reuse0" => Role::Reuse(0),
        "reuse1" => Role::Reuse(1),
        "upper0" => Role::UpperScales(0),
        "upper1" => Role::UpperScales(1),
        "format0" => Role::ScaleFormat(0),
        "format1" => Role::ScaleFormat(1),
        "cbsz" => Role::Cbsz,
        "abid" => Role::Abid,
        "blgp" => Role::Blgp,
        _ => return None,
    })
}

/// `f32`, or `va:x4` with the letters of what it accepts.
fn parse_value(word: &str, role: Role, encoding: Encoding) -> Option<OperandInfo> {
    let (letters, ty) = word.split_once(':').map_or((None, word), |(letters, ty)| (Some(letters), ty));
    let ty = parse_type(ty)?;
    let letters = letters.unwrap_or_else(|| usual_letters(role, ty, encoding));
    let accepts = letters.chars().try_fold(Accepts::FIELD, |accepts, letter| {
        let kinds = [Accepts::SGPR, Accepts::VGPR, Accepts::AGPR, Accepts::INLINE, Accepts::LITERAL];
        Some(accepts.or(kinds["svail".find(letter)?]))
    })?;
    Some(OperandInfo::value(role, ty, accepts))
}

fn usual_letters(role: Role, ty: Type, encoding: Encoding) -> &'static str {
    let is_source = matches!(role, Role::Src(_));
    match (encoding.is_scalar_alu(), encoding.is_vector_alu()) {
        _ if ty == Type::Mask || encoding == Encoding::Smem => "s",
        (true, _) if is_source => "sil",
        (true, _) => "s",
        (_, true) if is_source => "svil",
        (_, true) => "v",
        _ => "va",
    }
}

fn parse_type(word: &str) -> Option<Type> {
    Some(match word {
        "b16" => Type::B16,
        "f16" => Type::F16,
        "bf16" => Type::Bf16,
        "b32" => Type::B32,
        "f32" => Type::F32,
        "b64" => Type::B64,
        "i64" => Type::I64,
        "f64" => Type::F64,
        "2b16" => Type::PackedB16,
        "2f16" => Type::PackedF16,
        "2bf16" => Type::PackedBf16,
        "2b32" => Type::PackedB32,
        "mask" => Type::Mask,
        _ => Type::Dwords(word.strip_prefix('x')?.parse().ok()?),
    })
}
