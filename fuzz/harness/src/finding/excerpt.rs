//! The few lines of a finding's assembly that matter.

use super::Finding;
use std::ops::Range;

/// A function this short is shown whole, and no excerpt is longer.
const MOST_LINES: usize = 14;

/// An instruction or a label, with single spaces and no comment.
pub(super) struct Line {
    pub(super) text: String,
    /// Whether it is the very next line of the assembly after the one before.
    pub(super) is_adjacent: bool,
}

/// The function that has the fault, and those of its lines that show it.
pub(super) struct Excerpt<'a> {
    pub(super) function: &'a str,
    pub(super) lines: Vec<Line>,
}

impl Finding {
    /// `diff` leads from the nearest code that is right to `assembly`.
    pub(super) fn excerpt(&self, assembly: &str, diff: Option<&str>) -> Option<Excerpt<'_>> {
        let explanation = self.run.blame.as_ref().and_then(|blame| blame.first_wrong());
        let function = explanation.map_or(&self.function, |explanation| &explanation.function);
        let mut lines = lines_of(function, assembly);
        let span = match self.quoted_span(&lines) {
            Some(span) => span,
            None if lines.len() <= MOST_LINES => 0..lines.len(),
            None => diff.and_then(|diff| changed_span(&lines, diff)).unwrap_or(0..lines.len()),
        };

        // Of a long way from the cause to where it shows, the two ends are enough.
        let mut lines: Vec<Line> = lines.drain(span).collect();
        if lines.len() > MOST_LINES {
            lines.drain(MOST_LINES / 2..lines.len() - MOST_LINES / 2);
            lines[MOST_LINES / 2].is_adjacent = false;
        }
        lines.first_mut()?.is_adjacent = false;
        Some(Excerpt { function, lines })
    }

    /// From the first to the last of the instructions that the explanation names, taking those that lie closest together.
    fn quoted_span(&self, lines: &[Line]) -> Option<Range<usize>> {
        let narrative = self.narrative();
        let mut quoted: Vec<&str> =
            narrative.split('`').skip(1).step_by(2).chain(narrative.lines().map(str::trim)).collect();
        quoted.retain(|text| lines.iter().any(|line| line.text == *text));
        let span_from = |start: usize| {
            let position = |text: &&str| lines[start..].iter().position(|line| line.text == *text);
            let last = quoted.iter().map(position).collect::<Option<Vec<usize>>>()?.into_iter().max()?;
            Some(start..start + last + 1)
        };
        let starts = (0..lines.len()).filter(|&start| quoted.contains(&lines[start].text.as_str()));
        let span = starts.filter_map(span_from).min_by_key(Range::len)?;
        // A wrong address is computed just before the one instruction that shows it.
        let context = if span.len() == 1 { 4 } else { 0 };
        Some(span.start.saturating_sub(context)..span.end)
    }
}

fn plain(line: &str) -> String {
    line.split(';').next().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ")
}

fn lines_of(function: &str, assembly: &str) -> Vec<Line> {
    let is_start = |line: &str| plain(line).strip_suffix(':').is_some_and(|label| label.trim_matches('"') == function);
    let body = assembly.lines().skip_while(|line| !is_start(line)).skip(1);
    let (mut lines, mut is_adjacent) = (Vec::new(), false);
    for line in body.take_while(|line| !line.starts_with(".Lfunc_end") && !line.trim_start().starts_with(".size")) {
        let text = plain(line);
        let is_code =
            line.starts_with('\t') && text.starts_with(|c: char| c.is_ascii_lowercase()) && !text.contains("lanefuzz.");
        let is_kept = is_code || text.starts_with(".LBB");
        if is_kept {
            lines.push(Line { text, is_adjacent });
        }
        is_adjacent = is_kept;
    }
    lines
}

/// From the first to the last of the lines whose operation the right code does not have in their place.
fn changed_span(lines: &[Line], diff: &str) -> Option<Range<usize>> {
    let signed = |sign: char| diff.lines().filter_map(move |line| line.strip_prefix(sign)).map(plain);
    let mnemonic = |text: &str| text.split(' ').next().unwrap_or_default().to_owned();
    let removed: Vec<String> = signed('-').map(|text| mnemonic(&text)).collect();
    let (new, renumbered): (Vec<String>, Vec<String>) =
        signed('+').partition(|text| !removed.contains(&mnemonic(text)));
    let span_of = |texts: Vec<String>| {
        let is_changed = |line: &Line| texts.contains(&line.text);
        Some(lines.iter().position(is_changed)?..lines.iter().rposition(is_changed)? + 1)
    };
    span_of(new).or_else(|| span_of(renumbered))
}
