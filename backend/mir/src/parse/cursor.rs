//! The tokens of one line of MIR or IR.

use super::{ParseError, Result};

#[derive(Clone, Copy)]
pub(super) struct Line<'t> {
    pub(super) number: u32,
    pub(super) text: &'t str,
}

impl Line<'_> {
    pub(super) fn indent(&self) -> usize {
        self.text.len() - self.text.trim_start_matches([' ', '\t']).len()
    }

    pub(super) fn is_blank_in_yaml(&self) -> bool {
        matches!(self.text.trim_start().chars().next(), None | Some('#'))
    }
}

/// A position in a line. Invariant: it rests on a token, past any white space and comment.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'t> {
    line: Line<'t>,
    position: usize,
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}

impl<'t> Cursor<'t> {
    pub(super) fn new(line: Line<'t>) -> Cursor<'t> {
        let mut cursor = Cursor { line, position: 0 };
        cursor.advance(0);
        cursor
    }

    pub(super) fn line_number(&self) -> u32 {
        self.line.number
    }

    pub(super) fn rest(&self) -> &'t str {
        &self.line.text[self.position..]
    }

    pub(super) fn at_end(&self) -> bool {
        self.rest().is_empty()
    }

    pub(super) fn at(&self, text: &str) -> bool {
        self.rest().starts_with(text)
    }

    pub(super) fn at_number(&self) -> bool {
        self.rest().trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit())
    }

    /// Takes `length` bytes, then skips to the next token.
    fn advance(&mut self, length: usize) -> &'t str {
        let (taken, mut rest) = self.rest().split_at(length);
        rest = rest.trim_start();
        while let Some((_, after)) = rest.strip_prefix("/*").and_then(|comment| comment.split_once("*/")) {
            rest = after.trim_start();
        }
        self.position = self.line.text.len() - if rest.starts_with(';') { 0 } else { rest.len() };
        taken
    }

    /// The text from `start` up to here.
    pub(super) fn since(&self, start: Cursor) -> &'t str {
        let mut last = Cursor { line: self.line, position: start.position };
        let mut end = last.position;
        while last.position < self.position {
            end = last.position + last.skip_token().len();
        }
        self.line.text[start.position..end.min(self.position)].trim_end()
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        let found = self.at(text);
        if found {
            self.advance(text.len());
        }
        found
    }

    pub(super) fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub(super) fn take_while(&mut self, accept: impl Fn(u8) -> bool) -> &'t str {
        self.advance(self.rest().bytes().take_while(|&byte| accept(byte)).count())
    }

    /// Letters, digits, `_` and `-`; empty if there are none.
    pub(super) fn word(&mut self) -> &'t str {
        self.take_while(is_word)
    }

    pub(super) fn peek_word(&self) -> &'t str {
        { *self }.word()
    }

    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        self.peek_word() == word && self.eat(word)
    }

    /// An IR name, bare or quoted, with its escapes resolved.
    pub(super) fn name(&mut self) -> Result<String> {
        if self.at("\"") {
            return Ok(String::from_utf8_lossy(&self.quoted()?).into_owned());
        }
        match self.take_while(|byte| is_word(byte) || matches!(byte, b'.' | b'$')) {
            "" => Err(self.expected("a name")),
            name => Ok(name.to_owned()),
        }
    }

    /// A string in double quotes, with `\\` and `\0A` resolved.
    pub(super) fn quoted(&mut self) -> Result<Vec<u8>> {
        let inside = self.rest().strip_prefix('"').ok_or_else(|| self.expected("a quoted string"))?;
        let length = inside.find('"').ok_or_else(|| self.error("this string has no closing quote"))?;
        let (mut rest, mut bytes) = (&inside.as_bytes()[..length], Vec::new());
        while let Some((&byte, after)) = rest.split_first() {
            let hex = after.get(..2).and_then(|digits| u8::from_str_radix(str::from_utf8(digits).ok()?, 16).ok());
            let (value, skip) = match (byte, hex) {
                (b'\\', Some(value)) => (value, 2),
                (b'\\', None) => (byte, usize::from(after.first() == Some(&b'\\'))),
                _ => (byte, 0),
            };
            bytes.push(value);
            rest = &after[skip..];
        }
        self.advance(length + 2);
        Ok(bytes)
    }

    /// A decimal or `0x` number that fits `T`.
    pub(super) fn number<T: TryFrom<i128>>(&mut self) -> Result<T> {
        let start = *self;
        let sign = if self.eat("-") { -1 } else { 1 };
        let digits = self.take_while(|byte| byte.is_ascii_alphanumeric());
        let value = digits.strip_prefix("0x").map_or_else(|| digits.parse(), |hex| i128::from_str_radix(hex, 16));
        let value = value.map_err(|_| start.expected("a number"))?;
        T::try_from(sign * value).map_err(|_| start.error("this number is out of range"))
    }

    /// A signed or unsigned number of at most 64 bits.
    pub(super) fn bits64(&mut self) -> Result<i64> {
        let mut unsigned = *self;
        self.number().or_else(|error| unsigned.number::<u64>().map(|value| value as i64).map_err(|_| error))
    }

    /// ` + 4` or ` - 4`, or nothing.
    pub(super) fn offset(&mut self) -> Result<i32> {
        if self.eat("+") || self.at("-") { self.number() } else { Ok(0) }
    }

    /// Takes a word, a string, a whole bracketed group or one other character.
    pub(super) fn skip_token(&mut self) -> &'t str {
        let rest = self.rest();
        let (mut depth, mut quoted) = (0, false);
        let closes = |(_, c): &(usize, char)| {
            match c {
                '"' => quoted = !quoted,
                '(' | '[' | '{' | '<' if !quoted => depth += 1,
                ')' | ']' | '}' | '>' if !quoted => depth -= 1,
                _ => {}
            }
            depth <= 0 && !quoted
        };
        let group = rest.char_indices().find(closes).map_or(rest.len(), |(index, c)| index + c.len_utf8());
        self.advance(group.max(self.peek_word().len()))
    }

    /// Takes tokens until `stop` accepts the cursor or the line ends, and gives their text.
    pub(super) fn skip_until(&mut self, stop: impl Fn(&Cursor) -> bool) -> &'t str {
        let start = *self;
        while !self.at_end() && !stop(self) {
            self.skip_token();
        }
        self.since(start)
    }

    pub(super) fn error(&self, message: impl Into<String>) -> ParseError {
        ParseError::new(self.line.number, self.line.text[..self.position].chars().count() as u32 + 1, message)
    }

    pub(super) fn unsupported(&self, message: impl Into<String>) -> ParseError {
        ParseError { unsupported: true, ..self.error(message) }
    }

    pub(super) fn expected(&self, what: &str) -> ParseError {
        match self.rest().split_whitespace().next() {
            Some(found) => {
                self.error(format!("expected {what}, found `{}`", found.chars().take(40).collect::<String>()))
            }
            None => self.error(format!("expected {what} before the end of the line")),
        }
    }
}
