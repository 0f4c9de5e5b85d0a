//! `saltus bench` writes what it says. The speeds themselves are no business of a test.

use crate::support::Folder;

#[test]
fn the_csv_and_the_chart_cover_each_back_end() {
    let folder = Folder::new();
    let csv = folder.run("bench --heaps 250 --backend direct --threads 1 --seconds 3600");
    let rows: Vec<_> = csv::Reader::from_reader(csv.as_bytes()).into_records().map(Result::unwrap).collect();
    let seen: Vec<_> = rows.iter().map(|row| [&row[0], &row[4], &row[5], &row[9]].join(" ")).collect();
    let expected =
        ["cpu 4095", "direct 16"].map(|series| [100, 200, 250].map(|heaps| format!("{series} {heaps} {heaps}")));
    assert_eq!(seen, expected.concat());
    let cubic: f64 = rows[5][11].parse().unwrap();
    assert!((cubic - 3.0).abs() < 0.1, "{cubic}");
    let chart = String::from_utf8(folder.read("bench.svg")).unwrap();
    assert!(chart.contains("cpu, 1 thread, 4095 codes") && chart.contains("direct, 1 thread, 16 codes"));
}
