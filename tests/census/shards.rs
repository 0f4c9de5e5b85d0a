//! Shards and `merge`.

use std::collections::HashMap;

use crate::support::Folder;

#[test]
fn merged_shards_are_the_census() {
    let folder = Folder::new();
    for (flags, count, rows) in
        [("--heaps 400", 5, 4095), ("--heaps 30 --no-prove", 3, 4095), ("0.28 0.29 nim 0.1e9", 6, 4), ("0.77", 1, 1)]
    {
        let names: Vec<_> = (1..=count).rev().map(|index| format!("{index}.csv")).collect();
        (1..=count)
            .for_each(|index| drop(folder.run(&format!("census {flags} --shard {index}/{count} --out {index}.csv"))));
        let merged = folder.run(&format!("merge {}", names.join(" ")));
        assert_eq!(merged.lines().count(), 1 + rows, "{flags}");
        assert_eq!(merged, folder.run(&format!("census {flags} --out -")), "{flags}");
    }
}

#[test]
fn shards_share_the_open_sequences_evenly() {
    let folder = Folder::new();
    let open = |flags: &str| {
        let csv = folder.run(&format!("census --heaps 300 {flags} --out -"));
        let rows = csv::Reader::from_reader(csv.as_bytes()).into_deserialize::<HashMap<String, String>>();
        rows.map(Result::unwrap).filter(|row| row["class"] == "unsettled" && row["same_as"].is_empty()).count()
    };
    let counts = [1, 2, 3, 4].map(|index| open(&format!("--shard {index}/4")));
    assert!(counts[0] > 100 && counts.iter().sum::<usize>() == open(""), "{counts:?}");
    assert!(counts.iter().all(|count| count.abs_diff(counts[0]) <= counts[0] / 10), "{counts:?}");
}

#[test]
fn merge_refuses_what_does_not_add_up() {
    let folder = Folder::new();
    for (name, flags) in [
        ("1", "--shard 1/3"),
        ("2", "--shard 2/3"),
        ("3", "--shard 3/3"),
        ("whole", ""),
        ("deeper", "--shard 3/3 --heaps 1601"),
        ("unproved", "--shard 3/3 --no-prove"),
        ("fourth", "--shard 3/4"),
    ] {
        folder.run(&format!("census --digits 1 {flags} --out {name}"));
    }
    let third = String::from_utf8(folder.read("3")).unwrap();
    folder.write("cut", &third[..=third.trim_end().rfind('\n').unwrap()]);
    for (files, cause) in [
        ("1 3", "shard 2 of 3 is missing"),
        ("1 2 3 2", "shard 2 is repeated"),
        ("1 2 deeper", "1601 heaps"),
        ("1 2 unproved", "--no-prove"),
        ("1 2 fourth", "one of 4 shards"),
        ("1 2 cut", "rows were cut"),
        ("whole", "not written with --shard"),
        ("1 2 3 --out 2", "overwrite"),
    ] {
        folder.refuses(&format!("merge {files}"), cause);
    }
}
