//! The flags that say what a command may use, and how it is watched while it runs.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use saltus::internal::census::{Allowance, Job, Watcher};
use saltus::internal::engine::{Hardware, thread_pool};
use saltus::{Backend, Error, Game, Result};

use super::follow::Display;
use super::{args, interrupt, tell};

const MAX_THREADS: u64 = 1024;

/// `--threads` and `--memory`.
#[derive(clap::Args)]
#[command(next_help_heading = "Resources")]
pub struct Allowances {
    /// How many threads to use [default: one a core]
    #[arg(long, value_name = "T", value_parser = threads)]
    threads: Option<usize>,
    /// The most memory to plan for, such as 512MiB or 8G [default: half of what there is]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    memory: Option<u64>,
}

impl Allowances {
    pub fn allowance(&self) -> Allowance {
        Allowance::new(self.memory)
    }

    /// Runs `work` with the threads asked for as rayon's current pool.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        thread_pool(self.threads.unwrap_or(0))?.install(work)
    }

    /// The default census of `games` on the processor, within these limits.
    pub fn job(&self, games: impl IntoIterator<Item = Game>, heaps: usize) -> Job {
        Job {
            heaps,
            threads: self.threads.unwrap_or(0),
            memory: self.memory,
            hardware: Backend::Cpu.into(),
            ..Job::new(games)
        }
    }
}

/// `--backend` and the adapters, with the limits.
#[derive(clap::Args)]
#[command(next_help_heading = "Resources")]
pub struct Resources {
    /// What computes the values
    #[arg(long, value_enum, default_value = "auto")]
    backend: BackendName,
    /// Use this adapter of `saltus devices`: its index, its PCI id or part of its name; may be repeated
    #[arg(long, value_name = "NAME")]
    adapter: Vec<String>,
    /// The most memory to use on each adapter [default: four fifths of its own, or else half of --memory]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    gpu_memory: Option<u64>,
    #[command(flatten)]
    limits: Allowances,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum BackendName {
    /// The cores, joined in a long job by every hardware GPU
    Auto,
    /// Compute shaders on any adapter, a software one too
    Gpu,
    /// The fastest method on the processor
    Cpu,
    /// The textbook enumeration
    Direct,
}

impl Resources {
    pub fn allowance(&self) -> Allowance {
        self.limits.allowance()
    }

    /// The default census of `games` on these resources.
    pub fn job(&self, games: impl IntoIterator<Item = Game>, heaps: usize) -> Job {
        let backend = match self.backend {
            BackendName::Auto => Backend::Auto,
            BackendName::Gpu => Backend::Gpu,
            BackendName::Cpu => Backend::Cpu,
            BackendName::Direct => Backend::Direct,
        };
        let warn = |warning: &str| tell(format_args!("warning: {warning}"));
        let hardware = Hardware { backend, adapters: self.adapter.clone(), gpu_memory: self.gpu_memory, warn };
        Job { hardware, ..self.limits.job(games, heaps) }
    }
}

/// `--checkpoint` and how often it is saved.
#[derive(clap::Args)]
#[command(next_help_heading = "Long runs")]
pub struct Saving {
    /// Save here as the run goes; the same command resumes, also with a larger --heaps
    #[arg(long, value_name = "FILE")]
    pub checkpoint: Option<PathBuf>,
    /// The seconds between two saves
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    pub save_every: Duration,
}

impl Saving {
    /// `job`, with these saves.
    pub fn of(&self, job: Job) -> Job {
        Job { checkpoint: self.checkpoint.clone(), save_every: self.save_every, ..job }
    }

    /// Says how to go on, if `error` is an interruption.
    pub fn advise(&self, error: &Error) {
        if let (Error::Cancelled, Some(path)) = (error, self.checkpoint.as_ref().filter(|path| path.exists())) {
            tell(format_args!("The same command resumes from {}.", path.display()));
        }
    }
}

/// A progress callback that draws a bar, and cancels on a signal that [`interrupt::catch`] has caught.
pub fn watcher() -> impl Watcher {
    let mut display = Display::new(None);
    move |progress| {
        display.show(progress);
        unless_interrupted()
    }
}

pub fn unless_interrupted() -> ControlFlow<()> {
    if interrupt::requested() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

pub fn threads(text: &str) -> Result<usize, String> {
    match args::count(text)? {
        threads @ 1..=MAX_THREADS => Ok(threads as usize),
        _ => Err(format!("give 1 to {MAX_THREADS} threads")),
    }
}

fn size(text: &str) -> Result<u64, String> {
    let bytes = args::count(text).or_else(|_| text.trim().parse().map(|size: bytesize::ByteSize| size.0));
    bytes.map_err(|_| "expected a size such as 512MiB or 8G".into())
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.trim().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or_else(|| "expected a number of seconds, such as 60 or 0.5".into())
}
