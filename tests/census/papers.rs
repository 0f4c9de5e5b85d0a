//! Theorems and tables for papers: what they say is true, and LaTeX sets them.

use std::collections::BTreeMap;
use std::io::Write;
use std::process::Command;

use saltus::Census;

use crate::support::{Folder, games};

/// The value of a printed expression, such as `3 \cdot 2^{k+1} - 4k + 5`.
fn evaluate(text: &str, variable: &dyn Fn(char) -> i64) -> i64 {
    let mut depth = 0;
    let mut is_outside = |c: char| {
        depth += i32::from("})".contains(c)) - i32::from("{(".contains(c));
        depth == 0
    };
    let text = text.trim();
    let outside = Vec::from_iter(text.char_indices().rev().filter(|&(_, c)| is_outside(c)));
    let split = |signs: &str| {
        let &(at, sign) = outside.iter().find(|(_, c)| signs.contains(*c))?;
        let right = text[at + 1..].trim_start_matches("cdot");
        Some((evaluate(&text[..at], variable), sign, evaluate(right, variable)))
    };
    match split("+-").or_else(|| split("\\/")).or_else(|| split("^")) {
        Some((left, '+', right)) => left + right,
        Some((left, '-', right)) => left - right,
        Some((left, '/', right)) => left / right,
        Some((left, '^', right)) => left.pow(right.try_into().unwrap()),
        Some((left, _, right)) => left * right,
        None if text.is_empty() => 0,
        None if text.starts_with(['(', '{']) => evaluate(&text[1..text.len() - 1], variable),
        None => text.parse().unwrap_or_else(|_| {
            let (factor, name) = text.split_at(text.len() - 1);
            variable(name.parse().unwrap()) * if factor.is_empty() { 1 } else { factor.parse().unwrap() }
        }),
    }
}

/// Each heap up to `last` that a printed equation `G(…) = …` speaks of, with its value.
fn instances(equation: &str, ks: std::ops::RangeFrom<i64>, [r, c]: [i64; 2], last: i64) -> Vec<(i64, i64)> {
    let equation = equation.replace("c(r)", "c").replace('&', "");
    let (heap, value) = equation.trim().strip_prefix('G').unwrap().split_once(" = ").unwrap();
    let at = |text: &str, k: i64| {
        evaluate(text, &|name| match name {
            'k' | 'n' => k,
            'm' => k.trailing_zeros().into(),
            'r' => r,
            _ => c,
        })
    };
    ks.take_while(|&k| at(heap, k) <= last).map(|k| (at(heap, k), at(value, k))).collect()
}

/// Reads a theorem as a person would, in either language, and gives the value of each heap up to `last`.
fn values_of(theorem: &str, last: i64) -> Vec<i64> {
    let mut values = BTreeMap::new();
    let cases = theorem.replace("**Case", r"\item");
    for case in cases.split(r"\item").skip(usize::from(cases.contains(r"\item"))) {
        let numbers = |line: &str| Vec::from_iter(line.split(['&', '$', ' ']).filter_map(|it| it.parse::<i64>().ok()));
        let line_of = |name: &str| {
            let lines = case
                .lines()
                .filter(|line| line.starts_with(&format!("{name} &")) || line.starts_with(&format!("| ${name}$")));
            Vec::from_iter(lines.flat_map(numbers))
        };
        let mut given = Vec::from_iter(line_of("n").into_iter().zip(line_of("G(n)")).filter(|&(heap, _)| heap <= last));
        for line in case.lines().filter(|line| line.starts_with("- $G(") || line.contains("&=")) {
            let (equation, least) = line.split_once(r"k \ge ").unwrap();
            let equation = equation.trim_start_matches(['-', ' ', '$']).split(['$']).next().unwrap();
            let least = least.trim_end_matches(['$', ')', ' ', '\\']).parse().unwrap();
            given.extend(instances(equation.trim_end_matches(['&', ' ', '(']), least.., [0, 0], last));
        }
        if let Some((_, rest)) = case.split_once(" heap, $") {
            let constants = Vec::from_iter(line_of("r").into_iter().zip(line_of("c(r)")));
            for (r, c) in if constants.is_empty() { vec![(0, 0)] } else { constants } {
                given.extend(instances(rest.split('$').next().unwrap(), 0.., [r, c], last));
            }
        }
        if case.contains("in no earlier case") || case.contains("every other heap") {
            given.retain(|(heap, _)| !values.contains_key(heap));
        }
        for (heap, value) in given {
            assert_eq!(values.insert(heap, value), None, "heap {heap} is in two cases:\n{theorem}");
        }
    }
    assert!(values.keys().copied().eq(0..=last), "some heap is in no case:\n{theorem}");
    values.into_values().collect()
}

/// The value of each heap up to `last`, with no proof.
fn computed(code: &str, last: usize) -> Vec<i64> {
    let outcome = Census::new(games(code)).heaps(last).prove(None).run().unwrap();
    Vec::from_iter(outcome.values(&games(code)[0]).unwrap().iter().map(i64::from))
}

const THEOREMS: [&str; 8] = ["0.83c", "0.3c88", "0.205200c", "0.11af", "0.123456789", "0.77", "0.28", "0.[3]"];

#[test]
fn a_theorem_as_printed_gives_every_value_once() {
    let folder = Folder::new();
    for code in THEOREMS {
        let computed = computed(code, 6000);
        for format in ["latex", "markdown"] {
            let theorem = folder.run(&format!("prove {code} --heaps 4096 --format {format}"));
            assert!(values_of(&theorem, 6000) == computed, "{theorem}");
        }
    }
    assert!(folder.fails("prove 0.77 12/0/70 --format latex", 3).contains("No theorem is written"));
}

