#!/usr/bin/env bash
# A search as a Slurm job array, and a job that merges the shards once all have ended well.
# Usage: slurm.sh DATA RECIPE SHARDS RESULTS.csv
set -euo pipefail
export DATA=$1 RECIPE=$2 SHARDS=$3 RESULTS=$4

mkdir -p "$RESULTS.shards"
array=$(sbatch --parsable --array="1-$SHARDS" --cpus-per-task=4 --mem=8G --wrap '
  mercer tune --data "$DATA" --recipe "$RECIPE" --shard "$SLURM_ARRAY_TASK_ID/$SHARDS" --memory 6G \
    --out "$RESULTS.shards/$SLURM_ARRAY_TASK_ID-of-$SHARDS.csv"')
sbatch --dependency="afterok:${array%%;*}" --wrap '
  mercer merge "$RESULTS.shards"/*"-of-$SHARDS.csv" --out "$RESULTS"'
