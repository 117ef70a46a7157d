//! Searches a file for the landmarks in a range's token: the hashes of its text, of its first and
//! last line, and of up to three lines of context on each side. None of this needs the old text.

use std::cell::OnceCell;
use std::ops::Range;

use foldhash::HashMap;

use super::token::{CONTEXT_LINES, Landmarks, Run};
use crate::core::hash::Hash;
use crate::core::only::only;
use crate::syntax::lines::Lines;

/// One search hashes no more than this, so that a file of identical lines costs no more than any
/// other.
const MAX_HASHED: usize = 8 << 20;
/// More places than this for one landmark, and it marks nothing.
pub(super) const MAX_PLACES: usize = 64;
/// Text with fewer letters and digits than this is only brackets and blank lines.
const MIN_TELLING: usize = 4;

/// A file's lines in one of the forms that tokens are made from, indexed by hash.
pub(super) struct Form {
    pub lines: Lines,
    hash: OnceCell<Hash>,
    /// Where each run of one, two and three lines starts.
    starts: [OnceCell<HashMap<Hash, Vec<usize>>>; CONTEXT_LINES],
}

fn without_line_end(bytes: &[u8]) -> &[u8] {
    bytes
        .strip_suffix(b"\r\n")
        .or_else(|| bytes.strip_suffix(b"\n"))
        .unwrap_or(bytes)
}

impl Form {
    pub fn new(lines: Lines) -> Self {
        Self {
            lines,
            hash: OnceCell::new(),
            starts: Default::default(),
        }
    }

    pub fn hash(&self) -> Hash {
        *self.hash.get_or_init(|| Hash::of(&self.lines.bytes))
    }

    /// Whether the run stands at `start`. A last line that gained or lost its line end is the same.
    pub fn holds(&self, start: usize, run: Run) -> bool {
        let Some(bytes) = self.lines.get(start..start + run.count) else {
            return false;
        };
        if Hash::of(bytes) == run.hash {
            return true;
        }
        let bare = without_line_end(bytes);
        if bare.len() < bytes.len() {
            return Hash::of(bare) == run.hash;
        }
        Hash::of([bare, b"\n"].concat()) == run.hash
            || Hash::of([bare, b"\r\n"].concat()) == run.hash
    }

    /// Where a run of up to three lines stands, in order.
    fn starts_of(&self, run: Run) -> &[usize] {
        let Some(index) = run.count.checked_sub(1).and_then(|at| self.starts.get(at)) else {
            return &[];
        };
        let index = index.get_or_init(|| self.index_runs(run.count));
        index.get(&run.hash).map_or(&[], Vec::as_slice)
    }

    fn starts_of_line(&self, hash: Hash) -> &[usize] {
        self.starts_of(Run { count: 1, hash })
    }

    /// Each run is entered both with and without its last line end.
    fn index_runs(&self, count: usize) -> HashMap<Hash, Vec<usize>> {
        let mut index: HashMap<Hash, Vec<usize>> = HashMap::default();
        for start in 0..self.lines.count() {
            let Some(bytes) = self.lines.get(start..start + count) else {
                break;
            };
            let bare = without_line_end(bytes);
            let other = if bare.len() < bytes.len() {
                Hash::of(bare)
            } else {
                Hash::of([bare, b"\n"].concat())
            };
            index.entry(Hash::of(bytes)).or_default().push(start);
            index.entry(other).or_default().push(start);
        }
        index
    }

    /// With no lines of context, the range touched that end of the file.
    pub fn follows_context(&self, marks: &Landmarks, start: usize) -> bool {
        match marks.before.count {
            0 => start == 0,
            count => start >= count && self.holds(start - count, marks.before),
        }
    }

    pub fn precedes_context(&self, marks: &Landmarks, end: usize) -> bool {
        match marks.after.count {
            0 => end == self.lines.count(),
            _ => self.holds(end, marks.after),
        }
    }

    /// Whether both contexts touch the span, whatever it holds.
    pub fn is_framed(&self, marks: &Landmarks, span: &Range<usize>) -> bool {
        self.follows_context(marks, span.start) && self.precedes_context(marks, span.end)
    }

    /// Whether the text and both of its contexts stand at `start`.
    pub fn is_intact_at(&self, marks: &Landmarks, start: usize) -> bool {
        self.is_framed(marks, &marks.span_at(start)) && self.holds(start, marks.selected)
    }

    /// The one place where the text stands with both of its contexts.
    pub fn intact(&self, marks: &Landmarks) -> Option<usize> {
        let starts = self.starts_after_context(marks)?.into_iter();
        only(starts.filter(|start| self.is_intact_at(marks, *start)))
    }

