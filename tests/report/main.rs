//! `saltus report`, and its page in headless Chromium.

mod browser;

use std::fs;
use std::process::{Command, Output};

use saltus::Game;
use saltus::internal::engine::direct;
use serde_json::json;

const HEADER: &str = "code,id,class,status,period,saltus,preperiod,proof,heaps,max_value,max_heap,same_as,note\n";

/// The last row is false on purpose.
const ROWS: &str = "\
0.007,g0_007,unsettled,open,,,,,600,35,536,,\"</script><img src=x onerror=alert(1)> & <!-- %%data%%\"
0.28,g0_28,arithmetic,proved,53,16,1,carry-types,600,181,598,,
0.29,g0_29,arithmetic,observed,53,16,1,,600,181,598,0.28,
0.77,g0_77,periodic,proved,12,0,71,exact-period,600,8,27,,
0.f,g0_f,periodic,observed,9,0,0,,600,8,27,,
";

fn report(census: &str) -> Output {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("census.csv");
    fs::write(&path, census).unwrap();
    Command::new(env!("CARGO_BIN_EXE_saltus")).arg("report").arg(&path).output().unwrap()
}

fn page(rows: &str) -> String {
    let output = report(&format!("{HEADER}{rows}"));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_page_has_its_counts_and_needs_nothing_else() {
    let page = page(ROWS);
    assert!(page.contains("<b>2</b> <span>arithmetic</span> <small>1&nbsp;proved, 1&nbsp;observed</small>"));
    assert!(page.contains("<b>4</b> <span>sequences</span>"));
    assert!(!page.contains("<img") && !page.contains("://"));
}

#[test]
fn what_is_no_census_is_refused() {
    let cut = format!("{HEADER}{}", &ROWS[..ROWS.len() - 6]);
    for (census, cause) in [(HEADER, "no rows"), ("", "it is empty"), ("0.77\n", "not a census"), (&cut, "line 6")] {
        let output = report(census);
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{cause}");
    }
}

#[test]
fn the_page_works_in_a_browser() {
    let mut rng = fastrand::Rng::with_seed(6);
    let mut codes = ["nim", "lasker", "grundy", "0.0", "c.1[08]", "0.3[40]"].map(String::from).to_vec();
    codes.extend((0..60).map(|_| format!("{:x}.{:x}", 4 * rng.u8(..4), rng.u16(..))));
    let games = codes.iter().map(|code| code.parse::<Game>().unwrap());
    let sequences: Vec<_> = games.map(|game| (game.to_string(), game.id(), direct::values(&game, 150))).collect();
    browser::check(&page(ROWS), &format!("const sequences = {};\n{}", json!(sequences), include_str!("small.js")));
}

#[test]
fn a_four_digit_census_stays_small() {
    let row = |game: &Game| format!("{game},{},periodic,observed,2,0,0,,600,1,1,,\n", game.id());
    let rows: String = Game::hexadecimal(4).unwrap().iter().map(row).collect();
    let page = page(&rows);
    assert!(page.len() < rows.len() + 500_000);
    browser::check(&page, include_str!("large.js"));
}
