//! Following a run: with a bar on a terminal, and with lines in a log.

use std::io::IsTerminal;
use std::sync::mpsc::channel;
use std::time::Instant;

use saltus::internal::census::{Job, Milestone, Slider, Watcher};
use saltus::{Game, Outcome, Progress, Result};

use super::forecast::Timeline;
use super::progress::{Bar, duration};
use super::resources::unless_interrupted;
use super::tell;

/// A run's bar, and the estimate behind it.
pub struct Display {
    bar: Bar,
    /// The run's game, if it has just one.
    game: Option<Game>,
    began: Instant,
    timeline: Timeline,
    /// The latest share of the time that is done, and the seconds left.
    estimate: Option<(f64, f64)>,
}

impl Display {
    pub fn new(game: Option<Game>) -> Display {
        Display { bar: Bar::new(), game, began: Instant::now(), timeline: Timeline::default(), estimate: None }
    }

    pub fn show(&mut self, Progress { done, heap, sequences, reached, .. }: Progress) {
        let left = (sequences > 0).then(|| self.timeline.left(done.sqrt(), self.seconds(), sequences == 1)).flatten();
        // The share of the work assumes a quadratic cost, and a sparse game is further on than that says.
        self.estimate = left.map(|left| (done.max(self.seconds() / (self.seconds() + left)), left));
        self.bar.show_with(self.estimate.map_or(done, |estimate| estimate.0), left, || match &self.game {
            Some(game) => format!("{game}: heap {reached}"),
            None => format!("to heap {heap}, with {sequences} still open"),
        });
    }

    fn seconds(&self) -> f64 {
        self.began.elapsed().as_secs_f64()
    }

    /// A line for the log, which says what `happened` and `place`s the run.
    fn line(&self, happened: &str, place: &str) -> String {
        let outlook =
            |(done, left): (f64, f64)| format!(", {}% done, about {} left", (100.0 * done) as u8, duration(left));
        let outlook = self.estimate.map(outlook).unwrap_or_default();
        format!("{happened} after {}: {place}{outlook}.", duration(self.seconds()))
    }

    fn place(&self, sequences: usize, heaps: &str) -> String {
        match (&self.game, sequences) {
            (Some(game), _) => format!("{game} at {heaps}"),
            (None, 1) => format!("1 sequence at {heaps}"),
            (None, _) => format!("{sequences} sequences at {heaps}"),
        }
    }

    fn milestone(&self, Milestone { stopped, sequences, heaps: (least, most) }: Milestone) -> String {
        let heaps = if least == most { format!("heap {most}") } else { format!("heaps {least} to {most}") };
        self.line(if stopped { "Stopped" } else { "Saved" }, &self.place(sequences, &heaps))
    }
}

/// Runs a job that may be long. It stops on a signal that has been caught, and then says how far it got.
pub fn follow(job: Job) -> Result<Outcome> {
    follow_by(job, |job, watcher| job.run(watcher))
}

/// The same for some `work` of a slider.
pub fn follow_slider<T>(slider: &Slider, work: impl FnOnce(&Slider, &mut dyn Watcher) -> Result<T>) -> Result<T> {
    follow_by(slider.job.clone(), |job, watcher| work(&Slider { job: job.clone(), ..slider.clone() }, watcher))
}

fn follow_by<T>(job: Job, work: impl FnOnce(&Job, &mut dyn Watcher) -> Result<T>) -> Result<T> {
    let mut display = Display::new(job.games.first().filter(|_| job.games.len() == 1).cloned());
    let ((log, milestones), is_log) = (channel(), !std::io::stderr().is_terminal());
    let (job, mut last_line) = (Job { log: Some(log), ..job }, Instant::now());
    let mut stop = None;
    let mut drain = |display: &Display| {
        for milestone in milestones.try_iter() {
            match milestone {
                Milestone { stopped: true, .. } => stop = Some(milestone),
                _ if is_log => tell(display.milestone(milestone)),
                _ => {}
            }
        }
    };
    let outcome = work(&job, &mut |progress: Progress| {
        display.show(progress);
        drain(&display);
        if is_log && job.checkpoint.is_none() && progress.sequences > 0 && last_line.elapsed() >= job.save_every {
            let place = display.place(progress.sequences, &format!("about heap {}", progress.reached));
            tell(display.line("Running", &place));
            last_line = Instant::now();
        }
        unless_interrupted()
    });
    drain(&display);
    display.estimate = None;
    let line = stop.map(|stop| display.milestone(stop));
    drop(display);
    line.into_iter().for_each(tell);
    outcome
}
