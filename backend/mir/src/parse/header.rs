//! The YAML keys of a function, all but its body.

use super::cursor::{Cursor, Line};
use super::scope::{MAX_ID, Scope};
use super::{ParseError, Result, yaml};
use crate::{FrameIndex, ObjectKind, Preloaded, Properties, Reg, StackObject, Value};

pub(super) struct Header<'a> {
    pub(super) name: String,
    properties: Properties,
    lines: &'a [Line<'a>],
}

impl<'a> Header<'a> {
    pub(super) fn parse(lines: &'a [Line<'a>], first_line: u32) -> Result<Header<'a>> {
        let mut properties = yaml::parse_mapping(lines, first_line)?;
        match properties.remove("name") {
            Some(Value::Scalar(name)) => Ok(Header { name, properties, lines }),
            _ => Err(ParseError::new(first_line, 1, "this function has no `name:`")),
        }
    }

    /// Fills in everything but the blocks.
    pub(super) fn apply(self, scope: &mut Scope) -> Result<()> {
        let (mut rest, keys) = (self.properties, Keys { lines: self.lines });
        scope.function.tracks_liveness = rest.is_true("tracksRegLiveness");
        rest.remove("tracksRegLiveness");
        keys.registers(scope, maps(rest.remove("registers")))?;
        keys.live_ins(scope, maps(rest.remove("liveins")))?;
        keys.objects(scope, maps(rest.remove("fixedStack")), true)?;
        keys.objects(scope, maps(rest.remove("stack")), false)?;
        if let Some(Value::Map(mut frame)) = rest.remove("frameInfo") {
            scope.function.frame.size = keys.number(&mut frame, "stackSize")?.unwrap_or(0);
            scope.function.frame.properties = frame;
        }
        if let Some(Value::Map(info)) = rest.remove("machineFunctionInfo") {
            keys.info(scope, info)?;
        }
        scope.function.properties = rest;
        Ok(())
    }
}

fn list(value: Option<Value>) -> Vec<Value> {
    if let Some(Value::List(items)) = value { items } else { Vec::new() }
}

fn maps(value: Option<Value>) -> impl Iterator<Item = Properties> {
    list(value).into_iter().filter_map(|item| if let Value::Map(map) = item { Some(map) } else { None })
}

/// Reads scalars, and finds their place in the text for errors.
struct Keys<'a> {
    lines: &'a [Line<'a>],
}

