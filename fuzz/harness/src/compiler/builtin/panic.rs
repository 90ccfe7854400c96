//! Catches the backend's panics, which are findings.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};

thread_local! {
    /// `Some` while this thread's panics are being caught. It then takes the place and message of one.
    static CAUGHT: RefCell<Option<(String, String)>> = const { RefCell::new(None) };
}

/// Runs `work`, and gives the place and message of its panic instead of printing them. Other panics print as usual.
pub(super) fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, (String, String)> {
    static HOOK: std::sync::Once = std::sync::Once::new();
    HOOK.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            let details = (
                info.location().map(ToString::to_string).unwrap_or_default(),
                info.payload_as_str().unwrap_or_default().to_owned(),
            );
            if CAUGHT.with_borrow_mut(|caught| caught.as_mut().map(|caught| *caught = details)).is_none() {
                previous(info);
            }
        }));
    });
    CAUGHT.set(Some(Default::default()));
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    let caught = CAUGHT.take();
    result.map_err(|_| caught.unwrap_or_default())
}