    /// Whether a context that says something, and that stands nowhere else, touches the span.
    pub fn is_vouched_for(&self, marks: &Landmarks, span: &Range<usize>) -> bool {
        let from_above = self.follows_context(marks, span.start)
            && self.is_telling(span.start - marks.before.count..span.start)
            && self.starts_of(marks.before).len() == 1;
        let from_below = self.precedes_context(marks, span.end)
            && self.is_telling(span.end..span.end + marks.after.count)
            && self.starts_of(marks.after).len() == 1;
        from_above || from_below
    }

    /// Where the text stands, whatever is around it. Past the limits, places that were not
    /// examined are counted in.
    pub fn copies(&self, marks: &Landmarks) -> Vec<usize> {
        let firsts = self.starts_of_line(marks.first);
        let lasts = self.starts_of_line(marks.last);
        let reach = marks.selected.count - 1;
        // Going through the rarer of the two keeps a common line, such as `}`, cheap.
        let (rarer, offset) = if firsts.len() <= lasts.len() {
            (firsts, 0)
        } else {
            (lasts, reach)
        };
        let mut copies = Vec::new();
        let mut hashed = 0;
        for start in rarer.iter().filter_map(|line| line.checked_sub(offset)) {
            if firsts.binary_search(&start).is_err()
                || lasts.binary_search(&(start + reach)).is_err()
            {
                continue;
            }
            hashed += self.lines.get(marks.span_at(start)).map_or(0, <[u8]>::len);
            if hashed > MAX_HASHED || self.holds(start, marks.selected) {
                copies.push(start);
            }
            if copies.len() == MAX_PLACES {
                break;
            }
        }
        copies
    }

    pub fn is_telling(&self, lines: Range<usize>) -> bool {
        self.lines.get(lines).is_some_and(|bytes| {
            let letters = bytes
                .iter()
                .filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii());
            letters.count() >= MIN_TELLING
        })
    }

    /// The lines that follow the context above. `None` if there are too many to mean anything.
    pub fn starts_after_context(&self, marks: &Landmarks) -> Option<Vec<usize>> {
        if marks.before.count == 0 {
            return Some(vec![0]);
        }
        let places = self.starts_of(marks.before);
        let starts = places.iter().map(|place| place + marks.before.count);
        (places.len() <= MAX_PLACES).then(|| starts.collect())
    }

    fn ends_before_context(&self, marks: &Landmarks) -> Option<Vec<usize>> {
        if marks.after.count == 0 {
            return Some(vec![self.lines.count()]);
        }
        let places = self.starts_of(marks.after);
        (places.len() <= MAX_PLACES).then(|| places.to_vec())
    }

    /// The spans of a believable size between the two contexts: where the range may be, edited.
    pub fn frames(&self, marks: &Landmarks) -> Vec<Range<usize>> {
        let Some((starts, ends)) = self
            .starts_after_context(marks)
            .zip(self.ends_before_context(marks))
        else {
            return Vec::new();
        };
        let is_whole_file = marks.before.count + marks.after.count == 0;
        let mut frames = believable_spans(&starts, &ends, marks);
        frames.retain(|span| {
            is_whole_file
                || self.is_telling(span.start - marks.before.count..span.start)
                || self.is_telling(span.end..span.end + marks.after.count)
        });
        frames
    }

    /// An edited range that kept its first or last line, and one more landmark. Only lines `within`
    /// are taken for its own.
    pub fn between_own_ends(
        &self,
        marks: &Landmarks,
        within: &Range<usize>,
    ) -> Option<Range<usize>> {
        let first = self.only_telling_line(marks.first, within);
        let last = self.only_telling_line(marks.last, within);
        first.or(last)?;
        let starts = match first {
            Some(line) => vec![line],
            None => self.starts_after_context(marks)?,
        };
        let ends = match last {
            Some(line) => vec![line + 1],
            None => self.ends_before_context(marks)?,
        };
        only(believable_spans(&starts, &ends, marks))
    }

    fn only_telling_line(&self, hash: Hash, within: &Range<usize>) -> Option<usize> {
        let lines = self.starts_of_line(hash);
        let from = lines.partition_point(|line| *line < within.start);
        let line = *only(lines[from..].iter().take_while(|line| **line < within.end))?;
        self.is_telling(line..line + 1).then_some(line)
    }
}

/// An edit may double a range, and add a little more.
fn believable_spans(starts: &[usize], ends: &[usize], marks: &Landmarks) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    for &start in starts {
        for &end in ends {
            if start < end && end - start <= 2 * marks.selected.count + 3 {
                spans.push(start..end);
            }
        }
    }
    spans
}
