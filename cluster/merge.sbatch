#!/usr/bin/env bash
#SBATCH --job-name=saltus-merge
#SBATCH --mem=2G
#SBATCH --time=15
#SBATCH --output=saltus-merge-%j.log
#SBATCH --open-mode=append
#
# Joins the shards that census.sbatch wrote into FOLDER/census.csv.
# Usage: merge.sbatch FOLDER SHARDS
set -euo pipefail
exec "${SALTUS:-saltus}" merge "$1"/shard-*-of-"$2".csv --out "$1/census.csv"
