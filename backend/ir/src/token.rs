//! Cuts text into tokens. Comments and white space are not tokens.

use std::borrow::Cow;
use std::ops::Range;

/// What a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TokenKind {
    /// A keyword, a type or a number.
    Word,
    /// Text in double quotes.
    String,
    /// `@name`.
    Global,
    /// `%name`.
    Local,
    /// `!name` or `!7`.
    Metadata,
    /// `#7`, or the name of a debug record.
    Group,
    /// `name:`, with its colon.
    Label,
    /// Any other character.
    Punctuation,
}

/// A token, and where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Token<'t> {
    /// What it is.
    pub kind: TokenKind,
    /// As it is written.
    pub text: &'t str,
    /// The position of its first byte.
    pub offset: usize,
    /// Its line, from 1.
    pub line: u32,
}

impl<'t> Token<'t> {
    /// Its bytes in the text.
    pub fn span(&self) -> Range<usize> {
        self.offset..self.offset + self.text.len()
    }

    /// A name without its sign, or a string. Quotes are taken off, and escapes are resolved.
    pub fn value(&self) -> Cow<'t, str> {
        let spelled = match self.kind {
            TokenKind::Global | TokenKind::Local | TokenKind::Metadata | TokenKind::Group => &self.text[1..],
            TokenKind::Label => &self.text[..self.text.len() - 1],
            _ => self.text,
        };
        match spelled.strip_prefix('"') {
            Some(quoted) => unescaped(quoted.strip_suffix('"').unwrap_or(quoted)),
            None => Cow::Borrowed(spelled),
        }
    }

    /// How it changes the depth of brackets.
    pub(crate) fn nesting(&self) -> isize {
        match self.text {
            "(" | "[" | "{" | "<" => 1,
            ")" | "]" | "}" | ">" => -1,
            _ => 0,
        }
    }
}

/// Resolves `\\` and the likes of `\0A`.
fn unescaped(text: &str) -> Cow<'_, str> {
    if !text.contains('\\') {
        return Cow::Borrowed(text);
    }
    let mut bytes = Vec::new();
    let mut rest = text.as_bytes();
    while let Some((&byte, after)) = rest.split_first() {
        let code = after.get(..2).and_then(|digits| u8::from_str_radix(str::from_utf8(digits).ok()?, 16).ok());
        let (value, skipped) = match (byte, code) {
            (b'\\', Some(code)) => (code, 2),
            (b'\\', None) if after.first() == Some(&b'\\') => (byte, 1),
            _ => (byte, 0),
        };
        bytes.push(value);
        rest = &after[skipped..];
    }
    Cow::Owned(String::from_utf8_lossy(&bytes).into_owned())
}

/// The tokens of `text`, in order.
pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut offset = 0;
    let mut line = 1;
    std::iter::from_fn(move || {
        let blank = blank_length(&text[offset..]);
        line += line_ends(&text[offset..offset + blank]);
        offset += blank;

        let (kind, length) = classify(&text[offset..])?;
        let token = Token { kind, text: &text[offset..offset + length], offset, line };
        line += line_ends(token.text);
        offset += length;
        Some(token)
    })
}

fn line_ends(text: &str) -> u32 {
    text.bytes().filter(|&byte| byte == b'\n').count() as u32
}

/// The bytes of white space and comments that `text` starts with.
fn blank_length(text: &str) -> usize {
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        let (comment, end) = match (rest.strip_prefix(';'), rest.strip_prefix("/*")) {
            (Some(comment), _) => (comment, "\n"),
            (_, Some(comment)) => (comment, "*/"),
            _ => return text.len() - rest.len(),
        };
        rest = comment.split_once(end).map_or("", |(_, after)| after);
    }
}

/// The kind and the length of the token that `text` starts with.
fn classify(text: &str) -> Option<(TokenKind, usize)> {
    let first = text.chars().next()?;
    let after_first = &text[first.len_utf8()..];
    let signed = match first {
        '@' => Some(TokenKind::Global),
        '%' => Some(TokenKind::Local),
        '!' if !after_first.starts_with('"') => Some(TokenKind::Metadata),
        '#' => Some(TokenKind::Group),
        _ => None,
    };
    let name = name_length(if signed.is_some() { after_first } else { text });
    Some(match signed {
        _ if name == 0 => (TokenKind::Punctuation, first.len_utf8()),
        Some(kind) => (kind, 1 + name),
        None if text[name..].starts_with(':') => (TokenKind::Label, name + 1),
        None if first == '"' => (TokenKind::String, name),
        None => (TokenKind::Word, name),
    })
}

/// The bytes of the name, number or string that `text` starts with. A string that is not closed runs to the end.
fn name_length(text: &str) -> usize {
    match text.strip_prefix('"') {
        Some(inside) => inside.find('"').map_or(text.len(), |length| length + 2),
        None => text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"_.$-+".contains(byte)).count(),
    }
}

/// `tokens` on one line, with a space wherever they had anything between them.
pub fn joined(tokens: &[Token]) -> String {
    let mut text = String::new();
    let mut end = tokens.first().map_or(0, |first| first.offset);
    for token in tokens {
        if token.offset != end {
            text.push(' ');
        }
        text += token.text;
        end = token.span().end;
    }
    text
}

/// `text` with other text in some of its spans, which must be in order and apart.
pub fn replaced(text: &str, replacements: impl IntoIterator<Item = (Range<usize>, String)>) -> String {
    let mut result = String::with_capacity(text.len());
    let mut end = 0;
    for (span, replacement) in replacements {
        debug_assert!(span.start >= end, "the spans are in order and apart");
        result += &text[end..span.start];
        result += &replacement;
        end = span.end;
    }
    result + &text[end..]
}
