//! `saltus plot`.

use std::io::Cursor;
use std::process::{Command, Output};

fn run(args: &str) -> Output {
    Command::new(env!("CARGO_BIN_EXE_saltus")).arg("plot").args(args.split(' ')).output().unwrap()
}

fn picture(args: &str) -> Vec<u8> {
    let output = run(args);
    assert!(output.status.success(), "{args}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn svg(args: &str) -> String {
    String::from_utf8(picture(args)).unwrap()
}

/// The heights of the dots in the last panel, in pixels from the top.
fn dots(svg: &str) -> Vec<f64> {
    let path = svg.rsplit_once("d=\"M").unwrap().1.split_once('"').unwrap().0;
    path.split('M').map(|dot| dot.split([' ', 'h']).nth(1).unwrap().parse().unwrap()).collect()
}

#[test]
fn each_heap_has_a_dot_at_its_value() {
    let dots = dots(&svg("kayles --heaps 11"));
    let values: Vec<f64> = dots.iter().map(|y| ((dots[0] - y) / (dots[0] - dots[1])).round()).collect();
    assert_eq!(values, [0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6].map(f64::from));
}

#[test]
fn removing_the_trend_leaves_a_plain_period() {
    let svg = svg("0.28 --heaps 400 --view detrended");
    assert!(svg.contains("period 53, saltus 16") && svg.contains("preperiod 1") && svg.contains(", proved"));
    let dots = dots(&svg);
    assert!((1..=400 - 53).all(|heap| (dots[heap] - dots[heap + 53]).abs() < 0.2));
    assert!(dots[1..].iter().any(|y| (y - dots[1]).abs() > 50.0));
}

#[test]
fn drops_are_on_a_log_scale_and_count_from_heap_0() {
    // Kayles goes on 1 4 3 2 1 4 2 6 from heap 4, and has had a 3.
    let dots = dots(&svg("kayles --from 4 --heaps 11 --view drops"));
    let unit = dots[1] - dots[2];
    let drops: Vec<f64> = dots.iter().map(|y| (((dots[1] - y) / unit).exp2() - 1.0).round()).collect();
    assert_eq!(drops, [2, 0, 1, 2, 3, 0, 2, 0].map(f64::from));
}

#[test]
fn a_later_start_shows_the_same_values_and_no_band_before_it() {
    let [late, early] =
        ["--from 1200000084 --heaps 1200000107", "--from 84 --heaps 107"].map(|heaps| svg(&format!("kayles {heaps}")));
    assert_eq!((dots(&late).len(), dots(&late)), (24, dots(&early)));
    // The key has each colour once.
    assert!(
        late.contains(">1,200,000,100<") && ["#dde2e9", "#fbc98a"].iter().all(|band| late.matches(band).count() == 1)
    );
    assert_eq!(run("kayles --from 1601").status.code(), Some(2));
}

#[test]
fn samples_of_a_proved_period_fill_the_cells_that_all_heaps_do() {
    let cells = |heaps: &str| {
        let svg = svg(&format!("kayles --from 1000000 --heaps {heaps}"));
        Vec::from_iter(svg.lines().filter(|line| line.contains("<path")).map(String::from))
    };
    let all = cells("2000000");
    assert!(!all.is_empty() && all == cells("2000000000"));
}

#[test]
fn a_chain_is_drawn_to_a_billion() {
    let svg = svg("0.bf9 --heaps 1e9 --view drops");
    assert!(
        svg.contains("a chain of exceptions") && svg.contains(">1,000,000,000<") && svg.contains(">16,777,216<"),
        "{svg}"
    );
}

#[test]
fn a_refuted_pattern_is_not_marked() {
    let svg = svg("0.1e9 --heaps 200");
    assert!(svg.contains("3/2/91 breaks at heap 245") && !svg.contains("preperiod"));
}

#[test]
fn a_million_heaps_make_a_small_picture() {
    assert!(picture("0.28 kayles --heaps 1e6").len() < 100_000);
}

#[test]
fn the_smallest_windows_have_no_undefined_lengths() {
    for heaps in 0..5 {
        for (from, view) in [(0, "both"), (heaps, "both"), (heaps / 2, "drops")] {
            let svg = svg(&format!("0.0 nim grundy 0.f --from {from} --heaps {heaps} --view {view}"));
            assert!(!svg.contains("NaN") && !svg.contains("inf") && !svg.contains("=\"-"), "{svg}");
        }
    }
}

#[test]
fn a_png_has_its_text_and_its_marks() {
    let mut reader = png::Decoder::new(Cursor::new(picture("kayles --heaps 200 --format png"))).read_info().unwrap();
    let mut rgba = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut rgba).unwrap().width as usize;
    let dark_in_title = rgba[..4 * width * 64].chunks(4).filter(|pixel| pixel[0] < 100).count();
    assert!((200..2000).contains(&dark_in_title), "{dark_in_title}");
    assert!(rgba.chunks(4).filter(|pixel| pixel == &[0xfb, 0xc9, 0x8a, 0xff]).count() > 20_000);
}

#[test]
fn a_pdf_has_the_size_that_is_asked_for() {
    for (flags, millimetres) in [("", 85.0), (" --width 4in --height 9cm", 101.6)] {
        let pdf = picture(&format!("0.28 --heaps 300 --format pdf{flags}"));
        let text = String::from_utf8_lossy(&pdf);
        let width: f64 = text.split_once("/MediaBox [0 0 ").unwrap().1.split(' ').next().unwrap().parse().unwrap();
        assert!(text.starts_with("%PDF") && (width / 72.0 * 25.4 - millimetres).abs() < 0.2, "{width}");
        assert!(pdf.len() > 5000, "the points or the text are missing");
    }
}

#[test]
fn at_the_width_of_a_column_the_type_is_9_points_and_stays_inside() {
    let svg = svg("0.28 0.f6 0.1e9 --heaps 1e4 --from 9000 --width 85mm");
    let number = |line: &str, key: &str| -> f64 {
        line.split_once(&format!(" {key}=\"")).unwrap().1.split('"').next().unwrap().parse().unwrap()
    };
    let texts = Vec::from_iter(svg.lines().filter(|line| line.starts_with("<text")));
    assert!(texts.len() > 30);
    for line in texts {
        let width = 0.5 * number(line, "font-size") * (line.split('>').nth(1).unwrap().chars().count() - 6) as f64;
        let before = if line.contains("\"start\"") {
            0.0
        } else if line.contains("\"end\"") {
            width
        } else {
            width / 2.0
        };
        let left = number(line, "x") - before;
        assert!(number(line, "font-size") >= 12.0 && left >= 0.0 && left + width <= 321.0, "{line}");
    }
}

#[test]
fn a_title_stays_text_and_a_range_leaves_points_out() {
    let svg = svg("kayles --heaps 11 --title=<b>&\u{1} --y-min 2 --y-max 4");
    assert!(svg.contains(">&lt;b&gt;&amp; <") && !svg.contains(">0.77<"), "{svg}");
    assert_eq!(dots(&svg).len(), [2, 3, 4, 3, 2, 4, 2].len());
}

#[test]
fn unclear_flags_are_refused() {
    for (args, cause) in [
        ("0.7 --out a.jpg", "does not end in .svg, .png or .pdf"),
        ("0.7 --out a.svg --format png", "disagree"),
        ("0.7 --width 85", "such as 85mm"),
        ("0.7 --width NaNmm", "from 4cm to 100cm"),
        ("0.7 0.28 --height 5cm", "a --height of at least"),
        ("0.7 --y-min 3 --y-max -3", "less than --y-max"),
    ] {
        let output = run(args);
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause));
    }
}
