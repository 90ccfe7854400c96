#!/usr/bin/env bash
# One shard of a campaign: shard.sbatch SHARDS OUT [options of lanefuzz fuzz]. If it is requeued, it resumes.
#SBATCH --job-name=lanefuzz
#SBATCH --cpus-per-task=2
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail
shards=$1
out=$2
shift 2
shard=$SLURM_ARRAY_TASK_ID

# Slurm's SIGTERM reaches lanefuzz too, which needs this shell to wait while it saves.
trap true TERM
status=0
"${LANEFUZZ:-lanefuzz}" fuzz --shard "$shard/$shards" --jobs "$SLURM_CPUS_PER_TASK" --out "$out/shard-$shard" \
    ${LANEFUZZ_KNOWN:+--known "$LANEFUZZ_KNOWN"} "$@" || status=$?
# A finding, or a gap in what was tested, is for the merge job to report.
exit $((status == 1 || status == 3 ? 0 : status))
