//! The names that one function's text uses, and what they stand for.

use super::Result;
use super::cursor::Cursor;
use crate::{BlockId, FrameIndex, Function, Placeholder, Reg, RegClass, Text, VReg, VRegName};
use lanefuzz_isa as isa;
use rustc_hash::FxHashMap;

/// Numbers of blocks, registers and stack objects stay below this, so that counting on from them cannot overflow.
pub(super) const MAX_ID: u32 = 1 << 30;

pub(super) struct Scope<'f> {
    pub(super) function: &'f mut Function,
    pub(super) blocks: FxHashMap<u32, BlockId>,
    pub(super) objects: FxHashMap<(bool, u32), FrameIndex>,
    vregs: FxHashMap<VRegName, VReg>,
    texts: FxHashMap<String, Text>,
}

impl<'f> Scope<'f> {
    pub(super) fn new(function: &'f mut Function) -> Scope<'f> {
        let (blocks, objects, vregs, texts) = Default::default();
        Scope { function, blocks, objects, vregs, texts }
    }

    /// As [`Function::intern`], in constant time.
    pub(super) fn intern(&mut self, text: &str) -> Text {
        let texts = &mut self.function.texts;
        *self.texts.entry(text.to_owned()).or_insert_with(|| {
            texts.push(text.into());
            Text(texts.len() as u32 - 1)
        })
    }

    /// The virtual register of this name or number, created on first sight.
    pub(super) fn vreg(&mut self, name: &str) -> VReg {
        let number = name.parse().ok().filter(|&number| number < MAX_ID);
        let name = number.map_or_else(|| VRegName::Named(name.into()), VRegName::Number);
        let function = &mut *self.function;
        *self.vregs.entry(name).or_insert_with_key(|name| {
            let next = function.next_vreg.max(number.map_or(0, |number| number + 1));
            let vreg = function.push_vreg(None, None);
            (function[vreg].name, function.next_vreg) = (name.clone(), next);
            vreg
        })
    }

    /// `$name` or `%name`.
    pub(super) fn reg(&mut self, cursor: &mut Cursor) -> Result<Reg> {
        let start = *cursor;
        if cursor.eat("%") {
            return match cursor.word() {
                "" => Err(cursor.expected("the name of a register")),
                name => Ok(self.vreg(name).into()),
            };
        }
        if cursor.eat_word("_") {
            return Ok(Placeholder::NoReg.into());
        }
        cursor.expect("$")?;
        let name = cursor.word();
        let placeholder = Placeholder::ALL.iter().find(|(_, spelling)| *spelling == name).map(|&(reg, _)| reg.into());
        let reg = placeholder.or_else(|| isa::Reg::from_mir_name(name).map(Reg::from));
        reg.ok_or_else(|| start.unsupported(format!("unknown register `${name}`")))
    }

    pub(super) fn physical(&mut self, cursor: &mut Cursor) -> Result<isa::Reg> {
        let start = *cursor;
        self.reg(cursor)?.as_physical().ok_or_else(|| start.expected("a physical register"))
    }

    /// A class, a bank or `_`, as the constraint of `vreg`.
    pub(super) fn constraint(&mut self, cursor: &mut Cursor, vreg: VReg) -> Result<()> {
        let (start, name) = (*cursor, cursor.word());
        let info = &mut self.function[vreg];
        if let Some(bank) = ["sgpr", "vgpr", "agpr", "vcc"].into_iter().find(|&bank| bank == name) {
            info.bank = Some(bank);
        } else if name != "_" {
            let class = RegClass::from_name(name)
                .ok_or_else(|| start.unsupported(format!("unknown register class `{name}`")))?;
            if let Some(earlier) = info.class.replace(class).filter(|&earlier| earlier != class) {
                return Err(start.error(format!("this register is already of class `{earlier}`")));
            }
        }
        Ok(())
    }

    /// `%bb.N`, with or without a name after it.
    pub(super) fn block(&self, cursor: &mut Cursor) -> Result<BlockId> {
        let start = *cursor;
        cursor.expect("%bb.")?;
        let (number, _) = numbered_name(cursor)?;
        self.blocks.get(&number).copied().ok_or_else(|| start.error(format!("there is no block `bb.{number}`")))
    }

    /// `%stack.N` or `%fixed-stack.N`, if that is what comes next.
    pub(super) fn object(&self, cursor: &mut Cursor) -> Result<Option<FrameIndex>> {
        let start = *cursor;
        let fixed = cursor.eat("%fixed-stack.");
        if !fixed && !cursor.eat("%stack.") {
            return Ok(None);
        }
        let (id, _) = numbered_name(cursor)?;
        let missing = || {
            start.error(format!(
                "`{}` is not declared under `{}:`",
                cursor.since(start),
                if fixed { "fixedStack" } else { "stack" }
            ))
        };
        self.objects.get(&(fixed, id)).map(|&index| Some(index)).ok_or_else(missing)
    }
}

/// `3` or `3.name`.
pub(super) fn numbered_name(cursor: &mut Cursor) -> Result<(u32, Option<String>)> {
    let (start, number) = (*cursor, cursor.number()?);
    if number >= MAX_ID {
        return Err(start.error("this number is out of range"));
    }
    Ok((number, if cursor.eat(".") { Some(cursor.name()?) } else { None }))
}
