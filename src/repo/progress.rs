//! A progress bar that appears only on a terminal, and only once the work has proved long.
//!
//! Work nests, and runs on many threads, but there is one line to draw on. It shows the latest
//! task that has been going for a while. A thread of its own draws it, so that a task which is
//! stuck on one slow step is seen too.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(400);
const BETWEEN_DRAWS: Duration = Duration::from_millis(100);

const BAR: &str = "{spinner} {msg} {wide_bar} {pos}/{len}";
const BAR_OF_BYTES: &str = "{spinner} {msg} {wide_bar} {decimal_bytes}/{decimal_total_bytes}";
const COUNTER: &str = "{spinner} {msg} {pos}";
const SPINNER: &str = "{spinner} {msg}";

static SCREEN: Mutex<Screen> = Mutex::new(Screen {
    tasks: Vec::new(),
    shown: None,
});

/// The first use starts the thread that draws. The lines of `--verbose` would tear a bar apart.
static IS_DRAWN: LazyLock<bool> = LazyLock::new(|| {
    std::io::stderr().is_terminal()
        && !log::log_enabled!(log::Level::Debug)
        && thread::Builder::new().spawn(keep_drawing).is_ok()
});

/// A task, which lasts until this is dropped.
pub struct Progress(Option<Arc<Task>>);

struct Task {
    label: &'static str,
    template: &'static str,
    total: u64,
    done: AtomicU64,
    started: Instant,
}

struct Screen {
    /// The oldest first.
    tasks: Vec<Arc<Task>>,
    /// Dropping the bar clears its line.
    shown: Option<(Arc<Task>, ProgressBar)>,
}

impl Progress {
    pub fn new(label: &'static str, total: usize) -> Self {
        Self::start(label, BAR, total as u64)
    }

    /// For work whose size is known only at its end.
    pub fn counting(label: &'static str) -> Self {
        Self::start(label, COUNTER, 0)
    }

    /// For work that has no steps to count.
    pub fn waiting(label: &'static str) -> Self {
        Self::start(label, SPINNER, 0)
    }

    pub fn of_bytes(label: &'static str, total: u64) -> Self {
        Self::start(label, BAR_OF_BYTES, total)
    }

    pub fn advance(&self, steps: usize) {
        if let Some(task) = &self.0 {
            task.done.fetch_add(steps as u64, Ordering::Relaxed);
        }
    }

    fn start(label: &'static str, template: &'static str, total: u64) -> Self {
        if !*IS_DRAWN {
            return Self(None);
        }
        let task = Arc::new(Task {
            label,
            template,
            total,
            done: AtomicU64::new(0),
            started: Instant::now(),
        });
        screen().tasks.push(Arc::clone(&task));
        Self(Some(task))
    }
}

/// The line is clear by the time that the command prints anything.
impl Drop for Progress {
    fn drop(&mut self) {
        let Some(task) = &self.0 else { return };
        let mut screen = screen();
        screen.tasks.retain(|other| !Arc::ptr_eq(other, task));
        screen.shown.take_if(|(shown, _)| Arc::ptr_eq(shown, task));
    }
}

fn screen() -> MutexGuard<'static, Screen> {
    SCREEN.lock().unwrap_or_else(PoisonError::into_inner)
}

fn keep_drawing() {
    loop {
        thread::sleep(BETWEEN_DRAWS);
        screen().draw();
    }
}

impl Screen {
    fn draw(&mut self) {
        let mut tasks = self.tasks.iter();
        let Some(task) = tasks.rfind(|task| task.started.elapsed() >= PATIENCE) else {
            return;
        };
        self.shown.take_if(|(shown, _)| !Arc::ptr_eq(shown, task));
        let first_draw = || (Arc::clone(task), task.bar());
        let (_, bar) = self.shown.get_or_insert_with(first_draw);
        bar.set_position(task.done.load(Ordering::Relaxed));
        bar.tick();
    }
}

impl Task {
    fn bar(&self) -> ProgressBar {
        let style = ProgressStyle::with_template(self.template);
        ProgressBar::new(self.total)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_message(self.label)
            .with_finish(ProgressFinish::AndClear)
    }
}
