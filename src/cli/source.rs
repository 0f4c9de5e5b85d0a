//! `--checkpoint`, for the commands that only read one.

use std::path::PathBuf;

use saltus::Result;
use saltus::internal::census::Job;

use super::sink::Sink;
use super::tell;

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
