//! `saltus report`, and its page in headless Chromium and Firefox.

mod browser;

use std::fs;
use std::path::Path;
use std::process::{Command, Output};
use std::sync::LazyLock;

use saltus::internal::engine::{Class, direct};
use saltus::internal::store::checkpoint::Checkpoint;
use saltus::{Census, Game};
use serde_json::json;

const HEADER: &str = "code,id,class,status,period,saltus,preperiod,proof,heaps,max_value,max_heap,same_as,note\n";

/// The last row is false on purpose.
const ROWS: &str = "\
0.007,g0_007,unsettled,open,,,,,600,35,536,,\"</script><img src=x onerror=alert(1)> & <!-- %%data%%\"
0.28,g0_28,arithmetic,proved,53,16,1,carry-types,600,181,598,,
0.29,g0_29,arithmetic,observed,53,16,1,,600,181,598,0.28,
0.3c8,g0_3c8,automatic,proved,,,,automaton,600,400,600,,G(9·2^k + 18) = 2^(k+1) + 3
0.77,g0_77,periodic,proved,12,0,71,exact-period,600,8,27,,
0.f,g0_f,periodic,observed,9,0,0,,600,8,27,,
";

/// Verdicts that lie beyond what the page computes. That of 0.3 is made up.
const DEEP_ROWS: &str = "\
0.01b,g0_01b,arithmetic,proved,11,4,22550,carry-types,100000,36362,99999,,
0.3,g0_3,arithmetic,proved,7,4,999999999999999999,chain-end,100000,1,1,,
0.127,g0_127,periodic,proved,4,0,46578,exact-period,100000,56,24734,,
0.b1c,g0_b1c,periodic,proved,2568,0,1429,exact-period,100000,35,153,,
";

fn saltus(folder: &Path, line: &str) -> Output {
    Command::new(env!("CARGO_BIN_EXE_saltus")).args(line.split(' ')).current_dir(folder).output().unwrap()
}

/// The stdout and the stderr of a command that must succeed.
fn run(folder: &Path, line: &str) -> (String, String) {
    let Output { status, stdout, stderr } = saltus(folder, line);
    let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(status.success(), "{line}: {stderr}");
    (stdout, stderr)
}

fn refuses(folder: &Path, line: &str, cause: &str) {
    let Output { status, stdout, stderr } = saltus(folder, line);
    let message = String::from_utf8_lossy(&stderr);
    assert!(status.code() == Some(2) && stdout.is_empty() && message.contains(cause), "{line}: {message}");
}

fn page(rows: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("c.csv"), format!("{HEADER}{rows}")).unwrap();
    run(folder.path(), "report c.csv").0
}

fn four_digit_rows() -> String {
    let row = |game: &Game| format!("{game},{},periodic,observed,2,0,0,,600,1,1,,\n", game.id());
    Game::hexadecimal(4).unwrap().iter().map(row).collect()
}

#[test]
fn the_page_has_its_counts_and_needs_nothing_else() {
    let page = page(ROWS);
    assert!(page.contains("<b>2</b> <span>arithmetic</span> <small>1&nbsp;proved, 1&nbsp;observed</small>"));
    assert!(page.contains("<b>1</b> <span>automatic</span>") && page.contains("<b>5</b> <span>sequences</span>"));
    assert!(!page.contains("<img") && !page.contains("://"));
}

#[test]
fn what_is_no_census_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let cut = format!("{HEADER}{}", &ROWS[..ROWS.len() - 6]);
    let unproved = format!("{HEADER}{}", ROWS.replace("exact-period", "trust me"));
    for (census, cause) in [
        (HEADER, "no rows"),
        ("", "it is empty"),
        ("0.77\n", "not a census"),
        (&cut, "line 7"),
        (&unproved, "line 6: proof is \"trust me\""),
    ] {
        fs::write(folder.path().join("c.csv"), census).unwrap();
        refuses(folder.path(), "report c.csv", cause);
    }
}

#[test]
fn each_source_of_values_gives_the_same_page() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    run(folder, "census 0.3c8 0.f6 0.6 0.28 --heaps 3000 --out c.csv --checkpoint saved --values values");
    let computed = run(folder, "report c.csv --seconds 3600");
    assert_eq!(computed.1, "");
    for source in ["--checkpoint saved", "--values values"] {
        assert!(run(folder, &format!("report c.csv --seconds 0 {source}")) == computed, "{source}");
    }
    assert!(run(folder, "report c.csv --seconds 0 --values values --save-outlines outlines") == computed);
    let outlines = fs::read_to_string(folder.join("outlines")).unwrap();
    fs::write(folder.join("windows"), format!("\u{feff}{}", outlines.replace('\n', "\r\n"))).unwrap();
    fs::write(folder.join("edited"), outlines.replacen("\"AAA", "\"ABA", 1)).unwrap();
    assert!(run(folder, "report c.csv --seconds 0 --outlines windows") == computed);
    assert!(run(folder, "report c.csv --seconds 0").1.contains("stop short of their verdict, and say so: 2 of 4"));

    run(folder, "census 0.77 --out other.csv --checkpoint other --values other-values");
    fs::write(folder.join("garbled"), "0.f6 0 1 two\n").unwrap();
    for (flags, cause) in [
        ("--checkpoint other", "holds no game of this census"),
        ("--values other-values", "holds no game of this census"),
        ("--values garbled", "line 1: \"two\" is not a value"),
        ("--outlines values", "not a file of outlines"),
        ("--outlines edited", "is damaged"),
        ("--outlines outlines --out outlines", "overwrite"),
        ("--save-outlines c.csv", "overwrite"),
        ("--values c.csv", "expected a code, then its values"),
        ("--checkpoint values", "not a saltus checkpoint"),
        ("--checkpoint absent", "cannot read absent"),
        ("--values values --out values", "overwrite"),
    ] {
        refuses(folder, &format!("report c.csv {flags}"), cause);
    }
}

