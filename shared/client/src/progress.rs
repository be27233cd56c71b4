use std::io::{IsTerminal, Write};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use triage_text as text;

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
        let thread = std::thread::Builder::new().stack_size(128 << 10).spawn(move || {
            let mut stderr = std::io::stderr();
            let is_terminal = stderr.is_terminal();
            let pause = Duration::from_secs(if is_terminal { 1 } else { 15 });
            let started = Instant::now();
            let mut shown = false;
            while stopped.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                let line = format!("{what} ({}s)", started.elapsed().as_secs());
                let _ = if is_terminal {
                    write!(stderr, "\r{line}")
                } else {
                    writeln!(stderr, "{line}")
                };
                shown = true;
            }
            if shown && is_terminal {
                let _ = write!(stderr, "\r{}\r", " ".repeat(79));
            }
        });
        Self { running: thread.ok().map(|thread| (stop, thread)) }
    }

    /// One lasting line on standard error, such as a step of a wait.
    pub fn say(line: &str) {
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

/// Shows on a terminal how many of a known number of jobs are done, until dropped.
pub struct Bar {
    done: AtomicUsize,
    total: usize,
}

impl Bar {
    const WIDTH: usize = 30;

    pub fn start(total: usize) -> Self {
        HAS_BAR.store(true, Ordering::Relaxed);
        let bar = Self { done: AtomicUsize::new(0), total: total.max(1) };
        bar.draw(0);
        bar
    }

    pub fn advance(&self) {
        self.draw(self.done.fetch_add(1, Ordering::Relaxed) + 1);
    }

    fn draw(&self, done: usize) {
        let filled = "#".repeat(done * Self::WIDTH / self.total);
        Self::overwrite(&format!("[{filled:-<0$}] {done}/{1}", Self::WIDTH, self.total));
    }

    fn overwrite(line: &str) {
        if std::io::stderr().is_terminal() {
            let _ = write!(std::io::stderr(), "\r{line:<0$}\r", Self::WIDTH + 16);
        }
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        HAS_BAR.store(false, Ordering::Relaxed);
        Self::overwrite("");
    }
}
