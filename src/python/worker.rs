//! Works on other threads, while Python's own shows what they report and waits for Ctrl-C.

use pyo3::prelude::*;
use run::{Observer, Progress, Session};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

pyo3::import_exception!(planfit.errors, InputError);
pyo3::import_exception!(planfit.errors, UsageError);

const TICK: Duration = Duration::from_millis(50);
/// Cancelled work that takes longer to end does so in the background.
const GRACE: Duration = Duration::from_millis(600);

pub fn input_error(error: impl std::fmt::Display) -> PyErr {
    InputError::new_err(format!("{error:#}"))
}

/// A method of the listener, and its text.
type Message = (&'static str, String);

struct Relay {
    /// `None` says that the work has ended.
    messages: Sender<Option<Message>>,
    is_cancelled: AtomicBool,
}

impl Relay {
    /// After Ctrl-C nobody listens.
    fn send(&self, message: Option<Message>) {
        let _ = self.messages.send(message);
    }
}

impl Observer for Relay {
    fn note(&self, text: &str) {
        self.send(Some(("note", text.into())));
    }

    fn warn(&self, text: &str) {
        self.send(Some(("warn", text.into())));
    }

    fn progress(&self, progress: Progress) {
        self.send(Some((
            "progress",
            if progress.is_over { String::new() } else { cli::terminal::status(progress) },
        )));
    }

    fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }
}

/// How one call runs: the attributes of Python's `Listener`, and the listener itself.
pub struct Worker<'py> {
    listener: Bound<'py, PyAny>,
    seed: u64,
    /// 0 stands for all cores.
    pub threads: usize,
}

impl<'a, 'py> FromPyObject<'a, 'py> for Worker<'py> {
    type Error = PyErr;

    fn extract(listener: Borrowed<'a, 'py, PyAny>) -> PyResult<Self> {
        let (seed, threads) = (listener.getattr("seed")?.extract()?, listener.getattr("threads")?.extract()?);
        Ok(Self { listener: listener.to_owned(), seed, threads })
    }
}

impl Worker<'_> {
    /// Each call has threads of its own, so that it survives a fork, and calls from several threads stay apart.
    pub fn run<T: Send + 'static>(
        self,
        work: impl FnOnce(&Session) -> anyhow::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let ((messages, mut heard), (outcome, ended)) = (mpsc::channel(), mpsc::channel());
        let relay = Arc::new(Relay { messages, is_cancelled: false.into() });
        let (session, own) = (Session { observer: relay.clone(), ..Session::new(self.seed) }, relay.clone());
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(cli::common::threads_or_allocated(self.threads));
        // The readers and the solver expect as much stack as a program's first thread has.
        let pool = pool.stack_size(8 << 20).build().map_err(input_error)?;
        pool.spawn(move || {
            let _ = outcome.send(catch_unwind(AssertUnwindSafe(|| work(&session))));
            own.send(None);
        });
        if let Err(interrupt) = self.listen(&mut heard) {
            relay.is_cancelled.store(true, Relaxed);
            let deadline = Instant::now() + GRACE;
            let wait = move || heard.recv_timeout(deadline.saturating_duration_since(Instant::now()));
            self.listener.py().detach(move || while let Ok(Some(_)) = wait() {});
            self.listener.call_method1("progress", ("",))?;
            return Err(interrupt);
        }
        ended.recv().expect("it has ended").unwrap_or_else(|panic| resume_unwind(panic)).map_err(input_error)
    }

    fn listen(&self, heard: &mut Receiver<Option<Message>>) -> PyResult<()> {
        let py = self.listener.py();
        loop {
            let heard = &mut *heard;
            match py.detach(move || heard.recv_timeout(TICK)) {
                Ok(None) => return Ok(()),
                Ok(Some((method, text))) => drop(self.listener.call_method1(method, (text,))?),
                Err(_) => {}
            }
            py.check_signals()?;
        }
    }
}