impl Keys<'_> {
    fn locate(&self, key: &str, value: &str, error: ParseError) -> ParseError {
        let find = |line: &Line| {
            let after = line.text.find(key)?;
            Some((line.number, (after + line.text[after..].find(value)?) as u32 + 1))
        };
        let (line, column) = self.lines.iter().find_map(find).unwrap_or((self.lines[0].number, 1));
        ParseError { line, column, message: format!("`{key}`: {}", error.message), ..error }
    }

    /// Takes `key` out of `map` and parses it. An empty string counts as absent.
    fn take<T>(
        &self,
        map: &mut Properties,
        key: &str,
        parse: impl FnOnce(&mut Cursor) -> Result<T>,
    ) -> Result<Option<T>> {
        match map.remove(key) {
            Some(Value::Scalar(text)) if !text.is_empty() => self.scalar(key, &text, parse).map(Some),
            _ => Ok(None),
        }
    }

    fn scalar<T>(&self, key: &str, text: &str, parse: impl FnOnce(&mut Cursor) -> Result<T>) -> Result<T> {
        parse(&mut Cursor::new(Line { number: 0, text })).map_err(|error| self.locate(key, text, error))
    }

    fn number<T: TryFrom<i128>>(&self, map: &mut Properties, key: &str) -> Result<Option<T>> {
        self.take(map, key, |cursor| cursor.number())
    }

    fn id(&self, map: &mut Properties) -> Result<u32> {
        let id = self.number(map, "id")?.filter(|&id| id < MAX_ID);
        id.ok_or_else(|| ParseError::new(self.lines[0].number, 1, "a register or stack object has no valid `id`"))
    }

    fn registers(&self, scope: &mut Scope, entries: impl Iterator<Item = Properties>) -> Result<()> {
        for mut entry in entries {
            let vreg = scope.vreg(&self.id(&mut entry)?.to_string());
            self.take(&mut entry, "class", |cursor| scope.constraint(cursor, vreg))?;
            scope.function[vreg].hint = self.take(&mut entry, "preferred-register", |cursor| scope.reg(cursor))?;
            scope.function[vreg].whole_wave = list(entry.remove("flags")).contains(&Value::Scalar("WWM_REG".into()));
        }
        Ok(())
    }

    fn live_ins(&self, scope: &mut Scope, entries: impl Iterator<Item = Properties>) -> Result<()> {
        for mut entry in entries {
            let physical = self.take(&mut entry, "reg", |cursor| scope.physical(cursor))?;
            let copy = self.take(&mut entry, "virtual-reg", |cursor| scope.reg(cursor))?;
            scope.function.live_ins.extend(physical.map(|reg| (reg, copy.and_then(Reg::as_virtual))));
        }
        Ok(())
    }

    fn objects(&self, scope: &mut Scope, entries: impl Iterator<Item = Properties>, fixed: bool) -> Result<()> {
        for entry in entries {
            let object = self.object(entry, fixed)?;
            let frame = &mut scope.function.frame;
            if scope.objects.insert((fixed, object.id), FrameIndex(frame.objects.len() as u32)).is_some() {
                return Err(self.locate(
                    "id",
                    &object.id.to_string(),
                    ParseError::new(0, 0, "two stack objects share it"),
                ));
            }
            frame.next_id = frame.next_id.max(object.id + 1);
            frame.objects.push(object);
        }
        Ok(())
    }

    fn object(&self, mut entry: Properties, fixed: bool) -> Result<StackObject> {
        let for_sgprs = entry.scalar("stack-id") == Some("sgpr-spill");
        let kind = self.take(&mut entry, "type", |cursor| match cursor.peek_word() {
            "default" => Ok(ObjectKind::Default),
            "spill-slot" => Ok(ObjectKind::SpillSlot),
            "variable-sized" => Ok(ObjectKind::VariableSized),
            _ => Err(cursor.expected("`default`, `spill-slot` or `variable-sized`")),
        })?;
        let align = self.take(&mut entry, "alignment", |cursor| match cursor.number::<u32>()? {
            align if align.max(1).is_power_of_two() => Ok(align.max(1)),
            _ => Err(cursor.error("must be a power of two")),
        })?;
        entry.remove("stack-id");
        Ok(StackObject {
            id: self.id(&mut entry)?,
            fixed,
            kind: if for_sgprs { ObjectKind::SgprSpillSlot } else { kind.unwrap_or(ObjectKind::Default) },
            size: self.number::<i32>(&mut entry, "size")?.unwrap_or(0).max(0) as u32,
            align: align.unwrap_or(1),
            offset: self.number(&mut entry, "offset")?.unwrap_or(0),
            name: self.take(&mut entry, "name", |cursor| Ok(cursor.rest().to_owned()))?,
            properties: entry,
        })
    }

    fn info(&self, scope: &mut Scope, mut map: Properties) -> Result<()> {
        let mut info = crate::Info { is_entry: map.is_true("isEntryFunction"), ..Default::default() };
        map.remove("isEntryFunction");
        info.kernarg_size = self.number(&mut map, "explicitKernArgSize")?.unwrap_or(0);
        info.lds_size = self.number(&mut map, "ldsSize")?.unwrap_or(0);
        for (key, field) in [
            ("scratchRSrcReg", &mut info.scratch_descriptor),
            ("frameOffsetReg", &mut info.frame_pointer),
            ("stackPtrOffsetReg", &mut info.stack_pointer),
        ] {
            *field = self.take(&mut map, key, |cursor| scope.reg(cursor))?.unwrap_or(*field);
        }
        for item in list(map.remove("wwmReservedRegs")) {
            if let Value::Scalar(text) = item {
                info.whole_wave_regs.push(self.scalar("", &text, |cursor| scope.physical(cursor))?);
            }
        }
        if let Some(Value::Map(arguments)) = map.remove("argumentInfo") {
            for (name, argument) in arguments.0 {
                let Value::Map(mut argument) = argument else { continue };
                let mask = self.number(&mut argument, "mask")?;
                let reg = self.take(&mut argument, "reg", |cursor| scope.physical(cursor))?;
                info.preloaded.extend(reg.map(|reg| Preloaded { name, reg, mask }));
            }
        }
        scope.function.info = crate::Info { properties: map, ..info };
        Ok(())
    }
}
