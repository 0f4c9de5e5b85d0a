//! The console examples of the manual give the output that they show.
#![cfg(unix)]

use std::path::{Path, PathBuf};
use std::process::Command;

use rayon::prelude::*;

use crate::support::Folder;

/// In an example's output, this stands for any text, which may span lines.
const OMITTED: char = '…';

/// Each `$` line of a page's console blocks, with the output that follows it.
fn examples(page: &str) -> Vec<(&str, String)> {
    let blocks = page.split("```console\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let mut examples: Vec<(&str, String)> = Vec::new();
    for line in blocks.flat_map(str::lines) {
        match line.strip_prefix("$ ") {
            Some(command) => examples.push((command, String::new())),
            None => examples.last_mut().expect("a block starts with a command").1 += &format!("{line}\n"),
        }
    }
    examples
}

fn matches(shown: &str, actual: &str) -> bool {
    let Some((start, rest)) = shown.trim_end().split_once(OMITTED) else {
        return shown.trim_end() == actual.trim_end();
    };
    // An omission on a line of its own may stand for no lines at all.
    let Some(actual) = actual.strip_prefix(start.trim_end_matches('\n')) else { return false };
    (0..=actual.len()).filter(|&at| actual.is_char_boundary(at)).any(|at| matches(rest, &actual[at..]))
}

#[test]
fn an_omission_matches_any_text_and_nothing_else_does() {
    assert!(matches("a\n…\nz\n", "a\nb\nc\nz\n") && matches("a…c\n", "abc\n") && matches("a\n…\n", "a\n"));
    assert!(!matches("a\n…\nz\n", "a\nb\n") && !matches("a\n", "a\nb\n") && !matches("b…", "ab"));
}

/// The examples of one page that give some other output. They run in order, in a folder with the published files.
fn false_examples(root: &Path, page: &Path) -> Vec<String> {
    let folder = Folder::new();
    for published in ["results", "checker"] {
        std::os::unix::fs::symlink(root.join(published), folder.path(published)).unwrap();
    }
    let binaries = Path::new(env!("CARGO_BIN_EXE_saltus")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let text = std::fs::read_to_string(page).unwrap();
    let run = |(line, shown): (&str, String)| {
        let output = Command::new("sh").args(["-c", line]).env("PATH", &path).current_dir(&folder.0).output().unwrap();
        let data = String::from_utf8_lossy(&output.stdout);
        let all = format!("{data}{}", String::from_utf8_lossy(&output.stderr));
        // An example may leave out what a command that did not fail says on stderr.
        let is_true = matches(&shown, &all) || !matches!(output.status.code(), Some(1 | 2)) && matches(&shown, &data);
        (!is_true).then(|| format!("{}: $ {line}\n{all}", page.display()))
    };
    examples(&text).into_iter().filter_map(run).collect()
}

#[test]
fn every_console_example_is_true() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = ["docs", "results"].into_iter().flat_map(|folder| root.join(folder).read_dir().unwrap());
    let mut pages: Vec<PathBuf> = files.map(|file| file.unwrap().path()).collect();
    pages.retain(|page| page.extension().is_some_and(|extension| extension == "md"));
    pages.push(root.join("README.md"));
    let count: usize = pages.iter().map(|page| examples(&std::fs::read_to_string(page).unwrap()).len()).sum();
    assert!(count >= 15, "only {count} examples were found");
    let wrong: Vec<String> = pages.par_iter().flat_map(|page| false_examples(root, page)).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
