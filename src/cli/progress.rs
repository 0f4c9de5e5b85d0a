//! A progress bar with the time left, on stderr and only on a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const STEPS: u64 = 1_000_000;

/// Clears itself when dropped.
pub struct Bar(ProgressBar);

impl Bar {
    pub fn new() -> Bar {
        let style = ProgressStyle::with_template("{bar:30} {percent:>3}%  {eta} left  {wide_msg}")
            .expect("the template is constant");
        Bar(ProgressBar::new(STEPS).with_style(style).with_finish(ProgressFinish::AndClear))
    }

    /// `done` is the share of the expected time, from 0 to 1.
    pub fn show(&self, done: f64, message: impl FnOnce() -> String) {
        if !self.0.is_hidden() {
            self.0.set_position((done * STEPS as f64) as u64);
            self.0.set_message(message());
        }
    }
}

/// Draws the share of the work that is done and the heap reached, until it is dropped.
pub fn heap_bar() -> impl FnMut(f64, usize) {
    let bar = Bar::new();
    move |done, heap| bar.show(done, || format!("heap {heap}"))
}
