//! `survey`, `find`, and the other shapes of `values`.

use std::collections::BTreeMap;

use saltus::internal::engine::direct;
use saltus::{Census, Game};
use serde_json::{Value, json};

use crate::support::{Folder, games};

fn after_zeros(values: &[u32]) -> (usize, &[u32]) {
    let zeros = values.iter().take_while(|&&value| value == 0).count();
    (zeros, &values[zeros..])
}

#[test]
fn a_survey_gives_back_every_value_and_joins_exactly_the_equal_games() {
    let folder = Folder::new();
    folder.run("census 0.xx 0.137 lasker --heaps 240 --max-period 40");
    let groups: Vec<Value> = serde_json::from_str(&folder.run("survey census.csv --format json")).unwrap();
    let number = |value: &Value| value.as_u64().unwrap() as usize;
    let mut sequences = Vec::new();
    for group in &groups {
        let [period, saltus, preperiod] = ["period", "saltus", "preperiod"].map(|key| number(&group[key]) as i64);
        let regular = |heap: i64| {
            let (laps, place) = ((heap - preperiod).div_euclid(period), (heap - preperiod).rem_euclid(period));
            number(&group["periodic_part"][place as usize]) as i64 + laps * saltus
        };
        let mut values = Vec::from_iter((0..=240).map(regular));
        for exception in group["exceptions"].as_array().unwrap() {
            let value = number(&exception[1]) as i64;
            assert_ne!(std::mem::replace(&mut values[number(&exception[0])], value), value, "{group}");
        }
        let values = Vec::from_iter(values.into_iter().map(|value| u32::try_from(value).unwrap()));
        for game in group["games"].as_array().unwrap() {
            assert_eq!(direct::values(&game["code"].as_str().unwrap().parse().unwrap(), 240), values, "{game}");
        }
        sequences.push(values);
    }
    assert!(groups.len() > 40 && groups.iter().filter(|group| group["shift"] != 0).count() > 5);
    for (index, group) in groups.iter().enumerate() {
        let (zeros, rest) = after_zeros(&sequences[index]);
        let is_cousin = |other: &Vec<u32>| after_zeros(other).1.iter().take(200).eq(rest.iter().take(200));
        let first = sequences.iter().position(is_cousin).unwrap();
        let shift = zeros - after_zeros(&sequences[first]).0;
        assert_eq!(json!([group["first_cousin"], group["shift"]]), json!([first + 1, shift]), "{group}");
        assert!(!sequences[..index].contains(&sequences[index]), "{group}");
    }
}

#[test]
fn a_survey_reads_like_a_paper() {
    let folder = Folder::new();
    folder.run("census kayles 0.07 0.137 0.4 0.3f officers --heaps 400");
    let table = folder.run("survey census.csv --limit 14");
    for line in [
        "Settled: 5 games in 5 sequences, or 3 up to a shift. Unsettled: 1 game in 1 sequence.",
        "| 1 | 0.77 (kayles) | theorem |  | 12 | 0 | 71 | G(0)=0, G(3)=3, G(6)=3, G(9)=4, G(11)=6, G(15)=7, G(18)=3, \
         G(21)=4, G(22)=6, G(28)=5, G(34)=6, G(39)=3, G(57)=4, G(70)=6 | 7\u{307}41281472182\u{307} |",
        "| 4 | 0.4 | theorem | 2 + 2 | 34 | 0 | 54 |",
        "| 6 | 3 | 0 |  | 0\u{307}12012\u{307} (+3) |",
        "## Unsettled: 1 game in 1 sequence",
        "| 6 | 0.6 (officers) | G(",
    ] {
        assert!(table.contains(line), "{line}\n{table}");
    }
    let records = |flags| folder.run(&format!("survey census.csv --format csv{flags}"));
    assert!(records(" --open").strip_prefix(&records("")).unwrap().starts_with("6,unsettled,observed,6,0,,,,0.6,"));
    let short = folder.run("survey census.csv --limit 3");
    assert!(short.contains("| 11 earlier ones, G(39)=3, G(57)=4, G(70)=6 | 7\u{307}4 … 2\u{307} |"), "{short}");
    folder.refuses("survey census.csv --out census.csv", "overwrite");
    folder.write("edited.csv", String::from_utf8(folder.read("census.csv")).unwrap().replace("12,0,71", "12,0,70"));
    folder.refuses("survey edited.csv", "line 7: 0.77 lacks the pattern 12/0/70");
}

