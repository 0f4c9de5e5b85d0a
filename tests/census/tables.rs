//! `saltus stats` and `saltus table`.

use std::collections::HashMap;
use std::ops::ControlFlow;

use saltus::Game;
use saltus::internal::census::{Aim, Job};
use saltus::internal::engine::direct;
use saltus::internal::engine::two_heap::{self, Mask};
use saltus::internal::study::stats::{Request, Stats};
use saltus::internal::study::table::{self, Mark, Scope};

use crate::support::Folder;

fn records(args: &str) -> Vec<HashMap<String, String>> {
    csv::Reader::from_reader(Folder::new().run(args).as_bytes()).deserialize().map(Result::unwrap).collect()
}

/// `computed mark` by `row column`, from the last line that has both.
fn cells(args: &str) -> HashMap<String, String> {
    let cell = |record: HashMap<String, String>| {
        (format!("{} {}", record["row"], record["column"]), format!("{} {}", record["computed"], record["mark"]))
    };
    records(&format!("table {args} --format csv")).into_iter().map(cell).collect()
}

fn stats(request: &Request) -> saltus::Result<Stats> {
    let job = Job::of(Aim::Stats, [request.game.clone()], request.heaps, &Default::default());
    request.stats(&job.run(|_| ControlFlow::Continue(()))?, &|_| true)
}

/// Flammenkamp's row for `0.16`, whose preperiod he gives as 105350.
#[test]
fn stats_of_a_solved_game() {
    let all = Folder::new().run("stats 0.16 --heaps 1e9 --mask 01111111111");
    let mut lines = all.lines();
    let header = "code,mask,sparse,last_sparse,heaps,max_value,max_heap,depth,period,preperiod,";
    assert!(lines.next().unwrap().starts_with(header));
    assert_eq!(
        lines.next(),
        Some("0.16,01111111111,53,13935,1000000000,23,229790,21577,149459,105351,0,proved,16,g0_16")
    );
}

#[test]
fn stats_choose_a_mask_and_drop_a_false_pattern() {
    let rows = records("stats 0.106 0.f6 lasker");
    assert!(rows[0]["mask"].ends_with("+n+1") && rows[0]["sparse"].parse::<u32>().unwrap() < 40);
    assert_eq!([&rows[1]["period"], &rows[1]["status"], &rows[1]["depth"]], ["", "open", ""]);
    assert_eq!([&rows[2]["period"], &rows[2]["saltus"], &rows[2]["status"]], ["4", "4", "proved"]);
}

/// A proved period spares most of the window, and that must not show.
#[test]
fn stats_equal_those_of_every_value() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut proved = 0;
    let climbers = ["nim", "lasker", "0.3003330[3]"].map(String::from);
    let octal: Vec<String> = (0..150).map(|_| format!("0.{:03o}", rng.u32(1..512))).collect();
    for code in octal.iter().chain(&climbers) {
        let game: Game = code.parse().unwrap();
        let (heaps, parity) = (
            rng.usize(if climbers.contains(code) { 600..700 } else { 0..2500 }),
            [None, Some(0), Some(1)][rng.usize(0..3)],
        );
        let mask = rng.bool().then_some(Mask { bits: rng.u32(..), parity });
        let found = stats(&Request { game: game.clone(), heaps, mask, depth: true }).unwrap();
        let g = direct::values(&game, heaps);
        let sparse = |mask: Mask| {
            Vec::from_iter((0..=heaps as u64).filter(|&n| mask.is_rare(n as usize, g[n as usize] as usize)))
        };
        let found_mask = found.mask().parse().unwrap();
        let expected = sparse(found_mask);
        assert_eq!((found.rare, found.last_rare), (expected.len() as u64, expected.last().copied()), "{game}");
        assert!(mask.is_some() || (0..16).all(|bits| sparse(Mask { bits, parity: None }).len() >= expected.len()));
        let max = *g.iter().max().unwrap();
        assert_eq!(
            (found.max_value, found.max_heap),
            (max.into(), g.iter().position(|&value| value == max).unwrap() as u64)
        );
        let depth = two_heap::depth(&game, &g.into_iter().collect(), found_mask, &|_| true).unwrap();
        assert_eq!(found.depth, depth.map(|depth| depth as u64), "{game}");
        proved += usize::from(found.proved);
    }
    assert!(proved > 50);
}

#[test]
fn stats_resume_to_the_same_bytes() {
    let (folder, games) = (Folder::new(), "stats 0.6 kayles 0.6 0.3f 0.[7]");
    for heaps in [700, 3000, 1000] {
        let resumed = folder.run(&format!("{games} --heaps {heaps} --checkpoint saved --save-every 0"));
        assert_eq!(resumed, folder.run(&format!("{games} --heaps {heaps} --threads 1")));
    }
    let saved = folder.read("saved");
    assert!(saved.len() > 3000);
    folder.refuses("stats 0.16 --checkpoint saved", "other codes");
    folder.refuses(&format!("{games} --checkpoint saved --out saved"), "overwrite");
    assert_eq!(folder.read("saved"), saved);
}

