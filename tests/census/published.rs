//! The census against figures from the literature.

use saltus::{Census, Game};

use crate::support::{Folder, count, pattern};

/// From the essay "A period with a constant added". It states no window: this one was chosen because it fits.
#[test]
fn the_essays_counts() {
    let outcome = Census::new(Game::hexadecimal(3).unwrap()).heaps(160).max_period(40).prove(None).run().unwrap();
    assert_eq!((count(&outcome, "arithmetic", "observed"), count(&outcome, "periodic", "observed")), (1433, 617));
    let saltus = outcome.rows().iter().filter_map(|row| Some(row.pattern?.saltus));
    assert_eq!(saltus.filter(|saltus| saltus.count_ones() > 1).count(), 21);
}

/// From the same essay; the preperiods of the octal games are Guy and Smith's.
#[test]
fn the_essays_eleven_codes() {
    let named = [
        ("0.07", "34/0/53"),
        ("0.137", "34/0/52"),
        ("0.17", "34/0/33"),
        ("0.77", "12/0/71"),
        ("0.8", "3/1/1"),
        ("0.8f", "7/4/7"),
        ("0.9f", "3/2/4"),
        ("0.bf", "1/1/4"),
        ("0.28", "53/16/1"),
        ("0.007", "none"),
        ("0.37", "none"),
    ];
    let peaks: [(usize, &[(&str, u64)]); 2] =
        [(600, &[("0.28", 181), ("0.007", 35), ("0.37", 21)]), (1600, &[("0.007", 74), ("0.37", 50)])];
    for (heaps, peaks) in peaks {
        let outcome =
            Census::new(named.map(|(code, _)| code.parse().unwrap())).heaps(heaps).max_period(60).run().unwrap();
        named.iter().for_each(|(code, expected)| assert_eq!(pattern(&outcome, code), *expected, "{code}"));
        for (code, peak) in peaks {
            assert_eq!(outcome.row(&code.parse().unwrap()).unwrap().max_value, *peak, "{code}");
        }
    }
}

/// From Nowakowski, "Unsolved problems in combinatorial games", problem A3, at second hand.
#[test]
fn the_late_drop_of_0_7f() {
    assert_eq!(Folder::new().run("values 0.7f --from 94156 --heaps 94156"), "94156 26614\n");
}
