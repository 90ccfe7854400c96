//! IR types and integer constants.

use super::Result;
use super::cursor::Cursor;
use crate::AddressSpace;
use crate::ir::IrType;
use rustc_hash::FxHashMap;

/// Bounds the size of a type, which named types could otherwise double at every line.
const MAX_NODES: usize = 512;

/// The `%name = type ..` lines of a module, each as a cursor on its definition.
#[derive(Default)]
pub(super) struct Types<'t>(pub(super) FxHashMap<String, Cursor<'t>>);

impl Types<'_> {
    pub(super) fn parse(&self, cursor: &mut Cursor) -> Result<IrType> {
        self.bounded(cursor, &mut { MAX_NODES })
    }

    fn bounded(&self, cursor: &mut Cursor, budget: &mut usize) -> Result<IrType> {
        *budget = budget.checked_sub(1).ok_or_else(|| cursor.unsupported("this type is too large"))?;
        let mut after = *cursor;
        if after.eat("%") && after.name().is_ok() && (after.at("*") || after.at("addrspace")) {
            // A typed pointer may point at the struct that holds it.
            *cursor = after;
            return pointers(cursor, IrType::Void);
        }
        let ty = self.base(cursor, budget)?;
        pointers(cursor, ty)
    }

    fn base(&self, cursor: &mut Cursor, budget: &mut usize) -> Result<IrType> {
        let start = *cursor;
        if cursor.eat("<{") {
            self.fields(cursor, budget, "}>").map(|fields| IrType::Struct { fields, packed: true })
        } else if cursor.eat("{") {
            self.fields(cursor, budget, "}").map(|fields| IrType::Struct { fields, packed: false })
        } else if cursor.eat("<") {
            self.repeated(cursor, budget, ">").map(|(count, element)| IrType::Vector(count, element))
        } else if cursor.eat("[") {
            self.repeated(cursor, budget, "]").map(|(count, element)| IrType::Array(count, element))
        } else if cursor.eat("%") {
            let mut definition = *self.0.get(&cursor.name()?).ok_or_else(|| start.error("this type is not defined"))?;
            self.bounded(&mut definition, budget)
        } else if cursor.eat_word("ptr") {
            Ok(IrType::Pointer(address_space(cursor)?))
        } else {
            scalar(cursor.word()).ok_or_else(|| start.expected("a type"))
        }
    }

    fn fields(&self, cursor: &mut Cursor, budget: &mut usize, close: &str) -> Result<Vec<IrType>> {
        let mut fields = Vec::new();
        while !cursor.eat(close) {
            fields.push(self.bounded(cursor, budget)?);
            cursor.eat(",");
        }
        Ok(fields)
    }

    fn repeated(&self, cursor: &mut Cursor, budget: &mut usize, close: &str) -> Result<(u32, Box<IrType>)> {
        let count = cursor.number()?;
        cursor.expect("x")?;
        let element = Box::new(self.bounded(cursor, budget)?);
        cursor.expect(close).map(|()| (count, element))
    }
}

/// Applies the `*` of typed pointers, function pointers included.
fn pointers(cursor: &mut Cursor, mut ty: IrType) -> Result<IrType> {
    loop {
        let mut ahead = *cursor;
        if ahead.at("(") {
            ahead.skip_token();
        }
        let space = address_space(&mut ahead)?;
        if !ahead.eat("*") {
            return Ok(ty);
        }
        (*cursor, ty) = (ahead, IrType::Pointer(space));
    }
}

/// `addrspace(N)`, or nothing.
pub(super) fn address_space(cursor: &mut Cursor) -> Result<AddressSpace> {
    if !cursor.eat("addrspace(") {
        return Ok(AddressSpace::FLAT);
    }
    // The target gives no meaning to a high number, and treats all of them alike.
    let space = AddressSpace(cursor.number::<u32>()?.try_into().unwrap_or(u8::MAX));
    cursor.expect(")").map(|()| space)
}

pub(super) fn scalar(word: &str) -> Option<IrType> {
    match word {
        "void" | "metadata" | "token" | "opaque" => Some(IrType::Void),
        "half" => Some(IrType::Float(16)),
        "bfloat" => Some(IrType::BFloat),
        "float" => Some(IrType::Float(32)),
        "double" => Some(IrType::Float(64)),
        "fp128" => Some(IrType::Int(128)),
        _ => word.strip_prefix('i')?.parse().ok().filter(|&bits| bits > 0).map(IrType::Int),
    }
}

pub(super) fn at_type(cursor: &Cursor) -> bool {
    ["<", "{", "[", "%"].iter().any(|start| cursor.at(start))
        || cursor.peek_word() == "ptr"
        || scalar(cursor.peek_word()).is_some()
}

pub(super) fn integer(cursor: &mut Cursor) -> Result<i64> {
    if cursor.eat_word("true") {
        Ok(1)
    } else if cursor.eat_word("false") {
        Ok(0)
    } else {
        cursor.bits64()
    }
}
