//! How one entity names another: `[kind:][namespace/]name`, in any letter case.

use std::fmt;

pub const DEFAULT_NAMESPACE: &str = "default";

/// All in lower case, so that two spellings of one entity are equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct EntityRef {
    pub kind: String,
    pub namespace: String,
    pub name: String,
}

impl EntityRef {
    pub fn new(kind: &str, namespace: &str, name: &str) -> Self {
        Self {
            kind: kind.to_lowercase(),
            namespace: namespace.to_lowercase(),
            name: name.to_lowercase(),
        }
    }

    /// `kind` and `namespace` stand in for the parts that `text` leaves out.
    pub fn parse(text: &str, kind: &str, namespace: &str) -> Option<Self> {
        let text = text.trim();
        let (kind, rest) = match text.split_once(':') {
            // A colon after the slash belongs to the name.
            Some((kind, rest)) if !kind.contains('/') => (kind, rest),
            _ => (kind, text),
        };
        let (namespace, name) = rest.split_once('/').unwrap_or((namespace, rest));
        let is_whole = [kind, namespace, name].iter().all(|part| !part.is_empty());
        is_whole.then(|| Self::new(kind, namespace, name))
    }
}

impl fmt::Display for EntityRef {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}/{}", self.kind, self.namespace, self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_parts_that_are_left_out_come_from_the_context() {
        let read = |text| EntityRef::parse(text, "api", "shop").map(|found| found.to_string());
        assert_eq!(read("Till").unwrap(), "api:shop/till");
        assert_eq!(read("Component:till").unwrap(), "component:shop/till");
        assert_eq!(read("bank/till").unwrap(), "api:bank/till");
        assert_eq!(read("bank/a:b").unwrap(), "api:bank/a:b");
        assert_eq!(read("component:"), None);
    }
}
