//! Reads the file to run, through llvm-mc if it is assembly.

use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use lanefuzz_isa::{Processor, Target, WaveSize, abi};
use lanefuzz_machine::Program;

use super::arguments::read_at_most;
use super::{Args, Error};

/// Room for a program's code and data, and for debug information.
const MAX_FILE_BYTES: u64 = 4 * Program::MAX_BYTES;
const OLDEST_RELEASE: u32 = 14;

pub(super) fn read_object(args: &Args) -> Result<Vec<u8>, Error> {
    let too_large =
        || Error::file(&args.file, format!("the file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20));
    let bytes = read_at_most(&args.file, MAX_FILE_BYTES)?.ok_or_else(too_large)?;
    if !args.file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("s") || extension == "asm") {
        return Ok(bytes);
    }
    let text = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let mut assembler = spawn(args, &flags(&text, args)?)?;
    // llvm-mc reads all of its input before it writes, so neither pipe can fill up while the other waits.
    let written = assembler.stdin.take().map_or(Ok(()), |mut stdin| stdin.write_all(text.as_bytes()));
    let output = assembler.wait_with_output().map_err(Error::io(&args.file))?;
    if !output.status.success() {
        let messages = String::from_utf8_lossy(&output.stderr).replace("<stdin>", &args.file.to_string_lossy());
        return Err(Error::Usage(format!("llvm-mc failed:\n{}", messages.trim_end())));
    }
    written.map_err(Error::io(&args.file))?;
    Ok(output.stdout)
}

fn directive<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    text.lines().find_map(|line| line.trim_start().strip_prefix(name)?.split_whitespace().next())
}

/// The processor, its features and the wave size, from the text where `--target` does not say.
fn flags(text: &str, args: &Args) -> Result<[String; 2], Error> {
    let id = directive(text, ".amdgcn_target").and_then(|id| id.trim_matches('"').rsplit_once("--"));
    let mut parts = id.into_iter().flat_map(|(_, id)| id.split(':'));
    let named = parts.next().map(|name| {
        Processor::from_name(name).ok_or_else(|| Error::file(&args.file, format!("{name} is not supported")))
    });
    let unnamed =
        || Err(Error::file(&args.file, "the assembly names no processor: add `.amdgcn_target`, or pass --target"));
    let target = args.target.map_or_else(|| named.unwrap_or_else(unnamed).map(Target::from), Ok)?;
    let is_wide =
        directive(text, ".amdhsa_wavefront_size32").map_or(target.wave == WaveSize::W64, |value| value == "0");
    let settings = parts
        .filter_map(|part| part.split_at_checked(part.len().checked_sub(1)?))
        .map(|(name, sign)| format!("{sign}{name}"));
    let features: Vec<String> =
        settings.chain((is_wide && target.processor.has_wave32()).then(|| "+wavefrontsize64".to_owned())).collect();
    Ok([format!("-mcpu={}", target.processor), format!("-mattr={}", features.join(","))])
}

fn spawn(args: &Args, flags: &[String]) -> Result<Child, Error> {
    let numbered = (OLDEST_RELEASE..=abi::LATEST_RELEASE).rev().map(|release| format!("llvm-mc-{release}").into());
    let candidates: Vec<PathBuf> =
        args.llvm_mc.clone().map_or_else(|| numbered.chain(["llvm-mc".into()]).collect(), |path| vec![path]);
    for path in candidates {
        let mut command = Command::new(&path);
        command.args(["-triple=amdgcn-amd-amdhsa", "-filetype=obj", "-o", "-"]).args(flags);
        command.arg("-I").arg(args.file.with_file_name("."));
        match command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn() {
            Err(error) if error.kind() == ErrorKind::NotFound && args.llvm_mc.is_none() => {}
            spawned => return spawned.map_err(Error::io(&path)),
        }
    }
    Err(Error::Usage(
        "running assembly needs llvm-mc: install LLVM (on Debian, the package llvm-22), or pass --llvm-mc".to_owned(),
    ))
}
