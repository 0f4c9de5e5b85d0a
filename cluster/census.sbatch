#!/usr/bin/env bash
#SBATCH --job-name=saltus
#SBATCH --requeue
#SBATCH --signal=B:TERM@120
#SBATCH --output=saltus-%A_%a.log
#SBATCH --open-mode=append
#
# One shard of a census. `submit` runs it as a job array.
# Usage: census.sbatch FOLDER SHARDS [flags for `saltus census`]
set -euo pipefail
folder=$1 shards=$2
shift 2
shard=${SLURM_ARRAY_TASK_ID:?run this as a job array, from 1 to the number of shards}
[[ " $* " == *" --threads"[\ =]* ]] || set -- "$@" --threads "${SLURM_CPUS_PER_TASK:-1}"

# With exec, the signal before the time limit reaches saltus, which saves its checkpoint.
exec "${SALTUS:-saltus}" census "$@" --shard "$shard/$shards" \
  --checkpoint "$folder/shard-$shard-of-$shards.checkpoint" --out "$folder/shard-$shard-of-$shards.csv"