#[test]
fn a_survey_claims_no_theorem_for_an_observed_pattern() {
    let folder = Folder::new();
    // The two part at heap 501.
    folder.run("census 0.3 S(1,500) --heaps 100 --no-prove");
    assert!(folder.run("survey census.csv").contains("| 0.3\\*, S(1,500)\\* | observed |"));
    assert!(folder.run("survey census.csv --format csv").contains("1,periodic,observed,1,0,2,0,0,"));
}

#[test]
fn a_survey_takes_chains_and_patterns_that_start_past_the_window() {
    let folder = Folder::new();
    folder.run("census 0.35ea --automatic --out late.csv");
    assert!(folder.run("survey late.csv").contains("| 9 | 8 | 2068 | not listed |"));
    folder.run("census 0.13b8 0.7f --automatic --heaps 300");
    let table = folder.run("survey census.csv");
    assert!(table.contains("| 7 | 4 | 691 | not listed |") && table.contains("## Chained: 1 game"), "{table}");
    assert!(
        table.contains("except that $G(4) = 1$, $G(30) = ") && table.contains("$P(8k + r) = 4k + c(r)$"),
        "{table}"
    );
}

#[test]
fn a_name_stays_text_in_every_format() {
    let folder = Folder::new();
    folder.write("codes.csv", "code,name\n0.3,=A1|<b>*\\input{x}$_&% 中\n");
    folder.run("census --codes codes.csv --heaps 20");
    for (file, expected) in [
        ("s.md", r"(=A1\|&lt;b>\*\\input{x}\$\_&amp;% 中)"),
        (
            "s.tex",
            r"(=A1$|$$<$b$>$*\texttt{\symbol{92}}input$\{$x$\}$\texttt{\symbol{36}}\_\&\% \allowbreak{}[U+4E2D])",
        ),
        ("s.csv", r",'=A1|<b>*\input{x}$_&% 中,"),
        ("s.json", r#""name": "=A1|<b>*\\input{x}$_&% 中""#),
    ] {
        folder.run(&format!("survey census.csv --out {file}"));
        let text = String::from_utf8(folder.read(file)).unwrap();
        assert!(text.contains(expected), "{text}");
    }
}

#[test]
fn find_lists_exactly_the_games_that_begin_so() {
    let folder = Folder::new();
    let found = folder.run("find 0,1,1,2,0,3,1,1,0,3 --digits 3 --octal");
    assert!(found.starts_with("code,id,shift,name\n0.4,g0_4,2,\n"), "{found}");
    assert!(found.contains("\n0.07,g0_07,1,dawsons-kayles\n") && found.contains("\n0.137,g0_137,0,dawsons-chess\n"));
    assert!(folder.run("find 1 2 4 3 5 6 8 7 9 10 12 11 ... --digits 1").contains("4.[3],g4_r3,1,lasker"));
    let all = Game::hexadecimal(2).unwrap();
    let sequences = Vec::from_iter(all.iter().map(|game| direct::values(game, 90)));
    for (code, count) in [("0.08", 7), ("0.77", 80), ("0.6", 12), ("0.02", 5)] {
        let wanted = direct::values(&code.parse().unwrap(), count);
        let (zeros, rest) = after_zeros(&wanted);
        let expected = all.iter().zip(&sequences).filter(|(_, values)| after_zeros(values).1.starts_with(rest));
        let expected = expected.map(|(game, values)| format!("{game},{}", after_zeros(values).0 as i64 - zeros as i64));
        let found = folder.run(&format!("find {wanted:?} --digits 2"));
        let rows = found.lines().map(|line| Vec::from_iter(line.split(',')));
        let rows = rows.filter(|row| all.iter().any(|game| game.to_string() == row[0]));
        let (mut found, mut expected) =
            (Vec::from_iter(rows.map(|row| [row[0], row[2]].join(","))), Vec::from_iter(expected));
        found.sort();
        expected.sort();
        assert_eq!(found, expected, "{code}");
    }
    folder.refuses("find 0,0,0", "not 0");
    folder.refuses("find 0112031", "with commas");
    folder.refuses("find 1 --digits 6", "1 to 5");
}

#[test]
fn counts_from_a_pattern_equal_those_heap_by_heap() {
    let (mut rng, all) = (fastrand::Rng::with_seed(1), games("0.0 0.77 0.3f 0.28 0.6 nim lasker 0.1ea"));
    let outcome = Census::new(all.clone()).heaps(600).run().unwrap();
    assert_eq!(all.iter().filter(|game| outcome.entry(game).sequence.proved().is_some()).count(), 7);
    for game in &all {
        let values = direct::values(game, 400);
        for _ in 0..200 {
            let first = rng.u64(..120).saturating_sub(20);
            let heaps = first..=first + [rng.u64(..5), rng.u64(..300)][rng.usize(..2)];
            let sequence = outcome.entry(game).sequence;
            let mut by_value = BTreeMap::<u64, Vec<u64>>::new();
            heaps.clone().for_each(|heap| by_value.entry(values[heap as usize].into()).or_default().push(heap));
            let counts = by_value.iter().map(|(&value, heaps)| (value, heaps.len() as u64));
            assert!(sequence.histogram(heaps.clone()).unwrap().eq(counts), "{game} {heaps:?}");
            let value = values[rng.usize(..=400)].into();
            let expected = by_value.remove(&value).unwrap_or_default();
            assert_eq!(
                Vec::from_iter(sequence.heaps_with(value, heaps.clone()).unwrap()),
                expected,
                "{game} {heaps:?} {value}"
            );
        }
    }
}

#[test]
fn values_come_as_positions_counts_and_arrays() {
    let folder = Folder::new();
    assert_eq!(folder.run("values 0.137 --equal 0 --heaps 30"), "0\n4\n8\n14\n20\n24\n28\n");
    assert_eq!(folder.run("values kayles --equal 0 --heaps 1e18"), "0\n");
    assert_eq!(folder.run("values 0.3 --histogram --heaps 1e18"), "0 500000000000000001\n1 500000000000000000\n");
    folder.refuses("values nim --histogram --heaps 1e18", "the values climb");
    let narrow = |cells: &[u32]| Vec::from_iter(cells.iter().flat_map(|cell| cell.to_le_bytes()));
    for (arguments, kind, shape, data) in [
        ("kayles --from 2 --heaps 5", "<u4", "(4,)", narrow(&[2, 3, 1, 4])),
        ("kayles --equal 1 --heaps 8", "<u4", "(3,)", narrow(&[1, 4, 8])),
        ("0.3 --histogram --heaps 4", "<u4", "(2,2,)", narrow(&[0, 3, 1, 2])),
        ("nim --from 1e18 --heaps 1e18", "<u8", "(1,)", 10u64.pow(18).to_le_bytes().to_vec()),
    ] {
        folder.run(&format!("values {arguments} --out x.npy"));
        let header = format!("{{'descr': '{kind}', 'fortran_order': False, 'shape': {shape}}}");
        let length = (header.len() + 11).next_multiple_of(64) - 10;
        let start =
            [b"\x93NUMPY\x01\x00", &[length as u8, 0][..], format!("{header:0$}\n", length - 1).as_bytes()].concat();
        assert_eq!(folder.read("x.npy"), [start, data].concat(), "{arguments}");
    }
}
