//! The commands, run as a user runs them.

mod audit;
mod audit_rules;
mod campaigns;
#[cfg(unix)]
mod compilers;
mod files;
mod findings;
#[cfg(unix)]
mod gate;
mod hunting;
#[cfg(unix)]
mod interruptions;
mod keeping;
mod launches;
mod llc;
mod manual;
mod objects;
mod pipes;
#[cfg(unix)]
mod processes;
mod processors;
mod proving;
mod reducing;
mod released;
mod reports;
#[cfg(unix)]
mod strangers;
#[cfg(unix)]
mod trust;

use lanefuzz_testing::has;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

struct Ran {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Ran {
    /// Asserts the exit status, and that the output has each of `texts`.
    #[track_caller]
    fn ends(self, status: i32, texts: &[&str]) -> Ran {
        let output = format!("{}{}", self.stdout, self.stderr);
        assert_eq!(self.status, status, "{output}");
        texts.iter().for_each(|text| assert!(output.contains(text), "no `{text}` in:\n{output}"));
        self
    }

    fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// `lanefuzz` with the words of `line`, in which each `{}` stands for the next of `paths`.
fn command(line: &str, paths: &[&Path]) -> Command {
    let (mut command, mut paths) = (Command::new(env!("CARGO_BIN_EXE_lanefuzz")), paths.iter());
    command.args(
        line.split(' ').map(|word| if word == "{}" { paths.next().unwrap().as_os_str() } else { OsStr::new(word) }),
    );
    command.current_dir(root());
    command
}

/// An executable script in `folder`.
#[cfg(unix)]
fn script(folder: &Path, name: &str, body: &str) -> PathBuf {
    use std::os::unix::fs::PermissionsExt;
    let path = folder.join(name);
    std::fs::write(&path, format!("#!/usr/bin/env bash\n{body}\n")).unwrap();
    std::fs::set_permissions(&path, std::fs::Permissions::from_mode(0o755)).unwrap();
    path
}

fn lanefuzz(line: &str, paths: &[&Path]) -> Ran {
    ran(&mut command(line, paths))
}

fn ran(command: &mut Command) -> Ran {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}
