#!/usr/bin/env bash
#SBATCH --job-name=saltus-merge
#SBATCH --output=saltus-merge-%j.log
#
# Joins the shards that census.sbatch wrote into FOLDER/census.csv.
# Usage: merge.sbatch FOLDER SHARDS
set -euo pipefail
exec "${SALTUS:-saltus}" merge "$1"/shard-*-of-"$2".csv --out "$1/census.csv"
