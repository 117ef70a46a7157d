use super::Parts;

pub(super) fn parts(_text: &str) -> Parts {
    Parts::default()
}
