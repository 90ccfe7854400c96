//! Prints the operands and the controls of a memory instruction.

use std::fmt::{self, Formatter};

use super::controls::write_number;
use super::{Assembly, write_operands};
use crate::code::NON_VOLATILE;
use crate::{AccessKind, Encoding, Form, Generation, Op, Role, Src};

impl Assembly<'_> {
    pub(super) fn write_memory(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let inst = &self.inst;
        let (encoding, form) = (inst.opcode.encoding(), inst.opcode.form);
        let mut operands: Vec<String> = self.memory_roles().into_iter().map(|role| self.memory_operand(role)).collect();
        let is_offset_an_operand = encoding == Encoding::Smem && form.has(Form::IMM) && !form.has(Form::SGPR);
        if is_offset_an_operand {
            operands.push(inst.imm.to_string());
        }
        write_operands(f, &operands)?;
        for (flag, forms) in [(" idxen", Form::IDXEN | Form::BOTHEN), (" offen", Form::OFFEN | Form::BOTHEN)] {
            f.write_str(if form.has_any(forms) { flag } else { "" })?;
        }
        if inst.opcode.operand(Role::Offset1).is_some() {
            write_number(f, "offset0", inst.imm as u8)?;
            write_number(f, "offset1", inst.offset1)?;
        } else if inst.imm != 0 && !is_offset_an_operand || form.has(Form::SGPR_IMM) {
            write!(f, " offset:{}", inst.imm)?;
        }
        f.write_str(if inst.gds || inst.op() == Op::DS_ORDERED_COUNT { " gds" } else { "" })?;
        f.write_str(if inst.scales_offset { " scale_offset" } else { "" })?;
        self.write_cache_policy(f, inst.cache_policy | u8::from(form.has(Form::RTN)))?;
        let is_in_mnemonic = encoding != Encoding::Buffer && self.target.processor.is_gfx94x();
        f.write_str(if inst.opcode.loads_into_lds() && !is_in_mnemonic { " lds" } else { "" })
    }

    /// The operands in the order of assembly. Those that are absent but listed here print as `off`.
    fn memory_roles(&self) -> Vec<Role> {
        let opcode = self.inst.opcode;
        let is_access = opcode.access().is_some() || opcode.operand(Role::ADDRESS).is_some();
        let (order, spelled_off): (&[Role], &[Role]) = match opcode.encoding() {
            Encoding::Buffer if self.inst.data().is_some() => {
                (&[Role::DATA, Role::ADDRESS, Role::BASE, Role::SCALAR_OFFSET], &[Role::ADDRESS])
            }
            Encoding::Buffer => (&[Role::Dst, Role::ADDRESS, Role::BASE, Role::SCALAR_OFFSET], &[Role::ADDRESS]),
            _ if opcode.is_async_load() => (&[Role::DATA, Role::ADDRESS, Role::BASE], &[Role::BASE]),
            Encoding::Global | Encoding::Scratch => {
                (&[Role::Dst, Role::ADDRESS, Role::DATA, Role::BASE], &[Role::ADDRESS, Role::BASE])
            }
            _ => (&[Role::Dst, Role::ADDRESS, Role::DATA, Role::DATA1, Role::BASE, Role::SCALAR_OFFSET], &[]),
        };
        order
            .iter()
            .copied()
            .filter(|role| opcode.operand(*role).is_some() || is_access && spelled_off.contains(role))
            .collect()
    }

    fn memory_operand(&self, role: Role) -> String {
        let is_null = self.inst.value(role) == Src::Const(0) && self.target.generation() >= Generation::Gfx12;
        if is_null { "null".to_owned() } else { self.value(role) }
    }

    fn write_cache_policy(&self, f: &mut Formatter<'_>, policy: u8) -> fmt::Result {
        if self.target.generation() >= Generation::Gfx12 {
            self.write_hint_and_scope(f, policy & 7, policy >> 3 & 3)?;
            return f.write_str(if policy & NON_VOLATILE != 0 { " nv" } else { "" });
        }
        let is_renamed = self.target.processor.is_gfx94x() && self.inst.opcode.encoding() != Encoding::Smem;
        let names = if is_renamed { ["sc0", "nt", "", "", "sc1"] } else { ["glc", "slc", "dlc", "", "scc"] };
        names
            .iter()
            .enumerate()
            .filter(|(bit, _)| policy >> bit & 1 != 0)
            .try_for_each(|(_, name)| write!(f, " {name}"))
    }

    fn write_hint_and_scope(&self, f: &mut Formatter<'_>, hint: u8, scope: u8) -> fmt::Result {
        let is_system = scope == 3;
        let (kind, hints) = match self.inst.opcode.access().map(|access| access.kind) {
            Some(AccessKind::Atomic) => (
                "ATOMIC",
                ["", "RETURN", "NT", "NT_RETURN", "CASCADE_RT", "CASCADE_RETURN", "CASCADE_NT", "CASCADE_NT_RETURN"],
            ),
            Some(AccessKind::Store) => {
                ("STORE", ["", "NT", "HT", if is_system { "BYPASS" } else { "WB" }, "NT_RT", "RT_NT", "NT_HT", "NT_WB"])
            }
            _ => (
                "LOAD",
                ["", "NT", "HT", if is_system { "BYPASS" } else { "LU" }, "NT_RT", "RT_NT", "NT_HT", "RESERVED"],
            ),
        };
        if hint != 0 {
            write!(f, " th:TH_{kind}_{}", hints[usize::from(hint)])?;
        }
        f.write_str(["", " scope:SCOPE_SE", " scope:SCOPE_DEV", " scope:SCOPE_SYS"][usize::from(scope)])
    }
}
