//! Answers that are dear to get, such as those for which a compiler is started.

use rustc_hash::FxHashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// A campaign asks ever new questions, and only the recent ones come again.
const CAPACITY: usize = 256;

/// The answer for each key. Threads that ask for the same one wait for a single answer.
#[derive(Debug)]
pub(crate) struct Memo<K, V>(Mutex<FxHashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Memo(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    pub(crate) fn get(&self, key: K, answer: impl FnOnce() -> V) -> V {
        let mut answers = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if answers.len() >= CAPACITY && !answers.contains_key(&key) {
            answers.clear();
        }
        let cell = answers.entry(key).or_default().clone();
        drop(answers);

        cell.get_or_init(answer).clone()
    }
}
