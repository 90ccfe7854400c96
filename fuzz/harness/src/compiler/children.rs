//! Ends the programs that this process has started, however it ends itself.
//!
//! Each has a process group of its own, so no signal to us reaches it, and nothing of ours runs after SIGKILL. So a shell
//! is told of each group through a pipe, and kills those that are left when the pipe closes.

use std::io::Write;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

const WATCHDOG: &str = r#"
trap '' HUP INT TERM
groups=' '
while read -r sign group; do
    case $sign in
    +) groups="$groups$group " ;;
    -) groups="${groups%% $group *} ${groups#* $group }" ;;
    esac
done
for group in $groups; do kill -s KILL -- "-$group"; done"#;

struct Children {
    groups: Vec<u32>,
    watchdog: Option<ChildStdin>,
    is_interrupted: bool,
}

static CHILDREN: Mutex<Children> = Mutex::new(Children { groups: Vec::new(), watchdog: None, is_interrupted: false });

fn children() -> MutexGuard<'static, Children> {
    CHILDREN.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Children {
    fn tell(&mut self, sign: char, group: u32) {
        if let Some(watchdog) = &mut self.watchdog {
            // If it has been killed, the limits on processor time still end what is left.
            let _ = watchdog.write_all(format!("{sign} {group}\n").as_bytes());
        }
    }
}

/// Starts `command` in a group of its own, unless all compilers have been interrupted.
pub(super) fn start(command: &mut Command) -> std::io::Result<Child> {
    {
        let mut children = children();
        if children.watchdog.is_none() && cfg!(unix) {
            let mut shell = Command::new("/bin/sh");
            shell.args(["-c", WATCHDOG]).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
            children.watchdog = in_own_group(&mut shell).spawn()?.stdin.take();
        }
    }

    let mut child = in_own_group(command).spawn()?;
    let mut children = children();
    children.groups.push(child.id());
    children.tell('+', child.id());
    if children.is_interrupted {
        drop(children);
        end(&mut child);
        return Err(std::io::ErrorKind::Interrupted.into());
    }
    Ok(child)
}

/// Ends a child, and all that it has started.
pub(super) fn end(child: &mut Child) {
    kill_group(child.id());
    let mut children = children();
    children.groups.retain(|&group| group != child.id());
    children.tell('-', child.id());
    drop(children);

    // Each of these fails only if there is nothing left to end.
    let _ = child.kill();
    let _ = child.wait();
}

/// Kills every compiler that is running, and makes each later run of one fail at once. This is for a program that has
/// been told to end, and cannot be undone.
pub fn interrupt_compilers() {
    let mut children = children();
    children.is_interrupted = true;
    children.groups.iter().for_each(|&group| kill_group(group));
}

#[cfg(unix)]
fn in_own_group(command: &mut Command) -> &mut Command {
    std::os::unix::process::CommandExt::process_group(command, 0)
}

#[cfg(unix)]
fn kill_group(group: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};
    // It fails only if the group is empty.
    let _ = Pid::from_raw(group as i32).map(|group| kill_process_group(group, Signal::KILL));
}

#[cfg(not(unix))]
fn in_own_group(command: &mut Command) -> &mut Command {
    command
}

#[cfg(not(unix))]
fn kill_group(_: u32) {}
