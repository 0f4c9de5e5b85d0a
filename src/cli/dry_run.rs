//! `saltus census --dry-run`.

use std::time::{Duration, Instant};

use bytesize::ByteSize;
use saltus::Result;
use saltus::internal::census::{Estimate, Job, estimate};

use super::Status;
use super::progress::duration;
use super::sink::Sink;

/// Up to this many times the trial's depth, the figures have been within a factor of two.
const TRUSTED: usize = 10;

pub fn run(job: &Job, patience: Duration) -> Result<Status> {
    let began = Instant::now();
    let Estimate { seconds, bytes, shortage, games, threads, depth } = estimate(job, patience)?;
    let (heaps, took) = (job.heaps, began.elapsed().as_secs_f64());
    let count = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let time = if seconds < 10.0 { format!("{seconds:.1}s") } else { duration(seconds) };
    Sink::Stdout.write(|out| {
        let (games, threads) = (count(games, "code"), count(threads, "thread"));
        writeln!(out, "{games} to heap {heaps} on {threads}, from a trial to heap {depth} that took {took:.1} s:")?;
        writeln!(out, "  time         about {time}\n  peak memory  about {}", ByteSize(bytes))?;
        if let Some(shortage) = shortage {
            writeln!(out, "Expect a refusal: the job {shortage}.")?;
        }
        if heaps / TRUSTED > depth {
            let times = heaps / depth;
            writeln!(out, "The job is {times} times as deep, so these are rough. --dry-run=SECONDS tries for longer.")?;
        }
        Ok(())
    })?;
    Ok(Status::Done)
}
