//! A set of positions in a page.

use std::ops::Range;

/// In order, and apart.
#[derive(Default)]
pub struct Spans(Vec<Range<usize>>);

impl FromIterator<Range<usize>> for Spans {
    fn from_iter<I: IntoIterator<Item = Range<usize>>>(spans: I) -> Self {
        let mut spans: Vec<Range<usize>> = spans.into_iter().collect();
        spans.sort_by_key(|span| span.start);
        spans.dedup_by(|later, earlier| {
            let overlaps = later.start < earlier.end;
            if overlaps {
                earlier.end = earlier.end.max(later.end);
            }
            overlaps
        });
        Self(spans)
    }
}

impl Spans {
    pub fn iter(&self) -> impl Iterator<Item = Range<usize>> {
        self.0.iter().cloned()
    }

    pub fn contains(&self, offset: usize) -> bool {
        self.around(offset).is_some()
    }

    pub fn around(&self, offset: usize) -> Option<&Range<usize>> {
        let first = self.0.partition_point(|own| own.end <= offset);
        self.0.get(first).filter(|own| own.start <= offset)
    }

    pub fn covers(&self, span: &Range<usize>) -> bool {
        self.within(span).next().as_ref() == Some(span)
    }

    /// The parts of `span` that are in the set.
    pub fn within(&self, span: &Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let Range { start, end } = *span;
        let first = self.0.partition_point(|own| own.end <= start);
        self.0[first..]
            .iter()
            .take_while(move |own| own.start < end)
            .map(move |own| own.start.max(start)..own.end.min(end))
    }
}
