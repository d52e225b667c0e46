#!/bin/sh
# sbatch --array=0-3 campaign.sbatch FOLDER [ARGUMENT...]
#
# Each task runs one shard of a campaign, in FOLDER/shard-I. A task that is requeued or submitted
# again goes on where it stopped. To submit only some, say how many there are in all:
#
#   SHARDS=4 sbatch --array=2 campaign.sbatch FOLDER [ARGUMENT...]
#
#SBATCH --job-name=spirv-morph
#SBATCH --requeue
set -eu

shard="${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array=0-N}"
folder="${1:?name a folder that every node can write to}"
shift
# Exit code 1 means that there are findings, and the job has not failed.
"${SPIRV_MORPH_CAMPAIGN:-spirv-morph-campaign}" --out="$folder/shard-$shard" \
  --shard="$shard/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}" --jobs="${SLURM_CPUS_PER_TASK:-1}" "$@" ||
  { status=$?; [ "$status" = 1 ] || exit "$status"; }
