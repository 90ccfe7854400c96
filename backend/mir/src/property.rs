//! YAML that this crate does not interpret, kept so that it can be printed back.

/// A YAML node. Numbers and booleans stay as written.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A string, number or boolean.
    Scalar(String),
    /// A sequence.
    List(Vec<Value>),
    /// A mapping.
    Map(Properties),
}

/// A YAML mapping, in the order of the file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Properties(pub Vec<(String, Value)>);

impl Properties {
    /// The value under `key`.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.0.iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    /// The scalar under `key`.
    pub fn scalar(&self, key: &str) -> Option<&str> {
        match self.get(key)? {
            Value::Scalar(text) => Some(text),
            _ => None,
        }
    }

    /// Whether `key` is `true`.
    pub fn is_true(&self, key: &str) -> bool {
        self.scalar(key) == Some("true")
    }

    /// Sets `key` to a scalar.
    pub fn set(&mut self, key: &str, value: impl ToString) {
        self.remove(key);
        self.0.push((key.to_owned(), Value::Scalar(value.to_string())));
    }

    /// Takes the value under `key` out.
    pub fn remove(&mut self, key: &str) -> Option<Value> {
        let position = self.0.iter().position(|(name, _)| name == key)?;
        Some(self.0.remove(position).1)
    }
}