#[test]
fn wrong_values_are_not_drawn() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    run(folder, "census 0.f6 --heaps 3000 --out c.csv");
    let zeros = Class { games: vec!["0.f6".parse().unwrap()], values: [0; 3001].into_iter().collect() };
    Checkpoint::open(&folder.join("saved")).unwrap().save([&zeros]).unwrap();
    fs::write(folder.join("values"), format!("0.f6{}\n", " 0".repeat(3001))).unwrap();
    for source in ["--checkpoint saved", "--values values"] {
        let Output { status, stderr, .. } = saltus(folder, &format!("report c.csv {source}"));
        let message = String::from_utf8_lossy(&stderr);
        assert!(status.code() == Some(1) && message.contains("differ from those computed afresh"), "{message}");
    }
}

/// Computing these windows would take far longer than is allowed.
#[test]
fn an_automaton_or_a_chain_draws_a_deep_window() {
    let folder = tempfile::tempdir().unwrap();
    let rows = "\
        0.83c,,automatic,proved,,,,automaton,1000000,571428,999999,,\n\
        0.bf9,,unsettled,open,,,,,1000000,1000000,1000000,,\n";
    fs::write(folder.path().join("c.csv"), format!("{HEADER}{rows}")).unwrap();
    let (page, warning) = run(folder.path(), "report c.csv --seconds 300");
    assert!(warning.is_empty() && page.matches("[[0,1000000,1000000,\"").count() == 2, "{warning}");
}

/// Noise is the dearest sequence to outline, and the three-digit census has 646 unsettled ones.
#[test]
fn a_deep_three_digit_census_stays_under_ten_megabytes() {
    let folder = tempfile::tempdir().unwrap();
    let mut rng = fastrand::Rng::with_seed(14);
    let games = Vec::from_iter(Game::hexadecimal(3).unwrap().into_iter().rev().take(700));
    let starts = Census::new(games.clone()).heaps(256).prove(None).run().unwrap();
    let start = |game| String::from_iter(starts.values(game).unwrap().iter().map(|value| format!(" {value}")));
    let noise: String = (257..=5000).map(|heap| format!(" {}", rng.u32(..=heap))).collect();
    let rows = games.iter().map(|game| format!("{game},,unsettled,open,,,,,5000,5000,5000,,\n"));
    fs::write(folder.path().join("c.csv"), HEADER.to_owned() + &String::from_iter(rows)).unwrap();
    let lines = games.iter().map(|game| format!("{game}{}{noise}\n", start(game)));
    fs::write(folder.path().join("values"), String::from_iter(lines)).unwrap();
    let (page, warning) = run(folder.path(), "report c.csv --values values --seconds 0");
    assert!((6_000_000..9_500_000).contains(&page.len()) && warning.is_empty(), "{}", page.len());
}

fn write_pages(folder: &Path) {
    let write = |name: &str, content: String| fs::write(folder.join(name), content).unwrap();
    let long = format!("0.{}", "7".repeat(64));
    write("small.html", page(ROWS));
    write("large.html", page(&four_digit_rows()));
    write("deep.csv", format!("{HEADER}{DEEP_ROWS}"));
    for line in [
        "report deep.csv --seconds 3600 --out deep.html",
        "report deep.csv --seconds 0 --out short.html",
        "census --backend cpu --out full.csv",
        "report full.csv --out full.html",
        &format!(
            "census 0.3c8 grundy nim 0.1[23] S(1,3,70) cut(1,4) {long} --heaps 6000 --backend cpu --out mixed.csv"
        ),
        "report mixed.csv --seconds 3600 --out mixed.html",
        "census 0.2048 0.7f 0.77 0.83c 0.94 0.e --automatic --heaps 4096 --backend cpu --out regular.csv",
        "report regular.csv --seconds 3600 --out regular.html",
    ] {
        run(folder, line);
    }

    let mut rng = fastrand::Rng::with_seed(6);
    let mut codes = ["nim", "lasker", "grundy", "0.0", "c.1[08]", "0.3[40]"].map(String::from).to_vec();
    codes.extend(["S(2,5,7)", "{64}", "allbut(3,5,8)"].map(String::from));
    codes.extend((0..60).map(|_| format!("{:x}.{:x}", 4 * rng.u8(..4), rng.u16(..))));
    codes.extend((0..30).map(|_| format!("0.{:b}[{:b}]", rng.u8(..16), rng.u8(..16))));
    let sample = |spelling: &String| {
        let game: Game = spelling.parse().unwrap();
        json!([spelling, game.to_string(), game.id(), direct::values(&game, 150)])
    };
    let game: Game = "0.3c8".parse().unwrap();
    let drops = Census::new([game.clone()]).heaps(6000).run().unwrap().values(&game).unwrap().to_vec();
    write("expected.json", json!({"samples": Vec::from_iter(codes.iter().map(sample)), "0.3c8": drops}).to_string());
}

#[test]
fn the_page_works_in_chromium_and_firefox() {
    let pages = LazyLock::new(|| {
        let folder = tempfile::tempdir().unwrap();
        write_pages(folder.path());
        folder
    });
    std::thread::scope(|scope| {
        scope.spawn(|| browser::CHROMIUM.check(|| pages.path()));
        browser::FIREFOX.check(|| pages.path());
    });
}
