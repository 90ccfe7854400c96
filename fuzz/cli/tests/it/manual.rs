//! `docs/commands.md` is the output of `--help`, and every command has examples there.

use crate::{lanefuzz, root};
use std::fs;

const INTRODUCTION: &str = "\
# Commands

This page is the output of `--help`. `UPDATE_SNAPSHOTS=1 cargo test --test it manual` writes it again.

`--json` prints one [JSON document](formats.md) on standard output. Progress, notes and errors go to standard error.
";

fn section(command: &str) -> String {
    let help = lanefuzz(format!("{command} -h").trim_start(), &[]).ends(0, &["Example"]).stdout;
    let lines: String = help.lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
    format!("\n## {}\n\n```text\n{lines}```\n", format!("lanefuzz {command}").trim_end())
}

#[test]
fn the_page_of_commands_is_their_help() {
    let help = lanefuzz("-h", &[]).stdout;
    let listed =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).map_while(|line| line.split_whitespace().next());
    let commands = [""].into_iter().chain(listed.filter(|command| *command != "help"));
    let (path, page) = (
        root().join("docs/commands.md"),
        commands.map(section).fold(INTRODUCTION.to_owned(), |page, section| page + &section),
    );
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        fs::write(&path, &page).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == page,
        "docs/commands.md is stale; run this test with UPDATE_SNAPSHOTS=1"
    );
}
