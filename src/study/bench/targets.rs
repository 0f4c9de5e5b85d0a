//! The speeds, sizes and counts that a change must keep: `saltus bench --targets`.
//!
//! A target runs this program as a user would. Its times are ratios from one run, so that a bound holds on any machine.
//! To add one, write its function and list it in `TARGETS`. A bound leaves room for noise below what is measured
//! today; the goals that lie beyond are in `docs/performance.md`.

use std::io::Write;
use std::process::Command;

use super::process::{Cost, cost};
use super::{Bench, sample};
use crate::engine::direct::total_options;
use crate::game::Rules;
use crate::{Error, Game, Result};

/// A name for the command line, and what measures it.
type Target = (&'static str, fn(&mut Report) -> Result<()>);

/// On Linux a child's peak memory is at least its parent's, so the targets that run in this process follow `wide`.
/// The last needs a program that may be missing.
const TARGETS: &[Target] = &[
    ("census", census),
    ("wide", wide),
    ("growth", growth),
    ("automatic", automatic),
    ("threads", threads),
    ("misere", misere),
    ("parts", parts),
    ("losing", losing),
    ("subtraction", subtraction),
    #[cfg(feature = "gpu")]
    ("kernels", kernels),
    ("ogsolve", ogsolve),
];

/// The name of every target.
pub fn names() -> impl Iterator<Item = &'static str> {
    TARGETS.iter().map(|&(name, _)| name)
}

/// Measures the targets that are `named`, or else all, and writes a line for each figure. It fails if one is missed.
pub fn run(bench: &Bench, named: &[String], out: &mut dyn Write) -> Result<()> {
    let mut report = Report { bench, out, missed: 0 };
    for (name, measure) in TARGETS.iter().filter(|(name, _)| named.is_empty() || named.iter().any(|one| one == name)) {
        writeln!(report.out, "{name}")?;
        measure(&mut report)?;
    }
    report.conclude()
}

/// The default census on one thread, beside the direct enumeration and beside itself without proofs.
fn census(report: &mut Report) -> Result<()> {
    let plain = best_of(3, "census --out - --backend cpu --threads 1 --no-prove")?;
    report.note("seconds for 1,600 heaps, without proofs", plain.seconds)?;
    let codes = Vec::from_iter(sample().iter().map(Game::to_string)).join(" ");
    let sampled = saltus(&format!("census {codes} --out - --backend direct --threads 1 --no-prove"))?;
    let direct = sampled.seconds * total_options(&Game::hexadecimal(3)?, 1600) / total_options(&sample(), 1600);
    report.at_least("times as fast as direct", direct / plain.seconds, 200.0)?;
    let proved = best_of(3, "census --out - --backend cpu --threads 1")?;
    report.at_most("time with proofs against without", proved.seconds / plain.seconds, 1.5)
}

fn wide(report: &mut Report) -> Result<()> {
    let run = saltus("census --digits 4 --out - --backend cpu --threads 1")?;
    report.note("seconds for the four-digit census", run.seconds)?;
    report.at_most("its peak megabytes", run.megabytes, 150.0)?;
    let widest = saltus("census --digits 5 --heaps 60 --out - --backend cpu --threads 1")?;
    report.note("seconds for five digits to heap 60", widest.seconds)?;
    report.at_most("that time against the four-digit census", widest.seconds / run.seconds, 1.0)
}

/// Games that a search in the wrong order makes cubic.
fn growth(report: &mut Report) -> Result<()> {
    for code in ["0.205200c", "0.[8]", "0.f[03]", "0.d8[4]"] {
        let to = |heaps| saltus(&format!("census {code} --heaps {heaps} --out - --backend cpu --threads 1 --no-prove"));
        let exponent = (to(40_000)?.seconds / to(10_000)?.seconds).log(4.0);
        report.at_most(&format!("{code}: exponent from 10,000 heaps to 40,000"), exponent, 2.5)?;
    }
    Ok(())
}

fn automatic(report: &mut Report) -> Result<()> {
    let line = "census --heaps 16384 --out - --backend cpu --threads 1";
    let plain = saltus(line)?;
    report.note("seconds for the census to 16,384 heaps", plain.seconds)?;
    let with_automata = saltus(&format!("{line} --automatic"))?;
    report.at_most("time with --automatic against without", with_automata.seconds / plain.seconds, 3.0)
}

/// These have no bounds, since they depend on two cores being idle.
fn threads(report: &mut Report) -> Result<()> {
    let jobs = ["census --no-prove", "census 0.1d5 --heaps 131072 --no-prove", "census 0.744 --heaps 4194304"];
    for job in jobs {
        let on = |threads| best_of(2, &format!("{job} --out - --backend cpu --threads {threads}"));
        report.note(&format!("{job}: two threads against one"), on(1)?.wall_seconds / on(2)?.wall_seconds)?;
    }
    Ok(())
}

