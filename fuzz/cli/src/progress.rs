//! Shows that long work goes on: by a spinner at a terminal, and elsewhere by a line now and then.

use indicatif::{ProgressBar, ProgressStyle};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

const TICK: Duration = Duration::from_millis(200);
/// Work that ends sooner prints nothing. Later lines come less often, but well within the ten minutes of silence after
/// which some CI systems end a job.
const FIRST_LINE: Duration = Duration::from_secs(10);
const LATER_LINES: Duration = Duration::from_secs(30);

/// It goes away when it is dropped.
pub(crate) struct Progress {
    bar: ProgressBar,
    /// Dropping this ends the thread that prints the lines.
    _alive: Sender<()>,
}

impl Progress {
    pub(crate) fn new() -> Progress {
        let style =
            ProgressStyle::with_template("{spinner} {elapsed_precise} {wide_msg}").expect("the template is valid");
        let bar = ProgressBar::new_spinner().with_style(style);
        let (alive, ended) = mpsc::channel();
        if bar.is_hidden() {
            let bar = bar.clone();
            std::thread::spawn(move || {
                let mut wait = FIRST_LINE;
                while ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                    warn!("[{} s] {}", bar.elapsed().as_secs(), bar.message());
                    wait = LATER_LINES;
                }
            });
        } else {
            bar.enable_steady_tick(TICK);
        }
        Progress { bar, _alive: alive }
    }

    pub(crate) fn set(&self, message: String) {
        self.bar.set_message(message);
    }

    /// Takes the spinner off the terminal while `print` writes there.
    pub(crate) fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
