//! Mistakes get a clear answer, and leave nothing behind.

use std::io::Read;
use std::process::Stdio;

use crate::support::Folder;

#[test]
fn refusals_name_the_cause_and_write_nothing() {
    let folder = Folder::new();
    for (line, cause) in [
        ("census 0.7%", "'%' is not a digit"),
        ("census 77", "did you mean 0.77?"),
        ("classify 3.1", "leading digit"),
        ("census --heaps 1e12", "limit"),
        ("values kayles --heaps 2e18", "limit"),
        ("census --heaps many", "whole number"),
        ("census --digits 6", "1 to 5 digits"),
        ("census --threads 0", "threads"),
        ("census --memory lots", "size"),
        ("census --shard 0/4", "from 1"),
        ("census --codes absent.txt", "absent.txt"),
        ("census --heaps 1e5 --out absent/census.csv", "folder does not exist"),
        ("census --heaps 1e5 --values .", "it is a folder"),
        ("census --heaps 1e5 --checkpoint absent/saved", "folder does not exist"),
        ("census --checkpoint census.csv", "overwrite the checkpoint"),
        ("census --values ./census.csv", "overwrite"),
        ("census --backend cpu --adapter any", "--adapter"),
        ("census 0.7f --heaps 1e5 --memory 20MB", "needs about"),
        ("values 0.1d9 --heaps 1e9", "needs about"),
        ("values 0.77 --from 2000", "past the last heap"),
    ] {
        folder.refuses(line, cause);
        assert_eq!(std::fs::read_dir(folder.0.path()).unwrap().count(), 0, "{line}");
    }
}

#[test]
fn a_closed_pipe_is_not_an_error() {
    for line in ["values kayles --heaps 1e6", "census --heaps 60 --out -"] {
        let folder = Folder::new();
        let mut child = folder.command(line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 4]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{line}: {output:?}");
    }
}

#[test]
fn a_game_that_no_theorem_covers_is_not_searched_for_a_proof() {
    let folder = Folder::new();
    folder.refuses("values S(squares) --equal 0 --heaps 2^40 --seconds 1000", "is heap 2147483647");
    assert!(folder.fails("solve 4!.3 1e18 --seconds 1000", 4).contains("is heap 2147483647"));
}
