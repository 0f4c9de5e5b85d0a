//! Figures and formats that are our own. Nothing published confirms them: these tests only notice a change.

use saltus::{Census, Game};

use crate::support::{Folder, count, games, pattern};

#[test]
fn the_default_census_decides_every_pattern() {
    let outcome = Census::new(Game::hexadecimal(3).unwrap()).run().unwrap();
    let counts = [("periodic", "proved"), ("arithmetic", "proved"), ("unsettled", "open")];
    assert_eq!(counts.map(|(class, status)| count(&outcome, class, status)), [672, 1443, 1980]);
    assert_eq!(outcome.rows().iter().filter(|row| row.refuted.is_some()).count(), 9);
    assert_eq!(outcome.rows().iter().filter(|row| row.same_as.is_none()).count(), 831);
    assert_eq!(["0.3de", "0.338", "0.3f3"].map(|code| pattern(&outcome, code)), ["9/8/576", "17/6/1", "10/5/0"]);
    let note = &outcome.row(&games("0.f6")[0]).unwrap().note;
    assert!(note.contains("43/32/604") && note.contains("heap 1929: the value is 326 and not 1253"), "{note}");
}

#[test]
fn the_commands_write_the_documented_formats() {
    let folder = Folder::new();
    folder.run("census 0.29 .28 kayles 0.770 --heaps 300 --values values.txt");
    let csv = String::from_utf8(folder.read("census.csv")).unwrap();
    let expected = "code,id,class,status,period,saltus,preperiod,proof,heaps,max_value,max_heap,same_as,note,\
        same_as_id,near_period,near_saltus,near_breaks,name,refuted_period,refuted_saltus,refuted_preperiod,refuted_heap,\
        outcome_period,outcome_preperiod,complexity\n\
        0.28,g0_28,arithmetic,proved,53,16,1,carry-types,300,91,300,,,,,,,'.28,,,,,1,9,\n\
        0.29,g0_29,arithmetic,proved,53,16,1,carry-types,300,91,300,0.28,,g0_28,,,,,,,,,1,9,\n\
        0.77,g0_77,periodic,proved,12,0,71,exact-period,300,8,27,,,,,,,kayles,,,,,1,1,\n";
    assert_eq!(csv, expected);
    let values = String::from_utf8(folder.read("values.txt")).unwrap();
    let last = values.lines().nth(2).unwrap();
    assert!(last.starts_with("0.77 0 1 2 3 1 4 3 2 1 4 2 6 ") && last.split(' ').count() == 302);
    assert_eq!(folder.run("census --codes census.csv --heaps 300 --out -"), expected);
    assert_eq!(folder.run("values g0_77 --from 4 --heaps 5"), "4 1\n5 4\n");
    let verdicts = folder.run("classify 0.3f 0.f6");
    assert!(verdicts.contains("0.3f is arithmetic-periodic") && verdicts.contains("0: 0 1 2 0 1 2\n"), "{verdicts}");
    assert!(verdicts.contains("0.f6 is unsettled") && verdicts.contains("1929"), "{verdicts}");
}