#[test]
fn bad_input_names_its_cause() {
    let folder = Folder::new();
    folder.write("notes", "mine\n");
    for (args, cause) in [
        ("stats 0.6 --mask 494", "0x1ee"),
        ("stats 0.6 --heaps 1e7 --memory 1M", "--memory"),
        ("table nonesuch", "flammenkamp"),
        ("table solved --full 0.77", "0.77 has no row"),
        ("table essay --keep rows", "--keep"),
        ("table solved --keep notes", "not a file of rows"),
        ("table solved --keep rows --out rows", "overwrite"),
    ] {
        folder.refuses(args, cause);
    }
    assert_eq!(folder.read("notes"), b"mine\n");
}

#[test]
fn no_name_lists_the_tables() {
    let listed = Folder::new().run("table");
    let names = listed.lines().map(|line| line.split(' ').next().unwrap());
    assert_eq!(Vec::from_iter(names), ["flammenkamp", "solved", "essay", "hexadecimal"]);
}

#[test]
fn an_equal_figure_short_of_the_published_depth_is_not_reached() {
    let table = cells("flammenkamp --heaps 4000 --full 0.644 0.127");
    assert_eq!(table.keys().filter(|key| key.ends_with(" status")).count(), 47);
    assert_eq!(table["0.454 sparse"], "17 not reached");
    assert_eq!(table["0.644 last_exception"], "3255 agrees");
    assert_eq!(table["0.127 depth"], "11396 agrees");
    for (key, cell) in table {
        assert!(!cell.ends_with("differs"), "{key}");
        assert!(!cell.ends_with("agrees") || key.starts_with("0.644 ") || key.starts_with("0.127 "), "{key}");
    }
}

#[test]
fn a_wrong_figure_differs_at_any_depth() {
    for (code, heaps) in [("0.644", 8000), ("0.454", 1000)] {
        let scope = Scope { heaps, full: Vec::new(), only: vec![code.parse().unwrap()] };
        for wrong in [0, 999] {
            let spoil = &mut |request: &Request| {
                let mut spoiled = stats(request)?;
                spoiled.rare = wrong;
                Ok(spoiled)
            };
            assert_eq!(table::flammenkamp(&scope, spoil).unwrap().count(Mark::Differs), 1);
        }
    }
    let scope = Scope { heaps: 2000, full: Vec::new(), only: vec!["0.45".parse().unwrap()] };
    let unproved = &mut |request: &Request| {
        let mut spoiled = stats(request)?;
        spoiled.proved = false;
        Ok(spoiled)
    };
    assert_eq!(table::solved(&scope, unproved).unwrap().count(Mark::NotReached), 2);
    assert_eq!(table::solved(&scope, &mut stats).unwrap().count(Mark::Agrees), 2);
}

#[test]
fn kept_rows_are_computed_once() {
    let (folder, command) = (Folder::new(), "table solved --heaps 2000 --keep rows.csv");
    let rows = || String::from_utf8(folder.read("rows.csv")).unwrap();
    folder.run(&format!("{command} --only 0.45"));
    assert_eq!(rows().lines().count(), 2);
    for _ in 0..2 {
        assert_eq!(folder.run(command), folder.run("table solved --heaps 2000"));
        assert_eq!(rows().lines().count(), 21);
    }
    folder.write("rows.csv", rows().replace(",498,", ",499,"));
    folder.refuses(command, "line 2 is damaged");
}

#[test]
fn the_essay_miscounts_the_period_of_nine() {
    let table = cells("essay --heaps 600");
    assert_eq!(table["three-digit codes with saltus 3 and period 9, observed count"], "18 differs");
    assert_eq!(table["three-digit codes that climb, observed count"], "1433 agrees");
    assert_eq!(table["three-digit codes that climb, proved count"], " not reached");
    assert_eq!(table["4.[3] first_values"], "0 1 2 4 3 agrees");
    assert_eq!(cells("essay --only 0.007 --full 0.007")["distinct values of 0.007 count"], "187 agrees");
}

#[test]
fn the_published_pattern_of_f6_is_false() {
    let table = cells("hexadecimal --heaps 700");
    assert_eq!(table.keys().filter(|key| key.ends_with(" class")).count(), 255);
    assert_eq!(table["0.f6 claim"], "G(1929) = 326, not 1253 differs");
    assert_eq!(table["0.9c claim"], "holds agrees");
    assert_eq!(table["0.7f: G(94156) figure"], " not reached");
}

/// Heap 15,120 is the 28th exception, so the published count of 27 holds for just one heap less.
#[test]
fn a_count_differs_as_soon_as_it_passes_the_published_one() {
    let count = |heaps: usize| {
        let mut cells = cells(&format!("hexadecimal --only 0.b33b --heaps {heaps}"));
        cells.remove("0.b33b: heaps n with G(n) other than n figure").unwrap()
    };
    assert_eq!([count(15_119), count(15_120)], ["27 not reached", "28 differs"]);
}
