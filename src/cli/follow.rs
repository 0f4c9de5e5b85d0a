//! Following a run: with a bar on a terminal, and with lines in a log.

use std::io::IsTerminal;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use saltus::ask::OnProgress;
use saltus::internal::census::Milestone;
use saltus::{Game, Progress, Resources, Result, Saving};

use super::forecast::Timeline;
use super::progress::{Bar, duration};
use super::{interrupt, tell};

/// No save is made while proofs are looked for, so a log gets a line once a save is this late.
const LATE_SAVE: Duration = Duration::from_secs(120);

/// A run's bar, and the estimate behind it.
struct Display {
    bar: Bar,
    /// The run's game, if it has just one.
    game: Option<Game>,
    began: Instant,
    timeline: Timeline,
    second_pass: bool,
    /// The latest share of the time that is done, and the seconds left.
    estimate: Option<(f64, f64)>,
}

impl Display {
    fn new(game: Option<Game>) -> Display {
        Display {
            bar: Bar::new(),
            game,
            began: Instant::now(),
            timeline: Timeline::default(),
            second_pass: false,
            estimate: None,
        }
    }

    fn show(&mut self, Progress { done, heap, sequences, reached, second_pass, .. }: Progress) {
        // Each pass over the heaps has a pace of its own.
        if std::mem::replace(&mut self.second_pass, second_pass) != second_pass {
            self.began = Instant::now();
            self.timeline = Timeline::default();
        }
        let left = (sequences > 0).then(|| self.timeline.left(done.sqrt(), self.seconds(), sequences == 1)).flatten();
        // The share of the work assumes a quadratic cost, and a sparse game is further on than that says.
        self.estimate = left.map(|left| (done.max(self.seconds() / (self.seconds() + left)), left));
        self.bar.show_with(self.estimate.map_or(done, |estimate| estimate.0), left, || match &self.game {
            _ if second_pass => format!("finding the depth, heap {reached} of {heap}"),
            _ if done >= 1.0 => "looking for proofs".into(),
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

/// Draws a bar with a forecast of the time left, and stops the run on a signal that has been caught.
pub fn with_bar() -> impl OnProgress {
    let mut display = Display::new(None);
    move |progress| {
        display.show(progress);
        unless_interrupted()
    }
}

/// Draws a bar for work whose share that is done is also its share of the time, so that it needs no forecast.
pub fn with_plain_bar() -> impl OnProgress {
    let bar = Bar::new();
    move |progress: Progress| {
        bar.show(progress.done, || format!("heap {}", progress.reached));
        unless_interrupted()
    }
}

/// Runs `work`, which may be long, with a bar on a terminal and lines in a log. If a signal stops it, this says how
/// far it got. `game` is the run's game, if it has just one.
pub fn follow<T>(
    game: Option<&Game>,
    resources: &Resources,
    work: impl FnOnce(&mut dyn OnProgress) -> Result<T>,
) -> Result<T> {
    let mut display = Display::new(game.cloned());
    let is_log = !std::io::stderr().is_terminal();
    let mut last_line = Instant::now();
    let saves = resources.checkpoint.is_some() && resources.saving != Saving::Nothing;
    let silence = if saves { resources.save_every.saturating_add(LATE_SAVE) } else { resources.save_every };
    let mut stop = None;
    let answer = work(&mut |progress: Progress| {
        display.show(progress);
        match progress.milestone {
            Some(milestone) if milestone.stopped => stop = Some(milestone),
            Some(milestone) if is_log => {
                tell(display.milestone(milestone));
                last_line = Instant::now();
            }
            _ if is_log && progress.sequences > 0 && last_line.elapsed() >= silence => {
                let mut place = display.place(progress.sequences, &format!("about heap {}", progress.reached));
                // The forecast covers only the values, so it says nothing of how long the proofs will take.
                if progress.done >= 1.0 {
                    place += ", looking for proofs";
                    display.estimate = None;
                }
                tell(display.line("Running", &place));
                last_line = Instant::now();
            }
            _ => {}
        }
        unless_interrupted()
    });
    display.estimate = None;
    let line = stop.map(|stop| display.milestone(stop));
    // The bar must be cleared before the line is written.
    drop(display);
    line.into_iter().for_each(tell);
    answer
}

fn unless_interrupted() -> ControlFlow<()> {
    if interrupt::requested() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}
