//! Keeping within what a server allows in one request.
//!
//! Strict mode caps the size of a page and of a batch, and a rate limit caps them too, by what each
//! request costs. Nothing is looked up beforehand: a request that is refused for its size is made
//! smaller, and so are those after it.

use crate::core::error::{Error, Result};

/// How Qdrant refuses a request that no waiting would make acceptable.
const OVER_STRICT_LIMIT: &str = "Limit exceeded ";
const OVER_RATE_CAPACITY: &str = "larger than rate limiter capacity";

pub(super) enum Refusal {
    TooLarge {
        /// How many points are allowed, if the server said.
        most: Option<usize>,
        error: Error,
    },
    Other(Error),
}

impl Refusal {
    pub fn of(status: u16, complaint: &str, error: Error) -> Self {
        if !is_too_large(status, complaint) {
            return Self::Other(error);
        }
        let most = stated_limit(complaint);
        Self::TooLarge { most, error }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        let (Refusal::TooLarge { error, .. } | Refusal::Other(error)) = refusal;
        error
    }
}

/// 413 comes from a gateway in front of the server.
pub(super) fn is_too_large(status: u16, complaint: &str) -> bool {
    status == 413 || complaint.contains(OVER_STRICT_LIMIT) || complaint.contains(OVER_RATE_CAPACITY)
}

/// The 100 of `Limit exceeded 128 > 100 for "upsert limit"`.
fn stated_limit(complaint: &str) -> Option<usize> {
    let (_, numbers) = complaint.split_once(OVER_STRICT_LIMIT)?;
    numbers.split(' ').nth(2)?.parse().ok()
}

/// Calls `request` with `size`, and lowers that until the server accepts it.
pub(super) fn shrinking<T>(
    size: &mut usize,
    mut request: impl FnMut(usize) -> Result<T, Refusal>,
) -> Result<T> {
    loop {
        match request(*size) {
            Err(Refusal::TooLarge { most, .. }) if *size > 1 => {
                let stated = most.filter(|most| (1..*size).contains(most));
                *size = stated.unwrap_or(*size / 2);
                log::debug!("qdrant: the request was too large, so {size} points are tried");
            }
            result => return Ok(result?),
        }
    }
}

/// Hands all of `items` to `request`, at most `size` at a time.
pub(super) fn in_batches<T>(
    mut items: &[T],
    mut size: usize,
    mut request: impl FnMut(&[T]) -> Result<(), Refusal>,
) -> Result<()> {
    while !items.is_empty() {
        size = size.min(items.len());
        shrinking(&mut size, |size| request(&items[..size]))?;
        items = &items[size..];
    }
    Ok(())
}
