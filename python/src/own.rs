//! A game whose rule is a Python function. It runs on the calling thread, since every heap needs the GIL.

use std::cell::RefCell;

use pyo3::prelude::*;
use saltus::ask::{OwnGame, Rule};
use saltus::internal::render::solution;
use saltus::{Error, Result};

use crate::call::exception;

/// A function from `saltus._own.checked`, and the exception that it raised, if it has.
struct Function<'py> {
    options: Bound<'py, PyAny>,
    raised: RefCell<Option<PyErr>>,
}

impl Rule for &Function<'_> {
    fn options(&self, heap: u64) -> Result<Vec<Vec<u64>>> {
        self.options.call1((heap,)).and_then(|options| options.extract()).map_err(|raised| {
            self.raised.replace(Some(raised));
            Error::Cancelled
        })
    }
}

/// What `answer` makes of the game of `options` up to `heaps`.
fn with_game<T>(
    options: Bound<PyAny>,
    heaps: u64,
    answer: impl FnOnce(OwnGame<&Function>) -> Result<T>,
) -> PyResult<T> {
    let function = Function { options, raised: RefCell::default() };
    let answer = OwnGame::compute(&function, heaps).and_then(answer);
    answer.map_err(|error| function.raised.take().unwrap_or_else(|| exception(error)))
}

/// A period, a saltus and a preperiod.
type Observed = Option<(u64, u64, u64)>;

/// The values up to `heaps`, and the pattern that they show.
#[pyfunction]
pub fn own_values(options: Bound<PyAny>, heaps: u64) -> PyResult<(Vec<u32>, Observed)> {
    with_game(options, heaps, |game| {
        Ok((game.values().to_vec(), game.pattern().map(|it| (it.period, it.saltus, it.preperiod))))
    })
}

/// As `saltus solve --json`.
#[pyfunction]
pub fn own_solve(options: Bound<PyAny>, heaps: Vec<u64>, limit: usize) -> PyResult<String> {
    with_game(options, heaps.iter().copied().max().unwrap_or(0), |game| {
        let mut line = Vec::new();
        solution::write_json(&mut line, &heaps, &game.solve(&heaps, limit)?)?;
        Ok(String::from_utf8_lossy(&line).into_owned())
    })
}
