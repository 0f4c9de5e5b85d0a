//! The native half of the Python package. `saltus/__init__.py` checks the arguments and documents the functions.
//!
//! Results cross as the JSON that the commands write, so the two cannot disagree.

mod call;
mod settings;

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use saltus::internal::census::{Aim, Allowance, Automata, Finding, Job, Sequence};
use saltus::internal::engine::MAX_HEAPS;
use saltus::internal::game::{Family, Roster, spreadsheet_warning};
use saltus::internal::render::{finding, solution, words};
use saltus::internal::study::reach::{MAX_HEAP, reach_until};
use saltus::{Error, Game, Pattern};
use serde_json::json;

use call::{Stop, Undecided, call};
use settings::Settings;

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

/// Heaps `start..=last`. The caller has checked their order.
#[pyfunction]
fn values(
    py: Python,
    code: String,
    start: u64,
    last: u64,
    seconds: Option<u64>,
    settings: Settings,
) -> PyResult<Values> {
    let reached = call(py, move |stop| {
        let game: Game = code.parse()?;
        let job = Job { aim: Aim::Values, automata: Automata::Sparingly, ..settings.reading(&game)? };
        let (count, room) = (last - start + 1, Allowance::new(job.memory).bytes() / 8);
        if count > room {
            let advice = "raise memory, or ask for fewer";
            return Err(Error::Input(format!("the memory holds an array of {room} values, not {count}; {advice}")));
        }
        if last > MAX_HEAPS as u64 && job.budget.is_some() {
            return reach(job, last, seconds, stop);
        }
        Ok(Ok(Job { heaps: last as usize, ..job }.run(|_| stop.flow())?.entry(&game).sequence.clone()))
    })?;
    reached.map(Values).map_err(Undecided::new_err)
}

/// A line of JSON for each row. With no `codes`, it takes every code of `digits`.
#[pyfunction]
fn census(
    py: Python,
    codes: Option<Vec<String>>,
    digits: usize,
    octal: bool,
    automatic: bool,
    settings: Settings,
) -> PyResult<Vec<String>> {
    let checkpoint = settings.checkpoint.clone();
    let saves = checkpoint.is_some();
    let work = move |stop: &Stop| {
        let (mut roster, allowance) = (Roster::new(octal), Allowance::new(settings.memory));
        let games = match codes {
            Some(codes) => {
                let families = codes.iter().map(|code| code.parse()).collect::<Result<Vec<Family>, _>>()?;
                allowance.admit(families.iter().map(|family| family.size(octal)).sum())?;
                families.iter().try_for_each(|family| roster.add(family, family.text()))?;
                roster.games()
            }
            None => {
                allowance.admit(Game::count(digits, octal)?)?;
                if octal { Game::octal(digits)? } else { Game::hexadecimal(digits)? }
            }
        };
        let automata = if automatic { Automata::Sparingly } else { Automata::Never };
        let outcome = Job { automata, checkpoint, ..settings.job(games)? }.run(|_| stop.flow())?;
        Ok(outcome.named(&roster).rows().iter().map(|row| serde_json::to_string(row).expect("a row is JSON")).collect())
    };
    if saves { call::to_the_end(py, work) } else { call(py, work) }
}

/// As `saltus classify --json`.
#[pyfunction]
fn classify(py: Python, code: String, settings: Settings) -> PyResult<String> {
    call(py, move |stop| {
        if code.parse::<Family>()?.is_wild() {
            return Err(Error::Input(format!("{code:?} is a family; saltus.census takes those")));
        }
        let game: Game = code.parse()?;
        let job = Job { aim: Aim::Findings, automata: Automata::Sparingly, ..settings.reading(&game)? };
        let outcome = job.run(|_| stop.flow())?;
        Ok(serde_json::to_string(&finding::json(outcome.entry(&game), code.trim())).map_err(std::io::Error::from)?)
    })
}

/// As `saltus prove`, with the answer and the certificate in one JSON object.
#[pyfunction]
fn prove(py: Python, code: String, pattern: Option<(u64, u64, u64)>, settings: Settings) -> PyResult<String> {
    call(py, move |stop| {
        let game: Game = code.parse()?;
        let given = pattern.map(|(period, saltus, preperiod)| Pattern { period, saltus, preperiod });
        let job = Job { aim: Aim::Findings, automata: Automata::Thoroughly, ..settings.reading(&game)? };
        let (finding, text) = match given {
            Some(pattern) => {
                let finding = job.decide(pattern, |_| stop.flow())?.remove(0);
                let text = words::verdict(&game, pattern, &finding);
                (finding, text)
            }
            None => {
                let outcome = job.run(|_| stop.flow())?;
                (outcome.entry(&game).finding.clone(), words::found(outcome.entry(&game)))
            }
        };
        let verdict = match finding {
            Finding::Refuted { .. } if given.is_some() => "refuted",
            _ if finding.theorem().is_some() => "proved",
            _ => "undecided",
        };
        let pattern = given.or(finding.pattern());
        let answer = json!({
            "verdict": verdict,
            "period": pattern.map(|pattern| pattern.period),
            "saltus": pattern.map(|pattern| pattern.saltus),
            "preperiod": pattern.map(|pattern| pattern.preperiod),
            "proof": finding.theorem(),
            "refuted": finding::refutation(&finding),
            "text": text,
            "certificate": finding.certificate(&game),
        });
        Ok(answer.to_string())
    })
}

/// As `saltus solve --json`.
#[pyfunction]
fn solve(
    py: Python,
    code: String,
    heaps: Vec<u64>,
    limit: usize,
    seconds: Option<u64>,
    settings: Settings,
) -> PyResult<String> {
    let solved = call(py, move |stop| {
        let game: Game = code.parse()?;
        let sequence = match reach(settings.reading(&game)?, heaps.iter().copied().max().unwrap_or(0), seconds, stop)? {
            Ok(sequence) => sequence,
            Err(why) => return Ok(Err(why)),
        };
        let (found, mut line) = (saltus::internal::study::solve::solve(&game, &sequence, &heaps, limit)?, Vec::new());
        solution::write_json(&mut line, &heaps, &found)?;
        Ok(Ok(String::from_utf8_lossy(&line).into_owned()))
    })?;
    solved.map_err(Undecided::new_err)
}

/// The values as far as `heap`, or why they are not known.
fn reach(job: Job, heap: u64, seconds: Option<u64>, stop: &Stop) -> Result<Result<Sequence, String>, Error> {
    Ok(reach_until(job, heap, seconds, |_, _| stop.flow())?.map_err(|why| why.to_string()))
}

/// Why `code` may have been damaged by a spreadsheet, if it looks so.
#[pyfunction]
fn doubt(code: &str) -> Option<String> {
    spreadsheet_warning(code)
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("MAX_HEAP", MAX_HEAP)?;
    module.add("Undecided", module.py().get_type::<Undecided>())?;
    module.add_class::<Values>()?;
    module.add_function(wrap_pyfunction!(values, module)?)?;
    module.add_function(wrap_pyfunction!(census, module)?)?;
    module.add_function(wrap_pyfunction!(classify, module)?)?;
    module.add_function(wrap_pyfunction!(prove, module)?)?;
    module.add_function(wrap_pyfunction!(solve, module)?)?;
    module.add_function(wrap_pyfunction!(doubt, module)?)
}
