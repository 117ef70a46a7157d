//! A progress bar that appears only on a terminal, and only once the work has proved long.

use std::io::IsTerminal;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(400);

pub struct Progress {
    label: &'static str,
    total: u64,
    counts_bytes: bool,
    done: AtomicU64,
    show_from: Option<Instant>,
    bar: OnceLock<ProgressBar>,
}

impl Progress {
    pub fn new(label: &'static str, total: usize) -> Self {
        let show_from = std::io::stderr()
            .is_terminal()
            .then(|| Instant::now() + PATIENCE);
        Self {
            label,
            total: total as u64,
            counts_bytes: false,
            done: AtomicU64::new(0),
            show_from,
            bar: OnceLock::new(),
        }
    }

    /// For work whose size is known only at its end.
    pub fn counting(label: &'static str) -> Self {
        Self::new(label, 0)
    }

    pub fn of_bytes(label: &'static str, total: u64) -> Self {
        Self {
            total,
            counts_bytes: true,
            ..Self::counting(label)
        }
    }

    pub fn advance(&self, steps: usize) {
        let Some(show_from) = self.show_from else {
            return;
        };
        let done = self.done.fetch_add(steps as u64, Ordering::Relaxed) + steps as u64;
        if Instant::now() >= show_from {
            self.bar.get_or_init(|| self.draw()).set_position(done);
        }
    }

    fn draw(&self) -> ProgressBar {
        let template = match self.total {
            0 => "{msg} {pos}",
            _ if self.counts_bytes => "{msg} {wide_bar} {decimal_bytes}/{decimal_total_bytes}",
            _ => "{msg} {wide_bar} {pos}/{len}",
        };
        let style =
            ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        ProgressBar::new(self.total)
            .with_style(style)
            .with_message(self.label)
            .with_finish(ProgressFinish::AndClear)
    }
}
