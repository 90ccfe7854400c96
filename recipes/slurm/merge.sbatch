#!/usr/bin/env bash
# Merges the shards into OUT/merged: merge.sbatch SHARDS OUT. Its exit status is the verdict of the campaign.
#SBATCH --job-name=lanefuzz-merge
set -euo pipefail
shards=$1
out=$2

folders=()
for shard in $(seq "$shards"); do
    if [[ -f $out/shard-$shard/campaign.json ]]; then
        folders+=("$out/shard-$shard")
    else
        echo "shard $shard saved nothing; see $out/shard-$shard.log" >&2
    fi
done
# The merge knows which shards it lacks, and is then inconclusive.
if ((${#folders[@]} == 0)); then
    exit 3
fi
"${LANEFUZZ:-lanefuzz}" report "${folders[@]}" --out "$out/merged" ${LANEFUZZ_KNOWN:+--known "$LANEFUZZ_KNOWN"}
