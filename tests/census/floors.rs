//! The source is laid out in floors, and none uses one that comes after it.

use std::fs;
use std::path::{Path, PathBuf};

const FLOORS: [&str; 11] =
    ["error", "game", "engine", "pattern", "proof", "misere", "store", "census", "study", "ask", "render"];

/// Beside the floors. The binary is a crate of its own, so the library cannot use `cli`.
const OTHERS: [&str; 4] = ["lib", "internal", "main", "cli"];

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().is_some_and(|extension| extension == "rs").then(|| path.into())),
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// What `code` names at the crate's root, from a module `depth` levels below that.
fn root_names(code: &str, depth: usize) -> Vec<&str> {
    let paths = ["crate::".into(), "super::".repeat(depth)].map(|root: String| code.split(&root).skip(1).collect());
    let names = |path| match str::strip_prefix(path, '{') {
        Some(list) => list.split(';').next().unwrap().split(',').filter_map(|item| words(item).next()).collect(),
        None => Vec::from_iter(words(path).next()),
    };
    paths.into_iter().flat_map(|paths: Vec<&str>| paths).flat_map(names).collect()
}

#[test]
fn names_are_found_in_every_form_of_path() {
    let code = "use crate::{Game, census::Job}; let _ = crate::render::f(super::g, super::super::study::h);";
    assert_eq!(root_names(code, 2), ["Game", "census", "render", "study"]);
}

#[test]
fn no_floor_uses_a_later_one() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let lib = fs::read_to_string(src.join("lib.rs")).unwrap();
    let exports: Vec<&str> = lib.split("\npub use ").skip(1).filter_map(|rest| rest.split(';').next()).collect();
    let floor_of = |name: &str| {
        let export = exports.iter().find(|export| words(export).any(|word| word == name));
        FLOORS.iter().position(|&floor| floor == export.and_then(|export| words(export).next()).unwrap_or(name))
    };
    assert_eq!(floor_of("Outcome"), floor_of("census"));
    let mut uses = 0;
    for path in sources(&src) {
        let module = path.strip_prefix(&src).unwrap().with_extension("");
        let top = module.iter().next().unwrap().to_str().unwrap();
        if OTHERS.contains(&top) {
            continue;
        }
        let floor = floor_of(top).unwrap_or_else(|| panic!("{top} has no place among the floors"));
        let text = fs::read_to_string(&path).unwrap();
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
        for name in root_names(&code, module.iter().filter(|&part| part != "mod").count()) {
            assert!(name != "internal" && floor_of(name) <= Some(floor), "{} uses {name}", path.display());
            uses += usize::from(floor_of(name).is_some());
        }
    }
    assert!(uses > 200, "{uses}");
}
