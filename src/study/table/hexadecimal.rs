//! Every two-digit hexadecimal code, and what Nowakowski reports of some hexadecimal games.

use super::{Classify, Comparison, Figure, Line, Mark, Scope, Section};
use crate::census::Job;
use crate::prove;
use crate::{Budget, Game, Outcome, Pattern, Result, Row, Verdict};

/// How far he computed the codes of up to three digits.
const SEARCHED_TO: usize = 100_000;

/// His patterns, as period, saltus and preperiod.
const PATTERNS: [(&str, [u64; 3]); 4] =
    [("0.28", [53, 16, 1]), ("0.29", [53, 16, 1]), ("0.9c", [36, 16, 28]), ("0.f6", [43, 32, 604])];

/// A published number that is read off a game's values.
struct Quotation {
    code: &'static str,
    what: &'static str,
    published: usize,
    /// The heaps that decide it.
    heaps: usize,
    /// The number so far. It never falls as heaps are added.
    read: fn(&[u32]) -> Option<usize>,
}

const CLAIMS: [Quotation; 3] = [
    Quotation {
        code: "0.7f",
        what: "G(94156)",
        published: 26_614,
        heaps: 94_156,
        read: |g| g.get(94_156).map(|&value| value as usize),
    },
    Quotation {
        code: "0.205200c",
        what: "exceptions to 40/16/4 with G(40k+19) = 6 and G(40k+39) = 14",
        published: 0,
        heaps: SEARCHED_TO,
        read: |g| {
            let fits = |&heap: &usize| match heap % 40 {
                19 => g[heap] == 6,
                39 => g[heap] == 14,
                _ => heap < 44 || g[heap] == g[heap - 40] + 16,
            };
            Some((0..g.len()).filter(|heap| !fits(heap)).count())
        },
    },
    Quotation {
        code: "0.b33b",
        what: "heaps n with G(n) other than n",
        published: 27,
        heaps: SEARCHED_TO,
        read: |g| Some((0..g.len()).filter(|&heap| g[heap] as usize != heap).count()),
    },
];

/// The table.
pub fn hexadecimal(scope: &Scope, classify: Classify) -> Result<Comparison> {
    let games = Game::hexadecimal(2)?;
    let claimed = CLAIMS.iter().map(|claim| claim.code.parse()).collect::<Result<Vec<Game>>>()?;
    scope.check(&games.iter().chain(&claimed).collect::<Vec<_>>())?;
    // One census for each depth.
    let mut outcomes = Vec::new();
    let reach = |game: &Game| scope.reach(game, SEARCHED_TO as u64);
    let shown: Vec<&Game> = games.iter().chain(&claimed).filter(|game| scope.shows(game)).collect();
    for heaps in std::collections::BTreeSet::from_iter(shown.iter().copied().map(reach)) {
        let games = shown.iter().filter(|game| reach(game) == heaps).map(|&game| game.clone());
        outcomes.push(classify(Job { heaps, ..Job::new(games) })?);
    }
    let find = |game: &Game| outcomes.iter().find_map(|outcome| Some((outcome, outcome.row(game)?)));

    let mut patterns = Vec::new();
    for (code, [period, saltus, preperiod]) in PATTERNS {
        if let Some((_, row)) = find(&code.parse()?) {
            patterns.push(pattern(row, Pattern { period, saltus, preperiod })?);
        }
    }
    let others = CLAIMS.iter().zip(&claimed).filter_map(|(claim, game)| Some(claim.line(game, find(game)?.0)));
    let twins = find(&"0.28".parse()?).zip(find(&"0.29".parse()?)).map(|(first, second)| twins(first, second));
    let sections = vec![
        Section {
            title: "Nowakowski's patterns",
            note: "The first three cells are what the census finds and proves. `claim` is the prover's verdict on his. \
                   He calls that of 0.f6 only apparent.",
            lines: patterns,
        },
        Section {
            title: "Nowakowski's other claims",
            note: "A count agrees once it is taken over 100,000 heaps, as far as he took the codes of up to three \
                   digits. That proves nothing beyond, and he may have stopped sooner for the longer codes.",
            lines: twins.into_iter().chain(others).collect(),
        },
        Section {
            title: "Two-digit codes",
            note: "As `saltus census --digits 2` classifies them.",
            lines: games.iter().filter_map(|game| Some(census_line(find(game)?.1))).collect(),
        },
    ];
    let title = "Hexadecimal games, and Nowakowski's \"Unsolved problems in combinatorial games\", A3, at second hand";
    Ok(Comparison { title, sections })
}

fn pattern(row: &Row, published: Pattern) -> Result<Line> {
    let (verdict, mark) = match prove(&row.game, published, Budget::default())? {
        Verdict::Proved(_) => ("holds".into(), Mark::Agrees),
        Verdict::Refuted(at) => (format!("G({}) = {}, not {}", at.heap, at.actual, at.predicted), Mark::Differs),
        Verdict::Undecided(_) => ("undecided".into(), Mark::NotReached),
    };
    let unproved = if mark == Mark::Differs { mark } else { Mark::NotReached };
    let mut cells = Figure::pattern(published, row.pattern.filter(|_| row.proof.is_some()), unproved);
    cells.push(Figure::new("claim", "holds", Some(verdict), mark));
    Ok(Line::of(&row.game, row.heaps as usize, cells))
}

fn twins((ours, first): (&Outcome, &Row), (theirs, second): (&Outcome, &Row)) -> Line {
    let equal = ours.proved(&first.game).zip(theirs.proved(&second.game)).map(|(one, other)| one.matches(other));
    let cells = vec![Figure::compare("figure", "yes", equal.map(|equal| if equal { "yes" } else { "no" }))];
    let name = format!("{}: has the values of {}", second.game, first.game);
    Line { name, ..Line::of(&second.game, second.heaps as usize, cells) }
}

impl Quotation {
    fn line(&self, game: &Game, outcome: &Outcome) -> Line {
        let g = outcome.values(game).map(|values| values.to_vec()).unwrap_or_default();
        let (computed, published) = ((self.read)(&g), Some(self.published));
        let mark = if g.len() > self.heaps || computed > published {
            Mark::of(computed == published)
        } else {
            Mark::NotReached
        };
        let cells = vec![Figure::new("figure", self.published, computed, mark)];
        Line { name: format!("{game}: {}", self.what), ..Line::of(game, g.len() - 1, cells) }
    }
}

fn census_line(row: &Row) -> Line {
    let cells = vec![
        Figure::unpublished("class", Some(row.class())),
        Figure::unpublished("status", Some(row.status())),
        Figure::unpublished("period", row.pattern.map(|pattern| pattern.period)),
        Figure::unpublished("saltus", row.pattern.map(|pattern| pattern.saltus)),
        Figure::unpublished("preperiod", row.pattern.map(|pattern| pattern.preperiod)),
        Figure::unpublished("max_value", Some(row.max_value)),
        Figure::unpublished("note", Some(&row.note)),
    ];
    Line::of(&row.game, row.heaps as usize, cells)
}
