//! The `lanefuzz` command.

fn main() {}
