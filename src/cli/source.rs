//! `--checkpoint`, for the commands that only read one.

use std::path::PathBuf;
use std::time::Duration;

use saltus::Result;
use saltus::internal::census::{Job, Slider};

use super::resources::seconds;
use super::sink::Sink;
use super::{interrupt, tell};

#[derive(clap::Args)]
pub struct Source {
    /// Start from the values in this checkpoint, which may hold other games too and is only read
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
}

impl Source {
    /// `job`, starting from the checkpoint, which `sink` must leave alone.
    pub fn of(&self, mut job: Job, sink: &Sink) -> Result<Job> {
        if let Some(path) = &self.checkpoint {
            sink.apart_from(path, "the checkpoint")?;
            job.source = Some(path.clone());
            job.hardware.warn = |warning| tell(format_args!("warning: {warning}"));
        }
        Ok(job)
    }
}

/// `--checkpoint`, for the commands that may also save a sliding window to it.
#[derive(clap::Args)]
pub struct SlidingSource {
    #[command(flatten)]
    source: Source,
    /// Also save a sparse game's sliding window to the checkpoint this often; the file need not exist
    #[arg(long, value_name = "SECONDS", requires = "checkpoint", value_parser = seconds)]
    save_every: Option<Duration>,
}

impl SlidingSource {
    /// [`Source::of`], with the saves.
    pub fn of(&self, job: Job, sink: &Sink) -> Result<Slider> {
        let mut job = self.source.of(job, sink)?;
        let Some(save_every) = self.save_every else { return Ok(Slider::new(job)) };
        interrupt::catch();
        let keep = job.source.clone();
        job.source.take_if(|path| !path.exists());
        Ok(Slider { keep, ..Slider::new(Job { save_every, ..job }) })
    }
}