/// Reads the closed form of a twisted or chained game, and gives the value of each heap up to `last`.
fn twisted_values_of(theorem: &str, last: i64) -> Vec<i64> {
    let form = &theorem[theorem.rfind("$G(n) = ").unwrap()..];
    let numbers = |text: &str| Vec::from_iter(text.split(['$', '(', ')', ' ']).filter_map(|it| it.parse::<i64>().ok()));
    let between = |start: &str, end: &str| form.split_once(start)?.1.split(end).next();
    let exceptions = numbers(between("except that ", ". Here").unwrap());
    let equation = format!("G{}", between("Here $P", "$").unwrap());
    let constants = between(r"\dots = ", ", and").map_or(vec![0], numbers);
    let plain = (0..).zip(constants).flat_map(|(r, c)| instances(&equation, 0.., [r, c], last));
    let run = |run: &str| match numbers(run)[..] {
        [first] => first..=if run.contains(r"\ge") { 62 } else { first },
        [first, last] => first..=last,
        _ => panic!("{run}"),
    };
    let twisted =
        Vec::from_iter(between("$t(k) = 1$ for ", ", and").iter().flat_map(|runs| runs.split(", ")).flat_map(run));
    let twist = |value: i64| twisted.iter().fold(value, |sum, bit| sum ^ (value >> bit & 1));
    let mut values = BTreeMap::from_iter(plain.map(|(heap, value)| (heap, twist(value))));
    values.extend(exceptions.chunks(2).map(|pair| (pair[0], pair[1])).filter(|&(heap, _)| heap <= last));
    values.into_values().collect()
}

const TWISTED: [&str; 4] = ["0.700b", "0.7f", "c.0", "0.b33b"];

#[test]
fn a_twisted_or_chained_form_as_printed_gives_every_value() {
    let folder = Folder::new();
    for code in TWISTED {
        let computed = computed(code, 6000);
        let theorem = folder.run(&format!("prove {code} --heaps 4096 --format markdown"));
        assert!(twisted_values_of(&theorem, 6000) == computed, "{theorem}");
    }
}

/// Compiles `name.tex` and gives its `.aux` file, or `None` if there is no LaTeX.
fn compile(folder: &Folder, name: &str) -> Option<String> {
    let mut latex = Command::new("pdflatex");
    latex.args(["-interaction=nonstopmode", "-halt-on-error", "-draftmode", name]).current_dir(folder.path(""));
    let Ok(output) = latex.output() else {
        assert!(std::env::var_os("SALTUS_REQUIRE_LATEX").is_none(), "pdflatex is not on PATH");
        // Not `eprintln!`, which the test harness would hide.
        let _ = writeln!(std::io::stderr(), "skipped a LaTeX test: it needs pdflatex on PATH");
        return None;
    };
    let log = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && !log.contains("Overfull"), "{log}");
    Some(String::from_utf8(folder.read(&format!("{name}.aux"))).unwrap())
}

fn document(body: &str) -> String {
    let preamble = r"\documentclass{article}\usepackage{amsmath,array,longtable}\newtheorem{theorem}{Theorem}";
    format!("{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n")
}

#[test]
fn surveys_and_theorems_compile_and_fit_the_page() {
    let folder = Folder::new();
    folder.write("codes.csv", "code,name\n0.3,\\end{x} $_&% 中\n");
    folder.run("census 0.xx 0.83c 0.2048 0.700b 0.b33b --codes codes.csv --automatic");
    folder.run("survey census.csv --out whole.tex");
    folder.run("survey census.csv --fragment --out tables.tex");
    let tables = String::from_utf8(folder.read("tables.tex")).unwrap();
    for part in
        [r"$G(7 \cdot 2^k + 16) = 2^{k+2} + 8$ for $k \ge 0$", r"\caption{Unsettled: ", "43/32/604 breaks", "] (+16)"]
    {
        assert!(tables.contains(part), "{part}");
    }
    let theorem = |code| folder.run(&format!("prove {code} --heaps 4096 --format latex"));
    let theorems = Vec::from_iter(THEOREMS.iter().chain(&TWISTED).map(theorem));
    folder.write("paper.tex", document(&format!("{}\n\\input{{tables}}", theorems.join("\n"))));
    compile(&folder, "whole").and_then(|_| compile(&folder, "paper"));
}

#[test]
fn no_heading_is_stranded_at_the_foot_of_a_page() {
    let folder = Folder::new();
    folder.run("census kayles --heaps 200");
    let table = folder.run("survey census.csv --fragment");
    let labelled = |room: usize| {
        let table = table.replace(r"\caption{", &format!(r"\caption{{\label{{head{room}}}"));
        let table = table.replace("\\endhead\n1", &format!("\\endhead\n1\\label{{row{room}}}"));
        format!("\\clearpage\\noindent\\rule{{1pt}}{{\\dimexpr\\textheight-{room}pt}}\n\n{table}")
    };
    let rooms = || (10..=250).step_by(10);
    folder.write("paper.tex", document(&String::from_iter(rooms().map(labelled))));
    let Some(labels) = compile(&folder, "paper") else { return };
    let page = |label: String| labels.split_once(&format!("{{{label}}}")).unwrap().1.split(['{', '}']).nth(4).unwrap();
    let pages = Vec::from_iter(rooms().map(|room| page(format!("head{room}"))));
    assert_eq!(pages, Vec::from_iter(rooms().map(|room| page(format!("row{room}")))));
    // The first tables start a new page, and the last share the rule's.
    let last: usize = pages[pages.len() - 1].parse().unwrap();
    assert!(pages[0] == "2" && last < 2 * pages.len(), "{pages:?}");
}
