//! The scripts of `cluster/`, with a stand-in for Slurm that runs each job at once.

use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Output};

use crate::support::Folder;

/// Notes the flags and the variables of each job in a file named after its script. It has Slurm's usual limit on arrays.
const SBATCH: &str = r#"#!/usr/bin/env bash
set -e
tasks=1 flags=
while [[ $1 == --* ]]; do
  case $1 in --array=1-*) tasks=${1#*1-} ;; --cpus-per-task=*) export SLURM_CPUS_PER_TASK=${1#*=} ;; esac
  flags+="$1 "
  shift
done
[ "$tasks" -le 1000 ]
echo "$flags" "${!SBATCH_@}" >"$(basename "$1").asked"
for task in $(seq "$tasks"); do SLURM_JOB_ID=7 SLURM_ARRAY_TASK_ID=$task bash "$@" >&2; done
echo '7;cluster'
"#;

fn submit(folder: &Folder, line: &str) -> Output {
    folder.write("sbatch", SBATCH);
    std::fs::set_permissions(folder.path("sbatch"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut command = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/cluster/submit"));
    command.args(line.split(' ')).current_dir(folder.0.path()).env_remove("CPUS");
    command.env("PATH", format!("{}:{}", folder.0.path().display(), std::env::var("PATH").unwrap()));
    command.envs([("SALTUS", env!("CARGO_BIN_EXE_saltus")), ("SBATCH_GPUS", "1"), ("SBATCH_ACCOUNT", "games")]);
    command.output().unwrap()
}

#[test]
fn the_shards_get_what_was_asked_for_and_the_merge_does_not() {
    for (flags, cpus) in [("", 1), (" --threads 2", 2), (" --threads=3", 3)] {
        let folder = Folder::new();
        let output = submit(&folder, &format!("deep 2 --digits 1 --heaps 300{flags}"));
        assert!(output.status.success(), "{output:?}");
        assert_eq!(folder.read("deep/census.csv"), folder.run("census --digits 1 --heaps 300 --out -").as_bytes());
        let [shards, merge] =
            ["census", "merge"].map(|job| String::from_utf8(folder.read(&format!("{job}.sbatch.asked"))).unwrap());
        assert!(shards.contains(&format!("--cpus-per-task={cpus} ")) && shards.contains("SBATCH_GPUS"), "{shards}");
        assert!(merge.contains("afterok:7 ") && merge.contains("SBATCH_ACCOUNT") && !merge.contains("GPUS"), "{merge}");
    }
}

#[test]
fn what_would_fail_every_shard_is_refused_with_its_cause() {
    let folder = Folder::new();
    for (line, cause) in [("deep 2 --out x.csv", "--out"), ("deep 2 --values=x", "--values"), ("deep 1001", "1,000")] {
        let output = submit(&folder, line);
        assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
        assert!(!folder.path("census.sbatch.asked").exists());
    }
}
