//! Subtraction games that allow all but a few numbers.

use saltus::internal::engine::direct;
use saltus::{Census, Game};
use serde_json::{Value, json};

use crate::support::Folder;

fn all_but(excluded: &[usize]) -> Game {
    let digits = (1..=excluded[excluded.len() - 1]).map(|take| if excluded.contains(&take) { '0' } else { '3' });
    format!("0.{}[3]", String::from_iter(digits)).parse().unwrap()
}

#[test]
fn every_game_without_three_numbers_up_to_twelve_is_proved() {
    let sets = (3..=12).flat_map(|c| (2..c).flat_map(move |b| (1..b).map(move |a| [a, b, c])));
    let outcome = Census::new(sets.map(|set| all_but(&set))).run().unwrap();
    assert_eq!(outcome.rows().len(), 220);
    for row in outcome.rows() {
        assert_eq!((row.class(), row.status()), ("arithmetic", "proved"), "{row:?}");
        let proved = outcome.proved(&row.game).unwrap();
        let expected = direct::values(&row.game, 3 * proved.last_heap() as usize);
        assert!((0..).zip(expected).all(|(heap, value)| proved.value(heap) == Some(value.into())), "{row:?}");
    }
    let row = outcome.row(&all_but(&[3, 5, 8])).unwrap();
    assert_eq!((row.pattern.unwrap().to_string().as_str(), row.proof.as_deref()), ("78/26/0", Some("no-split")));
}

#[test]
fn a_long_period_gets_a_certificate() {
    let (folder, game) = (Folder::new(), all_but(&[4, 9, 26, 30]));
    let answer = folder.run(&format!("prove {game} --heaps 3e4 --certificate c.json"));
    assert!(answer.starts_with(&format!("proved 13014/4702/243 for {game} by the no-split theorem.")), "{answer}");
    assert!(folder.run("check c.json").starts_with("true"));
    assert_eq!(folder.command(&format!("prove {game} 13014/4702/242")).output().unwrap().status.code(), Some(3));
}

#[test]
fn a_certificate_is_checked_by_the_theorem_that_it_names() {
    let folder = Folder::new();
    let status = |code: &str, changes: &[(&str, Value)]| {
        let mut certificate: Value =
            serde_json::from_str(&folder.run(&format!("prove {code} --heaps 400 --certificate -"))).unwrap();
        changes.iter().for_each(|(path, value)| *certificate.pointer_mut(path).unwrap() = value.clone());
        folder.write("c.json", certificate.to_string());
        folder.command("check c.json").output().unwrap().status.code().unwrap()
    };
    assert_eq!(status("0.33030330[3]", &[]), 0);
    for change in [
        ("/last_heap", json!(100)),
        ("/evidence/values/77", json!(0)),
        ("/claim/saltus", json!(27)),
        ("/claim/saltus", json!(0)),
        ("/code", json!("0.33030330[7]")),
    ] {
        assert_eq!(status("0.33030330[3]", std::slice::from_ref(&change)), 3, "{change:?}");
    }
    // Nim has K = 0, M = A = P = 1 and t = 0.
    assert_eq!(status("nim", &[("/theorem", json!("no-split")), ("/last_heap", json!(2))]), 0);
    // Lasker's Nim has the bound that the formula gives, but splits.
    assert_eq!(status("lasker", &[("/theorem", json!("no-split")), ("/last_heap", json!(12))]), 3);
}
