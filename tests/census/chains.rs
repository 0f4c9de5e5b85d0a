//! Chained games, through the commands.

use serde_json::Value;

use crate::support::Folder;

fn classified(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_str(&folder.run(&format!("classify {arguments} --json"))).unwrap()
}

fn links(found: &Value) -> Vec<u64> {
    found["chain"].as_array().unwrap().iter().map(|heap| heap.as_u64().unwrap()).collect()
}

#[test]
fn the_links_are_those_that_computing_finds_up_to_heap_100_000() {
    let folder = Folder::new();
    let early = |code| Vec::from_iter(links(&classified(&folder, code)).into_iter().filter(|&heap| heap <= 100_000));
    assert_eq!(early("0.b33b")[26..], [10_501, 15_120, 15_122, 28_979, 54_170, 96_975]);
    assert_eq!(early("0.bf9")[10..14], [1309, 3897, 7597, 20_745]);
    assert_eq!(early("c.0")[10..], [13_501, 24_119, 39_589, 53_231, 94_157]);
}

#[test]
fn each_verdict_says_whether_a_period_is_ruled_out() {
    let folder = Folder::new();
    assert!(folder.run("classify 0.7f").starts_with("0.7f is chained, with no period of either kind."));
    assert!(folder.run("classify 0.bf9").starts_with("0.bf9 is chained, with a period still possible."));
    assert_eq!(classified(&folder, "c.0")["aperiodic"], true);
    let census = folder.run("census 0.7f 0.bf9 0.1e9 --automatic --out -");
    for row in ["g0_7f,chained,proved,,,,chain,", "g0_bf9,chained,proved,", "g0_1e9,unsettled,open,"] {
        assert!(census.contains(row), "{census}");
    }
    assert!(!folder.run("census 0.7f --out -").contains("chained"));
}

#[test]
fn a_twisted_automatic_game_gets_a_closed_form() {
    let found = classified(&Folder::new(), "0.700b --heaps 8192");
    assert_eq!(found["class"], "automatic");
    assert_eq!(found["formula"][2], "t(k) = 1 for k ≥ 3, and otherwise 0.");
}

#[test]
fn a_chain_that_ends_past_the_window_gives_a_period() {
    let folder = Folder::new();
    folder.run("census 0.13b8 --heaps 300 --automatic --out late.csv");
    // A second census reads the first back.
    let again = folder.run("census --codes late.csv --heaps 300 --automatic --out -");
    assert!(again.contains("arithmetic,proved,7,4,691,chain-end,"), "{again}");
    folder.run("diff late.csv late.csv");
    let computed = classified(&folder, "0.13b8 --heaps 1600");
    assert_eq!(classified(&folder, "0.13b8 --heaps 300")["periodic_part"], computed["periodic_part"]);
}

#[test]
fn a_chain_that_shifts_its_phase_is_computed_to_its_end() {
    let folder = Folder::new();
    // The game retires long before its period begins, so the proof has to give the heaps between.
    let row = folder.run("census 0.7f8 --automatic --heaps 3e5 --out - --values values.txt");
    assert!(row.contains("arithmetic,proved,17,16,115332,chain-end,300000,"), "{row}");
    let values = String::from_utf8(folder.read("values.txt")).unwrap();
    let value = |heap: usize| values.split_whitespace().nth(heap + 1).unwrap();
    assert_eq!([74_710, 84_865, 115_331].map(value), ["28893", "70308", "79866"]);
    assert!(folder.run("solve 0.7788 1e18 1e17").contains("preperiod 10716 (proved: chain-end)"));
    assert_eq!(folder.run("values 0.7788 --from 1e9 --heaps 1e9").lines().count(), 1);
    let row = folder.run("census 0.7f8 --automatic --budget 1e8 --out -");
    assert!(row.contains("unsettled,open,"), "{row}");
}

#[test]
fn certificates_are_written_and_checked() {
    let folder = Folder::new();
    for (arguments, claim) in [
        ("0.7f --heaps 1600", "0.7f is chained, with no period of either kind, by the chain theorem"),
        ("0.13b8 --heaps 300", "0.13b8 has the pattern 7/4/691, by the chain-end theorem"),
    ] {
        folder.run(&format!("prove {arguments} --certificate proof.json"));
        let verdict = folder.run("check proof.json");
        assert!(verdict.contains(claim), "{verdict}");
    }
}

#[test]
fn the_commands_answer_far_past_what_can_be_computed() {
    let folder = Folder::new();
    let all = links(&classified(&folder, "0.bf9"));
    let [.., before, last] = all[..] else { panic!() };
    assert!(last > 10u64.pow(17));
    let values = folder.run(&format!("values 0.bf9 --from {} --heaps {last}", last - 1));
    assert_eq!(values, format!("{0} {0}\n{last} {before}\n", last - 1));

    for heaps in ["3000", "1e9"] {
        let words = folder.run(&format!("classify 0.bf9 --heaps {heaps}"));
        assert!(words.contains(" 3897") && words.contains(&format!(" {last}\n")), "{words}");
    }

    let unproved = classified(&folder, "0.bf9 --no-prove");
    assert_eq!((links(&unproved), &unproved["class"]), (all.clone(), &"unsettled".into()));

    // A link is worth the heap before it in the chain, and that heap is worth the one before that.
    let solution: Value = serde_json::from_str(&folder.run(&format!("solve 0.bf9 {last} {before} --json"))).unwrap();
    assert_eq!(solution["value"], before ^ all[all.len() - 3]);
    assert_eq!(solution["moves"].as_array().unwrap().len(), 1000);
    assert!(folder.run("solve 0.7f 1e18 12345").contains("The first player wins"));
}
