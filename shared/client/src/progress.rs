use std::io::Write;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use triage_text as text;

const PAUSE_ON_A_TERMINAL: Duration = Duration::from_secs(1);
const PAUSE_IN_A_LOG: Duration = Duration::from_secs(15);

/// What is drawn on standard error. It is hidden if that is no terminal.
static DISPLAY: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);
/// While a bar is shown, it stands for all the work.
static HAS_BAR: AtomicBool = AtomicBool::new(false);

/// Says on standard error what is taking long, until dropped. Quick work shows nothing.
pub struct Progress {
    running: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Progress {
    pub fn start(what: &str) -> Self {
        if HAS_BAR.load(Ordering::Relaxed) {
            return Self { running: None };
        }
        let what = text::printable(&text::shorten(what, 70)).into_owned();
        let (stop, stopped) = mpsc::channel();
        let thread = std::thread::Builder::new().spawn(move || show_until(&stopped, &what));
        Self { running: thread.ok().map(|thread| (stop, thread)) }
    }

    /// One lasting line on standard error, such as a step of a wait.
    pub fn say(line: &str) {
        // `suspend` would panic if the terminal has gone.
        let _ = DISPLAY.clear();
        let _ = writeln!(std::io::stderr(), "{}", text::printable(line));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}

/// indicatif's own ticker draws at once, and writes nothing to a log.
fn show_until(stopped: &Receiver<()>, what: &str) {
    let status = DISPLAY.add(ProgressBar::no_length().with_style(style("{msg}")));
    let pause = if DISPLAY.is_hidden() { PAUSE_IN_A_LOG } else { PAUSE_ON_A_TERMINAL };
    while stopped.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
        let line = format!("{what} ({}s)", status.elapsed().as_secs());
        if DISPLAY.is_hidden() {
            Progress::say(&line);
        } else {
            status.set_message(line);
        }
    }
    remove(&status);
}

/// Shows on a terminal how many of a known number of jobs are done, until dropped.
pub struct Bar(ProgressBar);

impl Bar {
    pub fn start(total: usize) -> Self {
        HAS_BAR.store(true, Ordering::Relaxed);
        let style = style("[{bar:30}] {pos}/{len}").progress_chars("#-");
        let bar = DISPLAY.add(ProgressBar::new(total as u64).with_style(style));
        bar.force_draw();
        Self(bar)
    }

    pub fn advance(&self) {
        self.0.inc(1);
        // A count that is not drawn now would be missing until the next job ends.
        self.0.force_draw();
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        HAS_BAR.store(false, Ordering::Relaxed);
        remove(&self.0);
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the templates are fixed")
}

fn remove(bar: &ProgressBar) {
    bar.finish_and_clear();
    DISPLAY.remove(bar);
}
