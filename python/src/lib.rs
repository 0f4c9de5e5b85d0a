//! The native half of the Python package. `saltus/__init__.py` checks the arguments and documents the functions.
//!
//! Each function makes a request of `saltus::ask`. The answers cross as the JSON that the commands write, so the two
//! cannot disagree.

mod call;
mod own;
mod settings;

use std::time::Duration;

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use saltus::ask::{
    self, CheckRequest, Checked, ClassifyRequest, FindRequest, MisereRequest, ProveRequest, SolveRequest, StatsRequest,
    ValuesRequest,
};
use saltus::internal::game::{Family, Roster, spreadsheet_warning};
use saltus::internal::render::{finding, proof, solution};
use saltus::{Board, Budget, Census, Error, Game, Pattern, Result, Sequence};

use call::{Undecided, call};
use settings::{Settings, Window};

/// A game's values, which Python copies into an array a piece at a time.
#[pyclass(frozen, module = "saltus._native")]
struct Values(Sequence);

#[pymethods]
impl Values {
    /// The values of `count` heaps from `start`, as 64-bit integers in the machine's byte order.
    fn piece<'py>(&self, py: Python<'py>, start: u64, count: usize) -> Bound<'py, PyBytes> {
        let bytes = py.detach(|| Vec::from_iter(self.0.values_from(start).take(count).map(u64::to_ne_bytes)));
        PyBytes::new(py, bytes.as_flattened())
    }
}

/// The values from the first of `heaps` to the second. The caller has checked their order.
#[pyfunction]
fn values(
    py: Python,
    code: String,
    heaps: (u64, u64),
    prove: bool,
    seconds: Option<u64>,
    settings: Settings,
) -> PyResult<Values> {
    let (start, last) = heaps;
    call(py, &settings, move |resources, on_progress| {
        let mut request = ValuesRequest::new(code.parse()?, last);
        let count = last - start + 1;
        let room = resources.allowance().bytes() / 8;
        if count > room {
            let advice = "raise memory, or ask for fewer";
            return Err(Error::Input(format!("the memory holds an array of {room} values, not {count}; {advice}")));
        }
        request.prove = prove;
        request.time = seconds.map(Duration::from_secs);
        request.resources = resources;
        ask::values(&request, on_progress).map(Values)
    })
}

/// A line of JSON for each row. The `codes` come with the limit for a set's wildcards. With none, it takes every code of `digits`.
#[pyfunction]
fn census(
    py: Python,
    codes: Option<(Vec<String>, Option<u32>)>,
    digits: usize,
    octal: bool,
    automatic: bool,
    window: Window,
    settings: Settings,
) -> PyResult<Vec<String>> {
    call(py, &settings, move |resources, on_progress| {
        let mut roster = Roster::new(octal);
        let games = match codes {
            Some((codes, moves)) => {
                let family = |code: &String| Ok(code.parse::<Family>()?.with_moves(moves));
                let families = codes.iter().map(family).collect::<Result<Vec<_>>>()?;
                resources.allowance().admit(families.iter().map(|family| family.count(octal)).sum::<Result<_>>()?)?;
                families.iter().try_for_each(|family| roster.add(family, family.text()))?;
                roster.games()
            }
            None => {
                resources.allowance().admit(Game::count(digits, octal)?)?;
                if octal { Game::octal(digits)? } else { Game::hexadecimal(digits)? }
            }
        };
        let mut census = Census::new(games).heaps(window.heaps).prove(window.budget()).automatic(automatic);
        if let Some(max_period) = window.max_period {
            census = census.max_period(max_period);
        }
        let outcome = census.resources(resources).run_with(on_progress)?.named(&roster);
        Ok(outcome.rows().iter().map(|row| serde_json::to_string(row).expect("a row is JSON")).collect())
    })
}

/// As `saltus classify --json`.
#[pyfunction]
fn classify(py: Python, code: String, window: Window, settings: Settings) -> PyResult<String> {
    call(py, &settings, move |resources, on_progress| {
        if code.parse::<Family>()?.is_wild() {
            return Err(Error::Input(format!("{code:?} is a family; saltus.census takes those")));
        }
        let game: Game = code.parse()?;
        let mut request = ClassifyRequest::new([game.clone()]);
        request.heaps = window.heaps;
        request.max_period = window.max_period;
        request.budget = window.budget();
        request.resources = resources;
        let outcome = ask::classify(&request, on_progress)?;
        Ok(serde_json::to_string(&finding::json(outcome.entry(&game), code.trim())).map_err(std::io::Error::from)?)
    })
}

/// As `saltus prove`, with the answer and the certificate in one JSON object.
#[pyfunction]
fn prove(
    py: Python,
    code: String,
    pattern: Option<(u64, u64, u64)>,
    needs_certificate: bool,
    window: Window,
    settings: Settings,
) -> PyResult<String> {
    call(py, &settings, move |resources, on_progress| {
        let mut request = ProveRequest::new(code.parse()?);
        request.pattern = pattern.map(|(period, saltus, preperiod)| Pattern { period, saltus, preperiod });
        request.heaps = window.heaps;
        request.budget = window.budget().unwrap_or_default();
        request.needs_certificate = needs_certificate;
        request.resources = resources;
        Ok(proof::json(&ask::prove(&request, on_progress)?).to_string())
    })
}

