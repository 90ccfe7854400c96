//! YAML as [`Value`]s, with errors at the file's own lines.

use super::cursor::Line;
use super::{ParseError, Result};
use crate::{Properties, Value};
use yaml_rust2::parser::{Event, Parser};

/// Deeper than any MIR header, and shallow enough for the stack.
const MAX_DEPTH: usize = 32;

/// Parses `lines`, which must hold one mapping.
pub(super) fn parse_mapping(lines: &[Line], first_line: u32) -> Result<Properties> {
    let text: String = lines.iter().map(|line| line.text.replace('\t', " ") + "\n").collect();
    let mut reader = Reader { parser: Parser::new_from_str(&text), lines, first_line };
    let mut event = reader.next()?;
    while matches!(event, Event::StreamStart | Event::DocumentStart) {
        event = reader.next()?;
    }
    match reader.value(event, 0)? {
        Value::Map(properties) => Ok(properties),
        _ => Err(ParseError::new(first_line, 1, "expected a machine function, starting with `name:`")),
    }
}

struct Reader<'a> {
    parser: Parser<std::str::Chars<'a>>,
    lines: &'a [Line<'a>],
    first_line: u32,
}

impl Reader<'_> {
    fn next(&mut self) -> Result<Event> {
        self.parser.next_token().map(|(event, _)| event).map_err(|error| {
            let line = self.lines.get(error.marker().line().saturating_sub(1)).or(self.lines.last());
            ParseError::new(
                line.map_or(self.first_line, |line| line.number),
                error.marker().col() as u32 + 1,
                error.info(),
            )
        })
    }

    fn value(&mut self, event: Event, depth: usize) -> Result<Value> {
        match event {
            Event::Scalar(text, ..) => Ok(Value::Scalar(text)),
            Event::SequenceStart(..) if depth < MAX_DEPTH => Ok(Value::List(self.children(depth)?)),
            Event::MappingStart(..) if depth < MAX_DEPTH => {
                let (mut children, mut entries) = (self.children(depth)?.into_iter(), Vec::new());
                while let (Some(Value::Scalar(key)), Some(value)) = (children.next(), children.next()) {
                    entries.push((key, value));
                }
                Ok(Value::Map(Properties(entries)))
            }
            _ => Err(ParseError::new(self.first_line, 1, "expected a machine function in plain YAML")),
        }
    }

    fn children(&mut self, depth: usize) -> Result<Vec<Value>> {
        let mut children = Vec::new();
        loop {
            match self.next()? {
                Event::SequenceEnd | Event::MappingEnd => return Ok(children),
                event => children.push(self.value(event, depth + 1)?),
            }
        }
    }
}
