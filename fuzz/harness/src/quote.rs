//! Keeps text from a program, a compiler or a user as text: in a shell command, in markup and in Markdown.

/// Words as a shell reads them back. Flags hold `=` and `+` all the time, and need no quotes for those.
pub(crate) fn shell(words: &[String]) -> String {
    let is_plain =
        |word: &str| !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-=+,._/".contains(c));
    let quote = |word: &String| {
        if is_plain(word) { word.clone() } else { shlex::try_quote(word).unwrap_or_default().into_owned() }
    };
    words.iter().map(quote).collect::<Vec<_>>().join(" ")
}

/// Text as HTML or XML reads it back, in an element or in an attribute.
pub(crate) fn markup(text: &str) -> String {
    html_escape::encode_quoted_attribute(&printable(text)).into_owned()
}

/// A fenced block of Markdown, which nothing in `text` can close.
pub(crate) fn code_block(language: &str, text: &str) -> String {
    let fence = backticks(text, 3);
    format!("{fence}{language}\n{}\n{fence}\n", printable(text.trim_end()))
}

/// A code span of Markdown, on one line.
pub(crate) fn code_span(text: &str) -> String {
    let (fence, padding) = (backticks(text, 1), if text.contains('`') { " " } else { "" });
    format!("{fence}{padding}{}{padding}{fence}", printable(text).replace('\n', " "))
}

/// Each line of `text` behind the sign that starts a comment.
pub(crate) fn comment(sign: char, text: &str) -> String {
    printable(text).lines().map(|line| format!("{sign} {line}").trim_end().to_owned() + "\n").collect()
}

/// XML cannot hold control characters at all, and Markdown takes a carriage return for the end of a line.
pub(crate) fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() && c != '\n' && c != '\t' { '\u{fffd}' } else { c }).collect()
}

fn backticks(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_closes_its_own_quotes() {
        assert_eq!(code_block("", "a\n```\r<b>"), "````\na\n```\u{fffd}<b>\n````\n");
        assert_eq!(code_span("`a`\n<b>"), "`` `a` <b> ``");
        assert_eq!(comment(';', "a\n\nb"), "; a\n;\n; b\n");
        let words = ["-mattr=+x", "it's \"a\" $(path)", ""].map(str::to_owned);
        assert_eq!(shlex::split(&shell(&words)).unwrap(), words);
    }
}
