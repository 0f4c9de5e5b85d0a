//! `diff`, and taking the open rows of a census deeper.

use crate::support::Folder;

fn lines(folder: &Folder, line: &str) -> Vec<String> {
    folder.run(line).lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" ")).collect()
}

#[test]
fn a_deeper_census_settles_refutes_and_parts() {
    let folder = Folder::new();
    // The last two differ only in a move of 64 counters.
    let codes = "0.77 0.6 0.f6 0.3f S(1) S(1,64)";
    folder.run(&format!("census {codes} --heaps 60 --no-prove --out a"));
    folder.run(&format!("census {codes} --heaps 1600 --out b"));
    let long = format!("0.3{}3", "0".repeat(62));
    let expected = [
        "settled 0.3 2/0/0 proved; was 2/0/0 observed",
        &format!("settled {long} 65/0/0 proved; was 2/0/0 observed"),
        "settled 0.3f 6/3/0 proved; was 6/3/0 observed",
        "settled 0.77 12/0/71 proved; was open",
        &format!("refuted {long} 2/0/0 does not last"),
        "refuted 0.f6 43/32/604 breaks at heap 1929",
        &format!("parted {long} from 0.3, by heap 1600"),
    ];
    assert_eq!(lines(&folder, "diff a b"), expected);
    assert_eq!(folder.run("diff b b"), "");
    // A shorter window refutes nothing.
    let back = lines(&folder, "diff b a");
    assert!(back.len() == 4 && back.iter().all(|line| line.starts_with("lost")), "{back:?}");
}

#[test]
fn twins_stay_twins_when_their_first_code_is_left_out() {
    let folder = Folder::new();
    folder.run("census 0.4 0.41 0.42 --heaps 400 --out a");
    folder.run("census 0.41 0.42 --heaps 800 --out b");
    assert_eq!(folder.run("diff a b") + &folder.run("diff b a"), "");
}

#[test]
fn a_limit_on_the_period_refutes_nothing() {
    let folder = Folder::new();
    folder.run("census 0.77 0.3 --heaps 200 --no-prove --out a");
    folder.run("census 0.77 0.3 --heaps 400 --no-prove --max-period 5 --out b");
    assert_eq!(lines(&folder, "diff a b"), ["lost 0.77 open; was 12/0/71 observed"]);
}

#[test]
fn files_that_cannot_both_be_right_conflict() {
    let folder = Folder::new();
    let census = folder.run("census 0.77 --out -");
    folder.write("a", &census);
    folder.write("b", census.replace("12,0,71", "12,0,72"));
    assert!(folder.run("diff a b").starts_with("conflict 0.77 "));
    folder.run("census 0.6 --out b");
    folder.refuses("diff a b", "no code in common");
    folder.refuses("diff a b --out b", "overwrite the census");
    folder.refuses("diff - -", "only one");
}

#[test]
fn the_open_rows_go_deeper_alone() {
    let folder = Folder::new();
    folder.run("census kayles officers 0.3f 0.7f --heaps 100 --checkpoint saved --out a");
    let deeper = folder.run("census --codes a --open --heaps 200 --checkpoint saved --out -");
    assert_eq!(deeper, folder.run("census kayles officers 0.7f --heaps 200 --out -"));
    folder.refuses("census --open", "--codes");
}