/// As `saltus solve --json`. The flags are `--board` and `--misere`.
#[pyfunction]
fn solve(
    py: Python,
    code: String,
    heaps: Vec<u64>,
    flags: (bool, bool),
    limit: usize,
    seconds: Option<u64>,
    settings: Settings,
) -> PyResult<String> {
    call(py, &settings, move |resources, on_progress| {
        let (board, misere) = flags;
        let mut request = SolveRequest::new(code.parse()?, heaps);
        request.board = if board { Board::required(&code)? } else { None };
        request.limit = limit;
        request.time = seconds.map(Duration::from_secs);
        request.resources = resources;
        let mut line = Vec::new();
        match misere {
            true => solution::write_misere_json(&mut line, &request.heaps, &ask::solve_misere(&request, on_progress)?)?,
            false => solution::write_json(&mut line, &request.heaps, &ask::solve(&request, on_progress)?)?,
        }
        Ok(String::from_utf8_lossy(&line).into_owned())
    })
}

/// As `saltus misere --json`, with the certificate.
#[pyfunction]
fn misere(py: Python, code: String, heaps: Option<usize>, budget: Option<u64>, settings: Settings) -> PyResult<String> {
    call(py, &settings, move |resources, on_progress| {
        let mut request = MisereRequest::new(code.parse()?);
        request.heaps = heaps;
        request.budget = budget.map_or(request.budget, Budget);
        request.resources = resources;
        let found = ask::misere(&request, on_progress)?;
        Ok(serde_json::to_string(&(&found, found.certificate())).map_err(std::io::Error::from)?)
    })
}

/// A row of `saltus stats`, as JSON.
#[pyfunction]
fn stats(
    py: Python,
    code: String,
    heaps: usize,
    mask: Option<String>,
    depth: bool,
    settings: Settings,
) -> PyResult<String> {
    call(py, &settings, move |resources, on_progress| {
        let mut request = StatsRequest::new([code.parse()?]);
        request.heaps = heaps;
        request.mask = mask;
        request.depth = depth;
        request.resources = resources;
        Ok(serde_json::to_string(&ask::stats(&request, on_progress)?[0]).map_err(std::io::Error::from)?)
    })
}

/// The first word of `saltus check`, and the rest of its sentence.
#[pyfunction]
fn check(py: Python, certificate: String, budget: Option<u64>, settings: Settings) -> PyResult<(&'static str, String)> {
    call(py, &settings, move |resources, on_progress| {
        let mut request = CheckRequest::new(certificate.parse()?);
        request.budget = budget.map_or(request.budget, Budget);
        request.resources = resources;
        Ok(match ask::check(&request, on_progress)? {
            Checked::True(claim) => ("true", claim),
            Checked::False(cause) => ("false", cause),
            Checked::Undecided(cause) => ("undecided", cause),
        })
    })
}

/// The code, the id, the shift and the name of a game.
type Found = (String, String, i64, &'static str);

/// The rows of `saltus find`.
#[pyfunction]
fn find(
    py: Python,
    values: Vec<u64>,
    digits: usize,
    octal: bool,
    among: Vec<String>,
    moves: Option<u32>,
    settings: Settings,
) -> PyResult<Vec<Found>> {
    call(py, &settings, move |resources, on_progress| {
        let mut request = FindRequest::new(values);
        request.digits = digits;
        request.octal = octal;
        let mut roster = Roster::new(octal).with_moves(moves);
        among.iter().try_for_each(|code| roster.add(&code.parse()?, ""))?;
        request.among = roster.games();
        request.resources = resources;
        let matches = ask::find(&request, on_progress)?.list.into_iter();
        Ok(matches.map(|it| (it.game.to_string(), it.game.id(), it.shift, it.name().unwrap_or_default())).collect())
    })
}

/// Why `code` may have been damaged by a spreadsheet, if it looks so.
#[pyfunction]
fn doubt(code: &str) -> Option<String> {
    spreadsheet_warning(code)
}

/// What a heap is, if `name` is a game whose board has other sizes.
#[pyfunction]
fn board_note(name: &str) -> Option<&'static str> {
    Board::of(name).map(Board::note)
}

/// The code of the game that `text` names, or its id if the code is cut short.
#[pyfunction]
fn spelling(py: Python, text: &str) -> PyResult<String> {
    let game: Game = py.detach(|| text.parse()).map_err(call::exception)?;
    Ok(Some(game.to_string()).filter(|code| code.parse::<Game>().is_ok()).unwrap_or_else(|| game.id()))
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("MAX_HEAP", ask::MAX_HEAP)?;
    module.add("Undecided", module.py().get_type::<Undecided>())?;
    module.add_class::<Values>()?;
    module.add_function(wrap_pyfunction!(values, module)?)?;
    module.add_function(wrap_pyfunction!(census, module)?)?;
    module.add_function(wrap_pyfunction!(classify, module)?)?;
    module.add_function(wrap_pyfunction!(prove, module)?)?;
    module.add_function(wrap_pyfunction!(solve, module)?)?;
    module.add_function(wrap_pyfunction!(misere, module)?)?;
    module.add_function(wrap_pyfunction!(stats, module)?)?;
    module.add_function(wrap_pyfunction!(check, module)?)?;
    module.add_function(wrap_pyfunction!(find, module)?)?;
    module.add_function(wrap_pyfunction!(own::own_values, module)?)?;
    module.add_function(wrap_pyfunction!(own::own_solve, module)?)?;
    module.add_function(wrap_pyfunction!(board_note, module)?)?;
    module.add_function(wrap_pyfunction!(spelling, module)?)?;
    module.add_function(wrap_pyfunction!(doubt, module)?)
}
