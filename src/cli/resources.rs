//! The flags that say what a command may use.

use std::path::PathBuf;
use std::time::Duration;

use saltus::{Backend, Error, Resources, Saving};

use super::{args, tell};

const MAX_THREADS: u64 = 1024;

/// `--threads` and `--memory`.
#[derive(clap::Args)]
#[command(next_help_heading = "Resources")]
pub struct LimitFlags {
    /// How many threads to use [default: one a core]
    #[arg(long, value_name = "T", value_parser = threads)]
    threads: Option<usize>,
    /// The most memory to plan for, such as 512MiB or 8G [default: half of what there is]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    memory: Option<u64>,
}

impl LimitFlags {
    /// The processor, within these limits.
    pub fn resources(&self) -> Resources {
        let mut resources = Resources::default();
        resources.threads = self.threads.unwrap_or(0);
        resources.memory = self.memory;
        resources.backend = Backend::Cpu;
        resources.warn = |warning| tell(format_args!("warning: {warning}"));
        resources
    }
}

/// `--backend` and the adapters, with the limits.
#[derive(clap::Args)]
#[command(next_help_heading = "Resources")]
pub struct ResourceFlags {
    /// What computes the values
    #[arg(long, value_enum, default_value = "auto")]
    backend: BackendName,
    /// Use this adapter of `saltus devices`: its index, its PCI id or part of its name; may be repeated
    #[arg(long, value_name = "NAME")]
    adapter: Vec<String>,
    /// The most memory to use on each adapter [default: four fifths of its own, or else a share of --memory]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    gpu_memory: Option<u64>,
    #[command(flatten)]
    limits: LimitFlags,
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

impl ResourceFlags {
    pub fn resources(&self) -> Resources {
        let mut resources = self.limits.resources();
        resources.backend = match self.backend {
            BackendName::Auto => Backend::Auto,
            BackendName::Gpu => Backend::Gpu,
            BackendName::Cpu => Backend::Cpu,
            BackendName::Direct => Backend::Direct,
        };
        resources.adapters = self.adapter.clone();
        resources.gpu_memory = self.gpu_memory;
        resources
    }
}

/// `--checkpoint` and how often it is saved.
#[derive(clap::Args)]
#[command(next_help_heading = "Long runs")]
pub struct SavingFlags {
    /// Save here as the run goes; the same command resumes, also with a larger --heaps
    #[arg(long, value_name = "FILE")]
    pub checkpoint: Option<PathBuf>,
    /// The seconds between two saves
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    pub save_every: Duration,
}

impl SavingFlags {
    /// `resources`, with these saves.
    pub fn added_to(&self, mut resources: Resources) -> Resources {
        resources.checkpoint = self.checkpoint.clone();
        resources.saving = Saving::Everything;
        resources.save_every = self.save_every;
        resources
    }

    /// Says how to go on, if `error` is an interruption.
    pub fn advise(&self, error: &Error) {
        if let (Error::Cancelled, Some(path)) = (error, self.checkpoint.as_ref().filter(|path| path.exists())) {
            tell(format_args!("The same command resumes from {}.", path.display()));
        }
    }
}

pub fn threads(text: &str) -> Result<usize, String> {
    Ok(args::count_in(text, 1..=MAX_THREADS, || format!("give 1 to {MAX_THREADS} threads"))? as usize)
}

fn size(text: &str) -> Result<u64, String> {
    let bytes = args::count(text).or_else(|_| text.trim().parse().map(|size: bytesize::ByteSize| size.0));
    bytes.map_err(|_| "expected a size such as 512MiB or 8G".into())
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.trim().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or_else(|| "expected a number of seconds, such as 60 or 0.5".into())
}
