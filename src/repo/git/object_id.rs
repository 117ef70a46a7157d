//! The name of a git object, held without an allocation since there is one for each file.

use std::fmt;

/// A SHA-1 or SHA-256 object name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ObjectId {
    /// Its bytes, followed by zeros.
    pub padded: [u8; 32],
    length: u8,
}

impl ObjectId {
    pub fn parse(hex: &[u8]) -> Option<Self> {
        let mut padded = [0; 32];
        let length = hex.len() / 2;
        const_hex::decode_to_slice(hex, padded.get_mut(..length)?).ok()?;
        Some(Self {
            padded,
            length: length as u8,
        })
    }
}

impl fmt::Display for ObjectId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&const_hex::encode(&self.padded[..usize::from(self.length)]))
    }
}
