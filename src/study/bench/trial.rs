//! What the timed runs of the kernels found, and the file that they go to.

use std::io::Write;
use std::path::PathBuf;

use crate::Result;

/// The trials on one adapter.
#[derive(Clone, Debug)]
pub struct CardStudy {
    /// The adapter.
    pub hardware: String,
    /// Whether it runs on the processor.
    pub software: bool,
    /// The driver's name and version.
    pub driver: String,
    /// The first has the settings that the study began with. Any others are a sweep's.
    pub trials: Vec<Trial>,
    /// How the settings that a census now gets differ from the usual ones.
    pub changes: Vec<String>,
    /// Where a sweep saved its settings.
    pub saved_to: Option<PathBuf>,
}

/// Some classes computed on an adapter, with every dispatch timed.
#[derive(Clone, Debug)]
pub struct Trial {
    /// How many classes ran.
    pub classes: usize,
    /// How far.
    pub heaps: usize,
    /// The setting that was changed, such as `parts=4096`, if any.
    pub setting: String,
    /// Whether that setting was faster, and stayed for the later trials.
    pub kept: bool,
    /// The wall time.
    pub seconds: f64,
    /// One for each kernel.
    pub kernels: Vec<KernelRow>,
}

/// One kernel's share of a trial.
#[derive(Clone, Debug)]
pub struct KernelRow {
    /// The kernel.
    pub name: &'static str,
    /// By the device's timestamps, if it has them.
    pub seconds: Option<f64>,
    /// What it read from the tables, in tiles of 512 bytes.
    pub tiles: u64,
    /// Workgroups.
    pub launched: u64,
    /// Those that found nothing to do.
    pub idle: u64,
    /// Batches of parts that were tested.
    pub batches: u64,
    /// Cells read, parts tested and pairs summed.
    pub work: u64,
}

impl Trial {
    /// The time in the kernels, which leaves out compiling them. Without timestamps, the wall time.
    pub fn kernel_seconds(&self) -> f64 {
        self.kernels.iter().filter_map(|kernel| kernel.seconds).reduce(|a, b| a + b).unwrap_or(self.seconds)
    }
}

/// One line for each kernel of each trial.
pub fn write_trials(studies: &[CardStudy], out: impl Write) -> Result<()> {
    let mut csv = csv::Writer::from_writer(out);
    let header = "hardware,software,classes,heaps,setting,kept,kernel,seconds,tiles,launched,idle,batches,work";
    csv.write_record(header.split(','))?;
    for CardStudy { hardware, software, trials, .. } in studies {
        for Trial { classes, heaps, setting, kept, kernels, .. } in trials {
            for KernelRow { name, seconds, tiles, launched, idle, batches, work } in kernels {
                let seconds = seconds.map(|seconds| format!("{seconds:.6}"));
                let counts = (tiles, launched, idle, batches, work);
                csv.serialize((hardware, software, classes, heaps, setting, kept, name, seconds, counts))?;
            }
        }
    }
    Ok(csv.flush()?)
}
