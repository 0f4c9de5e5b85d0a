//! A progress bar with the time left, on stderr and only on a terminal.

use std::sync::OnceLock;
use std::time::Instant;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const STEPS: u64 = 1_000_000;

/// Clears itself when dropped.
pub struct Bar {
    bar: ProgressBar,
    /// The first share above 0, and when it came. A checkpoint may have supplied it, so it says nothing of the pace.
    first: OnceLock<(f64, Instant)>,
}

impl Bar {
    pub fn new() -> Bar {
        let style = ProgressStyle::with_template("{bar:30} {percent:>3}%  {prefix} left  {wide_msg}")
            .expect("the template is constant");
        Bar {
            bar: ProgressBar::new(STEPS).with_style(style).with_finish(ProgressFinish::AndClear),
            first: OnceLock::new(),
        }
    }

    /// `done` is the share of the expected time, from 0 to 1.
    pub fn show(&self, done: f64, message: impl FnOnce() -> String) {
        let first = (done > 0.0).then(|| *self.first.get_or_init(|| (done, Instant::now())));
        let first = first.filter(|&(share, _)| done > share);
        let left = first.map(|(share, at)| at.elapsed().as_secs_f64() * (1.0 - done) / (done - share));
        self.show_with(done, left, message);
    }

    /// Draws the share that is `done`, where the caller has its own forecast of the seconds `left`.
    pub fn show_with(&self, done: f64, left: Option<f64>, message: impl FnOnce() -> String) {
        if !self.bar.is_hidden() {
            self.bar.set_position((done * STEPS as f64) as u64);
            self.bar.set_prefix(left.map_or("?".into(), duration));
            self.bar.set_message(message());
        }
    }
}

/// Draws the share of the work that is done and the heap reached, until it is dropped.
pub fn heap_bar() -> impl FnMut(f64, usize) {
    let bar = Bar::new();
    move |done, heap| bar.show(done, || format!("heap {heap}"))
}

/// A time in its two largest units, such as `3h 20m`.
pub fn duration(seconds: f64) -> String {
    match seconds.round() as u64 {
        whole @ ..60 => format!("{whole}s"),
        whole @ ..3600 => format!("{}m {}s", whole / 60, whole % 60),
        whole @ ..86_400 => format!("{}h {}m", whole / 3600, whole / 60 % 60),
        whole => format!("{}d {}h", whole / 86_400, whole / 3600 % 24),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn times_have_two_units() {
        let shown = [0.2, 59.6, 3599.0, 12_000.0, 700_000.0].map(super::duration);
        assert_eq!(shown, ["0s", "1m 0s", "59m 59s", "3h 20m", "8d 2h"]);
    }
}
