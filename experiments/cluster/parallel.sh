#!/usr/bin/env bash
# A search in shards under GNU parallel. Add --sshlogin to spread them over machines that share files.
# Usage: parallel.sh DATA RECIPE SHARDS RESULTS.csv
set -euo pipefail
data=$1 recipe=$2 shards=$3 results=$4

mkdir -p "$results.shards"
# The recipe has braces of its own, so the shard's number is written @@.
seq "$shards" | parallel --halt now,fail=1 -q -I @@ mercer tune --data "$data" --recipe "$recipe" \
  --shard "@@/$shards" --threads 1 --quiet --out "$results.shards/@@-of-$shards.csv" >/dev/null
mercer merge "$results.shards"/*"-of-$shards.csv" --out "$results"
