//! Random games, comparisons with the oracle, and the binary in a folder of its own.

use std::process::{Command, Output};

use rayon::prelude::*;
use saltus::internal::engine::{Class, Crew, Goal, Monitor, direct};
use saltus::{Game, Outcome};

pub fn games(codes: &str) -> Vec<Game> {
    let mut games: Vec<Game> = codes.split(' ').map(|code| code.parse().unwrap()).collect();
    games.sort();
    games
}

/// Codes of up to `most_digits` digits, dense or sparse, some with a leading digit. They come in small families
/// that differ in one late digit, so that classes hold together for a while and then split.
pub fn random_games(seed: u64, families: usize, most_digits: usize) -> Vec<Game> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut games = Vec::new();
    for _ in 0..families {
        let (lead, zeros) = (["0", "0", "0", "4", "8", "c"][rng.usize(..6)], rng.f32());
        let mut digits: Vec<char> =
            (0..rng.usize(1..=most_digits)).map(|_| if rng.f32() < zeros { '0' } else { rng.digit(16) }).collect();
        for _ in 0..3 {
            games.push(format!("{lead}.{}", String::from_iter(&digits)).parse().unwrap());
            let late = rng.usize(digits.len() / 2..digits.len());
            digits[late] = rng.digit(16);
        }
    }
    games.sort();
    games.dedup();
    games
}

pub fn advance(crew: &mut Crew, mut classes: Vec<Class>, heaps: usize) -> Vec<Class> {
    let count = |classes: &[Class]| classes.iter().map(|class| class.games.len()).sum::<usize>();
    let before = count(&classes);
    crew.advance(&mut classes, Goal::only(heaps), u64::MAX, &Monitor::default()).unwrap();
    assert_eq!(count(&classes), before);
    assert!(classes.iter().all(|class| class.values.len() == heaps + 1));
    classes
}

pub fn compute(crew: &mut Crew, games: &[Game], heaps: usize) -> Vec<Class> {
    advance(crew, vec![Class::new(games.to_vec())], heaps)
}

pub fn assert_direct(classes: &[Class]) {
    classes.par_iter().for_each(|class| {
        for game in &class.games {
            assert_eq!(class.values.to_vec(), direct::values(game, class.values.len() - 1), "{game}");
        }
    });
}

pub fn csv(outcome: &Outcome) -> String {
    let mut bytes = Vec::new();
    outcome.write_csv(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// A scratch folder to run the binary in.
pub struct Folder(pub tempfile::TempDir);

impl Folder {
    pub fn new() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_saltus"));
        command.args(line.split_whitespace()).current_dir(self.0.path());
        command
    }

    /// The stdout of a command that must succeed.
    pub fn run(&self, line: &str) -> String {
        let Output { status, stdout, stderr } = self.command(line).output().unwrap();
        assert!(status.success(), "{line}: {}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }

    /// The stderr of a command that must exit with `code` and no output.
    pub fn fails(&self, line: &str, code: i32) -> String {
        let Output { status, stdout, stderr } = self.command(line).output().unwrap();
        let message = String::from_utf8_lossy(&stderr).into_owned();
        assert!(status.code() == Some(code) && stdout.is_empty(), "{line}: {status}: {message}");
        message
    }

    /// Asserts that a command is refused as bad input, with `cause` in its message.
    pub fn refuses(&self, line: &str, cause: &str) {
        let message = self.fails(line, 2);
        assert!(message.contains(cause), "{line}: {message}");
    }

    pub fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }
}

/// How many rows have this class and status.
pub fn count(outcome: &Outcome, class: &str, status: &str) -> usize {
    outcome.rows().iter().filter(|row| (row.class(), row.status()) == (class, status)).count()
}

/// The pattern of `code`, or `none`.
pub fn pattern(outcome: &Outcome, code: &str) -> String {
    outcome.row(&code.parse().unwrap()).unwrap().pattern.map_or("none".into(), |pattern| pattern.to_string())
}

/// The cells of a CSV's column.
pub fn column(csv: &str, name: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let at = reader.headers().unwrap().iter().position(|other| other == name).unwrap();
    reader.records().map(|record| record.unwrap()[at].into()).collect()
}
