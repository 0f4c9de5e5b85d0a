//! `--checkpoint`, for the commands that only read one.

use std::path::PathBuf;
use std::time::Duration;

use saltus::{Resources, Result, Saving};

use super::interrupt;
use super::resources::seconds;
use super::sink::Sink;

#[derive(clap::Args)]
pub struct Source {
    /// Start from the values in this checkpoint, which may hold other games too and is only read
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
}

impl Source {
    /// `resources` with the checkpoint, which `sink` must leave alone.
    pub fn added_to(&self, mut resources: Resources, sink: &Sink) -> Result<Resources> {
        self.checkpoint.iter().try_for_each(|path| sink.apart_from(path, "the checkpoint"))?;
        resources.checkpoint = self.checkpoint.clone();
        Ok(resources)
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
    /// [`Source::added_to`], with the saves.
    pub fn added_to(&self, resources: Resources, sink: &Sink) -> Result<Resources> {
        let mut resources = self.source.added_to(resources, sink)?;
        if let Some(save_every) = self.save_every {
            interrupt::catch();
            resources.saving = Saving::SlidingWindow;
            resources.save_every = save_every;
        }
        Ok(resources)
    }
}
