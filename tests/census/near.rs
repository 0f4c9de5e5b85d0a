//! Games that are nearly regular.

use saltus::Census;

use crate::support::{Folder, games};

#[test]
fn only_an_unsettled_row_has_a_rule_and_its_share_is_exact() {
    let outcome = Census::new(games("0.195 0.1e9 0.3c8 0.bf9 0.f6 0.007 0.6 0.77 0.28 grundy")).run().unwrap();
    for row in outcome.rows() {
        assert_eq!(row.near.is_some(), row.class() == "unsettled", "{row:?}");
        let (Some(near), g) = (row.near, outcome.values(&row.game).unwrap().to_vec()) else { continue };
        let breaks = (800..=1600).filter(|&n| g[n] != g[n - near.period as usize] + near.saltus as u32).count();
        assert!((near.share() - breaks as f64 / 801.0).abs() <= 5e-7, "{row:?}");
    }
    let rule = |code| outcome.row(&games(code)[0]).unwrap().near.map(|near| (near.period, near.saltus)).unwrap();
    assert_eq!(["0.1e9", "0.3c8", "0.bf9", "0.f6"].map(rule), [(3, 2), (3, 2), (1, 1), (43, 32)]);
}

#[test]
fn the_columns_come_back_from_a_spreadsheet() {
    let folder = Folder::new();
    let flags = "0.bf9 0.f6 0.77";
    let [whole, shard] = ["", "--shard 1/1"].map(|shard| folder.run(&format!("census {flags} {shard} --out -")));
    assert!(whole.contains(",near_period,near_saltus,near_breaks,") && whole.contains(",43,32,0.000000,"));
    assert!(whole.contains(",1,1,0.002497,"), "{whole}");
    for saved in ["0.002497", "\"0,002497\"", "2.497E-03", "0.2497%", "\"0,2497 %\""] {
        folder.write("saved.csv", shard.replace("0.002497", saved).replace("0.000000", "0"));
        assert_eq!(folder.run("merge saved.csv"), whole, "{saved}");
    }
    for (from, to, cause) in [
        ("0.002497", "2497", "line 3: near_breaks \"2497\" is not a share"),
        ("0.002497", "", "line 3: near_breaks \"\" is not a share"),
        (",43,32,", ",0,32,", "line 4: near_period 0"),
        (",43,32,", ",43,,", "line 4: near_saltus is empty"),
        (",,,,,,,,\n", ",1,1,0.5,,,,,\n", "line 2: this row is periodic"),
    ] {
        folder.write("saved.csv", shard.replacen(from, to, 1));
        folder.refuses("merge saved.csv", cause);
    }
    // Someone who deletes one of the three columns has no use for them.
    folder.write("saved.csv", shard.replace("near_saltus", "mine"));
    assert_eq!(folder.run("merge saved.csv").matches(",0.00").count(), 0);
}

#[test]
fn classify_lists_exceptions_only_when_they_are_few() {
    let folder = Folder::new();
    let words = folder.run("classify 0.1e9 --no-prove");
    assert!(words.contains("Its nearest rule is G(n + 3) = G(n) + 2, which 1.5% of the later heaps break."), "{words}");
    let from: usize = words.split_once("\nHeaps ").unwrap().1.split(' ').next().unwrap().parse().unwrap();
    let outcome = Census::new(games("0.1e9")).run().unwrap();
    let g = Vec::from_iter(outcome.values(&games("0.1e9")[0]).unwrap().iter().map(i64::from));
    let usual = |n: usize| g[1596 + n % 3] + 2 * (n as i64 / 3 - 532);
    let line = |n: usize| format!("  G({n}) = {}, not {}", g[n], usual(n));
    let expected = Vec::from_iter((from..=1600).filter(|&n| g[n] != usual(n)).map(line));
    assert_eq!(Vec::from_iter(words.lines().filter(|line| line.starts_with("  G("))), expected);
    assert!(from < 100 && words.ends_with("G(1518) = 681, not 1010\n"), "{words}");

    let [many, chaos] = ["0.91", "0.e"].map(|code| folder.run(&format!("classify {code} --no-prove")));
    assert!(many.ends_with("of the later heaps break.\n") && !chaos.contains("nearest"), "{many}{chaos}");
}