/// Misère quotients beside a plain enumeration in normal play, which is the steadiest work that saltus has.
fn misere(report: &mut Report) -> Result<()> {
    let direct = best_of(3, "census 0.fff --heaps 1600 --out - --backend direct --threads 1 --no-prove")?.seconds;
    report.note("seconds for the direct enumeration of 0.fff", direct)?;
    for (job, runs, bound) in [("0.644", 3, 0.95), ("0.07 --heaps 33", 3, 0.63), ("--digits 3", 1, 110.0)] {
        let seconds = best_of(runs, &format!("misere {job} --threads 1"))?.seconds;
        report.at_most(&format!("misere {job}: time against that"), seconds / direct, bound)?;
    }
    Ok(())
}

/// Deep octal games beside the fastest method of `ogsolve` for each, which comes from `$OGSOLVE` or the `PATH`.
fn ogsolve(report: &mut Report) -> Result<()> {
    // A code, its last heap, the method, and the bound.
    const JOBS: [(&str, usize, &str, f64); 6] = [
        ("0.6", 1 << 19, "rc2s", 4.0),
        ("0.744", 1 << 20, "rcs", 4.0),
        ("0.007", 1 << 18, "rcs", 3.0),
        ("0.004", 1 << 17, "naive", 3.0),
        ("0.163", 1 << 17, "naive", 4.0),
        ("0.106", 1 << 24, "rc2", 4.0),
    ];
    for (code, heaps, method, bound) in JOBS {
        let mut peer = Command::new(std::env::var_os("OGSOLVE").unwrap_or_else(|| "ogsolve".into()));
        peer.args([code, "-n", &heaps.to_string(), "-m", method]);
        let theirs = cost(peer)?;
        let ours = saltus(&format!("values {code} --from {heaps} --heaps {heaps} --backend cpu --threads 1"))?;
        let last_value = |run: &Cost, label: String| {
            run.output.split_once(&label).and_then(|(_, rest)| rest.split_whitespace().next()?.parse::<u64>().ok())
        };
        let value = last_value(&ours, format!("{heaps} "));
        if value.is_none() || value != last_value(&theirs, format!("nimber of {heaps}:")) {
            return Err(Error::Failed(format!("saltus and ogsolve disagree at heap {heaps} of {code}")));
        }
        report.at_least(&format!("{code} to {heaps}: times as fast"), theirs.seconds / ours.seconds, bound)?;
    }
    Ok(())
}

/// Splits into many heaps, with each mark, beside the same splits with none.
fn parts(report: &mut Report) -> Result<()> {
    let seconds = |code: &str, heaps| {
        Ok::<_, Error>(saltus(&format!("values {code} --from {heaps} --heaps {heaps} --no-prove --threads 1"))?.seconds)
    };
    for (list, heaps) in [("{2,5}", 5000), ("{2+}", 2000)] {
        let unmarked = seconds(&format!("{list}.0"), heaps)?;
        report.note(&format!("seconds for {list}.0 to heap {heaps}"), unmarked)?;
        for mark in ['!', '?', '='] {
            report
                .note(&format!("with {mark}, against that"), seconds(&format!("{list}{mark}.0"), heaps)? / unmarked)?;
        }
    }
    let exponent = (seconds("{2,5}.0", 8000)? / seconds("{2,5}.0", 4000)?).log2();
    report.at_most("{2,5}.0: exponent from 4,000 heaps to 8,000", exponent, 3.5)
}

fn losing(report: &mut Report) -> Result<()> {
    let run = saltus("values S(squares) --equal 0 --from 1073000000 --heaps 2^30")?;
    report.note("seconds for the losing heaps of S(squares) to 2^30", run.seconds)?;
    report.at_most("its peak megabytes", run.megabytes, 512.0)
}

/// Infinite sets beside a plain loop over their moves, and a range beside a single move.
fn subtraction(report: &mut Report) -> Result<()> {
    let last_of =
        |set: &str, heaps| saltus(&format!("values {set} --from {heaps} --heaps {heaps} --no-prove --threads 1"));
    for (set, heaps, bound) in [("S(squares)", 1 << 22, 2.5), ("S(primes)", 1_000_000, 30.0)] {
        let moves = Vec::from_iter(Rules::of(&set.parse()?).takes(1, heaps as u64).map(|take| take as u32));
        let began = cpu_time::ThreadTime::now();
        let value = plain_subtraction(&moves, heaps);
        let plain = began.elapsed().as_secs_f64();
        let ours = last_of(set, heaps)?;
        if ours.output.trim() != format!("{heaps} {value}") {
            return Err(Error::Failed(format!("saltus and the plain loop disagree at heap {heaps} of {set}")));
        }
        report.at_least(&format!("{set} to {heaps}: times as fast as a plain loop"), plain / ours.seconds, bound)?;
    }
    let range = last_of("S(1,100..1000000)", 20_000_000)?.seconds / last_of("S(1,1000000)", 20_000_000)?.seconds;
    report.at_most("time with a range against one move", range, 6.0)
}

