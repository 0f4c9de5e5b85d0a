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
        (",,,,,,,,,1,1,\n", ",1,1,0.5,,,,,,1,1,\n", "line 2: this row is periodic"),
    ] {
        folder.write("saved.csv", shard.replacen(from, to, 1));
        folder.refuses("merge saved.csv", cause);
    }
    // Someone who deletes one of the three columns has no use for them.
    folder.write("saved.csv", shard.replace("near_saltus", "mine"));
    assert_eq!(folder.run("merge saved.csv").matches(",0.00").count(), 0);
}

#[test]
fn complexity_puts_a_twisted_chain_before_games_with_fewer_breaks() {
    let outcome = Census::new(games("0.7f 0.94 0.e 0.77")).heaps(4096).run().unwrap();
    let [twisted, ruler, chaos, periodic] =
        ["0.7f", "0.94", "0.e", "0.77"].map(|code| outcome.row(&games(code)[0]).unwrap());
    assert!(twisted.near.unwrap().share() > ruler.near.unwrap().share());
    assert!(twisted.complexity < ruler.complexity && ruler.complexity < chaos.complexity);
    assert!(twisted.complexity.is_some() && periodic.complexity.is_none());
}

#[test]
fn classify_gives_the_slope_the_band_and_the_heaps_outside() {
    let folder = Folder::new();
    let words = folder.run("classify 0.03a --heaps 4000 --no-prove");
    let (low, rest) =
        words.split_once("the slope is 1/2, and G(n) - n/2 lies from ").unwrap().1.split_once(" to ").unwrap();
    let [low, high] = [low, rest.split(',').next().unwrap()].map(|bound| bound.parse::<f64>().unwrap());
    let outcome = Census::new(games("0.03a")).heaps(4000).run().unwrap();
    let g = outcome.values(&games("0.03a")[0]).unwrap().to_vec();
    let outside =
        Vec::from_iter((2000..=4000).filter(|&n| !(low..=high).contains(&(f64::from(g[n]) - n as f64 / 2.0))));
    assert!(high - low < 10.0 && !outside.is_empty(), "{words}");
    assert!(outside.iter().take(20).all(|&n| words.contains(&format!("G({n}) = {}", g[n]))), "{words}");

    let chaos = folder.run("classify 0.e --no-prove");
    assert!(chaos.contains("From heap 800 the slope is ") && !chaos.contains("nearest"), "{chaos}");
}