/// The value of heap `heaps`, by one load and one store for each move. The values must fit 16 bits.
fn plain_subtraction(moves: &[u32], heaps: usize) -> u16 {
    // With these lengths no index needs a check.
    let mut g = vec![0u16; (heaps + 1).next_power_of_two()];
    let mask = g.len() - 1;
    let mut seen = [false; 1 << 16];
    let mut peak = 0;
    for heap in 0..=heaps {
        let (eights, others) = moves[..moves.partition_point(|&take| take as usize <= heap)].as_chunks::<8>();
        let mut mark = |&take: &u32| seen[usize::from(g[(heap - take as usize) & mask])] = true;
        eights.iter().for_each(|eight| eight.iter().for_each(&mut mark));
        others.iter().for_each(mark);
        let mex = seen.iter().take_while(|&&seen| seen).count();
        peak = peak.max(mex);
        seen[..=peak].fill(false);
        g[heap] = mex as u16;
    }
    g[heaps]
}

/// The shaders count these themselves, so a software adapter gives the same figures as a card.
#[cfg(feature = "gpu")]
fn kernels(report: &mut Report) -> Result<()> {
    use super::kernels::close_per_word;

    let adapter = crate::engine::gpu::Adapter::chosen(&report.bench.hardware.adapters)?.remove(0);
    // These climb with slopes from a half to nearly one.
    let games = ["0.1d9", "0.41a", "0.7f", "0.bdc"].map(|code| code.parse().expect("it is a code"));
    let near = close_per_word(&adapter, &games, 10_000)?;
    report.note("batches of close for a word, at heap 10,000", near.batches)?;
    report.note("its work for a word", near.work)?;
    let far = close_per_word(&adapter, &games, 80_000)?;
    report.at_most("batches of close for a word, at heap 80,000", far.batches, 15.0)?;
    report.at_most("those against the batches at 10,000", far.batches / near.batches, 1.33)?;
    report.at_most("its work for a word", far.work, 4400.0)?;
    report.note("the work of all kernels for a word", far.all_work)
}

/// The figures, as they are measured.
struct Report<'a> {
    #[cfg_attr(not(feature = "gpu"), expect(dead_code, reason = "only the kernels use its hardware"))]
    bench: &'a Bench,
    out: &'a mut dyn Write,
    missed: usize,
}

impl Report<'_> {
    fn note(&mut self, what: &str, figure: f64) -> Result<()> {
        self.line(what, figure, "")
    }

    fn at_least(&mut self, what: &str, figure: f64, bound: f64) -> Result<()> {
        self.judge(what, figure, &format!("at least {bound}"), figure >= bound)
    }

    fn at_most(&mut self, what: &str, figure: f64, bound: f64) -> Result<()> {
        self.judge(what, figure, &format!("at most {bound}"), figure <= bound)
    }

    fn judge(&mut self, what: &str, figure: f64, bound: &str, met: bool) -> Result<()> {
        self.missed += usize::from(!met);
        self.line(what, figure, &format!("   {bound}: {}", if met { "met" } else { "MISSED" }))
    }

    fn line(&mut self, what: &str, figure: f64, remark: &str) -> Result<()> {
        writeln!(self.out, "  {what:64} {figure:9.2}{remark}")?;
        Ok(self.out.flush()?)
    }

    fn conclude(self) -> Result<()> {
        match self.missed {
            0 => Ok(()),
            missed => Err(Error::Failed(format!("{missed} of the figures missed their bounds"))),
        }
    }
}

/// Runs this program with the words of `line`.
fn saltus(line: &str) -> Result<Cost> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(line.split(' '));
    cost(command)
}

/// The quickest of some runs, since other load only ever adds time.
fn best_of(runs: usize, line: &str) -> Result<Cost> {
    let costs = (0..runs).map(|_| saltus(line)).collect::<Result<Vec<_>>>()?;
    Ok(costs.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds)).expect("there is a run"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missed_bound_fails_the_run() {
        let hardware = crate::Backend::Cpu.into();
        let bench = Bench { hardware, threads: 1, memory: None, heaps: 0, time: Default::default(), sweep: false };
        let mut out = Vec::new();
        let mut report = Report { bench: &bench, out: &mut out, missed: 0 };
        report.at_least("speed", 2.0, 2.0).unwrap();
        report.at_most("size", 2.1, 2.0).unwrap();
        report.at_most("a ratio of zeros", f64::NAN, 2.0).unwrap();
        assert!(report.conclude().unwrap_err().to_string().starts_with("2 of"));
        assert_eq!(String::from_utf8(out).unwrap().matches("MISSED").count(), 2);
    }
}
